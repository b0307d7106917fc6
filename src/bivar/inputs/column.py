"""One variable's values, in the one form that every engine reads."""

from dataclasses import replace
from fractions import Fraction
from typing import Protocol

import numpy as np

from bivar.core.arithmetic import Array, Exact, quotient, split_ratio
from bivar.core.notes import Note
from bivar.core.structs import struct
from bivar.core.variables import SECONDS_PER, Clock, Variable

_ONE = Fraction(1)


class Sliceable(Protocol):
    """An array, or a frame's column that becomes an array a slice at a time."""

    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice, /) -> Array: ...


@struct
class Column:
    """Each number is `values[i] * unit`, exactly.

    `values` are floats of up to 64 bits, NumPy integers, or Python integers in an object array.
    So typed decimals are integers with a unit such as 1/100, and times are ticks with their
    length as the unit. A value is missing where it is NaN, or where `missing` is true.
    """

    name: str
    values: Sliceable
    missing: Sliceable | None = None
    unit: Fraction = _ONE
    clock: Clock | None = None
    notes: tuple[Note, ...] = ()  # How its cells were read, where that was not obvious.
    order: tuple[float, ...] = ()  # The values that ordered categories have, from first to last.

    def __len__(self) -> int:
        return len(self.values)

    @property
    def variable(self) -> Variable:
        """The name and clock alone."""
        return Variable(self.name, self.clock)

    def per(self, per: str) -> "Column":
        """Times counted in days, hours or another unit; plain numbers as they are."""
        if self.clock is None:
            return self
        unit = self.unit * self.clock.seconds_in() / self.clock.seconds_in(per)
        return replace(self, unit=unit, clock=replace(self.clock, per=per))

    def absent(self) -> Array:
        """True for each missing value."""
        values = self.values[:]
        absent = np.isnan(values) if values.dtype.kind == "f" else np.zeros(len(values), bool)
        return absent if self.missing is None else absent | self.missing[:]

    def sort_keys(self) -> Array:
        """Return numbers that are in the order by which the values rank."""
        values = self.values[:]
        if not self.order:
            return values
        by_size = np.argsort(self.order)
        places = np.searchsorted(self.order, values, sorter=by_size)
        return np.asarray(by_size[np.minimum(places, len(by_size) - 1)])

    def take(self, rows: slice | Array) -> "Column":
        """Some of the rows, in memory: by slice, by mask or by position."""
        values = _take(self.values, rows)
        missing = None if self.missing is None else _take(self.missing, rows)
        return Column(self.name, values, missing, self.unit, self.clock, self.notes, self.order)

    def copy(self) -> "Column":
        """The same values, safe from any change to the caller's."""
        missing = None if self.missing is None else self.missing[:].copy()
        return replace(self, values=self.values[:].copy(), missing=missing)

    def exact(self) -> list[Fraction]:
        """The numbers as rationals. None may be missing."""
        numbers = list(map(Fraction, self.values[:].tolist()))
        return numbers if self.unit == 1 else [number * self.unit for number in numbers]

    def as_array(self) -> Array:
        """Return the values for a table: times as times, whole numbers whole, else floats."""
        values = self.values[:]
        if self.clock is None:
            whole = values.dtype.kind in "iu" and self.unit == 1 and not self.absent().any()
            return np.array(values, values.dtype.newbyteorder("=")) if whole else self.floats()
        per, kind = ("day", "M8[D]") if self.clock.kind == "date" else ("microsecond", "M8[us]")
        real = replace(self, unit=self.unit * self.clock.seconds_in() / SECONDS_PER[per])
        ticks: Array = np.rint(np.nan_to_num(real.floats())).astype(np.int64)
        ticks[self.absent()] = np.iinfo(np.int64).min  # NaT.
        return ticks.astype("m8[us]" if self.clock.kind == "duration" else kind)

    def floats(self, origin: Exact = 0) -> Array:
        """The numbers less an origin, as float64 with NaN for the missing.

        The origin is subtracted before rounding, so timestamps about their mean keep their digits.
        """
        values, is_scaled = self.values[:], self.unit != 1
        start = origin / self.unit if is_scaled else origin
        if values.dtype.kind == "O" or (is_scaled and _is_beyond_floats(self.unit, values)):
            top, bottom = start.numerator, start.denominator
            unit = self.unit / bottom
            scaled = ((value * bottom - top) * unit.numerator for value in values.tolist())
            result = np.array([quotient(value, unit.denominator) for value in scaled], float)
        else:
            result = _subtract(values, start)
            if is_scaled:
                result = result * float(self.unit.numerator) / float(self.unit.denominator)
        return result if self.missing is None else np.where(self.missing[:], np.nan, result)


def pack_integers(whole: list[int]) -> Array:
    """Python's integers as a column's values: in 64 bits, if all fit."""
    return np.array(whole, np.int64 if max(map(abs, whole), default=0) < 2**63 else object)


def split_integers(values: Array) -> tuple[Array, Array]:
    """64-bit integers as two float arrays that add up to them exactly."""
    low = values & values.dtype.type(0x7FF)
    return (values - low).astype(float), low.astype(float)


def _is_beyond_floats(unit: Fraction, values: Array) -> bool:
    """Whether whole numbers have a unit whose top or bottom would overflow as a float."""
    return values.dtype.kind != "f" and max(unit.as_integer_ratio()) >= 2**1023


def _take(whole: Sliceable, rows: slice | Array) -> Array:
    return whole[rows] if isinstance(rows, slice) else whole[:][rows]


def _subtract(values: Array, start: Exact) -> Array:
    if not start:
        return values.astype(float, copy=False)
    near, rest = split_ratio(*start.as_integer_ratio())
    if values.dtype.kind in "iu" and values.dtype.itemsize == 8:
        high, low = split_integers(values)
        return np.asarray((high - near) + low - rest)
    return np.asarray(values.astype(float, copy=False) - near - rest)
