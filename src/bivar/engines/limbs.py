"""Exact sums of products of floats, at the speed of a matrix product.

Each value is cut into a few short integers, its limbs, whose products add up exactly in floats.
"""

import math
from fractions import Fraction
from functools import cache
from operator import mul
from typing import NamedTuple

import numpy as np

from bivar.core.arithmetic import Array, take_head

_LIMB_BITS = 21
_LIMB_SIZE = np.array(2.0**_LIMB_BITS)
_BLOCK_ROWS = 4096  # A limb is at most 2²⁰ in size, so 2¹² products add up exactly in a float.
_MOST_ROWS = 128 * _BLOCK_ROWS  # The totals of so many fit 64-bit integers.
_SHORT_ROWS = 500  # Trying three limbs first would cost so few rows more than it saves.


class LimbProducts(NamedTuple):
    """Sums of some columns and of their products, as integers in units of powers of two."""

    places: list[list[list[int]]]  # For each pair of columns, the total at each place value.
    sum_places: list[list[int]]
    exponents: list[int]  # Of each column's unit.
    ranges: list[tuple[float, float]]

    def total(self, column: int) -> int:
        """Add up a column, in its unit."""
        return sum(map(mul, self.sum_places[column], _PLACE_VALUES))

    def product(self, first: int, second: int) -> int:
        """Add up the products of two columns, in the product of their units."""
        return sum(map(mul, self.places[first][second], _PLACE_VALUES))

    def exact_total(self, column: int) -> Fraction:
        """Give the same total as a number."""
        return _scale(self.total(column), self.exponents[column])

    def exact_product(self, first: int, second: int) -> Fraction:
        """Give the same sum of products as a number."""
        return _scale(self.product(first, second), self.exponents[first] + self.exponents[second])


_PLACE_VALUES = [1 << (_LIMB_BITS * place) for place in range(15)]


def multiply_columns(values: Array) -> LimbProducts | None:
    """Sum each row of a float array, and the products of each two.

    Gives None where a value is not finite, or a row's values span more than about 35 digits.

    >>> found = multiply_columns(np.array([[0.5, 3], [2, 1e20]]))
    >>> found.exact_total(0), found.exact_product(0, 1)
    (Fraction(7, 2), Fraction(300000000000000000001, 1))
    """
    assert values.shape[1] <= _MOST_ROWS
    lows, highs = np.minimum.reduce(values, 1).tolist(), np.maximum.reduce(values, 1).tolist()
    ranges, tops, count = list(zip(lows, highs, strict=True)), [], len(values)
    for low, high in ranges:
        size = max(-low, high) or 1.0
        if not 1e-250 < size < 1e250:
            return None
        tops.append(math.frexp(size)[1])
    for limbs in (4, 8) if values.shape[1] < _SHORT_ROWS else (3, 4, 6, 8):
        if (gram := _multiply_limbs(values, tops, limbs)) is not None:
            pairs = gram[:-1, :-1].reshape(limbs, count, limbs, count).transpose(1, 3, 0, 2)
            places = pairs.reshape(count, count, -1) @ _collect_places(limbs)
            sum_places = gram[-1, :-1].reshape(limbs, count)[::-1].T
            exponents = [top + 1 - _LIMB_BITS * limbs for top in tops]
            return LimbProducts(places.tolist(), sum_places.tolist(), exponents, ranges)
    return None


def split_product(a: Array, b: Array) -> tuple[Array, Array]:
    """Multiply exactly, as the rounded product and what it lost (Dekker), within 1e±140."""
    a_head, b_head, product = take_head(a), take_head(b), a * b
    a_rest, b_rest = a - a_head, b - b_head
    lost = a_head * b_head - product + a_head * b_rest + a_rest * b_head + a_rest * b_rest
    return product, lost


def _multiply_limbs(values: Array, tops: list[int], limbs: int) -> Array | None:
    """The products of all the limbs, highest first, and of a last row of ones."""
    count, rows = values.shape
    scales = np.array([[math.ldexp(1, _LIMB_BITS - 1 - top)] for top in tops])
    space = np.empty((limbs * count + 1, min(rows, _BLOCK_ROWS)))
    space[-1] = 1
    gram: Array | None = None
    for start in range(0, rows, _BLOCK_ROWS):
        given = values[:, start : start + _BLOCK_ROWS]
        block = space[:, : given.shape[1]]
        rest = given * scales
        if max(tops) >= _LIMB_BITS and np.count_nonzero(rest) != np.count_nonzero(given):
            return None  # Scaling down lost a tiny value.
        for first in range(0, (limbs - 1) * count, count):
            rest -= np.rint(rest, block[first : first + count])
            rest *= _LIMB_SIZE
        if np.count_nonzero(np.rint(rest, block[-1 - count : -1]) != rest):
            return None
        part = np.dot(block, block.T).astype(np.int64)
        gram = part if gram is None else gram + part
    return gram


@cache
def _collect_places(limbs: int) -> Array:
    """The matrix that adds the products of two columns' limbs up by place value."""
    places = np.add.outer(np.arange(limbs), np.arange(limbs)).reshape(-1, 1)
    return np.asarray(places == np.arange(2 * limbs - 1)[::-1], np.int64)


def _scale(total: int, exponent: int) -> Fraction:
    return Fraction(total << exponent) if exponent >= 0 else Fraction(total, 1 << -exponent)
