"""Sums of many rows: fixed blocks through the compiled kernel, merged exactly."""

import threading
from fractions import Fraction
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.moments import centre_totals
from bivar.core.sums import Range, Sums, make_totals, shift_totals
from bivar.engines.compiled import block_sums as compiled
from bivar.engines.exact import exact_sums
from bivar.engines.threads import in_parallel, pieces
from bivar.inputs.pairs import Pairs

BLOCK_ROWS = 2**19
_FEWEST_ROWS = 8
_CLOSE_BITS = 34  # Of 1 − r². The sums have about 94, and a standard error needs 53.
_FRACTION_BITS = 400  # Kept of each sum of values near 1.

_KINDS = {
    np.dtype(np.float64): compiled.FLOAT64,
    np.dtype(np.float32): compiled.FLOAT32,
    np.dtype(np.int64): compiled.INT64,
    np.dtype(np.int32): compiled.INT32,
}
_NOTHING = np.frombuffer(b"", np.uint8)


def kernel_sums(pairs: Pairs) -> Sums:
    """The sums of the columns' raw values, to about 28 digits.

    The blocks depend on the number of rows alone, so the thread count never changes a result.
    """
    blocks = -(-len(pairs) // BLOCK_ROWS)
    if blocks <= 1:
        return _block(pairs, {})
    size = -(-len(pairs) // blocks)
    work, rooms = pieces(0, len(pairs), size), threading.local()
    return reduce(add, in_parallel(lambda rows: _block(pairs.take(rows), vars(rooms)), work))


def _block(pairs: Pairs, rooms: dict[Any, Array]) -> Sums:
    n, columns = len(pairs), pairs.columns
    arrays = [_readable(column.values[:], rooms, at) for at, column in enumerate(columns)]
    if n < _FEWEST_ROWS or any(array.dtype not in _KINDS for array in arrays):
        return exact_sums(pairs)
    typed = [(_bytes(array), _KINDS[array.dtype]) for array in arrays]
    x, y, weights = (*typed, (_NOTHING, compiled.ABSENT))[:3]
    masks = [column.missing[:] for column in columns if column.missing is not None]
    skip = _bytes(np.ascontiguousarray(reduce(np.logical_or, masks))) if masks else _NOTHING
    run = partial(compiled.block_sums, *x, *y, *weights, skip, n)
    kept, parts, anchors, exponents, ranges, wide, stray_bits = run(0.0, 0.0)
    strays, stray_count = None, 0
    if len(stray_bits):
        strays = np.unpackbits(stray_bits, count=n, bitorder="little").view(bool)
        stray_count = int(np.count_nonzero(strays))
    dropped = n - kept - stray_count
    if not kept:
        sums = Sums(dropped=dropped)
    else:
        if any(wide):  # Their floats are rounded, and a range is exact.
            rows = True if kept == n else pairs.usable() & (True if strays is None else ~strays)
            ranges = tuple(_range(array, rows) for array in arrays[:2])
        totals = _totals(parts)
        if not _well_framed(totals, ranges, anchors):
            return exact_sums(pairs)
        if line := _find_close_line(totals):
            totals = _unshear(_totals(run(*line)[1]), *map(Fraction, line))
        exact = make_totals(totals, exponents[0], exponents[1], exponents[2] - _FRACTION_BITS)
        if any(anchors):
            exact = shift_totals(exact, *anchors)
        sums = Sums(kept, exact, ranges[0], ranges[1], dropped, rounded=True)
    if strays is None:
        return sums
    # Strays get a frame of their own, unless that is making no progress.
    rest = pairs.take(strays)
    return sums + (_block(rest, rooms) if stray_count < 0.9 * n else exact_sums(rest))


def _totals(parts: Array) -> list[int]:
    return [int(a) + int(b) + int(c) for a, b, c in (parts * 2.0**_FRACTION_BITS).tolist()]


def _find_close_line(totals: list[int]) -> tuple[float, float] | None:
    """The block's slope and intercept, if rounding would hide its rows' distances from that line.

    A second pass then sums the distances from it, which keep their digits.
    """
    w, u, v, uu, uv, vv = totals
    suu, suv, svv = centre_totals(totals)
    if not (suu and suv) or (suu * svv - suv * suv) << _CLOSE_BITS > suu * w * vv:
        return None
    return suv / suu, (uu * v - u * uv) / suu


def _unshear(totals: list[int], slope: Fraction, lift: Fraction) -> list[int]:
    """The totals of u and v, from those of u and e = v − lift − slope × u."""
    w, u, e, uu, ue, ee = totals
    line, u_line = lift * w + slope * u, lift * u + slope * uu
    vv = ee + lift * (2 * e + line) + slope * (2 * ue + u_line)
    return [w, u, int(e + line), uu, int(ue + u_line), int(vv)]


def _well_framed(totals: list[int], ranges: tuple[Range, ...], anchors: tuple[float, ...]) -> bool:
    """Whether the frames left the digits that centring needs. A misleading sample may not."""
    weight, sum_u, sum_v, sum_uu, _, sum_vv = totals
    floor = 1 << _FRACTION_BITS - 250
    for total, squares, ends, anchor in zip(
        (sum_u, sum_v), (sum_uu, sum_vv), ranges, anchors, strict=True
    ):
        centred = weight * squares - total * total
        if ends != (anchor, anchor) and centred <= weight * max(squares >> 16, floor):
            return False
    return weight > floor


def _readable(values: Array, rooms: dict[Any, Array], column: int) -> Array:
    """Values as a contiguous array of a kind that the kernel loads, where they fit one.

    A thread keeps the room for each column's copy: fresh memory would take three times as long.
    """
    kind = values.dtype
    if kind.kind == "O" or (kind in _KINDS and values.flags.c_contiguous):
        return values
    if kind.kind == "u" and kind.itemsize == 8 and values.max() >= 2**63:
        return values
    if kind not in _KINDS:
        kind = np.dtype(float if kind.kind == "f" else np.int32 if kind.itemsize < 4 else np.int64)
    if len(rooms.get(column, ())) < len(values):
        rooms[column] = np.empty(len(values))
    copy = rooms[column].view(kind)[: len(values)]
    copy[:] = values
    return copy


def _bytes(array: Array) -> Array:
    view = array.view(np.uint8)
    view.flags.writeable = False  # One type for numba, whether or not the caller's is read-only.
    return view


def _range(values: Array, rows: Array | bool) -> Range:
    chosen = values if rows is True else values[rows]
    return chosen.min().item(), chosen.max().item()
