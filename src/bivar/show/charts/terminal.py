"""A small scatter plot made of characters."""

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.line import Line
from bivar.core.sums import Range
from bivar.core.variables import Variable
from bivar.show.blocks import Verbatim
from bivar.show.renderers.text import plain_text
from bivar.show.wording import height

_COLUMNS, _ROWS = 48, 7
_BRAILLE = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])  # Dots, top first.


def terminal_plot(line: Line, dx: Array, dy: Array) -> Verbatim:
    """Points as ●, the line in Braille dots. dx and dy are measured from a point on the line."""
    left, right, bottom, top = dx.min(), dx.max(), dy.min(), dy.max()
    if top == bottom:
        bottom, top = bottom - 1, top + 1

    def cells(xs: Array, ys: Array) -> tuple[Array, Array]:
        with np.errstate(all="ignore"):
            across = np.nan_to_num((xs - left) / (right - left)) * (2 * _COLUMNS - 1)
            down = np.nan_to_num((top - ys) / (top - bottom)) * (4 * _ROWS - 1)
        inside = (down > -0.5) & (down < 4 * _ROWS - 0.5)
        return np.rint(down[inside]).astype(int), np.rint(across[inside]).astype(int)

    dots = np.zeros((_ROWS, _COLUMNS), int)
    along = np.linspace(left, right, 4 * _COLUMNS)
    down, across = cells(along, line.slope * along)
    np.bitwise_or.at(dots, (down // 4, across // 2), _BRAILLE[down % 4, across % 2])
    grid = np.where(dots, dots + 0x2800, ord(" "))
    down, across = cells(dx, dy)
    grid[down // 4, across // 2] = ord("●")

    x_ends = _labels(line.x, line.x_range)
    low, high = _labels(line.y, line.y_range)
    labels = [high, *[""] * (_ROWS - 2), low]
    margin = max(map(len, labels)) + 2
    lines = [
        f"{label:>{margin}} {'┤' if label else '│'}{''.join(map(chr, row))}".rstrip()
        for label, row in zip(labels, grid.tolist(), strict=True)
    ]
    lines.append(" " * (margin + 1) + "└" + "─" * _COLUMNS)
    lines.append(" " * (margin + 2) + x_ends[0] + x_ends[1].rjust(_COLUMNS - len(x_ends[0])))
    return Verbatim("\n".join(lines))


def _labels(variable: Variable, ends: Range) -> list[str]:
    return [plain_text(height(variable, float(end), float(ends[1] - ends[0]))) for end in ends]
