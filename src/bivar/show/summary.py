"""A line in words and tables."""

import math
from collections.abc import Sequence

from bivar.core.line import Line
from bivar.core.records import Prediction
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs
from bivar.show import wording
from bivar.show.blocks import Block, Bullets, Heading, Italic, Sentence, Table, Text, joined
from bivar.show.numbers import Number, short_of_one
from bivar.show.wording import beside, counted, percent, span


def summary(
    line: Line,
    reading: Sequence[str] = (),
    picture: Sequence[Block] = (),
    left_out: Pairs | None = None,
) -> list[Block]:
    """The one screen: the equation, what it means, the coefficients and the test."""
    return [
        Heading(title(line), 1),
        Sentence(wording.equation(line), "result"),
        *picture,
        Bullets(interpretation(line)),
        coefficients(line),
        *slope_test(line),
        *(Sentence(notice.message, "warning") for notice in line.warnings),
        *provenance(line.n, line.dropped, reading, line.weighted),
        *left_out_by_choice(left_out),
    ]


def title(line: Line) -> Text:
    """What was regressed on what."""
    kind = "Weighted regression" if line.weighted else "Regression"
    origin = ", through the origin" if line.through_origin else ""
    return f"{kind} of {line.y_name} on {line.x_name}{origin}"


def provenance(
    n: int, dropped: int, reading: Sequence[str] = (), weighted: bool = False
) -> list[Block]:
    """The rows used and dropped, and how a file was read where that was not obvious."""
    cause = "a missing value or a weight of 0" if weighted else "a missing value"
    left_out = (counted(dropped, "row"), f" dropped for {cause}") if dropped else "no rows dropped"
    notes: list[Text] = [(counted(n, "pair"), " used; ", left_out, ".")]
    if reading:
        notes.append(("Read as: ", joined(list(dict.fromkeys(reading)), "; "), "."))
    return [Sentence(note, "note") for note in notes]


def left_out_by_choice(pairs: Pairs | None) -> list[Block]:
    """The rows that the user set aside, each with its values."""
    if pairs is None:
        return []

    def values(column: Column) -> list[Text]:
        return [wording.shown(column.variable.value(number)) for number in column.exact()]

    listed = enumerate(zip(values(pairs.x), values(pairs.y), strict=True))
    points = [(pairs.place(at), " (", x, ", ", y, ")") for at, (x, y) in listed]
    return [Sentence(("Left out by choice: ", joined(points, "; "), "."), "warning")]


def interpretation(line: Line) -> list[Text]:
    """What the slope, the intercept, r and R² say: association, and never cause."""
    x, y = line.x_name, line.y_name
    step = f"one {line.x.clock.per} of {x}" if line.x.clock else f"one more unit of {x}"
    unit = f" {line.y.clock.per}s" if line.y.clock else ""
    if line.exact_slope:
        change = Number(abs(line.exact_slope)), unit, " more" if line.exact_slope > 0 else " less"
        meanings: list[Text] = [(f"Slope: {step} goes with ", change, f" {y}, on average.")]
    else:
        meanings = [f"Slope: the line is flat; it gives the same {y} at every {x}."]
    if not line.through_origin and not line.x.clock and line.zero_is_near:
        meanings.append((f"Intercept: where {x} is 0, {y} averages ", Number(line.intercept), "."))
    if not math.isnan(line.r):
        interval = (" (", percent(line.level), " interval ", wording.r_span(line.r_interval), ")")
        meanings.append(
            (
                (Italic("r"), " = ", short_of_one(line.r), interval if line.n > 3 else ""),
                f": a {wording.strength(line.r)} correlation, by rule of thumb.",
                " A curved relation is still possible." if abs(line.r) < 0.3 else "",
            )
        )
    if not math.isnan(line.r_squared):
        kind, about = ("Uncentred ", " about 0") if line.through_origin else ("", "")
        meanings.append(
            (
                (kind, Italic("R"), "² = ", short_of_one(line.r_squared)),
                (": the line accounts for ", Number(line.r_squared, style="percent")),
                f" of the variation in {y}{about}.",
            )
        )
    return meanings


def coefficients(line: Line) -> Table:
    """Each coefficient with its standard error and interval."""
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
    """The test's figures and its conclusion, where there is a test."""
    if math.isnan(line.p_value):
        return []
    sides = "two-sided" if line.inference.alternative == "two-sided" else "one-sided"
    figures = Italic("t"), f"({line.df}) = ", Number(line.t), ", ", wording.p_value(line.p_value)
    verdict = wording.conclusion(line.inference, line.p_value)
    return [Sentence(("Test of the slope: ", figures, f", {sides}. ", verdict))]


def predictions(
    line: Line, predicted: Sequence[Prediction], average: str = "mean", model: str = "line"
) -> list[Block]:
    """A table of predictions, and a warning if any lies outside the data."""
    if not predicted:
        return []

    def interval(ends: Sequence[float]) -> Text:
        times = line.y.clock and line.df
        return (
            joined([wording.height(line.y, end) for end in ends], " to ") if times else span(ends)
        )

    level = percent(line.level)
    header = [
        line.x_name,
        line.y_name,
        (level, f" for the {average}"),
        (level, " for a new one"),
        "",
    ]
    rows = [
        [
            wording.shown(one.x),
            wording.height(line.y, one.y, one.confidence_interval.high - one.y),
            interval(one.confidence_interval),
            interval(one.prediction_interval),
            "extrapolated" if one.extrapolated else "",
        ]
        for one in predicted
    ]
    heading = Heading("Predictions")
    weights = [Sentence("A new observation is taken to have weight 1.", "note")] * line.weighted
    if not any(one.extrapolated for one in predicted):
        return [heading, Table(header[:-1], [row[:-1] for row in rows]), *weights]
    observed = joined([wording.shown(line.x.value(end)) for end in line.x_range], " to ")
    caution = (
        f"The data cover {line.x_name} from ",
        observed,
        f". Outside that, the {model} may not hold.",
    )
    return [heading, Table(header, rows), Sentence(caution, "warning"), *weights]


def tables(line: Line) -> list[Block]:
    """The descriptive statistics and the analysis of variance, under their headings."""
    return [
        Heading("Descriptive statistics"),
        *descriptives(line),
        Heading("Analysis of variance"),
        *anova(line),
    ]


def descriptives(line: Line) -> list[Block]:
    """Means, spreads and sums of squares."""
    variables = (
        (line.x, line.mean_x, line.sd_x, line.x_range, line.sxx),
        (line.y, line.mean_y, line.sd_y, line.y_range, line.syy),
    )
    rows = [
        [
            variable.name,
            wording.height(variable, mean, sd),
            Number(sd),
            *(wording.shown(variable.value(end)) for end in ends),
            Number(squares),
        ]
        for variable, mean, sd, ends, squares in variables
    ]
    divisor = "n" if line.divisor == "n" else "n − 1"
    return [
        Table(["", "Mean", "SD", "Least", "Greatest", "Sum of squares"], rows),
        Sentence(
            (
                ("Sum of products, Sxy = ", Number(line.sxy)),
                ("; covariance = ", Number(line.covariance)),
                f". SDs and the covariance divide by {divisor}.",
            )
        ),
    ]


def anova(line: Line) -> list[Block]:
    """The analysis of variance."""
    explained = Number(line.regression_ss)
    test = [Number(line.f), Number(line.f_p_value, style="p")]
    table = Table(
        ["Source", "Sum of squares", "df", "Mean square", Italic("F"), Italic("p")],
        [
            ["Regression", explained, Number(1), explained, *test],
            [
                "Residual",
                Number(line.residual_ss),
                Number(line.df),
                Number(line.residual_ms),
                "",
                "",
            ],
        ],
        [
            "Total (uncentred)" if line.through_origin else "Total",
            *(Number(line.total_ss), Number(line.df + 1), "", "", ""),
        ],
    )
    return [table, Sentence(("The residual SD is ", Number(line.residual_sd), "."))]
