"""Whether the rows are a series, and whether each residual follows the one before."""

import math
import re
from dataclasses import replace
from typing import Self

import numpy as np

from bivar.analysis.checks.check import LEVEL, Check, Evidence, cite, clear, flag, skip
from bivar.analysis.checks.pattern import Pattern, count_distinct
from bivar.analysis.checks.tails import chance_below_zero
from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array
from bivar.core.distributions import normal_tail
from bivar.core.notes import Option
from bivar.core.structs import struct
from bivar.show.numbers import Number

LEAST_CORRELATION = 0.2
LEAST_UNDECLARED = 0.7  # Where nothing says that the rows are a series: a random walk's.

CYCLE = "repeats in a cycle"
_LEAST_CYCLES, _LEAST_CYCLE_PAIRS = 3, 24
_LEAST_RETURN, _LEAST_DIP = 0.5, 0.3  # The correlations a period apart, and within one.

_CALENDAR_WORDS = {"year", "yr", "yyyy", "date", "datetime", "timestamp"}
_TIME_NAMES = {"t", "time", "day", "week", "month", "quarter", "period", "epoch"}
_YEARS = 1700, 2200
_LEAST_TIMES = 20
_MOSTLY = 0.9
_MOST_EXACT = 100  # Rows for Durbin and Watson's exact distribution.


@struct
class Order:
    """The rows' positions from first to last. `series` is false where that is only a guess.

    An x that goes in `even` steps may well count time, whatever its name.
    """

    positions: Array | slice
    series: bool
    even: bool = False

    @classmethod
    def of(cls, rows: Rows, series: bool | None) -> Self | str:
        """Return the order to test, or the reason that there is none."""
        if series is False:
            return "the rows were said not to be a series"
        if rows.sampled:
            return "a sample of the rows has no neighbours"
        timed = _is_time(rows)
        if timed and count_distinct(rows.dx) >= _MOSTLY * len(rows.dx):
            return cls(np.argsort(rows.dx, kind="stable"), True)
        if series:
            return cls(slice(None), True)
        if _has_even_steps(rows.dx):
            return cls(slice(None), False, even=True)
        if _is_sorted(rows.dy) or (_is_sorted(rows.dx) and not timed):
            name = rows.line.x_name if _is_sorted(rows.dx) else rows.line.y_name
            return f"the rows are sorted by {name}, which does not make them a series"
        return cls(slice(None), False)


def number_times(rows: Rows) -> Array | None:
    """Return the rank of each row's time, where x is a time with enough values for a series."""
    if not _is_time(rows) or count_distinct(rows.dx) < _LEAST_TIMES:
        return None
    return np.unique(rows.dx, return_inverse=True)[1]


def check_serial(pattern: Pattern, series: bool | None) -> Check:
    """Make Durbin and Watson's test, two-sided."""
    declare = f"If the rows are in time order, say so with {Option('series', True)}."
    if isinstance(order := Order.of(pattern.rows, series), str):
        undecided = series is None and not pattern.rows.sampled
        return skip("serial", order, declare if undecided else "")
    if pattern.df < 3:
        return skip("serial", f"it needs at least {len(pattern.fitted) + 3} pairs")
    if (order.series or order.even) and (cycle := _check_cycle(pattern, order)):
        return cycle
    correlation = lag_correlation(pattern, order)
    unshown = skip("serial", "nothing shows that the rows are a series", declare)
    if not order.series and correlation < (LEAST_CORRELATION if order.even else LEAST_UNDECLARED):
        return unshown
    test = _test_durbin_watson(pattern, order)
    if not test.significant or abs(correlation) < LEAST_CORRELATION:
        return clear("serial", "serial correlation", [test]) if order.series else unshown
    size = "each correlates ", Number(correlation, 2), " with the one before", cite([test]), "."
    if order.series:
        return flag("serial", ("The residuals are serially correlated: ", size), [test])
    check = flag("serial", ("Neighbouring rows have similar residuals: ", size), [test])
    return replace(check, verdict="neighbours alike")


def _check_cycle(pattern: Pattern, order: Order) -> Check | None:
    """Flag residuals that swing one way and then come back, as seasons make them do."""
    n = len(pattern.x)
    if n < _LEAST_CYCLE_PAIRS:
        return None
    spectrum = np.fft.rfft(pattern.errors[order.positions], 1 << (2 * n - 1).bit_length())
    by_lag = np.fft.irfft(abs(spectrum) ** 2)[: n // _LEAST_CYCLES + 1] / pattern.squares
    dip = int((by_lag < -_LEAST_DIP).argmax())
    high = by_lag[dip:] >= _LEAST_RETURN
    if not dip or not high.any():
        return None
    start = dip + int(high.argmax())
    period = start + int(by_lag[start : start + start // 2 + 1].argmax())
    if period < 3:  # Mere alternation is a negative serial correlation.
        return None
    if (times := number_times(pattern.rows)) is not None and period <= np.bincount(times).max():
        return None  # As months within each year: Newey–West errors sum the cycle away.
    size = float(by_lag[period])
    text = (
        f"The residuals repeat in a cycle of about {period:,} rows: each correlates ",
        (Number(size, 2), " with the one a cycle before."),
    )
    step = (
        "A cycle can tilt the line, and no choice of errors allows for it. Fit the mean of each "
        "whole cycle, or each value less the mean for its season."
    )
    return replace(flag("serial", text), verdict=CYCLE, next_step=step, statistic=size)


def _test_durbin_watson(pattern: Pattern, order: Order) -> Evidence:
    steps = np.diff(pattern.errors[order.positions])
    d = float(steps @ steps) / pattern.squares
    columns = [column[order.positions] for column in pattern.fitted]
    mean, variance = _moments(columns)
    if len(pattern.x) > _MOST_EXACT:
        tail = normal_tail(abs(d - mean) / math.sqrt(variance))
    else:  # d is a ratio of quadratic forms in the normal errors that the fit leaves free.
        changes, size = np.diff(columns), len(steps)
        form = 2 * np.eye(size) - np.eye(size, k=-1) - changes.T @ changes  # Its lower half.
        weights = np.linalg.eigvalsh(form)[-pattern.df :] - d
        tail = chance_below_zero(weights if d < mean else -weights)
    return Evidence("Durbin–Watson", "d", d, (), 2 * min(tail, 1 - tail), LEVEL)


def lag_correlation(pattern: Pattern, order: Order) -> float:
    """Return the residuals' autocorrelation at lag 1."""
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
    """Return whether x holds times, is named as they are, or is a run of whole or decimal years."""
    line = rows.line
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", line.x_name)]
    if line.x.clock or (len(words) == 1 and words[0] in _TIME_NAMES):
        return True
    if _CALENDAR_WORDS.intersection(words) and "per" not in words:
        return True
    low, high = line.x_range
    if not _YEARS[0] <= low <= high <= _YEARS[1]:
        return False
    years = np.unique(rows.x)
    if high - low < 2 * len(years) and ((years % 1 == 0).all() or _is_sorted(rows.x)):
        return True
    return _has_even_steps(years)


def _has_even_steps(values: Array) -> bool:
    """Return whether most steps are of one size, to within the lengths of months."""
    steps = np.diff(values)
    usual = np.sort(steps)[len(steps) // 2] if len(steps) > 1 else 0
    return bool(usual and np.mean(abs(steps - usual) <= abs(usual) / 7) >= 0.75)


def _is_sorted(values: Array) -> bool:
    """Whether nearly every change is in one direction, as after sorting, even within groups."""
    ups, downs = (values[1:] > values[:-1]).sum(), (values[1:] < values[:-1]).sum()
    return bool(max(ups, downs) >= _MOSTLY * (ups + downs))
