"""The Theil–Sen line: the median of the slopes between all pairs of points."""

import math
from fractions import Fraction

import numpy as np

from bivar.analysis.other_line import UNDEFINED, OtherLine
from bivar.analysis.pair_slopes import PairSlopes
from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array, quotient
from bivar.core.inference import Inference, Interval


def theil_sen_line(rows: Rows) -> OtherLine:
    """The line through the rows, whatever their weights. The intercept is the median of
    y − slope · x."""
    slopes, inference, n = PairSlopes(rows.pairs), rows.line.inference, len(rows.pairs)
    slope, ends = median_slope(slopes, inference)
    outer = max(round((n - inference.critical_t(math.inf) * math.sqrt(n)) / 2) - 1, 0)
    lowest, *middle, highest = slopes.intercepts(slope, [outer, *_middle(n), n - 1 - outer])
    intercept = _mean(middle)
    if ends is None:
        return OtherLine.of("theil-sen", rows, slope, intercept, UNDEFINED, UNDEFINED)
    # The median's own uncertainty, and the shift as the slope crosses its interval, are
    # independent in large samples.
    shifts = [_mean(slopes.intercepts(end, _middle(n))) - intercept for end in ends]
    down = math.hypot(quotient(lowest - intercept), quotient(min(Fraction(0), *shifts)))
    up = math.hypot(quotient(highest - intercept), quotient(max(Fraction(0), *shifts)))
    around = Interval(quotient(intercept) - down, quotient(intercept) + up)
    return OtherLine.of("theil-sen", rows, slope, intercept, Interval(*map(quotient, ends)), around)


def median_slope(
    slopes: PairSlopes, inference: Inference
) -> tuple[Fraction, Interval[Fraction] | None]:
    """The slope and Sen's interval, which is None where there are too few slopes for the level."""
    n, count = len(slopes.x), slopes.count
    variance = _kendall_variance(np.array([n])) - _kendall_variance(slopes.x_ties)
    if (corrected := variance - _kendall_variance(slopes.y_ties)) > 0:
        variance = corrected
    margin = inference.critical_t(math.inf) * math.sqrt(variance)
    low, high = round((count - margin) / 2) - 1, round((count + margin) / 2)
    if low < 0 or high >= count:
        return _mean(slopes.ranked(_middle(count))), None
    lowest, *middle, highest = slopes.ranked([low, *_middle(count), high])
    return _mean(middle), Interval(lowest, highest)


def _middle(count: int) -> list[int]:
    return [(count - 1) // 2, count // 2]


def _mean(values: list[Fraction]) -> Fraction:
    return sum(values, Fraction(0)) / len(values)


def _kendall_variance(sizes: Array) -> Fraction:
    """The variance of Kendall's score, summed over groups of these sizes."""
    distinct, counts = np.unique(sizes, return_counts=True)
    groups = zip(distinct.tolist(), counts.tolist(), strict=True)
    return Fraction(sum(count * n * (n - 1) * (2 * n + 5) for n, count in groups), 18)
