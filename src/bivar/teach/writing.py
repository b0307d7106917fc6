"""Writing numbers into a step, so that its arithmetic checks out as it is shown."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from bivar.core.reals import Real
from bivar.show.blocks import Math
from bivar.show.expressions import (
    BESIDE,
    ROOT,
    Constant,
    Expression,
    Side,
    Statement,
    decimal_length,
)
from bivar.show.numbers import Number, write

WHOLE_DIGITS = 12  # A decimal that ends within these is written in full.
_MOST_EXTRA_DIGITS = 100


def shortened(value: Fraction, digits: int) -> Fraction:
    """A value as it reads when it is shown to so many digits."""
    return Fraction(str(write(Number(value, digits))))


def is_short_decimal(value: Real, digits: int = WHOLE_DIGITS) -> bool:
    """Whether a value is a decimal that is worth writing in full."""
    length = None if value.rational is None else decimal_length(value.rational)
    return length is not None and length <= max(digits, WHOLE_DIGITS)


def is_short(value: Real, digits: int = WHOLE_DIGITS) -> bool:
    """Whether a value is worth writing exactly, as a decimal or as a fraction."""
    if value.rational is None or is_short_decimal(value, digits):
        return value.rational is not None
    top, bottom = abs(value.rational).as_integer_ratio()
    return bottom < 1000 and top < (10_000 if bottom < 20 else 1000)


def value_sides(value: Real, digits: int) -> list[Side]:
    """ "= 0.8", "= 2/3 ≈ 0.6667" or "≈ 0.7892"."""
    near = shortened(value.near, digits)
    if is_short_decimal(value, digits) or near == value.rational:
        return [Side("=", Constant(value.near))]
    return [*[Side("=", Constant(value.near))] * is_short(value), Side("≈", Constant(near))]


def stated(symbol: Math, value: Real, digits: int) -> Statement:
    """A symbol and its value, to stand in a sentence."""
    return Statement((symbol, *value_sides(value, digits)))


def substitution(
    expression: Expression,
    values: Mapping[str, Real],
    digits: int,
    rounding: Callable[[Fraction], Fraction],
) -> Side:
    """The expression with numbers in it, rounded no further than gives the same rounded result."""
    result = rounding(expression.evaluate(values).near)
    # A fraction earns its place only by keeping the whole step exact.
    stays = is_short if all(is_short(one, digits) for one in values.values()) else is_short_decimal
    short = {name: Constant(one.near) for name, one in values.items() if stays(one, digits)}
    long = {name: one for name, one in values.items() if name not in short}
    extra = 0
    while extra <= _MOST_EXTRA_DIGITS:
        cut = {name: Constant(shortened(one.near, digits + extra)) for name, one in long.items()}
        numbers = expression.substitute(short | cut)
        try:
            if not long or rounding(numbers.evaluate({}).near) == result:
                exact = all(cut[name].value == one.rational for name, one in long.items())
                return Side("=" if exact else "≈", numbers)
        except ArithmeticError:
            pass  # Rounding has made a divisor 0, or put a negative number under a root.
        extra += 1 + extra // 8
    # No decimals will do where terms cancel to exactly 0, or the result is exactly a tie.
    numbers = expression.substitute({name: _in_full(one) for name, one in values.items()})
    return Side("=" if all(one.exact for one in values.values()) else "≈", numbers)


def line_side(intercept: Real, slope: Real, variable: Expression, digits: int) -> Side:
    """ "= 0.72 + 1.33x", in decimals."""
    terms = [intercept, slope]
    constant, factor = (
        one.near if is_short_decimal(Real(one.near)) else shortened(one.near, digits)
        for one in terms
    )
    exact = [constant, factor] == [one.rational for one in terms]
    size = Constant(abs(factor) if constant else factor)
    plain = size.decimal is not None and size.decimal.exponent is None
    term = BESIDE(size, variable) if plain and size.value >= 0 else size * variable
    if constant:
        term = Constant(constant) - term if factor < 0 else Constant(constant) + term
    return Side("=" if exact else "≈", term)


def _in_full(value: Real) -> Expression:
    factor = Constant(value.factor)
    return factor if value.radicand == 1 else factor * ROOT(Constant(value.radicand))
