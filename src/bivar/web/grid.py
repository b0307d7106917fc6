"""A file or pasted text as the grid of cells that the page edits."""

from contextlib import suppress

from pydantic import BaseModel, Field

from bivar.core.errors import BivarError
from bivar.inputs.choose import choose_pair
from bivar.inputs.column import Column
from bivar.inputs.reading import ReadOptions, SmallTable
from bivar.inputs.table import Table
from bivar.web import limits
from bivar.web.controls import in_page_terms
from bivar.web.data import CellTable, Data, require_modest, written


class Grid(BaseModel):
    """A table's outline and, unless it is too long to edit, its cells."""

    names: list[str]
    x: str = Field(description="A first choice of x.")
    y: str
    count: int
    notes: list[str] = Field(description="How it was read, where that was not obvious.")
    cells: list[list[str]] | None = Field(description="A list for each column.")
    rows: list[int] | None
    row_word: str


def grid_of(data: Data) -> Grid:
    """Read the data."""
    table = data.table()
    names, numbers = list(table.names), table.row_numbers
    if len(names) < 2:
        raise BivarError("A fit needs two columns, and this has one. Put x and y side by side.")
    count = len(table.labels(names[0]) if numbers is None else numbers)
    require_modest(count)
    try:
        x, y = choose_pair(table, None, None)
    except BivarError:  # The page shows its choice, and one click changes it.
        x, y, *_ = dict.fromkeys([*table.numeric_names(), *names])
    cells, rows, notes = None, None, [in_page_terms(note) for note in table.notes]
    if count <= limits.GRID_ROWS and count * len(names) <= limits.GRID_CELLS:
        numeric = table.numeric_names()
        cells = [_cells(table, name, name in numeric, data.options) for name in names]
        rows = [int(number) for number in (range(1, count + 1) if numbers is None else numbers)]
    outline = {"names": names, "x": x, "y": y, "count": count, "notes": notes}
    return Grid.model_validate(outline | {"cells": cells, "rows": rows, "row_word": table.row_word})


def _cells(table: Table, name: str, numeric: bool, options: ReadOptions) -> list[str]:
    """The cells as they were typed, unless they would mean something else apart from the file.

    Whether 1,234 is a thousand may have been settled by the separator, or by another column.
    """
    if isinstance(table, CellTable):
        return table.cells(name)
    if isinstance(table, SmallTable):
        typed = [str(cell) for cell in table.cells(name)]
    else:
        typed = ["" if label is None else str(label) for label in table.labels(name)]
    try:
        column = table.column(name) if numeric else None
    except BivarError:
        column = None  # The page names the cell at fault, if this column is ever chosen.
    if column is None:
        return typed
    with suppress(BivarError):
        if _same(CellTable({name: typed}, options).column(name), column):
            return typed
    try:
        return written(column, options)
    except OverflowError:  # Infinity, which is named in the same way.
        return typed


def _same(first: Column, second: Column) -> bool:
    missing = first.absent()
    if first.clock != second.clock or (missing != second.absent()).any():
        return False
    one, other = first.take(~missing), second.take(~missing)
    if other.values[:0].dtype.kind == "f" or one.unit != other.unit:
        return bool((one.floats() == other.floats()).all()) and other.values[:0].dtype.kind == "f"
    return bool((one.values[:] == other.values[:]).all())
