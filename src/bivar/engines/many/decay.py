"""A fit at each row to all the rows so far, whose weights halve at a steady rate.

Weights that are powers of a root of 2 have no exact value, so these moments are worked in floats.
Each update is about the newest row, so an offset in x or y costs no digits.
"""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from bivar.core.arithmetic import Array, quotient
from bivar.core.errors import BivarError, quoted
from bivar.engines.compiler import repays
from bivar.engines.many import layout
from bivar.engines.many.fixed_point import CHUNK_ROWS
from bivar.engines.many.floats import read_only
from bivar.engines.many.layout import CENTRED, MEAN_X, MEAN_Y, ROWS, SXX, SXY, SYY, WEIGHT, N
from bivar.engines.many.results import Results
from bivar.engines.many.windows import Windows
from bivar.engines.threads import pieces
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs

# The usual errors take weights for inverse variances, which these are not, so there are none.
STATISTICS = ("n", "dropped", "slope", "intercept", "r", "r_squared", "mean_x", "mean_y")

_ROW_SECONDS = 6e-8
_NEGLIGIBLE = 1e-150  # Sums of squares this small could not be multiplied.
_RESTART = -1.0  # In place of a decay, at a group's first row.


def find_decays(windows: Windows, rows: int, halflife: float, time: Column | None) -> Array:
    """Find the share of their weight that earlier rows keep at each row, in the windows' order.

    `halflife` is in seconds where there is a time, and else in rows.
    """
    decays = np.full(rows, 0.5 ** (1 / halflife))
    if time is not None and rows:
        time = time.take(windows.places(slice(None))).per("second")
        ticks = time.values[:]
        steps = np.maximum((ticks[1:] - ticks[:-1]).astype(float), 0)
        decays[1:] = np.exp2(steps * (-quotient(time.unit) / halflife))
    decays[:1] = _RESTART
    if windows.floors is not None:
        decays[windows.floors] = _RESTART
    return decays


def fill_decaying(decays: Array, pairs: Pairs, windows: Windows, results: Results) -> None:
    """Fit at every row. Of the windows, only their order is used."""
    decays = np.resize(decays, len(pairs))  # Several columns may be laid end to end.
    pairs = pairs.take(slice(None))
    usable, order = pairs.usable(), windows.places(slice(None))
    (x, x_origin, x_unit), (y, y_origin, y_unit) = (
        _frame(one, usable) for one in pairs.columns[:2]
    )
    weights = usable.astype(float)
    if pairs.weights is not None:
        weights = np.where(usable, _frame(pairs.weights, usable, False)[0], 0)
    columns = [read_only(one) for one in (x[order], y[order], weights[order], decays)]
    update, size = _scan_moments, CHUNK_ROWS
    if repays("loops", len(pairs) * _ROW_SECONDS):
        from bivar.engines.compiled.loops import update_moments

        update, size = update_moments, layout.BLOCK_FITS
    state, room = np.zeros(10), layout.new_block(min(len(pairs), size))
    for part in pieces(0, len(pairs), size):
        x, y, weights, decays = (one[part] for one in columns)
        update(x, y, weights, decays, state, room)
        block = room[:, : len(x)]
        with np.errstate(all="ignore"):
            _finish(block, (x_origin, y_origin), (x_unit, y_unit), results)
        results.fill(windows.places(part), block)


def _scan_moments(x: Any, y: Any, weights: Any, decays: Any, state: Any, block: Array) -> None:
    """Do as `loops.update_moments` does, in NumPy: each of its updates is linear."""
    kept, used, count = np.maximum(decays, 0), weights > 0, len(x)
    counts = _count(state[:2], decays < 0, np.array([used, np.ones(count)]))
    weight = _carry(state[2:3], kept, weights[None])[0]
    earlier = np.divide(weight[:-1] * kept, weight[1:], out=np.ones(count), where=used)
    newest = np.maximum.accumulate(np.arange(count + 1) * np.append(0, used))
    points = np.hstack([state[3:5, None], [x, y]]).take(newest, axis=1)
    steps = np.diff(points)
    means = _carry(state[5:7], earlier, steps * -earlier)
    dx, dy = steps - means[:, :-1]
    squares = _carry(state[7:], kept, weights * earlier * np.array([dx * dx, dx * dy, dy * dy]))
    block[N : ROWS + 1, :count], block[WEIGHT, :count] = counts[:, 1:], weight[1:]
    block[MEAN_X : MEAN_Y + 1, :count] = (points + means)[:, 1:]
    block[CENTRED : CENTRED + SYY + 1, :count] = squares[:, 1:]
    state[:] = *counts[:, -1], weight[-1], *points[:, -1], *means[:, -1], *squares[:, -1]


def _count(first: Array, restarts: Array, terms: Array) -> Array:
    """List the first counts, and those after each step. They start afresh at each restart."""
    counts = np.cumsum(np.hstack([first[:, None], terms]), axis=1)
    if restarts.any():
        counts[:, 1:] -= np.maximum.accumulate(counts[:, :-1] * restarts, axis=1)
    return counts


def _carry(first: Array, factors: Array, terms: Array) -> Array:
    """List the first totals, and after each step the last totals × its factor + its terms."""
    totals, reach = np.hstack([first[:, None], terms]), 1
    while factors.max(initial=0):  # Each total holds the terms of `reach` steps.
        totals[:, reach:] += totals[:, :-reach] * factors
        factors, reach = factors[reach:] * factors[:-reach], 2 * reach
    return totals


def _frame(column: Column, usable: Array, may_move: bool = True) -> tuple[Array, float, float]:
    """Floats, with the origin and the unit that they count from and in."""
    values, origin = column.values[:], 0
    if may_move and values.dtype.kind != "f" and usable.any():
        origin = int(values[usable.argmax()])
    floats = replace(column, unit=Fraction(1)).floats(origin)
    largest = float(max(floats.max(initial=0, where=usable), -floats.min(initial=0, where=usable)))
    if largest and not all(1e-30 < size < 1e30 for size in (largest, largest * column.unit)):
        raise BivarError(
            f"{quoted(column.name)} has values beyond 1e30, or none beyond 1e-30, which a fit with "
            "a half-life cannot take. Change its unit."
        )
    return floats, quotient(origin), quotient(column.unit)


def _finish(
    block: Array, origins: tuple[float, float], units: tuple[float, float], results: Results
) -> None:
    line, (x_unit, y_unit) = block[CENTRED:], units
    for row, origin, unit in zip((MEAN_X, MEAN_Y), origins, units, strict=True):
        if origin or unit != 1:
            block[row] = (block[row] + origin) * unit
    if units != (1, 1):
        line[: SYY + 1] *= [[x_unit * x_unit], [x_unit * y_unit], [y_unit * y_unit]]
    mean_x, mean_y, weight = block[MEAN_X], block[MEAN_Y], block[WEIGHT]
    lines = [line]
    if results.settings.through_origin:
        lines.append(block[layout.UNCENTRED :])
        about_origin = weight * mean_x * mean_x, weight * mean_x * mean_y, weight * mean_y * mean_y
        lines[-1][: SYY + 1] = line[: SYY + 1] + about_origin
    for one in lines:
        slope = one[SXY] / one[SXX]
        one[layout.RESIDUAL] = np.maximum(one[SYY] - slope * one[SXY], 0)
    block[layout.INTERCEPT] = mean_y - slope * mean_x
    status = block[layout.STATUS]
    status[:] = layout.OK
    status[lines[-1][SXX] < _NEGLIGIBLE] = layout.CONSTANT_X
    status[block[N] < results.settings.min_n] = layout.TOO_FEW
