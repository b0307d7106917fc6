"""Rationals over one denominator. Reducing a Fraction at each step would be most of the cost."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from operator import or_
from typing import Any, overload

from bivar.core.arithmetic import Exact


class Ratios(Sequence[Fraction]):
    """Each of `tops` over `bottom`, which is above 0. Only one that is taken out is reduced.

    >>> some = Ratios.of([Fraction(1, 2), 3])
    >>> some.tops, some.bottom, some[1]
    ((1, 6), 2, Fraction(3, 1))
    """

    def __init__(self, tops: Iterable[int], bottom: int = 1) -> None:
        self.tops, self.bottom = tuple(tops), bottom

    @staticmethod
    def of(values: Iterable[Exact | float]) -> "Ratios":
        """Put numbers over their least common denominator."""
        if type(values) is Ratios:
            return values
        return _put_over_one([value.as_integer_ratio() for value in values])

    @staticmethod
    def of_quotients(*quotients: tuple[Exact, Exact]) -> "Ratios":
        """Return the first of each pair over the second, which is above 0."""
        return _put_over_one(
            [(a.numerator * b.denominator, a.denominator * b.numerator) for a, b in quotients]
        )

    @staticmethod
    def of_binary(wholes: Sequence[int], powers: Sequence[int]) -> "Ratios":
        """Return each whole number times its power of two."""
        least = min(0, *powers)
        tops = [whole << power - least for whole, power in zip(wholes, powers, strict=True)]
        bits = reduce(or_, tops, 1 << -least)
        zeros = (bits & -bits).bit_length() - 1
        return Ratios([top >> zeros for top in tops], 1 << -least - zeros)

    def over(self, bottom: int) -> list[int]:
        """Return the tops over a multiple of the denominator."""
        factor = bottom // self.bottom
        return [top * factor for top in self.tops]

    def simplify(self) -> "Ratios":
        """Return the same numbers over their least common denominator."""
        shared = math.gcd(self.bottom, *self.tops)
        return Ratios([top // shared for top in self.tops], self.bottom // shared)

    def __len__(self) -> int:
        return len(self.tops)

    @overload
    def __getitem__(self, at: int) -> Fraction: ...
    @overload
    def __getitem__(self, at: slice) -> "Ratios": ...
    def __getitem__(self, at: int | slice) -> "Fraction | Ratios":
        if isinstance(at, slice):
            return Ratios(self.tops[at], self.bottom)
        return Fraction(self.tops[at], self.bottom)

    def __iter__(self) -> Iterator[Fraction]:
        return (Fraction(top, self.bottom) for top in self.tops)

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, Ratios):
            return NotImplemented
        both = self.bottom * other.bottom
        return self.over(both) == other.over(both)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"Ratios({self.tops}, {self.bottom})"


def _put_over_one(ratios: Sequence[tuple[int, int]]) -> Ratios:
    common = math.lcm(*[bottom for _, bottom in ratios])
    return Ratios([top * (common // bottom) for top, bottom in ratios], common)
