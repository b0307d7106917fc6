"""A fit for the window that ends at each row."""

import math
from dataclasses import dataclass

import numpy as np

from bivar.core.arithmetic import Array
from bivar.engines.many import layout
from bivar.engines.many.floats import FloatRows, Job, suits_kernels, units_of
from bivar.engines.many.grouping import pieces
from bivar.engines.many.integers import Totals, is_small
from bivar.engines.many.results import Request, Results
from bivar.engines.threads import in_parallel
from bivar.inputs.pairs import Pairs

_STRETCH_ROWS = 2**20
_EVEN_ROWS = 500_000  # Fewer rows would never repay compiling a second kernel.


@dataclass(frozen=True, eq=False)
class Windows:
    """Rows are taken in `order`. Each window has `length` rows, or fewer if a floor stops it."""

    length: int
    floors: Array | None = None  # For each row, the earliest that its window may start.
    order: Array | None = None

    def starts(self, ends: Array) -> Array:
        """The first rows of the windows whose last rows are these."""
        floors = 0 if self.floors is None else self.floors[ends]
        return np.asarray(np.maximum(ends - (self.length - 1), floors))

    def places(self, ends: slice | Array) -> slice | Array:
        """Where rows stand in the input."""
        return ends if self.order is None else self.order[ends]


def window_results(pairs: Pairs, windows: Windows, request: Request) -> Results:
    """The fits, in the order of the input."""
    results = Results(request, len(pairs))
    if windows.order is not None:
        pairs = pairs.take(slice(None))
    if not is_small(pairs) and suits_kernels(pairs, request):
        # A stretch begins by summing one whole window, so it should be longer than that.
        probes = np.linspace(0, len(pairs) - 1, 64).astype(np.int64)
        longest = int((probes - windows.starts(probes)).max())
        size = min(max(_STRETCH_ROWS, 4 * longest), max(len(pairs) // 4, _STRETCH_ROWS // 8))
        size = math.ceil(len(pairs) / math.ceil(len(pairs) / size))  # Equal ones finish together.
        size += -size % min(layout.BLOCK_FITS, _STRETCH_ROWS)
        stretches = pieces(0, len(pairs), size)
        in_parallel(lambda ends: _by_kernels(pairs, windows, results, ends), stretches)
    if len(ends := results.doubtful()):
        if windows.order is not None:
            ends = np.flatnonzero(results.status[windows.order] == layout.DOUBTFUL)
        _by_integers(pairs.take(slice(None)), windows, results, ends)
    return results


def _by_kernels(pairs: Pairs, windows: Windows, results: Results, ends: slice) -> None:
    from bivar.engines.compiled.even_windows import LONGEST, SQUARE, even_moments, room_for
    from bivar.engines.compiled.window_sums import RUN, TAIL, window_moments

    first, last = windows.starts(np.array([ends.start, ends.stop - 1])).tolist()
    rows, length = FloatRows.of(pairs.take(windows.places(slice(first, ends.stop)))), windows.length
    job = Job.of(results.request, units_of(pairs), rows.are_whole())
    states, marks = layout.new_states(RUN + 1).reshape(-1), np.full(3, -1)
    tails = layout.aligned(TAIL * min(length, last - first + 1))
    block, filled = layout.new_block(layout.BLOCK_FITS), job.filled()
    floors = np.arange(0) if windows.floors is None else windows.floors[first:]
    may_be_even = len(pairs) >= _EVEN_ROWS and length <= LONGEST and rows.are_plain
    room = layout.aligned(room_for(length, layout.BLOCK_FITS) * may_be_even)
    for part in pieces(ends.start, ends.stop, layout.BLOCK_FITS):
        start, stop = part.start - first, part.stop - first
        floor, earliest = floors[stop - 1] - first if len(floors) else 0, start - length + 1
        is_even = may_be_even and earliest >= max(floor, 0) and not (stop - start) % SQUARE
        span = slice(earliest, stop)
        if is_even and even_moments(rows.x[span], rows.y[span], length, job, filled, block, room):
            marks[:] = -1
        else:
            window_moments(
                rows, start, stop, length, floors, first, job, block, states, tails, marks
            )
        results.fill(windows.places(part), block[:, : stop - start])


def _by_integers(pairs: Pairs, windows: Windows, results: Results, doubtful: Array) -> None:
    """Cut the rows wherever a window starts or stops, and total the runs that some window has."""
    for part in pieces(0, len(doubtful), 4 * layout.BLOCK_FITS):
        ends = doubtful[part]
        starts, stops = windows.starts(ends), ends + 1
        fresh = np.maximum(starts, np.append(0, stops[:-1]))  # Rows that no earlier window has.
        taken = np.cumsum(stops - fresh)
        rows = np.arange(taken[-1]) + np.repeat(stops - taken, stops - fresh)
        cuts, places = np.unique([taken - (stops - starts), taken], return_inverse=True)
        runs = Totals.of(pairs.take(windows.places(rows)), cuts)
        runs.between(*places).fill(results, np.asarray(windows.places(ends)))
