"""A calibration judged by its own standards: each read back from the curve, and the lack of fit."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from bivar.analysis.laboratory.response import Response
from bivar.core.arithmetic import Array
from bivar.core.distributions import chi_squared_tail, f_tail
from bivar.core.records import Record
from bivar.core.structs import struct
from bivar.core.weighting import compute_weights
from bivar.inputs.pairs import Pairs


@dataclass(frozen=True)
class LackOfFit(Record):
    """The F test of whether the standards depart from the curve by more than chance.

    Attributes
    ----------
    against : {"replicates", "next power"}
        The fuller model: each level's own mean or, without replicates, one more power of x.
    f, p_value : float
        NaN where there are too few standards, or no scatter, to test with.
    df : (int, int)
        The degrees of freedom of F.
    """

    against: Literal["replicates", "next power"]
    f: float
    df: tuple[int, int]
    p_value: float


@struct
class Standards:
    """The rows that a curve was fitted to. Recoveries, errors and the tolerance are percentages."""

    pairs: Pairs
    response: Response
    tolerance: float

    @cached_property
    def x(self) -> Array:
        """The known amounts."""
        return self.pairs.x.floats()

    @cached_property
    def y(self) -> Array:
        """The readings."""
        return self.pairs.y.floats()

    @cached_property
    def back_calculated(self) -> Array:
        """Each amount as the curve gives it."""
        return self.response.invert(self.y)

    @cached_property
    def recovery(self) -> Array:
        """That as a percentage of the known amount. A blank has none."""
        return np.asarray(100 * self.back_calculated / np.where(self.x > 0, self.x, np.nan))

    @property
    def errors(self) -> Array:
        """The size of each relative error, leaving out blanks."""
        return np.asarray(abs(self.recovery[self.x > 0] - 100))

    @property
    def outside(self) -> Array:
        """True for each standard that misses the tolerance, or that the curve never reaches."""
        return np.asarray((self.x > 0) & ~(abs(self.recovery - 100) <= self.tolerance + 1e-9))

    @property
    def relative_standard_error(self) -> float:
        """The root of the squared relative errors over their degrees of freedom."""
        df = len(self.errors) - len(self.response.polynomial.terms)
        return math.sqrt(self.errors @ self.errors / df) if df > 0 else math.nan

    @property
    def reverse(self) -> bool:
        """Whether the mean reading both rises and falls from level to level."""
        _, level, counts = self._levels
        steps = np.diff(np.bincount(level, self.y) / counts)
        return bool(steps.min() < 0 < steps.max())

    def columns(self) -> dict[str, Array]:
        """Return a row for each standard."""
        return {
            "row": np.asarray(self.pairs.numbers),
            "x": self.x,
            "y": self.y,
            "back_calculated": self.back_calculated,
            "recovery": self.recovery,
            "outside_tolerance": self.outside,
        }

    def level_columns(self) -> dict[str, Array]:
        """Return a row for each amount: its replicates' means, and the CV of their amounts."""
        x, level, counts = self._levels
        found = np.bincount(level, self.back_calculated) / counts
        with np.errstate(all="ignore"):
            squares = np.bincount(level, (self.back_calculated - found[level]) ** 2)
            cv = np.where(x > 0, 100 * np.sqrt(squares / (counts - 1)) / abs(found), np.nan)
        return {
            "x": x,
            "n": counts,
            "y": np.bincount(level, self.y) / counts,
            "back_calculated": found,
            "recovery": np.bincount(level, self.recovery) / counts,
            "cv": np.where(counts > 1, cv, np.nan),
            "outside_tolerance": np.bincount(level, self.outside).astype(int),
        }

    def test_lack_of_fit(self, residuals: Array) -> LackOfFit:
        """Test against the replicates or, where they show no scatter, as Mandel does."""
        (x, level, _), weights = self._levels, self._weights
        n, terms = len(level), len(self.response.polynomial.terms)
        residuals = residuals / (abs(residuals).max() or 1)  # So that no square can overflow.
        means = np.bincount(level, weights * residuals) / np.bincount(level, weights)
        readings = np.empty(len(x))
        readings[level] = self.y
        against: Literal["replicates", "next power"] = "replicates"
        fuller, df = means[level], (len(x) - terms, n - len(x))
        if (self.y == readings[level]).all():
            curve = np.polynomial.Polynomial.fit(self.x, residuals, terms, w=np.sqrt(weights))
            against, fuller, df = "next power", curve(self.x), (1, n - terms - 1)
        gain, left = weights @ fuller**2, weights @ (residuals - fuller) ** 2
        with np.errstate(all="ignore"):
            f = float(gain * df[1] / (left * df[0])) if df[1] else math.nan
        return LackOfFit(against, f, df, f_tail(f, *df))

    def test_spread(self) -> float:
        """Return Bartlett's p-value, for replicates that scatter as the weights say at every
        level. It is NaN unless two levels have replicates that differ."""
        _, level, counts = self._levels
        y = self.y / abs(self.y).max()
        means = np.bincount(level, y) / counts
        squares = np.bincount(level, self._weights * (y - means[level]) ** 2)
        varied = squares > 1e-24 * np.bincount(level, self._weights * y**2)
        squares, df = squares[varied], counts[varied] - 1
        if len(df) < 2:
            return math.nan
        statistic = df @ np.log(squares.sum() / df.sum() / (squares / df))
        correction = 1 + ((1 / df).sum() - 1 / df.sum()) / (3 * (len(df) - 1))
        return float(chi_squared_tail(statistic / correction, len(df) - 1))

    @cached_property
    def _weights(self) -> Array:
        return compute_weights(self.response.weights, self.x, self.y)

    @cached_property
    def _levels(self) -> tuple[Array, Array, Array]:
        return np.unique(self.x, return_inverse=True, return_counts=True)
