"""Whether groups share a slope, from each group's moments alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bivar.core.arithmetic import over_root, quotient, root
from bivar.core.distributions import f_tail
from bivar.core.formulas import QUANTITIES
from bivar.core.inference import TWO_SIDED, Interval
from bivar.core.line import Line
from bivar.core.records import json_value, key_name


@dataclass(frozen=True, eq=False, repr=False)
class Slopes:
    """The test of equal slopes, the slope of parallel lines, and the test of their heights."""

    f: float
    df: tuple[int, int]
    p_value: float
    common_slope: float
    common_slope_se: float
    common_slope_interval: Interval[float]
    common_slope_p_value: float
    height_f: float
    height_df: tuple[int, int]
    height_p_value: float
    lines: int  # The groups that have a line; and of those, how many rise and how many fall.
    rising: int
    falling: int

    def against(self, pooled_slope: float) -> int:
        """The number of groups whose slope has the other sign."""
        return self.falling if pooled_slope > 0 else self.rising if pooled_slope < 0 else 0

    def reverses(self, pooled_slope: float, alpha: float) -> bool:
        """Whether pooling turns the slope round: for every group, or for a clear common slope."""
        opposite = np.sign(self.common_slope) * np.sign(pooled_slope) < 0
        every = self.against(pooled_slope) == self.lines
        return bool(opposite and (every or self.common_slope_p_value < alpha))

    def against_pooled(self, pooled: Line) -> dict[str, Any]:
        """The pooled line, the test, the common slope and whether it is reversed, by name."""
        names = (
            "f df p_value common_slope common_slope_se common_slope_interval common_slope_p_value "
            "height_f height_df height_p_value"
        )
        test = {name: getattr(self, name) for name in names.split()}
        return {
            "pooled": pooled,
            **test,
            "reversed": self.reverses(pooled.slope, pooled.inference.alpha),
        }


@dataclass(frozen=True)
class Group:
    """One group. `key` has a value for each column that groups, and `label` is its text."""

    key: tuple[Any, ...]
    label: str
    n: int
    dropped: int
    status: str
    line: Line | None

    def row(self, by: Sequence[str]) -> dict[str, Any]:
        """The keys, the quantities and the status, named as in a row of `fit_groups`."""
        values = dict.fromkeys(QUANTITIES) | {"n": self.n, "dropped": self.dropped}
        if self.line:
            values |= {name: getattr(self.line, name) for name in QUANTITIES}
        values |= {"label": self.label, "status": self.status}
        keys: dict[str, Any] = {}
        for name, key in zip(by, json_value(self.key), strict=True):
            free = key_name(name, values | keys)
            keys[free] = key if isinstance(key, str | int | float | None) else str(key)
        return keys | dict(json_value(values))


def compare_slopes(
    n: ArrayLike, sxx: ArrayLike, sxy: ArrayLike, residual_ss: ArrayLike, pooled: Line
) -> Slopes:
    """The analysis of covariance, from arrays (of floats or of rationals) with an element for each
    group that has rows. Where a group's x is constant, its `residual_ss` is its Syy. A group whose
    moments are NaN is left out."""
    known = ~np.isnan(np.asarray(sxx)) if np.asarray(sxx).dtype.kind == "f" else ...
    sizes, sxx, sxy, left = (np.asarray(one)[known] for one in (n, sxx, sxy, residual_ss))
    sloped = sxx > 0
    sxx, sxy = sxx[sloped], sxy[sloped]
    lines, within = len(sxx), _total(left)
    total_xx, total_xy = _total(sxx), _total(sxy)
    if sxx.dtype == object:
        between = _total(sxy * sxy / sxx) - total_xy**2 / total_xx if lines else Fraction(0)
    else:  # In floats, that subtraction would cancel.
        between = _total(sxx * (sxy / sxx - quotient(total_xy, total_xx)) ** 2)
    parallel_df = int(sizes.sum()) - len(sizes) - min(lines, 1)
    df = max(lines - 1, 0), parallel_df - max(lines - 1, 0)
    f = quotient(between * df[1], within * df[0]) if all(df) else math.nan
    slope, se = quotient(total_xy, total_xx), root(within + between, total_xx * parallel_df)
    t = over_root(total_xy, total_xx * (within + between), parallel_df)
    # Parallel lines against the one pooled line, which must then be of the same rows.
    height_df, height_f = (len(sizes) - 1, parallel_df), math.nan
    if all(height_df) and lines and sizes.sum() == pooled.n:
        gain = max(pooled.moments.residual_ss - within - between, Fraction(0))
        height_f = quotient(gain * parallel_df, (within + between) * height_df[0])
    inference = pooled.inference
    return Slopes(
        f, df, float(f_tail(f, *df)),
        slope, se, inference.interval(slope, se, parallel_df), TWO_SIDED.p_value(t, parallel_df),
        height_f, height_df, float(f_tail(height_f, *height_df)),
        lines, int((sxy > 0).sum()), int((sxy < 0).sum()),
    )  # fmt: skip


def _total(values: Any) -> Fraction:
    return Fraction(sum(values) if values.dtype == object else math.fsum(values))
