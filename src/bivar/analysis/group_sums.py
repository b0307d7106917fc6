"""The exact Sums of each of a few groups, and some of their rows for drawing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError
from bivar.core.sums import Sums
from bivar.engines.summing import sums_of
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs
from bivar.inputs.sample import Sample

if TYPE_CHECKING:
    import narwhals as nw

MOST_GROUPS = 500
_PLAIN = str | int | float | Decimal | date | time | timedelta

Key: TypeAlias = tuple[Any, ...]


class TooManyGroupsError(BivarError):
    """More groups than one table and one plot can compare."""

    def __init__(self, *_: Any) -> None:
        super().__init__(
            f"There are over {MOST_GROUPS} groups, which is too many to compare one by one. "
            "Use fit_groups for a table of their lines, or group by something coarser."
        )


@dataclass
class GroupSample:
    """Some rows, each with its group. A row's weight carries the number of its key, from 1."""

    sample: Sample = field(default_factory=Sample)
    numbers: dict[Key, int] = field(default_factory=dict)

    def offer(self, pairs: Pairs, codes: Array, keys: Sequence[Key]) -> None:
        """Consider the next rows."""
        numbers = np.array([self.numbers.setdefault(key, len(self.numbers) + 1) for key in keys])
        marks = Column("group", np.where(pairs.usable(), numbers[codes], 0))
        self.sample.offer(replace(pairs, weights=marks))

    def rows(self, positions: Mapping[Key, int]) -> tuple[Pairs, Array]:
        """The rows kept, and the position of each one's group."""
        pairs, by_number = self.sample.pairs(), np.array([0, *map(positions.get, self.numbers)])
        assert pairs.weights is not None
        return replace(pairs, weights=None), by_number[pairs.weights.values[:]]


def group_sums(
    pairs: Pairs, labels: Sequence["nw.Series[Any]"], sample: GroupSample | None
) -> dict[Key, Sums]:
    """Each key's sums."""
    from bivar.engines.many.grouping import Grouping, sorted_by
    from bivar.inputs.keys import require_rows

    require_rows(labels, len(pairs))
    if not len(pairs):
        return {}
    pairs, grouping = pairs.take(slice(None)), Grouping.of(labels)
    if len(slots := grouping.occupied()) > MOST_GROUPS:
        raise TooManyGroupsError
    places = np.zeros(grouping.size, np.int64)
    places[slots] = range(len(slots))
    codes, columns = places[grouping.codes()], grouping.labels_of(slots).iter_columns()
    keys = list(zip(*map(_plain_labels, columns), strict=True))
    if sample:
        sample.offer(pairs, codes, keys)
    order, cuts = sorted_by(codes, len(slots))
    members = np.split(order, cuts[1:-1])
    return {key: sums_of(pairs.take(rows)) for key, rows in zip(keys, members, strict=True)}


def in_order(keys: Collection[Key]) -> tuple[list[Key], dict[Key, int]]:
    """The groups' keys, sorted with missing labels last, and the position of each key given.

    A file's labels may be numbers in one batch and text in another: then all are text.
    """
    textual = [any(isinstance(one, str) for one in column) for column in zip(*keys, strict=True)]
    settled = {
        key: tuple(
            str(one) if text and one is not None else one
            for one, text in zip(key, textual, strict=True)
        )
        for key in keys
    }
    ordered = sorted(set(settled.values()), key=lambda key: [(one is None, one) for one in key])
    return ordered, {key: ordered.index(final) for key, final in settled.items()}


def _plain_labels(labels: "nw.Series[Any]") -> list[Any]:
    """Python values that sort and hash, with None for the missing."""
    values = zip(labels.to_list(), labels.is_null().to_list(), strict=True)
    return [
        None if null or one != one else one if isinstance(one, _PLAIN) else str(one)
        for one, null in values
    ]
