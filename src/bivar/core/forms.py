"""The forms of curve, and the scales on which each is fitted by least squares."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from bivar.core.arithmetic import Exact, quotient
from bivar.core.records import Record


class Form(NamedTuple):
    """A line or a parabola, in x or ln x and in y or ln y."""

    pattern: str
    log_x: bool = False
    log_y: bool = False
    bends: bool = False


FORMS = {
    "line": Form("y = a + bx"),
    "quadratic": Form("y = a + bx + cx²", bends=True),
    "exponential": Form("y = a × exp(bx)", log_y=True),
    "logarithmic": Form("y = a + b ln x", log_x=True),
    "power": Form("y = a × x^b", log_x=True, log_y=True),
}


@dataclass(frozen=True)
class RankedForm(Record):
    """A form's place in a comparison. `reason` says why it has no error to be ranked by."""

    form: str
    equation: str | None
    loo_error: float
    reason: str | None = None


@dataclass(frozen=True)
class Scale:
    """A variable as it is or, given a reference among its values, as ln(value / reference).

    The reference keeps the digits of values that are close together and far from 1.
    """

    reference: Fraction | None = None

    @property
    def zero(self) -> Fraction:
        """The place on this scale where the variable, or its own logarithm, is 0."""
        return self.place(0 if self.reference is None else 1)

    def place(self, value: Exact) -> Fraction:
        """A value on this scale."""
        if self.reference is None:
            return Fraction(value)
        ratio = value / self.reference
        if 0.5 < ratio < 2:
            return Fraction(math.log1p(ratio - 1))
        twos = ratio.numerator.bit_length() - ratio.denominator.bit_length()
        return Fraction(math.log(ratio / Fraction(2) ** twos) + twos * math.log(2))

    def value(self, place: float) -> float:
        """The value at a place on this scale."""
        if self.reference is None:
            return place
        with np.errstate(over="ignore"):
            half = float(np.exp(place / 2))  # The whole may overflow where the value does not.
        return float(quotient(self.reference)) * half * half
