"""Parquet files, of which only the chosen columns are read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from bivar.core.errors import BivarError, quoted
from bivar.inputs.frames import FrameTable
from bivar.inputs.reading.limits import LARGE_ROWS
from bivar.inputs.reading.parts import PartedTable
from bivar.inputs.table import Progress, Table

_BATCH_ROWS = 2**21


class ParquetTable(PartedTable):
    """One file. Each batch is a query of its own, so nothing runs on after an interrupt."""

    def __init__(self, source: Path | bytes, name: str) -> None:
        self._name = name
        with self._reading():
            self._scan = pl.scan_parquet(source, glob=False)
            self._empty = FrameTable(self._scan.head(0).collect())
            self._height: int = self._scan.select(pl.len()).collect().item()
        self.names = self._empty.names
        self.large = self._height > LARGE_ROWS

    def numeric_names(self) -> list[str]:
        return [name for name in self._empty.numeric_names() if name != "__index_level_0__"]

    def batches(self, names: Sequence[str], progress: Progress | None = None) -> Iterator[Table]:
        chosen = self._scan.select(pl.nth([self.names.index(n) for n in dict.fromkeys(names)]))
        for start in range(0, max(self._height, 1), _BATCH_ROWS):
            stop = min(start + _BATCH_ROWS, self._height)
            with self._reading():
                batch = FrameTable(chosen.slice(start, stop - start).collect())
            batch.row_numbers, batch.from_file = range(start + 1, stop + 1), True
            yield batch
            if progress:
                progress(stop / max(self._height, 1))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise BivarError(
                f"Cannot read {self._name} as Parquet ({quoted(error)}). Write it again."
            ) from None
