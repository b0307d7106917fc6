"""Kernels over codes: the numbers, from 0, of a variable's distinct values in order."""

import numpy as np

from bivar.core.arithmetic import Array
from bivar.engines.compiled.jit import helper, kernel
from bivar.engines.compiled.lanes import prefetch

DIGIT_BITS = 5
_FAN = 1 << DIGIT_BITS  # Counters that a few vector instructions update.
_AHEAD = 24  # Rows; by then the counters have come from memory.


@kernel
def inversions_at(codes: Array, levels: int, shift: int) -> Array:
    """For each sample, the pairs in which the earlier code is the greater, and the digit at this
    shift is the first to say so.

    A counter holds the codes so far that have its prefix, and a digit greater than its own.
    """
    found = np.zeros(len(codes), np.int64)
    for sample in range(len(codes)):
        counters, total = np.zeros((levels >> shift) + _FAN, np.uint32), 0
        line = codes[sample]
        for row, code in enumerate(line):
            if row + _AHEAD < len(line):
                soon = 4 * (np.int64(line[row + _AHEAD]) >> shift & -_FAN)
                for offset in (0, 64, 4 * _FAN - 1):
                    prefetch(counters, soon + offset)
            place = np.uint64(code) >> np.uint64(shift)
            digit = place & np.uint64(_FAN - 1)
            total += counters[place]
            _count_below(counters, place - digit, np.uint32(digit))
        found[sample] = total
    return found


@helper
def _count_below(counters: Array, start: np.uint64, digit: np.uint32) -> None:
    for place in range(_FAN):
        counters[start + np.uint64(place)] += np.uint32(np.uint32(place) < digit)


@kernel
def rank_products(codes: Array, first: Array, second: Array) -> Array:
    """For pairs of columns, each ranked afresh on the rows that both have: n, Σu², Σuv and Σv²,
    where u and v are doubled ranks less their mean. Here codes count from 1, and 0 is missing.

    The sums fit 64 bits for up to three million rows.
    """
    sums = np.zeros((len(first), 4), np.int64)
    u, v = np.empty(codes.shape[1] + 1, np.int32), np.empty(codes.shape[1] + 1, np.int32)
    for cell in range(len(first)):
        x, y = codes[first[cell]], codes[second[cell]]
        n = _rank_where_present(x, y, u)
        _rank_where_present(y, x, v)
        uu = uv = vv = 0
        for row in range(len(x)):
            both = (x[row] != 0) & (y[row] != 0)
            a, b = np.int64(u[x[row]]) * both, np.int64(v[y[row]]) * both
            uu, uv, vv = uu + a * a, uv + a * b, vv + b * b
        sums[cell, 0], sums[cell, 1], sums[cell, 2], sums[cell, 3] = n, uu, uv, vv
    return sums


@helper
def _rank_where_present(codes: Array, other: Array, ranks: Array) -> int:
    """Fill in each code's centred, doubled rank, and give the number of rows ranked."""
    n = 0
    ranks.fill(0)
    for row in range(len(codes)):
        both = (codes[row] != 0) & (other[row] != 0)
        ranks[codes[row]] += both
        n += both
    below = 0
    for code in range(len(ranks)):
        count = ranks[code]
        ranks[code] = 2 * below + count - n
        below += count
    return n
