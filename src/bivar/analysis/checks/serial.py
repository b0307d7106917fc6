"""Whether the rows are a series, and whether each residual follows the one before."""

import math
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from bivar.analysis.checks.check import LEVEL, Check, Evidence, figures, raised, skipped, unraised
from bivar.analysis.checks.pattern import Pattern
from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array
from bivar.show.numbers import Number

LEAST_CORRELATION = 0.2
LEAST_UNDECLARED = 0.7  # Where nothing says that the rows are a series: a random walk's.

_CALENDAR_WORDS = {"year", "yr", "yyyy", "date", "datetime", "timestamp"}
_TIME_NAMES = {"t", "time", "day", "week", "month", "quarter", "period", "epoch"}
_YEARS = 1700, 2200
_MOSTLY = 0.9
_DECLARE = "If the rows are in time order, say so with --series or series=True."


@dataclass(frozen=True, eq=False)
class Order:
    """The rows' positions from first to last. `series` is false where that is only a guess."""

    positions: Array | slice
    series: bool

    @classmethod
    def of(cls, rows: Rows, series: bool | None) -> Self | str:
        """The order to test, or the reason that there is none."""
        if series is False:
            return "the rows were said not to be a series"
        if rows.sampled:
            return "a sample of the rows has no neighbours"
        timed = _is_time(rows)
        if timed and len(np.unique(rows.dx)) >= _MOSTLY * len(rows.dx):
            return cls(np.argsort(rows.dx, kind="stable"), True)
        if series:
            return cls(slice(None), True)
        if _is_sorted(rows.dy) or (_is_sorted(rows.dx) and not timed):
            name = rows.line.x_name if _is_sorted(rows.dx) else rows.line.y_name
            return f"the rows are sorted by {name}, which does not make them a series"
        return cls(slice(None), False)


def serial(pattern: Pattern, series: bool | None) -> Check:
    """Durbin and Watson's test, two-sided, from d's exact mean and variance for this x."""
    from scipy.special import ndtr

    if isinstance(order := Order.of(pattern.rows, series), str):
        undecided = series is None and not pattern.rows.sampled
        return skipped("serial", order, _DECLARE if undecided else "")
    if pattern.df < 3:
        return skipped("serial", "it needs at least 5 pairs")
    steps = np.diff(pattern.errors[order.positions])
    d = float(steps @ steps) / pattern.squares
    mean, variance = _moments([column[order.positions] for column in pattern.fitted])
    p = float(2 * ndtr(-abs(d - mean) / math.sqrt(variance)))
    tests = [Evidence("Durbin–Watson", "d", d, (), p, LEVEL)]
    correlation = lag_correlation(pattern, order)
    if not order.series and not (tests[0].significant and correlation >= LEAST_UNDECLARED):
        return skipped("serial", "nothing shows that the rows are a series", _DECLARE)
    if not tests[0].significant or abs(correlation) < LEAST_CORRELATION:
        return unraised("serial", "serial correlation", tests)
    size = "each correlates ", Number(correlation, 2), " with the one before", figures(tests), "."
    if order.series:
        step = "The usual interval and p-value assume independence: quote Newey–West's."
        return raised("serial", ("The residuals are serially correlated: ", size), step, tests)
    step = "If the rows are in time order, quote Newey–West's interval; if in groups, use --by."
    return raised("serial", ("Neighbouring rows have similar residuals: ", size), step, tests)


def lag_correlation(pattern: Pattern, order: Order) -> float:
    """The residuals' autocorrelation at lag 1."""
    errors = pattern.errors[order.positions]
    return float(errors[1:] @ errors[:-1]) / pattern.squares


def _moments(columns: list[Array]) -> tuple[float, float]:
    """From the traces of MA and (MA)², where M leaves residuals and e′Ae sums squared steps."""
    n = len(columns[0])
    df, steps = n - len(columns), np.diff(columns)
    inner, bends = steps @ steps.T, np.diff(steps, prepend=0, append=0)
    first = 2 * (n - 1) - np.trace(inner)
    second = 2 * (3 * n - 4) - 2 * np.vdot(bends, bends) + np.vdot(inner, inner)
    return first / df, 2 * (second - first**2 / df) / (df * (df + 2))


def _is_time(rows: Rows) -> bool:
    """A column of times, a name that says so, or what can only be consecutive years."""
    line = rows.line
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", line.x_name)]
    if line.x.clock or (len(words) == 1 and words[0] in _TIME_NAMES):
        return True
    if _CALENDAR_WORDS.intersection(words) and "per" not in words:
        return True
    low, high = line.x_range
    if not _YEARS[0] <= low <= high <= _YEARS[1]:
        return False
    return bool((rows.x % 1 == 0).all() and high - low < 2 * len(np.unique(rows.x)))


def _is_sorted(values: Array) -> bool:
    """Whether nearly every change is in one direction, as after sorting, even within groups."""
    ups, downs = (values[1:] > values[:-1]).sum(), (values[1:] < values[:-1]).sum()
    return bool(max(ups, downs) >= _MOSTLY * (ups + downs))
