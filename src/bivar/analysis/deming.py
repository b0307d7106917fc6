"""Deming's line, for x and y that are both measured with error."""

import math
from fractions import Fraction

import numpy as np

from bivar.analysis.influence import without
from bivar.analysis.other_line import UNDEFINED, OtherLine
from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array, quotient, root
from bivar.core.errors import BivarError
from bivar.core.moments import Moments

_ROOT_BITS = 256  # So that an intercept far from the data still has every digit.


def deming_line(rows: Rows, variance_ratio: Fraction) -> OtherLine:
    """`variance_ratio` is the variance of y's error over that of x's."""
    line, moments = rows.line, rows.line.moments
    if (slope := _slope(moments, variance_ratio)) is None:
        raise BivarError(
            "x and y are uncorrelated, and y varies at least as much as the variance ratio allows, "
            "so Deming's line is vertical or has no direction. Use least squares."
        )
    intercept = moments.mean_y - slope * moments.mean_x
    errors = _jackknife(rows, slope, variance_ratio) if line.df else (math.nan, math.nan)
    slopes, intercepts = (
        line.inference.interval(quotient(estimate), error, line.df) if error >= 0 else UNDEFINED
        for estimate, error in zip((slope, intercept), errors, strict=True)
    )
    return OtherLine.of(
        "deming", rows, slope, intercept, slopes, intercepts, quotient(variance_ratio)
    )


def _slope(moments: Moments, ratio: Fraction) -> Fraction | None:
    """The root of Sxy · b² − (Syy − ratio · Sxx) · b − ratio · Sxy that has the sign of Sxy."""
    excess, sxy = moments.syy - ratio * moments.sxx, moments.sxy
    if not sxy:
        return Fraction(0) if excess < 0 else None
    top, bottom = (excess**2 + 4 * ratio * sxy**2).as_integer_ratio()
    radical = Fraction(math.isqrt(top * bottom << 2 * _ROOT_BITS), bottom << _ROOT_BITS)
    return Fraction(
        (excess + radical) / (2 * sxy) if excess > 0 else 2 * ratio * sxy / (radical - excess)
    )


def _jackknife(rows: Rows, slope: Fraction, ratio: Fraction) -> tuple[float, float]:
    """Both standard errors, from how each coefficient moves when a row is left out.

    The moves are solved for directly, in standard units: subtracting n nearly equal slopes would
    lose their digits.
    """
    line, moments, n = rows.line, rows.line.moments, rows.line.n
    if not moments.residual_ss:
        return 0, 0
    x_size, y_size = (Fraction(root(squares, n)) for squares in (moments.sxx, moments.syy))
    x, y = rows.dx / float(x_size), rows.dy / float(y_size)
    b, r = quotient(slope * x_size / y_size), line.r
    misses = (
        rows.residuals / float(y_size) - quotient((slope - line.exact_slope) * x_size / y_size) * x
    )
    total = ratio * moments.sxx + moments.syy
    on_x, on_y = quotient(ratio * moments.sxx, total), quotient(moments.syy, total)
    # The slope's equation without each row, as a quadratic in the move.
    square = on_y * (r - x * y / (n - 1))
    linear = 2 * b * square - on_y * (1 - y * y / (n - 1)) + on_x * (1 - x * x / (n - 1))
    constant = misses * (on_x * x + on_y * b * y) / (n - 1)
    with np.errstate(all="ignore"):
        radical = np.sqrt(np.maximum(linear**2 - 4 * square * constant, 0))
        tilts = np.where(
            linear > 0, -2 * constant / (linear + radical), (radical - linear) / (2 * square)
        )
        lifts = (tilts * x - misses) / (n - 1)  # Of the line, at the mean of x.
        for at in np.flatnonzero(np.maximum(x * x, y * y) > 0.99 * (n - 1)):
            # This row is nearly all of a sum of squares, so the rest are refitted exactly.
            others = without(rows, [int(at)])
            if others is None or (other := _slope(rest := others.line.moments, ratio)) is None:
                return math.nan, math.nan
            lift = rest.mean_y - moments.mean_y + other * (moments.mean_x - rest.mean_x)
            tilts[at] = quotient((other - slope) * x_size / y_size)
            lifts[at] = quotient(lift / y_size)
        centre = quotient(moments.mean_x / x_size)
        slope_error, intercept_error = _spread(tilts), _spread(lifts - tilts * centre)
    return slope_error * quotient(y_size / x_size), intercept_error * float(y_size)


def _spread(moves: Array) -> float:
    return float(np.std(moves) * math.sqrt(len(moves) - 1))
