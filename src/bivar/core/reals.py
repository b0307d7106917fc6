"""Rationals and their square roots, held exactly, so that r × r is r² to the last digit."""

from fractions import Fraction
from functools import cached_property
from math import isqrt

from bivar.core.arithmetic import Exact, quotient
from bivar.core.structs import value_struct

_ONE = Fraction(1)
_ROOT_BITS = 512  # About 150 digits: more than any working shows.


@value_struct
class Real:
    """factor × √radicand. What has no such form is held closely, and is not `exact`.

    Dividing by 0, or taking the root of a negative number, raises an ArithmeticError.

    >>> (Real.of(2).root() * Real.of(8).root()).rational
    Fraction(4, 1)
    """

    factor: Fraction
    radicand: Fraction = _ONE
    exact: bool = True

    @staticmethod
    def of(value: Exact) -> "Real":
        """A rational."""
        return Real(Fraction(value))

    @property
    def rational(self) -> Fraction | None:
        """The value itself, if it is known to be rational."""
        return self.factor if self.exact and self.radicand == 1 else None

    @cached_property
    def near(self) -> Fraction:
        """The value where it is rational, and otherwise a rational very close to it."""
        if self.radicand == 1:
            return self.factor
        top, bottom = self.radicand.as_integer_ratio()
        return self.factor * Fraction(isqrt(top * bottom << 2 * _ROOT_BITS), bottom << _ROOT_BITS)

    @property
    def sign(self) -> int:
        """-1, 0 or 1."""
        return (self.factor > 0) - (self.factor < 0)

    def root(self) -> "Real":
        """The square root."""
        if self.factor < 0:
            raise ArithmeticError("a negative number has no square root")
        return _simplest(_ONE, self.near, self.exact and self.radicand == 1)

    def __float__(self) -> float:
        return float(quotient(self.near))

    def __neg__(self) -> "Real":
        return Real(-self.factor, self.radicand, self.exact)

    def __abs__(self) -> "Real":
        return -self if self.factor < 0 else self

    def __add__(self, other: "Real") -> "Real":
        exact = self.exact and other.exact
        if self.radicand == other.radicand:
            return _simplest(self.factor + other.factor, self.radicand, exact)
        if not (self.factor and other.factor):
            return self if self.factor else other
        if (ratio := _rational_root(other.radicand / self.radicand)) is not None:
            return _simplest(self.factor + other.factor * ratio, self.radicand, exact)
        return Real(self.near + other.near, exact=False)

    def __sub__(self, other: "Real") -> "Real":
        return self + -other

    def __mul__(self, other: "Real") -> "Real":
        exact = self.exact and other.exact
        return _simplest(self.factor * other.factor, self.radicand * other.radicand, exact)

    def __truediv__(self, other: "Real") -> "Real":
        exact = self.exact and other.exact
        return _simplest(self.factor / other.factor, self.radicand / other.radicand, exact)


def _simplest(factor: Fraction, radicand: Fraction, exact: bool) -> Real:
    if radicand == 1 or not factor:
        return Real(factor, _ONE, exact)
    root = _rational_root(radicand)
    return Real(factor, radicand, exact) if root is None else Real(factor * root, _ONE, exact)


def _rational_root(value: Fraction) -> Fraction | None:
    top, bottom = isqrt(value.numerator), isqrt(value.denominator)
    return Fraction(top, bottom) if (top**2, bottom**2) == value.as_integer_ratio() else None
