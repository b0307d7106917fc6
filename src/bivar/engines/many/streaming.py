"""The groups of a table too large to hold, a batch at a time. Only keys and sums leave a batch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeAlias, TypeVar

import narwhals as nw
import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted
from bivar.core.structs import struct
from bivar.core.variables import Variable
from bivar.engines.many.grouping import Grouping
from bivar.inputs.keys import join_keys, key_columns
from bivar.inputs.pairs import Pairs
from bivar.inputs.table import Table

Summary = TypeVar("Summary")  # Some groups' sums, in any form.
# From a batch to the slots that have rows, and their summary.
Summarise: TypeAlias = Callable[[Pairs, Grouping], tuple[Array, Summary]]
# From a number of groups, and summaries with the place of each of their groups, to one summary.
Combine: TypeAlias = Callable[[int, list[tuple[Array, Summary]]], Summary]


@dataclass(frozen=True)
class BatchReader:
    """What to read from each batch. `read_pairs` is sent to a cluster, so it must pickle."""

    read_pairs: Callable[[Table], Pairs]
    columns: Sequence[str]  # That `read_pairs` needs.
    keys: Sequence[str]

    @property
    def names(self) -> list[str]:
        """All of the columns."""
        return list(dict.fromkeys([*self.columns, *self.keys]))

    def read(self, batch: Table) -> tuple[Pairs, Grouping]:
        """Read one batch's rows and groups."""
        return self.read_pairs(batch), Grouping.of(key_columns(batch, list(self.keys)))


@struct
class Groups(Generic[Summary]):
    """The groups of some batches."""

    labels: Any  # A native frame, with a row for each group.
    summary: Summary
    variables: tuple[Variable, Variable]
    has_pairs: bool  # Without any, the variables cannot tell whether they are times.

    @property
    def grouping(self) -> Grouping:
        """A slot for each group."""
        return Grouping(np.arange(0), 0, nw.from_native(self.labels, eager_only=True), False)


def stream_groups(
    table: Table, reader: BatchReader, summarise: Summarise[Summary], combine: Combine[Summary]
) -> Groups[Summary] | None:
    """Summarise each batch where its rows are, and merge the summaries by their keys."""
    batches = table.gather(partial(_summarise_batch, reader, summarise), reader.names)
    return _merge_all(batches, combine)


def _summarise_batch(
    reader: BatchReader, summarise: Summarise[Summary], batch: Table
) -> Groups[Summary]:
    pairs, grouping = reader.read(batch)
    slots, summary = summarise(pairs, grouping)
    has_pairs = bool(pairs.take(slice(100)).usable().any() or pairs.usable().any())
    variables = pairs.x.variable, pairs.y.variable
    return Groups(grouping.labels_of(slots).to_native(), summary, variables, has_pairs)


def _merge_all(
    batches: Iterable[Groups[Summary]], combine: Combine[Summary]
) -> Groups[Summary] | None:
    """Batches wait until they hold as many groups as are known, so each is handled a few times."""
    waiting: list[Groups[Summary]] = []
    for batch in batches:
        waiting.append(batch)
        if sum(len(one.labels) for one in waiting[1:]) >= max(len(waiting[0].labels), 2**14):
            waiting = [_merge(waiting, combine)]
    return _merge(waiting, combine) if waiting else None


def _merge(batches: Sequence[Groups[Summary]], combine: Combine[Summary]) -> Groups[Summary]:
    filled = [one for one in batches if one.has_pairs] or batches[:1]
    for variables in zip(*(one.variables for one in filled), strict=True):
        if len({one.clock and one.clock.kind == "duration" for one in variables}) > 1:
            raise BivarError(
                f"{quoted(variables[0].name)} holds times in one part of the data and another "
                "kind of value in another. Make them alike."
            )
    grouping = Grouping.of(join_keys([one.labels for one in batches]))
    slots = grouping.occupied()
    stops = np.cumsum([len(one.labels) for one in batches])
    places = np.split(grouping.places(slots)[grouping.codes()], stops[:-1])
    summary = combine(
        len(slots), [(at, one.summary) for at, one in zip(places, batches, strict=True)]
    )
    return replace(filled[0], labels=grouping.labels_of(slots).to_native(), summary=summary)
