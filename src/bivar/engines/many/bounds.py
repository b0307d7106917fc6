"""Where each window starts: by rows, by time, and within its group."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted
from bivar.engines.many.floats import read_only
from bivar.engines.many.grouping import Grouping, sorted_by
from bivar.engines.many.integers import is_small
from bivar.engines.many.windows import Windows
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs
from bivar.inputs.spans import Window


def windows_of(
    pairs: Pairs, window: Window, time: Column | None, grouping: Grouping | None
) -> Windows:
    """The windows of these rows. Within each group, times must not fall."""
    order = floors = None
    if grouping is not None:
        order, cuts = sorted_by(grouping.codes(), grouping.size)
        floors = np.repeat(cuts[:-1], np.diff(cuts))
    if time is not None:
        time = time.take(slice(None) if order is None else order)
        _require_order(pairs, time, Windows(1, floors, order), window.seconds is not None)
        if window.seconds is not None and len(pairs):
            floors = _span_floors(pairs, time, window.seconds, floors)
    return Windows(max(min(window.rows or len(pairs), len(pairs)), 1), floors, order)


def _require_order(pairs: Pairs, time: Column, groups: Windows, every_row: bool) -> None:
    def place(position: int) -> str:
        return pairs.place(position if groups.order is None else int(groups.order[position]))

    values, floors, absent, present = time.values[:], groups.floors, time.absent(), None
    if absent.any():
        if every_row:
            raise BivarError(
                f"{quoted(time.name)} is missing at {place(int(absent.argmax()))}, so its window "
                "has no end. Give that row a time, or remove it."
            )
        present = np.flatnonzero(~absent)
        values, floors = values[present], None if floors is None else floors[present]
    falls = values[1:] < values[:-1]
    if floors is not None:
        falls &= floors[1:] == floors[:-1]
    if falls.any():
        before, after = (int(falls.argmax()) + step for step in (0, 1))
        if present is not None:
            before, after = present[before], present[after]
        remedy = ", or give the column that separates the series (by)" if floors is None else ""
        raise BivarError(
            f"{quoted(time.name)} is not sorted: {place(after)} is earlier than {place(before)}. "
            f"Sort the rows by it, oldest first{remedy}."
        )


def _span_floors(pairs: Pairs, time: Column, seconds: Fraction, floors: Array | None) -> Array:
    ticks = time.values[:]
    reach = int(ticks.max()) - int(ticks.min()) if ticks.dtype.kind != "f" else math.inf
    span = min(math.ceil(seconds / time.per("second").unit), reach + 1)
    floors = np.zeros(len(ticks), np.int64) if floors is None else floors
    if is_small(pairs) or ticks.dtype != np.int64 or reach >= 2**63 - 1:
        _raise_floors(ticks.tolist(), span, floors)
    else:
        _compiled()(read_only(ticks), span, floors)
    return floors


@cache
def _compiled() -> Callable[..., None]:
    from bivar.engines.compiled.jit import kernel

    return kernel(_raise_floors)


def _raise_floors(ticks: Any, span: float, floors: Array) -> None:
    """Raise each floor to the first row that is less than a span older."""
    start = 0
    for row in range(len(ticks)):
        start = max(start, floors[row])
        while ticks[row] - ticks[start] >= span:
            start += 1
        floors[row] = start
