"""From Sums to Moments: the one place for subtractions that can cancel."""

from collections.abc import Iterable
from fractions import Fraction

from bivar.core.arithmetic import Value
from bivar.core.structs import struct
from bivar.core.sums import Sums


@struct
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
        (w, x, y, xx, xy, yy), common = sums.totals.tops, sums.totals.bottom
        if through_origin:
            x = y = 0
        (sxx, sxy, syy), under = centre_totals((w, x, y, xx, xy, yy)), w * common
        run = sxx or 1
        residual = syy * run - sxy * sxy
        return cls(
            sums.n,
            Fraction(w, common),
            Fraction(x, w),
            Fraction(y, w),
            Fraction(sxx, under),
            Fraction(sxy, under),
            # The kernel's last bit can take a perfect fit's residual below 0.
            Fraction(syy, under) if residual >= 0 else Fraction(sxy * sxy, run * under),
            Fraction(xx * y - x * xy, sxx) if sxx else Fraction(y, w),
            Fraction(max(residual, 0), run * under),
            through_origin,
        )


def centre_totals(totals: Iterable[Value]) -> tuple[Value, Value, Value]:
    """Return Sxx, Sxy and Syy times the total weight, from the six totals as whole numbers."""
    w, x, y, xx, xy, yy = totals
    return w * xx - x * x, w * xy - x * y, w * yy - y * y
