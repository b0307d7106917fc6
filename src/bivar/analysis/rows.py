"""A line's rows as float arrays, centred so that large offsets cost no digits."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np

from bivar.core.arithmetic import Array, quotient
from bivar.core.line import Line
from bivar.engines.exact import whole_multiples
from bivar.engines.summing import EXACT_ROWS, sums_of
from bivar.inputs.pairs import Pairs


@dataclass(frozen=True, eq=False)
class Rows:
    """`pairs` are complete: exactly the rows that `line` was fitted to, or a sample of them."""

    line: Line
    pairs: Pairs
    left_out: Pairs | None = None  # By the user's choice; only charts show them.

    @property
    def sampled(self) -> bool:
        """Whether these are only some of the line's rows."""
        return bool(len(self.pairs) < self.line.n)

    @property
    def with_every_row(self) -> Line | None:
        """The line that there would be if no row had been left out, where some were."""
        if self.left_out is None:
            return None
        line, sums = self.line, self.line.sums + sums_of(self.left_out)
        return Line.of(sums, line.x, line.y, line.inference, line.through_origin)

    @cached_property
    def x(self) -> Array:
        """x, with times as numbers."""
        return self.pairs.x.floats()

    @cached_property
    def y(self) -> Array:
        """y, with times as numbers."""
        return self.pairs.y.floats()

    @cached_property
    def weights(self) -> Array | None:
        """The weights, if there are any."""
        return None if self.pairs.weights is None else self.pairs.weights.floats()

    @cached_property
    def dx(self) -> Array:
        """x less its mean; x itself for a line through the origin."""
        return self.pairs.x.floats(self.line.line.mean_x)

    @cached_property
    def dy(self) -> Array:
        """y less its mean; y itself for a line through the origin."""
        return self.pairs.y.floats(self.line.line.mean_y)

    @cached_property
    def fitted(self) -> Array:
        """The line's height at each x."""
        if len(self.pairs) <= EXACT_ROWS:
            return self._exactly(self.line.exact_intercept, self.line.exact_slope, 0)
        return np.asarray(quotient(self.line.line.mean_y) + self.line.slope * self.dx)

    @cached_property
    def residuals(self) -> Array:
        """Each y less its fitted value."""
        if len(self.pairs) <= EXACT_ROWS:
            return self._exactly(-self.line.exact_intercept, -self.line.exact_slope, 1)
        return np.asarray(self.dy - self.line.slope * self.dx)

    def _exactly(self, constant: Fraction, times_x: Fraction, times_y: int) -> Array:
        """constant + times_x · x + times_y · y for each row, rounded once."""
        xs, x_unit = whole_multiples(self.pairs.x.values[:])
        ys, y_unit = whole_multiples(self.pairs.y.values[:])
        terms = constant, times_x * x_unit * self.pairs.x.unit, times_y * y_unit * self.pairs.y.unit
        common = lcm(*(term.denominator for term in terms))
        a, b, c = (int(term * common) for term in terms)
        return np.array([quotient(a + b * x + c * y, common) for x, y in zip(xs, ys, strict=True)])
