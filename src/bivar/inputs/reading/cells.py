"""What kind of thing a cell holds, and a column of cells as exact numbers."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NoReturn, TypeAlias

import numpy as np

from bivar.core.errors import BivarError, quoted
from bivar.core.variables import Clock
from bivar.inputs.column import Column
from bivar.inputs.reading.numbers import (
    PLAIN,
    CellError,
    NumberStyle,
    Scaled,
    UndecidedError,
    flag_notes,
    number_style,
    written,
)
from bivar.inputs.reading.options import ReadOptions
from bivar.inputs.reading.times import TimeStyle, time_parts, time_style

Style: TypeAlias = NumberStyle | TimeStyle
Place: TypeAlias = Callable[[int], str]  # A row's position to its name, such as "line 7".

# The kinds of cell are letters, so that the kinds of a row are a word that can be compared.
NUMBER, QUANTITY, TIME, TEXT, MARKER, BLANK = "nqdtm_"
VALUES = NUMBER + QUANTITY + TIME

NO_LABEL = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "<NA>"])
_MARKERS = frozenset(
    ["na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "nat", "null", "none", "\\n", "?"]
)


def is_marker(cell: str) -> bool:
    """Whether a cell is empty or one of the usual ways to say so: NA, ?, a run of . - or *."""
    return not cell.strip(".-*–—−…") or cell.casefold() in _MARKERS


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> str:
    """The kind of a cell that has no spaces around it."""
    if PLAIN.fullmatch(cell):
        return NUMBER
    if is_marker(cell):
        return MARKER if cell else BLANK
    if number := written(cell):
        is_word = number.unit[:1].isalpha()
        if is_word and time_parts(cell):  # 2020Q2 is not 2,020 square Q.
            return TIME
        if number.body.count(".") != 2 or not time_parts(cell):
            return QUANTITY if is_word else NUMBER
    return TIME if time_parts(cell) else TEXT


def kinds_of(cells: Iterable[str], markers: Sequence[str] = ()) -> str:
    """The kind of each cell. The user's own markers count as such unless they are numbers.

    >>> kinds_of(["Oslo", "1,5", "3 kg", "2025-03-01", "NA", ""])
    'tnqdm_'
    """
    folded = {marker.casefold() for marker in markers if kind_of(marker) == TEXT}
    return "".join(MARKER if cell.casefold() in folded else kind_of(cell) for cell in cells)


def count_values(kinds: str) -> int:
    """How many of these cells are numbers or times."""
    return sum(map(kinds.count, VALUES))


@dataclass(frozen=True)
class ColumnReader:
    """Reads the cells of one column."""

    name: str
    options: ReadOptions
    separator: str = ""
    other_decimals: Callable[[], set[str]] = set

    def read(self, cells: Sequence[str], place: Place) -> Column:
        """All of a column's cells as exact numbers."""
        try:
            style = self.style(cells)
        except UndecidedError as doubt:
            self.ask(doubt, cells, place)
        return self.exact(cells, style, place)

    def style(self, cells: Iterable[str]) -> Style:
        """How these cells are written. Raises UndecidedError where they leave it open."""
        filled = [cell for cell in dict.fromkeys(cells) if not self.is_missing(cell)]
        kinds = Counter(map(kind_of, filled[:100]))
        if kinds[TIME] > kinds[NUMBER] + kinds[QUANTITY]:
            return time_style(filled, self.options.day_first)
        return number_style(filled, self.options.decimal, self.separator, self.other_decimals)

    def exact(self, cells: Sequence[str], style: Style, place: Place) -> Column:
        """Cells in a known style as exact numbers. The first bad one is an error."""
        values: list[Scaled | None] = []
        try:
            for cell in cells:
                values.append(None if self.is_missing(cell) else style.read(cell))
        except CellError as fault:
            marker = quoted(cell) if len(cell) <= 20 else "TEXT"
            raise BivarError(
                f"{self._cell(cell, place(len(values)))}, which {fault}. Correct it or, if it "
                f"stands for a missing value, add --missing {marker}."
            ) from None
        return _column(self.name, values, style.clock, (*style.notes, *flag_notes(cells)))

    def ask(self, doubt: UndecidedError, cells: Sequence[str], place: Place) -> NoReturn:
        """Put the question that the cells leave open to the user."""
        example, question = doubt.args
        position = next((i for i, cell in enumerate(cells) if example in cell), 0)
        raise BivarError(
            f"{self._cell(cells[position], place(position))}, which {question}"
        ) from None

    def is_missing(self, cell: str) -> bool:
        """Whether a cell is a usual marker or one of the user's, of which -999 covers -999.0."""
        if not cell[-1:].isdigit() and is_marker(cell):
            return True
        if not self.options.missing:
            return False
        return cell.casefold() in self._markers or _plain_value(cell) in self.marker_numbers

    @cached_property
    def marker_numbers(self) -> set[float]:
        """Those of the user's markers that are numbers."""
        values = map(_plain_value, self.options.missing)
        return {value for value in values if value is not None}

    @cached_property
    def _markers(self) -> set[str]:
        return {marker.casefold() for marker in self.options.missing}

    def _cell(self, cell: str, place: str) -> str:
        return f"At {place}, {quoted(self.name)} has {quoted(cell)}"


def _column(
    name: str, values: Sequence[Scaled | None], clock: Clock | None, notes: tuple[str, ...]
) -> Column:
    """Values as whole numbers of the finest power of ten among them."""
    finest = min(0, min((value[1] for value in values if value), default=0))
    scale = lru_cache(maxsize=None)(lambda power: 10 ** (power - finest))
    whole = [value[0] * scale(value[1]) if value else 0 for value in values]
    array = np.array(whole, object)
    with suppress(OverflowError):
        array = array.astype(np.int64)
    missing = np.array([value is None for value in values]) if None in values else None
    return Column(name, array, missing, Fraction(1, 10**-finest), clock, notes)


def holds_numbers(cells: Sequence[str], options: ReadOptions) -> bool:
    """Whether most cells are numbers or times. A bad cell is named when the column is read."""
    kinds = kinds_of(cells, options.missing)
    numbers = (written(cell) for cell, kind in zip(cells, kinds, strict=True) if kind == QUANTITY)
    # 3 kg and 4 kg are numbers; 3A and 4B are labels.
    units = Counter(number.unit for number in numbers if number)
    alike = count_values(kinds) - units.total() + max(units.values(), default=0)
    return alike > 0 and 2 * alike >= count_values(kinds) + kinds.count(TEXT) + (len(units) > 1)


def _plain_value(cell: str) -> float | None:
    pointed = cell if cell[-4:-3] == "," else cell.replace(",", ".")  # Not 1,000 for 1.
    return float(pointed) if PLAIN.fullmatch(pointed) else None
