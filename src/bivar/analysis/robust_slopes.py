"""Welch's tests of equal slopes and heights, from each group's own robust covariance."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from bivar.core.arithmetic import Array, quotient
from bivar.core.distributions import f_tail
from bivar.core.inference import TWO_SIDED, UNDEFINED
from bivar.core.line import Line
from bivar.core.slopes import Slopes

_TIMES_PER_DF = 20  # A Newey–West variance is as unsure as a usual one from far fewer rows.


def retest_slopes(slopes: Slopes, lines: Sequence[Line], pooled: Line) -> Slopes:
    """Replace the classical errors and tests, given the lines of the groups that have one."""
    nan, covariances = math.nan, [one for line in lines if (one := line.error_covariance)]
    untested = replace(
        slopes, f=nan, p_value=nan, height_f=nan, height_p_value=nan,
        common_slope_se=nan, common_slope_interval=UNDEFINED, common_slope_p_value=nan,
    )  # fmt: skip
    if not lines or sum(bool(one[0][0] and one[1][1]) for one in covariances) < len(lines):
        return untested
    # Heights and slopes are counted in units near their errors, so that no square overflows.
    rise, tilt = (_find_unit(covariances[0][at][at]) for at in (0, 1))
    entries = np.vectorize(quotient)(covariances, np.outer([rise, tilt], [rise, tilt]))
    height_variances, mixed, _, variances = entries.reshape(-1, 4).T
    total = sum(line.moments.sxx for line in lines)
    common = sum(line.moments.sxy for line in lines) / total
    shares = np.array([quotient(line.moments.sxx, total) for line in lines])
    dfs, parts = np.array(list(map(_count_df, lines))), shares**2 * variances
    df = _round_df(1 / ((parts / parts.sum()) ** 2 / dfs).sum())
    se = (scaled_se := math.sqrt(parts.sum())) * quotient(tilt)
    tested = replace(
        untested,
        common_slope_se=se,
        common_slope_interval=pooled.inference.interval(slopes.common_slope, se, df),
        common_slope_p_value=TWO_SIDED.p_value(quotient(common, tilt) / scaled_se, df),
    )
    if len(lines) < 2:
        return tested
    excesses = [quotient(line.exact_slope - common, tilt) for line in lines]
    f, both = _find_welch_f(excesses, np.diag(variances), dfs)
    tested = replace(tested, f=f, df=both, p_value=f_tail(f, *both))
    if len(lines) != slopes.height_df[0] + 1:  # Some group has no line, and so no errors.
        return tested

    # A height is the group's mean y, less the common slope times its mean x.
    across = [line.moments.mean_x - pooled.moments.mean_x for line in lines]
    up = [line.moments.mean_y - pooled.moments.mean_y for line in lines]
    heights = [quotient(y - common * x, rise) for x, y in zip(across, up, strict=True)]
    offsets = np.array([quotient(x * tilt, rise) for x in across])
    crossed = np.outer(shares * mixed, offsets)
    covariance = (
        np.diag(height_variances) - crossed - crossed.T + parts.sum() * np.outer(offsets, offsets)
    )
    f, both = _find_welch_f(heights, covariance, dfs)
    return replace(tested, height_f=f, height_df=both, height_p_value=f_tail(f, *both))


def _find_unit(variance: Fraction) -> Fraction:
    return Fraction(2) ** (
        (variance.numerator.bit_length() - variance.denominator.bit_length()) // 2
    )


def _count_df(line: Line) -> float:
    """Count the degrees of freedom of a group's robust variances."""
    if line.errors == "hc3":
        return float(line.df)
    return float(line.df if line.times is None else line.times - 2) / _TIMES_PER_DF


def _round_df(df: float) -> int:
    return round(max(1, df))


def _find_welch_f(
    estimates: Sequence[float], covariance: Array, dfs: Array
) -> tuple[float, tuple[int, int]]:
    """Test that the estimates are of one value, allowing for the noise in their variances."""
    k = len(estimates)
    contrasts = np.diff(np.eye(k), axis=0)
    differences = contrasts @ estimates
    try:
        weighted = np.linalg.solve(contrasts @ covariance @ contrasts.T, differences)
    except np.linalg.LinAlgError:
        weighted = differences * math.nan
    weights = 1 / np.diag(covariance)
    noise = float(((1 - weights / weights.sum()) ** 2 / dfs).sum()) / (k * k - 1)
    f = float(differences @ weighted) / (k - 1) / (1 + 2 * (k - 2) * noise)
    return f, (k - 1, _round_df(1 / (3 * noise)))
