"""A table of text, whose columns are each written in one style."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted
from bivar.core.forks import require_working_polars
from bivar.core.notes import Note, Option
from bivar.inputs.column import Column
from bivar.inputs.plain_labels import PlainLabels
from bivar.inputs.reading.cells.columns import Style
from bivar.inputs.reading.cells.kinds import NO_LABEL
from bivar.inputs.reading.cells.numbers import UndecidedError
from bivar.inputs.reading.grid.layout import Layout
from bivar.inputs.reading.grid.rows import Row, ask_about_row
from bivar.inputs.reading.options import ReadOptions
from bivar.inputs.reading.summaries.unhinted import SumSearch
from bivar.inputs.table import Table

if TYPE_CHECKING:
    import narwhals as nw

WHOLE_LABEL = r"^(?:0|-?[1-9][0-9]{0,17})$"  # 2007 is a number, but 007 is a code.


class TextTable(Table):
    """What short text, long text and sheets share: a layout, and the way to a column's style."""

    # Where the table is one file of several: the telling cells of a column in all of them.
    gather_cells: Callable[[str], Sequence[str]] | None = None

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.names = list(layout.positions)
        self.row_word = layout.row_word
        self._styles: dict[str, Style] = {}
        self._real: set[tuple[str, float]] = set()  # Sentinels that are data, by column.
        self._sums = SumSearch(len(layout.shape.numeric), len(self.names) > 2)

    @abstractmethod
    def telling_cells(self, name: str) -> Sequence[str]:
        """Return a column's cells in order, or enough of them to show how all are written."""

    @abstractmethod
    def locate(self, name: str, doubt: UndecidedError) -> tuple[str, str] | None:
        """Return the first cell of a column that is in doubt, and its place, as in "line 7"."""

    def numeric_names(self) -> list[str]:
        return self.layout.numeric_names()

    def style(self, name: str) -> Style:
        """Return how a column is written, or ask what its cells leave open.

        The first rows settle it if they can; or else the whole column, in every file.
        """
        if name not in self._styles:
            self._styles[name] = self._find_style(name)
        return self._styles[name]

    def require_data(self, column: Column, numbers: Array | range) -> None:
        """Ask about numbers, in these rows of a column, that may be no measurements."""
        self._require_no_sentinel(column, numbers)
        if not len(column) or column.clock:
            return
        find_unit, position = self.layout.auditor.find_unit, self.layout.positions[column.name]
        if self._sums.add(column.name, column.floats(), numbers, find_unit(position)):
            # A column that is not read may bear the sum out, where a rate beside it cannot.
            for position, values in self.layout.first_values.items():
                self._sums.add(position, values, self.layout.first_numbers, find_unit(position))
            if rows := [n for n in self._sums.find_rows() if n not in self.layout.options.keep]:
                raise ask_about_row(self.row_word, rows, "", "is the sum of the rows next to it")

    def _require_no_sentinel(self, column: Column, numbers: Array | range) -> None:
        """Ask about a value such as -999 that lies far below the column's first values."""
        found = (note.values["value"] for note in column.notes if note.code == "sentinel")
        if (sentinel := next(found, None)) is None or (column.name, sentinel) in self._real:
            return
        cells = self.layout.first_cells(column.name)
        first = self.layout.reader(column.name).exact(cells, self.style(column.name), str).floats()
        rows = np.asarray(numbers)[np.isclose(column.floats(), sentinel, rtol=1e-12)]
        is_kept = np.isin(rows, self.layout.options.keep).any()
        if is_kept or ((first < sentinel / 2) & ~np.isclose(first, sentinel, rtol=1e-12)).any():
            self._real.add((column.name, sentinel))
            return
        raise BivarError(
            f"At {self.row_word} {rows[0]}, {quoted(column.name)} has {sentinel:g}, far below its "
            "other values. If that marks a gap, add ",
            Option("missing", f"{sentinel:g}"),
            "; if it is data, give ",
            Option("keep", int(rows[0])),
            ".",
            code="ambiguous_cell",
            rows=rows[:1],
        )

    def _find_style(self, name: str) -> Style:
        reader = self.layout.reader(name)
        with suppress(UndecidedError):
            if (style := reader.style(self.layout.first_cells(name))).settled:
                return style
        found: Style | UndecidedError | None = None
        for gather in filter(None, (self.telling_cells, self.gather_cells)):
            try:
                if (found := reader.style(gather(name))).settled:
                    break
            except UndecidedError as doubt:
                if found is None or self.locate(name, doubt):  # Or another file will ask.
                    found = doubt
        if isinstance(found, UndecidedError):
            cell, place = self.locate(name, found) or (found.args[0], "its start")
            raise reader.question(found, cell, place)
        assert found is not None
        return found


class HeldTable(TextTable):
    """A table whose cells are all in memory."""

    row_numbers: Array

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._columns: dict[str, Column] = {}

    @abstractmethod
    def cells(self, name: str) -> list[str]:
        """Return one column's text, with no quotes or spaces around it."""

    def texts(self, name: str) -> list[str]:
        return list(map(str, self.cells(name)))

    def telling_cells(self, name: str) -> Sequence[str]:
        return self.cells(name)

    def locate(self, name: str, doubt: UndecidedError) -> tuple[str, str] | None:
        cells, pattern = self.cells(name), re.compile(doubt.pattern)
        found = (at for at, cell in enumerate(cells) if pattern.search(cell))
        return next(((cells[at], self._place(at)) for at in found), None)

    def column(self, name: str) -> Column:
        if name not in self._columns:
            column = self._read_column(name)
            self.require_data(column, self.row_numbers)
            self._columns[name] = column
        return self._columns[name]

    def plain_labels(self, name: str) -> PlainLabels:
        no_label = NO_LABEL.union(self.layout.options.missing)
        labels = [None if cell in no_label else str(cell) for cell in self.cells(name)]
        if all(re.match(WHOLE_LABEL, label) for label in set(labels) if label):
            return PlainLabels(name, [None if label is None else int(label) for label in labels])
        return PlainLabels(name, labels)

    def labels(self, name: str) -> "nw.Series[Any]":
        import narwhals as nw

        require_working_polars()
        values = self.plain_labels(name).values
        kind = nw.String() if any(isinstance(label, str) for label in values) else nw.Int64()
        return nw.new_series(name, values, kind, backend="polars")

    def _read_column(self, name: str) -> Column:
        return self.layout.reader(name).exact(self.cells(name), self.style(name), self._place)

    def _place(self, position: int) -> str:
        return f"{self.row_word} {self.row_numbers[position]}"


class SmallTable(HeldTable):
    """The table among some rows of a text or a sheet, held as text. Its numbers are exact."""

    def __init__(
        self,
        rows: Sequence[Row],
        options: ReadOptions,
        separator: str = "",
        row_word: str = "line",
        notes: Sequence[Note] = (),
    ) -> None:
        super().__init__(Layout(rows, options, separator, row_word))
        body = self.layout.body(rows)
        summaries = self.layout.auditor.audit(body.rows)
        self._rows = [row for row in body.rows if row.number not in summaries.numbers]
        self.row_numbers = np.array([row.number for row in self._rows], np.int64)
        skipped = self.layout.describe_skipped(body.skipped)
        self.notes = (*notes, *self.layout.notes, *summaries.notes, *skipped)

    def cells(self, name: str) -> list[str]:
        position = self.layout.positions[name]
        return [row.cell(position) for row in self._rows]
