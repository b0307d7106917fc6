"""Whether a few rows decide the line."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Self

import numpy as np

from bivar.analysis.checks.check import (
    LEVEL,
    STRICT,
    WEAK,
    Check,
    Evidence,
    cite,
    clear,
    find_deciding,
    flag,
    skip,
)
from bivar.analysis.checks.pattern import is_perfect
from bivar.analysis.checks.tails import sum_residual_tails
from bivar.analysis.influence import Influence, read_exact_row, refit_without
from bivar.analysis.rows import Rows
from bivar.core.inference import TWO_SIDED, Inference
from bivar.core.line import Line
from bivar.core.notes import Option
from bivar.core.structs import struct
from bivar.inputs.pairs import Pairs
from bivar.show import wording
from bivar.show.blocks import Text, joined
from bivar.show.numbers import Number

LEAST_COOKS = 0.5
LEAST_SHARE = 0.2  # Of the residual sum of squares.
LONE_LEVERAGE = 0.95
MOST_ROWS = 5  # That are set aside in turn, since outliers hide one another.
LEAST_PAIRS = 5
_FAINT = 0.2  # Of the least size: a row that is smaller still is hiding no others.


@struct
class Suspects:
    """The positions of the influential rows, if any, and the fit of the others."""

    influence: Influence
    tests: Sequence[Evidence]
    positions: Sequence[int] = ()
    others: Rows | None = None
    alone: bool = False  # The one row is not shown to be off the line, but it sets the slope.

    @classmethod
    def of(cls, influence: Influence) -> Self:
        """Rows that are further off the line than chance explains, and large enough to matter."""
        rows, tested = influence.rows, _test_largest(influence)
        tests = [test for test, _, _ in tested]
        if positions := _find_outliers(influence, tested):
            return cls(influence, tests, positions, refit_without(rows, positions))
        far = int(influence.leverage.argmax())
        if influence.leverage[far] > LONE_LEVERAGE:
            others = refit_without(rows, [far])
            if others is None or influence.cooks_distance[far] > 1 or _test_turns(rows, others):
                return cls(influence, tests, [far], others, alone=True)
        return cls(influence, tests)

    def check(self) -> Check:
        """Return the rows by name, and the line without them."""
        if not self.positions:
            return self._clear()
        rows, first = self.influence.rows, self.positions[0]
        one, leverage = len(self.positions) == 1, float(self.influence.leverage[first])
        them, found = "it" if one else "them", name_points(rows, self.positions)
        if self.alone:
            found = found, " sets the slope almost alone (leverage ", Number(leverage), ")."
        elif one:
            found = found, " is influential", cite([find_deciding(self.tests)]), "."
        else:
            found = found, " are influential."
        rest: Text = "there is no line"
        if self.others is not None:
            rest = wording.equation(self.others.line)
        check = flag("influential", (found, f" Without {them}, ", rest, "."), self.tests)
        numbers = tuple(int(rows.pairs.numbers[at]) for at in self.positions)
        check = replace(check, rows=numbers, positions=tuple(self.positions))
        if not self.alone:
            return check
        step = f"Check it at the source, and collect more data near that {rows.line.x_name}."
        return replace(check, next_step=step, statistic=leverage, p_value=math.nan)

    def _clear(self) -> Check:
        """A Cook's distance above 1 is the textbook's alarm, so it is named even when unflagged."""
        check = clear("influential", "an influential row", self.tests)
        if not self.influence.cooks_distance[at := self.influence.strongest] > 1:
            return check
        rows = self.influence.rows
        pull = " pulls hard on the line, but is not far enough off it to flag"
        text = name_points(rows, [at]), pull, cite(self.tests), "."
        return replace(check, verdict=WEAK, text=text)


def check_extremes(line: Line) -> Check:
    """A sample would miss the one row that matters, but the ranges of all the rows may show it."""
    moments, (least, greatest) = line.line, line.y_range
    heights = [line.exact_intercept + line.exact_slope * x for x in line.x_range]
    miss, y = max((greatest - max(heights), greatest), (min(heights) - least, least))
    reach, x = max((abs(x - moments.mean_x), x) for x in line.x_range)
    y_share = max(miss, Fraction(0)) ** 2 / moments.residual_ss
    extremes = (
        (line.y, y, y_share, "the variance about the line"),
        (line.x, x, reach**2 / moments.sxx, f"the variance of {line.x_name}"),
    )
    for variable, value, share, whole in () if line.weighted else extremes:
        if share >= LEAST_SHARE:
            text = (
                (f"A row where {variable.name} is ", wording.shown(variable.value(value))),
                (" is influential: it holds at least ", Number(share, style="percent")),
                f" of {whole}.",
            )
            step = (
                f"Find it in the data. If that value marks a gap, list it in {Option('missing')}."
            )
            return replace(flag("influential", text), next_step=step, statistic=float(share))
    return skip("influential", "a sample would miss the row that matters")


def name_rows(pairs: Pairs, positions: Sequence[int]) -> str:
    """Return rows as in "line 7" or "lines 3, 7 and 12"."""
    if len(positions) == 1:
        return pairs.place(positions[0])
    *some, last = (str(pairs.numbers[at]) for at in positions)
    return f"{pairs.row_word}s {', '.join(some)} and {last}"


def name_points(rows: Rows, positions: Sequence[int]) -> Text:
    """Return the subject of a sentence, as in "The point (13, 12.74) at line 4"."""
    point: Text = ("point ", _point(rows, positions[0])) if len(positions) == 1 else "points"
    return "The ", point, " at ", name_rows(rows.pairs, positions)


def _point(rows: Rows, position: int) -> Text:
    x, y, _ = read_exact_row(rows, position)
    values = rows.line.x.value(x), rows.line.y.value(y)
    shown = [Number(one, 7) if isinstance(one, float) else wording.shown(one) for one in values]
    return "(", joined(shown), ")"


def _test_largest(influence: Influence) -> list[tuple[Evidence, int, float]]:
    """The largest Cook's distance and the largest residual, each allowing for its being the
    largest of n: the test, the row's position, and its size over the least that matters."""
    line, cooks = influence.rows.line, np.nan_to_num(influence.cooks_distance)
    df, t = line.df, np.nan_to_num(influence.studentised, posinf=np.inf, neginf=-np.inf)
    strongest, furthest = int(cooks.argmax()), int(abs(t).argmax())

    def tail(at: int) -> float:
        return float(TWO_SIDED.p_value(t[at], df - 1))

    def size(at: int) -> float:
        share = 1 - (df - 1) / (df - 1 + min(abs(float(t[at])), 1e100) ** 2)
        return max(float(cooks[at]) / LEAST_COOKS, share / LEAST_SHARE)

    # The squared residual that each other row would need, to pull as hard as the strongest.
    with np.errstate(all="ignore"):
        needed = cooks[strongest] * (line.n - df) * influence.slack / influence.leverage
    within_reach = (needed < min(df, needed[strongest] + 80)) & (influence.slack > 0)
    within_reach[strongest] = False
    p_cooks = min(tail(strongest) + sum_residual_tails(needed[within_reach], df), 1.0)
    p_residual = min(line.n * tail(furthest), 1.0)
    by_cooks = Evidence("Cook's", "D", float(cooks[strongest]), (), p_cooks, LEVEL)
    by_residual = Evidence("outlier", "t", float(t[furthest]), (df - 1,), p_residual, LEVEL)
    return [(by_cooks, strongest, size(strongest)), (by_residual, furthest, size(furthest))]


def _find_outliers(influence: Influence, tested: list[tuple[Evidence, int, float]]) -> list[int]:
    """Set the worst row aside, again and again. All count, up to the last that stood out."""
    rows, current = influence.rows, influence.rows
    most = min(MOST_ROWS, rows.line.n // LEAST_PAIRS)
    aside: list[int] = []
    standing_out: list[int] = []
    while large := [one for one in tested if one[2] >= _FAINT]:
        level = STRICT / 2 if aside else LEVEL
        telling = [one for one in large if one[0].p_value < level and one[2] >= 1]
        _, position, _ = min(telling or large, key=lambda one: one[0].p_value)
        whole = position
        for gone in sorted(aside):
            if gone <= whole:
                whole += 1
        aside.append(whole)
        if telling:
            standing_out.append(whole)
        if (
            len(aside) == most
            or not (rest := refit_without(current, [position]))
            or is_perfect(rest)
        ):
            break
        current, tested = rest, _test_largest(Influence.of(rest))
    if not standing_out:
        return []
    found = aside[: aside.index(standing_out[-1]) + 1]
    return sorted(at for at in found if at in standing_out or _is_off(rows, found, at))


def _is_off(rows: Rows, found: list[int], position: int) -> bool:
    """Whether a row set aside on the way is itself off the others' line, or only looked so."""
    if (others := refit_without(rows, found)) is None:
        return True
    x, y, weight = read_exact_row(rows, position)
    line = others.line
    miss = abs(y - line.exact_intercept - line.exact_slope * x)
    return bool(miss > Inference(1 - LEVEL).critical_t(line.df) * line.fitted_se(x, 1 / weight))


def _test_turns(rows: Rows, others: Rows) -> bool:
    alpha = rows.line.inference.alpha
    return (rows.line.p_value < alpha) != (others.line.p_value < alpha)
