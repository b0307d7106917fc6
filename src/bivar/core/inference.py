"""What to test and at what level, and the t and normal distributions behind both."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from bivar.core.arithmetic import Exact, plain
from bivar.core.errors import BivarError, quoted, require_choice

ALTERNATIVES = ("two-sided", "less", "greater")

Result = TypeVar("Result")


class Interval(NamedTuple, Generic[Result]):
    """[low, high]. Both ends are NaN where the interval is undefined."""

    low: Result
    high: Result


@dataclass(frozen=True)
class Inference:
    """The level of every interval, and the hypotheses of the slope's test."""

    level: float = 0.95
    alternative: str = "two-sided"
    null_slope: Exact = 0

    def __post_init__(self) -> None:
        level = self.level
        if not isinstance(level, float | Real | Decimal) or not 0 < float(level) < 1:
            percent = isinstance(level, float | int) and 1 < level < 100
            remedy = f"For {level:g}%, write {level / 100:g}." if percent else "0.95 is usual."
            shown = f"{level:g}" if isinstance(level, float) else quoted(level).strip("'")
            raise BivarError(f"The level is {shown}; it must be between 0 and 1. {remedy}")
        require_choice("alternative", self.alternative, ALTERNATIVES)

    @property
    def alpha(self) -> float:
        """1 − level, worked in decimal so that 0.95 leaves exactly 0.05."""
        return float(1 - Fraction(str(self.level)))

    def p_value(self, t: Any, df: Any) -> Any:
        """The p-value of t, taken from the tail itself. Infinite df gives the normal's."""
        from scipy.special import stdtr

        if self.alternative == "two-sided":
            return plain(2 * stdtr(df, -abs(t)))
        return plain(stdtr(df, t if self.alternative == "less" else -t))

    def critical_t(self, df: Any, sides: int = 2) -> Any:
        """The t that leaves alpha in the two tails together, or in one."""
        from scipy.special import stdtrit

        if isinstance(df, np.ndarray):  # Many fits share few sizes, and a quantile is slow.
            sizes, positions = np.unique(df, return_inverse=True)
            return -stdtrit(sizes, self.alpha / sides)[positions]
        return -float(stdtrit(df, self.alpha / sides))

    def interval(self, estimate: Any, standard_error: Any, df: Any = math.inf) -> Interval[Any]:
        """The two-sided t interval, whatever the alternative."""
        margin = self.critical_t(df) * standard_error
        return Interval(estimate - margin, estimate + margin)

    def fisher_interval(self, z: Any, variance: Any) -> Interval[Any]:
        """A correlation's interval, from z = atanh(r) and the variance of z."""
        with np.errstate(all="ignore"):
            low, high = self.interval(z, np.sqrt(variance))
            return Interval(plain(np.tanh(low)), plain(np.tanh(high)))
