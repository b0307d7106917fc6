"""Each group's line and the pooled line, on one plot."""

from collections.abc import Sequence

import numpy as np

from bivar.core.arithmetic import Array, quotient
from bivar.core.line import Line
from bivar.core.slopes import Group, Slopes
from bivar.show import wording
from bivar.show.blocks import Text
from bivar.show.charts.canvas import BLUE, DASHED, GREY, INK, MOST_POINTS, PALETTE, tint
from bivar.show.charts.chart import Chart, Spec
from bivar.show.charts.lines import Scene
from bivar.show.numbers import Number
from bivar.show.renderers.text import plain_text

_COLOURS = (*PALETTE, "#882255", "#999933", "#332288", "#8c564b")
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down")
_LONGEST_LABEL = 24


def group_lines(
    scene: Scene, members: Array, groups: Sequence[Group], slopes: Slopes, by: str
) -> Chart:
    """`members` has the group of each point. Past ten groups, all the lines are of one colour."""
    pooled = scene.line
    ends = {at: _ends(scene, group.line) for at, group in enumerate(groups) if group.line}
    canvas = scene.canvas(more_y=[heights for _, heights in ends.values()])
    step = -(-len(members) // MOST_POINTS) or 1
    if len(groups) <= len(_COLOURS):
        x, y, members = scene.x[::step], scene.y[::step], members[::step]
        size, opacity = (44, 0.8) if len(x) <= 100 else (24, 0.55) if len(x) <= 600 else (12, 0.35)
        for at, group in enumerate(groups):
            style: Spec = {"shape": _SHAPES[at % len(_SHAPES)], "size": size, "opacity": opacity}
            canvas.points(x[members == at], y[members == at], _COLOURS[at], _label(group), **style)
        for at, (across, heights) in ends.items():
            canvas.line(across, heights, _COLOURS[at])
    else:
        canvas.points(scene.x, scene.y, GREY)
        across, heights = np.reshape(list(ends.values()), (-1, 2, 2)).transpose(1, 2, 0)
        strokes = {"x": across[0], "x2": across[1], "y": heights[0], "y2": heights[1]}
        canvas.segments(tint(BLUE, 0.6), f"{len(ends)} groups' lines", **strokes)
    canvas.line(*_ends(scene, pooled), INK, plain_text(("Pooled: ", Number(pooled.slope))), DASHED)
    note: list[Text] = [f"Slopes by {by}"]
    if slopes.reverses(pooled.slope, pooled.inference.alpha):
        note.append("; pooling reverses them")
    if not np.isnan(slopes.p_value):
        note.append(("; test of equal slopes, ", wording.p_value(slopes.p_value)))
    if len(groups) <= len(_COLOURS) and len(members) < pooled.n:
        note.append((" (", Number(len(members)), " of ", Number(pooled.n), " rows drawn)"))
    described = (
        f"Scatter plot of {pooled.y_name} against {pooled.x_name}, with a line for each {by}"
    )
    return canvas.chart(f"{pooled.y_name} on {pooled.x_name}", note, described)


def _ends(scene: Scene, line: Line) -> tuple[Array, Array]:
    heights = (line.exact_intercept + line.exact_slope * x - scene.y_origin for x in line.x_range)
    return scene.across(line.x_range), np.array([quotient(height) for height in heights])


def _label(group: Group) -> str:
    label = group.label
    label = label if len(label) <= _LONGEST_LABEL else f"{label[:14]}…{label[-9:]}"
    return plain_text((label, ": ", Number(group.line.slope) if group.line else "no line"))
