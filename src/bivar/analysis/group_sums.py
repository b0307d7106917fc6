"""The Sums of each of a few groups, and some of their rows for drawing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError
from bivar.core.structs import struct
from bivar.core.sums import Sums
from bivar.core.variables import Variable
from bivar.engines.summing import sum_pairs
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs
from bivar.inputs.plain_labels import Key, PlainLabels
from bivar.inputs.sample import Sample
from bivar.inputs.table import Table

if TYPE_CHECKING:
    from bivar.engines.many.grouping import Grouping
    from bivar.engines.many.streaming import BatchReader

MOST_GROUPS = 500
_PLAIN = str | int | float | Decimal | date | time | timedelta


class TooManyGroupsError(BivarError):
    """More groups than one table and one plot can compare."""

    def __init__(self, *_: Any) -> None:
        super().__init__(
            f"There are over {MOST_GROUPS} groups, which is too many to compare one by one. "
            "Use fit_groups for a table of their lines, or group by something coarser."
        )


@struct
class SummedGroups:
    """The groups, in the order that `fit_groups` gives them."""

    keys: list[Key]
    sums: list[Sums]
    x: Variable
    y: Variable
    rows: list[Pairs] | None  # Each group's, where all are in memory.
    # Gives complete rows, or a sample of them, and each one's place in `keys`. None on a cluster.
    read_points: Callable[[], tuple[Pairs, Array]] | None


class _Group(NamedTuple):
    sums: Sums
    marks: tuple[int, ...]  # That its rows have in the sample.


class _MarkedSample:
    """Some rows. Each one's weight is a mark, from 1, that stands for its batch and its group."""

    def __init__(self) -> None:
        self._sample, self._marks = Sample(), 0

    def offer(self, pairs: Pairs, places: Array, count: int) -> range:
        first, self._marks = self._marks + 1, self._marks + count
        marks = Column("group", np.where(pairs.usable(), first + places, 0))
        self._sample.offer(replace(pairs, weights=marks))
        return range(first, first + count)

    def rows(self, groups: Sequence[_Group]) -> tuple[Pairs, Array]:
        pairs, places = self._sample.pairs(), np.zeros(self._marks + 1, np.intp)
        for place, group in enumerate(groups):
            places[list(group.marks)] = place
        assert pairs.weights is not None
        return replace(pairs, weights=None), places[pairs.weights.values[:]]


def sum_groups(pairs: Pairs, grouping: "Grouping") -> SummedGroups:
    """Sum rows that are in memory."""
    pairs, slots = pairs.take(slice(None)), _find_slots(grouping)
    slots = grouping.in_order(slots)
    rows = split_rows(pairs, grouping, slots)
    read_points = partial(_read_points, pairs, grouping, slots)
    variables = pairs.x.variable, pairs.y.variable
    keys, sums = _list_keys(grouping, slots), list(map(sum_pairs, rows))
    return SummedGroups(keys, sums, *variables, rows, read_points)


def _read_points(pairs: Pairs, grouping: "Grouping", slots: Array) -> tuple[Pairs, Array]:
    return pairs.complete(), grouping.places(slots)[grouping.codes()][pairs.usable()]


def sum_streamed_groups(table: Table, reader: "BatchReader") -> SummedGroups:
    """Sum a table a batch at a time."""
    from bivar.engines.many.streaming import stream_groups

    sample = _MarkedSample() if table.from_file else None
    found = stream_groups(table, reader, partial(_summarise, sample), _combine)
    if found is None:
        x, y = map(Variable, reader.columns[:2])
        return SummedGroups([], [], x, y, None, None)
    slots = found.grouping.in_order(np.arange(len(found.summary)))
    groups = [found.summary[slot] for slot in slots.tolist()]
    keys, sums = _list_keys(found.grouping, slots), [group.sums for group in groups]
    read_points = partial(sample.rows, groups) if sample else None
    return SummedGroups(keys, sums, *found.variables, None, read_points)


def split_rows(pairs: Pairs, grouping: "Grouping", slots: Array) -> list[Pairs]:
    """Gather the rows of each of these slots, which are all those that have any."""
    from bivar.engines.many.grouping import sort_rows

    order, cuts = sort_rows(grouping.places(slots)[grouping.codes()], len(slots))
    ordered = pairs.take(order)
    return [ordered.take(slice(start, stop)) for start, stop in pairwise(cuts.tolist())]


def _find_slots(grouping: "Grouping") -> Array:
    if len(slots := grouping.occupied()) > MOST_GROUPS:
        raise TooManyGroupsError
    return slots


def _summarise(
    sample: _MarkedSample | None, pairs: Pairs, grouping: "Grouping"
) -> tuple[Array, list[_Group]]:
    pairs, slots = pairs.take(slice(None)), _find_slots(grouping)
    marks = range(len(slots))
    if sample and len(slots):
        marks = sample.offer(pairs, grouping.places(slots)[grouping.codes()], len(slots))
    runs = zip(split_rows(pairs, grouping, slots), marks, strict=True)
    return slots, [_Group(sum_pairs(rows), (mark,)) for rows, mark in runs]


def _combine(count: int, parts: list[tuple[Array, list[_Group]]]) -> list[_Group]:
    if count > MOST_GROUPS:
        raise TooManyGroupsError
    merged = [_Group(Sums(), ())] * count
    for places, groups in parts:
        for at, group in zip(places.tolist(), groups, strict=True):
            merged[at] = _Group(merged[at].sums + group.sums, merged[at].marks + group.marks)
    return merged


def _list_keys(grouping: "Grouping", slots: Array) -> list[Key]:
    return list(zip(*map(_plain_values, grouping.columns_of(slots)), strict=True))


def _plain_values(labels: Any) -> list[Any]:
    """Python values that hash, with None for the missing."""
    if isinstance(labels, PlainLabels):
        return list(labels.values)
    plain: list[Any] = []
    for one, null in zip(labels.to_list(), labels.is_null().to_list(), strict=True):
        if null or one != one:
            plain.append(None)
        else:
            plain.append(one if isinstance(one, _PLAIN) else str(one))
    return plain
