"""Text that is short enough to be read exactly."""

import re

from charset_normalizer import from_bytes

from bivar.core.errors import BivarError
from bivar.inputs.reading.grid.rows import Row
from bivar.inputs.reading.grid.table import SmallTable
from bivar.inputs.reading.limits import EDGE_ROWS
from bivar.inputs.reading.options import ReadOptions
from bivar.inputs.reading.text.aligned import words_of
from bivar.inputs.reading.text.pasted import pasted_table, sideways_table
from bivar.inputs.reading.text.separators import find_splitter, lines_of

_NO_BREAK_SPACE = re.compile(r"(?<!\d)\xa0|\xa0(?!\d{3}\b)")  # But for one between thousands.
_QUOTED_LINE = re.compile(r'"(?:[^"]|"")*+"')
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(content: bytes, name: str) -> str:
    """Bytes as text, without byte-order marks: files that were joined have one each."""
    # With no sample to judge by, the library takes the first of the encodings that fits.
    match = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    text = str(match).rstrip("\0\x1a").replace("\ufeff", "")
    if match is None or 50 * text.count("\0") > len(text):  # Binary.
        raise BivarError(
            f"Cannot read {name}: it is not a workbook, Parquet, or text in UTF-8, UTF-16 or "
            "Windows-1252. Save it as CSV in UTF-8."
        )
    return text


def text_table(text: str, options: ReadOptions) -> SmallTable:
    """The table in a text, whichever way it is laid out."""
    text = _NO_BREAK_SPACE.sub(" ", text) if "\xa0" in text else text
    lines = lines_of(text.lstrip("\ufeff"))
    if all(_QUOTED_LINE.fullmatch(line) for line in lines if line):  # A sheet with one column.
        lines = [line[1:-1].replace('""', '"') for line in lines]
    if table := pasted_table(lines, options):
        return table
    splitter = find_splitter(lines[:EDGE_ROWS])
    rows = list(splitter.rows(lines))
    unaligned = rows
    if splitter.separator == " " and len(rows) < 50:
        unaligned = [Row(number, words_of(line)) for number, line in enumerate(lines, 1)]
    sideways = sideways_table(unaligned, options, splitter.notes)
    return sideways or SmallTable(rows, options, splitter.separator, notes=splitter.notes)
