"""The rows that may be summaries: by a word in their label, or by how they stand."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from bivar.core.structs import struct
from bivar.inputs.reading.cells.kinds import TEXT, classify_cell, count_values
from bivar.inputs.reading.grid.rows import Row, Shape

_WORDS = {
    "sum": r"(?:grand[- ]?|sub-?)?tota+l\w?|sums?|\w*summe|(?:ins)?gesamt|somme|suma|soma|razem"
    r"|toplam|jumlah|итого|всего|[合总小]计|[合小]計|합계|Σ\w*",
    "mean": r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|média|gemiddelde|平均",
    "median": r"median",
}
# These are as often a name or a code, so they count only as the whole of a label.
_SHORT_WORDS = {
    "sum": r"∑.*|all(?: .+)?|overall",
    "mean": r"media|x̄",
    "min": r"min|minimum|lowest",
    "max": r"max|maximum|highest",
    "count": r"n|count",
    "range": r"range|spread",
    "sd": r"sd|s\.d|std|std?\.? ?dev\w*|standard deviation",
    "se": r"sem?|std?\.? ?err\w*|standard error",
    "variance": r"var|variance",
    "cv": r"cv|rsd",
}
# Polars reads this pattern too.
ANY_WORD = rf"(?i)\b(?:{'|'.join(_WORDS.values())})\b|^\W*(?:{'|'.join(_SHORT_WORDS.values())})\W*$"
_ANY_WORD = re.compile(ANY_WORD)
_LONGEST_LABEL = 60
MOST_CLOSING = 12  # Rows of statistics under a table.


class Hint(NamedTuple):
    """What a label says its row is."""

    statistic: str = ""  # None is named where the row only stands apart.
    is_bare: bool = False  # The label is the word and no more, as "Total:" is.
    is_short: bool = False  # It may well be a name, as Max is.


class Suspect(NamedTuple):
    """A row to be tested."""

    row: Row
    label: str
    hint: Hint = Hint()
    is_apart: bool = True  # False for a last row that differs only in its numbers.


@lru_cache(maxsize=4096)
def read_hint(label: str) -> Hint | None:
    """Return what a label suggests, if anything.

    >>> read_hint("Total East"), read_hint("Oslo")
    (Hint(statistic='sum', is_bare=False, is_short=False), None)
    """
    if len(label) > _LONGEST_LABEL or not _ANY_WORD.search(label):
        return None
    for statistic, words in _WORDS.items():
        if re.search(rf"(?i)\b(?:{words})\b", label):
            return Hint(statistic, bool(re.fullmatch(rf"(?i)\W*(?:{words})\W*", label)))
    short = _SHORT_WORDS.items()
    named = (name for name, words in short if re.fullmatch(rf"(?i)\W*(?:{words})\W*", label))
    return Hint(next(named, ""), is_bare=True, is_short=True)


@struct
class Labels:
    """Where a table's rows have their labels."""

    shape: Shape
    positions: tuple[int, ...]  # The columns of text. Remarks beside the table are none of them.
    first: int  # The table's first column, where a label may stand in for a number.
    naming: tuple[int, ...]  # Those columns of text that are seldom empty.
    categories: Collection[str] = ()  # Labels that the first rows have shown to be data.

    @property
    def searched(self) -> tuple[int, ...]:
        """The columns in which a word is a hint."""
        return tuple(dict.fromkeys((self.first, *self.positions)))

    def find_suspects(self, rows: Sequence[Row]) -> list[Suspect]:
        """Return the rows whose label is a hint, or is missing."""
        if not self.positions and self.first in self.shape.numeric:
            rows = [row for row in rows if not row.cell(self.first)[-1:].isdigit()]
        found = (self._suspect(row) for row in rows)
        return [one for one in found if one and one.label not in self.categories]

    def find_closing(self, rows: Sequence[Row], stands_out: bool) -> list[Suspect]:
        """Return those of a table's last rows that stand apart from the rest."""
        suspects = []
        is_apart = False
        for position in range(max(2, len(rows) - MOST_CLOSING), len(rows)):
            earlier, above, row = rows[position - 2 : position + 1]
            is_apart |= row.gap_after(above) > above.gap_after(earlier)
            beside = (cell for at, cell in enumerate(row.cells) if at not in self.searched)
            is_marked = classify_cell(row.cell(self.first)) != classify_cell(above.cell(self.first))
            if is_apart or is_marked or any(map(read_hint, beside)):
                suspects.append(Suspect(row, self._label(row)))
        if stands_out:
            last = rows[-1]
            label = self._label(last)
            is_new = all(self._label(row) != label for row in rows[:-1])
            suspects.append(self._suspect(last) or Suspect(last, label, is_apart=is_new))
        return suspects

    def is_caption(self, row: Row) -> bool:
        """Whether a row has such a word in place of a number, and no pair of numbers."""
        if self.first not in self.shape.numeric:
            return False
        hint = read_hint(row.cell(self.first))
        return bool(hint and not hint.is_short and count_values(self.shape.kinds(row)) < 2)

    def _suspect(self, row: Row) -> Suspect | None:
        for position in self.searched:
            if hint := read_hint(row.cell(position)):
                return Suspect(row, row.cell(position), hint)
        if self.naming and not any(row.cell(position) for position in self.naming):
            return Suspect(row, "")
        return None

    def _label(self, row: Row) -> str:
        return next(
            (cell for cell in map(row.cell, self.searched) if classify_cell(cell) == TEXT), ""
        )
