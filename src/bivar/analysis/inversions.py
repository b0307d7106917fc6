"""The pairs that a permutation puts out of order: any of them, without listing them all."""

from collections.abc import Iterator

import numpy as np

from bivar.core.arithmetic import Array


def pick_inversions(permutation: Array, picks: Array) -> tuple[Array, Array]:
    """The two values of some inversions, by their ascending numbers in a fixed list of all.

    >>> [side.tolist() for side in pick_inversions(np.array([2, 0, 3, 1]), np.arange(3))]
    [[2, 3, 2], [0, 1, 1]]
    """
    greater, lesser, passed = [], [], 0
    for width, halves, merged in _merges(permutation):
        moved = np.flatnonzero((merged & 1).astype(bool))
        started = np.arange(len(moved))
        started += (started & -width) + width
        totals = np.cumsum(started - moved)
        first, stop = np.searchsorted(picks, [passed, passed + totals[-1]])
        here = picks[first:stop] - passed
        which = np.searchsorted(totals, here, "right")
        middle = started[which] & -width  # The values passed are the last of the left half.
        greater.append(halves[middle - (totals[which] - here)] >> 1)
        lesser.append(merged[moved[which]] >> 1)
        passed += int(totals[-1])
    return np.concatenate(greater), np.concatenate(lesser)


def _merges(permutation: Array) -> Iterator[tuple[int, Array, Array]]:
    """Each level of a merge sort: its width, its sorted halves, and their merge. A value is
    doubled, and is odd in the merge where it came from a right half."""
    n = len(permutation)
    levels = (n - 1).bit_length()
    values: Array = np.arange(0, 2 << levels, 2, dtype=np.int32 if levels < 30 else np.int64)
    values[:n] = 2 * permutation  # The padding beyond is in order, and so adds no inversion.
    for width in (1 << level for level in range(levels)):
        halves = values[: n + -n % (2 * width)]
        merged = halves.reshape(-1, 2 * width).copy()
        merged[:, width:] += 1
        merged.sort()
        yield width, halves, merged.ravel()
        np.bitwise_and(merged.ravel(), -2, out=halves)
