"""States to moments, eight fits at a time, with a bound on the rounding of each."""

from typing import Any

from bivar.core.arithmetic import Array
from bivar.engines.compiled.anchored import add_product
from bivar.engines.compiled.double_double import Pair, multiply
from bivar.engines.compiled.jit import helper, kernel
from bivar.engines.compiled.lanes import (
    WIDTH,
    fma,
    from_bits,
    least,
    negated,
    spread,
    store,
    where,
)
from bivar.engines.compiled.vectors import across, address, over, root, size
from bivar.engines.many import layout
from bivar.engines.many.layout import ANCHOR, HIGH, LOW, STATE

# A sum of n terms is taken to be off by (n + 32) × _ROUNDING of their sizes. That allows for
# rounding that always leans one way, as it can where values repeat.
_ROUNDING = 2.0**-104
_SMALLEST, _LARGEST = 1e-50, 1e50  # Between these, no product here or in a formula leaves floats.


@helper
def _rounded(pair: Pair) -> Any:
    return pair[0] + pair[1]


@helper
def _normalise(pair: Pair) -> Pair:
    """After cancelling, a low part may be large, and products of pairs leave out low × low."""
    high = pair[0] + pair[1]
    return high, pair[1] - (high - pair[0])


@helper
def _cross(a: Pair, b: Pair, c: Pair, d: Pair) -> Pair:
    """ab − cd."""
    return _normalise(add_product(multiply(a, b), (negated(c[0]), negated(c[1])), d))


@helper
def _rounded_cross(a: Pair, b: Pair, c: Pair, d: Pair) -> Any:
    """ab − cd, where one float of it is enough."""
    high, low = multiply(c, d)
    return fma(a[0], b[0], negated(high)) + fma(a[0], b[1], fma(a[1], b[0], negated(low)))


@helper
def _margin(value: Any, reach: Any, rounding: Any) -> Any:
    """Below 0 where a value, made of terms as large as `reach`, may not have its digits.

    From whole numbers every step gives a whole number, so an error below 1 is none at all.
    Margins are numbers and not masks, which narrower processors are slow to combine.
    """
    bound = rounding[0] * reach
    return fma(
        size(value),
        spread(layout.TOLERANCE),
        where(bound < rounding[1], spread(0.0), negated(bound)),
    )


@helper
def _unless_zero(first: Any, second: Any) -> Any:
    """The first of these that is above 0, or else 1."""
    return where(first > spread(0.0), first, where(second > spread(0.0), second, spread(1.0)))


@helper
def _line(out: Any, squares: Any, reach: Any, rounding: Any, share: Any, two: Any, job: Any) -> Any:
    """Store a line's five rows, from W × Sxx, Sxy and Syy. Returns their least margin."""
    (block, at, width), (xx, xy, yy), zero = out, squares, spread(0.0)
    sxx, sxy, syy = xx[0], xy[0], yy[0]
    xx_reach, xy_reach, yy_reach = reach[0] * reach[0], reach[0] * reach[1], reach[1] * reach[1]
    x_unit, y_unit = spread(job.x_unit), spread(job.y_unit)
    xy_share, yy_share = share * (x_unit * y_unit), share * (y_unit * y_unit)
    store(block, at + layout.SXX * width, sxx * (share * (x_unit * x_unit)))
    store(block, at + layout.SXY * width, sxy * xy_share)
    store(block, at + layout.SYY * width, syy * yy_share)
    margin = least(_margin(sxx, xx_reach, rounding), _margin(syy, yy_reach, rounding))
    if job.residual:
        left = where(two, zero, _rounded_cross(xx, yy, xy, xy))  # Two points are on their line.
        left_reach = fma(xx_reach, size(syy), yy_reach * size(sxx))
        left_reach = fma(xy_reach + xy_reach, size(sxy), left_reach)
        margin = least(margin, _margin(left, where(two, zero, left_reach), rounding))
        store(block, at + layout.RESIDUAL * width, over(left, sxx) * yy_share)
    if job.null_high:
        null = spread(job.null_high), spread(job.null_low)
        excess = _rounded_cross(xy, (spread(1.0), zero), null, xx)
        excess_reach = xy_reach + size(null[0]) * xx_reach
        margin = least(margin, _margin(excess, excess_reach, (rounding[0], zero)))
        store(block, at + layout.EXCESS * width, excess * xy_share)
    return least(margin, _margin(sxy, xy_reach, rounding))


@helper
def find_reach(weight: Any, uu: Any, vv: Any, anchor: Any) -> Pair:
    """The roots of what no term of W × Sxx, and none of W × Syy, exceeds."""
    return root(weight * (uu + anchor[4])), root(weight * (vv + anchor[5]))


@helper
def store_moments(into: Any, n: Any, seen: Any, sums: Any, anchor: Any, job: Any) -> None:
    """Finish eight fits into a block, given as its address, a column and its width."""
    reach = find_reach(_rounded(sums[0]), _rounded(sums[3]), _rounded(sums[5]), anchor)
    store_within(into, n, seen, sums, anchor, reach, job)


@helper
def store_within(
    into: Any, n: Any, seen: Any, sums: Any, anchor: Any, reach: Pair, job: Any
) -> None:
    """Do the same, given their reach. One that serves many fits is worked out only once."""
    (block, at, width), (w, u, v, uu, uv, vv), zero = into, sums, spread(0.0)
    x_unit, y_unit, weight_unit = spread(job.x_unit), spread(job.y_unit), spread(job.weight_unit)
    xx, xy, yy = _cross(w, uu, u, u), _cross(w, uv, u, v), _cross(w, vv, v, v)
    sum_x = _normalise(add_product(u, w, (anchor[0], anchor[2])))
    sum_y = _normalise(add_product(v, w, (anchor[1], anchor[3])))
    weight, total_x, total_y = _rounded(w), sum_x[0], sum_y[0]

    # No term of xx exceeds x_reach², and none of sum_x exceeds x_far; likewise for y.
    x_reach, y_reach = reach
    x_far, y_far = x_reach + size(total_x), y_reach + size(total_y)
    rounding = spread(_ROUNDING) * (n + spread(32.0)), spread(job.whole)
    share, two = over(weight_unit, weight), n < spread(2.5)
    out = block, at + layout.CENTRED * width, width
    margin = _line(out, (xx, xy, yy), (x_reach, y_reach), rounding, share, two, job)
    if job.through_origin:
        xx = _normalise(add_product(xx, sum_x, sum_x))
        xy = _normalise(add_product(xy, sum_x, sum_y))
        squares = xx, xy, _normalise(add_product(yy, sum_y, sum_y))
        out, never = (block, at + layout.UNCENTRED * width, width), from_bits(0)
        margin = least(margin, _line(out, squares, (x_far, y_far), rounding, share, never, job))
    elif job.intercept:
        top = _rounded_cross(sum_y, xx, sum_x, xy)
        top_reach = x_reach * fma(size(total_y), x_reach, size(total_x) * y_reach)
        top_reach = fma(y_far, size(xx[0]), fma(x_far, size(xy[0]), top_reach))
        margin = least(margin, _margin(top, top_reach, rounding))
        store(block, at + layout.INTERCEPT * width, over(top, xx[0] * weight) * y_unit)
    if job.means:
        margin = least(margin, _margin(total_x, x_far, rounding))
        margin = least(margin, _margin(total_y, y_far, rounding))
        store(block, at + layout.MEAN_X * width, over(total_x, weight) * x_unit)
        store(block, at + layout.MEAN_Y * width, over(total_y, weight) * y_unit)
        store(block, at + layout.WEIGHT * width, weight * weight_unit)

    doubtful, weights = spread(float(layout.DOUBTFUL)), weight * weight
    status = where(xx[0] > zero, spread(float(layout.OK)), spread(float(layout.CONSTANT_X)))
    status = where(margin < zero, doubtful, status)
    status = where(n < spread(job.min_n), spread(float(layout.TOO_FEW)), status)
    status = where(x_far + y_far + weights < spread(_LARGEST), status, doubtful)  # NaN fails too.
    smallest = least(_unless_zero(x_reach, x_far), _unless_zero(y_reach, y_far))
    status = where(
        least(smallest, _unless_zero(weights, zero)) < spread(_SMALLEST), doubtful, status
    )
    store(block, at + layout.STATUS * width, status)
    if job.counts:
        store(block, at + layout.N * width, n)
        store(block, at + layout.ROWS * width, seen)


@kernel
def many_moments(table: Array, count: int, job: Any, block: Array, first: int) -> None:
    """Fill a block's columns from `first` on. The table is flat, and padded to whole eights."""
    states, columns = address(table), address(block)
    for fit in range(0, count, WIDTH):
        at = fit * STATE
        high, low = across(states, at + HIGH, STATE), across(states, at + LOW, STATE)
        sums = (
            (high[0], low[0]), (high[1], low[1]), (high[2], low[2]),
            (high[3], low[3]), (high[4], low[4]), (high[5], low[5]),
        )  # fmt: skip
        into, anchor = (columns, first + fit, block.shape[1]), across(states, at + ANCHOR, STATE)
        store_moments(into, high[layout.USED], high[layout.SEEN], sums, anchor, job)
