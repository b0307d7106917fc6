"""Blocks of moments, through the one set of formulas, to the columns of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.formulas import QUANTITIES, Formulas
from bivar.core.inference import Inference
from bivar.core.moments import Moments
from bivar.core.sums import Sums
from bivar.engines.many import layout

STATISTICS = ("n", "dropped", *QUANTITIES[1:])
COUNTS = ("n", "dropped", "df")
_TESTS = ("t", "p_value")


@dataclass(frozen=True)
class Request:
    """What to compute of each fit."""

    statistics: Sequence[str]
    inference: Inference
    through_origin: bool
    divisor: str
    min_n: int


class Results:
    """A column for each statistic. Threads may fill different rows at once."""

    def __init__(self, request: Request, count: int) -> None:
        self.request = request
        self.status = np.full(count, layout.DOUBTFUL, np.uint8)
        self.columns: dict[str, Array] = {
            column: np.empty(count, np.int64 if name in COUNTS else float)
            for name in request.statistics
            for column in _column_names(name)
        }

    def doubtful(self) -> Array:
        """The rows that are still to be done."""
        if self.status.max(initial=0) < layout.DOUBTFUL:
            return np.arange(0)
        return np.flatnonzero(self.status == layout.DOUBTFUL)

    def fill(self, rows: slice | Array, block: Array) -> None:
        """Work out some rows from the columns of a block."""
        request, status = self.request, block[layout.STATUS].astype(np.uint8)
        self.status[rows] = status
        if status.any():
            block[layout.WEIGHT :, np.flatnonzero(status)] = np.nan
        n: Any = block[layout.N]
        if {"slope_interval", "intercept_interval"} & {*request.statistics} and np.ptp(n) == 0:
            n = int(n[0])  # As for most windows: the t quantile is then looked up only once.
        moments = line = _moments(block, n, layout.CENTRED)
        if request.through_origin:
            zero = np.where(status, np.nan, 0.0)
            line = replace(_moments(block, n, layout.UNCENTRED), mean_x=0, mean_y=0, intercept=zero)
        formulas = tests = Formulas[Array](moments, line, request.inference, request.divisor)
        if request.inference.null_slope:
            # The subtraction was done before the moments were rounded.
            excess = block[_first_row(line) + layout.EXCESS]
            inference = replace(request.inference, null_slope=0)
            tests = replace(formulas, line=replace(line, sxy=excess), inference=inference)
        with np.errstate(all="ignore"):
            for name in request.statistics:
                if name == "dropped":
                    self._put(name, rows, block[layout.ROWS] - block[layout.N])
                elif name == "df":
                    self._put(name, rows, np.maximum(formulas.df, 0))
                else:
                    self._put(name, rows, getattr(tests if name in _TESTS else formulas, name))

    def fill_one(self, row: int, sums: Sums) -> None:
        """Work out a row again in rationals, which have no limit of range and round only once."""
        request = self.request
        moments, line = Moments.of(sums), Moments.of(sums, request.through_origin)
        formulas = Formulas[float](moments, line, request.inference, request.divisor)
        for name in request.statistics:
            if name not in COUNTS:
                self._put(name, row, getattr(formulas, name))

    def _put(self, name: str, rows: int | slice | Array, value: Any) -> None:
        parts = value if isinstance(value, tuple) else (value,)
        for column, part in zip(_column_names(name), parts, strict=True):
            self.columns[column][rows] = part


def _column_names(name: str) -> tuple[str, ...]:
    return (f"{name}_low", f"{name}_high") if name.endswith("_interval") else (name,)


def _first_row(line: Moments) -> int:
    return layout.UNCENTRED if line.through_origin else layout.CENTRED


def _moments(block: Array, n: Any, first: int) -> Moments:
    weight, mean_x, mean_y, intercept = block[layout.WEIGHT : layout.CENTRED]
    sxx, sxy, syy, residual = block[first : first + layout.EXCESS]
    through_origin = first == layout.UNCENTRED
    return Moments(n, weight, mean_x, mean_y, sxx, sxy, syy, intercept, residual, through_origin)
