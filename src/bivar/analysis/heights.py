"""A polynomial at many x: each height rounded once, at the speed of arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bivar.core.arithmetic import Array, quotient, split_ratio, take_head
from bivar.core.polynomial import Polynomial
from bivar.core.ratios import Ratios
from bivar.engines.threads import pieces
from bivar.inputs.column import Column, split_integers

_FEW = 3  # So few cost less as fractions.
_BLOCK = 2**14  # The temporary arrays of so many values stay in the cache.
_SMALLEST = 1e-250  # The rounding error of a smaller height may underflow.


def compute_heights(polynomial: Polynomial, x: Column) -> Array:
    """Return the height at each x, and NaN where x is missing."""
    values = x.values[:]
    heights = np.empty(len(values))
    if len(values) <= _FEW or values.dtype.kind == "O":
        heights[:] = np.nan  # What is left as NaN is worked exactly, below.
    else:
        terms = polynomial.coefficients
        if x.unit != 1:
            terms = Ratios.of([one * x.unit**power for power, one in enumerate(terms)])
        pairs = [_split_term(top, terms.bottom) for top in terms.tops]
        with np.errstate(all="ignore"):
            for rows in pieces(0, len(values), _BLOCK):
                _fill_heights(pairs, values[rows], heights[rows])
    unsure = np.isnan(heights)
    if x.missing is not None or np.count_nonzero(unsure):
        absent = x.absent()
        unsure &= ~absent
        heights[absent] = np.nan
        exact = map(polynomial.about, x.take(unsure).exact())
        heights[unsure] = [quotient(one.tops[0], one.bottom) for one in exact]
    return heights


def _fill_heights(terms: Sequence[tuple[float, float]], values: Array, heights: Array) -> None:
    """Horner's rule with each step's rounding error carried; NaN where that is not enough."""
    x, x_rest = values.astype(float, copy=False), None
    reach = max(np.maximum.reduce(x), -np.minimum.reduce(x))  # NaN if there is a gap.
    if values.dtype.kind in "iu" and reach >= 2**53:
        x, x_rest = split_integers(values)
    x_high, x_low = _split(x)
    total: Any = terms[-1][0]
    error: Any = terms[-1][1]
    for term, term_rest in terms[-2::-1]:
        high, low = _split(total)
        product = total * x
        lost = ((high * x_high - product) + high * x_low + low * x_high) + low * x_low
        if x_rest is not None:
            lost += total * x_rest
        total = product + term
        part = total - product
        error = error * x + lost + term_rest + ((product - (total - part)) + (term - part))
    sizes = abs(np.add(total, error, out=heights))
    if not np.minimum.reduce(sizes) > max(_bound_error(terms, reach), _SMALLEST):
        heights[(sizes <= _bound_error(terms, abs(x))) | (sizes <= _SMALLEST)] = np.nan


def _bound_error(terms: Sequence[tuple[float, float]], reach: Any) -> Any:
    """The height below which the terms have cancelled too far, where x is of this size."""
    size = abs(terms[-1][0])
    for term, _ in terms[-2::-1]:
        size = size * reach + abs(term)
    return size * 2.0**-36


def _split(values: Array) -> tuple[Array, Array]:
    high = take_head(values)
    return high, values - high


def _split_term(top: int, bottom: int) -> tuple[float, float]:
    near, rest = split_ratio(top, bottom)
    return (near, rest) if not top or 1e-280 < abs(near) < 1e280 else (np.nan, np.nan)
