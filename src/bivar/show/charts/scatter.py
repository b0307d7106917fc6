"""The scatter plot of any model: its points, its path, its bands and its predictions."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from bivar.core.arithmetic import Array, quotient
from bivar.core.errors import BivarError, quoted
from bivar.core.notes import Option
from bivar.core.structs import struct
from bivar.inputs.pairs import Pairs
from bivar.show import wording
from bivar.show.blocks import Text
from bivar.show.charts.axis import Axis
from bivar.show.charts.canvas import (
    BLUE,
    DASHED,
    DOTTED,
    GREY,
    INK,
    MOST_POINTS,
    VERMILION,
    Canvas,
    tint,
)
from bivar.show.charts.chart import Chart
from bivar.show.charts.options import FigureOptions
from bivar.show.charts.points import Points
from bivar.show.renderers.text import plain_text

Values = Sequence[Any] | Array  # Floats, or Fractions where digits matter. Times are numbers.

_MINUS = re.compile(r"(?<=[ (=])-(?=[\d ])")
_STEPS = 32
_PANEL_HEIGHT = 95


class Trace(NamedTuple):
    """A model at some x. Each kind of limit is (lows, highs); None or NaN is not drawn."""

    x: Values
    y: Values
    confidence: Sequence[Values] | None = None
    prediction: Sequence[Values] | None = None


@struct
class Scatter:
    """What a model gives to be drawn. Arrays of rows are in the order of `pairs`."""

    pairs: Pairs  # Complete, and on the scale of the axes.
    equation: Text
    path: Trace  # At `choose_places`.
    predictions: Trace | None = None
    label: str = "Least-squares line"
    figures: Text = ""  # Under the equation, as in "R² = 0.62, n = 9".
    level: float = 0.95
    average: str = "mean"  # What the confidence band is for.
    left_out: Pairs | None = None
    beside: tuple[str, Trace] | None = None  # Another line and its label, for comparison.
    residuals: Array | None = None  # Unweighted, on the scale that was fitted.
    residual_name: str = "Residual"
    residual_sds: Array | None = None  # Known SDs of y, on that scale.
    sigma_x: Array | None = None  # Known SDs, for error bars.
    sigma_y: Array | None = None
    log_x: bool = False  # The axes that suit the model.
    log_y: bool = False
    x_range: tuple[Fraction, Fraction] | None = None  # Of all the rows, if `pairs` are a sample.


def choose_places(
    x_range: tuple[Fraction, Fraction], predict: Sequence[Fraction] = ()
) -> list[Fraction]:
    """Return the x at which to trace a path, so that it is smooth on a plain or a log axis."""
    low, high = min([x_range[0], *predict]), max([x_range[1], *predict])
    places = {low + (high - low) * Fraction(step, _STEPS) for step in range(_STEPS + 1)}
    if 0 < 4 * quotient(low) < quotient(high) < np.inf:
        places.update(map(Fraction, np.geomspace(quotient(low), quotient(high), _STEPS)[1:-1]))
    return sorted(places.union(x_range))


def draw_scatter(model: Scatter, options: FigureOptions) -> Chart:
    """Return the chart. Beyond the data, the path is dashed."""
    points = Points(model.pairs, model.left_out)
    path = _place(model.path, points)
    predictions = _place(model.predictions or Trace([], []), points)
    bands = _choose_bands(model, path, options)
    bars = _error_bars(model, points) if options.get("error_bars", True) else []
    across = [points.x, points.left_out_x, path.x]
    up = [points.y, points.left_out_y, path.y, predictions.y, *(predictions.prediction or ())]
    for bar in bars:
        across += [bar["x"], bar["x2"]]
        up += [bar["y"], bar["y2"]]
    for limits, _, _ in bands:
        up += limits
    canvas = Canvas(
        Axis.around(points.x_variable, *across, log=_is_log("x", model, points, options)),
        Axis.around(points.y_variable, *up, log=_is_log("y", model, points, options)),
    )
    for (low, high), opacity, label in bands:
        canvas.band(path.x, low, high, tint(BLUE, opacity), label)
    if not bars:  # A line shows above a cloud of points, but must not hide their bars.
        points.draw_points(canvas)
    if model.beside:
        label, other = model.beside[0], _place(model.beside[1], points)
        canvas.line(other.x, other.y, GREY, label, DOTTED, strokeWidth=1.5)
    _draw_path(canvas, path, points.across(model.x_range) if model.x_range else points.x, model)
    for bar in bars:
        canvas.segments(INK, "Error bars: ± 1 SD", width=1, **bar)
    if bars:
        points.draw_points(canvas, show_weights=False, size=28, opacity=1)
    _draw_predictions(canvas, predictions)
    names = model.pairs.y.name, model.pairs.x.name
    described = "Scatter plot of {} against {}: ".format(*names), model.label
    chart = canvas.chart(*_choose_titles(model, options), described)
    if options.get("residual_panel"):
        return _stack(chart, _draw_residual_panel(model, points, canvas.x))
    return chart


def weigh_residuals(pairs: Pairs, residuals: Array, name: str = "Residual") -> tuple[Array, str]:
    """Return residuals that should be of one size at every x, and their name."""
    if pairs.weights is None:
        return residuals, name
    weights = pairs.weights.floats()
    return residuals * np.sqrt(weights / weights.mean()), f"Weighted {name[0].lower()}{name[1:]}"


def _place(trace: Trace, points: Points) -> Trace:
    """Return a trace as it is drawn, without limits that are undefined throughout."""
    limits: list[Sequence[Values] | None] = []
    for ends in (trace.confidence, trace.prediction):
        placed = [] if ends is None else [points.up(end) for end in ends]
        limits.append(placed if np.isfinite(placed).any() else None)
    return Trace(points.across(trace.x), points.up(trace.y), *limits)


def _choose_bands(
    model: Scatter, path: Trace, options: FigureOptions
) -> list[tuple[Sequence[Values], float, str]]:
    """Return each band's limits, opacity and label, the wider first."""
    wanted = options.get("bands", True)
    level = plain_text(wording.percent(model.level))
    bands = []
    if path.prediction and wanted in (True, "both", "prediction"):
        bands.append((path.prediction, 0.1, f"{level} for a new observation"))
    if path.confidence and wanted in (True, "both", "confidence"):
        bands.append((path.confidence, 0.26, f"{level} for the {model.average}"))
    return bands


def _error_bars(model: Scatter, points: Points) -> list[dict[str, Array]]:
    """Return the ends of the strokes of ± 1 SD, in y and in x."""
    x, y, bars = points.x, points.y, []
    if model.sigma_y is not None:
        bars.append({"x": x, "x2": x, "y": y - model.sigma_y, "y2": y + model.sigma_y})
    if model.sigma_x is not None:
        bars.append({"x": x - model.sigma_x, "x2": x + model.sigma_x, "y": y, "y2": y})
    return bars if len(x) <= MOST_POINTS else []


def _is_log(axis: str, model: Scatter, points: Points, options: FigureOptions) -> bool:
    name = f"log_{axis}"
    asked = options.get(name)
    column, values = getattr(model.pairs, axis), getattr(points, axis)
    is_date = column.clock and column.clock.kind != "duration"
    suits = not is_date and not getattr(points, f"{axis}_origin") and values.min() > 0
    if asked is None:
        return bool(getattr(model, name) and suits)
    if asked and not suits:
        raise BivarError(
            f"A log axis needs numbers above 0 that differ visibly, and {quoted(column.name)} "
            "has others. Leave out ",
            Option(name, True),
            ".",
        )
    return bool(asked)


def _choose_titles(model: Scatter, options: FigureOptions) -> tuple[Text, Text]:
    """A user's title takes the equation's place, which moves below it."""
    if not options.get("equation", True):
        return "", ""
    equation, figures = (
        _MINUS.sub("−", plain_text(text)) for text in (model.equation, model.figures)
    )
    if options.get("title") is None:
        return equation, figures
    return "", f"{equation};  {figures}" if figures else equation


def _draw_path(canvas: Canvas, path: Trace, observed: Array, model: Scatter) -> None:
    x, y = np.asarray(path.x), np.asarray(path.y)
    first, last = (int(abs(x - end).argmin()) for end in (observed.min(), observed.max()))
    canvas.line(x[first : last + 1], y[first : last + 1], BLUE, model.label)
    for beyond in (slice(first + 1), slice(last, None)):
        if len(x[beyond]) > 1:
            canvas.line(x[beyond], y[beyond], BLUE, "Beyond the data", DASHED)


def _draw_predictions(canvas: Canvas, predictions: Trace) -> None:
    if not len(predictions.x):
        return
    x, y = np.asarray(predictions.x), np.asarray(predictions.y)
    if limits := predictions.prediction or predictions.confidence:
        canvas.segments(VERMILION, x=x, y=limits[0], y2=limits[1])
    canvas.points(x, y, VERMILION, "Prediction", shape="diamond", size=130, opacity=1)


def _draw_residual_panel(model: Scatter, points: Points, x_axis: Axis) -> Chart:
    if model.residuals is None:
        raise BivarError("This chart has no residuals. Leave out ", Option("residual_panel", True))
    if model.residual_sds is None:
        residuals, name = weigh_residuals(model.pairs, model.residuals, model.residual_name)
    else:  # The error bars say what the weights would.
        residuals, name = model.residuals, model.residual_name
    sigma = 0 if model.residual_sds is None else model.residual_sds
    reach = np.max(abs(residuals) + sigma) * 1.1
    canvas = Canvas(x_axis, Axis.around(name, [-reach, reach]), height=_PANEL_HEIGHT)
    canvas.line([x_axis.low, x_axis.high], [0, 0], BLUE, strokeWidth=1.5)
    if model.residual_sds is not None and len(residuals) <= MOST_POINTS:
        canvas.segments(INK, width=1, x=points.x, y=residuals - sigma, y2=residuals + sigma)
    canvas.points(points.x, residuals, size=28)
    return canvas.chart("")


def _stack(upper: Chart, lower: Chart) -> Chart:
    """Return one chart above another that shares its x axis."""
    top, bottom = upper.spec, lower.spec
    for layer in top["layer"]:
        if axis := layer["encoding"].get("x", {}).get("axis"):
            axis |= {"title": None, "labels": False}
    datasets = dict(top["datasets"])
    for layer in bottom["layer"]:
        name = layer["data"]["name"]
        layer["data"]["name"] = f"lower_{name}"
        datasets[f"lower_{name}"] = bottom["datasets"][name]
        layer["encoding"]["y"]["axis"] |= {"tickCount": 3, "labelSeparation": 0}
    parts = ("width", "height", "layer", "resolve")
    panels = [{key: spec[key] for key in parts} for spec in (top, bottom)]
    whole = {key: value for key, value in top.items() if key not in parts}
    return Chart(whole | {"vconcat": panels, "spacing": 8, "datasets": datasets})
