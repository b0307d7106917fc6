"""Two columns side by side, with their weights and the numbers of their rows."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted
from bivar.core.notes import Note
from bivar.core.structs import struct
from bivar.inputs.column import Column


@struct
class Pairs:
    """The rows of a fit, missing ones included. Arrays are referred to, never copied."""

    x: Column
    y: Column
    weights: Column | None = None
    row_numbers: Array | range | None = None  # As the user finds them; None counts from 1.
    row_word: str = "row"  # "line" in a text file.
    notes: tuple[Note, ...] = ()  # How the table was read, where that was not obvious.
    from_file: bool = False

    def __post_init__(self) -> None:
        for column in self.columns[1:]:
            self.require_length(column)
        if self.weights is not None and self.weights.clock:
            raise BivarError(f"The weights, {quoted(self.weights.name)}, are times. Give numbers.")

    def __len__(self) -> int:
        return len(self.x.values)

    @property
    def columns(self) -> tuple[Column, ...]:
        """x, y and, where there are any, the weights."""
        return (self.x, self.y) if self.weights is None else (self.x, self.y, self.weights)

    @property
    def numbers(self) -> Array | range:
        """The number by which the user knows each row."""
        return range(1, len(self) + 1) if self.row_numbers is None else self.row_numbers

    @property
    def decisions(self) -> list[Note]:
        """How the table and its cells were read, where that was not obvious."""
        notes = self.notes + self.x.notes + self.y.notes
        return list(dict.fromkeys(notes if self.weights is None else notes + self.weights.notes))

    def require_length(self, column: Column) -> None:
        """Refuse a column that is not as long as x."""
        if len(column.values) != len(self.x.values):
            raise BivarError(
                f"{quoted(self.x.name)} has {len(self.x):,} values but {quoted(column.name)} "
                f"has {len(column):,}. Give one of each for every pair."
            )

    def place(self, position: int) -> str:
        """A row as messages name it, such as "line 7"."""
        return f"{self.row_word} {self.numbers[position]}"

    def take(self, rows: slice | Array) -> "Pairs":
        """Some of the rows, each keeping its number: by slice, by mask or by position."""
        numbers = self.numbers
        if isinstance(rows, slice):
            numbers = numbers[rows]
        elif isinstance(numbers, range):
            positions = np.flatnonzero(rows) if rows.dtype == bool else rows
            numbers = numbers.start + numbers.step * positions
        else:
            numbers = numbers[rows]
        weights = None if self.weights is None else self.weights.take(rows)
        x, y = self.x.take(rows), self.y.take(rows)
        return Pairs(x, y, weights, numbers, self.row_word, self.notes, self.from_file)

    def marked(self, numbers: Iterable[int]) -> Array:
        """True for the rows that the user knows by these numbers."""
        wanted, known = list(numbers), np.asarray(self.numbers)
        whole = [one for one in wanted if isinstance(one, int | np.integer) and abs(one) < 2**63]
        marked = np.isin(known, whole)
        found = set(known[marked].tolist())
        for number in wanted:
            if not isinstance(number, int | np.integer) or number not in found:
                ends = f" They run from {known[0]} to {known[-1]}." if len(known) else ""
                raise BivarError(f"No pair is at {self.row_word} {number!r}.{ends}")
        return marked

    def per(self, per: str) -> "Pairs":
        """The same rows with times counted in days, hours or another unit."""
        if self.x.clock is None and self.y.clock is None:
            return self
        return replace(self, x=self.x.per(per), y=self.y.per(per))

    def swapped(self) -> "Pairs":
        """The same rows with x and y in each other's place."""
        return replace(self, x=self.y, y=self.x)

    def usable(self) -> Array:
        """True for each row that a fit uses. Infinity and negative weights are refused."""
        usable = np.ones(len(self), bool)
        for column in self.columns:
            values = column.values[:]
            if values.dtype.kind == "f" and np.count_nonzero(np.isfinite(values)) < len(values):
                remedy = "Correct it, or leave it empty."
                self._refuse(np.isinf(values), column, "is infinite", remedy)
                usable &= ~np.isnan(values)
            if column.missing is not None:
                usable &= ~column.missing[:]
        if self.weights is not None:
            weights = self.weights.values[:]
            remedy = "A weight is 1 / variance: 0 or more."
            self._refuse(weights < 0, self.weights, "is negative", remedy)
            usable &= weights != 0
        return usable

    def complete(self) -> "Pairs":
        """The rows that a fit uses, in memory."""
        whole = self.take(slice(None))
        usable = whole.usable()
        return whole if usable.all() else whole.take(usable)

    def copy_bytes(self) -> list[bytes]:
        """Return the bytes of all the arrays, by which a later change to them would show."""
        parts = [part for one in self.columns for part in (one.values, one.missing)]
        return [part[:].tobytes() for part in parts if part is not None]

    def _refuse(self, bad: Array, column: Column, fault: str, remedy: str) -> None:
        if column.missing is not None:
            bad = bad & ~column.missing[:]
        if bad.any():
            place = self.place(int(bad.argmax()))
            raise BivarError(f"{quoted(column.name)} {fault} at {place}. {remedy}")
