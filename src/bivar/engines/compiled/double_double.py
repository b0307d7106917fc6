"""Arithmetic on (high, low) pairs, about 32 digits wide. It serves floats and Lanes alike."""

from typing import Any, TypeAlias

from bivar.engines.compiled.jit import helper
from bivar.engines.compiled.lanes import fma, negated

Pair: TypeAlias = tuple[Any, Any]


@helper
def two_sum(a: Any, b: Any) -> Pair:
    """a + b, and exactly what its rounding lost."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@helper
def two_product(a: Any, b: Any) -> Pair:
    """a × b, and exactly what its rounding lost."""
    product = a * b
    return product, fma(a, b, negated(product))


@helper
def add(total: Pair, term: Pair) -> Pair:
    """The sum of two pairs. It is not renormalised: the low part grows over a long run."""
    high, lost = two_sum(total[0], term[0])
    return high, total[1] + (lost + term[1])


@helper
def add_float(total: Pair, term: Any) -> Pair:
    """The sum of a pair and a single value."""
    high, lost = two_sum(total[0], term)
    return high, total[1] + lost


@helper
def add_product(total: Pair, a: Any, b: Any) -> Pair:
    """total + a × b. One FMA finds what both the product and the sum lost of a × b."""
    high = total[0] + a * b
    taken = high - total[0]
    return high, total[1] + ((total[0] - (high - taken)) + fma(a, b, negated(taken)))


@helper
def multiply(a: Pair, b: Pair) -> Pair:
    """The product of two pairs."""
    high, lost = two_product(a[0], b[0])
    return high, fma(a[0], b[1], fma(a[1], b[0], lost))
