"""Lists, arrays and Series to Columns."""

import math
import sys
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted
from bivar.core.variables import Clock
from bivar.inputs.column import Column
from bivar.inputs.exact_numbers import UnusableValueError, exact_value, same_scale, time_ticks

FRAME_LIBRARIES = ("pandas", "polars", "pyarrow", "narwhals")

_EXACT_FLOAT = 2**53  # Integers below this are floats too.
_LONG_LIST = 5000
_FINEST_UNIT = 2**20_000  # Bounds the common denominator of many unrelated fractions.


def library_of(value: Any) -> str:
    """The package that a value's type is from, found without importing any."""
    return type(value).__module__.partition(".")[0]


def column_of(values: Any, name: str) -> Column:
    """A Column of anything array-like. A Series keeps its own name, if it has one."""
    if isinstance(values, Column):
        return values
    if isinstance(values, np.ndarray):
        return _array_column(values, name)
    if library_of(values) in FRAME_LIBRARIES:
        from bivar.inputs.frames import native_column

        return native_column(values, name)
    if isinstance(values, str | bytes):
        raise BivarError(
            f"{name} is the text {quoted(values)}. To name a column, also pass data=; "
            "otherwise give a sequence of numbers."
        )
    if hasattr(values, "__array__"):
        return _array_column(np.asarray(values), name)
    if isinstance(values, Set | Mapping) or not isinstance(values, Iterable):
        raise BivarError(
            f"{name} must be a sequence of numbers, in order, not {type(values).__name__}."
        )
    return _list_column(values if isinstance(values, list) else list(values), name)


def require_same_labels(*given: Any) -> None:
    """Refuse pandas Series that would pair one way by position and another way by label."""
    if (pandas := sys.modules.get("pandas")) is None:
        return
    indexes = [values.index for values in given if isinstance(values, pandas.Series)]
    for index in indexes[1:]:
        if len(index) == len(indexes[0]) and not index.equals(indexes[0]):
            raise BivarError(
                "The Series have different indexes, so pairing by position and by label differ. "
                "Use x.align(y) to pair by label, or .to_numpy() to pair by position."
            )


def _array_column(array: Array, name: str) -> Column:
    if array.ndim == 2 and array.shape[1] == 1:
        array = (array if hasattr(array, "mask") else np.asarray(array))[:, 0]
    if array.ndim != 1:
        raise BivarError(f"{name} has shape {array.shape}. Give one number for each row.")
    if hasattr(array, "mask"):
        if array.dtype.kind not in "fiub" or array.itemsize > 8:
            return _list_column(list(array), name)
        column = _array_column(np.ma.getdata(array), name)
        return replace(column, missing=np.ma.getmaskarray(array))
    kind = array.dtype.kind
    if kind in "fiu" and array.itemsize <= 8:
        return Column(name, array)
    if kind == "b":
        return Column(name, array.view(np.uint8))
    if kind in "Mm":
        ticks, unit, clock = time_ticks(array)
        return Column(name, ticks, np.isnat(array), unit, clock)
    return _list_column(array.tolist(), name)


def _list_column(values: list[Any], name: str) -> Column:
    if len(values) > _LONG_LIST and (column := _long_list_column(values, name)):
        return column
    kinds = set(map(type, values))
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
    return _rational_column(values, name)


def _long_list_column(values: list[Any], name: str) -> Column | None:
    """A list that seems all floats, or all integers, by the fastest conversion that there is."""
    kinds = set(map(type, values[:: len(values) // 100]))
    if kinds not in ({float}, {int}):
        return None
    import polars

    try:
        series = polars.Series(values, dtype=polars.Float64 if float in kinds else polars.Int64)
    except (TypeError, ValueError, OverflowError):
        return None
    return None if series.null_count() else Column(name, series.to_numpy())


def _rational_column(values: list[Any], name: str) -> Column:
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
    return replace(rational_column(numbers, name), clock=clock)


def rational_column(numbers: list[Fraction | None], name: str) -> Column:
    """Rationals as integers over their common denominator."""
    common = 1
    for denominator in {number.denominator for number in numbers if number}:
        common = math.lcm(common, denominator)
        if common > _FINEST_UNIT:
            common = _FINEST_UNIT
            break
    whole = [number.numerator * common // number.denominator if number else 0 for number in numbers]
    fits = max(map(abs, whole), default=0) < 2**63
    missing = np.array([number is None for number in numbers], bool)
    values = np.array(whole, np.int64 if fits else object)
    return Column(name, values, missing if missing.any() else None, Fraction(1, common))
