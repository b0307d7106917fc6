"""Sums in integer arithmetic: no rounding, and no compiler. The oracle for the other engines."""

import math
from fractions import Fraction
from itertools import product
from operator import mul

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.sums import Sums
from bivar.inputs.pairs import Pairs

# A limb is at most 2²⁰ in size, so 2¹² products of limbs add up exactly in a float.
BLOCK_ROWS = 4096
_LIMB_BITS = 21
_LIMBS = 4
_LIMB_SCALES = np.ldexp(1.0, _LIMB_BITS * np.arange(_LIMBS))[:, None, None]
_WIDTH = _LIMB_BITS * _LIMBS - 1
_PLACE_VALUES = [1 << _LIMB_BITS * place for place in range(2 * _LIMBS - 1)]


def _collector() -> Array:
    """The matrix that adds the limbs' products up by place value, for each of the five sums."""
    x, y = ([(2 * limb + axis, _LIMBS - 1 - limb) for limb in range(_LIMBS)] for axis in (0, 1))
    ones, size = [(2 * _LIMBS, 0)], 2 * _LIMBS + 1
    matrix = np.zeros((5, len(_PLACE_VALUES), size * size), np.int64)
    for total, factors in enumerate(((x, ones), (y, ones), (x, x), (x, y), (y, y))):
        for (row, row_place), (column, column_place) in product(*factors):
            matrix[total, row_place + column_place, row * size + column] = 1
    return matrix


_COLLECT = _collector()


def exact_sums(pairs: Pairs) -> Sums:
    """The exact sums of the columns' raw values, before their units."""
    if len(pairs) > BLOCK_ROWS:
        whole = pairs.take(slice(None))
        starts = range(0, len(pairs), BLOCK_ROWS)
        parts = (exact_sums(whole.take(slice(start, start + BLOCK_ROWS))) for start in starts)
        return sum(parts, Sums())
    plain = pairs.weights is None and pairs.x.missing is None and pairs.y.missing is None
    if plain and (sums := _by_limbs(pairs.x.values[:], pairs.y.values[:])):
        return sums
    usable = pairs.usable()
    x, y, *weights = (column.values[:][usable] for column in pairs.columns)
    dropped = len(pairs) - len(x)
    if not len(x):
        return Sums(dropped=dropped)
    return (not weights and _by_limbs(x, y, dropped)) or _by_integers(x, y, weights, dropped)


def _by_integers(x: Array, y: Array, weights: list[Array], dropped: int) -> Sums:
    """Any values at all, as Python's integers."""
    xs, x_unit = whole_multiples(x)
    ys, y_unit = whole_multiples(y)
    ws, weight_unit = whole_multiples(weights[0]) if weights else ([1] * len(xs), Fraction(1))
    weighted_xs, weighted_ys = list(map(mul, ws, xs)), list(map(mul, ws, ys))
    totals = (
        ws, weighted_xs, weighted_ys,
        map(mul, weighted_xs, xs), map(mul, weighted_xs, ys), map(mul, weighted_ys, ys),
    )  # fmt: skip
    ranges = (min(xs), max(xs)), (min(ys), max(ys))
    sums = Sums.of_integers(len(xs), [sum(terms) for terms in totals], ranges, dropped=dropped)
    return sums.scaled(x_unit, y_unit, weight_unit)


def whole_multiples(values: Array) -> tuple[list[int], Fraction]:
    """Values as whole multiples of one unit."""
    if values.dtype.kind != "f":
        return values.tolist(), Fraction(1)
    fractions, exponents = np.frexp(values.astype(float))
    lowest = int(exponents.min())
    mantissas = np.ldexp(fractions, 53).astype(np.int64).tolist()
    shifted = map(int.__lshift__, mantissas, (exponents - lowest).tolist())
    return list(shifted), Fraction(2) ** (lowest - 53)


def _by_limbs(x: Array, y: Array, dropped: int = 0) -> Sums | None:
    """Ordinary values, cut into short integers that one matrix product multiplies exactly.

    None where the values do not fit four limbs, or some are not finite.
    """
    if not len(x) or "O" in (x.dtype.kind, y.dtype.kind):
        return None
    values = np.array((x, y), float) if x.dtype == y.dtype else np.array([x.astype(float), y])
    lows, highs = values.min(axis=1).tolist(), values.max(axis=1).tolist()
    exponents = []
    for low, high, given in zip(lows, highs, (x, y), strict=True):
        size = max(-low, high) or 1.0
        if not 1e-280 < size < (1e280 if given.dtype.kind == "f" else 2**53):
            return None
        exponents.append(math.frexp(size)[1] - _WIDTH)
    scales = [[math.ldexp(1, _LIMB_BITS - 1 - _WIDTH - exponent)] for exponent in exponents]
    scales_by_limb = _LIMB_SCALES * scales
    limbs = np.rint(values * scales_by_limb)
    if np.count_nonzero(limbs[-1] / scales_by_limb[-1] != values):
        return None
    rows = np.ones((2 * len(limbs) + 1, len(x)))  # The last row's products are the plain sums.
    rows[:-1] = limbs.reshape(-1, len(x))
    rows[2:-1] -= rows[:-3] * 2.0**_LIMB_BITS
    places = (_COLLECT @ np.dot(rows, rows.T).astype(np.int64).ravel()).tolist()
    totals = [len(x), *(sum(map(mul, total, _PLACE_VALUES)) for total in places)]
    ranges = (lows[0], highs[0]), (lows[1], highs[1])
    return Sums.of_integers(len(x), totals, ranges, (*exponents, 0), dropped)
