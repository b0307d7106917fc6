"""Labels as plain lists, so that a small table is put into groups without a frame library."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.structs import struct

Key = tuple[Any, ...]


@struct
class PlainLabels:
    """A column of labels that are all text or all whole numbers. A missing one is None."""

    name: str
    values: Sequence[str | int | None]

    def __len__(self) -> int:
        return len(self.values)


def number_groups(columns: Sequence[PlainLabels]) -> tuple[list[Key], Array]:
    """Return the distinct keys in order, and the position among them of each row's key.

    >>> number_groups([PlainLabels("class", ["b", None, "a", "b"])])
    ([('a',), ('b',), (None,)], array([1, 2, 0, 1]))
    """
    rows = list(zip(*(column.values for column in columns), strict=True))
    keys = sort_keys(set(rows))
    positions = {key: position for position, key in enumerate(keys)}
    return keys, np.array([positions[row] for row in rows], np.intp)


def sort_keys(keys: Iterable[Key]) -> list[Key]:
    """Return keys in the order of a frame's groups: rising, with missing labels last."""
    return sorted(keys, key=lambda key: [(label is None, label) for label in key])
