"""A y of many columns, given as a frame or as a two-dimensional array."""

from typing import Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError
from bivar.core.structs import struct
from bivar.inputs.arrays import find_library
from bivar.inputs.choose import find_column
from bivar.inputs.sources import open_table


def is_frame(y: Any) -> bool:
    """Say whether this is a frame, and not a Series or an array."""
    if not hasattr(type(y), "columns") and not hasattr(y, "columns"):
        return False
    if not hasattr(y, "shape") or find_library(y) == "dask":
        raise BivarError("y is a lazy frame. Collect or compute it first.")
    return True


@struct
class WideFrame:
    """A frame's columns of numbers. `values` has a row for each."""

    frame: Any
    names: list[Any]
    values: Array

    @classmethod
    def of(cls, frame: Any, besides: Any = None) -> "WideFrame":
        """Take every column of numbers, but the one named `besides`."""
        import narwhals as nw

        if find_library(frame) == "pandas" and besides is None and _are_floats(frame):
            return cls(frame, frame.columns, frame.to_numpy().T)  # Usually a view.
        table = open_table(frame)
        held = nw.from_native(frame, eager_only=True)
        names = [
            name for name, kind in held.schema.items() if kind.is_numeric() and str(name) != besides
        ]
        if not names:
            raise BivarError("y has no column of numbers.")
        columns = [table.column(str(name)) for name in names]
        if all(one.values[:0].dtype.kind in "iu" and one.unit == 1 for one in columns):
            whole = np.array([one.values[:] for one in columns])
            if whole.dtype.kind in "iu":
                return cls(frame, names, np.ma.array(whole, mask=[one.absent() for one in columns]))
        return cls(frame, names, np.array([one.floats() for one in columns]))

    @classmethod
    def beside(cls, x: Any, frame: Any) -> tuple[Any, "WideFrame"]:
        """Give x, which may name one of the frame's columns, and the other columns."""
        if not isinstance(x, str):
            return x, cls.of(frame)
        table = open_table(frame)
        name = find_column(table, x)
        return table.column(name), cls.of(frame, besides=name)

    @property
    def index(self) -> Any:
        """A Series with the frame's pandas index, where it has one."""
        return self.frame.iloc[:, 0] if hasattr(self.frame, "iloc") else None

    def like(self, values: Array) -> Any:
        """Make a frame of the same kind, columns and index from an array shaped like `values`."""
        import narwhals as nw

        if find_library(self.frame) == "pandas":
            return type(self.frame)(values.T, self.frame.index, self.names, copy=False)
        columns = {
            name: column.tolist() if column.dtype == object else column
            for name, column in zip(self.names, values, strict=True)
        }
        return nw.from_dict(columns, backend=nw.get_native_namespace(self.frame)).to_native()


def _are_floats(frame: Any) -> bool:
    kinds = set(frame.dtypes.tolist())
    return bool(kinds) and all(isinstance(kind, np.dtype) and kind.kind == "f" for kind in kinds)
