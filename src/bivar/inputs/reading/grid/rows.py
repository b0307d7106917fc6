"""A row of cells, and the shape that the rows of a table share."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from bivar.core.errors import BivarError, quoted
from bivar.core.notes import Option
from bivar.core.structs import struct
from bivar.inputs.reading.cells.kinds import (
    TEXT,
    VALUES,
    classify_cell,
    classify_cells,
    count_values,
    is_bound,
)

Item = TypeVar("Item")

COMMENT_MARK = r"#+|//"
_COMMENT = re.compile(COMMENT_MARK)
YEAR = re.compile(r"(?:1[89]|20)\d\d")
_SHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/?A|#{3,}")


class Row(NamedTuple):
    """Cells without the spaces around them, and the number by which the user finds them."""

    number: int
    cells: list[str]
    doubt: str = ""  # Why the cells may be in the wrong columns, as the end of a sentence.
    height: int = 1  # The lines that it takes up, if a quoted cell has several.

    @property
    def first(self) -> str:
        """The first cell that is not empty."""
        return next(filter(None, self.cells), "")

    @property
    def is_comment(self) -> bool:
        """Whether the row starts with a comment mark, as #N/A and #DIV/0! only seem to."""
        start = self.cells[0] if self.cells else ""
        if not _COMMENT.match(start):
            return False
        return not (_SHEET_ERROR.fullmatch(start) and len(self.cells) > 1)

    def cell(self, position: int) -> str:
        """Return one cell. A row that stops short has empty ones."""
        return self.cells[position] if position < len(self.cells) else ""

    def gap_after(self, above: "Row") -> int:
        """Return the number of lines between an earlier row and this one."""
        return self.number - above.number - above.height

    def repeats(self, names: Sequence[str] | None) -> bool:
        """Whether the row is a header again, or differs from it only in its years."""
        if names is None or len(names) != len(self.cells):
            return False
        pairs = (pair for pair in zip(self.cells, names, strict=True) if pair[0] != pair[1])
        return all(YEAR.fullmatch(cell) for pair in pairs for cell in pair)

    def strip_comment_mark(self) -> "Row":
        """The row without its comment mark, which in "# of days" is part of a name."""
        first, *rest = self.cells
        if first.startswith("# of "):
            return self
        return self._replace(cells=[_COMMENT.sub("", first, count=1).strip(), *rest])


@struct
class Shape:
    """Where the usual row of a table has its numbers."""

    numeric: tuple[int, ...]  # Positions in the row.
    width: int
    markers: tuple[str, ...] = ()

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], markers: tuple[str, ...] = ()) -> "Shape":
        """The commonest shape. Rows with one number, as in a preamble, count for less."""
        votes: Counter[tuple[tuple[int, ...], int]] = Counter()
        for cells in reversed(spread(rows, 200)):  # A tie goes to the later rows.
            numeric = tuple(i for i, cell in enumerate(cells) if classify_cell(cell) in VALUES)
            votes[numeric, len(cells)] += min(len(numeric), 2) ** 2
        if not any(votes.values()):  # Every sample of a batch may be under the limit.
            for cells in rows[-1:]:
                votes[tuple(i for i, cell in enumerate(cells) if is_bound(cell)), len(cells)] = 1
        return cls(*max(votes, key=votes.__getitem__, default=((), 0)), markers)

    def cells(self, row: Row) -> list[str]:
        """The cells of a row that should be numbers."""
        return list(map(row.cell, self.numeric))

    def kinds(self, row: Row) -> str:
        """Their kinds."""
        return classify_cells(self.cells(row), self.markers)

    def fits(self, row: Row, least: int = 1) -> bool:
        """Whether a row has this many numbers where they should be, and no words there."""
        kinds = self.kinds(row)
        return TEXT not in kinds and count_values(kinds) >= min(least, len(kinds))

    def is_comment(self, row: Row) -> bool:
        """Whether a row is a comment, as a full row whose label is #101 is not."""
        return row.is_comment and not (len(row.cells) == self.width and self.fits(row))

    def is_words(self, row: Row) -> bool:
        """Whether a row has words where the numbers should be, and no number there."""
        kinds = self.kinds(row)
        return TEXT in kinds and not count_values(kinds)


def list_rows(word: str, numbers: Sequence[int], label: str = "") -> str:
    """Return some rows as a note names them.

    >>> list_rows("line", [4, 7], "Total"), list_rows("row", [2, 3, 5, 7, 11])
    ("lines 4 ('Total') and 7", 'rows 2, 3, 5 and 2 more')
    """
    shown = [str(number) for number in numbers[:3]]
    if label:
        shown[0] += f" ({quoted(label, 24)})"
    if len(numbers) > 3:
        shown.append(str(numbers[3]) if len(numbers) == 4 else f"{len(numbers) - 3:,} more")
    if len(shown) == 1:
        return f"{word} {shown[0]}"
    return f"{word}s {', '.join(shown[:-1])} and {shown[-1]}"


def ask_about_row(word: str, numbers: Sequence[int], label: str, reason: str) -> BivarError:
    """Return the question of whether the first of some rows is data."""
    return BivarError(
        f"{list_rows(word.capitalize(), numbers[:1], label)} {reason}. If it is data, give ",
        Option("keep", numbers[0]),
        "; if not, delete it and any like it.",
        code="ambiguous_row",
        rows=numbers,
    )


def spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    """Items from all through a sequence: up to `most` of them."""
    return items[:: len(items) // most + 1]
