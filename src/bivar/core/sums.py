"""All that a straight line needs to know about its rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import add
from typing import Any, TypeAlias

from bivar.core.arithmetic import Exact
from bivar.core.ratios import Ratios

Range: TypeAlias = tuple[Exact | float, Exact | float]  # Python compares all three exactly.

TOTALS = "weight", "sum_x", "sum_y", "sum_xx", "sum_xy", "sum_yy"
_NO_TOTALS = Ratios([0] * len(TOTALS))
_ROUNDING = Fraction(1, 10**22)  # More than the kernel can be out by.


class _Total:
    """One of the totals, by its name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._at = TOTALS.index(name)

    def __get__(self, sums: Any, owner: type | None = None) -> Fraction:
        return self if sums is None else sums.totals[self._at]  # type: ignore[return-value]


@dataclass(frozen=True)
class Sums:
    """n, the totals Σw, Σwx, Σwy, Σwx², Σwxy and Σwy², and both ranges, as rationals.

    `+` merges exactly, so neither the order of the parts nor their grouping changes the whole.
    `rounded` says that some part came from the kernel, whose sums have about 28 digits.
    """

    n: int = 0
    totals: Ratios = _NO_TOTALS
    x_range: Range | None = None
    y_range: Range | None = None
    dropped: int = 0
    rounded: bool = False
    weighted: bool = False

    weight, sum_x, sum_y = _Total(), _Total(), _Total()
    sum_xx, sum_xy, sum_yy = _Total(), _Total(), _Total()

    def __add__(self, other: "Sums") -> "Sums":
        bottom = math.lcm(self.totals.bottom, other.totals.bottom)
        tops = map(add, self.totals.over(bottom), other.totals.over(bottom))
        return Sums(
            self.n + other.n,
            Ratios(tops, bottom),
            _union(self.x_range, other.x_range),
            _union(self.y_range, other.y_range),
            self.dropped + other.dropped,
            self.rounded or other.rounded,
            self.weighted or other.weighted,
        )

    def agrees_with(self, other: "Sums") -> bool:
        """Say whether these could be the sums of the same rows, perhaps by another engine."""
        if (self.n, self.x_range, self.y_range) != (other.n, other.x_range, other.y_range):
            return False
        if self.x_range is None or self.y_range is None or self.totals == other.totals:
            return True
        # About a corner of the data, so that an offset hides no change.
        x, y = -Fraction(self.x_range[0]), -Fraction(self.y_range[0])
        first, second = self.shifted(x, y).totals, other.shifted(x, y).totals
        width, height = Fraction(self.x_range[1]) + x, Fraction(self.y_range[1]) + y
        margin = self.weight * _ROUNDING if self.rounded or other.rounded else 0
        sizes = Fraction(1), width, height, width * width, width * height, height * height
        return all(
            abs(one - two) <= margin * size
            for one, two, size in zip(first, second, sizes, strict=True)
        )

    def shifted(self, x_by: Exact, y_by: Exact) -> "Sums":
        """The sums of the same rows with a constant added to each x, and another to each y."""
        if not (x_by or y_by):
            return self
        ranges = _moved(self.x_range, 1, x_by), _moved(self.y_range, 1, y_by)
        return self._with(shift_totals(self.totals, x_by, y_by), *ranges)

    def scaled(self, x_by: Exact, y_by: Exact, weight_by: Exact = 1) -> "Sums":
        """The sums of the same rows with each x, y and weight multiplied by a constant."""
        if x_by == y_by == weight_by == 1:
            return self
        (w, x, y, xx, xy, yy), by = self.totals.tops, Ratios.of((x_by, y_by))
        (a, b), under = by.tops, by.bottom
        tops = w * under**2, x * a * under, y * b * under, xx * a * a, xy * a * b, yy * b * b
        bottom = self.totals.bottom * under**2 * weight_by.denominator
        totals = Ratios([top * weight_by.numerator for top in tops], bottom).simplify()
        return self._with(totals, _moved(self.x_range, x_by, 0), _moved(self.y_range, y_by, 0))

    def swapped(self) -> "Sums":
        """The sums with x and y in each other's place."""
        w, x, y, xx, xy, yy = self.totals.tops
        totals = Ratios([w, y, x, yy, xy, xx], self.totals.bottom)
        return self._with(totals, self.y_range, self.x_range)

    def _with(self, totals: Ratios, x_range: Range | None, y_range: Range | None) -> "Sums":
        return Sums(self.n, totals, x_range, y_range, self.dropped, self.rounded, self.weighted)


def make_totals(wholes: Sequence[int], x: int, y: int, w: int) -> Ratios:
    """Return the six totals of whole numbers that count x, y and w in these powers of two."""
    return Ratios.of_binary(wholes, (w, w + x, w + y, w + x + x, w + x + y, w + y + y))


def shift_totals(totals: Ratios, x_by: Exact | float, y_by: Exact | float) -> Ratios:
    """Return the six totals with a constant added to each x, and another to each y."""
    (w, x, y, xx, xy, yy), by = totals.tops, Ratios.of((x_by, y_by))
    (a, b), under = by.tops, by.bottom
    x, y, square = x * under, y * under, under * under
    new_x, new_y = x + a * w, y + b * w
    xx, yy = xx * square + a * (x + new_x), yy * square + b * (y + new_y)
    tops = w * square, new_x * under, new_y * under, xx, xy * square + a * y + b * new_x, yy
    return Ratios(tops, totals.bottom * square).simplify()


def _union(first: Range | None, second: Range | None) -> Range | None:
    if first is None or second is None:
        return first or second
    return min(first[0], second[0]), max(first[1], second[1])


def _moved(ends: Range | None, scale: Exact, shift: Exact) -> Range | None:
    if ends is None or (scale == 1 and not shift):
        return ends
    low, high = (Fraction(end) * scale + shift for end in ends)
    return (low, high) if scale >= 0 else (high, low)
