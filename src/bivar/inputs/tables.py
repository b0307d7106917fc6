"""Anything in memory or on a cluster that holds several columns, to a Table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from bivar.core.errors import BivarError, quoted
from bivar.inputs.arrays import find_library
from bivar.inputs.column import Column
from bivar.inputs.sequences import make_column, require_same_labels
from bivar.inputs.table import Table

if TYPE_CHECKING:
    import narwhals as nw


class DictTable(Table):
    """A dict of sequences."""

    from_file = False

    def __init__(self, columns: Mapping[Any, Any]) -> None:
        self._columns = {str(name): values for name, values in columns.items()}
        self.names = list(self._columns)
        self._converted: dict[str, Column] = {}
        require_same_labels(*columns.values())

    def numeric_names(self) -> list[str]:
        return [name for name in self.names if self._is_numeric(name)]

    def column(self, name: str) -> Column:
        if name not in self._converted:
            column = make_column(self._columns[name], name)
            self._converted[name] = column if column.name == name else replace(column, name=name)
        return self._converted[name]

    def labels(self, name: str) -> "nw.Series[Any]":
        from bivar.inputs.keys import label_series

        return label_series(self._columns[name]).alias(name)

    def _is_numeric(self, name: str) -> bool:
        try:
            self.column(name)
        except BivarError:
            return False
        return True


def make_table(data: Any) -> Table:
    """Return a Table of a dict of columns, a list of records, a structured array or any frame."""
    library = find_library(data)
    if library == "xarray" and isinstance(data, Mapping):
        return DictTable({name: data[name] for name in (*data, *getattr(data, "coords", ()))})
    if isinstance(data, Mapping):
        return DictTable(data)
    if isinstance(data, list | tuple):
        return DictTable(_turn_records(data))
    if isinstance(data, np.ndarray) and data.dtype.names:
        return DictTable({name: data[name] for name in data.dtype.names})
    if library.startswith("dask") or library == "pyspark":
        from bivar.inputs.cluster import DaskTable, SparkTable

        return SparkTable(data) if library == "pyspark" else DaskTable(data)
    import narwhals as nw

    from bivar.inputs.frames import FrameTable, wrap_frame
    from bivar.inputs.lazy import LazyTable

    frame = wrap_frame(data)
    if isinstance(frame, nw.LazyFrame) and frame.implementation.value in ("polars", "duckdb"):
        return LazyTable(frame)
    return FrameTable(frame)


def _turn_records(records: Sequence[Any]) -> dict[Any, list[Any]]:
    """A key that a record lacks is a missing value."""
    rows = [record._asdict() if hasattr(record, "_asdict") else record for record in records]
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise BivarError(
                f"Row {number} of the data is {quoted(row)}. In a list, each row must be a dict, "
                "such as {'x': 1, 'y': 2}."
            )
    if not rows:
        raise BivarError("The data are an empty list. Give a dict for each row.")
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}
