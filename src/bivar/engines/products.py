"""The sums of squares and products of many columns at once, by matrix products in floats."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from fractions import Fraction
from functools import cache, partial, reduce
from operator import add
from threading import Lock, local
from typing import Any, TypeAlias

import numpy as np

from bivar.core.arithmetic import Array, quotient
from bivar.core.structs import struct
from bivar.engines.compiler import repays
from bivar.engines.many.layout import aligned
from bivar.engines.threads import HAS_THREADS, in_parallel, pieces
from bivar.inputs.column import Column

_BLOCK_ROWS = 2048  # Few enough to stay in the cache, and for `_split_halves` to be exact.
_HALF_BITS = 21
_SHUFFLE = np.argsort(np.arange(_BLOCK_ROWS) * 0.618033988749895 % 1)
_SHARES = 8
_SHARE_VALUES = 2**16  # Fewer would not repay waking a thread.
_SHARED_CELLS = 2**22  # Each share has its own sums for every cell.
_COMPILED_WORK = 5 * 10**8  # Rows × columns².
_PRODUCT_SECONDS = 1e-11
_SAMPLE = 256
_BLAS_IN_USE = Lock()  # Its thread count belongs to the whole process.

Gram: TypeAlias = Callable[[Array], Array]  # A block times its own transpose.


@struct
class Products:
    """Sums of each column less its origin. Element [i, j] is over the rows that have both."""

    origins: Sequence[Fraction]
    n: Array
    sums: Array  # Of column i.
    squares: Array  # Of column i.
    products: Array
    traffic: Array  # The sizes of the parts that `products` adds up, which bound its error.

    def __add__(self, other: "Products") -> "Products":
        """Both are first moved to origins between their own, and so near the mean of the whole."""
        mine, theirs = self.n.diagonal().tolist(), other.n.diagonal().tolist()
        origins = [
            _find_origin(a, b, m, n)
            for a, b, m, n in zip(self.origins, other.origins, mine, theirs, strict=True)
        ]
        parts = (list(vars(one._about(origins)).values())[1:] for one in (self, other))
        with np.errstate(all="ignore"):
            return Products(origins, *map(add, *parts))

    def _about(self, origins: Sequence[Fraction]) -> "Products":
        moves = zip(self.origins, origins, self.n.diagonal(), strict=True)
        by = np.array([[quotient(old - new) if rows else 0.0] for old, new, rows in moves])
        with np.errstate(all="ignore"):
            sums = self.sums + by * self.n
            squares = self.squares + by * (self.sums + sums)
            first, second = by * self.sums.T, by.T * sums
            products = self.products + first + second
            traffic = self.traffic + abs(first) + abs(second)
        return Products(origins, self.n, sums, squares, products, traffic)


class _Centred:
    """A column less an origin near its mean."""

    def __init__(self, column: Column) -> None:
        self._column, self._unit = column, quotient(column.unit)
        self._exact_type = _subtracts_in(column.values[:])
        step = len(column) // _SAMPLE | 1  # Odd, so as not to keep time with a designed column.
        sample = _finite(column, slice(None, None, step))
        sample = np.sort(sample if len(sample) else _finite(column, slice(None)))
        self.repeats = bool((sample[1:] == sample[:-1]).any())
        if sample.dtype.kind == "f":
            self._middle: float = float((sample.astype(float) / max(len(sample), 1)).sum())
        else:
            self._middle = sum(sample.tolist()) // max(len(sample), 1)
        self.origin = Fraction(self._middle) * column.unit

    def fill(self, rows: slice, out: Array) -> None:
        """Write some rows as floats, with NaN for the missing."""
        column = self._column
        if self._exact_type is None:
            out[:] = column.take(rows).floats(self.origin)
            return
        np.subtract(column.values[rows], self._middle, out, dtype=self._exact_type)
        if self._unit != 1:
            out *= self._unit
        if column.missing is not None:
            np.putmask(out, column.missing[rows], np.nan)


def multiply_pairs(columns: Sequence[Column]) -> Products:
    """The blocks and their shares depend on the table's shape alone, and so does the result."""
    centred, rows = list(map(_Centred, columns)), len(columns[0])
    origins = [column.origin for column in centred]
    blocks, worth = pieces(0, rows, _BLOCK_ROWS), rows * len(columns) // _SHARE_VALUES
    shares = max(1, min(len(blocks), worth, _SHARES, _SHARED_CELLS // len(columns) ** 2))
    if shares == 1:
        return Products(origins, *_sum_blocks(centred, False, local(), blocks))
    work = rows * len(columns) ** 2
    large = work > _COMPILED_WORK and repays("gram", work * _PRODUCT_SECONDS)
    # BLAS's own threads spin while they wait, which on a busy machine costs ten times the work.
    with _BLAS_IN_USE, _blas().limit(limits=1) if HAS_THREADS else nullcontext():
        tasks = [blocks[share::shares] for share in range(shares)]
        parts = in_parallel(partial(_sum_blocks, centred, large, local()), tasks)
    with np.errstate(all="ignore"):
        return Products(origins, *reduce(add, parts))


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _sum_blocks(
    columns: Sequence[_Centred], large: bool, room: local, blocks: Sequence[slice]
) -> Array:
    """The five arrays of Products, over some blocks. A thread keeps its room for the next share."""
    count = len(columns)
    # Rounding errors mostly cancel. Those of a value that is added again and again pile up.
    carefully = any(column.repeats for column in columns)
    whole, by_column = np.zeros((5, count, count)), np.zeros((3, count, 1))
    products, traffic = whole[3:]
    if not hasattr(room, "space"):
        room.space = aligned(2 * count * _BLOCK_ROWS).reshape(2, -1)
    with np.errstate(all="ignore"):
        for rows in blocks:
            size = rows.stop - rows.start
            block, present = (one[: count * size].reshape(count, size) for one in room.space)
            gram = _gram_for(size, large)
            shuffled = gram is _blas_gram  # The kernel's runs are too short to need it.
            for column, line in zip(columns, present if shuffled else block, strict=True):
                column.fill(rows, line)
            if shuffled:  # So that a smooth series builds no large partial sums, to cancel later.
                present.take(_SHUFFLE[size > _SHUFFLE], axis=1, out=block, mode="clip")
            totals = _totals(block, np.ones((size, 1)), carefully)
            if gaps := np.isnan(totals).any():
                np.equal(block, block, out=present, casting="unsafe")
                np.putmask(block, np.isnan(block), 0)
            part = _careful_gram(block, gram) if carefully else gram(block)
            products += part
            traffic += abs(part)
            if gaps:
                whole[0] += gram(present)
                whole[1] += _totals(block, present.T, carefully)
                whole[2] += _totals(np.square(block, out=block), present.T, carefully)
            else:
                by_column += np.full_like(totals, size), totals, part.diagonal()[:, None]
        whole[:3] += by_column
    return whole


def _blas_gram(block: Array) -> Array:
    return np.asarray(block @ block.T)


def _gram_for(size: int, large: bool) -> Gram:
    if not large or size % 8:
        return _blas_gram
    from bivar.engines.compiled.gram import SUITS_PROCESSOR, gram

    return gram if SUITS_PROCESSOR else _blas_gram


def _careful_gram(block: Array, gram: Gram) -> Array:
    high, low = _split_halves(block)
    mixed = (block + high) @ low.T
    return np.asarray(gram(high) + (mixed + mixed.T) / 2)


def _totals(block: Array, counted: Array, carefully: bool) -> Array:
    return np.asarray(
        sum(part @ counted for part in (_split_halves(block) if carefully else [block]))
    )


def _split_halves(block: Array) -> tuple[Array, Array]:
    """Each line as its leading bits, whose products add up exactly, and the small rest (Ozaki)."""
    largest = np.maximum(block.max(axis=1), -block.min(axis=1))[:, None]
    shift = np.ldexp(1.5, np.frexp(largest)[1] + 52 - _HALF_BITS)
    high = block + shift
    high -= shift
    return high, block - high


def _subtracts_in(values: Array) -> type | None:
    """A type in which the difference of any two values is rounded at most once."""
    if values.dtype.kind == "f" or values.itemsize < 8:
        return np.float64
    fits = (
        values.dtype.kind == "i" and int(values.max(initial=0)) - int(values.min(initial=0)) < 2**63
    )
    return np.int64 if fits else None


def _finite(column: Column, rows: slice) -> Array:
    values = column.values[rows]
    values = values if column.missing is None else values[~column.missing[rows]]
    return values[np.isfinite(values)] if values.dtype.kind == "f" else values


def _find_origin(
    first: Fraction, second: Fraction, first_rows: float, second_rows: float
) -> Fraction:
    """About the weighted mean of two origins, in few digits."""
    if not (first_rows and second_rows):
        return first if first_rows else second
    share = Fraction(round(2**20 * second_rows / (first_rows + second_rows)), 2**20)
    step = quotient((second - first) * share)
    return first + Fraction(step) if np.isfinite(step) else first
