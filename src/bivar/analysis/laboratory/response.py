"""A calibration's curve read backwards: the amount behind a reading, and its standard error."""

import math
from fractions import Fraction
from functools import cached_property

import numpy as np

from bivar.core.arithmetic import Array, quotient, root
from bivar.core.polynomial import Polynomial, combine_errors
from bivar.core.structs import struct
from bivar.core.weighting import WeightKind, compute_weights


@struct
class Response:
    """A line or a quadratic that only rises, or only falls, across the standards."""

    polynomial: Polynomial
    weights: WeightKind
    x_range: tuple[Fraction, Fraction]

    @property
    def df(self) -> float:
        """The residual degrees of freedom."""
        return self.polynomial.df

    @cached_property
    def residual_sd(self) -> float:
        """The SD of a reading of weight 1."""
        variance = self.polynomial.new_variance
        return math.nan if variance is None else float(root(variance))

    @property
    def direction(self) -> float:
        """1 if the readings rise with the amount, and −1 if they fall."""
        return math.copysign(1, self._terms[1])

    def height(self, x: Array) -> Array:
        """Return the expected reading of each amount."""
        height, slope, bend = self._terms
        offsets = self._offsets(x)
        return np.asarray(height + offsets * (slope + offsets * bend))

    def sensitivity(self, x: Array) -> Array:
        """Return how fast the reading moves with the amount, as a size; 0 past a turning point."""
        _, slope, bend = self._terms
        steepness = self.direction * (slope + 2 * bend * self._offsets(x))
        return np.asarray(np.maximum(steepness, 0) / self._frame[1])

    def invert(self, y: Array) -> Array:
        """Return the amounts, on the standards' side of any turning point. A reading that the
        curve never reaches gives NaN."""
        height, slope, bend = self._terms
        with np.errstate(all="ignore"):
            straight = (y - height) / slope
            offsets = 2 * straight / (1 + np.sqrt(1 + 4 * (straight * bend) / slope))
        return np.asarray(self._frame[0] + offsets * self._frame[1])

    def reading_sd(self, x: Array) -> Array:
        """Return the SD of one reading of each amount."""
        if self.weights is None:
            return np.asarray(self.residual_sd)
        ends = np.array(self.x_range, float)
        weights, at_ends = (compute_weights(self.weights, at, self.height(at)) for at in (x, ends))
        # Nothing shows that the noise goes on shrinking beyond the standards.
        return np.asarray(self.residual_sd / np.sqrt(np.fmin(weights, at_ends.max())))

    def signal_se(self, x: Array, replicates: Array | int) -> Array:
        """Return the standard error of a mean reading less the curve, at each amount."""
        of_curve = combine_errors(self._error_parts, self._offsets(x))
        return np.asarray(np.hypot(self.reading_sd(x) / np.sqrt(replicates), of_curve))

    def amount_se(self, x: Array, replicates: Array | int) -> Array:
        """Return the standard error of each amount that was read from the curve."""
        with np.errstate(all="ignore"):
            return np.asarray(self.signal_se(x, replicates) / self.sensitivity(x))

    @cached_property
    def _width(self) -> Fraction:
        return self.x_range[1] - self.x_range[0]

    @cached_property
    def _frame(self) -> tuple[float, float]:
        """The centre and the width, as floats."""
        return float(self.polynomial.centre), float(self._width)

    @cached_property
    def _terms(self) -> list[float]:
        """The height, slope and bend at the centre, with x in units of the range."""
        terms = [*self.polynomial.terms, Fraction(0)][:3]
        return [quotient(term * self._width**power) for power, term in enumerate(terms)]

    @cached_property
    def _error_parts(self) -> list[list[float]]:
        return self.polynomial.split_errors(self._width)

    def _offsets(self, x: Array) -> Array:
        return (x - self._frame[0]) / self._frame[1]
