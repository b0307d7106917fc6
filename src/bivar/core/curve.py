"""One fitted curve, as far as its sums can tell."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from bivar.core.arithmetic import over_root, quotient, root
from bivar.core.distributions import f_tail
from bivar.core.inference import TWO_SIDED, Interval
from bivar.core.line import Line
from bivar.core.notes import Note
from bivar.core.polynomial import Covariance, Polynomial
from bivar.core.quadratic import Quadratic
from bivar.core.ratios import Ratios
from bivar.core.records import Record
from bivar.core.scale import Scale
from bivar.core.structs import struct


@dataclass(frozen=True)
class Coefficient(Record):
    """a, b or c of a curve. The p-value is two-sided, for a value of 0."""

    name: str
    estimate: float
    se: float
    interval: Interval[float]
    p_value: float


@struct
class Curve:
    """`line` is fitted on the two scales, and a `quadratic` takes its place.

    `error_covariance` is the quadratic's, about the mean x, where the errors are not classical.
    """

    form: str
    line: Line
    x: Scale
    y: Scale
    quadratic: Quadratic | None
    error_covariance: Covariance | None = None

    @cached_property
    def polynomial(self) -> Polynomial:
        """The curve on the fitted scales."""
        if self.quadratic is None:
            return self.line.polynomial
        if self.line.errors == "classical":
            return self.quadratic.polynomial
        centred = self.quadratic.polynomial.move_centre(self.line.moments.mean_x)
        return replace(centred, covariance=self.error_covariance)

    @property
    def df(self) -> int:
        """The residual degrees of freedom."""
        return int(self.line.df - 1 if self.quadratic else self.line.df)

    @cached_property
    def coefficients(self) -> list[Coefficient]:
        """Where ln y is fitted, a's interval is that of ln a taken back, and it has no test.
        If a is beyond a float's range, ln a stands in its place."""
        polynomial = self.polynomial.move_centre(0)
        a, *others = (self._test(polynomial, power) for power in range(len(polynomial.terms)))
        if self.y.is_log and 0 < self.a < math.inf:
            interval = Interval(*self.y.take_back(np.array(a.interval)).tolist())
            a = Coefficient("a", self.a, self.a * a.se, interval, math.nan)
        elif self.y.is_log:
            a = replace(a, name="ln a")
        return [a, *others]

    @property
    def exact_coefficients(self) -> Sequence[Fraction]:
        """The coefficients on the fitted scales, before rounding."""
        return self.polynomial.coefficients

    @cached_property
    def a(self) -> float:
        """The constant, or the factor of an exponential or a power."""
        return self.take_back(self.exact_coefficients[0])

    @property
    def b(self) -> float:
        """The coefficient of x or of ln x, or the exponent."""
        return float(quotient(self.exact_coefficients[1]))

    @property
    def c(self) -> float:
        """The coefficient of x², which is 0 in the other forms."""
        return float(quotient(self.polynomial.terms[2])) if self.quadratic else 0.0

    @property
    def turning_point(self) -> Fraction | None:
        """The x at which a quadratic is highest or lowest."""
        _, b, *c = self.polynomial.terms
        return self.polynomial.centre - b / (2 * c[0]) if any(c) else None

    @property
    def exact_residual_ss(self) -> Fraction:
        """The residual sum of squares before it is rounded."""
        if self.quadratic:
            return self.quadratic.residual_ss
        return Fraction(self.line.moments.residual_ss)

    @property
    def residual_ss(self) -> float:
        """The sum of the squared residuals, on the fitted scale."""
        return float(quotient(self.exact_residual_ss))

    @property
    def residual_sd(self) -> float:
        """The standard deviation about the curve, on the fitted scale."""
        return float(root(self.exact_residual_ss, self.df))

    @property
    def r_squared(self) -> float:
        """The share of the variation that the curve accounts for, on the fitted scale."""
        total = self.line.moments.syy
        return float(quotient(total - self.exact_residual_ss, total))

    @property
    def f(self) -> float:
        """The F that tests the whole curve against a constant; with robust errors, Wald's."""
        if self.line.errors != "classical":
            return self._find_wald_f()
        left, terms = self.exact_residual_ss, len(self.polynomial.terms) - 1
        return float(quotient((self.line.moments.syy - left) * self.df, left * terms))

    @property
    def p_value(self) -> float:
        """The p-value of F."""
        return float(f_tail(self.f, len(self.polynomial.terms) - 1, self.df))

    @property
    def warnings(self) -> list[Note]:
        """Why any quantity is undefined, and what else a reader must know."""
        varies = bool(self.line.moments.syy)
        sizes = zip((self.a, self.b, self.c), self.exact_coefficients, strict=False)
        applies = {
            "constant_y": not varies,
            "no_freedom": not self.df,
            "no_robust_errors": self.df and self.polynomial.covariance is None,
            "perfect_fit": self.df and varies and not self.exact_residual_ss,
            "out_of_range": any(exact and abs(size) in (0, math.inf) for size, exact in sizes),
        }
        found = [Note(code, _WARNINGS[code]) for code, holds in applies.items() if holds]
        return found + [note for note in self.line.warnings if note.code == "short_series"]

    def take_back(self, height: Fraction) -> float:
        """Return the y at a height on the fitted scale."""
        return float(self.y.take_back(np.array(quotient(height))))

    def _find_wald_f(self) -> float:
        if (covariance := self.polynomial.covariance) is None:
            return math.nan
        if self.quadratic is None:
            return self.line.t**2
        (_, b, c), (_, (_, bb, bc), (_, _, cc)) = self.polynomial.terms, covariance
        return float(quotient(b * b * cc - 2 * b * c * bc + c * c * bb, 2 * (bb * cc - bc * bc)))

    def _test(self, polynomial: Polynomial, power: int) -> Coefficient:
        terms = Ratios.of(polynomial.terms)
        top, bottom = terms.tops[power], terms.bottom
        estimate, se, t = quotient(top, bottom), math.nan, math.nan
        if polynomial.covariance is not None:
            row = Ratios.of(polynomial.covariance[power])
            variance = max(row.tops[power], 0)
            se, t = root(variance, row.bottom), over_root(top, (variance, bottom**2), row.bottom)
        interval = self.line.inference.interval(estimate, se, self.df)
        return Coefficient("abc"[power], estimate, se, interval, TWO_SIDED.p_value(t, self.df))


_WARNINGS = {
    "constant_y": "y is constant, so there is no variation to explain.",
    "no_freedom": "The curve has a coefficient for every point, so errors, tests and intervals "
    "are undefined.",
    "no_robust_errors": "One row fixes the curve by itself, so robust errors are undefined.",
    "perfect_fit": "The points lie exactly on the curve, so the standard errors are 0.",
    "out_of_range": "A coefficient is too large or too small for a float. The equation and the "
    "predictions are unaffected; count x from a nearer origin, or rescale it, to see it.",
}
