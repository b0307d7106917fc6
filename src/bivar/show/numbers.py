"""How every number is written."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Literal

from bivar.core.errors import BivarError, quoted
from bivar.core.structs import value_struct

DEFAULT_DIGITS = 4
MAX_DIGITS = 60
_SMALLEST_P = 1e-300  # Below this a float no longer holds the tail.


@value_struct
class Number:
    """A value and how to round it. An int is a count, and is written whole.

    `digits` are significant, or decimal places in the styles "places" and "apa". None takes the
    document's, and so does `at_least` where the document asks for more. "apa" drops the leading
    zero. "p" is a bound where the value is too small for a float. With `related`, a number starts
    with its own = or <; with `added`, with the + or − that joins it to a sum.
    """

    value: float | Fraction | int
    digits: int | None = None
    style: Literal["significant", "places", "percent", "p", "apa"] = "significant"
    related: bool = False
    at_least: bool = False
    added: bool = False


@value_struct
class Written:
    """A rounded number for a renderer to set: `relation mantissa × 10^exponent suffix`."""

    mantissa: str
    exponent: int | None = None
    relation: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        power = "" if self.exponent is None else f"e{self.exponent}"
        return f"{self.relation}{self.mantissa}{power}{self.suffix}"


def require_digits(digits: object, option: str = "digits") -> None:
    """Refuse a number of digits that cannot be shown."""
    if type(digits) is not int or not 1 <= digits <= MAX_DIGITS:
        raise BivarError(f"{option} is {quoted(digits)}; give a whole number, 1 to {MAX_DIGITS}.")


def write(number: Number, digits: int = DEFAULT_DIGITS) -> Written:
    """Round a number for showing.

    >>> [str(write(Number(value))) for value in (0.94850948, 123456.7, 3.4e-10, 1200)]
    ['0.9485', '123457', '3.4e-10', '1,200']
    """
    value, style = number.value, number.style
    if number.digits is not None:
        digits = max(digits, number.digits) if number.at_least else number.digits
    relation = "= " if number.related else ""
    if number.added:
        relation, value = (" - ", -value) if value < 0 else (" + ", value)
    if isinstance(value, float) and not math.isfinite(value):
        word = "undefined" if math.isnan(value) else "∞" if value > 0 else "-∞"
        return Written(word, None, relation)
    if style == "p" and value < _SMALLEST_P:
        return Written("1", -300, "< ")
    if style in ("places", "apa"):
        whole = int(abs(Fraction(value)) * 10**digits + Fraction(1, 2))
        text = f"{Decimal(f'{whole}e-{digits}'):f}"
        text = text.removeprefix("0") if style == "apa" and digits else text
        return Written(("-" if value < 0 and whole else "") + text, None, relation)
    if style == "percent":
        return _percent(Fraction(value) * 100, number.digits or 3)
    if isinstance(value, int) and abs(value) < 10**15:
        return Written(f"{value:,}", None, relation)
    return Written(*_significant(value, digits), relation)


def rounded(value: Fraction, digits: int) -> Decimal:
    """Return a value to so many significant digits, with halves rounded up as by hand."""
    return Context(digits, ROUND_HALF_UP).divide(value.numerator, value.denominator)


def short_of_one(value: float) -> Number:
    """r or R², with the digits to show that it is not exactly ±1."""
    gap = 1 - abs(value)
    return Number(value, 1 - math.floor(math.log10(gap)) if 0 < gap < 1e-4 else None, at_least=True)


def _percent(value: Fraction, digits: int) -> Written:
    while value != 100 and rounded(value, digits) == 100:  # 99.99% is not all.
        digits += 1
    return Written(*_significant(value, digits), suffix="%")


def _significant(value: float | Fraction, digits: int) -> tuple[str, int | None]:
    if not value:
        return "0", None
    # A float is rounded as the decimal that it prints as, unless more digits are asked for.
    exact = Fraction(repr(float(value)) if isinstance(value, float) and digits <= 17 else value)
    short = rounded(exact, digits)
    power = short.adjusted()
    positional = -5 < power < max(digits, 12)
    if positional and power >= digits:  # Zeros in place of whole digits would look exact.
        short = rounded(exact, power + 1)
    text = f"{short if positional else short.scaleb(-power, Context(digits)):f}"
    if Fraction(short) == exact and "." in text:  # Closing zeros say how much was rounded.
        text = text.rstrip("0").rstrip(".")
    return text, None if positional else power
