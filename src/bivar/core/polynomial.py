"""What every model predicts from: a polynomial, and the covariance of its terms."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import TypeAlias

import numpy as np

from bivar.core.arithmetic import Array, Exact, quotient, root
from bivar.core.ratios import Ratios
from bivar.core.structs import struct

Covariance: TypeAlias = Sequence[Sequence[Fraction]]


@struct
class Polynomial:
    """Σ terms[k] × (x − centre)^k, on the scales that were fitted.

    For a line the terms are its height at the centre and its slope. `covariance` is None where
    the method has no sound errors, and `new_variance`, that of a new observation of weight 1,
    is None where it cannot tell. Intervals use t on `df`, which is infinite for the normal.
    """

    centre: Fraction
    terms: Sequence[Fraction]
    covariance: Covariance | None
    df: float
    new_variance: Fraction | None = None

    def value(self, x: Exact, derivative: int = 0) -> Fraction:
        """Return the height at x; with `derivative` 1 the slope there, and with 2 the bend."""
        return self.about(x)[derivative]

    def variance(self, x: Exact, derivative: int = 0) -> Fraction | None:
        """Return the variance of that value, if the method has one."""
        if self.covariance is None:
            return None
        if derivative == len(self.terms) - 1:  # The last term is the same about any x.
            return self.covariance[derivative][derivative]
        covariance = self.move_centre(x).covariance
        assert covariance is not None
        return max(covariance[derivative][derivative], Fraction(0))

    def about(self, origin: Exact) -> Ratios:
        """Return the coefficients of the powers of x − origin."""
        return _shift(self._terms, self._find_step(origin))

    def move_centre(self, centre: Exact) -> "Polynomial":
        """Return the same polynomial about another x. Floats keep their digits near the data."""
        step, covariance = self._find_step(centre), None
        if not step[0]:
            return self
        if self.covariance is not None:
            cells, bottom = self._cells
            halves = [_shift(Ratios(row, bottom), step) for row in cells]
            columns = zip(*[half.tops for half in halves], strict=True)
            covariance = [_shift(Ratios(column, halves[0].bottom), step) for column in columns]
        terms = _shift(self._terms, step)
        return Polynomial(Fraction(centre), terms, covariance, self.df, self.new_variance)

    @cached_property
    def coefficients(self) -> Ratios:
        """Those of the powers of x itself."""
        return self.about(0)

    def split_errors(self, width: Fraction) -> list[list[float]]:
        """Return polynomials in (x − centre) / width whose squares sum to the height's variance.

        They are the covariance as LDLᵀ, so that a variance cannot cancel.
        """
        if self.covariance is None:
            return [[math.nan, math.nan]]
        (cells, bottom), degree = self._cells, len(self.terms) - 1
        units = [width.numerator**k * width.denominator ** (degree - k) for k in range(degree + 1)]
        rest = [
            [unit * cell for cell in map(mul, row, units)]
            for row, unit in zip(cells, units, strict=True)
        ]
        bottom, parts = bottom * units[0] ** 2, []
        for power in range(degree + 1):
            (pivot, *beside), *others = rest
            size = root(max(pivot, 0), bottom)
            if pivot <= 0:
                pivot, beside = 1, [0] * len(beside)
            terms = [size, *(size * quotient(one, pivot) for one in beside)]
            while len(terms) > 1 and not terms[-1]:
                terms.pop()
            parts.append([0.0] * power + terms)
            rest = [
                [
                    cell * pivot - first * second
                    for cell, second in zip(row[1:], beside, strict=True)
                ]
                for row, first in zip(others, beside, strict=True)
            ]
            bottom *= pivot
        return parts

    @cached_property
    def _terms(self) -> Ratios:
        return Ratios.of(self.terms)

    @cached_property
    def _cells(self) -> tuple[list[list[int]], int]:
        """The covariance, as integers over one denominator."""
        rows = list(map(Ratios.of, self.covariance or ()))
        bottom = math.lcm(*[row.bottom for row in rows])
        return [row.over(bottom) for row in rows], bottom

    def _find_step(self, x: Exact) -> tuple[int, int]:
        (a, b), (c, d) = x.as_integer_ratio(), self.centre.as_integer_ratio()
        return a * d - c * b, b * d


def combine_errors(parts: Sequence[Sequence[float]], offsets: Array | float) -> Array:
    """Return the height's standard error at each offset, from the parts of `split_errors`."""
    error: Array | float = 0.0
    for part in parts:
        value: Array | float = part[-1]
        for term in part[-2::-1]:
            value = value * offsets + term
        error = np.hypot(error, value)
    return np.asarray(error)


def _shift(terms: Ratios, step: tuple[int, int]) -> Ratios:
    """A polynomial's coefficients about a point so far along, by Horner's rule in integers."""
    top, bottom = step
    if not top:
        return terms
    degree = len(terms) - 1
    tops = [one * bottom ** (degree - power) for power, one in enumerate(terms.tops)]
    for first in range(degree):
        for power in range(degree - 1, first - 1, -1):
            tops[power] += top * tops[power + 1]
    tops = [one * bottom**power for power, one in enumerate(tops)]
    return Ratios(tops, terms.bottom * bottom**degree)
