"""Pairs and a Request in the form that the kernels take."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from bivar.core.arithmetic import Array
from bivar.engines.many import layout
from bivar.engines.many.results import COUNTS, Request
from bivar.inputs.column import Column, split_integers
from bivar.inputs.pairs import Pairs

Units: TypeAlias = tuple[Fraction, ...]  # Of x, y and the weights.

_NOTHING = np.frombuffer(b"", float)
_WHOLE = 2**53
_SAMPLE = 64
_PLAIN = {"slope", "intercept", "r", "sxx", "sxy", "syy", "total_ss", "regression_ss"}
_OF_MEANS = {"mean_x", "mean_y", "sd_x", "sd_y", "covariance"}


class FloatRows(NamedTuple):
    """Raw values, with NaN for the missing. The last three are empty where they do not apply."""

    x: Array
    y: Array
    x_low: Array  # What a long integer has beyond its float.
    y_low: Array
    weights: Array

    @classmethod
    def of(cls, pairs: Pairs) -> "FloatRows":
        """The rows of pairs that suit the kernels."""
        (x, x_low), (y, y_low) = _floats(pairs.x), _floats(pairs.y)
        weights = _NOTHING
        if pairs.weights is not None:
            weights, low = _floats(pairs.weights)
            if len(low):  # Two floats have no room: infinity leaves their fits to the integers.
                weights = np.where(abs(weights) >= _WHOLE, np.inf, weights)
        return cls(*map(read_only, (x, y, x_low, y_low, weights)))

    @property
    def are_plain(self) -> bool:
        """Whether there are no weights and no long integers."""
        return not (len(self.x_low) or len(self.y_low) or len(self.weights))

    def are_whole(self) -> bool:
        """Whether every value is a whole number. Most columns that are not show it at once."""
        parts = (values[rows] for rows in (slice(_SAMPLE), slice(None)) for values in self)
        return not any((np.floor(part) < part).any() for part in parts)


class Job(NamedTuple):
    """The settings of the kernel that finishes sums into moments."""

    x_unit: float
    y_unit: float
    weight_unit: float
    null_high: float
    null_low: float
    min_n: float
    whole: float  # 0.5 where all the values are whole numbers, else 0.
    through_origin: bool
    intercept: bool  # This and the rest say which moments are needed.
    counts: bool
    means: bool
    residual: bool

    @classmethod
    def of(cls, request: Request, units: Units, whole: bool) -> "Job":
        """The job of a request, on raw values with these units."""
        null = request.inference.null_slope * units[0] / units[1]
        x_unit, y_unit, weight_unit = map(float, units)
        wanted = set(request.statistics)
        return cls(
            x_unit,
            y_unit,
            weight_unit,
            float(null),
            float(null - Fraction(float(null))),
            float(request.min_n),
            whole / 2,
            bool(request.through_origin),
            bool(wanted & {"intercept", "intercept_interval"}),
            not wanted <= _PLAIN,
            not wanted <= _PLAIN | {*COUNTS},
            not wanted <= _PLAIN | {*COUNTS} | _OF_MEANS,
        )

    def filled(self) -> Array:
        """The rows of a block that this job fills."""
        line = [layout.SXX, layout.SXY, layout.SYY]
        line += [layout.RESIDUAL] * self.residual + [layout.EXCESS] * bool(self.null_high)
        rows = [layout.STATUS, *(layout.CENTRED + row for row in line)]
        rows += [layout.UNCENTRED + row for row in line] * self.through_origin
        rows += [layout.N, layout.ROWS] * self.counts + [layout.INTERCEPT] * self.intercept
        return np.array(rows + [layout.WEIGHT, layout.MEAN_X, layout.MEAN_Y] * self.means)


def units_of(pairs: Pairs) -> Units:
    """What one raw x, y and weight stand for."""
    return pairs.x.unit, pairs.y.unit, Fraction(1) if pairs.weights is None else pairs.weights.unit


def suits_kernels(pairs: Pairs, request: Request) -> bool:
    """Whether the values are machine numbers, and no factor is near the ends of a float's range."""
    factors = map(Fraction, (*units_of(pairs), request.inference.null_slope or 1))
    in_range = all(1e-20 <= abs(factor) <= 1e20 for factor in factors)
    return in_range and all(column.values[:1].dtype.kind != "O" for column in pairs.columns)


def read_only(values: Array) -> Array:
    """One type for numba, whether or not the caller's array can be written."""
    view = np.require(values, requirements=["C", "A"]).view()
    view.flags.writeable = False
    return view


def _floats(column: Column) -> tuple[Array, Array]:
    values = column.values[:]
    missing = None if column.missing is None else column.missing[:]
    if missing is not None and not missing.any():
        missing = None
    present = values if missing is None else np.where(missing, 0, values)
    if values.dtype.kind != "f" and max(-int(present.min()), int(present.max())) > _WHOLE:
        upper, lower = split_integers(present)
        high = upper + lower
        low = lower - (high - upper)
    else:
        high, low = present.astype(float, copy=False), _NOTHING
    return high if missing is None else np.where(missing, np.nan, high), low
