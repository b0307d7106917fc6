"""Marks on a pair of axes, in the one style that every chart shares.

A chart's data are already its marks: the specification has no transform, and no user's text
ever stands in a field name or an expression.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from bivar.core.variables import SECONDS_PER, Clock, Variable
from bivar.show.blocks import Text
from bivar.show.charts.chart import Chart, Spec
from bivar.show.renderers.text import plain_text

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = PALETTE = (
    "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9",
)  # fmt: skip
INK, GREY = "#1b2430", "#7b8794"
SOLID, DASHED, DOTTED = (1, 0), (6, 4), (2, 3)
MOST_POINTS = 3000  # More are drawn as density.
_CELLS = (72, 48)

_TEXT = {"labelColor": INK, "titleColor": INK, "labelFontSize": 12, "titleFontSize": 13}
CONFIG: Spec = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "aria": False,
    "title": {"anchor": "start", "color": INK, "subtitleColor": INK, "fontSize": 15}
    | {"subtitleFontSize": 12, "subtitlePadding": 5, "offset": 12, "frame": "group"},
    "axis": _TEXT
    | {"gridColor": GREY, "gridOpacity": 0.15, "domainColor": GREY, "tickColor": GREY}
    | {"titleFontWeight": "normal", "titlePadding": 8, "tickCount": 6, "labelSeparation": 8},
    "legend": _TEXT | {"titleFontWeight": "normal", "labelLimit": 260, "symbolOpacity": 1},
}


@dataclass(frozen=True)
class Axis:
    """A title, and the range that is drawn. With a clock, its numbers are shown as dates."""

    title: str
    low: float
    high: float
    clock: Clock | None = None

    @classmethod
    def around(cls, variable: Variable | str, *values: ArrayLike) -> Self:
        """An axis with room for all the finite values."""
        finite = [(array := np.asarray(some, float))[np.isfinite(array)] for some in values]
        low = min((float(some.min()) for some in finite if some.size), default=0.0)
        high = max((float(some.max()) for some in finite if some.size), default=0.0)
        margin = high / 20 - low / 20 or abs(high) / 10 or 1
        if isinstance(variable, str):
            return cls(variable, low - margin, high + margin)
        clock = variable.clock
        if clock is None or clock.kind == "duration":
            unit = f" ({clock.per}s)" if clock else ""
            return cls(variable.name + unit, low - margin, high + margin)
        return cls(
            variable.name + (" (UTC)" if clock.zone else ""), low - margin, high + margin, clock
        )

    def place(self, values: ArrayLike) -> Any:
        """Values as the chart holds them, where a date is milliseconds since 1970."""
        factor = float(SECONDS_PER[self.clock.per] * 1000) if self.clock else 1
        return np.atleast_1d(np.asarray(values, float)) * factor

    def encoding(self, field: str) -> Spec:
        """The axis in Vega-Lite."""
        scale = {"domain": self.place([self.low, self.high]).tolist(), "nice": False}
        axis = {"title": plain_text(self.title), "titleLimit": 420}
        if self.clock:
            return {
                "field": field,
                "type": "temporal",
                "scale": scale | {"type": "utc"},
                "axis": axis,
            }
        numbers = {"scale": scale | {"zero": False}, "axis": axis | {"format": ".14~g"}}
        return {"field": field, "type": "quantitative", **numbers}


class Canvas:
    """Layers are drawn in the order that they are added. A layer with a label joins the legend.

    Titles and the legend stand outside the axes, so that no label covers the data.
    """

    def __init__(self, x: Axis, y: Axis, width: int = 520, height: int = 330) -> None:
        self.x, self.y, self.width, self.height = x, y, width, height
        self._layers: list[Spec] = []
        self._datasets: dict[str, list[Spec]] = {}
        self._legend: dict[str, tuple[str, str]] = {}

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = INK,
        label: str = "",
        rows: ArrayLike | None = None,
        **style: Any,
    ) -> None:
        """Dots, or their density where there are too many to tell apart.

        `rows` are the dots' numbers, by which a page can tell which one was clicked.
        """
        count = np.size(x)
        if count > MOST_POINTS:
            self._density(np.asarray(x), np.asarray(y), colour)
            return
        size, opacity = (48, 0.85) if count <= 100 else (24, 0.55) if count <= 600 else (12, 0.4)
        mark = {"type": "point", "filled": True, "size": size, "opacity": opacity} | style
        numbers = {} if rows is None else {"row": rows}
        symbol = style.get("shape", "circle") if mark["filled"] else _RING
        self.layer(mark, colour, label, symbol, x=x, y=y, **numbers)

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = BLUE,
        label: str = "",
        dash: Sequence[int] = SOLID,
        **style: Any,
    ) -> None:
        """A line through points, in order of x."""
        mark = {"type": "line", "strokeWidth": 2.25, "strokeDash": list(dash)} | style
        self.layer(mark, colour, label, _STROKES[tuple(dash)], x=x, y=y)

    def band(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, label: str = ""
    ) -> None:
        """The area between two curves. Give the colour its own transparency, as `tint` does."""
        self.layer({"type": "area", "opacity": 1}, colour, label, "square", x=x, y=low, y2=high)

    def segments(self, colour: str, label: str = "", width: float = 1.5, **ends: ArrayLike) -> None:
        """Straight strokes from (x, y) to (x2, y2)."""
        self.layer({"type": "rule", "strokeWidth": width}, colour, label, _STROKES[SOLID], **ends)

    def boxes(
        self, colour: str, label: str = "", outline: str | None = None, **corners: ArrayLike
    ) -> None:
        """Rectangles from (x, y) to (x2, y2)."""
        mark = {"type": "rect", "stroke": outline, "strokeWidth": 0.75}
        self.layer(mark, colour, label, "square", **corners)

    def layer(self, mark: Spec, colour: str, label: str, symbol: str, **fields: ArrayLike) -> Spec:
        """Any mark. The fields x, x2, y and y2 go on the axes. Rows with a NaN are left out."""
        axes = {"x": self.x, "x2": self.x, "y": self.y, "y2": self.y}
        columns = np.broadcast_arrays(
            *(axes[key].place(values) if key in axes else values for key, values in fields.items())
        )
        finite = np.all([np.isfinite(one) for one in columns if one.dtype.kind == "f"], axis=0)
        rows = zip(*(column[finite].tolist() for column in columns), strict=True)
        name = f"layer{len(self._layers)}"
        self._datasets[name] = [dict(zip(fields, row, strict=True)) for row in rows]
        encoding = {
            key: axes[key].encoding(key) if len(key) == 1 else {"field": key}
            for key in fields
            if key in axes
        }
        if label:
            self._legend[plain_text(label)] = colour, symbol
        mark = {"clip": True, "color": colour} | mark
        self._layers.append({"data": {"name": name}, "mark": mark, "encoding": encoding})
        return self._layers[-1]

    def chart(self, title: Text, subtitle: Text = "", description: str = "") -> Chart:
        """The finished chart. The description is for readers who cannot see it."""
        heading = {"text": plain_text(title), "subtitle": plain_text(subtitle)}
        return Chart(
            {
                "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
                "description": plain_text(description or title),
                "title": {key: text for key, text in heading.items() if text or key == "text"},
                "width": self.width,
                "height": self.height,
                "layer": [*self._layers, *self._key()],
                "resolve": {"scale": {"fill": "independent"}},
                "datasets": self._datasets,
                "config": CONFIG,
            }
        )

    def _density(self, x: Any, y: Any, colour: str) -> None:
        axes = (self.x, x, _CELLS[0]), (self.y, y, _CELLS[1])
        steps = [(axis.high - axis.low) / cells for axis, _, cells in axes]
        across, up = (
            np.clip((values - axis.low) / step, 0, cells - 1).astype(np.intp)
            for (axis, values, cells), step in zip(axes, steps, strict=True)
        )
        counts = np.bincount(across * _CELLS[1] + up)
        filled = np.flatnonzero(counts)
        left = self.x.low + filled // _CELLS[1] * steps[0]
        bottom = self.y.low + filled % _CELLS[1] * steps[1]
        corners = {"x": left, "x2": left + steps[0], "y": bottom, "y2": bottom + steps[1]}
        layer = self.layer({"type": "rect"}, colour, "", "", **corners, count=counts[filled])
        shades = [tint(colour, 0.12), tint(colour, 0.75)]
        layer["encoding"]["fill"] = {
            "field": "count",
            "type": "quantitative",
            "scale": {"type": "log", "range": shades, "interpolate": "rgb"},
            "legend": {"title": "Rows", "format": "~s", "gradientLength": 110, "tickCount": 3}
            if colour == INK
            else None,
        }

    def _key(self) -> list[Spec]:
        """An invisible layer whose legend has each label's own colour and symbol."""
        if not self._legend:
            return []
        labels = list(self._legend)
        colours, symbols = zip(*self._legend.values(), strict=True)
        columns = max(1, min(len(labels), self.width // (45 + 6 * max(map(len, labels)))))
        legend = {"title": None, "orient": "bottom", "columns": columns, "columnPadding": 16}
        legend |= {"symbolSize": 130, "labelOffset": 8, "symbolStrokeWidth": 0}

        def channel(values: Sequence[str]) -> Spec:
            scale = {"domain": labels, "range": list(values)}
            return {"field": "key", "type": "nominal", "scale": scale, "legend": legend}

        return [
            {
                "data": {"values": [{"key": label} for label in labels]},
                "mark": {"type": "point", "filled": True, "size": 0},
                "encoding": {"color": channel(colours), "shape": channel(symbols)},
            }
        ]


def tint(colour: str, opacity: float) -> str:
    """A see-through version of a colour.

    >>> tint("#0072b2", 0.2)
    'rgba(0,114,178,0.2)'
    """
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def _dashes(count: int, length: float) -> str:
    starts = np.linspace(-1.5, 1.5 - length, count)
    return "".join(f"M{start:.2f},-0.2h{length}v0.4h-{length}z" for start in starts)


_RING = "M-1,0a1,1 0 1 0 2,0a1,1 0 1 0 -2,0zM-0.7,0a0.7,0.7 0 1 1 1.4,0a0.7,0.7 0 1 1 -1.4,0z"
_STROKES: dict[tuple[int, ...], str] = {
    SOLID: _dashes(1, 3), DASHED: _dashes(2, 1.1), DOTTED: _dashes(4, 0.4),
}  # fmt: skip
