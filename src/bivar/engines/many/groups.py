"""A fit for each group of rows that are in memory."""

from typing import Any

import narwhals as nw
import numpy as np

from bivar.core.arithmetic import Array
from bivar.engines.many import layout
from bivar.engines.many.floats import FloatRows, Job, read_only, suits_kernels, units_of
from bivar.engines.many.grouping import PIECE_ROWS, Grouping, pieces, sorted_by
from bivar.engines.many.integers import Totals, is_small
from bivar.engines.many.results import Request, Results
from bivar.engines.threads import in_parallel, thread_count
from bivar.inputs.pairs import Pairs

_MOST_STRIPES = 64
_FEW_GROUPS = 1000  # The hands of so many stay in the cache.
_ROWS_PER_STATE = 64  # A stripe has at least so many, or its states would cost more than its rows.


def group_results(
    pairs: Pairs, grouping: Grouping, request: Request
) -> tuple[nw.DataFrame[Any], Results]:
    """The keys of the groups, in order, and their fits."""
    if is_small(pairs) or not suits_kernels(pairs, request):
        slots = grouping.in_order(grouping.occupied())
        results = Results(request, len(slots))
    else:
        states, whole = group_states(pairs, grouping)
        slots = grouping.in_order(np.flatnonzero(states[:, layout.SEEN]))
        results = finished(states, slots, request, Job.of(request, units_of(pairs), whole))
    if len(doubtful := results.doubtful()):
        group_totals(pairs, grouping, slots[doubtful]).fill(results, doubtful)
    return grouping.labels_of(slots), results


def group_states(pairs: Pairs, grouping: Grouping) -> tuple[Array, bool]:
    """The state of each slot, and whether all the values are whole numbers.

    Rows are cut into stripes by the data's size alone, and the stripes are merged in order. Spare
    threads share a stripe's groups, which changes no group's order of rows, and so no result.
    """
    from bivar.engines.compiled.group_sums import HAND, ROOM, add_rows, add_states, deal_rows

    fitting = len(pairs) // max(PIECE_ROWS, _ROWS_PER_STATE * grouping.size)
    stripes = _power_of_two(min(fitting, _MOST_STRIPES))
    few = grouping.size <= _FEW_GROUPS and stripes > 1
    shards = _power_of_two(thread_count() // stripes if len(pairs) > PIECE_ROWS and not few else 1)
    tables = [layout.new_states(grouping.size) for _ in range(stripes)]

    def add(task: int) -> bool:
        stripe, shard = divmod(task, shards)
        whole, states = True, tables[stripe].reshape(-1)
        start, stop = (len(pairs) * edge // stripes for edge in (stripe, stripe + 1))
        for part in pieces(start, stop, 2 * PIECE_ROWS):
            rows = FloatRows.of(pairs.take(part))
            codes = read_only(grouping.raw[part].astype(np.int64, copy=False))
            if few and rows.are_plain and not _in_runs(codes):
                x, y = layout.aligned(2 * HAND * grouping.size).reshape(2, -1)
                hands = rows._replace(x=x, y=y)
                deal_rows(
                    states, codes, grouping.low, rows, hands, np.zeros(grouping.size, np.int64)
                )
            else:
                add_rows(states, codes, grouping.low, rows, shard, shards, np.empty(ROOM, np.int64))
            whole = whole and (shard > 0 or rows.are_whole())
        return whole

    whole = all(in_parallel(add, range(stripes * shards)))
    for table in tables[1:]:
        add_states(tables[0].reshape(-1), np.arange(grouping.size), table.reshape(-1))
    return tables[0], whole


def finished(states: Array, slots: Array, request: Request, job: Job) -> Results:
    """The fits of these slots' states. Some may be left in doubt."""
    from bivar.engines.compiled.many_moments import many_moments

    results = Results(request, len(slots))

    def finish(part: slice) -> None:
        count = part.stop - part.start
        chosen = states.take(np.pad(slots[part], (0, -count % 8)), axis=0)
        block = layout.new_block(count)
        many_moments(chosen.reshape(-1), count, job, block, 0)
        results.fill(part, block[:, :count])

    in_parallel(finish, pieces(0, len(slots), layout.BLOCK_FITS))
    return results


def group_totals(pairs: Pairs, grouping: Grouping, slots: Array) -> Totals:
    """The exact totals of these slots."""
    places = grouping.places(slots)[grouping.codes()]
    rows = np.flatnonzero(places >= 0)
    order, cuts = sorted_by(places[rows], len(slots))
    return Totals.of(pairs.take(rows[order]), cuts)


def _in_runs(codes: Array) -> bool:
    """Whether most rows seem to be in long runs of one group."""
    later = codes[32::1021]
    return 4 * int(np.count_nonzero(codes[::1021][: len(later)] == later)) > 3 * len(later)


def _power_of_two(most: int) -> int:
    return 1 << max(most, 1).bit_length() - 1
