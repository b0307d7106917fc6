"""The kernels of groups: each row is added to its group's state."""

from typing import Any

from bivar.core.arithmetic import Array
from bivar.engines.compiled.anchored import (
    accumulate,
    address,
    addressed,
    counts,
    gap,
    integer_address,
    is_plain,
    keep,
    merge,
    plain,
    point,
    sums_at,
    terms,
)
from bivar.engines.compiled.jit import helper, kernel
from bivar.engines.compiled.lanes import load, prefetch, store
from bivar.engines.many.layout import ANCHOR, HIGH, LOW, STATE, USED

_AHEAD = 16  # Rows between asking for a state and needing it.
_CACHED = 2**13 * STATE  # Fewer floats than this stay in the cache.


@helper
def _add_chosen(
    states: Any, codes: Any, low: int, rows: Any, chosen: Any, count: int, distant: bool
) -> None:
    for place in range(count):
        if distant:
            soon = 8 * STATE * (codes[chosen[place + _AHEAD]] - low)
            prefetch(states, soon + 8 * HIGH)
            prefetch(states, soon + 8 * LOW)
            prefetch(states, soon + 8 * ANCHOR)
        row = chosen[place]
        at = STATE * (codes[row] - low)
        if counts(rows, row):
            if not states[at + ANCHOR + USED]:
                store(states, at + ANCHOR, point(rows, row))
            term = terms(rows, row, load(states, at + ANCHOR))
        else:
            term = gap()
        keep(states, at, accumulate(sums_at(states, at), term))


@kernel
def add_rows(
    table: Array, keys: Array, low: int, given: Any, shard: int, shards: int, room: Array
) -> None:
    """Add the rows of one shard's groups, in order. `shards` is a power of two, and `room` is
    some thousands of zeros, in which the shard's rows are listed."""
    states, rows, distant = address(table), addressed(given), len(table) > _CACHED
    codes, chosen, run = integer_address(keys), integer_address(room), len(room) - _AHEAD
    for start in range(0, len(keys), run):
        count = min(run, len(keys) - start)
        if shards == 1:
            for place in range(count):
                chosen[place] = start + place
        else:
            stop, count = start + count, 0
            for row in range(start, stop):
                chosen[count] = row
                count += (codes[row] - low >> 4) & shards - 1 == shard
        if is_plain(rows):
            _add_chosen(states, codes, low, plain(rows), chosen, count, distant)
        else:
            _add_chosen(states, codes, low, rows, chosen, count, distant)


@kernel
def add_states(states: Array, codes: Array, others: Array) -> None:
    """Merge each of the other states into the state that its code names."""
    for other, code in enumerate(codes):
        merge(address(states), STATE * code, address(others), STATE * other)
