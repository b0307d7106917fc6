"""Excel and OpenDocument workbooks."""

import re
from collections.abc import Sequence
from datetime import timedelta
from io import BytesIO
from zipfile import BadZipFile, ZipFile
from zlib import error as DamagedStream  # noqa: N812

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from python_calamine import CellError as SheetError

from bivar.core.errors import BivarError, quoted, suggestion
from bivar.inputs.reading.limits import MEGABYTE, MOST_WORKBOOK_BYTES, MOST_WORKBOOK_CELLS
from bivar.inputs.reading.numbers import Stored
from bivar.inputs.reading.options import ReadOptions
from bivar.inputs.reading.pasted import sideways_table
from bivar.inputs.reading.rows import Row
from bivar.inputs.reading.small import SmallTable
from bivar.inputs.reading.text import text_table

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def workbook_table(content: bytes, options: ReadOptions, name: str) -> SmallTable:
    """The table on the chosen sheet, or else on the first that has two columns of numbers."""
    try:
        if content.startswith(b"PK"):
            _require_modest(ZipFile(BytesIO(content)), name)
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        if options.sheet is not None:
            return _sheet_table(book, _find_sheet(book.sheet_names, options.sheet), options)
        return _first_table(book, options)
    except (CalamineError, BadZipFile, DamagedStream, NotImplementedError, RuntimeError) as error:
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


def _require_modest(archive: ZipFile, name: str) -> None:
    """Refuse a workbook that would fill the memory: by its size, or by one far-flung cell."""
    if sum(member.file_size for member in archive.infolist()) > MOST_WORKBOOK_BYTES:
        raise BivarError(
            f"{name} unpacks to more than the limit of {MOST_WORKBOOK_BYTES // MEGABYTE} MB. "
            "Save the sheet as CSV, which has no limit."
        )
    for member in archive.namelist():
        if "worksheets/" in member and member.endswith(".xml"):
            rows = columns = 0
            for match in _FILLED_CELL.finditer(archive.read(member)):
                rows, columns = max(rows, int(match[2])), max(columns, _column_number(match[1]))
            if rows * columns > MOST_WORKBOOK_CELLS:
                raise BivarError(
                    f"A sheet of {name} spans {rows:,} rows and {columns:,} columns, more than the "
                    f"limit of {MOST_WORKBOOK_CELLS:,} cells. Delete the cells far from the table, "
                    "or save the sheet as CSV."
                )


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
