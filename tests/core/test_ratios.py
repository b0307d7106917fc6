from fractions import Fraction
from math import comb

from hypothesis import given, strategies as st

from bivar.core.polynomial import Polynomial
from bivar.core.ratios import Ratios

fractions = st.fractions(-(10**6), 10**6, max_denominator=10**6)
three = st.lists(fractions, min_size=3, max_size=3)


@given(st.lists(fractions, max_size=5), st.integers(1, 99))
def test_ratios_are_equal_by_value(values, factor):
    some = Ratios.of(values)
    larger = Ratios(some.over(some.bottom * factor), some.bottom * factor)
    assert list(larger) == list(larger.simplify()) == values
    assert larger == some
    assert hash(larger) == hash(some)


@given(st.lists(st.tuples(st.integers(), st.integers(-200, 200)), min_size=1, max_size=5))
def test_whole_numbers_times_powers_of_two(parts):
    found = Ratios.of_binary(*zip(*parts, strict=True))
    assert list(found) == [whole * Fraction(2) ** power for whole, power in parts]


@given(fractions, three, st.lists(three, min_size=3, max_size=3), fractions)
def test_a_polynomial_about_another_point_is_the_binomial_theorems(centre, terms, root, x):
    covariance = [[sum(a * b for a, b in zip(i, j, strict=True)) for j in root] for i in root]
    polynomial = Polynomial(centre, terms, covariance, 9)
    for order in range(3):
        factors = [comb(k, order) * (x - centre) ** max(k - order, 0) for k in range(3)]
        value = sum(a * b for a, b in zip(factors, terms, strict=True))
        variance = sum(
            factors[i] * covariance[i][j] * factors[j] for i in range(3) for j in range(3)
        )
        assert (polynomial.value(x, order), polynomial.variance(x, order)) == (value, variance)
