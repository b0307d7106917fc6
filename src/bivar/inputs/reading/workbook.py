"""Excel and OpenDocument workbooks."""

import zlib
from collections.abc import Sequence
from datetime import timedelta
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from python_calamine import CellError as SheetError

from bivar.core.errors import BivarError, quoted, suggestion
from bivar.inputs.reading.cells.numbers import Stored
from bivar.inputs.reading.extent import require_modest, require_span
from bivar.inputs.reading.grid.rows import Row
from bivar.inputs.reading.grid.table import SmallTable
from bivar.inputs.reading.options import ReadOptions
from bivar.inputs.reading.text.pasted import sideways_table
from bivar.inputs.reading.text.short import text_table


def workbook_table(content: bytes, options: ReadOptions, name: str) -> SmallTable:
    """The table on the chosen sheet, or else on the first that has two columns of numbers."""
    try:
        if content.startswith(b"PK"):
            require_modest(ZipFile(BytesIO(content)))
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        if options.sheet is not None:
            return _sheet_table(book, _find_sheet(book.sheet_names, options.sheet), options)
        return _first_table(book, options)
    except (CalamineError, BadZipFile, zlib.error, NotImplementedError, RuntimeError) as error:
        raise BivarError(
            f"Cannot read {name} as a workbook ({quoted(error)}). Unpack it if it is an archive, "
            "or save it again without a password, as xlsx or CSV."
        ) from None


def _find_sheet(sheets: list[str], wanted: str | int) -> str:
    key = str(wanted).strip().casefold()
    by_position = {str(position): sheet for position, sheet in enumerate(sheets, 1)}
    by_name = {sheet.strip().casefold(): sheet for sheet in sheets}
    known = by_name | by_position if isinstance(wanted, int) else by_position | by_name
    if key not in known:
        raise BivarError(
            f"There is no sheet {quoted(wanted)}.{suggestion(key, sheets)} "
            f"The sheets are {', '.join(map(quoted, sheets))}."
        )
    return known[key]


def _first_table(book: CalamineWorkbook, options: ReadOptions) -> SmallTable:
    tables, errors = [], []
    for sheet in book.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            try:
                tables.append(_sheet_table(book, sheet.name, options))
            except BivarError as error:
                errors.append(error)
                continue
            if (
                len(tables[-1].numeric_names()) > 1
                and len(tables[-1].cells(tables[-1].names[0])) > 1
            ):
                return tables[-1]
    if tables:
        return tables[0]
    raise errors[0] if errors else BivarError("No sheet is visible. Choose one with --sheet.")


def _sheet_table(book: CalamineWorkbook, sheet: str, options: ReadOptions) -> SmallTable:
    grid = book.get_sheet_by_name(sheet, load_merged_cells=False)
    require_span(grid.height, grid.width)
    values: Sequence[Sequence[object]] = grid.to_python(preserve_errors=True)
    start = grid.start[0] + 1 if grid.start else 1
    rows = [Row(number, list(map(_text, row))) for number, row in enumerate(values, start)]
    count = len(book.sheet_names)
    notes = [f"sheet {quoted(sheet)} of {count} (--sheet picks another)"] * (count > 1)
    if grid.width == 1:  # A CSV that was opened with the wrong separator, and saved.
        return text_table("\n" * (start - 1) + "\n".join(row.cells[0] for row in rows), options)
    sideways = sideways_table(rows, options, notes)
    return sideways or SmallTable(rows, options, row_word="row", notes=notes)


def _text(value: object) -> str:
    """A cell as it would be typed. A number is the shortest decimal that gives its float."""
    if isinstance(value, float):
        return Stored(repr(value).removesuffix(".0"))
    if isinstance(value, timedelta) and value < timedelta(0):
        return f"-{-value}"
    return value.value if isinstance(value, SheetError) else str(value).strip()
