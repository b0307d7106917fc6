"""Sums in integer arithmetic: no rounding, and no compiler. The oracle for the other engines."""

from fractions import Fraction
from operator import add, mul

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.ratios import Ratios
from bivar.core.sums import Sums
from bivar.engines.limbs import ONES, multiply_columns, split_product
from bivar.inputs.pairs import Pairs

_BLOCK_ROWS = 2**16
_TOTALS = (ONES, ONES), (ONES, 0), (ONES, 1), (0, 0), (0, 1), (1, 1)
# Of x, y, w, wx, wy, and what rounding took from the last two.
_WEIGHTED_TOTALS = (ONES, 2), (2, 0), (2, 1), (3, 0), (5, 0), (3, 1), (5, 1), (4, 1), (6, 1)


def exact_sums(pairs: Pairs) -> Sums:
    """Sum the columns' raw values exactly, before their units."""
    if len(pairs) > _BLOCK_ROWS:
        whole = pairs.take(slice(None))
        starts = range(0, len(pairs), _BLOCK_ROWS)
        parts = (exact_sums(whole.take(slice(start, start + _BLOCK_ROWS))) for start in starts)
        return sum(parts, Sums())
    plain = pairs.weights is None and pairs.x.missing is None and pairs.y.missing is None
    if plain and (sums := _by_limbs(pairs.x.values[:], pairs.y.values[:])):
        return sums
    usable = pairs.usable()
    x, y, *weights = (column.values[:][usable] for column in pairs.columns)
    dropped = len(pairs) - len(x)
    if not len(x):
        return Sums(dropped=dropped)
    sums = _by_weighted_limbs(x, y, weights[0], dropped) if weights else _by_limbs(x, y, dropped)
    return sums or _by_integers(x, y, weights, dropped)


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
    sums = Sums(len(xs), Ratios(map(sum, totals)), (min(xs), max(xs)), (min(ys), max(ys)), dropped)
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
    """Ordinary values. None for any others, or where some are not finite."""
    if not len(x) or "O" in (x.dtype.kind, y.dtype.kind):
        return None
    anchors = _find_anchor(x), _find_anchor(y)
    if anchors[0] is None or anchors[1] is None:
        return None
    values = np.empty((2, len(x)))
    values[0], values[1] = x - anchors[0] if anchors[0] else x, y - anchors[1] if anchors[1] else y
    if (found := multiply_columns(values, _TOTALS)) is None:
        return None
    totals, (x_range, y_range) = found
    return Sums(len(x), totals, x_range, y_range, dropped).shifted(anchors[0], anchors[1])


def _find_anchor(values: Array) -> int | None:
    """What to take from long integers so that they fit floats; 0 for other values."""
    if values.dtype.kind == "f" or values.itemsize < 8:
        return 0
    low, high = int(values.min()), int(values.max())
    if max(-low, high) <= 2**53:
        return 0
    return low if high - low <= 2**53 else None


def _by_weighted_limbs(x: Array, y: Array, weights: Array, dropped: int) -> Sums | None:
    """Each weighted value is two floats, and so a product of three is two products of two."""
    if any(one.dtype.kind == "O" or _find_anchor(one) != 0 for one in (x, y, weights)):
        return None
    values = np.empty((7, len(x)))
    values[0], values[1], values[2] = x, y, weights
    sizes = abs(values[:3])
    if sizes.max() > 1e70 or sizes.min(initial=1, where=sizes > 0) < 1e-70:
        return None
    values[3:5], values[5:7] = split_product(values[:2], values[2])
    if (found := multiply_columns(values, _WEIGHTED_TOTALS)) is None:
        return None
    parts, (x_range, y_range, *_) = found
    tops = [*parts.tops[:3], *map(add, parts.tops[3::2], parts.tops[4::2])]
    return Sums(len(x), Ratios(tops, parts.bottom), x_range, y_range, dropped)
