"""York's line, for x and y whose every value has a known standard deviation."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from bivar.analysis.lines.estimate import Errors, Estimate
from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array, quotient, root
from bivar.core.distributions import chi_squared_tail
from bivar.core.errors import BivarError
from bivar.core.line import check_chi_squared
from bivar.core.roots import find_root

_DIRECTIONS = 36
_BLOCK = 2**13  # Values at a time, to stay in the cache.


def estimate_york(rows: Rows, sigma_x: Array, sigma_y: Array) -> Estimate:
    """Fit the line of least χ², with the errors of York and others (2004) and normal intervals."""
    line, moments = rows.line, rows.line.moments
    x_size = root(moments.sxx, moments.weight)
    y_size = root(moments.syy, moments.weight) or float(sigma_y.max())
    x, y = rows.dx / x_size, rows.dy / y_size
    with np.errstate(all="ignore"):
        x_variance, y_variance = (sigma_x / x_size) ** 2, (sigma_y / y_size) ** 2
        slope = math.tan(_find_angle(x, y, x_variance, y_variance)) if moments.syy else 0.0
        weights = 1 / (y_variance + slope**2 * x_variance)
        weight = weights.sum()
        height = (weights * (y - slope * x)).sum() / weight
        misses = y - height - slope * x
        adjusted = x + slope * x_variance * weights * misses  # Where each point meets the line.
        centre = (weights * adjusted).sum() / weight
        slope_se = float((weights @ (adjusted - centre) ** 2) ** -0.5)
    if not (abs(slope) < 1e12 and math.isfinite(height + slope_se)):
        raise BivarError(
            "York's line is vertical or has no direction: the points scatter no more than their "
            "errors allow, or are uncorrelated. Check the standard deviations."
        )
    scale = Fraction(y_size) / Fraction(x_size)
    exact_slope = Fraction(slope) * scale
    intercept = moments.mean_y + Fraction(height * y_size) - exact_slope * moments.mean_x
    errors = Errors(
        moments.mean_x + Fraction(centre * x_size),
        y_size / math.sqrt(weight),
        slope_se * quotient(scale),
    )
    chi_squared = float(weights @ misses**2)
    p_value = chi_squared_tail(chi_squared, line.df)
    test = {"chi_squared": chi_squared, "chi_squared_p_value": p_value}
    estimate = Estimate.from_errors(
        exact_slope, intercept, errors, line.inference, math.inf, **test
    )
    return replace(estimate, warnings=tuple(check_chi_squared(p_value)))


def _find_angle(x: Array, y: Array, x_variance: Array, y_variance: Array) -> float:
    """The direction of least χ². York's own iteration may cycle, or stop at a worse minimum, so
    the foot of every dip among a fan of directions is found."""

    def measure(angles: Any) -> tuple[Array, Array]:
        """χ², and a multiple of its derivative, at one angle or a column of them."""
        sin, cos = np.sin(angles), np.cos(angles)
        weights = 1 / (y_variance * cos**2 + x_variance * sin**2)
        misses = y * cos - x * sin
        misses -= (np.vecdot(weights, misses) / weights.sum(-1))[..., None]
        pulls = weights * misses
        turning = y * sin + x * cos + pulls * (sin * cos) * (x_variance - y_variance)
        return np.vecdot(pulls, misses), -np.vecdot(pulls, turning)

    # The fan is set askew, so that no direction in it lies along an axis.
    angles = (np.arange(_DIRECTIONS + 1) + 0.37) * math.pi / _DIRECTIONS - math.pi / 2
    size = max(_BLOCK // len(x), 1)
    blocks = (angles[at : at + size, None] for at in range(0, len(angles), size))
    sums, gradients = map(np.concatenate, zip(*map(measure, blocks), strict=True))
    if np.ptp(sums) <= 1e-12 * sums.max():  # Every direction is as good as any other.
        return math.nan
    falling = gradients < 0
    dips = [
        find_root(lambda angle: float(measure(angle)[1]), *angles[at : at + 2].tolist())
        for at in np.flatnonzero(falling[:-1] & ~falling[1:])
    ]
    if len(dips) == 1:
        return dips[0]
    return min(dips, key=lambda angle: float(measure(angle)[0]), default=math.nan)
