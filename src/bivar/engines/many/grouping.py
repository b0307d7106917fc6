"""Keys of any type to small whole numbers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted
from bivar.core.forks import require_working_polars
from bivar.core.structs import struct
from bivar.engines.compiler import repays
from bivar.engines.many.floats import read_only
from bivar.engines.threads import in_parallel, pieces
from bivar.inputs.column import Sliceable
from bivar.inputs.frames import convert_series, wrap_series
from bivar.inputs.plain_labels import PlainLabels, number_groups

PIECE_ROWS = 2**19
_KEY_SECONDS = 5e-8


@struct
class Grouping:
    """Row i is in slot `raw[i] − low`. Each slot has its own keys; some may have no rows."""

    raw: Sliceable
    low: int
    labels: Any  # A Narwhals frame, with a row for each slot.
    ordered: bool  # Whether the slots are in the order of their keys.

    @classmethod
    def of(cls, keys: Sequence[Any]) -> "Grouping":
        """Find the slots of some Series or PlainLabels. Null and NaN are one key like any other."""
        if isinstance(keys[0], PlainLabels):
            distinct, codes = number_groups(keys)
            return _PlainGrouping(codes, 0, distinct, True, [key.name for key in keys])
        first = _group_by_one(keys[0])
        if len(keys) == 1:
            return first
        rest = cls.of(keys[1:])
        both = first.codes() * rest.size + rest.codes()
        if (size := first.size * rest.size) <= _most_slots(len(both)):
            codes, slots, ordered = both, np.arange(size), first.ordered and rest.ordered
        else:
            codes, firsts = _number_keys(both)
            slots, ordered = both[firsts], False
        left, right = np.divmod(slots, max(rest.size, 1))
        labels = [first.labels_of(left), rest.labels_of(right)]
        return cls(codes, 0, nw.concat(labels, how="horizontal"), ordered)

    @property
    def size(self) -> int:
        """The number of slots."""
        return len(self.labels)

    def codes(self, rows: slice = slice(None)) -> Array:
        """The slot of each row."""
        raw = self.raw[rows].astype(np.int64, copy=False)
        return raw - self.low if self.low else raw

    def occupied(self) -> Array:
        """The slots that have rows."""
        return np.flatnonzero(np.bincount(self.codes().astype(np.intp, copy=False)))

    def places(self, slots: Array) -> Array:
        """For every slot, its position among these, or −1."""
        places = np.full(self.size, -1)
        places[slots] = np.arange(len(slots))
        return places

    def labels_of(self, slots: Array) -> Any:
        """The keys of these slots."""
        return _take_rows(self.labels, slots)

    def columns_of(self, slots: Array) -> list[Any]:
        """Select the same, as a column for each key."""
        return [_take_rows(column, slots) for column in self.labels.iter_columns()]

    def take(self, rows: Array) -> "Grouping":
        """Select some of the rows."""
        return replace(self, raw=self.raw[:][rows])

    def in_order(self, slots: Array) -> Array:
        """Rising slots in the order of their keys, nulls last, if the keys have an order."""
        if self.ordered:
            return slots
        labels = self.labels_of(slots)
        names = {name: f"key {place}" for place, name in enumerate(labels.columns)}
        try:
            numbered = labels.rename(names).with_row_index("place")
            order = numbered.sort(list(names.values()), nulls_last=True).get_column("place")
            return np.asarray(slots[order.to_numpy()])
        except (TypeError, NotImplementedError, ValueError):  # Python's objects, or nested values.
            keys = [[(key is None, key) for key in row] for row in labels.iter_rows()]
        try:
            return slots[sorted(range(len(slots)), key=keys.__getitem__)]
        except TypeError:
            return slots


@struct
class _PlainGrouping(Grouping):
    """`labels` is a list of keys, so no library of frames is needed."""

    names: Sequence[str]

    def columns_of(self, slots: Array) -> list[Any]:
        keys = [self.labels[slot] for slot in slots.tolist()]
        return [PlainLabels(name, [key[at] for key in keys]) for at, name in enumerate(self.names)]


@struct
class _IntegerGrouping(Grouping):
    """`labels` is the key itself, for its name and type. A slot's label is `low` plus the slot."""

    count: int

    @property
    def size(self) -> int:
        return self.count

    def labels_of(self, slots: Array) -> Any:
        return self.columns_of(slots)[0].to_frame()

    def columns_of(self, slots: Array) -> list[Any]:
        key, native = self.labels, self.labels.to_native()
        values = (slots.astype(np.int64) + self.low).astype(self.raw[:1].dtype)
        if key.implementation.is_pandas():  # It has several types for each kind of integer.
            return [wrap_series(type(native)(values, dtype=native.dtype, name=key.name))]
        return [nw.new_series(key.name, values, backend=key.implementation)]


def sort_rows(codes: Array, size: int) -> tuple[Array, Array]:
    """The order that sorts rows by their codes and keeps ties, and where each code's rows start."""
    bits = len(codes).bit_length()
    packed = codes.astype(np.int64, copy=False) << bits | np.arange(len(codes))
    packed.sort()  # A plain sort is far faster than a stable one.
    cuts = np.searchsorted(packed, np.arange(size + 1) << bits)
    return np.bitwise_and(packed, (1 << bits) - 1, out=packed), cuts


def _most_slots(rows: int) -> int:
    """An empty slot costs memory, but less than numbering the keys costs time."""
    return max(256, rows // 4)


def _take_rows(labels: Any, rows: Array) -> Any:
    return nw.maybe_reset_index(labels[rows] if len(rows) else labels.head(0))


def _group_by_one(key: nw.Series[Any]) -> Grouping:
    try:
        return _group_hashable(key)
    except TypeError as error:
        raise BivarError(
            f"{quoted(key.name)} has values that cannot name a group ({error}). Make them text."
        ) from None


def _group_hashable(key: nw.Series[Any]) -> Grouping:
    kind, pandas = key.dtype, key.implementation.is_pandas()
    if not pandas:
        require_working_polars()
    if kind.is_integer() and kind not in (nw.Int128, nw.UInt128) and len(key):
        column = convert_series(key, key.name)
        if column.missing is None:
            return _group_integers(key, column.values)
    if pandas:
        if kind.is_float() and hasattr(key.to_native().dtype, "pyarrow_dtype"):
            key = (key + 0).fill_nan(None)  # Arrow tells 0 from −0, and NaN from null.
        codes, distinct = key.to_native().factorize(use_na_sentinel=False)
        labels = nw.from_native(distinct.to_series(name=key.name), series_only=True)
        return Grouping(codes, 0, nw.maybe_reset_index(labels.to_frame()), False)
    if kind.is_float():
        key = key.fill_nan(None)
    codes, firsts = _number_by_hash(key.to_polars())
    return Grouping(codes, 0, _take_rows(key.to_frame(), firsts), False)


def _group_integers(key: nw.Series[Any], values: Sliceable) -> Grouping:
    def ends(rows: slice) -> tuple[int, int]:
        part = values[rows]
        return int(part.min()), int(part.max())

    lows, highs = zip(*in_parallel(ends, pieces(0, len(key), PIECE_ROWS)), strict=True)
    low, high = min(lows), max(highs)
    if high - low < _most_slots(len(key)) and high < 2**63 - 1:
        return _IntegerGrouping(values, low, key, True, high - low + 1)
    codes, firsts = _number_keys(values[:].astype(np.int64, copy=False))
    return Grouping(codes, 0, _take_rows(key.to_frame(), firsts), False)


def _number_by_hash(key: Any) -> tuple[Array, Array]:
    """Number a Polars Series by its hashes, and check that no two keys shared one."""
    if key.dtype.is_object():
        seen: dict[Any, int] = {}
        return _number_keys(np.array([seen.setdefault(one, len(seen)) for one in key], np.int64))
    hashes, parts = np.empty(len(key), np.uint64), pieces(0, len(key), PIECE_ROWS)
    in_parallel(lambda rows: np.copyto(hashes[rows], key[rows].hash().to_numpy()), parts)
    codes, firsts = _number_keys(hashes.view(np.int64))
    distinct = key.gather(firsts).rechunk()
    expected = type(key)(codes)
    if all(in_parallel(lambda rows: distinct.gather(expected[rows]).equals(key[rows]), parts)):
        return codes, firsts
    return _number_keys(key.rank("dense").fill_null(0).to_numpy().astype(np.int64))


def _number_keys(keys: Array) -> tuple[Array, Array]:
    """A number for each of these 64-bit integers, and the first row that has each number."""
    if not repays("numbering", len(keys) * _KEY_SECONDS):
        _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
        return codes, firsts
    from bivar.engines.compiled.numbering import number_keys

    codes, firsts = np.empty(len(keys), np.uint32), np.empty(len(keys), np.int64)
    return codes, firsts[: number_keys(read_only(keys), codes, firsts)]
