"""The table with a row for each pair."""

import numpy as np

from bivar.analysis.influence import Influence
from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array
from bivar.inputs.column import Column


def residual_columns(rows: Rows) -> dict[str, Array]:
    """The table's columns by name. `row` is the number that the user knows the row by."""
    weights = {} if rows.weights is None else {"weight": rows.weights}
    influence = Influence.of(rows)
    return {
        "row": np.asarray(rows.pairs.numbers),
        "x": _as_given(rows.pairs.x),
        "y": _as_given(rows.pairs.y),
        **weights,
        "fitted": rows.fitted,
        "residual": rows.residuals,
        "leverage": influence.leverage,
        "studentised": influence.studentised,
        "cooks_distance": influence.cooks_distance,
    }


def _as_given(column: Column) -> Array:
    """Times as times and whole numbers whole; anything else as floats."""
    values = column.values[:]
    if column.clock is None:
        whole = values.dtype.kind in "iu" and column.unit == 1
        return values.astype(values.dtype.newbyteorder("=")) if whole else column.floats()
    if column.clock.kind == "date":
        return np.rint(column.per("day").floats()).astype(np.int64).astype("M8[D]")
    microseconds = np.rint(column.per("microsecond").floats()).astype(np.int64)
    return microseconds.astype("m8[us]" if column.clock.kind == "duration" else "M8[us]")
