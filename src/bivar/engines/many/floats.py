"""Pairs and Settings in the form that the engines in floats take."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from bivar.core.arithmetic import Array, quotient, split_ratio
from bivar.engines.many.results import Settings
from bivar.inputs.column import Column, split_integers
from bivar.inputs.pairs import Pairs

Units: TypeAlias = tuple[Fraction, ...]  # Of x, y and the weights.

_NOTHING = np.frombuffer(b"", float)
_WHOLE = 2**53
_SAMPLE = 64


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

    def take(self, rows: slice | Array) -> "FloatRows":
        """Select some of the rows."""
        return FloatRows(*(values[rows] if len(values) else values for values in self))

    @property
    def are_plain(self) -> bool:
        """Whether there are no weights and no long integers."""
        return not (len(self.x_low) or len(self.y_low) or len(self.weights))

    def are_whole(self) -> bool:
        """Whether every value is a whole number. Most columns that are not show it at once."""
        parts = (values[rows] for rows in (slice(_SAMPLE), slice(None)) for values in self)
        return not any((np.floor(part) < part).any() for part in parts)


class KernelSettings(NamedTuple):
    """What finishing sums into moments needs to know."""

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
    def of(cls, settings: Settings, units: Units, whole: bool) -> "KernelSettings":
        """Put settings in terms of raw values with these units."""
        null = settings.inference.null_slope
        null_high = null_low = 0.0
        if null:
            null_high, null_low = split_ratio(*(null * units[0] / units[1]).as_integer_ratio())
        x_unit, y_unit, weight_unit = map(float, units)
        return cls(
            x_unit,
            y_unit,
            weight_unit,
            null_high,
            null_low,
            float(settings.min_n),
            whole / 2,
            bool(settings.through_origin),
            *settings.needs,
        )


def units_of(pairs: Pairs) -> Units:
    """What one raw x, y and weight stand for."""
    return pairs.x.unit, pairs.y.unit, Fraction(1) if pairs.weights is None else pairs.weights.unit


def suits_floats(pairs: Pairs, settings: Settings) -> bool:
    """Whether the values are machine numbers, and no factor is near the ends of a float's range."""
    factors = *units_of(pairs), settings.inference.null_slope or 1
    in_range = all(1e-20 <= abs(quotient(factor)) <= 1e20 for factor in factors)
    return in_range and all(column.values[:1].dtype.kind != "O" for column in pairs.columns)


def read_only(values: Array) -> Array:
    """One type for numba, whether or not the caller's array can be written."""
    view = np.ascontiguousarray(values).view() if values.flags.aligned else values.copy()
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
