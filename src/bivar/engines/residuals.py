"""Each y less a line's height, to its last digit or so, at the speed of arrays."""

from fractions import Fraction

import numpy as np

from bivar.core.arithmetic import Array, quotient, split_ratio, take_head
from bivar.core.ratios import Ratios
from bivar.engines.exact import whole_multiples
from bivar.engines.threads import in_parallel, pieces
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs

_FEW_ROWS = 64  # So few are worked exactly, and rounded once.
_MOST_REDONE = 20_000  # More stay as they are: out by at most about 1e-23 of the values' range.
_BLOCK_ROWS = 2**15


def compute_residuals(pairs: Pairs, intercept: Fraction, slope: Fraction) -> Array:
    """Find y − intercept − slope × x for complete rows."""
    if len(pairs) <= _FEW_ROWS:
        return _compute_exactly(pairs, intercept, slope)
    x_frame, y_frame = _find_anchor(pairs.x), _find_anchor(pairs.y)
    if x_frame is None or y_frame is None:
        return _compute_unusual(pairs, intercept, slope)
    (x_anchor, x_reach), (y_anchor, _) = x_frame, y_frame
    # The line in terms of the raw values less their anchors.
    rise, level = slope, intercept
    if pairs.x.unit != 1 or pairs.y.unit != 1:
        rise, level = slope * pairs.x.unit / pairs.y.unit, intercept / pairs.y.unit
    if x_anchor or y_anchor:
        level += rise * Fraction(x_anchor) - Fraction(y_anchor)
    unit = quotient(pairs.y.unit)
    level_high, level_low = split_ratio(*level.as_integer_ratio())
    rise_high, rise_low = split_ratio(*rise.as_integer_ratio())
    for exact, near in ((rise, rise_high), (level, level_high), (1, unit)):
        if exact and not 1e-100 < abs(near) < 1e100:
            return _compute_unusual(pairs, intercept, slope)
    rise_head = take_head(rise_high)
    rise_rest = (rise_high - rise_head) + rise_low

    residuals, xs, ys = np.empty(len(pairs)), pairs.x.values[:], pairs.y.values[:]

    def fill(rows: slice) -> None:
        x, y = _subtract(xs[rows], x_anchor), _subtract(ys[rows], y_anchor)
        x_head = take_head(x)
        product = x_head * -rise_head  # Exact, since each has 26 bits.
        total = y + product
        taken = total - y
        lost = (y - (total - taken)) + (product - taken)
        lost -= (x - x_head) * rise_head + x * rise_rest + level_low
        np.add(total - level_high, lost, out=residuals[rows])

    in_parallel(fill, pieces(0, len(pairs), _BLOCK_ROWS))
    doubtful = np.flatnonzero(abs(residuals) < (abs(rise_head) * x_reach + abs(level_high)) / 2**26)
    if unit != 1:
        residuals *= unit
    if 0 < len(doubtful) <= _MOST_REDONE:
        residuals[doubtful] = _compute_exactly(pairs.take(doubtful), intercept, slope)
    return residuals


def _find_anchor(column: Column) -> tuple[float, float] | None:
    """A number whose subtraction from any value is exact, and the most that it leaves."""
    values = column.values[:]
    if values.dtype.kind == "O":
        return None
    low, high = values.item(values.argmin()), values.item(values.argmax())
    if values.dtype.kind != "f":
        return (low, high - low) if high - low < 2**53 else None
    size = max(-low, high)
    if size and not 1e-100 < size < 1e100:
        return None
    return (low, high - low) if high - low <= size / 2 else (0.0, size)


def _subtract(values: Array, anchor: float) -> Array:
    if values.itemsize < 8:
        values = values.astype(float)
    return (values - anchor if anchor else values).astype(float, copy=False)


def _compute_unusual(pairs: Pairs, intercept: Fraction, slope: Fraction) -> Array:
    if len(pairs) <= _MOST_REDONE:
        return _compute_exactly(pairs, intercept, slope)
    (middle,) = pairs.x.take(slice(len(pairs) // 2, len(pairs) // 2 + 1)).exact()
    dx, dy = pairs.x.floats(middle), pairs.y.floats(intercept + slope * middle)
    return np.asarray(dy - quotient(slope) * dx)


def _compute_exactly(pairs: Pairs, intercept: Fraction, slope: Fraction) -> Array:
    xs, x_unit = whole_multiples(pairs.x.values[:])
    ys, y_unit = whole_multiples(pairs.y.values[:])
    terms = Ratios.of([intercept, slope * (x_unit * pairs.x.unit), y_unit * pairs.y.unit])
    (a, b, c), common = terms.tops, terms.bottom
    tops = [c * y - a - b * x for x, y in zip(xs, ys, strict=True)]
    try:
        return np.array([top / common for top in tops])
    except OverflowError:
        return np.array([quotient(top, common) for top in tops])
