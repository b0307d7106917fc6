"""The kth smallest of the n² slopes between points, in about n log n time and linear memory.

Order the points by y − t · x. Two points change places just as t passes their slope, so the
slopes between two values of t are the inversions between two orders. A sample of those narrows
the range, until it holds few enough to list. The sample steers the search and never decides it.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from bivar.analysis.inversions import count_inversions, pick_inversions
from bivar.analysis.ranks import concordance, rank_values
from bivar.core.arithmetic import Array, quotient, take_head
from bivar.engines.exact import whole_multiples
from bivar.engines.threads import in_parallel
from bivar.inputs.column import Column, pack_integers
from bivar.inputs.pairs import Pairs

_ROUNDING = 2.0**-50  # More than a slope worked in floats can be out by.
_MOST_NEAR = 100  # Slopes that floats cannot order, to be ordered exactly.
_PARALLEL_ROWS = 50_000
_LISTED_ROWS = 320  # Up to here, listing every slope is quicker than searching.


class _Cut(NamedTuple):
    """A value of t, the points' order there, and the number of slopes below it."""

    slope: float
    order: Array
    below: int


class PairSlopes:
    """The slopes between complete pairs with different x."""

    def __init__(self, pairs: Pairs) -> None:
        (x, x_unit), (y, y_unit) = _scale(pairs.x), _scale(pairs.y)
        self._unit, self._units = y_unit / x_unit, (pairs.x.unit, pairs.y.unit)
        rows = _order(x, y)
        self._raw = pairs.x.values[:][rows], pairs.y.values[:][rows]
        self.x, self.y = x[rows], y[rows]
        self.x_ties, self.y_ties = _measure_ties(self.x), _measure_ties(np.sort(y))
        self.count = math.comb(len(x), 2)
        if len(self.x_ties):
            self.count -= int((self.x_ties * (self.x_ties - 1) // 2).sum())
        self._most_listed = max(3 * len(x), 10_000)

    def ranked(self, ranks: Sequence[int]) -> list[Fraction]:
        """The slopes at these places, from 0, in ascending order."""
        if len(self.x) <= _LISTED_ROWS:
            return self._list_all(ranks)
        first = _Cut(-math.inf, np.arange(len(self.x)), 0)
        last = _Cut(math.inf, np.argsort(-self.x, kind="stable"), self.count)
        found = self._search(first, last, sorted(set(ranks)))
        return [found[rank] for rank in ranks]

    @property
    def score(self) -> int:
        """Kendall's score: the rising slopes less the falling ones."""
        return int(
            concordance(rank_values(self.x).codes[None], rank_values(self.y).codes[None]).score[0]
        )

    def intercepts(self, slope: Fraction, ranks: Sequence[int]) -> list[Fraction]:
        """The values of y − slope · x at these places, from 0, in ascending order."""
        order = self._order_at(quotient(slope, self._unit))
        (x_top, x_bottom), (y_top, y_bottom) = (unit.as_integer_ratio() for unit in self._units)
        rise, run = slope.numerator * x_top, slope.denominator * x_bottom
        found = []
        for rank in ranks:
            (x, x_under), (y, y_under) = self._point(order[rank])
            top = y * y_top * run * x_under - x * rise * y_bottom * y_under
            found.append(Fraction(top, y_under * y_bottom * run * x_under))
        return found

    def residuals(self, slope: Fraction) -> Array:
        """Whole numbers that order as y − slope · x does, exactly, for the points in order of x."""
        (x, x_unit), (y, y_unit) = self._whole
        top, bottom = (slope * x_unit / y_unit).as_integer_ratio()
        x_size, y_size = (max(-int(one.min()), int(one.max())) + 1 for one in (x, y))
        size = y_size * bottom + x_size * abs(top)
        kind = np.int64 if size < 2**62 else object
        return np.asarray(y.astype(kind) * bottom - x.astype(kind) * top)

    @cached_property
    def _whole(self) -> list[tuple[Array, Fraction]]:
        multiples = zip(map(whole_multiples, self._raw), self._units, strict=True)
        return [(pack_integers(whole), step * unit) for (whole, step), unit in multiples]

    @cached_property
    def _is_coarse(self) -> bool:
        """Whether the values are such short whole numbers that unequal slopes cannot be close."""
        if any(values.dtype.kind == "f" for values in self._raw):
            return False
        return math.prod(int(values.max()) - int(values.min()) for values in self._raw) < 2**46

    def _list_all(self, ranks: Sequence[int]) -> list[Fraction]:
        # The differences of the whole square, since one mask costs less than four gathers.
        runs = self.x - self.x[:, None]
        rising = np.flatnonzero(runs > 0)
        with np.errstate(all="ignore"):
            slopes = (self.y - self.y[:, None]).take(rising) / runs.take(rising)
        ordered, n = np.sort(slopes), len(self.x)
        found = {
            rank: self._find_exactly(slopes, ordered, rank, lambda at: divmod(rising[at], n))
            for rank in set(ranks)
        }
        return [found[rank] for rank in ranks]

    def _search(self, low: _Cut, high: _Cut, ranks: list[int]) -> dict[int, Fraction]:
        between = high.below - low.below
        size = min(between, self._most_listed)
        picks = np.arange(size)
        if size < between:  # One from each of `size` equal stretches.
            offsets = np.random.default_rng(between).random(size)
            picks = ((picks + offsets) * (between / size)).astype(np.int64)
        places = np.empty_like(high.order)
        places[high.order] = np.arange(len(places))
        first, second = (high.order[one] for one in pick_inversions(places[low.order], picks))
        with np.errstate(all="ignore"):
            slopes = (self.y[first] - self.y[second]) / (self.x[first] - self.x[second])
        ordered = np.sort(slopes)
        expected = [min((rank - low.below) * size // between, len(slopes) - 1) for rank in ranks]
        trials = _choose_trials(ordered, expected) if size < between else []
        trials = [slope for slope in trials if low.slope < slope < high.slope]
        if not trials:  # All the slopes are listed, or floats can no longer tell them apart.
            return {
                rank: self._find_exactly(slopes, ordered, place, lambda at: (first[at], second[at]))
                for rank, place in zip(ranks, expected, strict=True)
            }
        run: Any = in_parallel if len(places) >= _PARALLEL_ROWS else map
        parts = [
            (start, stop, inside)
            for start, stop in pairwise([low, *run(self._cut, trials), high])
            if (inside := [rank for rank in ranks if start.below <= rank < stop.below])
        ]
        found = run(lambda part: self._search(*part), parts)
        return {rank: slope for part in found for rank, slope in part.items()}

    def _cut(self, slope: float) -> _Cut:
        order = self._order_at(slope)
        return _Cut(slope, order, int(count_inversions(order[None])[0]))

    def _order_at(self, slope: float) -> Array:
        """By y − slope · x, worked to twice a float's digits (Dekker's product, Knuth's sum)."""
        with np.errstate(all="ignore"):
            (high, low), (x_high, x_low) = _split_in_halves(slope), _split_in_halves(self.x)
            product = slope * self.x
            lost = high * x_high - product + high * x_low + low * x_high + low * x_low
            rough, rest = _two_sum(self.y, -product)
            key, remainder = _two_sum(rough, rest - lost)
        overflowed = np.isnan(key)
        key[overflowed] = rough[overflowed]
        return _order(key, remainder)

    def _find_exactly(
        self, slopes: Array, ordered: Array, place: int, ends: Callable[[int], tuple[int, int]]
    ) -> Fraction:
        """The slope at a place in the order, from its two points as they were given."""
        low, high = _either_side(ordered.item(place))
        start, stop = ordered.searchsorted((low, math.nextafter(high, math.inf))).tolist()
        if stop - start == 1 or self._is_coarse:
            return self._slope_between(*ends(int((slopes == ordered[place]).argmax())))
        near, place = np.flatnonzero((slopes >= low) & (slopes <= high)), place - start
        if len(near) > _MOST_NEAR:
            near, place = near[np.argsort(slopes[near], kind="stable")[[place]]], 0
        return sorted(self._slope_between(*ends(at)) for at in near.tolist())[place]

    def _slope_between(self, first: int, second: int) -> Fraction:
        ((x1, u1), (y1, v1)), ((x2, u2), (y2, v2)) = self._point(first), self._point(second)
        x_unit, y_unit = self._units
        rise = (y1 * v2 - y2 * v1) * u1 * u2 * y_unit.numerator * x_unit.denominator
        run = (x1 * u2 - x2 * u1) * v1 * v2 * x_unit.numerator * y_unit.denominator
        return Fraction(rise, run)

    def _point(self, position: int) -> tuple[tuple[int, int], tuple[int, int]]:
        """x and y, before their units, as ratios of integers: each Fraction costs a reduction."""
        x, y = self._raw
        return x.item(position).as_integer_ratio(), y.item(position).as_integer_ratio()


def _choose_trials(sample: Array, expected: list[int]) -> list[float]:
    """Values of t that very likely enclose the slopes expected at these places in a sample."""
    reach = math.ceil(1.25 * math.sqrt(len(sample)))  # At least 2.5 standard deviations.
    lows, highs = [place - reach for place in expected], [place + reach for place in expected]
    trials: set[float] = set()
    for side, places in enumerate((lows, highs)):
        for place in places:
            within_another = any(low < place < high for low, high in zip(lows, highs, strict=True))
            if within_another or not 0 < place < len(sample) - 1:
                continue
            sides = _either_side(float(sample[place]))
            # Many slopes may be equal. Cutting on both sides takes them out of the search.
            tied = sample[place - 1] >= sides[0] or sample[place + 1] <= sides[1]
            trials.update(sides if tied else [sides[side]])
    return sorted(trials)


def _either_side(slope: float) -> tuple[float, float]:
    step = max(abs(slope) * _ROUNDING, 1e-290)
    return slope - step, slope + step


def _scale(column: Column) -> tuple[Array, Fraction]:
    """Floats of a moderate size whose differences, times a unit, are the column's. They are exact,
    unless whole numbers lie more than 2⁵³ of their common step from their median."""
    values, unit = column.values[:], column.unit
    if values.dtype.kind != "f":
        size = max(-int(values.min()), int(values.max()))
        if size < 2**31:
            return values.astype(float), unit
        values = values.astype(np.int64 if size < 2**62 else object)
        values = values - np.partition(values, len(values) // 2)[len(values) // 2]
        step = max(int(np.gcd.reduce(values)), 1)
        spare = 1 << max(int(abs(values).max() // step).bit_length() - 1000, 0)
        values, unit = values // step / spare, unit * step * spare
    values = values.astype(float)
    # By the typical size, so that one gross value does not push the rest towards underflow.
    sizes = np.sort(abs(values))
    zeros = int(sizes.searchsorted(0, "right"))
    typical, greatest = sizes.item((len(sizes) + zeros - 1) // 2), sizes.item(-1)
    exponent = max(math.frexp(typical)[1], math.frexp(greatest)[1] - 400)
    if abs(exponent) < 100:
        return values, unit
    return np.ldexp(values, -exponent), unit * Fraction(2) ** exponent


def _order(first: Array, second: Array) -> Array:
    """By one key, then another, then position. A plain sort is much faster, so it is tried."""
    order = np.argsort(first)
    ordered = first[order]
    same = ordered[1:] == ordered[:-1]
    if same.any():
        if len(first) <= _LISTED_ROWS:
            return np.lexsort((second, first))
        tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
        rows = np.sort(order[tied])
        order[tied] = rows[np.lexsort((second[rows], first[rows]))]
    return order


def _measure_ties(ordered: Array) -> Array:
    """The size of each group of equal values."""
    changes = ordered[1:] != ordered[:-1]
    if changes.all():
        return np.zeros(0, np.int64)
    starts = np.concatenate([[True], changes, [True]]).nonzero()[0].astype(np.int64)
    sizes = starts[1:] - starts[:-1]
    return np.asarray(sizes[sizes > 1])


def _split_in_halves(values: Any) -> tuple[Any, Any]:
    """Two floats of 26 bits that add up to each value."""
    high = take_head(values)
    return high, values - high


def _two_sum(first: Array, second: Array) -> tuple[Array, Array]:
    total = first + second
    part = total - first
    return total, (first - (total - part)) + (second - part)
