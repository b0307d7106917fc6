import math
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from bivar.show.numbers import Number, short_of_one, write
from bivar.show.renderers.text import plain_text
from bivar.show.wording import span, strength


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (Number(2.0), "2"),
        (Number(0.1), "0.1"),
        (Number(3.40029), "3.400"),
        (Number(9.99996), "10.00"),
        (Number(Fraction(12345, 10**4)), "1.235"),
        (Number(-1234567.8), "-1234568"),
        (Number(1.5e300), "1.5e300"),
        (Number(Fraction(10**400, 3)), "3.333e399"),
        (Number(math.nan), "undefined"),
        (Number(0.0, style="p", related=True), "< 1e-300"),
        (Number(0.99996, style="percent"), "99.996%"),
        (Number(-0.001, 2, "places"), "0.00"),
        (Number(-0.789, 2, "apa"), "-.79"),
        (short_of_one(0.9999987), "0.9999987"),
    ],
)
def test_numbers(number, text):
    assert str(write(number)) == text


@given(st.floats(1e-300, 1e300), st.integers(1, 17))
def test_a_number_is_within_half_its_last_digit(value, digits):
    assert float(str(write(Number(value, digits)))) == pytest.approx(value, rel=5.1 * 10**-digits)


def test_a_narrow_interval_shows_two_different_ends():
    assert plain_text(span([1.99999123, 2.00000877])) == "1.999991 to 2.000009"


@pytest.mark.parametrize(
    ("r", "words"),
    [
        (0.29, "negligible positive"),
        (-0.3, "low negative"),
        (0.5, "moderate positive"),
        (0.9, "very high positive"),
    ],
)
def test_strength(r, words):
    assert strength(r) == words
