"""pandas, Polars and Arrow columns, and any frame or dict of them as a Table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast
from zoneinfo import ZoneInfo

import narwhals as nw
import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError
from bivar.core.variables import Clock
from bivar.inputs.column import Column
from bivar.inputs.sequences import FRAME_LIBRARIES, column_of, library_of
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
        try:
            frame = nw.from_native(native)
        except nw.exceptions.DuplicateError:
            raise BivarError("The frame repeats a column name. Rename one of them.") from None
        except TypeError:
            raise BivarError(
                f"data must be a frame, a dict of columns or a path, not {type(native).__name__}."
            ) from None
        if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
            raise BivarError("data must be a frame, a dict of columns or a path.")
        self.frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
        self.backend = self.frame.implementation
        # pandas allows names that are not text.
        self._keys = {str(key): key for key in self.frame.columns}
        self.names = list(self._keys)

    def numeric_names(self) -> list[str]:
        kinds = ((name, self.labels(name).dtype) for name in self.names)
        return [name for name, kind in kinds if kind.is_numeric() or kind.is_temporal()]

    def column(self, name: str) -> Column:
        return series_column(self.labels(name), name)

    def labels(self, name: str) -> nw.Series[Any]:
        return self.frame.get_column(self._keys[name])


def native_column(values: Any, name: str) -> Column:
    """A Column of a pandas, Polars or Arrow object, under its own name if it has one."""
    own_name = getattr(values, "name", None)
    name = name if own_name is None or own_name == "" else str(own_name)
    if isinstance(getattr(values, "dtype", None), np.dtype):  # pandas over a plain array.
        return column_of(values.to_numpy(), name)
    if hasattr(values, "columns"):
        raise BivarError(f"{name} is a whole frame. Give one column, or pass the frame as data=.")
    return series_column(native_series(values), name)


def native_series(values: Any) -> nw.Series[Any]:
    """Any library's column, or a plain sequence, as a Narwhals Series."""
    library = library_of(values)
    if library == "pyarrow" and not hasattr(values, "chunks"):
        import pyarrow

        values = pyarrow.chunked_array([values])
    elif library == "pandas" and not hasattr(values, "iloc"):
        import pandas

        values = pandas.Series(values)
    elif library not in FRAME_LIBRARIES:
        import polars

        values = polars.Series(values, strict=False)
    try:
        return cast("nw.Series[Any]", nw.from_native(values, series_only=True))
    except TypeError:
        raise BivarError(f"{type(values).__name__} is not a column of values.") from None


def series_column(series: nw.Series[Any], name: str) -> Column:
    """A Column of a Narwhals Series. Nulls are missing."""
    kind = series.dtype
    if series.implementation.is_pandas() and isinstance(series.to_native().dtype, np.dtype):
        return column_of(series.to_numpy(), name)
    if kind.is_float():
        # Filling the nulls first is several times as fast as leaving them to the conversion.
        convert = _nan_for_null if series.null_count() else nw.Series.to_numpy
        return Column(name, _sliced(series, convert))
    if kind == nw.Boolean:
        return series_column(series.cast(nw.UInt8), name)
    if kind.is_integer() and kind not in (nw.Int128, nw.UInt128):
        if not series.null_count():
            return Column(name, _sliced(series, nw.Series.to_numpy))
        values = _sliced(series, lambda part: part.fill_null(0).to_numpy())
        return Column(name, values, _sliced(series, lambda part: part.is_null().to_numpy()))
    if kind == nw.Date:
        column = series_column(series.cast(nw.Datetime("ms")), name)
        return replace(column, clock=Clock("date"))
    if isinstance(kind, nw.Datetime) and kind.time_zone:
        utc = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        first = series.drop_nulls().head(1).to_list()
        zone = first[0].tzinfo if first else ZoneInfo("UTC")
        return replace(series_column(utc, name), clock=Clock("datetime", zone))
    if kind in (nw.Datetime, nw.Duration):
        return column_of(series.to_numpy(), name)
    return column_of(series.to_list(), name)


def _nan_for_null(series: nw.Series[Any]) -> Array:
    return series.fill_null(np.nan).to_numpy()


def _sliced(series: nw.Series[Any], convert: Callable[[nw.Series[Any]], Array]) -> Array | _Slices:
    return convert(series) if len(series) < _WHOLE_BELOW else _Slices(series, convert)


def frame_of(columns: Mapping[str, Any], backend: Any = "polars") -> Any:
    """Arrays or Narwhals Series as a frame of the given kind."""
    return nw.from_dict(columns, backend=backend).to_native()
