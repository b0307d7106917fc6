"""The sums and moments of many runs of rows in Python's integers: exact, and with no compiler."""

import math
from fractions import Fraction
from operator import mul

import numpy as np

from bivar.core.arithmetic import Array, Exact, quotient
from bivar.core.moments import centre_totals
from bivar.core.ratios import Ratios
from bivar.core.structs import struct
from bivar.core.sums import Sums
from bivar.engines.exact import exact_sums, whole_multiples
from bivar.engines.many import layout
from bivar.engines.many.floats import Units, units_of
from bivar.engines.many.results import Results, Settings
from bivar.inputs.pairs import Pairs

FEW_ROWS = 32  # The fits of so few are rounded only once, to the same bits as a single fit.
ROW_SECONDS = 1.5e-6
_CHUNK_ROWS = 2**15  # Rows held as Python's integers at once.
_LONG_RUN = 256  # From this length, the single fit's exact engine is faster.
_SMALLEST, _LARGEST = 1e-100, 1e100  # Between these, the formulas can multiply moments as floats.


@struct
class Totals:
    """For each fit, a column of rows seen, n, Σw, Σwx, Σwy, Σwx², Σwxy and Σwy², in `units`."""

    values: Array
    units: Units

    @classmethod
    def of(cls, pairs: Pairs, cuts: Array) -> "Totals":
        """The totals between neighbouring cuts, which rise from 0 to the number of rows."""
        usable = pairs.usable()
        values = np.zeros((8, len(cuts) - 1), object)
        values[0] = np.diff(cuts)
        if not usable.all():
            pairs, cuts = pairs.take(usable), np.append(0, np.cumsum(usable))[cuts]
        values[1] = lengths = np.diff(cuts).astype(np.intp)
        grains = [_grain(column.values[:]) for column in pairs.columns]
        long = lengths >= _LONG_RUN
        scales = _scales((*grains, Fraction(1))[:3])
        for run in np.flatnonzero(long):
            raw = exact_sums(pairs.take(slice(cuts[run], cuts[run + 1]))).totals
            values[2:, run] = [int(total / scale) for total, scale in zip(raw, scales, strict=True)]
        runs = np.repeat(np.flatnonzero(~long), lengths[~long])
        short = pairs.take(np.repeat(~long, lengths)) if long.any() else pairs
        for start in range(0, len(runs), _CHUNK_ROWS):
            rows = slice(start, start + _CHUNK_ROWS)
            present, firsts = np.unique(runs[rows], return_index=True)
            values[2:, present] += np.add.reduceat(_terms(short.take(rows), grains), firsts, axis=1)
        units = zip(units_of(pairs), (*grains, Fraction(1)), strict=False)
        return cls(values, tuple(unit * grain for unit, grain in units))

    def merged(self, other: "Totals", fits: Array) -> "Totals":
        """These totals with another's added to the given fits, each named once. Uses up both."""
        units = tuple(map(_common_unit, self.units, other.units))
        values = self._in(units)
        values[:, fits] += other._in(units)
        return Totals(values, units)

    def between(self, starts: Array, stops: Array) -> "Totals":
        """The totals of ranges of neighbouring fits. In integers, subtraction loses nothing."""
        running = np.cumsum(np.insert(self.values, 0, 0, axis=1), axis=1)
        return Totals(running[:, stops] - running[:, starts], self.units)

    def fill(self, results: Results, rows: Array, round_once: bool = False) -> None:
        """Work out a row of the results from each fit."""
        scales = Ratios.of(_scales(self.units))
        for start in range(0, len(rows), layout.BLOCK_FITS):
            part = slice(start, start + layout.BLOCK_FITS)
            block = _start_block(self.values[:, part], results.settings)
            alone = np.flatnonzero(block[layout.STATUS] == layout.OK)
            if not round_once:
                alone = _put_moments(
                    block, alone, self.values[:, part], self.units, results.settings
                )
            results.fill(rows[part], block)
            for fit in start + alone:
                _, n, *totals = self.values[:, fit]
                exact = Ratios(map(mul, scales.tops, totals), scales.bottom)
                results.fill_one(rows[fit], Sums(n, exact))

    def _in(self, units: Units) -> Array:
        if units != self.units:
            ratios = tuple(old / new for old, new in zip(self.units, units, strict=True))
            self.values[2:] *= np.array([[int(scale)] for scale in _scales(ratios)], object)
        return self.values


def _scales(units: Units) -> tuple[Fraction, ...]:
    x, y, w = units
    return w, w * x, w * y, w * x * x, w * x * y, w * y * y


def _common_unit(a: Fraction, b: Fraction) -> Fraction:
    return Fraction(math.gcd(a.numerator, b.numerator), math.lcm(a.denominator, b.denominator))


def _grain(values: Array) -> Fraction:
    """A unit of which all the values are whole multiples."""
    if values.dtype.kind != "f" or not len(values):
        return Fraction(1)
    return Fraction(2) ** (int(np.frexp(values.astype(float, copy=False))[1].min()) - 53)


def _terms(pairs: Pairs, grains: list[Fraction]) -> Array:
    columns = []
    for column, grain in zip(pairs.columns, grains, strict=True):
        whole, unit = whole_multiples(column.values[:])
        integers = np.array(whole, object)
        columns.append(integers if unit == grain else integers * int(unit / grain))
    x, y, *weights = columns
    w, wx, wy = (weights[0], weights[0] * x, weights[0] * y) if weights else (np.ones_like(x), x, y)
    return np.array([w, wx, wy, wx * x, wx * y, wy * y])


def _start_block(values: Array, settings: Settings) -> Array:
    """The counts and the status, with NaN for the moments."""
    block = np.full((layout.BLOCK_HEIGHT, values.shape[1]), np.nan)
    block[layout.ROWS], block[layout.N] = values[:2]
    w, x, _, xx = values[2:6]
    constant = (xx if settings.through_origin else w * xx - x * x) == 0
    block[layout.STATUS] = np.where(constant, layout.CONSTANT_X, layout.OK)
    block[layout.STATUS, block[layout.N] < settings.min_n] = layout.TOO_FEW
    return block


def _put_moments(
    block: Array, fits: Array, values: Array, units: Units, settings: Settings
) -> Array:
    """Store these fits' moments, each rounded once. Returns those too extreme for floats."""
    w, x, y, xx, xy, yy = totals = values[2:, fits]
    centred = centre_totals(totals)
    extreme = np.zeros(len(fits), bool)

    def put(row: int, top: Array, bottom: Array | int, scale: Exact, power: float = 1) -> None:
        if scale.numerator != 1:
            top = top * scale.numerator
        block[row, fits] = rounded = _quotients(top, bottom * scale.denominator)
        unusual = ~((_SMALLEST**power < abs(rounded)) & (abs(rounded) < _LARGEST**power))
        extreme[unusual] |= top[unusual] != 0

    def put_line(first: int, sxx: Array, sxy: Array, syy: Array, under: Array | int) -> None:
        put(first + layout.SXX, sxx, under, xx_scale)
        put(first + layout.SXY, sxy, under, xy_scale)
        put(first + layout.SYY, syy, under, yy_scale)
        run = np.where(sxx == 0, 1, sxx)
        put(first + layout.RESIDUAL, syy * run - sxy * sxy, run * under, yy_scale)
        if null := settings.inference.null_slope * units[0] / units[1]:
            excess = sxy * null.denominator - sxx * null.numerator
            put(first + layout.EXCESS, excess, under, xy_scale / null.denominator)

    xx_scale, xy_scale, yy_scale = _scales(units)[3:]
    put(layout.WEIGHT, w, 1, units[2], 0.25)
    put(layout.MEAN_X, x, w, units[0], 0.5)
    put(layout.MEAN_Y, y, w, units[1], 0.5)
    put_line(layout.CENTRED, *centred, w)
    if settings.through_origin:
        put_line(layout.UNCENTRED, xx, xy, yy, 1)
    else:
        put(layout.INTERCEPT, xx * y - x * xy, centred[0], units[1])
    return np.asarray(fits[extreme])


def _quotients(top: Array, bottom: Array | int) -> Array:
    try:
        return np.asarray(top / np.asarray(bottom, object), float)
    except OverflowError:
        return np.array(list(map(quotient, *np.broadcast_arrays(top, np.asarray(bottom, object)))))
