"""A fit for the window that ends at each row."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.structs import struct
from bivar.engines.compiler import repays
from bivar.engines.many import fixed_point, integers, layout
from bivar.engines.many.floats import FloatRows, KernelSettings, suits_floats, units_of
from bivar.engines.many.integers import Totals
from bivar.engines.many.results import Results
from bivar.engines.threads import in_parallel, pieces
from bivar.inputs.pairs import Pairs
from bivar.inputs.sequences import make_column

_STRETCH_ROWS = 2**20
_LONGEST_EVEN = 2048  # Each strip begins by summing a window, so it should be longer than that.
_ROW_SECONDS, _CALL_SECONDS = 1e-7, 1e-4  # Of the engine in NumPy.
_EVEN_ROW_SECONDS = 5e-9  # What the kernel of even windows saves over the general one.


@struct
class Windows:
    """Rows are taken in `order`. Each window has `length` rows, or fewer if a floor stops it."""

    length: int
    floors: Array | None = None  # For each row, the earliest that its window may start.
    order: Array | None = None

    def starts(self, ends: Array) -> Array:
        """Find the first rows of the windows whose last rows are these."""
        floors = 0 if self.floors is None else self.floors[ends]
        return np.asarray(np.maximum(ends - (self.length - 1), floors))

    def places(self, ends: slice | Array) -> slice | Array:
        """Find where rows stand in the input."""
        return ends if self.order is None else self.order[ends]


Filler = Callable[[Pairs, Windows, Results], None]


def choose_filler(pairs: Pairs, windows: Windows, results: Results) -> Filler:
    """Choose the engine for all these results, of which the pairs may be only a part."""
    rows = len(results.status)
    if rows <= integers.FEW_ROWS or not suits_floats(pairs, results.settings):
        return partial(_fill, None)
    row_seconds = _ROW_SECONDS if pairs.weights is None else 3 * integers.ROW_SECONDS
    if repays("window_sums", _CALL_SECONDS + rows * row_seconds, pairs.from_file):
        short = windows.length <= _LONGEST_EVEN and pairs.weights is None
        even = short and repays("even_windows", rows * _EVEN_ROW_SECONDS - _CALL_SECONDS)
        return partial(_fill, partial(_by_kernels, even))
    return partial(_fill, _by_fixed_point if pairs.weights is None else None)


def fill_columns(
    fill: Filler, first: Pairs, values: Array, per: str, windows: Windows, results: Results
) -> None:
    """Fit the same windows with each row of `values` as y, in place of that of the first pairs.

    Several are laid end to end for each task, with floors that keep them apart.
    """
    rows = len(first)
    if not values.size:
        return
    count = min(max(_STRETCH_ROWS // 8 // rows, 1), len(values))
    offsets = np.repeat(np.arange(count) * rows, rows)
    repeated = first.take(np.tile(np.arange(rows), count))
    floors = offsets if windows.floors is None else np.tile(windows.floors, count) + offsets
    order = None if windows.order is None else np.tile(windows.order, count) + offsets

    def fill_some(some: slice) -> None:
        held = slice((some.stop - some.start) * rows)
        y = make_column(values[some].reshape(-1), "y").per(per)
        own = Windows(windows.length, floors[held], None if order is None else order[held])
        part = results.part(slice(some.start * rows, some.stop * rows))
        fill(replace(repeated.take(held), y=y), own, part)

    in_parallel(fill_some, pieces(0, len(values), count))


def _fill(in_floats: Filler | None, pairs: Pairs, windows: Windows, results: Results) -> None:
    if windows.order is not None:
        pairs = pairs.take(slice(None))
    if in_floats:
        in_floats(pairs, windows, results)
    if len(ends := results.doubtful()):
        if windows.order is not None:
            ends = np.flatnonzero(results.status[windows.order] == layout.DOUBTFUL)
        _by_integers(pairs.take(slice(None)), windows, results, ends)


def _longest(windows: Windows, rows: int) -> int:
    """About the most rows that a window has."""
    probes = np.arange(rows - 1, -1, -max(rows // 64, 1))
    return int((probes - windows.starts(probes)).max()) + 1


def _by_fixed_point(pairs: Pairs, windows: Windows, results: Results) -> None:
    job = KernelSettings.of(results.settings, units_of(pairs), False)
    rows = FloatRows.of(pairs)
    size = max(fixed_point.CHUNK_ROWS // 2, _longest(windows, len(pairs)))
    for ends in pieces(0, len(pairs), size):
        starts = windows.starts(np.arange(ends.start, ends.stop))
        chunk = rows.take(windows.places(slice(starts[0], ends.stop)))
        results.fill(
            windows.places(ends), fixed_point.range_moments(chunk, starts - starts[0], job)
        )


def _by_kernels(even: bool, pairs: Pairs, windows: Windows, results: Results) -> None:
    rows, size = len(pairs), len(pairs)
    if rows > _STRETCH_ROWS // 8:
        # A stretch begins by summing one whole window, so it should be longer than that.
        size = max(_STRETCH_ROWS, 4 * _longest(windows, rows))
        size = min(size, max(rows // 4, _STRETCH_ROWS // 8))
        size = math.ceil(rows / math.ceil(rows / size))  # Equal ones finish together.
        size += -size % min(layout.BLOCK_FITS, _STRETCH_ROWS)
    in_parallel(partial(_fill_stretch, even, pairs, windows, results), pieces(0, rows, size))


def _fill_stretch(
    even: bool, pairs: Pairs, windows: Windows, results: Results, ends: slice
) -> None:
    from bivar.engines.compiled.window_sums import RUN, TAIL, window_moments

    first, last = windows.starts(np.array([ends.start, ends.stop - 1])).tolist()
    rows, length = FloatRows.of(pairs.take(windows.places(slice(first, ends.stop)))), windows.length
    job = KernelSettings.of(results.settings, units_of(pairs), rows.are_whole())
    states, marks = layout.new_states(RUN + 1).reshape(-1), np.full(3, -1)
    tails = layout.aligned(TAIL * min(length, last - first + 1))
    block = layout.new_block(min(layout.BLOCK_FITS, ends.stop - ends.start))
    floors = np.arange(0) if windows.floors is None else windows.floors[first:]

    def fill_block(start: int, stop: int, column: int) -> None:
        window_moments(
            rows, start, stop, length, floors, first, job, block, column, states, tails, marks
        )

    even, filled = even and rows.are_plain, results.settings.block_rows
    room = layout.aligned(layout.even_room(length, block.shape[1]) if even else 0)
    for part in pieces(ends.start, ends.stop, layout.BLOCK_FITS):
        start, stop = part.start - first, part.stop - first
        uneven = None
        if even:
            own_floors = floors[start:stop] - first if first else floors[start:stop]
            uneven = _fill_even(
                rows, range(start, stop), length, own_floors, job, filled, block, room
            )
        if uneven is None:
            even = False  # The next rows are probably like these.
            fill_block(start, stop, 0)
        else:
            for run in uneven:
                marks[:] = -1
                fill_block(start + run.start, start + run.stop, run.start)
            marks[:] = -1
        results.fill(windows.places(part), block[:, : stop - start])


def _fill_even(
    rows: FloatRows, ends: range, length: int, floors: Array, job: KernelSettings, filled: Array,
    block: Array, room: Array,
) -> list[slice] | None:  # fmt: skip
    """Fill a block as if no window were cut short, if few are and few are left in doubt.

    Returns the runs of the block, in whole eights, that are still to be filled.
    """
    from bivar.engines.compiled.even_windows import SQUARE, even_moments

    start, stop = ends.start, ends.stop
    skipped = max(length - 1 - start, 0)
    skipped += -skipped % 8
    count = (stop - start - skipped) // SQUARE * SQUARE
    if count < 8 * length:
        return None
    uneven = np.ones(stop - start + -(stop - start) % 8, bool)
    even = slice(skipped, skipped + count)
    earliest, cut_short = start + skipped - length + 1, np.zeros(count, bool)
    if len(floors):
        np.greater(floors[even], np.arange(earliest, earliest + count), out=cut_short)
        if np.count_nonzero(cut_short) > count // 2:
            return None
    span = slice(earliest, start + skipped + count)
    even_moments(rows.x[span], rows.y[span], length, job, filled, block, skipped, room)
    status = block[layout.STATUS, even]
    np.equal(status, layout.DOUBTFUL, out=uneven[even])
    if job.counts or job.min_n < length:
        uneven[even] |= cut_short
    elif len(floors):
        status[cut_short] = layout.TOO_FEW
    eights = np.zeros(len(uneven) // 8 + 2, bool)  # With a margin on each side.
    eights[1:-1] = uneven.view(np.uint64)
    edges = 8 * np.flatnonzero(eights[1:] != eights[:-1])
    if len(edges) * max(length, 100) > 2 * count:
        return None
    return [slice(a, min(b, stop - start)) for a, b in edges.reshape(-1, 2).tolist()]


def _by_integers(pairs: Pairs, windows: Windows, results: Results, doubtful: Array) -> None:
    """Cut the rows wherever a window starts or stops, and total the runs that some window has."""
    for part in pieces(0, len(doubtful), 4 * layout.BLOCK_FITS):
        ends = doubtful[part]
        starts, stops = windows.starts(ends), ends + 1
        fresh = np.maximum(starts, np.append(0, stops[:-1]))  # Rows that no earlier window has.
        lengths = (stops - fresh).astype(np.intp)
        taken = np.cumsum(lengths)
        rows = np.arange(taken[-1]) + np.repeat(stops - taken, lengths)
        cuts, places = np.unique([taken - (stops - starts), taken], return_inverse=True)
        totals = Totals.of(pairs.take(windows.places(rows)), cuts).between(*places)
        totals.fill(results, np.asarray(windows.places(ends)), len(pairs) <= integers.FEW_ROWS)
