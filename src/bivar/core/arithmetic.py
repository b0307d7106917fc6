"""The last step of every formula: a division or a square root, rounded once.

Each function takes exact rationals (one fit) or float arrays (many fits). Both follow IEEE rules:
0/0 is NaN, and any other number over 0 is infinite.
"""

import math
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[Any]]
Exact: TypeAlias = Fraction | int
Value: TypeAlias = Any  # An exact rational, or an array with one element for each fit.

_ROOT_BITS = 56  # A float's 53, and enough beyond them to round correctly.


def quotient(top: Value, bottom: Value = 1) -> Any:
    """top / bottom as the nearest float.

    >>> quotient(Fraction(1, 10), 3)
    0.03333333333333333
    """
    if type(top) is np.ndarray or type(bottom) is np.ndarray:
        with np.errstate(all="ignore"):
            return top if type(bottom) is int and bottom == 1 else top / bottom
    return _divide(top.numerator * bottom.denominator, top.denominator * bottom.numerator)


def root(top: Value, *bottom: Value) -> Any:
    """√(top / the product of the rest), even where that quotient is beyond a float's range.

    >>> root(10**400, 4)
    5e+199
    """
    if type(top) is np.ndarray or np.ndarray in map(type, bottom):
        with np.errstate(all="ignore"):
            return np.sqrt(quotient(top, reduce(mul, bottom or (1,))))
    return _root(top.numerator, top.denominator, bottom)


def over_root(top: Value, bottom: Value | tuple[Value, ...], under: Value = 1) -> Any:
    """top / √(bottom / under): the shape of r, and of t. `bottom` may be a tuple of factors."""
    factors = bottom if isinstance(bottom, tuple) else (bottom,)
    if isinstance(top, np.ndarray):
        with np.errstate(all="ignore"):
            return top / np.sqrt(quotient(reduce(mul, factors), under))
    numerator, denominator = top.as_integer_ratio()
    size = _root(numerator**2 * under.numerator, denominator**2 * under.denominator, factors)
    return -size if numerator < 0 else size


def split_ratio(top: int, bottom: int) -> tuple[float, float]:
    """Return the float nearest to top / bottom, and the float nearest to what that leaves."""
    near = _divide(top, bottom)
    if math.isinf(near):
        return near, 0.0
    whole, power = near.as_integer_ratio()
    return near, (top * power - whole * bottom) / (bottom * power)


def take_head(values: Any) -> Any:
    """Round floats to their first 26 bits, so that any two multiply exactly (Veltkamp)."""
    spread = values * (2.0**27 + 1)
    return spread - (spread - values)


def plain(value: Any) -> Any:
    """A NumPy scalar as a Python float; an array as it is."""
    return value if isinstance(value, np.ndarray) and value.ndim else float(value)


def _divide(top: int, bottom: int) -> float:
    try:
        return top / bottom
    except (ZeroDivisionError, OverflowError):
        if top == 0:
            return math.nan
        return -math.inf if (top < 0) != (bottom < 0) else math.inf


def _root(top: int, bottom: int, divisors: tuple[Value, ...]) -> float:
    for divisor in divisors:
        top, bottom = top * divisor.denominator, bottom * divisor.numerator
    if top == 0 or bottom == 0:
        return _divide(top, bottom)
    shift = max(0, _ROOT_BITS + 1 - (top.bit_length() - bottom.bit_length()) // 2)
    square, remainder = divmod(top << 2 * shift, bottom)
    whole = math.isqrt(square)
    # An inexact root is made odd, so that it is never mistaken for a tie when it is rounded.
    return _divide(whole | (remainder != 0 or whole * whole != square), 1 << shift)
