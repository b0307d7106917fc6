"""A Dask frame as a Table. Work goes to the partitions, and the rows stay where they are."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

from bivar.core.errors import BivarError
from bivar.inputs.frames import FrameTable
from bivar.inputs.table import Outcome, Table


class DaskTable(Table):
    """Results come back as pandas frames, which is what a Dask frame computes to."""

    large = True
    from_file = False
    backend = "pandas"

    def __init__(self, frame: Any) -> None:
        if not hasattr(frame, "columns"):
            self._stay()
        self._frame = frame
        self._empty = FrameTable(frame._meta)
        self._keys = {str(key): key for key in frame.columns}
        self.names = self._empty.names

    def numeric_names(self) -> list[str]:
        return self._empty.numeric_names()

    def column(self, name: str) -> NoReturn:
        self._stay()

    def labels(self, name: str) -> NoReturn:
        self._stay()

    def gather(self, work: Callable[[Table], Outcome], names: Sequence[str]) -> Iterator[Outcome]:
        from dask.base import compute
        from dask.delayed import delayed

        partitions = self._frame[[self._keys[name] for name in dict.fromkeys(names)]].to_delayed()
        task = delayed(_on_partition)
        yield from (compute(*(task(work, one, number) for number, one in enumerate(partitions))))

    @staticmethod
    def _stay() -> NoReturn:
        raise BivarError(
            "From Dask, bivar takes a frame as data= with column names, for fit, fit_groups and "
            "the Pearson matrix. For anything else, call .compute() first."
        )


def _on_partition(work: Callable[[Table], Outcome], partition: Any, number: int) -> Outcome:
    table = FrameTable(partition)
    table.row_word = f"partition {number}, row"
    return work(table)
