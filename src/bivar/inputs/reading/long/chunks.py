"""A long text as chunks of whole rows, in UTF-8 and with LF or CRLF line ends."""

import codecs
import gzip
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from itertools import pairwise
from typing import BinaryIO, NamedTuple, Protocol

import numpy as np

from bivar.core.errors import BivarError, quoted
from bivar.core.notes import Note
from bivar.core.structs import struct
from bivar.inputs.reading.limits import EDGE_ROWS, LONGEST_LINE, MEGABYTE
from bivar.inputs.reading.text.encodings import decode, refuse_encoding
from bivar.inputs.reading.text.separators import refuse_long_line, split_lines, unify_line_ends

CHUNK_BYTES = 8 * MEGABYTE


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Chunk(NamedTuple):
    """Whole lines."""

    content: bytes
    numbers: range  # Of its lines.
    share: float  # Of the input, up to its end.
    is_first: bool
    is_last: bool
    notes: tuple[Note, ...]

    def lines(self) -> list[str]:
        return split_lines(self.content.decode(), self.numbers.start)[: len(self.numbers)]


@struct
class Source:
    """Bytes that can be read again from the start: a file, or an upload."""

    name: str
    size: int
    open_raw: Callable[[], BinaryIO]
    encoding: str | None = None
    span: range | None = None  # The lines that are wanted, if not all.

    @contextmanager
    def open_stream(self) -> Iterator[tuple[Readable, Callable[[], float]]]:
        """The content, unpacked if it is gzip, and a function that tells the share read so far."""
        try:
            with self.open_raw() as raw:
                is_packed = raw.read(2) == b"\x1f\x8b"
                raw.seek(0)
                stream = gzip.GzipFile(fileobj=raw) if is_packed else raw
                yield stream, lambda: raw.tell() / max(self.size, 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise BivarError(
                f"Cannot unpack {self.name} ({quoted(error)}). Copy or pack it again."
            ) from None
        except OSError as error:
            raise BivarError(f"Cannot read {self.name}: {error.strerror}.") from None

    def chunks(self) -> Iterator[Chunk]:
        """The first and last chunks are the rows among which a header and a footer are sought."""
        number = first = self.span.start if self.span else 1
        for piece, share, is_last in self._cut_pieces():
            if (place := _find_long_line(piece, LONGEST_LINE)) >= 0:
                raise refuse_long_line(number + piece.count(b"\n", 0, place))
            ends = [_after_first_rows(piece)] if number == first else []
            if is_last:
                tail = _before_last_rows(piece)
                ends = [*ends, tail] if tail > max(ends, default=0) else []
            for start, end in pairwise([0, *ends, len(piece)]):
                if start < end:
                    content, notes = self._tidy(piece[start:end])
                    numbers = range(number, number + count_byte(content, "\n"))
                    closes = is_last and end == len(piece)
                    yield Chunk(content, numbers, share, number == first, closes, notes)
                    number = numbers.stop

    def _cut_pieces(self) -> Iterator[tuple[bytes, float, bool]]:
        """Whole rows, the share read, and whether they are the last, which are never few."""
        waiting: deque[tuple[bytes, float, bool]] = deque()
        rest = b""
        for block, share in self._within_span(self._list_blocks()):
            # A line that is too long is not held back, so that it is refused at once.
            end = block.rfind(b"\n", -LONGEST_LINE) + 1 or len(block)
            piece = rest + block[:end]  # No copy, where a block is whole lines.
            whole = _outside_quotes(piece, len(piece))
            rest = piece[whole:] + block[end:]
            waiting.append((piece[:whole], share, False))
            if len(waiting) > 2:
                yield waiting.popleft()
        yield b"".join([*(piece for piece, _, _ in waiting), rest]), 1.0, True

    def _list_blocks(self) -> Iterator[tuple[bytes, float]]:
        """Blocks in which a byte below 128 is ASCII and lines end in LF."""
        with self.open_stream() as (stream, share):
            block = _read_block(stream)
            is_wide = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            encoding = self.encoding or ("utf_16" if is_wide else None)
            decoder = codecs.getincrementaldecoder(encoding)() if encoding else None
            returns = b""
            while block:
                try:
                    block = returns + (decoder.decode(block).encode() if decoder else block)
                except UnicodeError:
                    raise refuse_encoding(self.name, encoding) from None
                whole = block.rstrip(b"\r")  # The LF may be in the next block.
                returns = block[len(whole) :][:2]
                if b"\r" in whole and _has_lone_return(whole):
                    whole = unify_line_ends(whole.decode("latin_1")).encode("latin_1")
                if whole:
                    yield whole, share()
                block = _read_block(stream)

    def _within_span(self, blocks: Iterator[tuple[bytes, float]]) -> Iterator[tuple[bytes, float]]:
        if self.span is None:
            yield from blocks
            return
        number = 1  # Of the line in which the block starts.
        for block, share in blocks:
            lines = block.splitlines(keepends=True)
            wanted = lines[max(0, self.span.start - number) : max(0, self.span.stop - number)]
            number += block.count(b"\n")
            if wanted:
                yield b"".join(wanted), share

    def _tidy(self, piece: bytes) -> tuple[bytes, tuple[Note, ...]]:
        notes: tuple[Note, ...] = ()
        if not piece.isascii() or b"\0" in piece:
            text, notes = decode(piece, self.name)
            piece = text.encode()
        return piece if piece.endswith(b"\n") else piece.rstrip(b"\x1a") + b"\n", notes


def _read_block(stream: Readable) -> bytes:
    """About CHUNK_BYTES: up to the end of a line, where it is cheap to look ahead for one."""
    if not isinstance(stream, BufferedReader):
        return stream.read(CHUNK_BYTES)
    start = stream.tell()
    stream.seek(start + CHUNK_BYTES)
    more = len(stream.readline(CHUNK_BYTES))
    stream.seek(start)
    return stream.read(CHUNK_BYTES + more)


def count_byte(content: bytes, character: str) -> int:
    """As bytes.count, but several times as fast."""
    return int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord(character)))


def _has_lone_return(content: bytes) -> bool:
    codes = np.frombuffer(content, np.uint8)
    return bool(((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))).any())


def _after_first_rows(content: bytes) -> int:
    end = 0
    for _ in range(EDGE_ROWS):
        end = content.find(b"\n", end) + 1 or end
    return _outside_quotes(content, end)


def _before_last_rows(content: bytes) -> int:
    end = len(content)
    for _ in range(EDGE_ROWS + 1):
        end = max(content.rfind(b"\n", 0, end), 0)
    return end and _outside_quotes(content, end + 1)


def _outside_quotes(content: bytes, end: int) -> int:
    """This start of a line or, if it is inside a quoted cell, the start of that cell's row."""
    if b'"' not in content or count_byte(content[:end], '"') % 2 == 0:
        return end
    start = end
    for _ in range(EDGE_ROWS):
        stop, start = start, content.rfind(b"\n", 0, max(start - 1, 0)) + 1
        if content.count(b'"', start, stop) % 2:
            return start or end
    return end  # A stray mark, such as that of 5".


def _find_long_line(content: bytes, limit: int) -> int:
    """Where the first line that is longer than this starts, or -1."""
    start = 0
    while start + limit < len(content):
        if (end := content.rfind(b"\n", start, start + limit + 1)) < 0:
            return start
        start = end + 1
    return -1
