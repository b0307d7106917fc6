"""States to moments, eight fits at a time, with a bound on the rounding of each."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from bivar.core.arithmetic import Array
from bivar.engines.compiled.anchored import address, picker, size
from bivar.engines.compiled.double_double import Pair, add, multiply, two_sum
from bivar.engines.compiled.jit import helper, kernel
from bivar.engines.compiled.lanes import (
    LANES,
    WIDTH,
    from_bits,
    instruction,
    load,
    negated,
    spread,
    store,
    where,
    without,
)
from bivar.engines.many import layout
from bivar.engines.many.layout import ANCHOR, HIGH, LOW, STATE

_ROUNDING = 2.0**-106  # Of one step in double-double arithmetic.
_TOLERANCE = 2e-13
_SMALLEST, _LARGEST = 1e-50, 1e50  # Between these, no product here or in a formula leaves floats.

_evens, _odds = picker(*range(0, 16, 2)), picker(*range(1, 16, 2))


def _sqrt(builder: Any, a: Any) -> Any:
    signature, name = ir.FunctionType(a.type, [a.type]), f"llvm.sqrt.v{WIDTH}f64"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [a])


_root = instruction(LANES, _sqrt)
_over = instruction(LANES, lambda builder, a, b: builder.fdiv(a, b))


@helper
def _dealt(v: Any) -> Any:
    return (
        _evens(v[0], v[1]), _evens(v[2], v[3]), _evens(v[4], v[5]), _evens(v[6], v[7]),
        _odds(v[0], v[1]), _odds(v[2], v[3]), _odds(v[4], v[5]), _odds(v[6], v[7]),
    )  # fmt: skip


@helper
def _transposed(states: Any, at: int) -> Any:
    """One run of eight states, as eight Lanes with a fit in each lane."""
    runs = (
        load(states, at), load(states, at + STATE), load(states, at + 2 * STATE),
        load(states, at + 3 * STATE), load(states, at + 4 * STATE), load(states, at + 5 * STATE),
        load(states, at + 6 * STATE), load(states, at + 7 * STATE),
    )  # fmt: skip
    return _dealt(_dealt(_dealt(runs)))


@helper
def _plus(a: Pair, b: Pair) -> Pair:
    high, low = add(a, b)
    return two_sum(high, low)


@helper
def _cross(a: Pair, b: Pair, c: Pair, d: Pair) -> Pair:
    """ab − cd."""
    high, low = multiply(c, d)
    return _plus(multiply(a, b), (negated(high), negated(low)))


@helper
def _lost(value: Any, reach: Any, error: Any, whole: Any) -> Any:
    """Where a value, made of terms as large as `reach`, may not have its digits.

    From whole numbers every step gives a whole number, so an error below 1 is none at all.
    """
    bound = error * reach
    return without(size(value) * spread(_TOLERANCE) < bound, bound < whole)


@helper
def _usual(reach: Any) -> Any:
    """False for NaN too."""
    return without(reach < spread(_LARGEST), (reach > spread(0.0)) & (reach < spread(_SMALLEST)))


@helper
def _line(
    out: Any, at: int, squares: Any, reach: Any, error: Any, share: Any, two: Any, job: Any
) -> Any:
    """Store a line's five rows, from W × Sxx, Sxy and Syy. Returns where they are in doubt."""
    (block, width), (xx, xy, yy), (x_reach, y_reach) = out, squares, reach
    whole, zero = spread(job.whole), spread(0.0)
    xx_reach, xy_reach = x_reach * x_reach, x_reach * y_reach
    x_unit, y_unit = spread(job.x_unit), spread(job.y_unit)
    xy_share, yy_share = share * x_unit * y_unit, share * y_unit * y_unit
    store(block, at + layout.SXX * width, xx[0] * (share * x_unit * x_unit))
    store(block, at + layout.SXY * width, xy[0] * xy_share)
    store(block, at + layout.SYY * width, yy[0] * yy_share)
    doubt = _lost(xx[0], xx_reach, error, whole) | _lost(xy[0], xy_reach, error, whole)
    doubt = doubt | _lost(yy[0], y_reach * y_reach, error, whole)
    if job.residual:
        left = _cross(xx, yy, xy, xy)[0]
        doubt = doubt | without(_lost(left, spread(4.0) * xy_reach * xy_reach, error, whole), two)
        store(block, at + layout.RESIDUAL * width, _over(where(two, zero, left), xx[0]) * yy_share)
    if job.null_high:
        null = spread(job.null_high), spread(job.null_low)
        excess = _cross(xy, (spread(1.0), zero), null, xx)[0]
        doubt = doubt | _lost(excess, xy_reach + size(null[0]) * xx_reach, error, zero)
        store(block, at + layout.EXCESS * width, excess * xy_share)
    return doubt


@kernel
def many_moments(table: Array, count: int, job: Any, into: Array, first: int) -> None:
    """Fill a block's columns from `first` on. The table is flat, and padded to whole eights."""
    states, block = address(table), address(into)
    width, whole, zero, one = into.shape[1], spread(job.whole), spread(0.0), spread(1.0)
    x_unit, y_unit, weight_unit = spread(job.x_unit), spread(job.y_unit), spread(job.weight_unit)
    for fit in range(0, count, WIDTH):
        start, at = fit * STATE, first + fit
        high, low = _transposed(states, start + HIGH), _transposed(states, start + LOW)
        anchor = _transposed(states, start + ANCHOR)
        n, w, u, v = high[layout.USED], (high[0], low[0]), (high[1], low[1]), (high[2], low[2])
        uu, uv, vv = (high[3], low[3]), (high[4], low[4]), (high[5], low[5])
        xx, xy, yy = _cross(w, uu, u, u), _cross(w, uv, u, v), _cross(w, vv, v, v)
        sum_x = _plus(multiply(w, two_sum(anchor[0], anchor[2])), u)
        sum_y = _plus(multiply(w, two_sum(anchor[1], anchor[3])), v)

        # No term of xx exceeds x_reach², and none of sum_x exceeds x_far; likewise for y.
        x_reach, y_reach = (
            _root(w[0] * (uu[0] + uu[1] + anchor[4])),
            _root(w[0] * (vv[0] + vv[1] + anchor[5])),
        )
        x_far, y_far = x_reach + size(sum_x[0]), y_reach + size(sum_y[0])
        error = spread(2 * _ROUNDING) * (n + spread(32.0))
        per_weight = _over(one, w[0])
        share = per_weight * weight_unit
        two, reach = n < spread(2.5), (x_reach, y_reach)
        place = at + layout.CENTRED * width
        doubt = _line((block, width), place, (xx, xy, yy), reach, error, share, two, job)
        has_slope = x_reach > zero
        if job.through_origin:
            squares = (
                _plus(xx, multiply(sum_x, sum_x)),
                _plus(xy, multiply(sum_x, sum_y)),
                _plus(yy, multiply(sum_y, sum_y)),
            )
            place, never = at + layout.UNCENTRED * width, from_bits(0)
            doubt = doubt | _line(
                (block, width), place, squares, (x_far, y_far), error, share, never, job
            )
            has_slope = x_far > zero
        elif job.intercept:
            height = _cross(sum_y, xx, sum_x, xy)[0]
            doubt = doubt | _lost(
                height, x_reach * (y_far * x_reach + x_far * y_reach), error, whole
            )
            store(block, at + layout.INTERCEPT * width, _over(height, xx[0] * w[0]) * y_unit)
        if job.means:
            doubt = (
                doubt | _lost(sum_x[0], x_far, error, whole) | _lost(sum_y[0], y_far, error, whole)
            )
            store(block, at + layout.MEAN_X * width, _over(sum_x[0], w[0]) * x_unit)
            store(block, at + layout.MEAN_Y * width, _over(sum_y[0], w[0]) * y_unit)
            store(block, at + layout.WEIGHT * width, w[0] * weight_unit)

        usual = _usual(x_reach) & _usual(y_reach) & _usual(x_far) & _usual(y_far)
        status = where(doubt, spread(float(layout.DOUBTFUL)), spread(float(layout.OK)))
        status = where(has_slope, status, spread(float(layout.CONSTANT_X)))
        status = where(n < spread(job.min_n), spread(float(layout.TOO_FEW)), status)
        status = where(usual & _usual(w[0] * w[0]), status, spread(float(layout.DOUBTFUL)))
        store(block, at + layout.N * width, n)
        store(block, at + layout.ROWS * width, high[layout.SEEN])
        store(block, at + layout.STATUS * width, status)
