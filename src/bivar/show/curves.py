"""Curves, and their ranking, in words and tables."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from bivar.core.curve import Curve
from bivar.core.forms import FORMS, RankedForm
from bivar.show import wording
from bivar.show.blocks import Block, Bullets, Heading, Italic, Sentence, Table, Text
from bivar.show.numbers import DEFAULT_DIGITS, MAX_DIGITS, Number, rounded, short_of_one
from bivar.show.wording import beside, percent, span

_MOST_DIGITS = 10  # In an equation about 0.
_CLEAR_GAIN = 0.05  # A curve that cuts the line's error by less is not worth its complication.


def summary(curve: Curve, loo_error: float) -> list[Block]:
    """The equation, what it means, and the coefficients."""
    rows = [
        [
            Italic(one.name),
            beside(one.estimate, one.se),
            Number(one.se),
            span(one.interval),
            "" if math.isnan(one.p_value) else Number(one.p_value, style="p"),
        ]
        for one in curve.coefficients
    ]
    header: list[Text] = [
        "Estimate",
        "Std. error",
        (percent(curve.level), " interval"),
        Italic("p"),
    ]
    kind = f"weighted {curve.form}" if curve.plain.weighted else curve.form
    return [
        Heading(f"{kind.capitalize()} fit of {curve.y_name} on {curve.x_name}", 1),
        Sentence(equation(curve), "result"),
        Bullets([_meaning(curve), *_closeness(curve, loo_error)]),
        Table([FORMS[curve.form].pattern, *header], rows),
        *(Sentence(notice.message, "warning") for notice in curve.warnings),
    ]


def equation(curve: Curve, x: str | None = None, y: str | None = None) -> Text:
    """The curve in the variables' own names, with the digits to reproduce its fitted values.

    Where x is far from 0, it is counted from near its data: else the terms would cancel.
    """
    form, variable = FORMS[curve.form], curve.plain.x
    across: Text = x or variable.measure
    key = ""
    terms, digits = _terms(curve, Fraction(1 if form.log_x else 0))
    dated = variable.clock and variable.clock.kind != "duration"
    if digits > _MOST_DIGITS or dated:
        start = curve.plain.x_range[0] if variable.clock else _round_start(*curve.plain.x_range)
        terms, digits = _terms(curve, start)
        if variable.clock and dated:
            since = f"in {variable.clock.per}s since {variable.value(start)}"
            across = f"({x or variable.name} {since})"
            if form.bends:  # Once is enough.
                across, key = "t", f", where t is {x or variable.name} {since}"
        else:
            shift = Number(-start, MAX_DIGITS, added=True)
            across = "(", across, (" / ", Number(start, MAX_DIGITS)) if form.log_x else shift, ")"
    (a, b, *c), left = terms, f"{y or curve.plain.y.measure} = "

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
    line = fitted["line"].plain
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


def _meaning(curve: Curve) -> Text:
    x, y, b = curve.x_name, curve.y_name, curve.b
    clock = curve.plain.x.clock
    step = f"One {clock.per} of {x}" if clock else f"One more unit of {x}"
    side = " more" if b > 0 else " less"
    if (turn := curve.turning_point) is not None:
        extreme = "highest" if curve.exact_coefficients[2] < 0 else "lowest"
        if not curve.plain.covers(turn):
            rises = (turn > curve.plain.x_range[1]) == (extreme == "highest")
            return f"The curve {'rises' if rises else 'falls'} over all the observed {x}."
        low, high = curve.plain.x_range
        place = wording.height(curve.plain.x, float(turn), float(high - low) / 10)
        height = wording.height(curve.plain.y, curve.prediction(turn).y)
        return f"The curve is {extreme} where {x} is ", place, f"; there {y} is ", height, "."
    if not b:
        return f"The curve is flat; it gives the same {y} at every {x}."
    form = FORMS[curve.form]
    step, change = (f"Doubling {x}", b * math.log(2)) if form.log_x else (step, b)
    if not form.log_y:
        return f"{step} goes with ", Number(abs(change)), f"{side} {y}, on average."
    doubling = f" It {'doubles' if b > 0 else 'halves'} every ", Number(math.log(2) / abs(b))
    period = "" if form.log_x else (doubling, f" {clock.per}s." if clock else " units.")
    if abs(change) > 20:
        return f"{step} goes with exp(", Number(change), f") times as much {y}.", period
    if change > math.log(2):
        return f"{step} goes with ", Number(math.exp(change)), f" times as much {y}.", period
    amount = Number(abs(math.expm1(change)), DEFAULT_DIGITS, "percent")
    return f"{step} goes with ", amount, f"{side} {y}.", period


def _closeness(curve: Curve, loo_error: float) -> list[Text]:
    y = f"ln({curve.y_name})" if FORMS[curve.form].log_y else curve.y_name
    share = (
        (Italic("R"), "² = ", short_of_one(curve.r_squared), ": the curve accounts for "),
        (Number(curve.r_squared, style="percent"), f" of the variation in {y}."),
    )
    miss = f"Predicted from the other rows, {curve.y_name} is typically missed by "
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
    reach = max(abs(end - curve.x_scale.place(origin)) for end in curve.line.x_range)
    terms = curve.coefficients_about(origin)
    if log_y:
        factor = curve.prediction(origin).y
        if not 1e-300 < factor < math.inf:
            return terms, MAX_DIGITS
        terms[0] = Fraction(factor)
    for digits in range(DEFAULT_DIGITS, MAX_DIGITS):
        errors = [abs(Fraction(rounded(value, digits)) - value) for value in terms]
        errors[0] /= terms[0] if log_y else 1
        if sum(error * reach**power for power, error in enumerate(errors)) <= tolerance:
            break
    return terms, digits


def _round_start(low: Fraction, high: Fraction) -> Fraction:
    """A short number within a hundredth of the range of the least x, and of its sign."""
    digits = rounded(low, 20).adjusted() - rounded(high - low, 20).adjusted() + 3
    return Fraction(rounded(low, max(digits, 3)))
