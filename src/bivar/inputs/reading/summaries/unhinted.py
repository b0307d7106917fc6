"""Totals whose labels give no hint, such as North or World, found in the columns that are read."""

from fractions import Fraction
from itertools import combinations
from math import isclose, log10
from typing import NamedTuple

import numpy as np

from bivar.core.arithmetic import Array
from bivar.inputs.reading.limits import EDGE_ROWS

_LARGEST = 1e150  # So that no total overflows.
_CHANCE_DIGITS = 4  # So many may agree, between two columns, in rows of data.


class _Sum(NamedTuple):
    """A number that is the sum of its neighbours."""

    digits: str  # Those that agree.
    share: float  # That the last of its parts has in it.

    def differs(self, other: "_Sum") -> bool:
        """Whether the two are out of proportion, so that one coincidence cannot explain both.

        A simple share may have been planned, as with doses of 125, 250 and 375.
        """
        shares = self.share, other.share
        is_planned = any(isclose(one, Fraction(one).limit_denominator(10)) for one in shares)
        units_off = abs(self.share - other.share) * max(int(self.digits), int(other.digits))
        return units_off >= (100 if is_planned else 1)


class _Tally:
    """One column's running total, and the sums found in it."""

    def __init__(self, unit: float) -> None:
        self.found: dict[tuple[int, ...], _Sum] = {}  # By its row, and the rows that bound it.
        self._unit = unit
        self._total = self._first = self._last = 0.0
        self._first_row = self._last_row = -1

    def add(self, values: Array, rows: Array | range) -> None:
        if rows[0] <= self._last_row:
            return
        least, greatest = values.min(), values.max()
        if not max(-least, greatest) < _LARGEST:  # Or NaN.
            self.add(np.where(abs(values) < _LARGEST, values, 0.0), rows)
            return
        if self._first_row < 0:
            self._first, self._first_row = values[0], rows[0]
            self._find_blocks(values[:EDGE_ROWS].tolist(), rows)
        # With a sum among its parts, the total is twice that sum. Most totals are far larger.
        reach = 2.01 * max(-least, greatest, abs(self._first))
        if least < 0 or self._total < reach:
            totals = self._total + np.cumsum(values)
            near = np.flatnonzero(abs(totals) < reach)
            for at in near[self._match(totals[near] - values[near], values[near])]:
                part = values[at - 1] if at else self._last
                self._note((rows[at],), values[at], totals[at] - values[at], part)
            for at in near[self._match(totals[near] - self._first, np.asarray(self._first))]:
                place = self._first_row, rows[at]
                self._note(place, self._first, totals[at] - self._first, values[at])
        self._total += values.sum()
        self._last, self._last_row = values[-1], rows[-1]

    def _find_blocks(self, values: list[float], rows: Array | range) -> None:
        """Two blocks running, each with its sum, wherever they start. One alone may be chance."""
        starts: dict[float, int] = {}  # The rows, by the total above them.
        blocks: dict[int, int] = {}  # Where they start, by the row of their sum.
        total = 0.0
        for at, value in enumerate(values):
            start = starts.get(round(total - value, 6), at)
            if at - start > 1 and value > abs(values[at - 1]):
                blocks[at] = start
                if start - 1 in blocks:
                    place = rows[start - 1], rows[blocks[start - 1]], rows[at]
                    self._note(place, value, value, values[at - 1])
            starts.setdefault(round(total, 6), at)
            total += value

    def _match(self, sums: Array, values: Array) -> Array:
        """The first places at which they agree. Rounded parts may miss a long sum by a little."""
        sizes = abs(values)
        slack = np.where(sizes >= 1000 * self._unit, 2.5 * self._unit, 0) + 1e-9 * sizes
        return np.flatnonzero(abs(sums - values) < slack)[:100]

    def _note(self, place: tuple[int, ...], value: float, total: float, part: float) -> None:
        digits = f"{abs(value):.9e}".partition("e")[0].replace(".", "").strip("0")
        if digits := digits if isclose(value, total) else digits[:-1]:
            self.found[tuple(map(int, place))] = _Sum(digits, part / total)


class SumSearch:
    """Looks for rows that add up those above them, or a first row that adds up those below."""

    def __init__(self, columns: int, has_labels: bool) -> None:
        self._least_digits = _CHANCE_DIGITS + log10(max(1, columns / 2))
        if not has_labels:  # A total seldom stands without one, so more must agree.
            self._least_digits += 1
        self._tallies: dict[str | int, _Tally] = {}

    def add(self, key: str | int, values: Array, rows: Array | range, unit: float = 0) -> bool:
        """Take in more of a column, and return whether it has any sum.

        A gap is NaN, and `unit` is the size of a last digit. Rows that come again are passed over.
        """
        tally = self._tallies.setdefault(key, _Tally(unit))
        tally.add(values, rows)
        return bool(tally.found)

    def find_rows(self) -> list[int]:
        """Return the rows that add up in two columns, to more digits than chance explains."""
        rows = set()
        for first, second in combinations((one.found for one in self._tallies.values()), 2):
            for place in first.keys() & second.keys():
                one, other = first[place], second[place]
                if len(one.digits + other.digits) > self._least_digits and one.differs(other):
                    rows.add(place[0])
        return sorted(rows)
