"""One fitted line, as far as its sums can tell."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np

from bivar.core.arithmetic import Exact, Value, over_root, root
from bivar.core.distributions import chi_squared_tail
from bivar.core.errors import BivarError, quoted, require_choice
from bivar.core.formulas import QUANTITIES, Formulas
from bivar.core.inference import TWO_SIDED, UNDEFINED, Inference, Interval
from bivar.core.moments import Moments
from bivar.core.notes import Note, Option
from bivar.core.polynomial import Covariance, Polynomial
from bivar.core.ratios import Ratios
from bivar.core.records import json_value
from bivar.core.scale import is_within
from bivar.core.structs import struct
from bivar.core.sums import Range, Sums
from bivar.core.variables import Variable
from bivar.core.weighting import WeightKind

Divisor: TypeAlias = Literal["n-1", "n"]
Errors: TypeAlias = Literal["classical", "hc3", "newey-west"]
DIVISORS, ERRORS = get_args(Divisor), get_args(Errors)
_POOR_FIT = 0.01  # The p-value of χ², in either tail, that is flagged.
_SHORT_SERIES = 60
_KERNEL_FLOOR = Fraction(1, 10**36)  # Of 1 − r². Below it, the kernel's errors lose digits fast.


@struct
class Line(Formulas[float]):
    """The formulas over one set of exact Sums, with the variables that they describe.

    `errors` is one of ERRORS, or "known" where the weights are 1 / SD². Unless it is "classical",
    standard errors come from `error_covariance`: that of the height at the mean x, and the slope.
    """

    sums: Sums
    x: Variable
    y: Variable
    weighting: WeightKind = None
    errors: str = "classical"
    error_covariance: Covariance | None = None
    times: int | None = None  # How many, where Newey–West summed the rows of each time.

    @classmethod
    def of(
        cls,
        sums: Sums,
        x: Variable,
        y: Variable,
        inference: Inference,
        through_origin: bool = False,
        divisor: str = "n-1",
        weighting: WeightKind = None,
    ) -> Self:
        """The least-squares line, or an error that says why there is none."""
        if divisor not in DIVISORS:
            require_choice(Option("divisor"), divisor, DIVISORS)
        if sums.n < 2:
            found = "there is 1" if sums.n else "there are none"
            dropped = f" after dropping {sums.dropped:,} incomplete" if sums.dropped else ""
            raise BivarError(f"A line needs at least 2 pairs, and {found}{dropped}. Add more.")
        moments = Moments.of(sums)
        line = Moments.of(sums, through_origin=True) if through_origin else moments
        if not line.sxx:
            raise BivarError(
                f"{quoted(x.name)} is constant ({x.value(moments.mean_x)} in every row), so no "
                "line exists. Use data with at least two different values of x."
            )
        if weighting == "sigma":
            zero = Fraction(0)
            known = (zero if through_origin else 1 / line.weight, zero), (zero, 1 / line.sxx)
            return cls(moments, line, inference, divisor, sums, x, y, weighting, "known", known)
        if weighting is None and sums.weighted:
            weighting = "column"
        return cls(moments, line, inference, divisor, sums, x, y, weighting)

    @property
    def classical(self) -> "Line":
        """The same line with the usual errors."""
        return replace(self, errors="classical", error_covariance=None)

    @cached_property
    def polynomial(self) -> Polynomial:
        """The line and its errors, for predicting."""
        line, covariance = self.line, self.error_covariance
        variance = Fraction(line.residual_ss, self.df) if self.df else None
        if self.errors == "known":
            variance = Fraction(1)
        elif self.errors == "classical" and variance is not None:
            level = 0 if self.through_origin else variance
            both = Ratios.of_quotients((level, line.weight), (variance, line.sxx))
            covariance = (
                Ratios([both.tops[0], 0], both.bottom),
                Ratios([0, both.tops[1]], both.bottom),
            )
        terms = Ratios.of_quotients((line.mean_y, 1), (line.sxy, line.sxx))
        return Polynomial(line.mean_x, terms, covariance, self.error_df, variance)

    @property
    def error_df(self) -> Any:
        """The degrees of freedom of the tests and intervals: infinite where the SDs are known."""
        return math.inf if self.errors == "known" else self.df

    @property
    def slope_se(self) -> float:
        """The slope's standard error."""
        return super().slope_se if self.errors == "classical" else self._find_error(0, 1)

    @property
    def t(self) -> float:
        """The slope's distance from the null slope, in standard errors."""
        if self.errors == "classical":
            return super().t
        if (variance := self.polynomial.variance(0, 1)) is None:
            return math.nan
        return float(over_root(self.exact_slope - self.inference.null_slope, variance))

    @property
    def r_interval(self) -> Interval[float]:
        """The confidence interval of r, which holds only where the classical errors do."""
        return super().r_interval if self.errors == "classical" else UNDEFINED

    @property
    def chi_squared(self) -> float:
        """Σ(residual / SD)², where the SDs are known."""
        return self.residual_ss if self.errors == "known" else math.nan

    @property
    def chi_squared_p_value(self) -> float:
        """The chance of so large a χ², were the line and the SDs right."""
        return float(chi_squared_tail(self.chi_squared, self.df))

    def fitted_se(self, x: Value, new_variance: Value = 0) -> float:
        """Return the error of the height at x or, given 1 / its weight, of a new observation."""
        if self.errors == "classical":
            return super().fitted_se(x, new_variance)
        new = root(new_variance * (self.polynomial.new_variance or 0))
        return math.hypot(self._find_error(x), new)

    def _find_error(self, x: Exact, derivative: int = 0) -> float:
        variance = self.polynomial.variance(x, derivative)
        return math.nan if variance is None else float(root(variance))

    @property
    def x_name(self) -> str:
        """The name of x."""
        return self.x.name

    @property
    def y_name(self) -> str:
        """The name of y."""
        return self.y.name

    @property
    def dropped(self) -> int:
        """The rows left out for a missing value or a weight of 0."""
        return self.sums.dropped

    @property
    def level(self) -> float:
        """The level of every interval."""
        return float(self.inference.level)

    @property
    def through_origin(self) -> bool:
        """Whether the intercept was fixed at 0."""
        return self.line.through_origin

    @property
    def weighted(self) -> bool:
        """Whether the rows have weights."""
        return self.sums.weighted

    @property
    def x_range(self) -> tuple[Fraction, Fraction]:
        """The least and the greatest x."""
        return _exact(self.sums.x_range)

    @property
    def y_range(self) -> tuple[Fraction, Fraction]:
        """The least and the greatest y."""
        return _exact(self.sums.y_range)

    @property
    def exact_slope(self) -> Fraction:
        """The slope before it is rounded to a float."""
        return Fraction(self.line.sxy, self.line.sxx)

    @property
    def exact_intercept(self) -> Fraction:
        """The intercept before it is rounded to a float."""
        return Fraction(self.line.intercept)

    @property
    def f_p_value(self) -> float:
        """The p-value of F: the two-sided test of a slope of 0, whatever the hypotheses."""
        return float(TWO_SIDED.p_value(math.sqrt(self.f), self.df))

    @property
    def zero_is_near(self) -> bool:
        """Whether x = 0 is close enough to the data for the intercept to mean something."""
        low, high = self.x_range
        return low - (high - low) / 10 <= 0 <= high + (high - low) / 10

    @property
    def intercept_test(self) -> tuple[float, float]:
        """t and its two-sided p-value, for an intercept of 0."""
        with np.errstate(all="ignore"):
            t = float(np.divide(self.intercept, self.intercept_se))
        return t, TWO_SIDED.p_value(t, self.error_df)

    def swapped(self) -> "Line":
        """The regression of x on y, with the test of a slope of 0."""
        inference = replace(self.inference, null_slope=0)
        return Line.of(
            self.sums.swapped(), self.y, self.x, inference, self.through_origin, self.divisor
        )

    def covers(self, x: Exact) -> bool:
        """Whether x is within the observed values."""
        return is_within(x, *self.x_range)

    @property
    def warnings(self) -> list[Note]:
        """Why any quantity is undefined, and what else a reader must know."""
        moments, line = self.moments, self.line
        perfect = self.errors != "known" and self.df > 0 and line.syy and not line.residual_ss
        blurred = self.sums.rounded and line.residual_ss < line.syy * _KERNEL_FLOOR
        sizes = self.slope, self.intercept, self.sxx, self.syy, self.total_ss
        exact_sizes = line.sxy, line.intercept, moments.sxx, moments.syy, line.syy
        lost = any(
            exact and abs(size) in (0, math.inf)
            for size, exact in zip(sizes, exact_sizes, strict=True)
        )
        applies = {
            "constant_y": not moments.syy,
            "constant_x": not moments.sxx,
            "two_points": self.error_df == 0,
            "no_robust_errors": self.df > 0 and self.polynomial.covariance is None,
            "short_series": self.errors == "newey-west"
            and 2 < (self.times or self.n) < _SHORT_SERIES,
            "few_points": self.df > 0 and self.n < 4,
            "perfect_fit": perfect and not blurred,
            "near_perfect_fit": blurred,
            "through_origin": self.through_origin,
            "out_of_range": lost,
        }
        found = [Note(code, _WARNINGS[code]) for code, holds in applies.items() if holds]
        return found + check_chi_squared(self.chi_squared_p_value)

    def to_dict(self) -> dict[str, Any]:
        """Every quantity and setting as JSON values, with None for what is undefined."""
        names = ["x_name", "y_name", "n", "dropped", *QUANTITIES, "level", "through_origin"]
        if self.errors == "known":
            names += ["chi_squared", "chi_squared_p_value"]
        settings = {
            "alternative": self.inference.alternative,
            "null_slope": Fraction(self.inference.null_slope),
            "divisor": self.divisor,
            "per": self.x.time_unit or self.y.time_unit,
            "errors": self.errors,
            "weighting": self.weighting,
            "warnings": self.warnings,
        }
        return dict(json_value({name: getattr(self, name) for name in names} | settings))


def check_chi_squared(p_value: float) -> list[Note]:
    """Flag a scatter about a line that the known SDs do not account for, in either direction."""
    if p_value < _POOR_FIT:
        return [Note("poor_fit", _WARNINGS["poor_fit"])]
    return [Note("close_fit", _WARNINGS["close_fit"])] if p_value > 1 - _POOR_FIT else []


def _exact(ends: Range | None) -> tuple[Fraction, Fraction]:
    assert ends is not None, "a line has rows"
    return Fraction(ends[0]), Fraction(ends[1])


_WARNINGS = {
    "constant_y": "y is constant, so r is undefined and there is no variation to explain.",
    "constant_x": "x is constant, so r is undefined.",
    "two_points": "A line passes through any two points, so errors, tests and intervals are "
    "undefined.",
    "no_robust_errors": "One row fixes the line by itself, so robust errors are undefined.",
    "short_series": "Newey–West errors run small in so short a series: a test at 5% finds a trend "
    "that is not there more than 10% of the time.",
    "poor_fit": "The points miss the line by more than their SDs allow, by the χ² test. The SDs "
    "are too small or the line is wrong, and the intervals are too narrow.",
    "close_fit": "The points lie closer to the line than their SDs would allow, by the χ² test. "
    "The SDs may be too large, and the intervals too wide.",
    "few_points": "The interval of r is undefined: it needs at least 4 pairs.",
    "perfect_fit": "The points lie exactly on the line, so the standard errors are 0 and t and F "
    "have no finite value.",
    "near_perfect_fit": "The points lie on the line, or so near it that with this many rows the "
    "standard errors lose digits. They may be 0, and t and F infinite.",
    "through_origin": "The intercept is fixed at 0, so it has no standard error. R² is uncentred: "
    "do not compare it with the R² of a line with an intercept.",
    "out_of_range": "A sum of squares or a coefficient is too large or too small for a float. "
    "The other quantities are unaffected; rescale the data to see them all.",
}
