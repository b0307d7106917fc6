"""Cells that name a range: class intervals such as 10–20, and years such as 2015-16."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from bivar.core.notes import Note
from bivar.core.structs import struct
from bivar.inputs.reading.cells.numbers import CellError, NumberStyle, Scaled
from bivar.inputs.reading.cells.times import is_season, split_time

_END = r"([-−]?[0-9]{1,18}(?:[.,][0-9]{1,18})*)"
_INTERVAL = re.compile(
    rf"{_END} ?(?:[-–—] ?<?|to(?: under| less than)?|and under) ?{_END}"
    rf"|{_END} ?(?:[<≤]|<=) ?[^\W\d]{{1,20}} ?(?:[<≤]|<=) ?{_END}"
    rf"|[\[(\]] ?{_END} ?[,;] ?{_END} ?[\])\[]"
)


@struct
class RangeStyle:
    """A column of classes, each read as its mid-point, or of seasons, each as its first year."""

    kind: Literal["classes", "seasons"]
    decimal: str | None = None
    settled = True
    clock = None

    @property
    def notes(self) -> tuple[Note, ...]:
        if self.kind == "seasons":
            return (Note("date_format", "years such as 2015-16 as their first year"),)
        return (Note("class_intervals", "class intervals as their mid-points"),)

    def read(self, cell: str) -> Scaled:
        """Return a cell's exact value.

        >>> RangeStyle("classes").read("10–19"), RangeStyle("seasons").read("1999-00")
        ((145, -1), (1999, 0))
        """
        if self.kind == "seasons":
            if not is_season(cell):
                raise CellError("is not a year such as 2015-16, as the others are")
            return int(cell[:4]), 0
        if not (ends := _read_ends(cell, self.decimal)):
            raise CellError("is not a class with two ends, such as 10-20, so it has no mid-point")
        middle, power = sum(ends, Fraction()) / 2, 0
        while middle.denominator > 1:
            middle, power = middle * 10, power - 1
        return int(middle), power


def find_range_style(cells: Sequence[str], decimal: str | None) -> RangeStyle | None:
    """Return the style of a column's first distinct cells, if they are ranges.

    Classes do not overlap, as scores such as 1-2 and 0-3 do. 2011-12 alone is a month.
    """
    seasons = list(filter(is_season, cells))
    is_sure = len(seasons) > 1 or any("season" in (split_time(cell) or ()) for cell in seasons)
    if is_sure and 2 * len(seasons) > len(cells):
        return RangeStyle("seasons")
    ranges = [cell for cell in cells if _INTERVAL.fullmatch(cell)]
    if len(ranges) < 2 or 2 * len(ranges) <= len(cells) or all(map(split_time, ranges)):
        return None
    classes = [_read_ends(cell, decimal) for cell in ranges]
    ordered = sorted(set(filter(None, classes)))
    # One class ends where the next begins, or just short of it, as 10-19 and 20-29 do.
    are_apart = all(left[1] <= right[0] for left, right in pairwise(ordered))
    is_dated = any(re.search(r"\b0\d", cell) and re.search(r"\D0\d$", cell) for cell in ranges)
    if None in classes or not are_apart or (is_dated and ordered[0][0] > 0):
        return None
    return RangeStyle("classes", decimal)


def _read_ends(cell: str, decimal: str | None) -> tuple[Fraction, Fraction] | None:
    if not (match := _INTERVAL.fullmatch(cell)):
        return None
    ends = [end for end in match.groups() if end]
    is_comma = any(re.search(r",(?!\d{3}\b)", end) for end in ends)
    style = NumberStyle(decimal or ("," if is_comma else "."))
    try:
        low, high = (digits * Fraction(10) ** power for digits, power in map(style.read, ends))
    except CellError:
        return None
    return (low, high) if low < high else None
