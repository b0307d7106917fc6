"""Polars divides a chunk into cells, where it is sure to do so as a small file's reader would."""

from contextlib import suppress

import numpy as np
import polars as pl

from bivar.core.arithmetic import Array
from bivar.inputs.reading.grid.footer import TOTAL
from bivar.inputs.reading.grid.layout import Layout
from bivar.inputs.reading.grid.rows import COMMENT_MARK
from bivar.inputs.reading.long.chunks import Chunk

_USUAL_MARKERS = ["NA", "N/A", "n/a", "#N/A", "null", "NULL"]
_NOT_DATA = rf'{TOTAL}|^(?:{COMMENT_MARK})|^"'


def plain_frame(
    chunk: Chunk, layout: Layout, types: dict[int, pl.DataType]
) -> tuple[pl.DataFrame, Array | range] | None:
    """A chunk's cells and the numbers of its rows; None if any line is more than plain or blank.

    The columns at the positions in `types` are numbers, if all of them parse. The rest are text.
    """
    if b'"' in chunk.content and f'{layout.separator} "'.encode() in chunk.content:
        return None  # Polars sees no quotation after a space.
    floats: dict[int, pl.DataType] = {position: pl.Float64() for position in types}
    for attempt in (types, floats, {}):
        if attempt is floats and (floats == types or _has_long_integers(chunk)):
            continue
        with suppress(pl.exceptions.PolarsError):
            frame = _divided(chunk, layout, attempt)
            if len(frame) != len(chunk.numbers) or _has_other_rows(frame, layout):
                return None
            if not any(np.isinf(frame.to_series(i).to_numpy()).any() for i in attempt):
                return _without_blank_rows(frame, chunk)
    return None


def _divided(chunk: Chunk, layout: Layout, types: dict[int, pl.DataType]) -> pl.DataFrame:
    content, separator = chunk.content, layout.separator
    if separator == " ":
        content = _single_spaced(content, layout.width)
    # Every column is read, because Polars sees a row with too many cells only then.
    schema = {str(position): types.get(position, pl.String()) for position in range(layout.width)}
    has_markers = bool(types) and (b"N" in content or b"n" in content)
    # Polars takes the width from the first row, so one of the right width may have to go first.
    is_padded = content.count(separator.encode(), 0, content.find(b"\n")) != layout.width - 1
    frame = pl.read_csv(
        separator.encode() * (layout.width - 1) + b"\n" + content if is_padded else content,
        separator=separator,
        schema=schema,
        has_header=False,
        null_values=_USUAL_MARKERS if has_markers else None,
    )
    return frame.slice(int(is_padded)).rechunk()


def _single_spaced(content: bytes, width: int) -> bytes:
    lines = pl.Series([content.decode()]).str.split("\n").explode().head(-1)
    words = lines.str.extract_all(r"[^ \t\r]+")
    if not words.list.len().is_in([0, width]).all():
        raise pl.exceptions.ShapeError("Where a row has other cells, their places matter.")
    return f"{words.list.join(' ').str.join(chr(10)).item()}\n".encode()


def _has_other_rows(frame: pl.DataFrame, layout: Layout) -> bool:
    """Whether there may be a comment, a total or the header again."""
    # A total's label is the first cell that is filled, which under a group's name is the second.
    for position in {0, *list(layout.positions.values())[:2]}:
        if (cells := frame.to_series(position)).dtype == pl.String:
            cells = cells.str.strip_chars()
            names = list(filter(None, (layout.header or [])[position : position + 1]))
            if (
                cells.str.contains(_NOT_DATA)
                | cells.is_in(pl.Series(names, dtype=pl.String).implode())
            ).any():
                return True
    return False


def _without_blank_rows(frame: pl.DataFrame, chunk: Chunk) -> tuple[pl.DataFrame, Array | range]:
    if not all(frame.null_count().row(0)):
        return frame, chunk.numbers
    lines = pl.Series([chunk.content.decode()]).str.split("\n").explode().head(-1)
    filled = lines.str.contains(r'[^\s,;|"]')
    return frame.filter(filled), filled.arg_true().cast(pl.Int64).to_numpy() + chunk.numbers.start


def _has_long_integers(chunk: Chunk) -> bool:
    """Whether floats would lose the last digits of a whole number."""
    return bool(pl.Series([chunk.content.decode()]).str.contains(r"[^.0-9][0-9]{16}").item())
