"""Passing and Bablok's line (1983): a median slope that treats x and y alike."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from bivar.analysis.lines.estimate import Estimate
from bivar.analysis.lines.mann_kendall import score_variance
from bivar.analysis.lines.median_line import (
    find_intercept,
    find_middle_ranks,
    fit_median_line,
    mean,
)
from bivar.analysis.lines.pair_slopes import PairSlopes
from bivar.analysis.ranks import concordance, rank_values
from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array, quotient
from bivar.core.errors import BivarError
from bivar.core.inference import UNDEFINED, Interval
from bivar.core.line import Line
from bivar.core.notes import Note
from bivar.inputs.column import Column

_MOST_DIGITS = 12  # Floats that are all decimals this short were typed, and are not so by chance.

_FALLING = Note(
    "falling",
    "y falls as x rises. Passing–Bablok is meant for two measures of one thing, so it was fitted "
    "to −y and turned back.",
)
_CURVED = Note(
    "not_linear",
    "The cusum test finds that the points do not follow a straight line, so the coefficients and "
    "their intervals may mislead. Compare the methods over a narrower range.",
)


def start_passing_bablok(rows: Rows) -> Estimate:
    """Find the coefficients and the slope's interval, and leave the rest until it is asked for."""
    pairs, n = rows.pairs, len(rows.pairs)
    slopes = PairSlopes(replace(pairs, x=restore_decimals(pairs.x), y=restore_decimals(pairs.y)))
    z, rising = rows.line.inference.critical_t(math.inf), slopes.score >= 0
    slope, ends = _find_shifted_median(slopes, z * _find_score_sd(n), rising)
    interval = Interval(*map(quotient, ends)) if ends else UNDEFINED
    finish = partial(_finish, slopes, slope, ends, rising, rows.line)
    return Estimate(slope, find_intercept(slopes, slope), interval, finish=finish)


def _finish(
    slopes: PairSlopes, slope: Fraction, ends: list[Fraction], rising: bool, usual: Line
) -> Estimate:
    """The line with the paper's intervals, and its cusum test of linearity."""
    n, z = len(slopes.x), usual.inference.critical_t(math.inf)
    line = fit_median_line(slopes, slope, ends, z, usual.moments.mean_x)
    low, high = usual.x_range
    if ends and low * high >= 0:
        # The paper's interval turns the line but never slides it, so it needs 0 outside the data.
        heights = sorted(quotient(find_intercept(slopes, end)) for end in ends)
        line = replace(line, intercept_interval=Interval(*heights))
    residuals = slopes.residuals(slope)
    twice_median = np.sort(residuals)[find_middle_ranks(n)].sum()
    above, below = 2 * residuals > twice_median, 2 * residuals < twice_median
    along = rank_values(
        slopes.residuals(-1 / slope) * (1 if slope > 0 else -1) if slope else slopes.x
    )
    fanning = _measure_fanning(along.codes, rank_values(residuals).codes, above, below)
    correlation = fanning / (_find_score_sd(n) * math.sqrt(n))
    band = replace(line.band, correlation=min(max(correlation, -1), 1))
    cusum, p_value = _test_linearity(along.codes, above, below)
    warnings = list(line.warnings)
    if not rising:
        warnings.append(_FALLING)
    if p_value < usual.inference.alpha:
        warnings.append(_CURVED)
    statistics = {"cusum": cusum, "cusum_p_value": p_value}
    return replace(line, band=band, statistics=statistics, warnings=tuple(warnings))


def restore_decimals(column: Column) -> Column:
    """Return floats as the short decimals that they print as, where they all do.

    The method turns on exact ties, which 0.82 and 0.79 lose when a frame holds them in binary.
    """
    values = column.values[:]
    if values.dtype.kind != "f":
        return column
    digits = min(_MOST_DIGITS, np.finfo(values.dtype).precision)
    if values.itemsize == 8 and float(f"{values[0]:.{digits}g}") != values[0]:
        return column  # As measured or computed floats show at once.
    for places in range(_MOST_DIGITS + 1):
        whole = np.rint(values.astype(float) * 10**places)
        if abs(whole).max() >= 10**digits:
            break
        if np.array_equal((whole / 10**places).astype(values.dtype), values):
            return replace(column, values=whole.astype(np.int64), unit=column.unit / 10**places)
    return column


def _find_score_sd(n: int) -> float:
    untied = np.array([])  # As in the paper, ties are not allowed for.
    return math.sqrt(score_variance(n, untied, untied))


def _find_shifted_median(
    slopes: PairSlopes, margin: float, rising: bool
) -> tuple[Fraction, list[Fraction]]:
    """The median slope and the ends of its interval, where they are finite.

    Slopes of −1 are left out, and those below −1 count as steeper than vertical. So the order
    starts just above −1. A falling line is the mirror image.
    """
    side = 1 if rising else -1
    x, sums = (
        rank_values(slopes.x).codes,
        rank_values(side * slopes.residuals(Fraction(-side))).codes,
    )
    score, _, count = (int(one[0]) for one in concordance(x[None], sums[None]))
    finite = (count - _count_vertical(slopes) + score) // 2  # The slopes above −1.
    middle, low = find_middle_ranks(count), round((count - margin) / 2) - 1
    if middle[1] >= finite:
        raise BivarError(
            "Half or more of the slopes between these points are vertical or lean the other way, "
            "so Passing–Bablok's line is undefined. It needs x and y that are closely related."
        )
    outer = [low, count - 1 - low] if low >= 0 and count - 1 - low < finite else []
    if rising:
        found = slopes.ranked([slopes.count - finite + rank for rank in middle + outer])
    else:
        found = slopes.ranked([finite - 1 - rank for rank in middle + outer])
    return mean(found[:2]), sorted(found[2:])


def _count_vertical(slopes: PairSlopes) -> int:
    """The pairs with the same x and different y."""
    repeats = np.diff(_find_run_starts(slopes.x, slopes.y))
    same_x = math.comb(len(slopes.x), 2) - slopes.count
    return same_x - int((repeats * (repeats - 1) // 2).sum())


def _find_run_starts(*ordered: Array) -> Array:
    """Where each run of equal rows starts, and where the last one ends."""
    changes = np.any([values[1:] != values[:-1] for values in ordered], axis=0)
    return np.flatnonzero(np.concatenate([[True], changes, [True]]))


def _measure_fanning(along: Array, residuals: Array, above: Array, below: Array) -> int:
    """The covariance of the sign test's score with Kendall's. It is 0 for an even scatter. Where
    the scatter fans out, a line that is too high tends to be too steep as well."""
    upper, lower = (
        int(concordance(along[None, side], residuals[None, side]).score[0]) if side.any() else 0
        for side in (above, below)
    )
    return 2 * (upper - lower)


def _test_linearity(along: Array, above: Array, below: Array) -> tuple[float, float]:
    """The largest running sum of the residuals' signs along the line, and its p-value by
    Kolmogorov's distribution."""
    ups, downs = int(above.sum()), int(below.sum())
    if not (ups and downs):
        return 0.0, 1.0
    order = np.argsort(along, kind="stable")
    scores = above * math.sqrt(downs / ups) - below * math.sqrt(ups / downs)
    cusum = float(abs(np.cumsum(scores[order])[_find_run_starts(along[order])[1:] - 1]).max())
    return cusum, _kolmogorov_tail(cusum / math.sqrt(ups + downs))


def _kolmogorov_tail(h: float) -> float:
    if h < 0.2:  # The tail is 1 to twelve places.
        return 1.0
    return 2 * math.fsum((-1) ** (k - 1) * math.exp(-2 * (k * h) ** 2) for k in range(1, 25))
