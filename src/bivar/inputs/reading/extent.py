"""A workbook's size, found before it is opened.

A sheet is loaded as a full rectangle, so one far-flung cell in a tiny file can fill the memory.
"""

import re
from zipfile import ZipFile

from bivar.core.errors import BivarError
from bivar.inputs.reading.limits import MEGABYTE, MOST_WORKBOOK_BYTES, MOST_WORKBOOK_CELLS

_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,18})"')


def require_modest(archive: ZipFile) -> None:
    """Refuse an xlsx or ODS file that unpacks to too much, or has a sheet that spans too much."""
    if sum(member.file_size for member in archive.infolist()) > MOST_WORKBOOK_BYTES:
        raise BivarError(
            f"The workbook unpacks to more than the limit of {MOST_WORKBOOK_BYTES // MEGABYTE} MB. "
            "Save the sheet as CSV, which has no limit."
        )
    for member in archive.namelist():
        if member == "content.xml":
            _check_ods(archive.read(member))
        elif "worksheets/" in member and member.endswith(".xml"):
            _check_xlsx(archive.read(member))


def require_span(rows: int, columns: int) -> None:
    """Refuse a sheet whose cells lie too far apart."""
    if rows * columns > MOST_WORKBOOK_CELLS:
        raise BivarError(
            f"A sheet spans {rows:,} rows and {columns:,} columns, more than the limit of "
            f"{MOST_WORKBOOK_CELLS:,} cells. Delete those far from the table, or save it as CSV."
        )


def _check_xlsx(sheet: bytes) -> None:
    rows, columns = 0, {b"A"}
    for cell in _XLSX_CELL.finditer(sheet):
        rows = max(rows, int(cell[2]))
        columns.add(cell[1])
    last = max(columns, key=lambda letters: (len(letters), letters))
    require_span(rows, sum((code - 64) * 26**place for place, code in enumerate(last[::-1])))


def _check_ods(sheets: bytes) -> None:
    row = column = widest = 0
    for tag in _ODS_TAG.finditer(sheets):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            row = widest = 0
        elif tag[1] == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in tag[2] or b"formula" in tag[2]:
                widest = max(widest, column)
                require_span(row, widest)
