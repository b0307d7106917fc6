"""From a model's polynomial and scales to predictions, in the user's own terms."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from bivar.analysis.heights import compute_heights
from bivar.analysis.transforms import transform_column
from bivar.core.arithmetic import Array, quotient, root
from bivar.core.inference import Inference, Interval
from bivar.core.polynomial import Polynomial
from bivar.core.scale import Scale
from bivar.core.structs import struct
from bivar.core.weighting import WeightKind, compute_weights
from bivar.engines.threads import in_parallel, pieces
from bivar.inputs.column import Column

_BLOCK_ROWS = 2**15  # Longer temporary arrays would each be mapped afresh.


class PredictedColumns(NamedTuple):
    """An element for each x."""

    y: Array
    confidence_interval: Interval[Array]
    prediction_interval: Interval[Array]
    extrapolated: Array


class ConfidenceBand(Protocol):
    """How far the true line may lie from the fitted one."""

    @property
    def centre(self) -> Fraction: ...
    def margins(self, offset: Any) -> tuple[Any, Any]: ...


@struct
class Predictor:
    """All that predicting needs. It holds no rows."""

    polynomial: Polynomial
    x: Scale
    y: Scale
    inference: Inference
    weighting: WeightKind
    width: Fraction  # Of the data on x's fitted scale, to keep powers of x within a float's range.
    band: ConfidenceBand | None = None  # In place of the polynomial's own, which is symmetric.

    def evaluate(self, x: Column) -> Array:
        """Return the fitted y at each x."""
        return self.y.take_back(compute_heights(self.polynomial, self._place(x)))

    def predict(self, x: Column, weights: Array | None = None) -> PredictedColumns:
        """Return the fitted y with both intervals. `weights` are those of the new observations."""
        if len(x) <= _BLOCK_ROWS:
            return self._predict_block(x, weights)
        table, outside = np.empty((5, len(x))), np.empty(len(x), bool)

        def fill(rows: slice) -> None:
            some = self._predict_block(x.take(rows), None if weights is None else weights[rows])
            y, confidence, prediction, outside[rows] = some
            for column, values in zip(table, (y, *confidence, *prediction), strict=True):
                column[rows] = values

        in_parallel(fill, pieces(0, len(x), _BLOCK_ROWS))
        return PredictedColumns(table[0], Interval(*table[1:3]), Interval(*table[3:]), outside)

    def _predict_block(self, x: Column, weights: Array | None) -> PredictedColumns:
        polynomial, places = self.polynomial, self._place(x)
        heights = compute_heights(polynomial, places)
        y, values = self.y.take_back(heights), x.floats()
        if weights is None and self.weighting not in (None, "counts"):
            weights = compute_weights(self.weighting, values, y)
        unit, parts, new_variance = self._errors
        with np.errstate(all="ignore"):
            offsets = places.floats(polynomial.centre) / quotient(self.width)
            variance = _square(parts[-1], offsets)  # The last always depends on x.
            for terms in parts[:-1]:
                variance += _square(terms, offsets)
            new = variance + (new_variance if weights is None else new_variance / weights)
            confidence, prediction = _spread(heights, variance, unit), _spread(heights, new, unit)
            if self.band is not None:
                below, above = self.band.margins(places.floats(self.band.centre))
                confidence = heights - below, heights + above
        intervals = [Interval(*self.y.take_back_interval(*one)) for one in (confidence, prediction)]
        return PredictedColumns(y, intervals[0], intervals[1], self._find_outside(x, values))

    @cached_property
    def _errors(self) -> tuple[float, list[list[float]], float]:
        """A margin's unit; and, in it, the parts of the height's error and a new y's variance.

        The unit keeps their squares within a float's range, whatever the size of y.
        """
        polynomial = self.polynomial
        parts = polynomial.split_errors(self.width)
        new_sd = math.nan if polynomial.new_variance is None else root(polynomial.new_variance)
        size = max(abs(term) for part in parts for term in part)
        size = math.ldexp(1, math.frexp(size)[1] - 1)
        parts = [[term / size for term in part] for part in parts]
        return size * self.inference.critical_t(polynomial.df), parts, (new_sd / size) ** 2

    def _place(self, x: Column) -> Column:
        if self.x.transform:
            self.x.require_places(x.floats())
        return transform_column(x, self.x)

    def _find_outside(self, x: Column, values: Array) -> Array:
        low, high = quotient(self.x.low), quotient(self.x.high)
        outside = (values < low) | (values > high)
        if x.unit == 1 and max(abs(low), abs(high)) < 2**53 and x.values[:0].dtype != object:
            return np.asarray(outside)
        margin = max(abs(low), abs(high)) * 2.0**-50  # Within it, floats cannot tell the side.
        close = (abs(values - low) <= margin) | (abs(values - high) <= margin)
        outside[close] = [not self.x.covers(one) for one in x.take(close).exact()]
        return np.asarray(outside)


def _square(terms: Sequence[float], offsets: Array) -> Any:
    """A polynomial's square, in place; a constant stays one number."""
    total: Any = terms[-1]
    for term in terms[-2::-1]:
        total *= offsets
        if term:
            total += term
    total *= total
    return total


def _spread(heights: Array, variance: Array, unit: float) -> tuple[Array, Array]:
    """The variances are overwritten, since a new array costs more than the arithmetic."""
    margins = np.sqrt(variance, out=variance)
    margins *= unit
    return heights - margins, np.add(heights, margins, out=margins)
