"""Lists and NumPy arrays to Columns."""

import marshal
import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from operator import countOf
from typing import Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted
from bivar.core.variables import Clock
from bivar.inputs.column import Column, pack_integers
from bivar.inputs.exact_numbers import UnusableValueError, exact_value, same_scale, time_ticks

FRAME_LIBRARIES = ("pandas", "polars", "pyarrow", "narwhals")

_EXACT_FLOAT = 2**53  # Integers below this are floats too.
_MARSHALLED = np.dtype([("type", "u1"), ("value", "<f8")])
_FINEST_UNIT = 2**20_000  # Bounds the common denominator of many unrelated fractions.


def find_library(value: Any) -> str:
    """The package that a value's type is from, found without importing any."""
    return type(value).__module__.partition(".")[0]


def convert_array(array: Array, name: str) -> Column:
    """Return a Column that refers to an array, where its type allows."""
    if array.ndim == 2 and array.shape[1] == 1:
        array = (array if hasattr(array, "mask") else np.asarray(array))[:, 0]
    if array.ndim != 1:
        raise BivarError(f"{name} has shape {array.shape}. Give one number for each row.")
    if hasattr(array, "mask"):
        if array.dtype.kind not in "fiub" or array.itemsize > 8:
            return convert_list(list(array), name)
        column = convert_array(np.ma.getdata(array), name)
        return replace(column, missing=np.ma.getmaskarray(array))
    kind = array.dtype.kind
    if kind in "fiu" and array.itemsize <= 8:
        return Column(name, array)
    if kind == "b":
        return Column(name, array.view(np.uint8))
    if kind in "Mm":
        ticks, unit, clock = time_ticks(array)
        return Column(name, ticks, np.isnat(array), unit, clock)
    return convert_list(array.tolist(), name)


def convert_list(values: list[Any], name: str) -> Column:
    """Return a Column of Python's values, none of which is rounded."""
    first = type(values[0]) if values else int
    if first is float and (floats := _unpack_floats(values)) is not None:
        return Column(name, floats)
    is_even = countOf(map(type, values), first) == len(values)  # Faster than a set of them.
    kinds = {first} if is_even else set(map(type, values))
    try:
        if kinds <= {int, bool, np.int64}:
            return Column(name, np.fromiter(values, np.int64, len(values)))
        if kinds <= {float, np.float64}:
            return Column(name, np.fromiter(values, float, len(values)))
        if kinds <= {float, np.float64, int, type(None)}:
            floats = np.array(values, float)
            if int not in kinds or not (abs(floats) >= _EXACT_FLOAT).any():
                return Column(name, floats)
    except OverflowError:
        pass  # An integer past 64 bits: it is kept whole below.
    return _convert_objects(values, name)


def _unpack_floats(values: list[Any]) -> Array | None:
    """The values if all are floats. `marshal` copies each with its type, in one pass."""
    with suppress(ValueError):
        packed = np.frombuffer(marshal.dumps(values, 2), _MARSHALLED, offset=5)
        if (packed["type"] == ord("g")).all():
            return packed["value"].astype(float)
    return None


def _convert_objects(values: list[Any], name: str) -> Column:
    numbers: list[Fraction | None] = []
    clocks: list[Clock | None] = []
    for row, value in enumerate(values, 1):
        try:
            number, clock = exact_value(value)
            if number is not None and clock not in clocks:
                if clocks and not same_scale(clock, clocks[0]):
                    raise UnusableValueError(
                        "is not of the same kind as the values before it. Do not mix numbers, "
                        "dates and durations, or times with and without a zone."
                    )
                clocks.append(clock)
        except UnusableValueError as fault:
            shown = "a number" if isinstance(value, int | Fraction) else quoted(value)
            raise BivarError(f"{quoted(name)} has {shown} at row {row}, which {fault}") from None
        numbers.append(number)
    # Dates among datetimes are their midnights.
    clock = max(clocks, key=lambda one: bool(one and one.kind == "datetime"), default=None)
    return replace(convert_rationals(numbers, name), clock=clock)


def convert_rationals(numbers: list[Fraction | None], name: str) -> Column:
    """Rationals as integers over their common denominator."""
    common = 1
    for denominator in {number.denominator for number in numbers if number}:
        common = math.lcm(common, denominator)
        if common > _FINEST_UNIT:
            common = _FINEST_UNIT
            break
    whole = [number.numerator * common // number.denominator if number else 0 for number in numbers]
    missing = np.array([number is None for number in numbers], bool)
    values = pack_integers(whole)
    return Column(name, values, missing if missing.any() else None, Fraction(1, common))
