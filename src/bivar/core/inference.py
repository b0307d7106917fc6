"""What to test and at what level, and the t and normal distributions behind both."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar, get_args

import numpy as np

from bivar.core.arithmetic import Exact, plain
from bivar.core.distributions import t_quantile, t_tail
from bivar.core.errors import BivarError, quoted, require_choice
from bivar.core.notes import Option
from bivar.core.structs import value_struct

Alternative: TypeAlias = Literal["two-sided", "less", "greater"]
ALTERNATIVES = get_args(Alternative)
LEVEL = 0.95

Result = TypeVar("Result")


class Interval(NamedTuple, Generic[Result]):
    """[low, high]. Both ends are NaN where the interval is undefined."""

    low: Result
    high: Result


UNDEFINED = Interval(math.nan, math.nan)


@value_struct
class Inference:
    """The level of every interval, and the hypotheses of the slope's test."""

    level: float = LEVEL
    alternative: str = "two-sided"
    null_slope: Exact = 0

    def __post_init__(self) -> None:
        level = self.level
        if not isinstance(level, float | Real | Decimal) or not 0 < float(level) < 1:
            percent = isinstance(level, float | int) and 1 < level < 100
            remedy = f"For {level:g}%, write {level / 100:g}." if percent else f"{LEVEL} is usual."
            shown = f"{level:g}" if isinstance(level, float) else quoted(level).strip("'")
            raise BivarError(f"The level is {shown}; it must be between 0 and 1. {remedy}")
        if self.alternative not in ALTERNATIVES:
            require_choice(Option("alternative"), self.alternative, ALTERNATIVES)

    @property
    def alpha(self) -> float:
        """The significance level of the test."""
        return complement(self.level)

    def p_value(self, t: Any, df: Any) -> Any:
        """Return the p-value of t, taken from the tail itself. Infinite df gives the normal's."""
        if self.alternative == "two-sided":
            return 2 * t_tail(abs(t), df)
        return t_tail(-t if self.alternative == "less" else t, df)

    def critical_t(self, df: Any, sides: int = 2) -> Any:
        """Return the t that leaves alpha in the two tails together, or in one."""
        if isinstance(df, np.ndarray):  # Many fits share few sizes, and a quantile is slow.
            sizes, positions = np.unique(df, return_inverse=True)
            return -t_quantile(self.alpha / sides, sizes)[positions]
        return -t_quantile(self.alpha / sides, df)

    def interval(self, estimate: Any, standard_error: Any, df: Any = math.inf) -> Interval[Any]:
        """Return the two-sided t interval, whatever the alternative."""
        margin = self.critical_t(df) * standard_error
        return Interval(estimate - margin, estimate + margin)

    def fisher_interval(self, z: Any, variance: Any) -> Interval[Any]:
        """Return a correlation's interval, from z = atanh(r) and the variance of z."""
        with np.errstate(all="ignore"):
            low, high = self.interval(z, np.sqrt(variance))
            return Interval(plain(np.tanh(low)), plain(np.tanh(high)))


TWO_SIDED = Inference()


@lru_cache(maxsize=64)
def complement(probability: float) -> float:
    """Return 1 − p, worked in decimal so that 0.95 leaves exactly 0.05."""
    return float(1 - Fraction(str(probability)))
