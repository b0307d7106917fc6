"""Ranks, ties and pairs out of order, in O(n log n).

Values are compared as they are held, so integers past 2⁵³ keep their order. A function of codes
works along the last axis, and so serves a batch of resamples as it serves one sample.
"""

from typing import NamedTuple

import numpy as np

from bivar.analysis.inversions import count_inversions
from bivar.core.arithmetic import Array
from bivar.core.structs import struct
from bivar.engines.threads import in_parallel

_PACKED_VALUES = 20_000


@struct
class Ranks:
    """`codes` number the distinct values in order from 0, and `counts` are their numbers."""

    codes: Array
    counts: Array

    @property
    def tied(self) -> int:
        """The number of values that share their rank."""
        if len(self.counts) == len(self.codes):
            return 0
        return len(self.codes) - int(np.count_nonzero(self.counts == 1))

    @property
    def doubled(self) -> Array:
        """Twice each value's rank, which is whole even where ties take their average."""
        return double_ranks(self.counts)[self.codes] if self.tied else 2 * self.codes + 2


class Concordance(NamedTuple):
    """Over all pairs of rows: concordant less discordant, and those not tied in x and in y."""

    score: Array
    untied_x: Array
    untied_y: Array


def rank_values(values: Array) -> Ranks:
    """The ranks of values, none of them missing.

    >>> (rank_values(np.array([30, 10, 30, 20])).doubled / 2).tolist()
    [3.5, 1.0, 3.5, 2.0]
    """
    n, (order, in_order) = len(values), _sort_values(values)
    kind = np.int32 if n < 2**30 else np.int64
    starts = np.ones(n + 1, bool)
    starts[1:-1] = in_order[1:] != in_order[:-1]
    codes = np.empty(n, kind)
    if starts.all():
        codes[order] = np.arange(n, dtype=kind)
        return Ranks(
            codes, np.ones(n, np.int64) if n < _PACKED_VALUES else np.broadcast_to(np.int64(1), n)
        )
    counts = np.diff(np.flatnonzero(starts))
    codes[order] = np.repeat(np.arange(len(counts), dtype=kind), counts)
    return Ranks(codes, counts)


def rank_columns(columns: list[Array]) -> list[Ranks]:
    """The ranks of each column, on all threads where they are long."""
    long = len(columns[0]) > _PACKED_VALUES
    return in_parallel(rank_values, columns) if long else list(map(rank_values, columns))


def double_ranks(counts: Array) -> Array:
    """Twice the average rank of each distinct value, from how often each occurs."""
    return np.asarray(2 * np.cumsum(counts, axis=-1) - counts + 1)


def count_codes(codes: Array) -> Array:
    """How often each code occurs in each sample of a batch."""
    samples, levels = len(codes), int(codes.max()) + 1
    apart = codes + levels * np.arange(samples)[:, None]
    return np.bincount(apart.ravel(), minlength=samples * levels).reshape(samples, levels)


def concordance(x: Array, y: Array) -> Concordance:
    """Kendall's counts for each sample in a batch of codes, by Knight's method."""
    n, bits = x.shape[1], int(y.max()).bit_length()
    keys: Array = x.astype(np.int32 if int(x.max()).bit_length() + bits < 32 else np.int64)
    keys <<= bits
    keys |= y
    keys.sort()
    pairs = n * (n - 1) // 2
    y_in_order = np.bitwise_and(
        keys, (1 << bits) - 1, np.empty_like(y, order="C"), casting="unsafe"
    )
    tied_x, tied_y = _count_tied_pairs(keys >> bits), _count_tied_pairs(np.sort(y))
    tied_both = _count_tied_pairs(keys) if tied_x.any() and tied_y.any() else 0
    score = pairs - tied_x - tied_y + tied_both - 2 * count_inversions(y_in_order)
    return Concordance(score, pairs - tied_x, pairs - tied_y)


def _sort_values(values: Array) -> tuple[Array, Array]:
    """The order that sorts finite values, and the values in that order.

    A plain sort is several times faster than an argsort, and stays in the cache. So each row's
    position rides in the last bits of a float, and only near ties are then put right.
    """
    short = len(values) < _PACKED_VALUES or values.dtype == object
    if short or len(np.unique(values[:: len(values) // 1000])) < 200:  # Mostly ties: quick too.
        order = np.argsort(values)
        return order, values[order]
    low, high, bits = float(values.min()), float(values.max()), len(values).bit_length()
    keys = np.subtract(values, low if low > 0 or high < 0 else 0.0, dtype=float)
    packed, positions = keys.view(np.int64), np.arange(len(values))
    packed &= -1 << bits
    packed |= positions
    keys.sort()
    order = np.bitwise_and(packed, (1 << bits) - 1, out=positions)
    in_order = values.take(order)
    if (in_order[1:] < in_order[:-1]).any():
        packed >>= bits
        close = np.zeros(len(values) + 1, bool)
        np.equal(packed[1:], packed[:-1], out=close[1:-1])
        doubtful = np.flatnonzero(close[1:] | close[:-1])
        mended = doubtful[np.argsort(in_order[doubtful])]
        order[doubtful], in_order[doubtful] = order[mended], in_order[mended]
    return order, in_order


def _count_tied_pairs(in_order: Array) -> Array:
    """For each sorted sample, the pairs that are equal."""
    samples, n = in_order.shape
    new = np.ones(in_order.shape, bool)
    np.not_equal(in_order[:, 1:], in_order[:, :-1], out=new[:, 1:])
    if new.all():
        return np.zeros(samples, np.int64)
    starts = np.flatnonzero(new)
    runs = np.diff(starts, append=new.size)
    firsts = np.searchsorted(starts, n * np.arange(samples))
    return np.asarray((np.add.reduceat(runs * runs, firsts) - n) // 2)
