"""The least amounts that a calibration can tell from a blank, detect and quantify."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from bivar.analysis.laboratory.response import Response
from bivar.core.arithmetic import Array
from bivar.core.distributions import chi_squared_tail, normal_tail, t_quantile
from bivar.core.notes import Note, Option
from bivar.core.records import Record
from bivar.core.roots import find_root

LEAST_BLANKS = 3
_K = 3  # DIN 32645's usual k: at the quantification limit, the interval is ± a third.
_STEEP = 8
_ZERO = np.array(0.0)

_WEIGHTED = Note(
    "no_limits",
    "There are no limits of detection or quantification, because the weights say nothing of the "
    f"noise at the blank. Give {LEAST_BLANKS} or more blank readings that differ, as standards of "
    "0 or with ",
    Option("blanks"),
    ".",
)
_NO_SCATTER = Note("no_limits", "There are no limits, because the standards show no noise at all.")
_TURNS = Note("no_limits", "There are no limits, because the curve turns before it reaches 0.")


@dataclass(frozen=True)
class Limits(Record):
    """The limits by one method, as amounts. One that the method does not define is NaN.

    Attributes
    ----------
    method : str
        The standard, and whether the noise came from the calibration or from blanks.
    decision_limit : float
        A blank reads higher than this only with probability alpha.
    detection_limit : float
        A sample that holds this much reads below the decision limit with probability alpha.
    quantification_limit : float
        From here up, an amount is known well enough to report.
    """

    method: str
    decision_limit: float
    detection_limit: float
    quantification_limit: float


@dataclass(frozen=True)
class Detection:
    """The limits by each method that applies, with the one that judges samples first."""

    methods: list[Limits]
    decision_reading: float = math.nan  # A mean reading that passes this is no blank.
    warnings: tuple[Note, ...] = ()

    @property
    def chosen(self) -> Limits:
        """The limits that judge samples; all NaN where there are none."""
        return self.methods[0] if self.methods else Limits("none", math.nan, math.nan, math.nan)


def find_limits(
    response: Response, blanks: Array, blanks_first: bool, alpha: float, replicates: int
) -> Detection:
    """Return the limits for samples that are the mean of so many replicates."""
    if not response.sensitivity(_ZERO):
        return Detection([], warnings=(_TURNS,))
    by_curve, by_blanks = [], []
    if response.weights is None and response.residual_sd > 0:
        by_curve = _work_from_curve(response, alpha, replicates)
    if len(blanks) >= LEAST_BLANKS and np.ptp(blanks):
        by_blanks = _work_from_blanks(response, blanks, alpha, replicates)
    if by_blanks and (blanks_first or not by_curve):
        methods, blank = by_blanks + by_curve, blanks.mean()
        rise = response.direction * response.sensitivity(_ZERO) * methods[0].decision_limit
        return Detection(methods, float(blank + rise))
    if by_curve:
        reading = response.height(np.array(by_curve[0].decision_limit))
        return Detection(by_curve + by_blanks, float(reading))
    return Detection([], warnings=(_NO_SCATTER if response.weights is None else _WEIGHTED,))


def _work_from_curve(response: Response, alpha: float, replicates: int) -> list[Limits]:
    """The limits of an unweighted calibration, from the scatter about its curve."""
    df, blank = response.df, response.height(_ZERO)
    noise, t = response.signal_se(_ZERO, replicates), -t_quantile(alpha, df)

    def amount(multiple: float) -> float:
        return float(response.invert(blank + response.direction * multiple * noise))

    reach = -_K * t_quantile(alpha / 2, df)
    unit = response.residual_sd / float(response.sensitivity(_ZERO))
    quantifiable = _find_quantifiable(response, reach, replicates)
    return [
        Limits("DIN 32645, from the calibration", amount(t), amount(2 * t), quantifiable),
        Limits("ISO 11843-2", amount(t), amount(find_noncentrality(t, df, alpha)), math.nan),
        Limits("ICH Q2, from the residual SD", math.nan, 3.3 * unit, 10 * unit),
    ]


def _work_from_blanks(
    response: Response, blanks: Array, alpha: float, replicates: int
) -> list[Limits]:
    """The limits from the scatter of blanks, which no weighting of the standards affects."""
    n, unit = len(blanks), float(blanks.std(ddof=1) / response.sensitivity(_ZERO))
    decision = -t_quantile(alpha, n - 1) * unit * math.sqrt(1 / replicates + 1 / n)
    return [
        Limits("DIN 32645, from the blanks", decision, 2 * decision, _K * decision),
        Limits("ICH Q2, from the blanks' SD", math.nan, 3.3 * unit, 10 * unit),
    ]


@lru_cache(256)
def find_noncentrality(t: float, df: float, beta: float) -> float:
    """Return the δ at which a noncentral t falls below t with probability beta.

    >>> round(find_noncentrality(t_quantile(0.95, 10), 10, 0.05), 3)
    3.543
    """
    # Z + δ < t · S. The trapezium rule averages over whichever of the two varies the less.
    if t > _STEEP:
        z = np.linspace(-_STEEP, _STEEP, 65)
        density = np.exp(-z * z / 2)

        def chances(delta: float) -> Any:
            return chi_squared_tail(df * (np.maximum(z + delta, 0) / t) ** 2, df)
    else:
        logs = np.linspace(-25 / df - 7 / math.sqrt(df), min(7 / math.sqrt(df), 2.5), 600)
        density = np.exp(df * (logs - np.expm1(2 * logs) / 2))

        def chances(delta: float) -> Any:
            return normal_tail(delta - t * np.exp(logs))

    density /= density.sum()
    return find_root(lambda delta: float(density @ chances(delta)) - beta, 0, 8 * t + 8)


def _find_quantifiable(response: Response, reach: float, replicates: int) -> float:
    """The least amount that is `reach` times its own standard error, if any up to the top is."""

    def surplus(x: Array) -> Array:
        return x - reach * response.amount_se(x, replicates)

    amounts = np.linspace(0, float(response.x_range[1]), 65)
    if not (first := int((surplus(amounts) >= 0).argmax())):
        return math.nan
    low, high = amounts[first - 1 : first + 1].tolist()
    return find_root(lambda x: float(surplus(np.array(x))), low, high)
