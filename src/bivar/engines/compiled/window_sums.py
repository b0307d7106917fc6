"""The kernel of windows. No row is ever subtracted, so none outlasts its window.

A window is the rows before a pivot, whose sums from each start are kept, plus the rows since.
Both are about an anchor in the window. When the anchor leaves, the newest row is the next pivot.
"""

from typing import Any

from bivar.core.arithmetic import Array
from bivar.engines.compiled.anchored import TIDY, address, addressed, counts, gap, keep, point, sums_at, terms
from bivar.engines.compiled.double_double import add, two_sum
from bivar.engines.compiled.jit import kernel
from bivar.engines.compiled.lanes import WIDTH, load, spread, store
from bivar.engines.compiled.many_moments import many_moments
from bivar.engines.many.layout import ANCHOR, STATE

RUN = 64  # Windows whose states wait together to become moments.
TAIL = 2 * WIDTH  # Floats in the sums from one start.


@kernel
def window_moments(
    given: Any, starts: Array, first: int, job: Any, block: Array,
    state_room: Array, tail_room: Array, marks: Array,
) -> None:  # fmt: skip
    """Fill a block with the windows that end at `first` and after, from their rising starts.

    The last three carry on from one call to the next. There is room for RUN + 1 states, and for a
    tail from each start used under one pivot; `marks` begins as three times −1.
    """
    rows, states, tails = addressed(given), address(state_room), address(tail_room)
    zero, carried = spread(0.0), RUN * STATE
    head, anchor = sums_at(states, carried), load(states, carried + ANCHOR)
    anchor_row, base, anchored = marks[0], marks[1], marks[2] > 0
    for run in range(0, len(starts), RUN):
        count = min(RUN, len(starts) - run)
        for place in range(count):
            row, start = first + run + place, starts[run + place]
            if start > anchor_row:
                anchor_row, base = row, start
                while anchor_row > start and not counts(rows, anchor_row):
                    anchor_row -= 1
                anchored = counts(rows, anchor_row)
                anchor = point(rows, anchor_row) if anchored else zero
                anchor_row = anchor_row if anchored else row
                tail = head = zero, zero
                for back in range(row, start - 1, -1):
                    if back < row:
                        tail = add(tail, terms(rows, back, anchor) if counts(rows, back) else gap())
                    if not back & TIDY:
                        tail = two_sum(*tail)
                    if TAIL * (back - base) < len(tail_room):
                        keep(tails, TAIL * (back - base), tail)
            if counts(rows, row):
                if not anchored:
                    anchor, anchored = point(rows, row), True
                head = add(head, terms(rows, row, anchor))
            else:
                head = add(head, gap())
            if not row & TIDY:
                head = two_sum(*head)
            keep(states, STATE * place, add(head, sums_at(tails, TAIL * (start - base))))
            store(states, STATE * place + ANCHOR, anchor)
        many_moments(state_room, count, job, block, run)
    keep(states, carried, head)
    store(states, carried + ANCHOR, anchor)
    marks[0], marks[1], marks[2] = anchor_row, base, anchored
