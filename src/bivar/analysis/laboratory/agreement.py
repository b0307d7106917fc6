"""How closely two methods agree: Bland and Altman's limits, and Lin's concordance."""

import math
from typing import Literal, TypeAlias

import numpy as np

from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array, over_root, quotient, root
from bivar.core.distributions import chi_squared_quantile, t_tail
from bivar.core.errors import BivarError
from bivar.core.inference import Interval
from bivar.core.line import Line
from bivar.core.notes import Note, Option, Part
from bivar.core.structs import struct

Differences: TypeAlias = Literal["absolute", "percent"]

_REACH = 1.96  # Bland and Altman's multiple of the SD, which takes in 95% of the differences.
_CLEAR = 0.01  # The p-value below which a trend in the differences is pointed out.


@struct
class Agreement:
    """y − x for each sample, perhaps as a percentage of the pair's mean, and their summary."""

    rows: Array | range
    means: Array
    differences: Array
    mean_difference: float
    difference_sd: float
    mean_difference_interval: Interval[float]
    limits_of_agreement: Interval[float]
    lower_limit_interval: Interval[float]
    upper_limit_interval: Interval[float]

    @property
    def outside_limits(self) -> int:
        """The number of samples beyond the limits."""
        return int((abs(self._centred) > _REACH * self.difference_sd + self._blur).sum())

    @property
    def trend(self) -> int:
        """1 or −1 if the differences clearly rise or fall with the level, and otherwise 0."""
        return self._find_trend(self._centred)

    @property
    def spread_trend(self) -> int:
        """The same for their spread about any such trend."""
        if not np.ptp(self.means):
            return 0
        level = _standardise(self.means)
        return self._find_trend(abs(self._centred - level * (level @ self._centred)))

    @property
    def _centred(self) -> Array:
        return self.differences - self.mean_difference

    @property
    def _blur(self) -> float:
        """More than rounding can move a difference by."""
        return 1e-13 * float(max(abs(self.means).max(), abs(self.mean_difference)))

    def _find_trend(self, values: Array) -> int:
        if np.ptp(values) <= self._blur or not np.ptp(self.means):
            return 0
        r, df = float(_standardise(self.means) @ _standardise(values)), len(values) - 2
        t = abs(r) * math.sqrt(df / max(1 - r * r, 1e-16))
        return int(np.sign(r)) if 2 * t_tail(t, df) < _CLEAR else 0


def measure_agreement(rows: Rows, kind: Differences) -> Agreement:
    """Return the limits of agreement. Their intervals are Zou's (2013), which follow the skew of
    an SD where Bland and Altman's symmetric ones do not."""
    line, moments = rows.line, rows.line.moments
    means, df = rows.x / 2 + rows.y / 2, line.n - 1
    mean = quotient(moments.mean_y - moments.mean_x)
    differences = rows.dy - rows.dx + mean
    sd = root(moments.sxx + moments.syy - 2 * moments.sxy, df)
    if kind == "percent":
        _require_positive(rows, means)
        differences = 100 * differences / means
        mean, sd = float(differences.mean()), float(differences.std(ddof=1))
    inference, mean_se, reach = line.inference, sd / math.sqrt(line.n), _REACH * sd
    slide = inference.critical_t(math.inf) * mean_se
    outward, inward = (
        math.hypot(slide, reach * (math.sqrt(df / chi_squared_quantile(p, df)) - 1))
        for p in (inference.alpha / 2, 1 - inference.alpha / 2)
    )
    low, high = mean - reach, mean + reach
    return Agreement(
        rows.pairs.numbers,
        means,
        differences,
        mean,
        sd,
        inference.interval(mean, mean_se, df),
        Interval(low, high),
        Interval(low - outward, low + inward),
        Interval(high - inward, high + outward),
    )


def measure_concordance(line: Line) -> tuple[float, Interval[float]]:
    """Return Lin's coefficient, and its interval on Fisher's scale."""
    moments = line.moments
    shift = line.n * (moments.mean_y - moments.mean_x) ** 2
    total = moments.sxx + moments.syy + shift
    concordance = 2 * moments.sxy / total
    if abs(concordance) == 1:
        return quotient(concordance), Interval(quotient(concordance), quotient(concordance))
    # Lin's variance (2000), with r cancelled out of it so that r = 0 is no special case.
    square, share = concordance**2, shift / total
    unexplained = 4 * moments.sxx * moments.residual_ss / total**2
    variance = unexplained / (1 - square)
    variance += square * (4 * (1 - concordance) * share - 2 * share**2) / (1 - square) ** 2
    z = math.asinh(over_root(concordance, 1 - square))
    return quotient(concordance), line.inference.fisher_interval(z, quotient(variance, line.df))


def count_effective_df(x: Array, weights: Array, at: float) -> float:
    """Return Satterthwaite's degrees of freedom for the jackknife's error of a weighted line's
    height. Few rows decide it where the weights are greatest."""
    centre, width = np.average(x, weights=weights), np.ptp(x)
    offsets = (x - centre) / width
    reach = (at - centre) / width / (weights @ offsets**2)
    shares = weights * (1 / weights.sum() + offsets * reach) ** 2
    shares /= shares.sum()
    return min(1 / float(shares @ shares), len(x) - 2)


def check_differences(agreement: Agreement, kind: Differences) -> list[Note]:
    """Return a warning where one pair of limits cannot serve the whole range."""
    warnings = []
    if agreement.trend:
        warnings.append(
            Note(
                "differences_drift",
                "The differences change with the level, so the mean difference and the limits "
                "hold only on average. Judge the bias by the line, at ",
                Option("decision_levels"),
                ".",
            )
        )
    if trend := agreement.spread_trend:
        words: list[Part] = [
            f"The differences spread {'more' if trend > 0 else 'less'} as the level rises, so the "
            "limits are too wide at one end and too narrow at the other."
        ]
        if (better := "percent" if trend > 0 else "absolute") != kind:
            words += [" Try ", Option("differences", better), "."]
        warnings.append(Note("differences_spread", *words))
    return warnings


def _standardise(values: Array) -> Array:
    centred = (values - values.mean()) / np.ptp(values)
    return np.asarray(centred / np.linalg.norm(centred))


def _require_positive(rows: Rows, means: Array) -> None:
    if (means <= 0).any():
        at = int((means <= 0).argmax())
        raise BivarError(
            f"The two values at {rows.pairs.place(at)} average {means[at]:g}, so their difference "
            "is no percentage. Use ",
            Option("differences", "absolute"),
            ".",
            rows=[rows.pairs.numbers[at]],
        )
