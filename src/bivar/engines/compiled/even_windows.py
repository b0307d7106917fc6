"""The commonest windows, faster: a short fixed length, with no weights or long integers.

The rows are cut into eight strips that go in step, one in each lane. Each row is added to biased
sums and later taken out, and the sums start afresh every few windows' lengths. A gap, or a huge
value nearby, leaves windows in doubt, for `window_sums` to do again.
"""

import math
from typing import Any

from bivar.core.arithmetic import Array
from bivar.engines.compiled.biased import (
    add_pair,
    find_frame,
    finish_sums,
    make_anchor,
    remove_pair,
    start_sums,
)
from bivar.engines.compiled.jit import helper, kernel
from bivar.engines.compiled.lanes import WIDTH, greatest, least, load, spread, store
from bivar.engines.compiled.many_moments import find_reach, store_within
from bivar.engines.compiled.vectors import across, address
from bivar.engines.many.layout import BLOCK_HEIGHT

SQUARE = WIDTH * WIDTH
_STEPS = BLOCK_HEIGHT * SQUARE  # Where the strips start in the room, after eight steps' moments.
_STEP = 2 * WIDTH  # An x and a y for each strip.


@helper
def _find_range(room: Any, start: int, stop: int) -> Any:
    low, high = spread(math.inf), spread(-math.inf)
    for at in range(start, stop, _STEP):
        low, high = least(load(room, at), low), greatest(load(room, at), high)
    return low, high


@helper
def _load_step(room: Any, step: int, anchor: Any) -> Any:
    at = _STEPS + _STEP * step
    return load(room, at) - anchor[0], load(room, at + WIDTH) - anchor[1]


@kernel
def even_moments(
    x: Array, y: Array, length: int, job: Any, filled: Array, into: Array, column: int, work: Array
) -> None:
    """Fill these rows of a block, from a column on, with each whole window of x and y.

    The number of windows is a multiple of SQUARE.
    """
    xs, ys, block, room = address(x), address(y), address(into), address(work)
    strip = (len(x) - length + 1) // WIDTH
    for eight in range(0, strip + length - 1, WIDTH):
        step = min(eight, strip + length - 1 - WIDTH)  # The last eight overlap those before.
        x_steps, y_steps = across(xs, step, strip), across(ys, step, strip)
        for place in range(WIDTH):
            store(room, _STEPS + _STEP * (step + place), x_steps[place])
            store(room, _STEPS + _STEP * (step + place) + WIDTH, y_steps[place])
    n, span = spread(float(length)), max(4 * length, 32)
    for first in range(0, strip, span):
        stop = min(first + span, strip)
        start, end = _STEPS + _STEP * first, _STEPS + _STEP * (stop + length - 1)
        x_frame = find_frame(*_find_range(room, start, end))
        y_frame = find_frame(*_find_range(room, start + WIDTH, end))
        anchor = make_anchor(x_frame, y_frame, length, length + 2 * span, length)
        reach = find_reach(n, n * x_frame[1] * x_frame[1], n * y_frame[1] * y_frame[1], anchor)
        sums = starts = start_sums(x_frame[1], y_frame[1], length)
        for step in range(first, first + length - 1):
            u, v = _load_step(room, step, anchor)
            sums = add_pair(sums, u, v)
        for step in range(first, stop):
            u, v = _load_step(room, step + length - 1, anchor)
            sums = add_pair(sums, u, v)
            whole = finish_sums(n, sums, starts)
            u, v = _load_step(room, step, anchor)
            sums = remove_pair(sums, u, v)
            store_within((room, WIDTH * (step % WIDTH), SQUARE), n, n, whole, anchor, reach, job)
            if step % WIDTH == WIDTH - 1:  # Eight steps of eight strips go back to their places.
                for place in range(len(filled)):
                    by_strip = across(room, SQUARE * filled[place], WIDTH)
                    at = into.shape[1] * filled[place] + column + step - (WIDTH - 1)
                    for lane in range(WIDTH):
                        store(block, at + lane * strip, by_strip[lane])
