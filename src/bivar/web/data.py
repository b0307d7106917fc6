"""A request's data as a Table. It is always in the request itself: no path is ever read."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import Base64Bytes, Field

from bivar.core.errors import BivarError, quoted
from bivar.inputs.choose import find_column
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs
from bivar.inputs.reading import (
    NO_LABEL,
    ColumnReader,
    ReadOptions,
    holds_numbers,
    read_bytes,
    read_list,
    read_text,
    split_list,
)
from bivar.inputs.sources import read_options
from bivar.inputs.table import Table
from bivar.show.numbers import MAX_DIGITS, rounded
from bivar.web import limits
from bivar.web.errors import FieldError, blaming
from bivar.web.views import Form, Short

if TYPE_CHECKING:
    import narwhals as nw

_SMALL_CHARACTERS = 2000

Cells = Annotated[list[Short], Field(max_length=limits.GRID_ROWS)]
RowNumbers = Annotated[
    list[Annotated[int, Field(ge=0, lt=2**31)]], Field(max_length=limits.GRID_ROWS)
]
Listed = Annotated[str, Field(max_length=limits.GRID_ROWS * 40)]


class Data(Form):
    """One of `columns`, `xs` with `ys`, `text` or `file`, and how to read it."""

    columns: dict[Short, Cells] | None = Field(None, max_length=100)
    rows: RowNumbers | None = Field(None, description="The numbers of the columns' rows.")
    row_word: Literal["row", "line", "pair"] = "row"
    xs: Listed | None = None
    ys: Listed | None = None
    text: str | None = Field(
        None, max_length=limits.FILE_BYTES, description="A table, as it would be pasted."
    )
    file: Base64Bytes | None = Field(None, description="The bytes of a file, in base64.")
    file_name: Short | None = Field(None, description="For messages and copied code only.")
    sheet: Short | None = None
    header: int | None = None
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    missing: Short | None = Field(None, description="More markers, with spaces between them.")

    @property
    def reading(self) -> dict[str, Any]:
        """The reading options that were given, as the library's keywords."""
        names = {"sheet", "header", "decimal", "day_first"}
        markers = {"missing": self.missing.split()} if self.missing else {}
        return self.model_dump(include=names, exclude_none=True) | markers

    @property
    def options(self) -> ReadOptions:
        """The same, for the reader."""
        return read_options(**self.reading)

    @property
    def is_small(self) -> bool:
        """Whether any work on it takes milliseconds. A file may unpack to any size."""
        cells = (cell for column in (self.columns or {}).values() for cell in column)
        size = sum(map(len, cells)) + sum(len(text or "") for text in (self.text, self.xs, self.ys))
        return self.file is None and size <= _SMALL_CHARACTERS

    def table(self) -> Table:
        """The table, with none of its columns read yet."""
        lists = self.xs if self.ys is None else self.ys
        if [self.columns, lists, self.text, self.file].count(None) != 3:
            raise FieldError("Give one of columns, xs with ys, text or file.", "data")
        if self.columns is not None:
            return CellTable(self.columns, self.options, self.rows, self.row_word)
        if lists is not None:
            return self._lists()
        with blaming("data" if self.text is None else "text"):
            if self.file is None:
                table = read_text(self.text or "", self.options)
            else:
                table = read_bytes(self.file, self.options, quoted(self.file_name or "the file"))
            require_modest(limits.ROWS + 1 if table.large else 0)
        return table

    def _lists(self) -> "CellTable":
        cells = {}
        for name, text in (("x", self.xs), ("y", self.ys)):
            with blaming(f"{name}s"):
                cells[name] = split_list(text or "", self.options)
                if len(cells[name]) > limits.GRID_ROWS:
                    raise BivarError(f"A list holds {limits.GRID_ROWS:,} values. Use a file.")
                column = read_list(text or "", name, self.options) if cells[name] else None
                if column and not column.clock and "/" in (text or ""):
                    cells[name] = written(
                        column, self.options, 17
                    )  # In a table, 1/2 may be a date.
        (fewer, short), (more, long) = sorted((len(one), name) for name, one in cells.items())
        if fewer != more:
            raise FieldError(
                f"{short} has {fewer:,} of the {more:,} values that {long} has. Give one of each "
                "for every pair, with NA for a missing one.",
                f"{short}s",
            )
        return CellTable(cells, self.options)


def require_modest(rows: int) -> None:
    """Refuse a table that is past the app's limit."""
    if rows > limits.ROWS:
        raise BivarError(
            f"The app takes up to {limits.ROWS:,} rows. For more, use the command: bivar fit FILE"
        )


def written(column: Column, options: ReadOptions, most_digits: int = MAX_DIGITS) -> list[str]:
    """A column's values as cells that have only one reading."""

    def text(value: float) -> str:
        number = Fraction(value) * column.unit
        if column.clock:
            return str(column.clock.time(number))
        digits = Decimal(repr(value)) if isinstance(value, float) else rounded(number, most_digits)
        return str(digits).replace(".", options.decimal or ".")

    values = zip(column.values[:].tolist(), column.absent(), strict=True)
    return ["" if absent else text(value) for value, absent in values]


class CellTable(Table):
    """The page's grid: columns of text, each cell read as it would be in a file."""

    def __init__(
        self,
        columns: Mapping[str, list[str]],
        options: ReadOptions,
        rows: list[int] | None = None,
        row_word: str = "row",
    ) -> None:
        sizes = {len(cells) for cells in columns.values()}
        if len(sizes) != 1 or (rows is not None and len(rows) not in sizes):
            raise FieldError("Give columns that all have the same number of rows.", "data")
        self._columns, self._options = columns, options
        self._numbers = range(1, sizes.pop() + 1) if rows is None else np.array(rows, np.int64)
        self.names, self.row_numbers, self.row_word = list(columns), self._numbers, row_word

    def cells(self, name: str) -> list[str]:
        """One column's text."""
        return [cell.strip() for cell in self._columns[name]]

    def numeric_names(self) -> list[str]:
        return [name for name in self.names if holds_numbers(self.cells(name), self._options)]

    def column(self, name: str) -> Column:
        faulty = []

        def place(position: int) -> str:  # The reader asks only for the cell that is at fault.
            faulty.append(position)
            return f"{self.row_word} {self._numbers[position]}"

        try:
            return ColumnReader(name, self._options).read(self.cells(name), place)
        except BivarError as error:
            raise FieldError(str(error), "cells", next(iter(faulty), None), name) from None

    def labels(self, name: str) -> "nw.Series[Any]":
        import narwhals as nw

        labels = [None if cell in NO_LABEL else cell for cell in self.cells(name)]
        return nw.new_series(name, labels, nw.String(), backend="polars")


class Renamed(Table):
    """Some of a table's columns, under the names that the user gave them."""

    def __init__(self, table: Table, sources: Mapping[str, str]) -> None:
        self._table = table
        self._sources = {name: find_column(table, source) for name, source in sources.items()}
        self.names, self.row_word, self.notes = list(sources), table.row_word, table.notes

    def numeric_names(self) -> list[str]:
        return [name for name in self.names if self._sources[name] in self._table.numeric_names()]

    def column(self, name: str) -> Column:
        return replace(self._table.column(self._sources[name]), name=name)

    def labels(self, name: str) -> "nw.Series[Any]":
        return self._table.labels(self._sources[name]).alias(name)

    def pairs(self, x: str, y: str, weights: str | None = None) -> Pairs:
        names = self._sources
        pairs = self._table.pairs(names[x], names[y], weights and names[weights])
        require_modest(len(pairs))
        return replace(pairs, x=replace(pairs.x, name=x), y=replace(pairs.y, name=y))
