"""The kernel of one fit: a single pass over a block of rows, in double-double lanes."""

import math
from typing import Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.engines.compiled import lanes
from bivar.engines.compiled.double_double import (
    Pair,
    add,
    add_float,
    multiply,
    two_product,
    two_sum,
)
from bivar.engines.compiled.jit import helper, kernel
from bivar.engines.compiled.lanes import WIDTH, fma, load, spread, store, where, without

# A column arrives as bytes with one of these kinds, so one compilation serves every input.
FLOAT64, FLOAT32, INT64, INT32, ABSENT = range(5)

_RUN = 32 * WIDTH  # Rows summed in two floats, before their sums move into three.
_SAMPLE = 15
_HEADROOM = 2.0**100
_LARGEST = float(np.finfo(float).max)
_WHOLE = 2.0**53 - 1  # An integer beyond this needs two floats.


@helper
def _load(data: Array, kind: int, at: int) -> Any:
    if kind == FLOAT64:
        return load(data, at)
    if kind == FLOAT32:
        return lanes.load_float32(data, at)
    if kind == INT64:
        return lanes.load_int64(data, at)
    if kind == INT32:
        return lanes.load_int32(data, at)
    return spread(1.0)


@helper
def _framed(data: Array, kind: int, at: int, scale: Any, shift: Any, keep: Any) -> Pair:
    """(value − anchor) × scale as an exact pair, even for a 64-bit integer; 0 where not kept."""
    zero = spread(0.0)
    if kind != INT64:
        return where(keep, fma(_load(data, kind, at), scale, shift), zero), zero
    high = where(keep, fma(lanes.load_int64_high(data, at), scale, shift), zero)
    return two_sum(high, where(keep, lanes.load_int64_low(data, at) * scale, zero))


@kernel
def _frame(
    data: Array, kind: int, n: int, may_anchor: bool
) -> tuple[float, int, float, float, bool]:
    """From a sample: an anchor, a scale's exponent, the window of values that they suit, and
    whether the values are integers too long for a float."""
    sample, found, eight = np.zeros(_SAMPLE), 0, np.empty(WIDTH)
    for step in range(_SAMPLE):
        store(eight, 0, _load(data, kind, (n - WIDTH) * step // (_SAMPLE - 1)))
        for value in eight:
            if math.isfinite(value):
                place = found
                while place and sample[place - 1] > value:
                    sample[place] = sample[place - 1]
                    place -= 1
                sample[place] = value
                found += 1
                break
    size = max(-sample[0], sample[max(found - 1, 0)])
    middle, quartile_gap = sample[found // 2], sample[3 * found // 4] - sample[found // 4]
    if may_anchor and quartile_gap < abs(middle) / 16:
        # Within a factor of two of the anchor, the subtraction is exact.
        anchor, size = middle, abs(middle)
        low, high = min(anchor / 2, anchor * 2), max(anchor / 2, anchor * 2)
    else:
        anchor, high = 0.0, (size or 1.0) * _HEADROOM
        low = -high
    wide = kind == INT64 and size > _WHOLE
    limit = _WHOLE if kind == INT64 and not wide else _LARGEST
    exponent = min(max(math.frexp(size)[1], -1000), 1000)
    return anchor, exponent, max(low, -limit), min(high, limit), wide


@helper
def _bank(totals: Array, row: int, run: Pair) -> None:
    """Add a run's pair to a total of three floats a lane, so that long blocks lose nothing more."""
    at = 3 * WIDTH * row
    high, carry = two_sum(load(totals, at), run[0])
    middle, lost = two_sum(load(totals, at + WIDTH), carry)
    middle, lost_too = two_sum(middle, run[1])
    store(totals, at, high)
    store(totals, at + WIDTH, middle)
    store(totals, at + 2 * WIDTH, load(totals, at + 2 * WIDTH) + (lost + lost_too))


@kernel
def _across_lanes(totals: Array) -> Array:
    """Each total as three floats."""
    parts = np.zeros((6, 3))
    for at, value in enumerate(totals):
        part = parts[at // (3 * WIDTH)]
        part[0], carry = two_sum(part[0], value)
        part[1], lost = two_sum(part[1], carry)
        part[2] += lost
    return parts


@kernel
def block_sums(
    x: Array, x_kind: int, y: Array, y_kind: int, w: Array, w_kind: int, skip: Array, n: int
) -> tuple[Any, ...]:
    """Sum w, wu, wv, wu², wuv and wv² over at least eight rows, where u and v are x and y less
    their anchors, and all three are scaled by powers of two to be near 1.

    Rows with a NaN, a weight of 0 or a mark in `skip` are dropped. A stray, a row outside the
    frames' windows, is left for the caller, with its bit set in the mask that is returned.
    """
    x_anchor, x_exponent, x_low, x_high, x_wide = _frame(x, x_kind, n, True)
    y_anchor, y_exponent, y_low, y_high, y_wide = _frame(y, y_kind, n, True)
    _, w_exponent, _, w_high, _ = _frame(w, w_kind, n, False)
    in_pairs = x_wide or y_wide or w_kind != ABSENT
    x_scale, y_scale = spread(2.0**-x_exponent), spread(2.0**-y_exponent)
    x_shift, y_shift = spread(-x_anchor) * x_scale, spread(-y_anchor) * y_scale
    w_scale, zero = spread(2.0**-w_exponent), spread(0.0)
    x_least = y_least = spread(math.inf)
    x_most = y_most = spread(-math.inf)
    count, any_stray = zero, 0
    totals, strays = np.zeros(6 * 3 * WIDTH), np.empty((n + WIDTH - 1) // WIDTH, np.uint8)
    for start in range(0, n, _RUN):
        sum_w = sum_u = sum_v = sum_uu = sum_uv = sum_vv = zero, zero
        for row in range(start, min(start + _RUN, n), WIDTH):
            at = min(row, n - WIDTH)  # The last step overlaps the one before it.
            fresh = lanes.from_bits(0xFF << (row - at))
            if len(skip):
                fresh = without(fresh, lanes.load_mask(skip, at))
            xs, ys = _load(x, x_kind, at), _load(y, y_kind, at)
            stray = (xs < spread(x_low)) | (xs > spread(x_high))
            stray = stray | (ys < spread(y_low)) | (ys > spread(y_high))
            keep = without(fresh & lanes.both_present(xs, ys), stray)
            if in_pairs:
                ws = _load(w, w_kind, at)
                stray = stray | (ws < zero) | (ws > spread(w_high))
                keep = without(keep & (ws > zero), stray)
                weight = _framed(w, w_kind, at, w_scale, zero, keep)
                u = _framed(x, x_kind, at, x_scale, x_shift, keep)
                v = _framed(y, y_kind, at, y_scale, y_shift, keep)
                wu, wv = multiply(weight, u), multiply(weight, v)
                sum_w, sum_u, sum_v = add(sum_w, weight), add(sum_u, wu), add(sum_v, wv)
                uu, uv, vv = multiply(wu, u), multiply(wu, v), multiply(wv, v)
            else:
                us = where(keep, fma(xs, x_scale, x_shift), zero)
                vs = where(keep, fma(ys, y_scale, y_shift), zero)
                sum_u, sum_v = add_float(sum_u, us), add_float(sum_v, vs)
                uu, uv, vv = two_product(us, us), two_product(us, vs), two_product(vs, vs)
            sum_uu, sum_uv, sum_vv = add(sum_uu, uu), add(sum_uv, uv), add(sum_vv, vv)
            count = where(keep, count + spread(1.0), count)
            x_least = where(keep & (xs < x_least), xs, x_least)
            x_most = where(keep & (xs > x_most), xs, x_most)
            y_least = where(keep & (ys < y_least), ys, y_least)
            y_most = where(keep & (ys > y_most), ys, y_most)
            bits = lanes.to_bits(stray & fresh) >> (row - at)
            strays[row // WIDTH] = bits
            any_stray |= bits
        for place, run in enumerate((sum_w, sum_u, sum_v, sum_uu, sum_uv, sum_vv)):
            _bank(totals, place, run)
    ends = np.empty((5, WIDTH))
    for place, values in enumerate((count, x_least, x_most, y_least, y_most)):
        store(ends, place * WIDTH, values)
    parts = _across_lanes(totals)
    if not in_pairs:
        parts[0, 0], w_exponent = ends[0].sum(), 0
    return (
        int(ends[0].sum()),
        parts,
        (x_anchor, y_anchor),
        (x_exponent, y_exponent, w_exponent),
        ((ends[1].min(), ends[2].max()), (ends[3].min(), ends[4].max())),
        (x_wide, y_wide),
        strays if any_stray else strays[:0],
    )
