"""Files and pasted text to Tables."""

import csv
from datetime import date, datetime, timedelta
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from bivar.core.errors import BivarError
from bivar.inputs.column import Column
from bivar.inputs.reading.options import DEFAULTS, ReadOptions
from bivar.inputs.table import Table

__all__ = ["ReadOptions", "read_bytes", "read_file", "read_list", "read_text", "read_value"]


def _column(name: str, cells: list[str]) -> Column:
    try:
        values = [Fraction(cell or 0) for cell in cells]
    except ValueError as error:
        raise BivarError(f"{name}: {error}") from None
    scale = 10 ** max(len(cell.partition(".")[2]) for cell in cells)
    missing = np.array([not cell for cell in cells])
    return Column(name, np.array([int(v * scale) for v in values]), missing, Fraction(1, scale))


class _CleanTable(Table):
    row_word = "line"

    def __init__(self, text: str) -> None:
        self.names, *self.rows = [row for row in csv.reader(text.splitlines()) if row]
        self.row_numbers = range(2, len(self.rows) + 2)

    def cells(self, name: str) -> list[str]:
        return [row[self.names.index(name)] for row in self.rows]

    def numeric_names(self) -> list[str]:
        return [name for name in self.names if self.cells(name)[0][-1:].isdigit()]

    def column(self, name: str) -> Column:
        return _column(name, self.cells(name))

    def labels(self, name: str) -> Any:
        import narwhals as nw

        return nw.new_series(name, self.cells(name), backend="polars")


def read_file(path: str | Path, options: ReadOptions = DEFAULTS) -> Table:
    return read_bytes(Path(path).read_bytes(), options)


def read_bytes(content: bytes, options: ReadOptions = DEFAULTS, name: str = "the input") -> Table:
    return read_text(content.decode(), options)


def read_text(text: str, options: ReadOptions = DEFAULTS) -> Table:
    return _CleanTable(text)


def read_list(text: str, name: str, options: ReadOptions = DEFAULTS) -> Column:
    return _column(name, text.replace(",", " ").split())


def read_value(
    text: str, options: ReadOptions = DEFAULTS
) -> Fraction | date | datetime | timedelta:
    return _column("value", [text]).exact()[0]
