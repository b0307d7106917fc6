"""The parts of a report, in their order."""

from collections.abc import Sequence
from fractions import Fraction

from bivar.analysis.checks import Checks
from bivar.analysis.checks.pattern import is_perfect
from bivar.analysis.rows import Rows
from bivar.analysis.sensitivity import Sensitivity, sensitivity_of
from bivar.api.origin import Origin
from bivar.core.line import Line
from bivar.show import apa, summary
from bivar.show.blocks import Block, Figure, Heading
from bivar.show.charts import lines


def report(
    line: Line,
    origin: Origin,
    rows: Rows | None,
    predict: Sequence[Fraction],
    findings: Sequence[Block],
    working: Sequence[Block],
) -> list[Block]:
    """Summary, figures, what was found, the tables, APA style, and last the working."""
    scatter: list[Block] = []
    residuals: list[Block] = []
    if rows:
        caption = f"{line.y_name} against {line.x_name}, with the least-squares line."
        scatter = [Figure(lines.scatter(rows, predict), caption)]
    if rows and not is_perfect(rows):
        chart = lines.residuals_against_fitted(rows)
        residuals = [Heading("Residuals"), Figure(chart, "What the line leaves unexplained.")]
    return [
        *summary.summary(line, origin.reading, scatter, origin.left_out),
        *summary.predictions(line, [line.prediction(x) for x in predict]),
        *findings,
        *residuals,
        *summary.tables(line),
        Heading("In APA style"),
        *apa.apa(line),
        *([Heading("The working", 1), *working] if working else []),
    ]


def doubts(rows: Rows, checks: Checks, series: bool | None) -> Sensitivity | None:
    """Whether the conclusion survives, if the checks give a reason to ask."""
    return sensitivity_of(rows, series, checks) if checks.cast_doubt else None
