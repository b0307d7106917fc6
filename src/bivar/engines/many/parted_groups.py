"""A fit for each group of a table too large to hold. Only keys and sums leave a part."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import narwhals as nw
import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted
from bivar.engines.many import layout
from bivar.engines.many.floats import Job, Units, suits_kernels, units_of
from bivar.engines.many.grouping import Grouping
from bivar.engines.many.groups import finished, group_states, group_totals
from bivar.engines.many.integers import Totals
from bivar.engines.many.results import Request, Results
from bivar.inputs.keys import joined_keys, key_columns
from bivar.inputs.pairs import Pairs
from bivar.inputs.table import Table

_ONES = (Fraction(1),) * 3


@dataclass(frozen=True)
class Source:
    """The columns to read from each part."""

    x: str
    y: str
    weights: str | None
    keys: Sequence[str]
    per: str

    @property
    def names(self) -> list[str]:
        """All of the columns."""
        return [self.x, self.y, *([] if self.weights is None else [self.weights]), *self.keys]

    def read(self, part: Table) -> tuple[Pairs, Grouping]:
        """One part's rows and groups."""
        pairs = part.pairs(self.x, self.y, self.weights).per(self.per)
        return pairs, Grouping.of(key_columns(part, list(self.keys)))


@dataclass(frozen=True, eq=False)
class _Summary:
    """The groups of some parts."""

    labels: Any  # A native frame, with a row for each group.
    states: Array
    units: Units | None  # None where no row was summed.
    whole: bool
    clocks: frozenset[tuple[bool | None, ...]]  # Of x and y: a duration, a date, or no time.


def parted_results(
    table: Table, source: Source, request: Request
) -> tuple[nw.DataFrame[Any], Results]:
    """The keys of the groups, in order, and their fits. Any in doubt cost a second pass."""
    summary = _merge_all(table.gather(partial(_summarise, source, request), source.names))
    if summary is None:
        empty = {name: [] for name in source.keys}  # type: ignore[var-annotated]
        return nw.from_dict(empty, backend=table.backend), Results(request, 0)
    if len(summary.clocks) > 1:
        raise BivarError(
            f"{quoted(source.x)} or {quoted(source.y)} holds times in one part of the data and "
            "another kind of value in another. Make them alike."
        )
    grouping = Grouping(np.arange(0), 0, nw.from_native(summary.labels, eager_only=True), False)
    slots = grouping.in_order(np.arange(grouping.size))
    job = Job.of(request, summary.units or _ONES, summary.whole)
    results = finished(summary.states, slots, request, job)
    if len(doubtful := results.doubtful()):
        wanted = grouping.labels_of(slots[doubtful]).to_native()
        totals = Totals(np.zeros((8, len(doubtful)), object), _ONES)
        for fits, part in table.gather(partial(_exact, source, wanted), source.names):
            totals = totals.merged(part, fits)
        totals.fill(results, doubtful)
    return grouping.labels_of(slots), results


def _summarise(source: Source, request: Request, part: Table) -> _Summary:
    pairs, grouping = source.read(part)
    if suits_kernels(pairs, request):
        states, whole = group_states(pairs, grouping)
        slots = np.flatnonzero(states[:, layout.SEEN])
        states = states[slots]
        units = units_of(pairs) if states[:, layout.USED].any() else None
    else:
        slots = grouping.occupied()
        states, whole, units = _spoilt(len(slots)), True, None
    clocks = tuple(
        one.clock.kind == "duration" if one.clock else None for one in (pairs.x, pairs.y)
    )
    labels = grouping.labels_of(slots).to_native()
    return _Summary(labels, states, units, whole, frozenset([clocks] if units else []))


def _merge_all(summaries: Iterable[_Summary]) -> _Summary | None:
    """Parts wait until they hold as many groups as are known, so each is handled a few times."""
    waiting: list[_Summary] = []
    for summary in summaries:
        waiting.append(summary)
        if sum(len(one.states) for one in waiting[1:]) >= max(len(waiting[0].states), 2**14):
            waiting = [_merged(waiting)]
    return _merged(waiting) if waiting else None


def _merged(summaries: Sequence[_Summary]) -> _Summary:
    from bivar.engines.compiled.group_sums import add_states

    grouping = Grouping.of(joined_keys([one.labels for one in summaries]))
    slots = grouping.occupied()
    codes = grouping.places(slots)[grouping.codes()]
    states, start = layout.new_states(len(slots)), 0
    units = next((one.units for one in summaries if one.units), None)
    for one in summaries:
        count = len(one.states)
        others = one.states if one.units in (units, None) else _spoilt(count)
        flat = np.require(others, requirements=["C", "A", "W"]).reshape(-1)
        add_states(states.reshape(-1), codes[start : start + count], flat)
        start += count
    whole = all(one.whole for one in summaries)
    clocks = frozenset().union(*(one.clocks for one in summaries))
    return _Summary(grouping.labels_of(slots).to_native(), states, units, whole, clocks)


def _spoilt(count: int) -> Array:
    """States that leave their groups in doubt: for sums that floats cannot hold or join."""
    states = np.full((count, layout.STATE), np.nan)
    states[:, [layout.USED, layout.SEEN]] = 1
    return states


def _exact(source: Source, wanted: Any, part: Table) -> tuple[Array, Totals]:
    """Which of the wanted groups a part has, and their totals."""
    pairs, grouping = source.read(part)
    slots = grouping.occupied()
    both = Grouping.of(joined_keys([wanted, grouping.labels_of(slots).to_native()]))
    known, own = np.split(both.codes(), [len(wanted)])
    fits = both.places(known)[own]
    return fits[fits >= 0], group_totals(pairs, grouping, slots[fits >= 0])
