"""A line's rows as float arrays, centred so that large offsets cost no digits."""

from functools import cached_property

from bivar.analysis.heights import compute_heights
from bivar.core.arithmetic import Array
from bivar.core.line import Line
from bivar.core.structs import struct
from bivar.engines.residuals import compute_residuals
from bivar.engines.summing import sum_pairs
from bivar.inputs.pairs import Pairs


@struct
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
        line, sums = self.line, self.line.sums + sum_pairs(self.left_out)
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
        return compute_heights(self.line.polynomial, self.pairs.x)

    @cached_property
    def residuals(self) -> Array:
        """Each y less its fitted value."""
        return compute_residuals(self.pairs, self.line.exact_intercept, self.line.exact_slope)
