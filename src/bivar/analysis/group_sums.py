"""The exact Sums of each of a few groups, and some of their rows for drawing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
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

    def rows(self, keys: Sequence[Key]) -> tuple[Pairs, Array]:
        """The rows kept, and the position of each one's group among `keys`."""
        pairs, positions = self.sample.pairs(), np.zeros(len(self.numbers) + 1, int)
        positions[[self.numbers[key] for key in keys]] = range(len(keys))
        assert pairs.weights is not None
        return replace(pairs, weights=None), positions[pairs.weights.values[:]]


def group_sums(
    pairs: Pairs, labels: Sequence["nw.Series[Any]"], sample: GroupSample | None
) -> dict[Key, Sums]:
    """Each key's sums."""
    if any(len(one) != len(pairs) for one in labels):
        raise BivarError(
            f"by has {len(labels[0]):,} labels for {len(pairs):,} pairs. Give one for each pair."
        )
    if not len(pairs):
        return {}
    pairs, (codes, keys) = pairs.take(slice(None)), _coded(labels)
    if sample:
        sample.offer(pairs, codes, keys)
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return {key: sums_of(pairs.take(rows)) for key, rows in zip(keys, members, strict=True)}


def _coded(labels: Sequence["nw.Series[Any]"]) -> tuple[Array, list[Key]]:
    known: dict[Key, int] = {}
    columns = [
        [
            None if null or v != v else v
            for v, null in zip(one.to_list(), one.is_null().to_list(), strict=True)
        ]
        for one in labels
    ]
    codes = [known.setdefault(key, len(known)) for key in zip(*columns, strict=True)]
    if len(known) > MOST_GROUPS:
        raise TooManyGroupsError
    return np.array(codes, np.int16), list(known)
