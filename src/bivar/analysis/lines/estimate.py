"""What every estimator of a line returns: its coefficients, and how uncertain its height is."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np

from bivar.core.arithmetic import plain, quotient
from bivar.core.inference import TWO_SIDED, UNDEFINED, Inference, Interval
from bivar.core.notes import Note

_NO_ERRORS = Note(
    "no_interval", "The intervals are undefined: without one of the rows, the others have no line."
)


@dataclass(frozen=True)
class Band:
    """How far the true line may lie from the fitted one, at the level of the intervals.

    The line may slide up or down, and it may turn until its slope is at an end of its interval.
    The two add as the errors of a sum do.
    """

    centre: Fraction
    slides: tuple[float, float]  # Down and up, as sizes.
    turns: tuple[float, float]  # Each end of the slope's interval, less the slope.
    lifts: tuple[float, float] = (0.0, 0.0)  # How far each turn moves the line at `centre`.
    correlation: float = 0.0  # Between sliding up and growing steeper.

    def margins(self, offset: Any) -> tuple[Any, Any]:
        """Return the distances below and above the line, at one x − `centre` or an array."""
        with np.errstate(all="ignore"):
            first, second = (
                lift + turn * offset for lift, turn in zip(self.lifts, self.turns, strict=True)
            )
            shared = self.correlation * np.sign(second - first)
            moves = np.minimum(first, second), np.maximum(first, second)
            down, up = (
                np.hypot(slide * np.sqrt(1 - shared**2), shared * slide + np.maximum(move, 0))
                for slide, move in zip(self.slides, (-moves[0], moves[1]), strict=True)
            )
        return plain(down), plain(up)

    def interval(self, x: Fraction, height: Fraction) -> Interval[float]:
        """Return the interval about a height at an exact x."""
        down, up = self.margins(quotient(x - self.centre))
        return Interval(quotient(height) - down, quotient(height) + up)


NO_BAND = Band(Fraction(0), UNDEFINED, UNDEFINED)


class Errors(NamedTuple):
    """The standard errors of the slope, and of the height at the x where that is uncorrelated
    with the slope."""

    centre: Fraction
    height_se: float
    slope_se: float


@dataclass(frozen=True)
class Estimate:
    """A line. `statistics` are whatever else its method gives, by their public names."""

    slope: Fraction
    intercept: Fraction
    slope_interval: Interval[float] = UNDEFINED
    intercept_interval: Interval[float] = UNDEFINED
    band: Band = NO_BAND
    statistics: dict[str, Any] = field(default_factory=dict)
    warnings: tuple[Note, ...] = ()
    # Where the coefficients and the slope's interval cost much less than the rest, only they are
    # here, and this gives the whole.
    finish: "Callable[[], Estimate] | None" = None

    def complete(self) -> "Estimate":
        """Return the estimate with all its parts."""
        return self if self.finish is None else self.finish()

    @classmethod
    def from_errors(
        cls,
        slope: Fraction,
        intercept: Fraction,
        errors: Errors,
        inference: Inference,
        df: float,
        **statistics: Any,
    ) -> Self:
        """Give a line its t intervals, and the test of a slope of 0."""
        centre, height_se, slope_se = errors
        intercept_se = math.hypot(height_se, slope_se * quotient(centre))
        critical = inference.critical_t(df)
        slide, turn = critical * height_se, critical * slope_se
        p_value = compute_p_value(slope, slope_se, df)
        return cls(
            slope,
            intercept,
            inference.interval(quotient(slope), slope_se, df),
            inference.interval(quotient(intercept), intercept_se, df),
            Band(centre, (slide, slide), (-turn, turn)),
            {"slope_se": slope_se, "intercept_se": intercept_se, "p_value": p_value, **statistics},
            (_NO_ERRORS,) if math.isnan(slope_se) else (),
        )


def compute_p_value(distance: Fraction, standard_error: float, df: float) -> float:
    """Return the two-sided p-value of an estimate's distance from what is supposed."""
    with np.errstate(all="ignore"):
        return float(TWO_SIDED.p_value(np.divide(quotient(distance), standard_error), df))
