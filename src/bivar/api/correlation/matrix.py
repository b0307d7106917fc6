"""`bivar.correlation_matrix` and `bivar.correlate_all`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any, Unpack
from warnings import warn

import numpy as np

from bivar.analysis.correlation.matrix import correlate_columns, describe_columns
from bivar.analysis.correlation.square import (
    MOST_ROWS,
    MOST_VALUES,
    compute_rank_square,
    compute_square,
)
from bivar.api.settings import make_inference
from bivar.core.arithmetic import Array
from bivar.core.correlation import ADJUSTMENTS, METHODS, Adjustment, Cells, Method
from bivar.core.errors import BivarError, quoted, require_choice
from bivar.core.inference import LEVEL, Alternative, Inference
from bivar.core.notes import Note, Option
from bivar.core.records import json_value
from bivar.inputs.arrays import find_library
from bivar.inputs.choose import find_column
from bivar.inputs.exact_numbers import is_many
from bivar.inputs.sources import Reading, check_reading, open_table
from bivar.inputs.table import Table
from bivar.inputs.tables import DictTable
from bivar.show import apa_correlation, correlation, summary
from bivar.show.blocks import Sentence
from bivar.show.charts.correlation import draw_heat_map
from bivar.show.charts.options import Drawn, StyleOptions, restyle
from bivar.show.document import Displayable, Document

MOST_COLUMNS = 3000
_MOST_APA_COLUMNS = 40
_PLAIN_TYPES = "float64", "float32", "int64", "int32"
_UNDEFINED = Note(
    "undefined",
    "A pair has no correlation where it has fewer than 2 rows, or one column is constant in them.",
)


@dataclass(frozen=True, eq=False, repr=False)
class CorrelationMatrix(Displayable):
    """The correlations between a table's columns. It prints as a summary.

    Attributes
    ----------
    method, adjust : str
    names, left_out : list of str
        The columns that were correlated, and those that hold no numbers.
    r : array
        The square. Its diagonal is 1, but for a column with no correlation at all.
    notes, warnings : list of Note
        What the reader decided about a file, and why a correlation is undefined.
    """

    method: str
    adjust: str
    names: list[str]
    left_out: list[str]
    notes: list[Note]
    _cells: Cells
    _inference: Inference
    _backend: Any
    _describe: Callable[[], list[tuple[int, float, float]]]

    @property
    def r(self) -> Array:
        """The square array."""
        cells, square = self._cells, np.full((len(self.names),) * 2, np.nan)
        square[cells.first, cells.second] = square[cells.second, cells.first] = cells.r
        np.fill_diagonal(square, np.where(np.isnan(square).all(axis=0), np.nan, 1))
        return square

    @property
    def warnings(self) -> list[Note]:
        """Why any correlation is undefined."""
        return [_UNDEFINED] if np.isnan(self._cells.r).any() else []

    def table(self) -> Any:
        """Return a frame with a row for each pair of columns."""
        from bivar.inputs.frames import make_frame

        names, columns = np.array(self.names, object), self._cells._asdict()
        x, y = (names[columns.pop(side)].tolist() for side in ("first", "second"))
        return make_frame({"x_name": x, "y_name": y} | columns, self._backend)

    def square(self) -> Any:
        """Return a frame of r with a row and a column for each name, the names coming first."""
        from bivar.inputs.frames import make_frame

        return make_frame(_name_square(self.names, self.r), self._backend)

    def plot(self, **options: Unpack[StyleOptions]) -> Drawn:
        """Draw the heat map. The options are `title`, `size`, `dpi` and `legend`."""
        return restyle(draw_heat_map(self.method, self.names, self.r), options)

    def summary(self) -> Document:
        """Return the square where it fits a page, and the strongest pairs."""
        blocks = correlation.write_matrix(
            self.method, self.names, self._cells, self.r, self.adjust, self._inference
        )
        return Document([*blocks, *correlation.write_left_out(self.left_out), *self._write_notes()])

    def apa(self) -> Document:
        """Return the table of means, SDs and starred correlations in APA style, 7th edition."""
        if len(self.names) > _MOST_APA_COLUMNS:
            raise BivarError(
                f"An APA table takes at most {_MOST_APA_COLUMNS} columns, and there are "
                f"{len(self.names):,}. Choose some with ", Option("columns"), ".",
            )  # fmt: skip
        blocks = apa_correlation.write_matrix(
            self.method, self.names, self._describe(), self._cells, self.adjust, self._inference
        )
        return Document([*blocks, *self._write_notes()])

    def to_dict(self) -> dict[str, Any]:
        """Return the settings, and each pair, as JSON values."""
        keys = "x_name", "y_name", "n", "r", "r_interval", "p_value", "p_adjusted"
        pairs = [
            dict(zip(keys, (self.names[i], self.names[j], n, r, (low, high), *ps), strict=True))
            for i, j, n, r, low, high, *ps in zip(
                *(one.tolist() for one in self._cells), strict=True
            )
        ]
        settings = {"level": self._inference.level, "alternative": self._inference.alternative}
        names = "method", "adjust", "names", "left_out", "warnings", "notes"
        named = {name: getattr(self, name) for name in names}
        return dict(json_value(named | settings | {"pairs": pairs}))

    def _write_notes(self) -> list[Sentence]:
        warnings = (Sentence(note.message, "warning") for note in self.warnings)
        return [*summary.write_notes(self.notes), *warnings]


def correlate_all(
    data: Any,
    *,
    columns: Sequence[str | int] | None = None,
    method: Method = "pearson",
    adjust: Adjustment = "holm",
    level: float = LEVEL,
    alpha: float | None = None,
    alternative: Alternative = "two-sided",
    exact: bool = True,
    **reading: Unpack[Reading],
) -> CorrelationMatrix:
    """Correlate every pair of a table's columns, each on the rows that have both its values.

    Parameters
    ----------
    data, **reading
        A frame, a dict of columns, a two-dimensional array, a file's path or a Dask frame.
    columns
        Names, or positions from 1. By default, all that hold numbers or times.
    adjust
        How `p_adjusted` allows for the many tests: "holm", "benjamini-hochberg" or "none".
    method, level, alpha, alternative, exact
        As for `bivar.correlate`.

    Returns
    -------
    CorrelationMatrix
        With the table of pairs, the square, the heat map and the APA table.

    Examples
    --------
    >>> correlate_all({"a": [1, 2, 3, 4], "b": [1, 3, 2, 4]}).r.tolist()
    [[1.0, 0.8], [0.8, 1.0]]
    """
    inference = _check_settings(method, adjust, level, alpha, alternative)
    table = _read_table(data, reading)
    found = _correlate(table, columns, method, adjust, inference, exact)
    if table.from_file or table.large or len(found.names) > _MOST_APA_COLUMNS:
        return found
    # The caller may change the data, so the means are found now, unless a copy costs less.
    if len(table.column(found.names[0])) > MOST_ROWS:
        found._describe()
        return found
    copy = DictTable({name: table.column(name).copy() for name in found.names})
    return replace(found, _describe=partial(describe_columns, copy, found.names))


def correlation_matrix(
    data: Any,
    *,
    columns: Sequence[str | int] | None = None,
    method: Method = "pearson",
    square: bool = False,
    adjust: Adjustment = "holm",
    level: float = LEVEL,
    alpha: float | None = None,
    alternative: Alternative = "two-sided",
    exact: bool = True,
    **reading: Unpack[Reading],
) -> Any:
    """Correlate every pair of a table's columns, and return the result as a frame.

    Parameters
    ----------
    square
        Whether to give the square of r alone, in place of a row for each pair.
    data, columns, method, adjust, level, alpha, alternative, exact, **reading
        As for `bivar.correlate_all`.

    Returns
    -------
    frame
        The kind that went in, else Polars. It has no place for the reader's notes, so each row
        that was set aside gives a UserWarning.

    Examples
    --------
    >>> table = correlation_matrix({"a": [1, 2, 3, 4], "b": [2, 4, 6, None], "c": [1, 3, 2, 4]})
    >>> table.select("x_name", "y_name", "n", "r").rows()
    [('a', 'b', 3, 1.0), ('a', 'c', 4, 0.8), ('b', 'c', 3, 0.5)]
    """
    inference = _check_settings(method, adjust, level, alpha, alternative)
    is_plain = square and method != "kendall" and columns is None and not reading
    if is_plain and (frame := _try_small_square(data, method)) is not None:
        return frame
    found = _correlate(_read_table(data, reading), columns, method, adjust, inference, exact)
    for note in found.notes:
        if note.rows:
            warn(note.message, stacklevel=2)
    return found.square() if square else found.table()


def _check_settings(
    method: str, adjust: str, level: float, alpha: float | None, alternative: str
) -> Inference:
    require_choice(Option("method"), method, METHODS)
    require_choice(Option("adjust"), adjust, ADJUSTMENTS)
    return make_inference(level, alternative, alpha=alpha)


def _read_table(data: Any, reading: Reading) -> Table:
    if isinstance(data, np.ndarray) and data.ndim == 2:
        data = {str(number): column for number, column in enumerate(np.asanyarray(data).T, 1)}
    return open_table(data, **check_reading(reading))


def _correlate(
    table: Table, columns: Any, method: str, adjust: str, inference: Inference, exact: bool
) -> CorrelationMatrix:
    names = _choose_columns(table, columns)
    cells, notes = correlate_columns(table, names, method, inference, exact, adjust)
    chosen = set(names if columns is None else table.names)
    left_out = [name for name in table.names if name not in chosen]
    describe = cache(partial(describe_columns, table, names))
    return CorrelationMatrix(
        method, adjust, names, left_out, notes, cells, inference, table.backend, describe
    )


def _try_small_square(data: Any, method: str) -> Any:
    """Return the square of a small array or frame of plain numbers, read as one block; or None."""
    library = find_library(data)
    is_frame = library in ("pandas", "polars") and type(data).__name__ == "DataFrame"
    if not (is_frame or (type(data) is np.ndarray and data.ndim == 2)):
        return None
    rows, count = data.shape
    if not (3 <= rows <= MOST_ROWS and 2 <= count <= MOST_COLUMNS and rows * count <= MOST_VALUES):
        return None
    if is_frame:
        if not all(map(_is_plain, set(data.dtypes))):
            return None
        labels, values = np.asarray(data.columns, object).tolist(), data.to_numpy()
    else:
        labels, values = range(1, count + 1), data
    names = list(map(str, labels))
    if not _is_plain(values.dtype) or len(set(names)) < count:
        return None
    square = compute_square(values) if method == "pearson" else compute_rank_square(values)
    if square is None:
        return None
    if library == "pandas":  # From one block, which takes a third of the time.
        index = data.columns.rename(None) if names == labels else names
        frame = type(data)(square, columns=index, copy=False)
        frame.insert(0, _choose_key(names), index)
        return frame
    import polars

    return polars.DataFrame(_name_square(names, square))


@lru_cache(64)
def _is_plain(kind: Any) -> bool:
    return str(kind).lower() in _PLAIN_TYPES


def _name_square(names: list[str], square: Array) -> dict[str, Any]:
    return {_choose_key(names): names} | dict(zip(names, square, strict=True))


def _choose_key(names: list[str]) -> str:
    key = "name"
    while key in names:
        key += "_"
    return key


def _choose_columns(table: Table, columns: Any) -> list[str]:
    if columns is None:
        names = table.numeric_names()
    else:
        wanted = columns if is_many(columns) else [columns]
        names = list(dict.fromkeys(find_column(table, one) for one in wanted))
    if len(names) < 2:
        found = f"there is only {quoted(names[0])}" if names else "there are none"
        raise BivarError(
            f"A matrix needs at least 2 columns of numbers, and {found}. Name the columns to use."
        )
    if len(names) > MOST_COLUMNS:
        raise BivarError(
            f"A matrix takes at most {MOST_COLUMNS:,} columns, and there are {len(names):,}. "
            "Choose some of them; if variables are in rows, transpose the table."
        )
    return names
