"""A path, an upload or pasted text goes to the reader for what it holds, whatever its name."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path

from bivar.core.errors import BivarError, quoted, suggestion
from bivar.core.files import FilePath, find_inputs, resolve_path
from bivar.core.notes import Option
from bivar.inputs.reading import limits
from bivar.inputs.reading.grid.rows import Row
from bivar.inputs.reading.long.chunks import Source
from bivar.inputs.reading.options import DEFAULTS, ReadOptions
from bivar.inputs.reading.stats_files import StatsTable, find_kind
from bivar.inputs.reading.text.encodings import decode
from bivar.inputs.reading.text.short import read_short_text, split_text
from bivar.inputs.table import Table

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_file(path: str | Path, options: ReadOptions = DEFAULTS) -> Table:
    """Return the table in a file, or in all the files that a pattern such as "*.csv" matches."""
    name = quoted(path, limit=200)
    with _explain_failure(name):
        file = resolve_path(path)
        paths = find_inputs(path)
        if file.is_dir():
            raise BivarError(f"{name} is a folder. Give a file, or a pattern such as '*.csv'.")
        if file.is_file():
            return _read(Source(name, file.stat().st_size, lambda: file.open("rb")), options, file)
        if file.exists():  # A pipe can be read only once.
            with file.open("rb") as pipe:
                return read_bytes(pipe.read() if file.is_fifo() else b"", options, name)
        return _read_matches(Path(path), paths, options)


def read_bytes(content: bytes, options: ReadOptions = DEFAULTS, name: str = "the input") -> Table:
    """Return the table in the bytes of a file of any kind."""
    return _read(Source(name, len(content), partial(BytesIO, content)), options)


def read_uploads(uploads: Sequence[tuple[str, bytes]], options: ReadOptions = DEFAULTS) -> Table:
    """Return the one table that some files make, each given by its name and its bytes."""
    from bivar.inputs.reading.several import File, SeveralFiles

    files = [
        File(name, len(content), partial(read_bytes, content, options, quoted(name, limit=200)))
        for name, content in uploads
    ]
    return files[0].read() if len(files) == 1 else SeveralFiles(files)


def read_text(text: str, options: ReadOptions = DEFAULTS) -> Table:
    """Return the table in pasted text."""
    if len(text) > limits.EXACT_BYTES:
        return read_bytes(text.encode(errors="replace"), replace(options, encoding=None))
    return read_short_text(text, options)


def read_rows(content: bytes, name: str, options: ReadOptions = DEFAULTS) -> list[Row]:
    """Return every row of a small text or sheet, whatever it holds, as a roster's are read."""
    if len(content) > limits.EXACT_BYTES:
        raise BivarError(
            f"Cannot read {name}: it is over {limits.EXACT_BYTES // limits.MEGABYTE} MB. "
            "Save only the columns that are needed."
        )
    if content.startswith(_WORKBOOKS):
        from bivar.inputs.reading.workbooks.book import read_sheet_rows

        return read_sheet_rows(content, name, options.sheet)
    return split_text(decode(content, name, options.encoding)[0])


def read_two_way(source: FilePath | bytes, options: ReadOptions = DEFAULTS) -> Table:
    """Return a two-way frequency table, from a path or from bytes, as x, y and "count"."""
    from bivar.inputs.reading.two_way import unfold_two_way

    if isinstance(source, bytes):
        return unfold_two_way(read_rows(source, "the input", options), options)
    name = quoted(source, limit=200)
    find_inputs(source)
    with _explain_failure(name), resolve_path(source).open("rb") as file:
        return unfold_two_way(read_rows(file.read(limits.EXACT_BYTES + 1), name, options), options)


def sheet_names(content: bytes) -> list[str]:
    """Return the names of a workbook's visible sheets; none if the content is no workbook."""
    if not content.startswith(_WORKBOOKS):
        return []
    from bivar.inputs.reading.workbooks.book import list_sheets

    return list_sheets(content)


@contextmanager
def _explain_failure(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BivarError(f"Cannot read {name}: {error.strerror}.") from None


def _read(source: Source, options: ReadOptions, file: Path | None = None) -> Table:
    with source.open_stream() as (stream, share):
        start = stream.read(limits.EXACT_BYTES + 1)
        if start.startswith(_WORKBOOKS):
            from bivar.inputs.reading.workbooks.book import read_workbook

            content = start + stream.read(limits.MOST_WORKBOOK_BYTES)
            return read_workbook(content, options, source.name)
        if kind := find_kind(start):
            return StatsTable(start + stream.read(-1), kind, options, source.name)
        size = len(start) / max(share(), 1e-12)  # Once unpacked, if the rest is like the start.
    if options.sheet is not None:
        problem = f"{source.name} is not a workbook, so it has no sheets. Leave out "
        raise BivarError(problem, Option("sheet"), ".")
    if start.startswith(b"PAR1"):
        from bivar.inputs.reading.parquet import ParquetTable

        if file:
            return ParquetTable(file, options, source.name)
        with source.open_raw() as raw:
            return ParquetTable(raw.read(), options, source.name)
    if len(start) <= limits.EXACT_BYTES:
        text, notes = decode(start, source.name, options.encoding)
        return read_short_text(text, options, notes)
    source = replace(source, encoding=options.encoding)
    first = next(source.chunks())
    first.lines()  # Before Polars loads, so that a refusal is quick.
    from bivar.inputs.reading.long.table import LongText

    return LongText(source, first, options, large=size > limits.LARGE_BYTES)


def _read_matches(pattern: Path, paths: list[Path], options: ReadOptions) -> Table:
    if not paths:
        beside = [path.name for path in pattern.parent.glob("*")]
        raise BivarError(
            f"There is no file {quoted(pattern, limit=200)}.{suggestion(pattern.name, beside)}"
        )
    if len(paths) == 1:
        return read_file(paths[0], options)
    from bivar.inputs.reading.several import File, SeveralFiles

    folder = os.path.commonpath(paths)
    files = [
        File(str(path.relative_to(folder)), path.stat().st_size, partial(read_file, path, options))
        for path in paths
    ]
    return SeveralFiles(files)
