"""Exact sums of products of floats, at the speed of a matrix product.

Each value is cut into a few short integers, its limbs, whose products add up exactly in floats.
"""

import math
from functools import cache
from operator import mul
from typing import TypeAlias

import numpy as np

from bivar.core.arithmetic import Array, take_head
from bivar.core.ratios import Ratios

Ranges: TypeAlias = list[tuple[float, float]]

ONES = -1  # In place of a column, so that its products are the other's total.

_LIMB_BITS = 21
_LIMB_SIZE = np.array(2.0**_LIMB_BITS)
_LEAST_LIMBS, _MOST_LIMBS = 3, 8
_BLOCK_ROWS = 8192  # A limb is at most 2²⁰ in size, so 2¹³ products add up exactly in a float.
_MOST_ROWS = 64 * _BLOCK_ROWS  # The totals of so many fit 64-bit integers.
_PLACE_VALUES = [1 << (_LIMB_BITS * place) for place in range(2 * _MOST_LIMBS - 1)]


def multiply_columns(
    values: Array, pairs: tuple[tuple[int, int], ...]
) -> tuple[Ratios, Ranges] | None:
    """Sum the products of each pair of a float array's rows, and find each row's range.

    Gives None where a value is not finite, or a row's values span more than about 35 digits.

    >>> sums, _ = multiply_columns(np.array([[0.5, 3], [2, 1e20]]), ((0, ONES), (0, 1)))
    >>> list(sums)
    [Fraction(7, 2), Fraction(300000000000000000001, 1)]
    """
    count, rows = values.shape
    assert rows <= _MOST_ROWS
    lows, highs = np.minimum.reduce(values, 1).tolist(), np.maximum.reduce(values, 1).tolist()
    ranges, shifts = list(zip(lows, highs, strict=True)), []
    for low, high in ranges:
        size = max(-low, high) or 1.0
        if not 1e-250 < size < 1e250:
            return None
        shifts.append(_LIMB_BITS - 1 - math.frexp(size)[1])
    scales = np.array([[math.ldexp(1, shift)] for shift in shifts])
    space = np.empty((2 + _MOST_LIMBS * count, min(rows, _BLOCK_ROWS)))
    space[:2] = 1  # One row for the totals, and a spare. The limbs go under them.
    gram = None
    for start in range(0, rows, _BLOCK_ROWS):
        given = values[:, start : start + _BLOCK_ROWS]
        scaled = given * scales
        if min(shifts) < 0 and np.count_nonzero(scaled) != np.count_nonzero(given):
            return None  # Scaling down lost a tiny value.
        if (part := _multiply_limbs(scaled, space[:, : given.shape[1]])) is None:
            return None
        if gram is not None:
            gram, part = (gram, part) if len(gram) < len(part) else (part, gram)
            part[: len(gram), : len(gram)] += gram
        gram = part
    assert gram is not None
    limbs = (len(gram) - 1) // count
    cells, starts, spans = _list_places(count, limbs, pairs)
    places = np.add.reduceat(gram.take(cells), starts).tolist()
    wholes = [sum(map(mul, places[span], _PLACE_VALUES)) for span in spans]
    units = [-shift - _LIMB_BITS * (limbs - 1) for shift in shifts] + [0]  # The last is of ONES.
    return Ratios.of_binary(wholes, [units[i] + units[j] for i, j in pairs]), ranges


def split_product(a: Array, b: Array) -> tuple[Array, Array]:
    """Multiply exactly, as the rounded product and what it lost (Dekker), within 1e±140."""
    a_head, b_head, product = take_head(a), take_head(b), a * b
    a_rest, b_rest = a - a_head, b - b_head
    lost = a_head * b_head - product + a_head * b_rest + a_rest * b_head + a_rest * b_rest
    return product, lost


def _multiply_limbs(rest: Array, space: Array) -> Array | None:
    """The products of a first row of ones and all the limbs, highest first. `rest` is used up."""
    count, stop = len(rest), 2
    for limbs in range(1, _MOST_LIMBS + 1):
        limb = np.rint(rest, space[stop : stop + count])
        stop += count
        if limbs >= _LEAST_LIMBS and not np.count_nonzero(limb != rest):
            spare = 0 if stop % 4 else 1  # BLAS takes half as long over eight rows as over seven.
            block = space[1 - spare : stop]
            return np.asarray(np.dot(block, block.T)[spare:, spare:], np.int64)
        rest -= limb
        rest *= _LIMB_SIZE
    return None


@cache
def _list_places(
    count: int, limbs: int, pairs: tuple[tuple[int, int], ...]
) -> tuple[Array, Array, list[slice]]:
    """The limbs' products in order of pair and of place value: their cells, where each place value
    starts among those, and which of the place values are each pair's."""
    cells: list[int] = []
    starts: list[int] = []
    spans, size = [], 1 + count * limbs
    for pair in pairs:
        left, right = ([0] if at == ONES else range(1 + at, size, count)[::-1] for at in pair)
        first = len(starts)
        for place in range(len(left) + len(right) - 1):
            starts.append(len(cells))
            for step, row in enumerate(left):
                if 0 <= place - step < len(right):
                    cells.append(row * size + right[place - step])
        spans.append(slice(first, len(starts)))
    return np.array(cells), np.array(starts), spans
