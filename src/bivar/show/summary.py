"""A line in words and tables."""

import math
from collections.abc import Sequence
from fractions import Fraction

from bivar.core.line import Line
from bivar.core.notes import Note, Option
from bivar.core.records import Prediction
from bivar.core.scale import Scale
from bivar.core.variables import pluralise
from bivar.core.weighting import FORMULAS, describe_formula
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs
from bivar.show import wording
from bivar.show.blocks import Block, Italic, Sentence, Table, Text, joined
from bivar.show.numbers import DEFAULT_DIGITS, Number, rounded, short_of_one
from bivar.show.wording import beside, counted, percent, span

_MOST_LISTED = 20  # Rows that were left out.
_ERRORS = {
    "hc3": "Standard errors are HC3, which allow for unequal spread.",
    "newey-west": "Standard errors are Newey–West's, which allow for serial correlation and "
    "unequal spread.",
}


def title(line: Line) -> Text:
    """Say what was regressed on what."""
    kind = "Weighted regression" if line.weighted else "Regression"
    origin = ", through the origin" if line.through_origin else ""
    return f"{kind} of {line.y_name} on {line.x_name}{origin}"


def provenance(
    n: int, dropped: int, notes: Sequence[Note] = (), weighted: bool = False
) -> list[Block]:
    """Count the rows used and dropped, and say how a file was read where that was not obvious."""
    cause = "a missing value or a weight of 0" if weighted else "a missing value"
    aside = sum(len(note.rows) for note in notes if note.code == "rows_set_aside")
    losses: list[Text] = []
    if dropped:
        losses.append((counted(dropped, "row"), f" dropped for {cause}"))
    if aside:
        losses.append((counted(aside, "row"), " set aside as not data"))
    used = counted(n, "pair"), " used; ", joined(losses or ["no rows dropped"], "; "), "."
    return [Sentence(used, "note"), *write_notes(notes)]


def write_notes(notes: Sequence[Note]) -> list[Sentence]:
    """Say how a file was read, if there is anything to say."""
    if not notes:
        return []
    return [Sentence(f"Read as: {'; '.join(dict.fromkeys(map(str, notes)))}.", "note")]


def left_out_by_choice(
    pairs: Pairs | None, rows: Sequence[int] = (), row_word: str = "row"
) -> list[Block]:
    """List the rows that the user set aside: each with its values, if those are at hand."""

    def write_values(column: Column) -> list[Text]:
        return [wording.shown(column.variable.value(number)) for number in column.exact()]

    points: list[Text] = [f"{row_word} {row}" for row in rows[:_MOST_LISTED]]
    if pairs is not None:
        some = pairs.take(slice(_MOST_LISTED))
        listed = enumerate(zip(write_values(some.x), write_values(some.y), strict=True))
        points = [(some.place(at), " (", x, ", ", y, ")") for at, (x, y) in listed]
    if (more := len(pairs or rows) - _MOST_LISTED) > 0:
        points.append(f"and {more:,} more")
    if not points:
        return []
    return [Sentence(("Left out by choice: ", joined(points, "; "), "."), "warning")]


def interpretation(line: Line, scales: tuple[Scale, Scale]) -> list[Text]:
    """Say what the slope, the intercept, r and R² mean: association, and never cause."""
    x, y = line.x_name, line.y_name
    meanings: list[Text] = [("Slope: ", describe_slope(line.exact_slope, *scales))]
    if not line.through_origin and not line.x.time_unit and line.zero_is_near:
        meanings.append((f"Intercept: where {x} is 0, {y} averages ", Number(line.intercept), "."))
    if not math.isnan(line.r):
        interval: Text = ""
        if not math.isnan(line.r_interval.low):
            interval = " (", percent(line.level), " interval ", wording.r_span(line.r_interval), ")"
        meanings.append(
            (
                ("Weighted " if line.weighted else "", Italic("r"), " = ", short_of_one(line.r)),
                (interval, f": a {wording.strength(line.r)} correlation, by rule of thumb."),
                " A curved relation is still possible." if abs(line.r) < 0.3 else "",
            )
        )
    if not math.isnan(line.r_squared):
        kind, about = ("Uncentred ", " about 0") if line.through_origin else ("", "")
        meanings.append(
            (
                (kind, Italic("R"), "² = ", short_of_one(line.r_squared)),
                (": the line accounts for ", Number(line.r_squared, style="percent")),
                f" of the {'weighted ' if line.weighted else ''}variation in {y}{about}.",
            )
        )
    return meanings


def describe_slope(slope: Fraction, x: Scale, y: Scale) -> Text:
    """Say how y changes with x, in ratios where either is on a logarithmic scale."""
    across = x.variable.name if x.is_log else x.fitted.name
    up = y.variable.name if y.is_log else y.fitted.name
    if not slope:
        return f"the line is flat; it gives the same {up} at every {across}."
    unit = None if x.is_log else x.fitted.time_unit or _find_year(x)
    size = Fraction(1)
    step: Text = f"one more unit of {across}"
    if x.is_log:
        size, step = x.place(2) - x.place(1), f"doubling {across}"
    elif not unit and (y.is_log or x.transform):
        size = _choose_step(abs(x.place(x.high) - x.place(x.low)))
        if size != 1:
            step = Number(size), f" more of {across}"
    change = slope * size
    if not y.is_log:
        y_unit = y.fitted.time_unit
        amount = Number(abs(change)), f" {pluralise(y_unit)}" if y_unit else ""
        if unit:
            verb = "rises" if slope > 0 else "falls"
            return f"{up} {verb} by ", amount, f" per {unit}, on average."
        return step, " goes with ", amount, f" {'more' if slope > 0 else 'less'} {up}, on average."
    growth = float(change) * (math.log(10) if y.transform == "log10" else 1)
    doubling: Text = ""
    if not x.transform:
        period = Number(math.log(2) * float(size) / abs(growth)) if growth else ""
        units = pluralise(unit) if unit else "units"
        doubling = f" It {'doubles' if slope > 0 else 'halves'} every ", period, f" {units}."
    return f"each {unit}" if unit else step, " goes with ", _describe_ratio(growth, up), doubling


def _choose_step(width: Fraction) -> Fraction:
    """One unit or, where the data span less than that, a power of ten that they do span."""
    return Fraction(10) ** min(rounded(width or Fraction(1), 20).adjusted(), 0)


def _find_year(x: Scale) -> str | None:
    is_year = x.variable.name.strip().casefold() in ("year", "yr") and not x.transform
    return "year" if is_year else None


def _describe_ratio(growth: float, name: str) -> Text:
    if abs(growth) > 700:
        return f"{name} changing by a factor beyond any measure."
    if abs(growth) > math.log(2):
        return Number(math.exp(growth)), f" times as much {name}."
    amount = Number(abs(math.expm1(growth)), DEFAULT_DIGITS, "percent")
    return amount, f" {'more' if growth > 0 else 'less'} {name}."


def coefficients(line: Line) -> Table:
    """Tabulate each coefficient with its standard error and interval."""
    terms = [
        ("Intercept", line.intercept, line.intercept_se, line.intercept_interval),
        ("Slope", line.slope, line.slope_se, line.slope_interval),
    ]
    return Table(
        ["", "Estimate", "Std. error", (percent(line.level), " interval")],
        [
            [name, beside(estimate, error), Number(error), span(interval)]
            for name, estimate, error, interval in terms[line.through_origin :]
        ],
    )


def slope_test(line: Line) -> list[Block]:
    """Give the test's figures and its conclusion, where there is a test."""
    if math.isnan(line.p_value):
        return []
    sides = wording.sides(line.inference.alternative)
    statistic = wording.t_symbol(line.error_df), " = ", Number(line.t)
    figures = statistic, ", ", wording.p_value(line.p_value)
    verdict = wording.conclusion(line.inference, line.p_value)
    return [Sentence(("Test of the slope: ", figures, f", {sides}. ", verdict))]


def error_model(line: Line) -> list[Block]:
    """Say what weights and errors were chosen, where they are not the usual ones."""
    sentences: list[Text] = []
    if line.weighting in FORMULAS:
        sentences.append(f"The weights are {describe_formula(line.weighting)}.")
    if line.weighting == "counts":
        sentences.append("Each row stands for as many pairs as its count.")
    if line.errors in _ERRORS:
        sentences.append(_ERRORS[line.errors])
    if line.errors == "known":
        sentences.append("Standard errors come from the known SDs of y.")
    if line.errors == "known" and line.df:
        test = f"χ²({line.df}) = ", Number(line.chi_squared)
        p_value = wording.p_value(line.chi_squared_p_value)
        sentences.append(("Test of fit: ", test, ", ", p_value, "."))
    return [Sentence(joined(sentences, " "))] if sentences else []


def predictions(
    line: Line, scales: tuple[Scale, Scale], predicted: Sequence[Prediction], noun: str = "line"
) -> list[Block]:
    """Tabulate predictions, with a warning if any lies outside the data."""
    x, y = scales

    def write_interval(ends: Sequence[float]) -> Text:
        if y.variable.clock and not math.isnan(ends[0]):
            return joined([wording.height(y.variable, end) for end in ends], " to ")
        return span(ends)

    level, average = percent(line.level), "median" if y.transform else "mean"
    outside = any(one.extrapolated for one in predicted)
    no_new = all(math.isnan(one.prediction_interval.low) for one in predicted)
    columns: list[tuple[Text, list[Text]]] = [
        (x.variable.name, [wording.shown(one.x) for one in predicted]),
        (
            y.variable.name,
            [
                wording.height(y.variable, one.y, one.confidence_interval.high - one.y)
                for one in predicted
            ],
        ),
        (
            (level, f" for the {average}"),
            [write_interval(one.confidence_interval) for one in predicted],
        ),
    ]
    if not no_new:
        cells = [write_interval(one.prediction_interval) for one in predicted]
        columns.append(((level, " for a new one"), cells))
    if outside:
        columns.append(("", ["extrapolated" if one.extrapolated else "" for one in predicted]))
    header, body = zip(*columns, strict=True)
    blocks: list[Block] = [Table(header, list(zip(*body, strict=True)))]
    if outside:
        observed = joined([wording.shown(x.variable.value(end)) for end in (x.low, x.high)], " to ")
        caution = f". Outside that, the {noun} may not hold."
        covered = f"The data cover {x.variable.name} from ", observed, caution
        blocks.append(Sentence(covered, "warning"))
    if no_new and line.weighting in ("column", "sigma") and line.error_df:
        meaning = "1/SD²" if line.weighting == "sigma" else "on the scale of the others"
        need = f"The interval for a new observation needs its weight, {meaning}: "
        blocks.append(Sentence(f"{need}give {Option('predict.weight')}.", "note"))
    return blocks


def descriptives(line: Line) -> list[Block]:
    """Tabulate means, spreads and sums of squares."""
    variables = (
        (line.x, line.mean_x, line.sd_x, line.x_range, line.sxx),
        (line.y, line.mean_y, line.sd_y, line.y_range, line.syy),
    )
    rows = [
        [
            variable.measure if variable.per else variable.name,
            wording.height(variable, mean, sd),
            Number(sd),
            *(wording.shown(end if variable.per else variable.value(end)) for end in ends),
            Number(squares),
        ]
        for variable, mean, sd, ends, squares in variables
    ]
    divisor = "n" if line.divisor == "n" else "n − 1"
    mean, sd = ("Weighted mean", "Weighted SD") if line.weighted else ("Mean", "SD")
    return [
        Table(["", mean, sd, "Least", "Greatest", "Sum of squares"], rows),
        Sentence(
            (
                ("Sum of products, Sxy = ", Number(line.sxy)),
                ("; covariance = ", Number(line.covariance)),
                f". SDs and the covariance divide by {divisor}.",
                " All of these are weighted." if line.weighted else "",
            )
        ),
    ]


def anova(line: Line) -> list[Block]:
    """Tabulate the analysis of variance."""
    explained = Number(line.regression_ss)
    residual = [Number(line.residual_ss), Number(line.df), Number(line.residual_ms)]
    header: list[Text] = [Italic("F"), Italic("p")]
    test: list[Text] = [Number(line.f), Number(line.f_p_value, style="p")]
    spread: Text = "The residual SD is ", Number(line.residual_sd)
    if line.weighted:
        spread = spread, ", for an observation of weight 1"
    if line.errors != "classical":
        header = test = []
        spread = spread, ". The F test is left out, as it assumes the classical errors"
    blanks = [""] * len(test)
    table = Table(
        ["Source", "Sum of squares", "df", "Mean square", *header],
        [["Regression", explained, Number(1), explained, *test], ["Residual", *residual, *blanks]],
        [
            "Total (uncentred)" if line.through_origin else "Total",
            *(Number(line.total_ss), Number(line.df + 1), "", *blanks),
        ],
    )
    return [table, Sentence((spread, "."))]
