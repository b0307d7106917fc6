"""Inverse prediction: the x that gave a new reading of y."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from bivar.analysis.predictions import Predictor
from bivar.core.arithmetic import quotient, root
from bivar.core.distributions import f_tail
from bivar.core.errors import BivarError, quoted
from bivar.core.inference import UNDEFINED, Interval
from bivar.core.notes import Note, Option, Part
from bivar.core.polynomial import Polynomial
from bivar.core.records import Record
from bivar.core.scale import TRANSFORMS, Scale
from bivar.core.weighting import compute_weights
from bivar.show import wording
from bivar.show.blocks import Block, Heading, Sentence, Table, Text, joined
from bivar.show.document import Displayable, Document
from bivar.show.numbers import Number

_ROUGH = 0.2  # Of g = (t · slope SE / slope)². Above it, the symmetric interval misleads.
_WIDEST_SCATTER = 3  # Of replicates' SD over the line's; and the p-value that must go with it.
_SCATTER_P = 0.001

_WARNINGS: dict[str, tuple[Part, ...]] = {
    "extrapolated": ("An x lies outside the calibration data, where the line may not hold.",),
    "rough_slope": (
        "The slope is known only roughly, so the usual interval is too narrow on one side. "
        "Quote Fieller's.",
    ),
    "flat_slope": ("The slope cannot be told from 0, so a reading sets no bounds on x.",),
    "two_points": ("A line through so few points has no measure of error, so x has no interval.",),
    "no_error_model": ("This method has no measure of a reading's error, so x has no interval.",),
    "no_sd": (
        "A reading's SD is not known, so its x has no interval. Give 1/SD² as ",
        Option("inverse.weight"),
        ".",
    ),
    "no_weight": (
        "The fit is weighted, and a reading's weight is not known, so its x has no interval. Give ",
        Option("inverse.weight"),
        ", or weights by a formula such as ",
        Option("weights", "1/x^2"),
        ".",
    ),
}


@dataclass(frozen=True, repr=False)
class InversePrediction(Displayable, Record):
    """x from the mean `y` of some readings, each of the given weight.

    `x_interval` is the usual x ± t · `x_se`; `fieller_interval` is exact for a straight line with
    normal errors.
    """

    y: Any
    readings: int
    weight: float
    x: Any
    x_se: float
    x_interval: Interval[Any]
    fieller_interval: Interval[Any]
    extrapolated: bool
    warnings: list[Note]
    _predictor: Predictor = field(repr=False, compare=False)

    def summary(self) -> Document:
        """Return the reading, x and its interval."""
        return Document([Heading("Inverse prediction"), *write_inverse([self])])


def predict_inverse(
    model: Predictor, readings: Sequence[Fraction], weight: Fraction | None = None
) -> InversePrediction:
    """Return x from one reading of y, or from replicate readings of one sample.

    `weight` is that of each reading. Without it, the model's weighting gives it if it can.
    """
    if not readings:
        raise BivarError("There are no readings of y. Give one, or the replicates of one sample.")
    polynomial, heights = model.polynomial, [model.y.place(one) for one in readings]
    mean = sum(heights, Fraction(0)) / len(heights)
    place = solve_for_x(model, mean)
    x, y = model.x.value_at(place), model.y.value_at(mean)
    if weight is None:
        point = np.array([[quotient(x)], [quotient(y)]])
        found = compute_weights(model.weighting, *point)[0]
        weight = Fraction(found) if 0 < found < math.inf else None
    _require_replicates(model, heights, mean, weight)

    codes = [] if model.x.covers(x) else ["extrapolated"]
    x_se, usual, fieller = math.nan, UNDEFINED, UNDEFINED
    if not polynomial.df:
        codes.append("two_points")
    elif polynomial.covariance is None or polynomial.new_variance is None:
        codes.append("no_error_model")
    elif weight is None:
        codes.append("no_sd" if model.weighting == "sigma" else "no_weight")
    else:
        reading_variance = polynomial.new_variance / (weight * len(readings))
        x_se, usual, fieller, g = _find_intervals(model, place, reading_variance)
        if g >= 1:
            codes.append("flat_slope")
        elif g > _ROUGH:
            codes.append("rough_slope")
    return InversePrediction(
        model.y.variable.value(y), len(readings), math.nan if weight is None else quotient(weight),
        model.x.variable.value(x), x_se, usual, fieller, "extrapolated" in codes,
        [Note(code, *_WARNINGS[code]) for code in codes], model,
    )  # fmt: skip


def solve_for_x(model: Predictor, height: Fraction) -> Fraction:
    """Return the place on x's fitted scale at which a model has a height."""
    level, slope, *bend = model.polynomial.terms
    centre, rise = model.polynomial.centre, height - level
    if not any(bend):
        if not slope:
            raise BivarError("The line is flat, so a reading of y says nothing about x.")
        return centre + rise / slope
    if model.x.low < model.x.value_at(centre - slope / (2 * bend[0])) < model.x.high:
        raise BivarError(
            "The curve turns within the data, so a reading of y could come from either side. "
            "Fit the rows on one side of the turn."
        )
    if (share := 1 + 4 * bend[0] * rise / slope**2) < 0:
        raise BivarError(
            f"The curve turns before it reaches {model.y.variable.value(height)}, so no x gives "
            "that reading.",
            code="unreachable",
        )
    return centre + 2 * rise / (slope * (1 + Fraction(root(share))))


def _find_intervals(
    model: Predictor, place: Fraction, reading_variance: Fraction
) -> tuple[float, Interval[Any], Interval[Any], Fraction]:
    """x's standard error, the usual interval, Fieller's about the tangent, and Fieller's g."""
    polynomial = model.polynomial
    slope, unbounded = polynomial.value(place, 1), Interval(-math.inf, math.inf)
    if not slope:
        return math.inf, unbounded, unbounded, Fraction(1)
    level, both, tilt = (one / slope**2 for one in _tangent_covariance(polynomial, place))
    level += reading_variance / slope**2
    x_se = root(level) * model.x.stretch_at(place)
    critical = Fraction(model.inference.critical_t(polynomial.df)) ** 2
    if (g := critical * tilt) >= 1:
        return x_se, unbounded, unbounded, g
    usual = _take_back(model.x, place, root(critical * level))
    margin = root((critical * both) ** 2 + (1 - g) * critical * level, (1 - g) ** 2)
    return x_se, usual, _take_back(model.x, place + critical * both / (1 - g), margin), g


def _tangent_covariance(polynomial: Polynomial, place: Fraction) -> list[Fraction]:
    covariance = polynomial.move_centre(place).covariance
    assert covariance is not None
    return [covariance[0][0], covariance[0][1], covariance[1][1]]


def _take_back(scale: Scale, centre: Fraction, margin: float) -> Interval[Any]:
    if math.isinf(margin):
        return Interval(-margin, margin)
    ends = [centre + side * Fraction(margin) for side in (-1, 1)]
    if scale.transform in TRANSFORMS:
        low, high = scale.take_back_interval(*(np.array(quotient(end)) for end in ends))
        return Interval(float(low), float(high))
    return Interval(*(scale.variable.value(scale.value_at(end)) for end in ends))


def _require_replicates(
    model: Predictor, heights: Sequence[Fraction], mean: Fraction, weight: Fraction | None
) -> None:
    """Refuse readings that are too far apart to be of one sample."""
    spread, polynomial = max(heights) - min(heights), model.polynomial
    if not spread:
        return
    if polynomial.new_variance and weight and polynomial.df > 2:
        variance = sum((one - mean) ** 2 for one in heights) / (len(heights) - 1)
        ratio = quotient(variance * weight, polynomial.new_variance)
        unlikely = f_tail(ratio, len(heights) - 1, polynomial.df) < _SCATTER_P
        apart = ratio > _WIDEST_SCATTER**2 and unlikely
    else:  # With little or no error to judge by, only a gross difference shows.
        apart = spread > abs(model.y.place(model.y.high) - model.y.place(model.y.low)) / 4
    if apart:
        low, high = (model.y.variable.value(model.y.value_at(end(heights))) for end in (min, max))
        raise BivarError(
            f"These readings of {quoted(model.y.variable.name)} run from {low} to {high}, far "
            "more than the line's own error, so they cannot be replicates of one sample. Give each "
            "sample its own inverse prediction, with only its replicates listed together.",
            code="not_replicates",
        )


def write_inverse(predicted: Sequence[InversePrediction]) -> list[Block]:
    """Return a table of one model's inverse predictions, and their warnings."""
    if not predicted:
        return []
    model = predicted[0]._predictor
    warnings = dict.fromkeys(note for one in predicted for note in one.warnings)
    codes = {note.code for note in warnings}
    columns: list[tuple[Text, bool]] = [
        (model.y.variable.name, True),
        ("Readings", any(one.readings > 1 for one in predicted)),
        ("Weight", any(0 < one.weight != 1 for one in predicted)),
        (model.x.variable.name, True),
        ("Std. error", not model.x.variable.clock),
        ((wording.percent(model.inference.level), " interval"), True),
        ("Fieller's", "rough_slope" in codes),
        ("", "extrapolated" in codes),
    ]
    shown = [at for at, (_, wanted) in enumerate(columns) if wanted]
    rows = [[cells[at] for at in shown] for cells in map(_write_cells, predicted)]
    table = Table([columns[at][0] for at in shown], rows)
    return [table, *(Sentence(note.message, "warning") for note in warnings)]


def _write_cells(one: InversePrediction) -> list[Text]:
    return [
        Number(one.y, 10) if isinstance(one.y, float) else _write_estimate(one.y),
        Number(one.readings),
        Number(one.weight),
        _write_estimate(one.x, one.x_se),
        Number(one.x_se),
        _write_span(one.x_interval),
        _write_span(one.fieller_interval),
        "extrapolated" if one.extrapolated else "",
    ]


def _write_estimate(value: Any, uncertainty: float = 0) -> Text:
    if isinstance(value, float):
        return wording.beside(value, uncertainty)
    return str(value).partition(".")[0]


def _write_span(ends: Interval[Any]) -> Text:
    if isinstance(ends.low, float):
        return wording.span(ends)
    return joined([_write_estimate(end) for end in ends], " to ")
