"""Pearson's r for many pairs of columns, each over the rows that have both its values.

Matrix products in plain floats give most cells to 13 digits or more. They also show which cells
they cannot vouch for, and those are summed again as a single fit would sum them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce
from operator import add
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bivar.core.arithmetic import Array, over_root, quotient
from bivar.core.moments import Moments
from bivar.core.sums import Sums
from bivar.engines.summing import sums_of
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs

_BLOCK_VALUES = 2**19  # A block stays in the cache between the passes over it.
_BLOCK_ROWS = 2048, 16_384
_SAMPLE = 64


class Batch(NamedTuple):
    """Columns of equal length. `rows` is any pair of them, and knows how rows are named."""

    columns: Sequence[Column]
    rows: Pairs


Gather: TypeAlias = Callable[[Callable[[Batch], Any]], Iterable[Any]]  # Runs work on each batch.


class Related(NamedTuple):
    """For each cell: its rows, r, and 1 − r², which keeps the digits that r loses near ±1."""

    n: Array
    r: Array
    unexplained: Array

    @classmethod
    def blank(cls, cells: int) -> "Related":
        """Cells with no rows."""
        return cls(np.zeros(cells, np.int64), np.full(cells, np.nan), np.full(cells, np.nan))

    def set(self, cell: int, n: int, sxx: Any, sxy: Any, syy: Any) -> None:
        """Fill in one cell from its exact moments."""
        self.n[cell], self.r[cell] = n, over_root(sxy, sxx * syy)
        self.unexplained[cell] = quotient(sxx * syy - sxy * sxy, sxx * syy)

    @property
    def moments(self) -> Moments:
        """The moments of the standardised columns, for the formulas."""
        one, zero = np.ones(len(self.n)), np.zeros(len(self.n))
        return Moments(self.n, self.n, zero, zero, one, self.r, one, zero, self.unexplained)


@dataclass(frozen=True, eq=False)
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
            _nearby(a, b, m, n)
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


def related(gather: Gather, first: Array, second: Array, exactly: bool = False) -> Related:
    """The cells between the columns at these positions."""
    if exactly:
        cells, doubtful = Related.blank(len(first)), np.arange(len(first))
    else:
        cells, doubtful = _from_products(reduce(add, gather(_products)), first, second)
    if len(doubtful):
        totals = [Sums()] * len(doubtful)
        for part in gather(partial(_exact_sums, first[doubtful], second[doubtful])):
            totals = list(map(add, totals, part))
        for cell, sums in zip(doubtful.tolist(), totals, strict=True):
            exact = Moments.of(sums if sums.n else replace(sums, weight=Fraction(1)))
            cells.set(cell, sums.n, exact.sxx, exact.sxy, exact.syy)
    return cells


def _exact_sums(first: Array, second: Array, batch: Batch) -> list[Sums]:
    used = {at: batch.columns[at].take(slice(None)) for at in {*first.tolist(), *second.tolist()}}
    cells = zip(first.tolist(), second.tolist(), strict=True)
    return [sums_of(replace(batch.rows, x=used[i], y=used[j])) for i, j in cells]


def _from_products(whole: Products, first: Array, second: Array) -> tuple[Related, Array]:
    """The cells, and the positions of those that may not be right to 12 digits."""
    n, sum_x, sum_y = whole.n[first, second], whole.sums[first, second], whole.sums[second, first]
    sum_xx, sum_yy = whole.squares[first, second], whole.squares[second, first]
    with np.errstate(all="ignore"):
        sxx, syy = sum_xx - sum_x * sum_x / n, sum_yy - sum_y * sum_y / n
        sxy = whole.products[first, second] - sum_x * sum_y / n
        size = np.sqrt(sxx * syy)
        r = np.where(n > 1, sxy / size, np.nan)
        unexplained = np.where(n > 1, (1 - r) * (1 + r), np.nan)
        in_range = (np.minimum(sxx, syy) > 1e-140) & (np.maximum(sxx, syy) < 1e140)
        centred = (4 * sxx > sum_xx) & (4 * syy > sum_yy)
        # A sum that cancels to near 0 keeps only the rounding of its parts.
        clear_of_zero = abs(sxy) > 5e-4 * np.maximum(
            whole.traffic[first, second], 4 * size / n**0.5
        )
        # An error in r grows by t² in the p-value, unless that is too small for a float anyway.
        steady_p = (n * r * r < 500 * unexplained) | (n * np.log(unexplained) < -1600)
        trusted = in_range & centred & clear_of_zero & steady_p & (unexplained > 1e-9)
    empty = (n < 2) & np.isfinite(sum_xx + sum_yy)
    return Related(n.astype(np.int64), r, unexplained), np.flatnonzero(~(trusted | empty))


def _products(batch: Batch) -> Products:
    columns, rows, count = batch.columns, len(batch.rows), len(batch.columns)
    origins, fillers = zip(*map(_centring, columns), strict=True)
    n, sums, squares, products, traffic = np.zeros((5, count, count))
    step = min(max(_BLOCK_VALUES // count, _BLOCK_ROWS[0]), _BLOCK_ROWS[1])
    space = np.empty((2, count * min(step, rows)))
    with np.errstate(all="ignore"):
        for start in range(0, rows, step):
            size = min(step, rows - start)
            block, present = (one[: count * size].reshape(count, size) for one in space)
            for fill, line in zip(fillers, block, strict=True):
                fill(slice(start, start + size), line)
            totals = block @ np.ones(size)
            if gaps := np.isnan(totals).any():
                absent = np.isnan(block)
                np.putmask(block, absent, 0)
                np.logical_not(absent, out=present, casting="unsafe")
            part = block @ block.T
            products += part
            traffic += abs(part)
            n += present @ present.T if gaps else size
            sums += block @ present.T if gaps else totals[:, None]
            squares += np.square(block, out=block) @ present.T if gaps else part.diagonal()[:, None]
    return Products(origins, n, sums, squares, products, traffic)


def _centring(column: Column) -> tuple[Fraction, Callable[[slice, Array], Any]]:
    """An origin amid a column's values, and what writes some rows, less that origin, as floats."""
    values = column.values[:]
    some = column.take(slice(None, None, max(1, len(values) // _SAMPLE)))
    usable = _finite(some)
    usable = np.sort(usable if len(usable) else _finite(column))
    middle = usable[len(usable) // 2 :][:1].tolist() or [0]
    origin = Fraction(middle[0]) * column.unit
    if values.dtype.kind == "f" and column.missing is None and column.unit == 1:
        return origin, lambda rows, out: np.subtract(values[rows], middle[0], out, dtype=float)
    return origin, lambda rows, out: np.copyto(out, column.take(rows).floats(origin))


def _finite(column: Column) -> Array:
    values = column.values[:]
    values = values if column.missing is None else values[~column.missing[:]]
    return values[np.isfinite(values)] if values.dtype.kind == "f" else values


def _nearby(first: Fraction, second: Fraction, first_rows: float, second_rows: float) -> Fraction:
    """About the weighted mean of two origins, in few digits."""
    if not (first_rows and second_rows):
        return first if first_rows else second
    share = Fraction(round(2**20 * second_rows / (first_rows + second_rows)), 2**20)
    step = quotient((second - first) * share)
    return first + Fraction(step) if np.isfinite(step) else first
