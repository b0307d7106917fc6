"""Simulated pairs that suit hand arithmetic: whole means, and a slope of two decimal places."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from bivar.core.inference import TWO_SIDED
from bivar.teach.practice.randomness import RandomStream
from bivar.teach.practice.settings import X_STEPS, Y_STEPS, Setting

WEAKEST, USUAL, STRONGEST = 0.1, 0.85, 0.98  # Of the size of r.
# Sizes of r with different words in every course. Of 8 pairs, two are significant and two are not.
VARIED = (0.94, 0.85, 0.55, 0.35)
NEAR = 0.02  # How far a problem's r may be from the chosen one.
BORDERLINE = (0.025, 0.1)  # No p-value lies between these.
_SIZES = (8, 10, 12, 6)
_BORDERS = (0.3, 0.5, 0.7, 0.9)  # Between the words for a correlation's strength.
_TRIES = 200  # Of y for one set of x.
_PATIENCE = 30  # Sets of pairs refused for a negative extrapolation, which some ranges force.


@dataclass(frozen=True)
class Dataset:
    """Pairs in order of x, with an x inside their range and one well beyond it."""

    xs: list[Fraction]
    ys: list[Fraction]
    inside: Fraction
    outside: Fraction


def is_near(r: float, wanted: float, gap: float = NEAR) -> bool:
    """Whether r is close to the chosen one, and its strength has the same word once rounded."""
    return abs(r - wanted) <= gap and all(abs(abs(r) - end) > 0.006 for end in (*_BORDERS, 1))


def choose_size(r: float) -> int:
    """Return the number of pairs: 8, unless a correlation near r would then give a borderline p."""

    def find_p(size: float, n: int) -> float:
        size = min(size, 0.999)
        return float(TWO_SIDED.p_value(size * math.sqrt((n - 2) / (1 - size**2)), n - 2))

    low, high = BORDERLINE
    return next(
        n for n in _SIZES if find_p(abs(r) - NEAR, n) < low or find_p(abs(r) + NEAR, n) > high
    )


def simulate(stream: RandomStream, setting: Setting, r: float) -> Dataset:
    """Draw until the numbers are friendly. The work is in steps, and scaled at the end."""
    x, y, n, refusals = setting.x, setting.y, choose_size(r), count()
    while True:
        us, dv = _draw_steps(stream, n, r)
        mean = sum(us) // n
        du = [u - mean for u in us]
        slope = Fraction(_dot(du, dv), _dot(du, du))
        # The line must fit the graph paper too.
        heights = [*map(Fraction, dv), slope * du[0], slope * du[-1]]
        lowest, highest = math.ceil(-min(heights)), math.floor(Y_STEPS - max(heights))
        middle = stream.draw_integer(lowest, highest)
        gaps = [u for u in range(us[0], us[-1]) if u not in us and u != mean] or us[1:2]
        inside, outside = stream.choose(gaps), X_STEPS + stream.draw_integer(4, 7)
        beyond = y.at(middle) + y.step * slope * (outside - mean)
        # Even an extrapolation should be a possible value.
        if lowest <= highest and (beyond > 0 or y.low < 0 or next(refusals) > _PATIENCE):
            ys = [y.at(middle + one) for one in dv]
            return Dataset(list(map(x.at, us)), ys, x.at(inside), x.at(outside))


def _draw_steps(stream: RandomStream, n: int, r: float) -> tuple[list[int], list[int]]:
    """Return x in steps, with a whole mean, and y's deviations from its mean."""
    while True:
        us = sorted(stream.sample(range(X_STEPS + 1), n))
        mean, left_over = divmod(sum(us), n)
        du = [u - mean for u in us]
        # Where Sxx shares factors with 100, a short slope soon turns up.
        if left_over or us[-1] - us[0] < X_STEPS * 3 // 4 or math.gcd(_dot(du, du), 100) < 10:
            continue
        for _ in range(_TRIES):
            if dv := draw_deviations(stream, du, r):
                return us, dv


def draw_deviations(stream: RandomStream, du: Sequence[int], r: float) -> list[int] | None:
    """Return whole deviations of y from its mean, if these happen to be friendly."""
    n, suu = len(du), _dot(du, du)
    noise = [stream.draw_noise() for _ in du]
    level = math.fsum(noise) / n
    tilt = math.fsum(u * e for u, e in zip(du, noise, strict=True)) / suu
    errors = [e - level - tilt * u for u, e in zip(du, noise, strict=True)]
    length = stream.draw_integer(80, 110) / 10 * math.sqrt(n)  # An SD of 8 to 11 steps.
    along = length * r / math.sqrt(suu)
    across = length * math.sqrt((1 - r * r) / math.fsum(e * e for e in errors))
    dv = [round(along * u + across * e) for u, e in zip(du, errors, strict=True)]
    suv = _dot(du, dv)
    if sum(dv) or 100 * suv % suu or max(dv) - min(dv) > Y_STEPS or abs(suv) == suu:
        return None
    return dv if is_near(suv / math.sqrt(suu * _dot(dv, dv)), r) else None


def _dot(first: Sequence[int], second: Sequence[int]) -> int:
    return sum(one * other for one, other in zip(first, second, strict=True))
