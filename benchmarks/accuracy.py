"""Correct digits on data that is hard for floats, judged by exact fractions."""

import math
import warnings
from decimal import Decimal
from fractions import Fraction

import numpy as np

from benchmarks import rivals
from benchmarks.harness import compiling, print_table

X, Y = np.arange(1.0, 6), np.array([2.0, 5, 4, 9, 10])
CASES = {
    "Plain": (X, Y),
    "x near 1.8e9": (1.8e9 + X, Y),
    "x near 1.8e18, int64": (18 * 10**17 + 100 * X.astype(np.int64), Y),
    "Values near 2^600": (X * 2.0**600, Y * 2.0**600),
    "Values near 2^-600": (X * 2.0**-600, Y * 2.0**-600),
    "Near-perfect fit": (X, 2 * X + 2.0**-30 * np.array([1, -1, 0, -1, 1])),
    "float32 near 1e7": (np.float32([0, 1, 2, 4, 7]) + np.float32(1e7), np.float32(Y)),
}


def truth(x, y, copies=1):
    """The slope, r and the slope's SE of the rows repeated so many times, to 28 digits."""
    xs, ys = ([Fraction(value) for value in column.tolist()] for column in (x, y))
    dx, dy = (np.array(values) - sum(values) / len(values) for values in (xs, ys))
    sxx, sxy, syy = dx @ dx, dx @ dy, dy @ dy
    variance = (syy - sxy**2 / sxx) / sxx / (len(xs) * copies - 2)
    squares = (sxy / sxx) ** 2, sxy**2 / (sxx * syy), variance
    return [(Decimal(square.numerator) / square.denominator).sqrt() for square in squares]


def digits(run, expected):
    """The fewest correct digits among the slope, r and SE, up to 15; 0 for an error or a NaN."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            slope, _, r, error, _ = run()
    except Exception:
        return 0
    found = [float(value) for value in (slope, r, error)]
    if not all(map(math.isfinite, found)):
        return 0
    worst = max(abs(Decimal(one) / right - 1) for one, right in zip(found, expected, strict=True))
    return min(15, max(0, int(-worst.log10()))) if worst else 15


def hard_data():
    for name, (x, y) in CASES.items():
        for copies in (1, 200_000):
            runners = rivals.runners(np.tile(x, copies), np.tile(y, copies))
            scores = (digits(run, truth(x, y, copies)) for run in runners.values())
            yield name, f"{5 * copies:,}", *map(str, scores)


def near_perfect():
    random = np.random.default_rng(0)
    for power in range(12, 36, 4):
        scores = []
        for _ in range(5):
            x = random.normal(50, 10, 10_000)
            y = 3 + 2 * x + random.normal(0, 20 * 10 ** (-power / 2), len(x))
            scores.append(digits(rivals.runners(x, y)["bivar"], truth(x, y)))
        yield f"1e-{power}", str(min(scores))


@compiling("always")
def main():
    print_table("Correct digits", hard_data(), ("Data", "Pairs", *rivals.runners(X, Y)))
    print_table("The kernel near a perfect fit", near_perfect(), ("1 − r²", "Correct digits"))


if __name__ == "__main__":
    main()
