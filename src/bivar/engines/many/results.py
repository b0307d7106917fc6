"""Blocks of moments, through the one set of formulas, to the columns of a table."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.formulas import QUANTITIES, Formulas
from bivar.core.inference import Inference
from bivar.core.moments import Moments
from bivar.core.structs import struct
from bivar.core.sums import Sums
from bivar.engines.many import layout
from bivar.engines.many.tails import ColumnInference

STATISTICS = ("n", "dropped", *QUANTITIES[1:])
COUNTS = ("n", "dropped", "df")
_OF_SQUARES = {"slope", "intercept", "r", "sxx", "sxy", "syy", "total_ss", "regression_ss"}
_OF_MEANS = {"mean_x", "mean_y", "sd_x", "sd_y", "covariance"}
_TESTS = ("t", "p_value")


class Needs(NamedTuple):
    """Which moments, besides the sums of squares, some statistics are made of."""

    intercept: bool
    counts: bool
    means: bool
    residual: bool


@struct
class Settings:
    """What to compute of each fit."""

    statistics: Sequence[str]
    inference: Inference
    through_origin: bool
    divisor: str
    min_n: int
    with_status: bool = True  # In a result of arrays. A table always has it.

    @cached_property
    def needs(self) -> Needs:
        """The moments that the statistics need."""
        others = set(self.statistics) - _OF_SQUARES
        intercept = "intercept" in self.statistics or "intercept_interval" in others
        uncounted = others - set(COUNTS)
        return Needs(intercept, bool(others), bool(uncounted), bool(uncounted - _OF_MEANS))

    @cached_property
    def block_rows(self) -> Array:
        """The rows of a block that hold them, in order."""
        line = [layout.SXX, layout.SXY, layout.SYY]
        if self.needs.residual:
            line.append(layout.RESIDUAL)
        if self.inference.null_slope:
            line.append(layout.EXCESS)
        rows = [layout.STATUS, *(layout.CENTRED + row for row in line)]
        if self.through_origin:
            rows += [layout.UNCENTRED + row for row in line]
        if self.needs.counts:
            rows += [layout.N, layout.ROWS]
        if self.needs.intercept:
            rows.append(layout.INTERCEPT)
        if self.needs.means:
            rows += [layout.WEIGHT, layout.MEAN_X, layout.MEAN_Y]
        return np.array(sorted(rows))

    @cached_property
    def column_inference(self) -> Inference:
        """The same inference, for whole columns at once."""
        return ColumnInference(**vars(self.inference))


class Results:
    """A column for each statistic. Threads may fill different rows at once."""

    def __init__(self, settings: Settings, count: int) -> None:
        self.settings = settings
        self.status = np.full(count, layout.DOUBTFUL, np.uint8)
        self.columns: dict[str, Array] = {
            name: np.empty(count, np.int64 if name in COUNTS else float)
            for name in column_names(settings.statistics)
        }

    def part(self, rows: slice) -> "Results":
        """Make a view of some rows, to be filled on its own."""
        view = copy(self)
        view.status = self.status[rows]
        view.columns = {name: column[rows] for name, column in self.columns.items()}
        return view

    def select(self, settings: Settings) -> "Results":
        """Make a view of only those statistics that some settings name."""
        view = copy(self)
        view.settings = settings
        view.columns = {name: self.columns[name] for name in column_names(settings.statistics)}
        return view

    def doubtful(self) -> Array:
        """The rows that are still to be done."""
        if self.status.max(initial=0) < layout.DOUBTFUL:
            return np.arange(0)
        return np.flatnonzero(self.status == layout.DOUBTFUL)

    def fill(self, rows: slice | Array, block: Array) -> None:
        """Work out some rows from the columns of a block."""
        settings, status = self.settings, block[layout.STATUS].astype(np.uint8)
        self.status[rows] = status
        if np.count_nonzero(status):
            no_line = np.flatnonzero(status != layout.OK)
            for row in settings.block_rows[settings.block_rows >= layout.WEIGHT]:
                block[row][no_line] = np.nan
        n: Any = block[layout.N]
        if {"slope_interval", "intercept_interval"} & {*settings.statistics} and np.ptp(n) == 0:
            n = int(n[0])  # As for most windows: the t quantile is then looked up only once.
        first = layout.UNCENTRED if settings.through_origin else layout.CENTRED
        moments = line = _moments(block, n, layout.CENTRED)
        if settings.through_origin:
            zero = np.where(status, np.nan, 0.0)
            line = replace(_moments(block, n, first), mean_x=0, mean_y=0, intercept=zero)
        inference = settings.column_inference
        formulas = tests = Formulas[Array](moments, line, inference, settings.divisor)
        if settings.inference.null_slope:
            # The subtraction was done before the moments were rounded.
            excess = block[first + layout.EXCESS]
            inference = replace(inference, null_slope=0)
            tests = replace(formulas, line=replace(line, sxy=excess), inference=inference)
        with np.errstate(all="ignore"):
            for name in settings.statistics:
                if name == "dropped":
                    self._put(name, rows, block[layout.ROWS] - block[layout.N])
                elif name == "df":
                    self._put(name, rows, np.maximum(formulas.df, 0))
                else:
                    self._put(name, rows, getattr(tests if name in _TESTS else formulas, name))

    def fill_one(self, row: int, sums: Sums) -> None:
        """Work out a row again in rationals, which have no limit of range and round only once."""
        settings = self.settings
        moments = Moments.of(sums)
        line = Moments.of(sums, through_origin=True) if settings.through_origin else moments
        self.put_line(row, Formulas[float](moments, line, settings.inference, settings.divisor))

    def put_line(self, row: int, line: Formulas[float]) -> None:
        """Copy a single line's quantities into a row."""
        for name in self.settings.statistics:
            if name not in COUNTS:
                self._put(name, row, getattr(line, name))

    def _put(self, name: str, rows: int | slice | Array, value: Any) -> None:
        if isinstance(value, tuple):
            self.columns[f"{name}_low"][rows], self.columns[f"{name}_high"][rows] = value
        else:
            self.columns[name][rows] = value


def column_names(statistics: Sequence[str]) -> list[str]:
    """Name the columns of some statistics. An interval has two."""
    names = []
    for name in statistics:
        names += [f"{name}_low", f"{name}_high"] if name.endswith("_interval") else [name]
    return names


def _moments(block: Array, n: Any, first: int) -> Moments:
    weight, mean_x, mean_y, intercept = block[layout.WEIGHT : layout.CENTRED]
    sxx, sxy, syy, residual = block[first : first + layout.EXCESS]
    through_origin = first == layout.UNCENTRED
    return Moments(n, weight, mean_x, mean_y, sxx, sxy, syy, intercept, residual, through_origin)
