"""The charts of a fit, by name."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from bivar.analysis.checks.plots import influence_chart, qq_chart
from bivar.analysis.rows import Rows
from bivar.core.errors import require_choice
from bivar.show.charts import lines
from bivar.show.charts.chart import Chart
from bivar.show.charts.guide import guide

_OF_ROWS: dict[str, Callable[[Rows], Chart]] = {
    "segments": lines.residual_segments,
    "squares": lines.residual_squares,
    "both_lines": lambda rows: lines.both_lines(rows, rows.line.swapped()),
    "residuals": lines.residuals_against_fitted,
    "qq": qq_chart,
    "influence": influence_chart,
}
KINDS = ("scatter", *_OF_ROWS, "deviation", "guide")


def figure(
    rows: Callable[[], Rows], kind: str, predict: Sequence[Fraction] = (), row: int | None = None
) -> Chart:
    """One kind of chart. `predict` is for the scatter, and `row` for the deviation."""
    kind = str(kind).replace("-", "_")
    require_choice("The kind of plot", kind, KINDS)
    if kind == "guide":
        return guide()
    if kind == "scatter":
        return lines.scatter(rows(), predict)
    if kind == "deviation":
        return lines.deviation(fitted := rows(), _position(fitted, row))
    return _OF_ROWS[kind](rows())


def _position(rows: Rows, row: int | None) -> int:
    if row is None:  # The clearest point has two long parts, end to end.
        return int(
            np.argmax(np.sign(rows.line.slope) * rows.dx / abs(rows.dx).max() * rows.residuals)
        )
    return int(rows.pairs.marked([row]).argmax())
