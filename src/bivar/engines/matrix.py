"""Pearson's r for many pairs of columns, each over the rows that have both its values.

Matrix products in floats give most cells to 13 digits or more. They also show which cells they
cannot vouch for, and those are summed again as a single fit would sum them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import add
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bivar.core.arithmetic import Array, over_root, quotient
from bivar.core.moments import Moments, centre_totals
from bivar.core.sums import Sums
from bivar.engines.products import Products, multiply_pairs
from bivar.engines.summing import sum_pairs
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs

_CLEAR = 1e-3  # Sxy is off by about 1e-16 of its traffic, so above this share it has 12 digits.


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
        """Fill in one cell from its exact moments, or any multiple of them."""
        both = max(sxx * syy, sxy * sxy)  # The kernel's last bit can take a perfect r past 1.
        self.n[cell], self.r[cell] = n, over_root(sxy, both)
        self.unexplained[cell] = quotient(both - sxy * sxy, both)

    @property
    def moments(self) -> Moments:
        """The moments of the standardised columns, for the formulas."""
        one, zero = np.ones(len(self.n)), np.zeros(len(self.n))
        return Moments(self.n, self.n, zero, zero, one, self.r, one, zero, self.unexplained)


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
            cells.set(cell, sums.n, *centre_totals(sums.totals.tops))
    return cells


def _products(batch: Batch) -> Products:
    return multiply_pairs(batch.columns)


def _exact_sums(first: Array, second: Array, batch: Batch) -> list[Sums]:
    used = {at: batch.columns[at].take(slice(None)) for at in {*first.tolist(), *second.tolist()}}
    cells = zip(first.tolist(), second.tolist(), strict=True)
    return [sum_pairs(replace(batch.rows, x=used[i], y=used[j])) for i, j in cells]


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
        least_traffic = size * np.maximum(4 / np.sqrt(n), np.minimum(1000 / n, 1))
        clear_of_zero = abs(sxy) > _CLEAR * np.maximum(whole.traffic[first, second], least_traffic)
        # An error in r grows by t² in the p-value, unless that is too small for a float anyway.
        steady_p = (n * r * r < 500 * unexplained) | (n * np.log(unexplained) < -1600)
        trusted = in_range & centred & clear_of_zero & steady_p & (unexplained > 1e-9)
    empty = (n < 2) & np.isfinite(sum_xx + sum_yy)
    return Related(n.astype(np.int64), r, unexplained), np.flatnonzero(~(trusted | empty))
