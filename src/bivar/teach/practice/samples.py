"""Simulated pairs that suit hand arithmetic: whole means, and a slope of two decimal places."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from bivar.core.inference import Inference
from bivar.teach.practice.dice import Dice
from bivar.teach.practice.settings import X_STEPS, Y_STEPS, Setting

WEAKEST, USUAL, STRONGEST = 0.1, 0.85, 0.98  # Of the size of r.
NEAR = 0.02  # How far a problem's r may be from the chosen one.
BORDERLINE = (0.025, 0.1)  # No p-value lies between these.
_SIZES = (8, 10, 12, 6)
_BORDERS = (0.3, 0.5, 0.7, 0.9)  # Between the words for a correlation's strength.
_TRIES = 200  # Of y for one set of x.


@dataclass(frozen=True)
class Sample:
    """Pairs in order of x, with an x inside their range and one well beyond it."""

    xs: Sequence[int]
    ys: Sequence[int]
    inside: int
    outside: int


def is_near(r: float, wanted: float) -> bool:
    """Whether r is close to the chosen one, and its strength has the same word once rounded."""
    return abs(r - wanted) <= NEAR and all(abs(abs(r) - end) > 0.006 for end in (*_BORDERS, 1))


def size_for(r: float) -> int:
    """The number of pairs: 8, unless a correlation near r would then give a borderline p."""

    def p_value(size: float, n: int) -> float:
        size = min(size, 0.999)
        return float(Inference().p_value(size * math.sqrt((n - 2) / (1 - size**2)), n - 2))

    low, high = BORDERLINE
    return next(
        n for n in _SIZES if p_value(abs(r) - NEAR, n) < low or p_value(abs(r) + NEAR, n) > high
    )


def sample(dice: Dice, setting: Setting, r: float) -> Sample:
    """Draw until the numbers are friendly. The work is in steps, and scaled at the end."""
    n = size_for(r)
    while True:
        us = sorted(dice.several(range(X_STEPS + 1), n))
        mean, left_over = divmod(sum(us), n)
        du = [u - mean for u in us]
        # Where Sxx shares factors with 100, a short slope soon turns up.
        if left_over or us[-1] - us[0] < X_STEPS * 3 // 4 or math.gcd(_dot(du, du), 100) < 10:
            continue
        if found := next(filter(None, (_deviations(dice, du, r) for _ in range(_TRIES))), None):
            break
    slope = Fraction(_dot(du, found), _dot(du, du))
    # The line must fit the graph paper too.
    heights = [*map(Fraction, found), slope * du[0], slope * du[-1]]
    lowest, highest = math.ceil(-min(heights)), math.floor(Y_STEPS - max(heights))
    middle = dice.between(lowest, highest)
    gaps = [u for u in range(us[0], us[-1]) if u not in us and u != mean] or us[1:2]
    inside, outside = dice.one_of(gaps), X_STEPS + dice.between(4, 7)
    beyond = setting.y.at(middle) + setting.y.step * slope * (outside - mean)
    if lowest > highest or beyond <= 0:  # Even an extrapolation should be a possible value.
        return sample(dice, setting, r)
    x, y = setting.x.at, setting.y.at
    return Sample([x(u) for u in us], [y(middle + dv) for dv in found], x(inside), x(outside))


def _deviations(dice: Dice, du: Sequence[int], r: float) -> list[int] | None:
    """Whole deviations of y from its mean, if these happen to be friendly."""
    n, suu = len(du), _dot(du, du)
    noise = [dice.noise() for _ in du]
    level = math.fsum(noise) / n
    tilt = math.fsum(u * e for u, e in zip(du, noise, strict=True)) / suu
    errors = [e - level - tilt * u for u, e in zip(du, noise, strict=True)]
    length = dice.between(80, 110) / 10 * math.sqrt(n)  # An SD of 8 to 11 steps.
    along = length * r / math.sqrt(suu)
    across = length * math.sqrt((1 - r * r) / math.fsum(e * e for e in errors))
    dv = [round(along * u + across * e) for u, e in zip(du, errors, strict=True)]
    suv = _dot(du, dv)
    if sum(dv) or 100 * suv % suu or max(dv) - min(dv) > Y_STEPS or abs(suv) == suu:
        return None
    return dv if is_near(suv / math.sqrt(suu * _dot(dv, dv)), r) else None


def _dot(first: Sequence[int], second: Sequence[int]) -> int:
    return sum(one * other for one, other in zip(first, second, strict=True))
