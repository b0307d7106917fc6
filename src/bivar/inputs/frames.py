"""pandas, Polars and Arrow columns, and any frame or dict of them as a Table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast
from zoneinfo import ZoneInfo

import narwhals as nw
import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted
from bivar.core.forks import require_working_polars
from bivar.core.notes import Note, Option
from bivar.core.variables import Clock
from bivar.inputs.arrays import FRAME_LIBRARIES, convert_array, convert_list, find_library
from bivar.inputs.column import Column
from bivar.inputs.exact_numbers import is_time
from bivar.inputs.table import Table

_WHOLE_BELOW = 100_000  # Rows; a shorter column costs less to convert than to slice.


@dataclass(frozen=True)
class _Slices:
    """A Series that becomes NumPy a slice at a time, so chunks and nulls cost no whole copy."""

    series: nw.Series[Any]
    convert: Callable[[nw.Series[Any]], Array]

    def __len__(self) -> int:
        return len(self.series)

    def __getitem__(self, rows: slice) -> Array:
        return self.convert(self.series[rows])


class FrameTable(Table):
    """An eager frame of any kind that Narwhals knows."""

    from_file = False

    def __init__(self, native: Any) -> None:
        frame = wrap_frame(native)
        self.frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
        self.backend = self.frame.implementation
        # pandas allows names that are not text, and the levels of its index have names too.
        self._keys = {str(key): key for key in self.frame.columns}
        self._index = nw.maybe_get_index(self.frame)
        levels = [] if self._index is None else self._index.names
        self._levels = {
            str(level): position
            for position, level in enumerate(levels)
            if level is not None and str(level) not in self._keys
        }
        self.names = [*self._keys, *self._levels]
        # A short column costs more to fetch than to sum.
        self._series: dict[str, nw.Series[Any]] = {}
        self._columns: dict[str, Column] = {}

    def numeric_names(self) -> list[str]:
        numeric = [name for name in self._keys if _is_numeric(self.labels(name))]
        if len(numeric) == 1:  # Against its index, as pandas would plot it.
            return [name for name in self._levels if _is_numeric(self.labels(name))] + numeric
        return numeric

    def column(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = convert_series(self.labels(name), name)
        return self._columns[name]

    def labels(self, name: str) -> nw.Series[Any]:
        if self._index is not None and name in self._levels:
            level = self._index.get_level_values(self._levels[name])
            return wrap_series(level.to_series(index=self._index))
        if name not in self._series:
            self._series[name] = self.frame.get_column(self._keys[name])
        return self._series[name]


def wrap_frame(native: Any) -> nw.DataFrame[Any] | nw.LazyFrame[Any]:
    """Return any library's frame as Narwhals holds it."""
    try:
        frame = nw.from_native(native, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise BivarError("The frame repeats a column name. Rename one of them.") from None
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise BivarError(
            "The data must be a frame, a dict of columns, a list of records or a path, not "
            f"{type(native).__name__}."
        )
    return frame


def convert_native(values: Any, name: str) -> Column:
    """Return a Column of a pandas, Polars or Arrow object, under its own name if it has one."""
    if hasattr(type(values), "columns"):
        table = FrameTable(values)
        if len(table.frame.columns) != 1:
            raise BivarError(
                f"{name} is a whole frame. Give one column, or pass the frame as ",
                Option("data"),
                ".",
            )
        return table.column(table.names[0])
    own_name = getattr(values, "name", None)
    name = name if own_name is None or own_name == "" else str(own_name)
    if _is_over_array(values):
        return convert_array(values.to_numpy(), name)
    return convert_series(wrap_series(values), name)


def wrap_series(values: Any) -> nw.Series[Any]:
    """Any library's column, or a plain sequence, as a Narwhals Series."""
    library = find_library(values)
    if library == "pyarrow" and not hasattr(values, "chunks"):
        import pyarrow

        values = pyarrow.chunked_array([values])
    elif library == "pandas" and not hasattr(values, "iloc"):
        import pandas

        values = pandas.Series(values)
    elif library not in FRAME_LIBRARIES:
        import polars

        require_working_polars()
        values = polars.Series(values, strict=False)
    try:
        return cast("nw.Series[Any]", nw.from_native(values, series_only=True))
    except TypeError:
        raise BivarError(f"{type(values).__name__} is not a column of values.") from None


def convert_series(series: nw.Series[Any], name: str) -> Column:
    """A Column of a Narwhals Series. Nulls are missing."""
    if _is_over_array(native := series.to_native()):
        return convert_array(native.to_numpy(), name)
    kind = series.dtype
    if kind.is_float():
        # Filling the nulls first is several times as fast as leaving them to the conversion.
        convert = _fill_nan if series.null_count() else nw.Series.to_numpy
        return Column(name, _slice_lazily(series, convert))
    if kind == nw.Boolean:
        return convert_series(series.cast(nw.UInt8), name)
    if kind.is_integer() and kind not in (nw.Int128, nw.UInt128):
        if not series.null_count():
            return Column(name, _slice_lazily(series, nw.Series.to_numpy))
        values = _slice_lazily(series, lambda part: part.fill_null(0).to_numpy())
        return Column(name, values, _slice_lazily(series, lambda part: part.is_null().to_numpy()))
    if kind == nw.Date:
        column = convert_series(series.cast(nw.Datetime("ms")), name)
        return replace(column, clock=Clock("date"))
    if isinstance(kind, nw.Datetime) and kind.time_zone:
        utc = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        first = series.drop_nulls().head(1).to_list()
        zone = first[0].tzinfo if first else ZoneInfo("UTC")
        return replace(convert_series(utc, name), clock=Clock("datetime", zone))
    if kind in (nw.Datetime, nw.Duration):
        return convert_array(series.to_numpy(), name)
    if (categories := _list_ordered_categories(series)) is not None:
        return _convert_categories(series, categories, name)
    if hasattr(native, "dt") and hasattr(native.dt, "to_timestamp"):
        starts = native.dt.to_timestamp().to_numpy()  # Of pandas' periods.
        days = starts.astype("M8[D]")
        return convert_array(days if np.array_equal(days, starts, equal_nan=True) else starts, name)
    return convert_list(series.to_list(), name)


def _is_over_array(native: Any) -> bool:
    """Whether it is a pandas object that lies over a plain array."""
    return isinstance(getattr(native, "dtype", None), np.dtype)


def _is_numeric(series: nw.Series[Any]) -> bool:
    kind = series.dtype
    if kind.is_numeric() or kind.is_temporal():
        return True
    return kind in (nw.Object, nw.Unknown) and any(map(is_time, series.head(1).to_list()))


def _list_ordered_categories(series: nw.Series[Any]) -> list[Any] | None:
    native = series.to_native()
    if series.implementation.is_pandas():
        return list(native.dtype.categories) if getattr(native.dtype, "ordered", None) else None
    if series.implementation.is_pyarrow():
        is_ordered = getattr(native.type, "ordered", False)
        return native.combine_chunks().dictionary.to_pylist() if is_ordered else None
    return list(series.dtype.categories) if isinstance(series.dtype, nw.Enum) else None


def _convert_categories(series: nw.Series[Any], categories: list[Any], name: str) -> Column:
    """Categories that are numbers keep them, and others count from 1. All rank by their order."""
    places = {category: place for place, category in enumerate(categories)}
    codes = np.array([places.get(label, -1) for label in series.to_list()], np.int64)
    try:
        scale = convert_list(categories, name)
    except BivarError:
        ends = f"{quoted(categories[0], 24)} to {quoted(categories[-1], 24)}"
        note = Note("ordered_categories", f"the categories {ends} as 1 to {len(categories)}")
        scale = Column(name, np.arange(1, len(categories) + 1), notes=(note,))
    column = scale.take(codes) if categories else Column(name, codes)
    return replace(
        column, missing=column.absent() | (codes < 0), order=tuple(scale.values[:].tolist())
    )


def _fill_nan(series: nw.Series[Any]) -> Array:
    return series.fill_null(np.nan).to_numpy()


def _slice_lazily(
    series: nw.Series[Any], convert: Callable[[nw.Series[Any]], Array]
) -> Array | _Slices:
    return convert(series) if len(series) < _WHOLE_BELOW else _Slices(series, convert)


def make_frame(columns: Mapping[str, Any], backend: Any = "polars") -> Any:
    """Arrays or Narwhals Series as a frame of the given kind."""
    return nw.from_dict(columns, backend=backend).to_native()
