"""Tail areas for one value, in plain arithmetic that numba can also compile.

t, F, χ² and beta are all the incomplete beta function, and an infinite df is only a very large
one. Each caller works out its own distance from the mean, since that subtraction is where large
degrees of freedom would lose their digits.
"""

import math

ENDLESS = 1e40  # Degrees of freedom that no float can tell from infinitely many.
POWER_LAW = 1e100  # Past this t the tail falls as t^−df, and t² may overflow.

# The series of √(u / (2 sinh(u / 2))), in powers of u².
_SINH_SERIES = (
    -0.020833333333333332,
    0.000390625,
    -7.879670965608466e-06,
    1.6967665791721782e-07,
    -3.805064191721906e-09,
    8.748377596315407e-11,
    -2.044523359411974e-12,
    4.833351797967704e-14,
    -1.152434101767386e-15,
    2.76605204359937e-17,
    -6.67428195089166e-19,
    1.61745507718158e-20,
)
# Stirling's series for log Γ, in odd powers of 1 / a, from the highest.
_STIRLING_SERIES = (1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)


def normal_tail(z: float) -> float:
    """P(Z > z)."""
    return math.erfc(z * math.sqrt(0.5)) / 2


def t_tail(t: float, df: float) -> float:
    """P(T > t)."""
    if math.isnan(t) or not df > 0:
        return math.nan
    size, df = min(abs(t), POWER_LAW), min(df, ENDLESS)
    square = size * size
    if df >= 16 and square < 1.5 * df:
        both = _t_tails_by_series(square, df)
    elif df * math.log1p(square / df) > 1500:  # Less than any float, as with most long data.
        both = 0.0
    else:
        both = f_tail(square, 1.0, df)
    if abs(t) > POWER_LAW:
        both *= (POWER_LAW / abs(t)) ** df
    return both / 2 if t > 0 else 1 - both / 2


def f_tail(f: float, df1: float, df2: float) -> float:
    """P(F > f)."""
    return _f_tail(f, f - 1, df1, df2)


def chi_squared_tail(x: float, df: float) -> float:
    """P(χ² > x)."""
    if not df > 0:
        return math.nan
    return _f_tail(x / df, (x - df) / df, df, ENDLESS)


def beta_cdf(x: float, a: float, b: float) -> float:
    """P(X ≤ x) for Beta(a, b): the regularised incomplete beta function."""
    if math.isnan(x) or not (a > 0 and b > 0):
        return math.nan
    if x <= 0 or x >= 1:
        return 0.0 if x <= 0 else 1.0
    return math.exp(_log_beta(a, b, x * (a + b) / a, (1 - x) * (a + b) / b, a * (1 - x) - b * x)[0])


def log_f_tail(f: float, excess: float, df1: float, df2: float) -> tuple[float, float]:
    """The logarithms of P(F > f) and of the density of log F there. `excess` is f − 1."""
    a, b = min(df2, ENDLESS) / 2, min(df1, ENDLESS) / 2
    mean, rest = a / (a + b), b / (a + b)
    scale = mean + rest * f
    return _log_beta(a, b, 1 / scale, f / scale, a * rest * (excess / scale))


def _f_tail(f: float, excess: float, df1: float, df2: float) -> float:
    if math.isnan(f) or not (df1 > 0 and df2 > 0) or min(df1, df2) >= ENDLESS:
        return math.nan
    if f <= 0 or math.isinf(f):
        return 1.0 if f <= 0 else 0.0
    return math.exp(log_f_tail(f, excess, df1, df2)[0])


def _t_tails_by_series(square: float, df: float) -> float:
    """P(T² > square) as a sum of incomplete gamma functions, over the same sum for the whole
    distribution. It takes a few terms where the continued fraction would take fifty."""
    rate = df / 2 - 0.25
    u = math.log1p(square / df)
    z = rate * u
    tail, whole, edge = math.erfc(math.sqrt(z)), 1.0, math.sqrt(z / math.pi) * math.exp(-z)
    tails, wholes, shape, shrink = tail, whole, 0.5, 1 / (rate * rate)
    for coefficient in _SINH_SERIES:
        rise = shape * (shape + 1) * shrink
        tail = rise * tail + edge * (shape + 1 + z) * shrink
        whole *= rise
        tails += coefficient * tail
        wholes += coefficient * whole
        if abs(coefficient) * tail <= 1e-16 * tails:
            break
        edge *= u * u
        shape += 2
    return tails / wholes


def _log_beta(a: float, b: float, u: float, v: float, gap: float) -> tuple[float, float]:
    """The logarithms of Iₓ(a, b) and of xᵃ yᵇ / B(a, b), where y = 1 − x.

    u and v are x and y over their means, and `gap` is a y − b x.
    """
    x, y = u * (a / (a + b)), v * (b / (a + b))
    log_density = (
        math.log(a * b / (a + b) / (2 * math.pi)) / 2
        + (_stirling_error(a + b) - _stirling_error(a) - _stirling_error(b))
        - (a * _deviance(u, -gap / a) + b * _deviance(v, gap / b))
    )
    if gap > (x - y) / 2:
        return log_density - math.log(_continued_fraction(a, b, x, gap)), log_density
    other = math.exp(log_density) / _continued_fraction(b, a, y, -gap)
    return math.log1p(-other), log_density


def _continued_fraction(a: float, b: float, x: float, gap: float) -> float:
    """xᵃ yᵇ / (B(a, b) Iₓ(a, b)) by DiDonato and Morris's fraction, summed by Steed's method."""
    total = a * (gap + 1) / (a + 1)
    change, inverse, m = 0.0, 0.0, 0.0
    while m == 0 or abs(change) > 1e-18 * total:
        m += 1
        odd = a + 2 * m - 1
        part = m * (b - m) * x / odd
        top = (a + m - 1) / odd * (a + b + m - 1) * x * part
        bottom = m + part + (a + m) / (odd + 2) * (gap + 1 + m * (2 - x))
        carried = top * inverse
        inverse = 1 / (bottom + carried)
        change = top * inverse if m == 1 else -carried * inverse * change
        total += change
    return total


def _deviance(ratio: float, excess: float) -> float:
    """ratio − 1 − log(ratio), given `excess`, which is ratio − 1 with all its digits."""
    if not 0.3 < ratio < 3:
        return excess - math.log(ratio) if ratio > 0 else math.inf
    v = excess / (2 + excess)
    power, odd, rest = v * v, 3.0, 0.0
    while power > 1e-17 * abs(v):
        rest += power / odd
        power *= v * v
        odd += 2
    return v * (excess - 2 * rest)


def _stirling_error(a: float) -> float:
    """log Γ(a), less Stirling's approximation to it."""
    if a < 10:
        return math.log(math.gamma(a) * math.exp(a) / a**a * math.sqrt(a / (2 * math.pi)))
    total = 0.0
    for coefficient in _STIRLING_SERIES:
        total = total / (a * a) + coefficient
    return total / a
