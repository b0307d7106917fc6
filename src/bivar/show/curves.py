"""Curves, and their ranking, in words and tables."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from bivar.core.arithmetic import quotient
from bivar.core.curve import Curve
from bivar.core.forms import FORMS, RankedForm
from bivar.core.variables import pluralise
from bivar.show import wording
from bivar.show.blocks import Block, Bullets, Heading, Italic, Sentence, Table, Text, inlines
from bivar.show.numbers import DEFAULT_DIGITS, MAX_DIGITS, Number, rounded, short_of_one
from bivar.show.summary import describe_slope
from bivar.show.wording import beside, percent, span

_MOST_DIGITS = 10  # In an equation about 0.
_CLEAR_GAIN = 0.05  # A curve that cuts the line's error by less is not worth its complication.


def interpretation(curve: Curve, loo_error: float) -> list[Text]:
    """Say what the curve does, and how close the points are to it."""
    return [_describe_shape(curve), *_describe_closeness(curve, loo_error)]


def coefficients(curve: Curve) -> Table:
    """Tabulate each coefficient with its standard error, interval and test."""
    rows: list[list[Text]] = [
        [
            Italic(one.name),
            beside(one.estimate, one.se),
            Number(one.se),
            span(one.interval),
            "" if math.isnan(one.p_value) else Number(one.p_value, style="p"),
        ]
        for one in curve.coefficients
    ]
    interval = percent(curve.line.level), " interval"
    return Table([FORMS[curve.form].pattern, "Estimate", "Std. error", interval, Italic("p")], rows)


def equation(curve: Curve, x: str | None = None, y: str | None = None) -> Text:
    """The curve in the variables' own names, with the digits to reproduce its fitted values.

    Where x is far from 0, it is counted from near its data: else the terms would cancel.
    """
    form, variable = FORMS[curve.form], curve.x.variable if curve.x.transform else curve.line.x
    across: Text = x or variable.measure
    if x and variable.per:
        across = replace(variable, name=x).measure
    key = ""
    terms, digits = _terms(curve, Fraction(1 if form.log_x else 0))
    dated = variable.clock and variable.clock.kind != "duration"
    if digits > _MOST_DIGITS or dated:
        low, high = (curve.x.low, curve.x.high) if form.log_x else curve.line.x_range
        start = low if variable.clock else _round_start(low, high)
        terms, digits = _terms(curve, start)
        if variable.clock and dated:
            since = f"in {pluralise(variable.clock.per)} since {variable.value(start)}"
            across = f"({x or variable.name} {since})"
            if form.bends:  # Once is enough.
                across, key = "t", f", where t is {x or variable.name} {since}"
        else:
            shift = Number(-start, MAX_DIGITS, added=True)
            across = "(", across, (" / ", Number(start, MAX_DIGITS)) if form.log_x else shift, ")"
    (a, b, *c), left = terms, f"{y or curve.y.variable.measure} = "

    def number(value: Fraction) -> Number:
        return Number(value, digits, at_least=True)

    def term(value: Fraction, *times: Text) -> Text:
        return Number(value, digits, at_least=True, added=True), " × ", times

    if form.log_y:
        growth = (across, "^", number(b)) if form.log_x else ("exp(", number(b), " × ", across, ")")
        return left, number(a), " × ", growth
    if form.log_x:
        return (
            left,
            number(a),
            term(b, "ln", ("(", across, ")") if isinstance(across, str) else across),
        )
    return left, number(a), term(b, across), [term(one, across, "²") for one in c], key


def comparison(fitted: Mapping[str, Curve], ranking: Sequence[RankedForm]) -> list[Block]:
    """The forms in order, and whether the best is worth having in place of the line."""
    line = fitted["line"].line
    ranked = [one for one in ranking if not one.reason]
    rows: list[list[Text]] = [
        [one.form, Number(one.loo_error), equation(fitted[one.form], "x", "y")] for one in ranked
    ]
    method = (
        "The error is the root mean square miss in y, when each row is predicted from a fit to the "
        "others."
    )
    if (line.x_name, line.y_name) != ("x", "y"):
        method = f"Here y is {line.y_name} and x is {line.x_name}. {method}"
    left_out = [f"{one.form}: {one.reason}" for one in ranking if one.reason]
    return [
        Heading(f"Forms for {line.y_name} on {line.x_name}", 1),
        Sentence(verdict(ranking)),
        *([Table(["Form", "Leave-one-out error", "Equation"], rows)] if rows else []),
        *((Sentence("Not ranked:"), Bullets(left_out)) if left_out else ()),
        Sentence(method, "note"),
    ]


def verdict(ranking: Sequence[RankedForm]) -> Text:
    """Which form predicts best, and by how much."""
    best, line = ranking[0], next(one for one in ranking if one.form == "line")
    if best.reason:
        return "There are too few different values of x to compare the forms."
    if best is line:
        return "The straight line predicts best."
    if line.reason:
        return f"The {best.form} form predicts best."
    gain = 1 - best.loo_error / line.loo_error
    amount = Number(gain, 2, "percent") if gain < 0.99 else "over 99%"
    return (
        (f"The {best.form} form predicts best: its error is ", amount, " below the line's."),
        " That is little, and the line is simpler." if gain < _CLEAR_GAIN else "",
    )


def _describe_shape(curve: Curve) -> Text:
    x, y = curve.x, curve.y
    if (turn := curve.turning_point) is None:
        first, *rest = inlines(describe_slope(curve.polynomial.terms[1], x, y))
        starts_with_name = isinstance(first, str) and first.startswith(f"{y.variable.name} ")
        if isinstance(first, str) and not starts_with_name:
            first = first[0].upper() + first[1:]
        return first, rest
    extreme = "highest" if curve.polynomial.terms[2] < 0 else "lowest"
    if not x.covers(value := x.value_at(turn)):
        rises = (value > x.high) == (extreme == "highest")
        return f"The curve {'rises' if rises else 'falls'} at every observed {x.variable.name}."
    place = wording.height(x.variable, float(value), float(x.high - x.low) / 10)
    height = wording.height(y.variable, curve.take_back(curve.polynomial.value(turn)))
    where = f"The curve is {extreme} where {x.variable.name} is ", place
    return where, f"; there {y.variable.name} is ", height, "."


def _describe_closeness(curve: Curve, loo_error: float) -> list[Text]:
    y, weighted = curve.line.y_name, "weighted " if curve.line.weighted else ""
    share = (
        (Italic("R"), "² = ", short_of_one(curve.r_squared), ": the curve accounts for "),
        (Number(curve.r_squared, style="percent"), f" of the {weighted}variation in {y}."),
    )
    miss = f"Predicted from the other rows, {curve.y.variable.name} is typically missed by "
    return [
        *([] if math.isnan(curve.r_squared) else [share]),
        *([] if math.isnan(loo_error) else [(miss, Number(loo_error), " (leave-one-out error).")]),
    ]


def _terms(curve: Curve, origin: Fraction) -> tuple[list[Fraction], int]:
    """The coefficients about an origin, and the fewest digits with which they are not out by a
    ten-thousandth of the range of y."""
    log_y, (low, high) = FORMS[curve.form].log_y, curve.line.y_range
    span_y = min(high - low, Fraction(1)) if log_y else high - low
    tolerance = (span_y or abs(high) or Fraction(1)) / 10**DEFAULT_DIGITS
    place = curve.x.place(origin) if curve.x.transform else origin
    reach = max(abs(end - place) for end in curve.line.x_range)
    terms = list(curve.polynomial.about(place))
    if log_y:
        factor = curve.take_back(terms[0])
        if not 1e-300 < factor < math.inf:
            return terms, MAX_DIGITS
        terms[0] = Fraction(factor)
    # Each term's greatest part in y, as a multiple of the tolerance. That of a factor is a share.
    sizes = [quotient(abs(term) * reach**power, tolerance) for power, term in enumerate(terms)]
    if log_y:
        sizes[0] = quotient(1, tolerance)
    for digits in range(DEFAULT_DIGITS, MAX_DIGITS):
        shares = (_measure_rounding(term, digits) for term in terms)
        if sum(share * size for share, size in zip(shares, sizes, strict=True) if share) <= 1:
            break
    return terms, digits


def _measure_rounding(value: Fraction, digits: int) -> float:
    """The share of a value that is lost in rounding it."""
    top, bottom = rounded(value, digits).as_integer_ratio()
    whole = value.numerator * bottom
    return abs((top * value.denominator - whole) / whole) if whole else 0.0


def _round_start(low: Fraction, high: Fraction) -> Fraction:
    """A short number within a hundredth of the range of the least x, and of its sign."""
    digits = rounded(low, 20).adjusted() - rounded(high - low, 20).adjusted() + 3
    return Fraction(rounded(low, max(digits, 3)))
