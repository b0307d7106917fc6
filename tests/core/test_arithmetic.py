import math
from fractions import Fraction

from hypothesis import given, strategies as st

from bivar.core.arithmetic import over_root, quotient, root

positive = st.integers(1, 10**60)


@given(positive, positive)
def test_a_root_is_the_nearest_float(top, bottom):
    found = root(top, bottom)
    below, above = (
        (Fraction(found) + Fraction(math.nextafter(found, end))) / 2 for end in (0, math.inf)
    )
    assert below**2 <= Fraction(top, bottom) <= above**2


def test_zero_and_overflow_follow_ieee():
    assert math.isnan(quotient(0, 0))
    assert math.isnan(root(0, 0))
    assert quotient(-1, 0) == -math.inf
    assert quotient(10**400, -1) == -math.inf
    assert over_root(Fraction(-3), (Fraction(2), Fraction(0))) == -math.inf
    assert over_root(Fraction(-3), (Fraction(2), Fraction(8)), 4) == -1.5
