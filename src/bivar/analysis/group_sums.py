"""The exact Sums of each of a few groups, and some of their rows for drawing."""

from collections.abc import Mapping, Sequence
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


@dataclass
class GroupSums:
    """Each key's sums. A key is as its own part held it, so two may yet prove to be one."""

    sums: dict[Key, Sums] = field(default_factory=dict)
    labels: list[Any] = field(default_factory=list)  # Native frames, with a row for each key.

    @classmethod
    def of(
        cls, pairs: Pairs, labels: Sequence["nw.Series[Any]"], sample: GroupSample | None
    ) -> "GroupSums":
        """The groups of one part."""
        from bivar.engines.many.grouping import Grouping, sorted_by
        from bivar.inputs.keys import require_rows

        require_rows(labels, len(pairs))
        if not len(pairs):
            return cls()
        pairs, grouping = pairs.take(slice(None)), Grouping.of(labels)
        if len(slots := grouping.occupied()) > MOST_GROUPS:
            raise TooManyGroupsError
        codes, distinct = grouping.places(slots)[grouping.codes()], grouping.labels_of(slots)
        keys = _keys(distinct)
        if sample:
            sample.offer(pairs, codes, keys)
        order, cuts = sorted_by(codes, len(slots))
        sums = (sums_of(pairs.take(rows)) for rows in np.split(order, cuts[1:-1]))
        return cls(dict(zip(keys, sums, strict=True)), [distinct.to_native()])

    def add(self, other: "GroupSums") -> None:
        """Take in another part's groups."""
        if other.sums.keys() - self.sums.keys():
            self.labels += other.labels
        for key, sums in other.sums.items():
            self.sums[key] = self.sums.get(key, Sums()) + sums
        if len(self.sums) > MOST_GROUPS:
            raise TooManyGroupsError

    def in_order(self) -> tuple[list[Key], dict[Key, int]]:
        """The groups' keys as `fit_groups` orders them, and where each key of `sums` belongs."""
        from bivar.engines.many.grouping import Grouping
        from bivar.inputs.keys import joined_keys

        grouping = Grouping.of(joined_keys(self.labels))
        slots = grouping.in_order(grouping.occupied())
        held = (key for labels in self.labels for key in _keys(labels))
        positions = dict(zip(held, grouping.places(slots)[grouping.codes()].tolist(), strict=True))
        return _keys(grouping.labels_of(slots)), positions


def _keys(labels: Any) -> list[Key]:
    import narwhals as nw

    columns = nw.from_native(labels, eager_only=True).iter_columns()
    return list(zip(*map(_plain_labels, columns), strict=True))


def _plain_labels(labels: "nw.Series[Any]") -> list[Any]:
    """Python values that hash, with None for the missing."""
    values = zip(labels.to_list(), labels.is_null().to_list(), strict=True)
    return [
        None if null or one != one else one if isinstance(one, _PLAIN) else str(one)
        for one, null in values
    ]
