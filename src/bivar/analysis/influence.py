"""How far each row is from the line, and how hard it pulls on it."""

from dataclasses import replace
from fractions import Fraction
from typing import Self

import numpy as np

from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array, over_root, quotient, root
from bivar.core.errors import BivarError
from bivar.core.line import Line
from bivar.core.structs import struct
from bivar.engines.summing import sum_pairs

_NEARLY_ALL = 0.99  # Of the leverage or the residual sum of squares: 1 less it would lose digits.
_KERNEL_NOISE = Fraction(1, 10**24)


@struct
class Influence:
    """A value for each row, free of units so that no size of data overflows. NaN is undefined."""

    rows: Rows
    root_weights: Array  # The square roots of weights that average 1.
    x: Array  # `Rows.dx` over its root mean square.
    errors: Array  # Weighted residuals over the residual SD; 0 for a perfect fit.
    leverage: Array
    slack: Array  # 1 − leverage.
    studentised: Array  # Each residual against the line and the SD of the other rows.
    cooks_distance: Array

    @classmethod
    def of(cls, rows: Rows) -> Self:
        """R's `hatvalues`, `rstudent` and `cooks.distance`."""
        line, moments, n, df = rows.line, rows.line.line, rows.line.n, rows.line.df
        with np.errstate(all="ignore"):
            x = rows.dx / root(moments.sxx, moments.weight)
            sd = root(moments.residual_ss * n, moments.weight * df)
            errors = rows.residuals / sd if sd > 0 else np.zeros(len(x))
            root_weights, weighted_x = np.ones(len(x)), x
            level: Array | float = 1.0
            if rows.weights is not None:
                root_weights = np.sqrt(rows.weights) / root(moments.weight, n)
                errors, weighted_x, level = errors * root_weights, x * root_weights, root_weights**2
            leverage = (weighted_x**2 if line.through_origin else weighted_x**2 + level) / n
            slack = 1 - leverage
            squares = errors * errors / slack if sd > 0 else np.full(len(x), np.nan)
            studentised = errors * np.sqrt((df - 1) / ((df - squares) * slack))
            cooks = squares * leverage / slack / (n - df)
        for at in np.flatnonzero((leverage > _NEARLY_ALL) | (squares > _NEARLY_ALL * df)).tolist():
            leverage[at], slack[at], studentised[at], cooks[at] = _compute_exactly(rows, at)
        return cls(rows, root_weights, x, errors, leverage, slack, studentised, cooks)

    @property
    def strongest(self) -> int:
        """The position of the row that moves the line most. One that fixes it alone comes first."""
        if (self.slack == 0).any() or np.isnan(self.cooks_distance).all():
            return int(self.leverage.argmax())
        return int(np.nanargmax(self.cooks_distance))


def refit_without(rows: Rows, positions: list[int]) -> Rows | None:
    """The fit of the other rows, or None where they have no line. `rows` must not be a sample."""
    line, keep = rows.line, np.ones(len(rows.pairs), bool)
    keep[positions] = False
    others = rows.pairs.take(keep)
    if line.sums.rounded:  # Subtracting a gross outlier would leave only its rounding error.
        sums = sum_pairs(others)
    else:
        negated = sum_pairs(rows.pairs.take(np.array(positions))).scaled(1, 1, -1)
        sums = replace(line.sums + negated, n=len(others))
    try:
        return Rows(Line.of(sums, line.x, line.y, line.inference, line.through_origin), others)
    except BivarError:
        return None


def read_exact_row(rows: Rows, position: int) -> tuple[Fraction, Fraction, Fraction]:
    """One row's x, y and weight."""
    x, y, *weight = (
        column.take(slice(position, position + 1)).exact()[0] for column in rows.pairs.columns
    )
    return x, y, weight[0] if weight else Fraction(1)


def _compute_exactly(rows: Rows, position: int) -> tuple[float, float, float, float]:
    line, moments = rows.line, rows.line.line
    x, y, weight = read_exact_row(rows, position)
    level = 0 if line.through_origin else 1 / moments.weight
    leverage = weight * (level + (x - moments.mean_x) ** 2 / moments.sxx)
    slack = 1 - leverage
    if slack <= _KERNEL_NOISE * line.sums.rounded:
        return 1, 0, np.nan, np.nan
    residual = y - line.exact_intercept - line.exact_slope * x
    own = weight * residual**2 / slack
    others = max(moments.residual_ss - own, Fraction(0))
    studentised = over_root(residual, others * slack, weight * (line.df - 1))
    cooks = quotient(own * leverage * line.df, moments.residual_ss * slack * (line.n - line.df))
    return quotient(leverage), quotient(slack), studentised, cooks
