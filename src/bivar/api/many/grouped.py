"""A caller's rows with the labels of their groups, for `fit_groups` and `compare_groups`."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from bivar.api.many.results import read_keys, require_aligned
from bivar.api.settings import require_times, time_unit
from bivar.api.weights import Weights, weigh_rows
from bivar.core.errors import BivarError, require_choice
from bivar.core.line import ERRORS
from bivar.core.notes import Note, Option
from bivar.core.structs import struct
from bivar.core.weighting import FORMULAS
from bivar.inputs.column import Column
from bivar.inputs.exact_numbers import is_many
from bivar.inputs.pairs import Pairs
from bivar.inputs.sources import (
    Reading,
    choose_backend,
    choose_names,
    make_pairs,
    open_optional_table,
    sort_arguments,
)
from bivar.inputs.table import Table

if TYPE_CHECKING:
    from bivar.engines.many.grouping import Grouping
    from bivar.engines.many.streaming import BatchReader


@struct
class HeldRows:
    """Rows in memory, with any that the caller left out set apart."""

    pairs: Pairs
    grouping: "Grouping"
    by: list[str]
    left_out: Pairs | None


@struct
class GroupedInput:
    """The checked arguments. With a table, x and y are its own names for them."""

    x: Any
    y: Any
    by: Any
    data: Any
    table: Table | None
    keys: list[str]  # Empty where `by` is the labels themselves.
    weights: Weights
    per: str | None
    leave_out: list[int]
    errors: str

    @classmethod
    def of(
        cls, x: Any, y: Any, by: Any, data: Any, reading: Reading, weights: Any, per: str | None,
        leave_out: Iterable[int], errors: str,
    ) -> "GroupedInput":  # fmt: skip
        """Open any table and choose its columns, without reading the rows."""
        from bivar.inputs.keys import key_names

        time_unit(per)
        require_choice(Option("errors"), errors, ERRORS)
        x, y, data = sort_arguments(x, y, data)
        table = open_optional_table(data, **reading)
        keys, weighing = key_names(table, by), Weights.of(table, weights, None, None, None)
        if table is not None:
            x, y, name = choose_names(table, x, y, weighing.values, keys)
            if name:
                weighing = weighing._replace(values=name)
        rows: list[Any] = list(leave_out) if is_many(leave_out) else [leave_out]
        return cls(x, y, by, data, table, keys, weighing, per, rows, errors)

    @property
    def backend(self) -> Any:
        """The kind of frame that a table comes back as."""
        return choose_backend(self.table, self.x)

    @property
    def columns(self) -> list[str]:
        """The table's columns of numbers that are read."""
        named = isinstance(self.weights.values, str)
        return [self.x, self.y, self.weights.values] if named else [self.x, self.y]

    @property
    def notes(self) -> list[Note]:
        """What the reader decided. Ask once the rows have been read."""
        return [] if self.table is None else self.table.decisions(self.columns)

    def find_batch_reader(self) -> "BatchReader | None":
        """Say how to read each batch, if the table is large and the rows need not be held."""
        if self.table is None or not self.table.large:
            return None
        if self.leave_out or self.errors != "classical":
            return None
        from bivar.engines.many.streaming import BatchReader

        if not self.keys or not self.weights.are_named:
            raise BivarError(
                "This table is read in parts, so ", Option("by"), " and ", Option("weights"),
                " must name its columns.",
            )  # fmt: skip
        read = partial(_read_batch, self.columns, self.weights, self.per)
        return BatchReader(read, self.columns, self.keys)

    def read_rows(self, prefer_lists: bool = False) -> HeldRows:
        """Read all the rows. Labels that are lists need no library of frames."""
        from bivar.engines.many.grouping import Grouping
        from bivar.inputs.keys import require_rows

        require_aligned(self.data, self.x, self.y, self.weights.values, by=self.by)
        pairs = count_times(make_pairs(self.x, self.y, self.weights.values, self.table), self.per)
        labels = read_keys(self.table, self.by, prefer_lists)
        require_rows(labels, len(pairs))
        grouping, left_out = Grouping.of(labels), None
        if self.leave_out:
            marked = pairs.marked(self.leave_out) & pairs.usable()  # The rest count as dropped.
            left_out = pairs.take(marked) or None
            pairs, grouping = pairs.take(~marked), grouping.take(~marked)
        by = [label.name for label in labels]
        return HeldRows(apply_formula(pairs, self.weights), grouping, by, left_out)


def count_times(pairs: Pairs, per: str | None) -> Pairs:
    """Count any times in this unit, which is refused where there are none."""
    counted = pairs.per(time_unit(per))
    if per is not None and pairs.usable().any():
        require_times(per, counted.x.variable, counted.y.variable)
    return counted


def apply_formula(pairs: Pairs, weights: Weights) -> Pairs:
    """Give each complete row the weight of a formula such as 1/x², if there is one."""
    if weights.kind not in FORMULAS:
        return pairs
    usable, values = pairs.usable(), np.zeros(len(pairs))
    weighted = weigh_rows(pairs.take(usable), weights.kind, None).weights
    assert weighted is not None
    values[usable] = weighted.values[:]
    return replace(pairs, weights=Column(weighted.name, values))


def _read_batch(columns: list[str], weights: Weights, per: str | None, batch: Table) -> Pairs:
    return apply_formula(count_times(batch.pairs(*columns), per), weights)
