"""The scale on which a variable is fitted: as it is, or as a logarithm, reciprocal or root."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from bivar.core.arithmetic import Array, Exact, quotient
from bivar.core.errors import BivarError, quoted
from bivar.core.structs import struct
from bivar.core.variables import YEARS_PER, Variable

TransformName: TypeAlias = Literal["log", "log10", "reciprocal", "sqrt"]


class Transform(NamedTuple):
    """`change(a, d)` is f(a + d) − f(a), which keeps its digits where d is small beside a."""

    noun: str
    label: str
    forward: np.ufunc
    back: Callable[[Array], Array]
    change: Callable[[float, Array], Array]
    derivative: Callable[[Array], Array]
    needs: str  # What every value must be.


_LN_10 = math.log(10)

TRANSFORMS = {
    "log": Transform(
        "logarithm", "ln({})", np.log, np.exp,
        lambda a, d: np.log1p(d / a), lambda v: 1 / v, "above 0",
    ),
    "log10": Transform(
        "logarithm", "log₁₀({})", np.log10, lambda t: 10.0**t,
        lambda a, d: np.log1p(d / a) / _LN_10, lambda v: 1 / (v * _LN_10), "above 0",
    ),
    "reciprocal": Transform(
        "reciprocal", "1/{}", np.reciprocal, lambda t: 1 / t,
        lambda a, d: -d / a / (a + d), lambda v: -1 / v / v, "on one side of 0",
    ),
    "sqrt": Transform(
        "square root", "√{}", np.sqrt, lambda t: np.maximum(t, 0) ** 2,
        lambda a, d: d / (np.sqrt(a + d) + np.sqrt(a)), lambda v: 0.5 / np.sqrt(v), "0 or more",
    ),
}  # fmt: skip

_NARROW = 2**-10  # Transformed values that differ by less of their size would lose digits.


def is_within(value: Exact, low: Fraction, high: Fraction) -> bool:
    """Tell whether a value is between two ends, or is the same float as one of them."""
    near = quotient(value)
    return low <= value <= high or (abs(near) < 2**53 and near in (quotient(low), quotient(high)))


@struct
class Scale:
    """A variable as the user gave it, the ends of its observed values, and its transform.

    With `per`, the values are calendar years, and are fitted in decades or centuries.
    """

    variable: Variable
    low: Fraction
    high: Fraction
    transform: str | None = None
    per: str | None = None

    @property
    def is_log(self) -> bool:
        """Whether equal ratios are equal steps."""
        return self.transform in ("log", "log10")

    @cached_property
    def fitted(self) -> Variable:
        """The variable that the line is in."""
        if self.transform is None:
            return replace(self.variable, per=self.per) if self.per else self.variable
        name, label = self.variable.measure, TRANSFORMS[self.transform].label
        if not self.is_log and not name.replace("_", "").isalnum() and not self.variable.clock:
            name = f"({name})"
        return Variable(label.format(name))

    @cached_property
    def is_narrow(self) -> bool:
        """Whether the values lie so close together that they are transformed as changes."""
        if self.transform is None:
            return False
        low, high = self.fitted_ends
        is_close = abs(high - low) < _NARROW * abs(low)
        return is_close or quotient(self.high - self.low, abs(self.low)) < _NARROW

    @cached_property
    def fitted_ends(self) -> list[float]:
        """The transforms of the least value and of the greatest."""
        assert self.transform
        ends = np.array([quotient(self.low), quotient(self.high)])
        with np.errstate(all="ignore"):
            return list(TRANSFORMS[self.transform].forward(ends).tolist())

    def allows(self, values: Array) -> Array:
        """Return True for each value that has a place on this scale, or is missing."""
        if self.transform == "sqrt":
            return ~(values < 0)
        if self.transform == "reciprocal" and self.low < 0:
            return ~(values >= 0)
        return ~(values <= 0) if self.transform else np.ones(len(values), bool)

    def covers(self, value: Exact) -> bool:
        """Tell whether a value is within those observed."""
        return is_within(value, self.low, self.high)

    def require_places(self, values: Array) -> None:
        """Refuse new values that have no place on this scale."""
        if self.transform and not (allowed := self.allows(values)).all():
            rule = TRANSFORMS[self.transform]
            needs = rule.needs.replace("one side", "the data's side")
            raise BivarError(
                f"The model has no value where {quoted(self.variable.name)} is "
                f"{values[allowed.argmin()]:.15g}, as it takes the {rule.noun}. Give one {needs}."
            )

    def place(self, value: Exact) -> Fraction:
        """Return one value's place on this scale."""
        if self.transform is None:
            return Fraction(value, YEARS_PER[self.per] if self.per else 1)
        rule, low = TRANSFORMS[self.transform], quotient(self.low)
        near = np.array([quotient(value)])
        self.require_places(near)
        if self.is_narrow and abs(value - self.low) < abs(self.low) / 2:
            change = rule.change(low, np.array([quotient(value - self.low)]))
            return Fraction(rule.forward(np.array([low]))[0]) + Fraction(change[0])
        return self._require_finite(rule.forward(near)[0])

    def value_at(self, place: Fraction) -> Fraction:
        """Return the value at one place."""
        if self.transform is None:
            return place * (YEARS_PER[self.per] if self.per else 1)
        return self._require_finite(self.take_back(np.array([quotient(place)]))[0])

    def stretch_at(self, place: Fraction) -> float:
        """Return how much the value changes for one unit on the scale, near a place."""
        if self.transform is None:
            return YEARS_PER[self.per] if self.per else 1
        with np.errstate(all="ignore"):
            value = self.take_back(np.array(quotient(place)))
            return float(1 / abs(TRANSFORMS[self.transform].derivative(value)))

    def take_back(self, places: Array) -> Array:
        """Return the values at these places. Past a reciprocal's pole they are infinite."""
        if self.transform is None:
            return places * YEARS_PER[self.per] if self.per else places
        with np.errstate(all="ignore"):
            if self.transform == "reciprocal":
                side = -1.0 if self.low < 0 else 1.0
                places = np.where(places * side <= 0, 0.0 * side, places)
            return TRANSFORMS[self.transform].back(places)

    def take_back_interval(self, low: Array, high: Array) -> tuple[Array, Array]:
        """Return an interval's ends as values, the lesser first."""
        low, high = self.take_back(low), self.take_back(high)
        return (high, low) if self.transform == "reciprocal" else (low, high)

    def _require_finite(self, value: float) -> Fraction:
        if not math.isfinite(value):
            raise BivarError(f"The model has no finite {quoted(self.variable.name)} there.")
        return Fraction(value)
