"""Every quantity of a straight line, written once for one fit and for many."""

from typing import Any, Generic, cast

import numpy as np

from bivar.core.arithmetic import Value, over_root, quotient, root
from bivar.core.inference import Inference, Interval, Result
from bivar.core.moments import Moments
from bivar.core.structs import struct

QUANTITIES = (
    "n", "df", "slope", "slope_se", "slope_interval", "intercept", "intercept_se",
    "intercept_interval", "t", "p_value", "r", "r_interval", "r_squared", "covariance",
    "residual_sd", "mean_x", "mean_y", "sd_x", "sd_y", "sxx", "syy", "sxy", "total_ss",
    "regression_ss", "residual_ss", "f",
)  # fmt: skip


@struct
class Formulas(Generic[Result]):
    """Floats from exact Moments, or arrays from arrays.

    `moments` are about the means. `line` is the same object, unless the line goes through the
    origin. Each formula is arranged so that its only rounding is the last step.
    """

    moments: Moments
    line: Moments
    inference: Inference
    divisor: str  # Of variances and the covariance: "n-1" or "n".

    @property
    def n(self) -> Any:
        """The number of pairs used."""
        return self.moments.n

    @property
    def df(self) -> Any:
        """The residual degrees of freedom."""
        return self.n - (1 if self.line.through_origin else 2)

    @property
    def error_df(self) -> Any:
        """The degrees of freedom of the tests and intervals."""
        return self.df

    @property
    def slope(self) -> Result:
        """The change in the fitted y for one unit of x."""
        return self._quotient(self.line.sxy, self.line.sxx)

    @property
    def slope_se(self) -> Result:
        """The slope's standard error."""
        return self._root(self.line.residual_ss, self.line.sxx, self.df)

    @property
    def slope_interval(self) -> Interval[Result]:
        """The slope's confidence interval."""
        return self.inference.interval(self.slope, self.slope_se, self.error_df)

    @property
    def intercept(self) -> Result:
        """The fitted y at x = 0."""
        return self._quotient(self.line.intercept)

    @property
    def intercept_se(self) -> Result:
        """The intercept's standard error; undefined where the intercept was fixed at 0."""
        return self._quotient(self.n * 0, 0) if self.line.through_origin else self.fitted_se(0)

    @property
    def intercept_interval(self) -> Interval[Result]:
        """The intercept's confidence interval."""
        return self.inference.interval(self.intercept, self.intercept_se, self.error_df)

    @property
    def t(self) -> Result:
        """The slope's distance from the null slope, in standard errors."""
        line, null_slope = self.line, self.inference.null_slope
        if isinstance(line.sxx, np.ndarray):
            null_slope = quotient(null_slope)
        excess = line.sxy - null_slope * line.sxx if null_slope else line.sxy
        return cast(Result, over_root(excess, (line.sxx, line.residual_ss), self.df))

    @property
    def p_value(self) -> Result:
        """The p-value of the slope's test."""
        return cast(Result, self.inference.p_value(self.t, self.error_df))

    @property
    def r(self) -> Result:
        """Pearson's correlation."""
        r = over_root(self.moments.sxy, (self.moments.sxx, self.moments.syy))
        if isinstance(r, np.ndarray):  # Floats leave a perfect r a few steps to either side of 1.
            ends = abs(r) > 1 - 2**-50
            r[ends] = np.sign(r[ends])
        return cast(Result, r)

    @property
    def r_interval(self) -> Interval[Result]:
        """The confidence interval of r, by Fisher's z. It needs four pairs."""
        moments = self.moments
        # atanh r = asinh(r / √(1 − r²)), which keeps its digits as r nears 1.
        z = np.arcsinh(over_root(moments.sxy, (moments.sxx, moments.residual_ss)))
        return self.inference.fisher_interval(z, 1 / np.where(self.n > 3, self.n - 3, np.nan))

    @property
    def r_squared(self) -> Result:
        """The share of `total_ss` that the line accounts for; uncentred through the origin."""
        explained = self.line.sxy * self.line.sxy
        return self._quotient(explained, explained + self.line.sxx * self.line.residual_ss)

    @property
    def covariance(self) -> Result:
        """The covariance of x and y."""
        return self._quotient(self.moments.sxy * self.n, self._variance_divisor)

    @property
    def residual_sd(self) -> Result:
        """The standard deviation of y about the line."""
        return self._root(self.line.residual_ss, self.df)

    @property
    def mean_x(self) -> Result:
        """The mean of x."""
        return self._quotient(self.moments.mean_x)

    @property
    def mean_y(self) -> Result:
        """The mean of y."""
        return self._quotient(self.moments.mean_y)

    @property
    def sd_x(self) -> Result:
        """The standard deviation of x."""
        return self._root(self.moments.sxx * self.n, self._variance_divisor)

    @property
    def sd_y(self) -> Result:
        """The standard deviation of y."""
        return self._root(self.moments.syy * self.n, self._variance_divisor)

    @property
    def sxx(self) -> Result:
        """Σ(x − x̄)²."""
        return self._quotient(self.moments.sxx)

    @property
    def syy(self) -> Result:
        """Σ(y − ȳ)²."""
        return self._quotient(self.moments.syy)

    @property
    def sxy(self) -> Result:
        """Σ(x − x̄)(y − ȳ)."""
        return self._quotient(self.moments.sxy)

    @property
    def total_ss(self) -> Result:
        """SST: Syy, or Σy² through the origin."""
        return self._quotient(self.line.syy)

    @property
    def regression_ss(self) -> Result:
        """SSR: the part of SST that the line accounts for."""
        return self._quotient(self.line.sxy * self.line.sxy, self.line.sxx)

    @property
    def residual_ss(self) -> Result:
        """SSE: the sum of the squared residuals."""
        return self._quotient(self.line.residual_ss)

    @property
    def residual_ms(self) -> Result:
        """MSE: SSE over its degrees of freedom."""
        return self._quotient(self.line.residual_ss, self.df)

    @property
    def f(self) -> Result:
        """The ANOVA table's F, which tests a slope of 0."""
        line = self.line
        return self._quotient(line.sxy * line.sxy * self.df, line.sxx * line.residual_ss)

    def fitted(self, x: Value) -> Result:
        """The height of the line at an exact x."""
        line = self.line
        return self._quotient(line.mean_y * line.sxx + line.sxy * (x - line.mean_x), line.sxx)

    def fitted_se(self, x: Value, new_variance: Value = 0) -> Result:
        """The standard error of that height or, given 1 / its weight, of a new observation."""
        line = self.line
        level_part = new_variance * line.weight + (0 if line.through_origin else 1)
        spread = level_part * line.sxx + line.weight * (x - line.mean_x) ** 2
        return self._root(line.residual_ss * spread, line.weight, line.sxx, self.df)

    @property
    def _variance_divisor(self) -> Value:
        # With the factor n beside it, this rescales the weights to average 1.
        return self.moments.weight * (self.n if self.divisor == "n" else self.n - 1)

    def _quotient(self, top: Value, bottom: Value = 1) -> Result:
        return cast(Result, quotient(top, bottom))

    def _root(self, top: Value, *bottom: Value) -> Result:
        return cast(Result, root(top, *bottom))
