"""`OtherLine`: what the lines other than least squares share."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, cast

from bivar.analysis.checks import Checks, run_checks
from bivar.analysis.lines.estimate import Band, Estimate
from bivar.analysis.rows import Rows
from bivar.api.models.model import Model, Quantity, Value
from bivar.api.source import Source
from bivar.core.arithmetic import Array, quotient
from bivar.core.inference import Inference, Interval
from bivar.core.line import Line
from bivar.core.notes import Note
from bivar.core.polynomial import Polynomial
from bivar.engines.summing import sum_pairs
from bivar.inputs.column import Column
from bivar.show import wording
from bivar.show.blocks import Block, Table, Text
from bivar.show.charts.scatter import Scatter, Trace
from bivar.show.numbers import Number
from bivar.show.tiles import Tile

_VALUES = (
    "method", "slope", "slope_se", "slope_interval", "intercept", "intercept_se",
    "intercept_interval", "p_value", "variance_ratio",
)  # fmt: skip


class Statistic(Generic[Value]):
    """An attribute that only some methods give, with what stands for it in the others."""

    def __init__(self, default: Any = math.nan) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, line: Any, owner: type | None = None) -> Value:
        found = self if line is None else line._estimate.statistics.get(self._name, self._default)
        return cast(Value, found)


@dataclass(frozen=True, eq=False, repr=False)
class OtherLine(Model):
    """A straight line fitted by a method other than least squares.

    Its predictions have a confidence interval. Only York's can have a prediction interval, since
    the other methods do not say how a new observation would scatter.

    Attributes
    ----------
    method : str
    slope, intercept : float
        `exact_slope` and `exact_intercept` are the same before rounding.
    slope_interval, intercept_interval : Interval
    slope_se, intercept_se, p_value : float
        NaN where the method has none. The test is two-sided, for a slope of 0.
    per : str or None
        The unit of time that the slope is per.
    """

    _started: Estimate  # Perhaps with parts still to be worked out.
    _settings: Mapping[str, Any]

    method: ClassVar[str]
    _resistant: ClassVar[bool] = False

    slope_interval = Quantity[Interval[float]]("_started")
    intercept_interval = Quantity[Interval[float]]("_estimate")
    slope_se = Statistic[float]()
    intercept_se = Statistic[float]()
    p_value = Statistic[float]()
    variance_ratio = Statistic[float | None](None)

    @property
    def exact_slope(self) -> Fraction:
        """The slope before it is rounded to a float."""
        return self._started.slope

    @property
    def exact_intercept(self) -> Fraction:
        """The intercept before it is rounded to a float."""
        return self._started.intercept

    @property
    def slope(self) -> float:
        """The change in y for one more of x."""
        return float(quotient(self.exact_slope))

    @property
    def intercept(self) -> float:
        """The height at x = 0."""
        return float(quotient(self.exact_intercept))

    @property
    def per(self) -> str | None:
        """The unit in which times are counted."""
        return self._line.x.time_unit or self._line.y.time_unit

    @property
    def warnings(self) -> list[Note]:
        """Why any quantity is undefined, and what else a reader must know."""
        return [*self._estimate.warnings, *self._source.warnings]

    @classmethod
    def _fit(
        cls,
        source: Source,
        inference: Inference,
        estimate: Callable[[Rows], Estimate],
        **settings: Any,
    ) -> Self:
        """Estimate the line from all the rows. The settings join its statistics."""
        line = source.fit_line(inference)
        found = estimate(Rows(line, source.transform(source.read_pairs(whole=True, fresh=True))))
        return cls(source, line, found, settings)

    @cached_property
    def _estimate(self) -> Estimate:
        found = self._started.complete()
        return replace(found, statistics={**found.statistics, **self._settings})

    @cached_property
    def _polynomial(self) -> Polynomial:
        centre, slope = self._line.moments.mean_x, self.exact_slope
        return Polynomial(centre, (self.exact_intercept + slope * centre, slope), None, math.inf)

    @property
    def _band(self) -> Band:
        return self._estimate.band

    def _write_title(self) -> Text:
        return f"{self._label} of {self.y_name} on {self.x_name}"

    def _write_equation(self) -> Text:
        return wording.write_line(self._line, self.exact_intercept, self.exact_slope)

    def _write_estimates(self) -> list[Block]:
        header = ["", "Estimate", "Std. error", (wording.percent(self.level), " interval")]
        rows: list[list[Text]] = [[*header, "Least squares"]]
        for name in ("intercept", "slope"):
            value, se, ends = (getattr(self, name + part) for part in ("", "_se", "_interval"))
            estimate = wording.beside(value, (ends.high - ends.low) / 4)
            usual = Number(getattr(self._line, name))
            rows.append([name.capitalize(), estimate, Number(se), wording.span(ends), usual])
        if math.isnan(self.slope_se):
            rows = [[*row[:2], *row[3:]] for row in rows]
        return [Table(rows[0], rows[1:])]

    def _list_values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _VALUES} | self._estimate.statistics

    def _list_tiles(self) -> list[Tile]:
        terms = (
            ("Slope", self.slope, self.slope_interval),
            ("Intercept", self.intercept, self.intercept_interval),
        )
        tiles = [
            Tile(name, Number(value), (wording.percent(self.level), ": ", wording.span(ends)))
            for name, value, ends in terms
        ]
        if not math.isnan(self.p_value):
            tiles.append(Tile("p-value", Number(self.p_value, 3, "p"), "for a slope of 0"))
        return [*tiles, Tile("Least squares", Number(self._line.slope), "its slope, to compare")]

    def _get_state(self) -> dict[str, Any]:
        state = vars(self._estimate) | {"band": vars(self._estimate.band)}
        del state["finish"]
        return state

    @classmethod
    def _restore(cls, source: Source, line: Line, state: Mapping[str, Any]) -> Self:
        return cls(source, line, Estimate(**{**state, "band": Band(**state["band"])}), {})

    def _weigh(self, rows: Rows) -> Array | None:
        """Return the weight that the method gave each row, where they differ."""
        return None

    def _check(self, rows: Rows, series: bool | None) -> Checks:
        residuals = self._find_residuals(rows)
        if (weights := self._weigh(rows)) is not None:
            pairs, line = replace(rows.pairs, weights=Column("weights", weights)), rows.line
            rows = Rows(Line.of(sum_pairs(pairs), line.x, line.y, line.inference), pairs)
        options = self._get_options()
        return run_checks(
            rows, series, residuals=residuals, resistant=self._resistant, options=options
        )

    def _make_scatter(self, predict: Sequence[Fraction]) -> Scatter:
        scatter = replace(super()._make_scatter(predict), average="line")
        if self._source.transformed:
            return scatter
        ends = self._line.x_range
        usual = Trace(ends, [self._line.polynomial.value(x) for x in ends])
        return replace(scatter, beside=("Least-squares line", usual))
