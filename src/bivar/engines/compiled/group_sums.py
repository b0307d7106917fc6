"""The kernels of groups: each row is added to its group's state."""

from typing import Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.engines.compiled.anchored import TIDY, address, addressed, counts, gap, keep, merge, point, sums_at, terms
from bivar.engines.compiled.double_double import add, two_sum
from bivar.engines.compiled.jit import kernel
from bivar.engines.compiled.lanes import load, prefetch, store
from bivar.engines.many.layout import ANCHOR, HIGH, LOW, STATE, USED

_RUN = 2048
_AHEAD = 16  # Rows between asking for a state and needing it.
_CACHED = 2**13 * STATE  # Fewer floats than this stay in the cache.


@kernel
def add_rows(table: Array, codes: Array, low: int, given: Any, shard: int, shards: int) -> None:
    """Add the rows of one shard's groups, in order. `shards` is a power of two."""
    chosen, distant = np.empty(_RUN + _AHEAD, np.uint64), len(table) > _CACHED
    states, rows = address(table), addressed(given)
    for start in range(0, len(codes), _RUN):
        count = 0
        for row in range(start, min(start + _RUN, len(codes))):
            chosen[np.uint64(count)] = row
            count += (codes[np.uint64(row)] - low >> 4) & shards - 1 == shard
        chosen[count : count + _AHEAD] = start
        for place in range(count):
            if distant:
                soon = 8 * STATE * (codes[chosen[np.uint64(place + _AHEAD)]] - low)
                prefetch(states, soon + 8 * HIGH)
                prefetch(states, soon + 8 * LOW)
                prefetch(states, soon + 8 * ANCHOR)
            row = chosen[place]
            at = STATE * (codes[row] - low)
            if not counts(rows, row):
                keep(states, at, add(sums_at(states, at), gap()))
                continue
            used = int(states[at + USED])
            if not used & TIDY:
                keep(states, at, two_sum(*sums_at(states, at)))
                if not used:
                    store(states, at + ANCHOR, point(rows, row))
            keep(states, at, add(sums_at(states, at), terms(rows, row, load(states, at + ANCHOR))))


@kernel
def add_states(states: Array, codes: Array, others: Array) -> None:
    """Merge each of the other states into the state that its code names."""
    for other, code in enumerate(codes):
        merge(address(states), STATE * code, address(others), STATE * other)
