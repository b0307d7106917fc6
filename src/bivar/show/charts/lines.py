"""Charts of one fitted line with its points."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Protocol

import numpy as np

from bivar.core.arithmetic import Array, quotient
from bivar.core.line import Line
from bivar.core.variables import Variable
from bivar.inputs.pairs import Pairs
from bivar.show import wording
from bivar.show.blocks import Text
from bivar.show.charts.canvas import (
    BLUE,
    DASHED,
    DOTTED,
    GREEN,
    GREY,
    INK,
    MOST_POINTS,
    VERMILION,
    Axis,
    Canvas,
    tint,
)
from bivar.show.charts.chart import Chart
from bivar.show.numbers import Number, rounded, short_of_one
from bivar.show.renderers.text import plain_text

_MOST_SQUARES = 200


class Fitted(Protocol):
    """A line with its rows, as `analysis.rows.Rows` has them."""

    @property
    def line(self) -> Line: ...
    @property
    def pairs(self) -> Pairs: ...
    @property
    def left_out(self) -> Pairs | None: ...
    @property
    def with_every_row(self) -> Line | None: ...
    @property
    def fitted(self) -> Array: ...
    @property
    def residuals(self) -> Array: ...


class Scene:
    """The points as they are drawn: less an origin, where a float could not tell them apart."""

    def __init__(self, rows: Fitted) -> None:
        self.line = line = rows.line
        self.x_variable, self.x_origin = _origin(line.x, line.x_range)
        self.y_variable, self.y_origin = _origin(line.y, line.y_range)
        self.x, self.y = rows.pairs.x.floats(self.x_origin), rows.pairs.y.floats(self.y_origin)
        self._numbers = rows.pairs.numbers
        self._aside = aside = rows.pairs.take(slice(0)) if rows.left_out is None else rows.left_out
        self.aside_x, self.aside_y = aside.x.floats(self.x_origin), aside.y.floats(self.y_origin)

    def across(self, values: Sequence[Fraction]) -> Array:
        """Exact x values as they are drawn."""
        return np.array([quotient(value - self.x_origin) for value in values])

    def heights(self, values: Sequence[Fraction]) -> Array:
        """The line at exact x values, as it is drawn."""
        intercept, slope = self.line.exact_intercept - self.y_origin, self.line.exact_slope
        return np.array([quotient(intercept + slope * value) for value in values])

    def canvas(self, more_x: Sequence[Array] = (), more_y: Sequence[Array] = ()) -> Canvas:
        """Axes with room for the points, the line, and anything more."""
        ends = self.line.x_range
        return Canvas(
            Axis.around(self.x_variable, self.across(ends), self.aside_x, *more_x),
            Axis.around(self.y_variable, self.y, self.heights(ends), self.aside_y, *more_y),
        )

    def draw_points(self, canvas: Canvas) -> None:
        """The points with their row numbers, and as rings those that were left out."""
        canvas.points(self.x, self.y, rows=self._numbers)
        if len(self._aside):
            style: dict[str, Any] = {"filled": False, "size": 60}
            canvas.points(self.aside_x, self.aside_y, INK, "Left out", self._aside.numbers, **style)

    def draw_line(self, canvas: Canvas, label: str = "Least-squares line") -> None:
        """The line over the observed x."""
        canvas.line(self.across(self.line.x_range), self.heights(self.line.x_range), BLUE, label)


def scatter(rows: Fitted, predict: Sequence[Fraction] = ()) -> Chart:
    """The points, the line, both bands and any predictions. Beyond the data, the line is dashed."""
    line, scene = rows.line, Scene(rows)
    low, high = line.x_range
    start, stop = min([low, *predict]), max([high, *predict])
    bands = line.bands(start, stop)
    along, middle = scene.across([one.x for one in bands]), scene.heights([one.x for one in bands])
    new = np.array([one.prediction_interval.high - one.y for one in bands])
    mean = np.array([one.confidence_interval.high - one.y for one in bands])
    level = plain_text(wording.percent(line.level))
    # With weights, a new observation's band would depend on its own weight.
    widest = mean if line.weighted and not predict else new
    canvas = scene.canvas([along], [middle, middle - widest, middle + widest])
    if line.df and not line.weighted:
        canvas.band(
            along, middle - new, middle + new, tint(BLUE, 0.1), f"{level} for a new observation"
        )
    if line.df:
        canvas.band(along, middle - mean, middle + mean, tint(BLUE, 0.26), f"{level} for the mean")
    scene.draw_points(canvas)
    if whole := rows.with_every_row:
        heights = [
            quotient(whole.exact_intercept + whole.exact_slope * x - scene.y_origin)
            for x in whole.x_range
        ]
        canvas.line(
            scene.across(whole.x_range), heights, GREY, "With every point", DOTTED, strokeWidth=1.5
        )
    scene.draw_line(canvas)
    for ends in ((start, low), (high, stop)):
        if not all(map(line.covers, ends)):
            canvas.line(scene.across(ends), scene.heights(ends), BLUE, "Beyond the data", DASHED)
    if predict:
        at, height = scene.across(predict), scene.heights(predict)
        reach = np.array(
            [(one := line.prediction(x)).prediction_interval.high - one.y for x in predict]
        )
        canvas.segments(VERMILION, x=at, y=height - reach, y2=height + reach)
        canvas.points(at, height, VERMILION, "Prediction", shape="diamond", size=130, opacity=1)
    described = f"Scatter plot of {line.y_name} against {line.x_name}, with the fitted line"
    return canvas.chart(wording.equation(line), _fit_figures(line), described)


def residual_segments(rows: Fitted) -> Chart:
    """Each residual as a stroke from its point to the line."""
    scene = Scene(rows)
    canvas, some = scene.canvas(), _some(rows, MOST_POINTS // 5)
    x, y = scene.x[some], scene.y[some]
    canvas.segments(VERMILION, "Residual", x=x, y=y, y2=y - rows.residuals[some])
    scene.draw_points(canvas)
    scene.draw_line(canvas)
    note = "Residual = observed − fitted", _drawn(rows, len(x))
    return canvas.chart("The residuals", note, "Residuals as segments from each point to the line")


def residual_squares(rows: Fitted) -> Chart:
    """Each residual as the side of a square: the line makes their total area least."""
    scene, some = Scene(rows), _some(rows, _MOST_SQUARES)
    x, y, residuals = scene.x[some], scene.y[some], rows.residuals[some]
    canvas = scene.canvas()
    # Squares open towards the middle, and so stay on the chart.
    sides = (
        abs(residuals)
        * square_ratio(canvas)
        * np.where(x > (canvas.x.low + canvas.x.high) / 2, -1, 1)
    )
    corners = {"x": x, "x2": x + sides, "y": y, "y2": y - residuals}
    canvas.boxes(tint(VERMILION, 0.18), "Squared residual", VERMILION, **corners)
    scene.draw_points(canvas)
    scene.draw_line(canvas)
    total = "Their weighted sum" if rows.line.weighted else "Their sum"
    note = (
        f"{total} is ",
        Number(rows.line.residual_ss),
        "; no line gives less",
        _drawn(rows, len(x)),
    )
    return canvas.chart("The squared residuals", note, "Each residual drawn as a square")


def square_ratio(canvas: Canvas) -> float:
    """The length in x that looks as long as one unit of y."""
    per_pixel = (canvas.x.high - canvas.x.low) / canvas.width
    return per_pixel * canvas.height / (canvas.y.high - canvas.y.low)


def both_lines(rows: Fitted, x_on_y: Line) -> Chart:
    """y on x, and x on y. They cross at the means."""
    line, scene = rows.line, Scene(rows)
    across = scene.across([x_on_y.exact_intercept + x_on_y.exact_slope * y for y in line.y_range])
    canvas = scene.canvas([across])
    scene.draw_points(canvas)
    scene.draw_line(canvas, f"{line.y_name} on {line.x_name}")
    label, heights = (
        f"{line.x_name} on {line.y_name}",
        [quotient(y - scene.y_origin) for y in line.y_range],
    )
    # A path in the order given, since this line may be vertical.
    canvas.line(across, heights, VERMILION, label, DASHED, order=False)
    if not line.through_origin:
        means = scene.across([line.moments.mean_x]), scene.heights([line.moments.mean_x])
        canvas.points(*means, GREEN, "The means", shape="diamond", size=150, opacity=1)
    note = "r = ", short_of_one(line.r), "; the lines close up as r nears 1 or −1"
    return canvas.chart("The two regression lines", note)


def deviation(rows: Fitted, position: int) -> Chart:
    """One point's distance from the mean of y, split into what the line explains and the rest."""
    line, scene = rows.line, Scene(rows)
    canvas = scene.canvas(more_y=[scene.heights([line.line.mean_x])])
    base = scene.heights([line.line.mean_x])[0]
    x, y, residual = scene.x[position], scene.y[position], rows.residuals[position]
    name = "0" if line.through_origin else f"Mean of {line.y_name}"
    canvas.line([canvas.x.low, canvas.x.high], [base, base], GREY, name, DOTTED, strokeWidth=1.5)
    canvas.points(scene.x, scene.y, GREY)
    scene.draw_line(canvas)
    canvas.segments(GREEN, "Explained by the line", 5, x=x, y=base, y2=y - residual)
    canvas.segments(VERMILION, "Unexplained: the residual", 2.5, x=x, y=y - residual, y2=y)
    canvas.points(x, y, INK, size=90, opacity=1)
    parts = Number(y - residual - base), " explained and ", Number(residual), " unexplained"
    note = f"At {rows.pairs.place(position)}, ", Number(y - base), " is ", parts
    return canvas.chart("One point's deviation, split in two", note)


def residuals_against_fitted(rows: Fitted) -> Chart:
    """A bend or a funnel here says that the line, or its errors, are not to be trusted."""
    line = rows.line
    fitted = replace(line.y, name=f"Fitted {line.y_name}")
    reach = abs(rows.residuals).max()
    canvas = Canvas(Axis.around(fitted, rows.fitted), Axis.around("Residual", [-reach, reach]))
    canvas.line([canvas.x.low, canvas.x.high], [0, 0], BLUE, strokeWidth=1.5)
    canvas.points(rows.fitted, rows.residuals)
    note = "A good fit leaves an even band about 0, with no bend and no funnel"
    return canvas.chart("Residuals against fitted values", note)


def _fit_figures(line: Line) -> Text:
    r_squared = "Uncentred R² = " if line.through_origin else "R² = ", short_of_one(line.r_squared)
    return r_squared, ",  r = ", short_of_one(line.r), ",  n = ", Number(line.n)


def _some(rows: Fitted, most: int) -> slice:
    return slice(None, None, -(-len(rows.pairs) // most))


def _drawn(rows: Fitted, count: int) -> Text:
    return (
        ""
        if count == rows.line.n
        else (" (", Number(count), " of ", Number(rows.line.n), " drawn)")
    )


def _origin(variable: Variable, ends: tuple[Fraction, Fraction]) -> tuple[Variable, Fraction]:
    low, high = ends
    if variable.clock or low == high or (high - low) * 10**7 > abs(low):
        return variable, Fraction(0)
    digits = rounded(low, 20).adjusted() - rounded(high - low, 20).adjusted()
    origin = Fraction(rounded(low, digits))
    name = variable.name, " + " if origin < 0 else " − ", Number(abs(origin), digits + 3)
    return Variable(plain_text(name)), origin
