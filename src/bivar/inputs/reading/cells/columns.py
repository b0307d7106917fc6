"""A column of cells as exact numbers, or a message that names the first bad one."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np

from bivar.core.arithmetic import quotient
from bivar.core.errors import BivarError, quoted
from bivar.core.notes import Note, Option, Part
from bivar.core.structs import struct
from bivar.core.variables import Clock
from bivar.inputs.column import Column
from bivar.inputs.reading.cells.kinds import NUMBER, QUANTITY, TIME, classify_cell, is_marker
from bivar.inputs.reading.cells.numbers import (
    PLAIN,
    CellError,
    NumberStyle,
    Scaled,
    UndecidedError,
    find_number_style,
    note_flags,
)
from bivar.inputs.reading.cells.ranges import RangeStyle, find_range_style
from bivar.inputs.reading.cells.time_styles import find_time_style
from bivar.inputs.reading.cells.times import TimeStyle, are_packed_dates
from bivar.inputs.reading.options import ReadOptions

Style: TypeAlias = NumberStyle | TimeStyle | RangeStyle
Place: TypeAlias = Callable[[int], str]  # A row's position to its name, such as "line 7".

_SENTINELS = (-99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999)


@struct
class ColumnReader:
    """Reads the cells of one column."""

    name: str
    options: ReadOptions
    separator: str = ""
    other_decimals: Callable[[], set[str]] = set

    def read(self, cells: Sequence[str], place: Place) -> Column:
        """Return all of a column's cells as exact numbers."""
        try:
            style = self.style(cells)
        except UndecidedError as doubt:
            found = (at for at, cell in enumerate(cells) if re.search(doubt.pattern, cell))
            position = next(found, 0)
            raise self.question(doubt, cells[position], place(position)) from None
        return self.exact(cells, style, place)

    def style(self, cells: Sequence[str]) -> Style:
        """Return how these cells are written. Raises UndecidedError where they leave it open."""
        filled = [cell for cell in dict.fromkeys(cells) if not self.is_missing(cell)]
        first = filled[:100]
        if style := find_range_style(first, self.options.decimal):
            return style
        kinds = Counter(map(classify_cell, first))
        if kinds[TIME] > kinds[NUMBER] + kinds[QUANTITY] or are_packed_dates(first):
            return find_time_style(cells, self.options.day_first)
        return find_number_style(filled, self.options.decimal, self.separator, self.other_decimals)

    def exact(self, cells: Sequence[str], style: Style, place: Place) -> Column:
        """Cells in a known style as exact numbers. The first bad one is an error."""
        values: list[Scaled | None] = []
        try:
            for cell in cells:
                values.append(None if self.is_missing(cell) else style.read(cell))
        except CellError as fault:
            found = self._cell(cell, place(len(values)))
            raise BivarError(
                f"{found}, which ", *fault.args, ". ", *_advise(cell), code="bad_cell"
            ) from None
        return _column(self.name, values, style.clock, (*style.notes, *note_flags(cells)))

    def question(self, doubt: UndecidedError, cell: str, place: str) -> BivarError:
        """Return the question that a cell leaves open, to put to the user."""
        found = self._cell(cell, place)
        return BivarError(f"{found}, which ", *doubt.args[1:], code="ambiguous_cell")

    def apply_markers(self, column: Column) -> Column:
        """Return a column of stored numbers, in which the user's markers are missing."""
        if self.marker_numbers and not column.clock:
            is_marked = np.isin(column.floats(), list(self.marker_numbers))
            values = np.where(is_marked, 0, column.values[:])
            column = replace(column, values=values, missing=column.absent() | is_marked)
        return note_sentinel(column)

    def is_missing(self, cell: str) -> bool:
        """Whether a cell is a usual marker or one of the user's, of which -999 covers -999.0."""
        if not cell[-1:].isdigit() and is_marker(cell):
            return True
        if not self.options.missing:
            return False
        return cell.casefold() in self._markers or _read_plain(cell) in self.marker_numbers

    @cached_property
    def marker_numbers(self) -> set[float]:
        """Those of the user's markers that are numbers."""
        values = map(_read_plain, self.options.missing)
        return {value for value in values if value is not None}

    @cached_property
    def _markers(self) -> set[str]:
        return {marker.casefold() for marker in self.options.missing}

    def _cell(self, cell: str, place: str) -> str:
        return f"At {place}, {quoted(self.name)} has {quoted(cell)}"


def note_sentinel(column: Column) -> Column:
    """The column, with a note if its least value is one that instruments write for a gap."""
    values = column.values[:]
    if column.clock or not len(values):
        return column
    if values.dtype.kind == "f":
        least = float(np.fmin.reduce(values))
    else:
        least = quotient(int(values.min()) * column.unit)
    if least not in _SENTINELS:
        return column
    words = f"{least:g} fitted as a number (if it marks a gap, add "
    note = Note("sentinel", words, Option("missing", f"{least:g}"), ")", value=least)
    return replace(column, notes=(*column.notes, note))


def _advise(cell: str) -> list[Part]:
    """A mistyped number is real data, so it is not offered as a marker. <0.1 and #DIV/0! are."""
    if any(map(str.isdigit, cell)) and cell[0] not in "<>≤≥#":
        return ["Correct it."]
    marker = Option("missing", cell if len(cell) <= 20 and cell.isprintable() else None)
    return ["Correct it or, if it stands for a missing value, add ", marker, "."]


def _column(
    name: str, values: Sequence[Scaled | None], clock: Clock | None, notes: tuple[Note, ...]
) -> Column:
    """Values as whole numbers of the finest power of ten among them."""
    finest = min(0, min((value[1] for value in values if value), default=0))
    scale = lru_cache(maxsize=None)(lambda power: 10 ** (power - finest))
    whole = [value[0] * scale(value[1]) if value else 0 for value in values]
    array = np.array(whole, object)
    with suppress(OverflowError):
        array = array.astype(np.int64)
    missing = np.array([value is None for value in values]) if None in values else None
    return note_sentinel(Column(name, array, missing, Fraction(1, 10**-finest), clock, notes))


def _read_plain(cell: str) -> float | None:
    pointed = cell if cell[-4:-3] == "," else cell.replace(",", ".")  # Not 1,000 for 1.
    return float(pointed) if PLAIN.fullmatch(pointed) and "," not in pointed else None
