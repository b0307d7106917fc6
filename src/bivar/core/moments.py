"""From Sums to Moments: the one place for subtractions that can cancel."""

from dataclasses import dataclass
from fractions import Fraction

from bivar.core.arithmetic import Value
from bivar.core.sums import Sums

_ZERO = Fraction(0)


@dataclass(frozen=True)
class Moments:
    """Sums of squares about the point that the line passes through, and what the line leaves.

    That point is the means; for a line through the origin it is (0, 0), and `mean_x` and `mean_y`
    are 0. Fields are rationals for one fit, or arrays for many.
    """

    n: Value
    weight: Value
    mean_x: Value
    mean_y: Value
    sxx: Value
    sxy: Value
    syy: Value
    intercept: Value
    residual_ss: Value
    through_origin: bool = False

    @classmethod
    def of(cls, sums: Sums, through_origin: bool = False) -> "Moments":
        """The exact moments of at least one row. Where x is constant, the line is flat."""
        mean_x = _ZERO if through_origin else sums.sum_x / sums.weight
        mean_y = _ZERO if through_origin else sums.sum_y / sums.weight
        sxx = sums.sum_xx - mean_x * sums.sum_x
        sxy = sums.sum_xy - mean_x * sums.sum_y
        syy = sums.sum_yy - mean_y * sums.sum_y
        slope = sxy / sxx if sxx else _ZERO
        residual_ss = syy - slope * sxy
        if residual_ss.numerator < 0:  # The kernel's last bit, on a perfect fit.
            syy, residual_ss = slope * sxy, _ZERO
        intercept = mean_y - slope * mean_x
        return cls(
            sums.n, sums.weight, mean_x, mean_y, sxx, sxy, syy, intercept, residual_ss,
            through_origin,
        )  # fmt: skip
