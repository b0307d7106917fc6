"""Lines of text to rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from bivar.core.errors import BivarError
from bivar.core.notes import Note
from bivar.core.structs import struct
from bivar.inputs.reading.cells.kinds import (
    NUMBER,
    TEXT,
    VALUES,
    classify_cell,
    classify_cells,
    count_values,
    is_bound,
)
from bivar.inputs.reading.grid.rows import Row, spread
from bivar.inputs.reading.limits import LONGEST_LINE, MOST_COLUMNS
from bivar.inputs.reading.text.aligned import Aligned, split_words

if TYPE_CHECKING:
    from _csv import Reader

_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_DECLARATION = re.compile(r'"?sep=([^\w"])"?[,;\t]*', re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_NOT_ALIGNED = re.compile(r"\t|\s[;|,]")
_QUOTED = re.compile(r'(?<![^,;\t|\n])"(?:[^"]|"")*+"(?![^,;\t|\n])')
_CLOSE_CALL = 0.8  # Of the best separator's score.

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


@struct
class Delimited:
    """Cells between separators, quoted where they hold one."""

    separator: str

    @property
    def notes(self) -> tuple[Note, ...]:
        name = _NAMES.get(self.separator, repr(self.separator))
        return (
            ()
            if self.separator == ","
            else (Note("separator", f"separated by {name}", separator=self.separator),)
        )

    def rows(self, lines: Sequence[str], start: int = 1) -> Iterator[Row]:
        """The rows of lines that are numbered from `start`."""
        reader = self._read(lines)
        done = 0
        try:
            for cells in reader:
                if reader.line_num > done + 1:
                    self._require_closed(cells, lines[done : reader.line_num])
                if self.separator == "|":
                    cells = _strip_markdown(cells)
                yield Row(
                    start + done, [cell.strip() for cell in cells], height=reader.line_num - done
                )
                done = reader.line_num
        except csv.Error:
            raise BivarError(
                f'At line {start + done}, a quotation mark (") opens a cell that takes in the '
                "rows after it. Close or remove it."
            ) from None

    def _read(self, lines: Sequence[str], strict: bool = False) -> "Reader":
        ended = (line + "\n" for line in lines)
        return csv.reader(ended, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _require_closed(self, cells: Sequence[str], lines: Sequence[str]) -> None:
        """A row of several lines may hold numbers if it is valid CSV, and not ditto marks."""
        for cell in cells:
            inner = (map(str.strip, line.split(self.separator)) for line in cell.split("\n"))
            if "\n" in cell and any(count_values(classify_cells(line)) > 1 for line in inner):
                if cell.startswith(self.separator):
                    raise csv.Error
                next(self._read(lines, strict=True))


def find_splitter(lines: Sequence[str]) -> Delimited | Aligned:
    """The way to divide a file's first lines that yields its table of numbers."""
    if declared := find_declared(lines[0]):
        return declared
    if '"' in (text := "\n".join(lines)):  # What a quoted cell holds is no evidence.
        lines = _QUOTED.sub(lambda cell: '"a"' if "\n" in cell[0] else cell[0], text).split("\n")
    numbered = [line for line in lines if _DIGIT.search(line) and not line.startswith("#")]
    sample = spread(numbered or lines, min(100, 1 + 100_000 // (1 + max(map(len, lines)))))
    wordy = [line for line in lines[:100] if not _DIGIT.search(line)]
    scores = {separator: _score(sample, wordy, separator) for separator in [*_NAMES, " "]}
    # In a close call the rarer mark wins, since commas and spaces also stand inside cells.
    if not (best := max(scores.values())):
        return Delimited(next((mark for mark in "\t;|" if mark in sample[-1]), ","))
    separator = next(mark for mark, score in scores.items() if score >= _CLOSE_CALL * best)
    if separator == " " or (separator == "\t" and _is_padded_with_tabs(lines)):
        return Aligned.of(lines)
    return Delimited(separator)


def find_declared(line: str) -> Delimited | None:
    """Return the separator that a first line such as sep=; declares."""
    declared = _DECLARATION.fullmatch(line)
    return Delimited(declared[1]) if declared else None


def split_lines(text: str, start: int = 1) -> list[str]:
    """The lines of a text, whatever ends them. Refuses one that is too long or too wide."""
    lines = unify_line_ends(text).split("\n")
    if max(map(len, lines)) > MOST_COLUMNS:
        for number, line in enumerate(lines, start):
            if len(line) > LONGEST_LINE:
                raise refuse_long_line(number)
            if max(map(line.count, _NAMES)) >= MOST_COLUMNS or len(line.split()) > MOST_COLUMNS:
                raise BivarError(
                    f"Line {number} has more than {MOST_COLUMNS:,} columns, which is the limit. "
                    "Put each variable in a column, and each pair on a line of its own."
                )
    return lines


def refuse_long_line(number: int) -> BivarError:
    return BivarError(
        f"Line {number} is longer than the limit of {LONGEST_LINE:,} characters. "
        "Put each pair on a line of its own."
    )


def unify_line_ends(text: str) -> str:
    """Every line end as LF. CR CR LF is one, as careless programs write it on Windows."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _divide(lines: Sequence[str], separator: str) -> list[list[str]]:
    """The cells of those lines that this separator could be dividing."""
    if separator == " ":
        return [split_words(line) for line in lines if not _NOT_ALIGNED.search(line)]
    divided = (line for line in lines if separator in line)
    rows = (csv.reader([line], delimiter=separator, skipinitialspace=True) for line in divided)
    return [[cell.strip() for cell in next(row)] for row in rows]


def _score(lines: Sequence[str], wordy: Sequence[str], separator: str) -> float:
    """The digits that end up in numbers, in rows of one width.

    A row's only number counts for less. A line of words as wide, a likely header, adds weight.
    """
    digits: Counter[int] = Counter()
    for cells in _divide(lines, separator):
        values = [cell for cell in cells if classify_cell(cell) in VALUES or is_bound(cell)]
        if len(cells) > 1:
            digits[len(cells)] += len(_DIGIT.findall("".join(values))) * min(len(values), 2)
    headers = set(map(len, _divide(wordy, separator)))
    return max((n * (1.5 if width in headers else 1) for width, n in digits.items()), default=0)


def _is_padded_with_tabs(lines: Sequence[str]) -> bool:
    """Whether tabs and spaces only line the columns up, so that two tabs are no empty cell."""
    block = list(takewhile(str.strip, reversed("\n".join(lines).rstrip().split("\n"))))
    by_tabs = {line.rstrip().count("\t") for line in block}
    is_mixed = len(by_tabs) > 1 or all(map(_has_spaced_numbers, block[:-1] or block))
    return is_mixed and len({len(split_words(line)) for line in block}) == 1


def _has_spaced_numbers(line: str) -> bool:
    """Whether there are several numbers between two tabs, as when a table is typed by hand."""
    cells = (cell for cell in line.split("\t") if classify_cell(cell.strip()) == TEXT)
    kinds = (classify_cells(split_words(cell)) for cell in cells)
    return any(len(words) > 1 and set(words) == {NUMBER} for words in kinds)


def _strip_markdown(cells: list[str]) -> list[str]:
    if "--" in (line := "".join(cells)) and not line.strip("-=:+ "):  # The rule under a header.
        return []
    return [re.sub(r"^\s*(\*\*|`)([^*`]+)\1\s*$", r"\2", cell) for cell in cells]
