"""The correlation between every two of a table's columns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np

from bivar.analysis.correlation import coefficients
from bivar.analysis.correlation.small_samples import MOST_ROWS
from bivar.analysis.ranks import Ranks, rank_columns, rank_values
from bivar.core.arithmetic import Array, quotient, root
from bivar.core.correlation import Cells, adjust_p_values
from bivar.core.distributions import binomial
from bivar.core.inference import Inference
from bivar.core.moments import Moments
from bivar.core.notes import Note
from bivar.core.sums import Sums
from bivar.engines.compiler import repays
from bivar.engines.many.tails import ColumnInference
from bivar.engines.matrix import Batch, Related, related
from bivar.engines.summing import EXACT_ROWS, sum_pairs
from bivar.engines.threads import in_parallel
from bivar.inputs.column import Column
from bivar.inputs.joining import joined
from bivar.inputs.pairs import Pairs
from bivar.inputs.table import Table

_FEW_CELLS = 6  # So few are summed as a single fit sums them, to its last bit.
_KERNEL_ROWS = 3_000_000


def correlate_columns(
    table: Table, names: Sequence[str], method: str, inference: Inference, exact: bool, adjust: str
) -> tuple[Cells, list[Note]]:
    """Return the cells in the order of the names, and what the reader decided."""
    places = np.arange(len(names))
    first, second = np.nonzero(places[:, None] < places)  # `triu_indices`, but quicker.
    if table.large and method == "pearson":
        found = related(
            lambda work: table.gather(partial(_run_on_batch, names, work), names), first, second
        )
        values, notes = _values(method, found, inference), table.decisions(names)
    else:
        batch = _read_whole(table, names)
        notes = [*table.notes, *(note for one in batch.columns for note in one.notes)]
        if method == "pearson":
            values = _values(method, _relate_in_memory(batch, first, second), inference)
        else:
            values = _correlate_ranks(_Ranking(batch), first, second, method, inference, exact)
    n, r, low, high, p_values = values
    cells = Cells(first, second, n, r, low, high, p_values, adjust_p_values(p_values, adjust))
    return cells, list(dict.fromkeys(notes))


def describe_columns(table: Table, names: Sequence[str]) -> list[tuple[int, float, float]]:
    """Return each column's n, mean and SD. Those of times are NaN."""
    described = []
    for parts in zip(*table.gather(partial(_sum_columns, names), names), strict=True):
        sums = reduce(add, (sums for sums, _ in parts))
        mean = sd = math.nan
        if sums.n and not any(is_time for _, is_time in parts):
            moments = Moments.of(sums)
            mean, sd = quotient(moments.mean_x), root(moments.sxx, sums.n - 1)
        described.append((sums.n, mean, sd))
    return described


def _sum_columns(names: Sequence[str], table: Table) -> list[tuple[Sums, bool]]:
    columns = list(map(table.column, names))
    zeros = Column("zeros", np.zeros(len(columns[0]), np.float32))  # A y that costs nothing.
    return [
        (sum_pairs(Pairs(one, zeros, from_file=table.from_file)), bool(one.clock))
        for one in columns
    ]


def _values(method: str, found: Related, inference: Inference) -> list[Array]:
    """n, r, the ends of its interval, and p."""
    with np.errstate(all="ignore"):
        estimate = coefficients.estimate_from_moments(
            method, found.moments, ColumnInference(**vars(inference))
        )
    return [found.n, found.r, *estimate.r_interval, estimate.p_value]


def _correlate_ranks(
    ranking: "_Ranking", first: Array, second: Array, method: str, inference: Inference, exact: bool
) -> list[Array]:
    """Kendall's cells go one by one, and so do any of Spearman's that the t test does not suit."""
    if method == "kendall":
        values = n, r, low, high, p = _values(method, Related.blank(len(first)), inference)
        alone = np.arange(len(first))
    else:
        values = n, r, low, high, p = _values(method, ranking.related(first, second), inference)
        unsuited = (n <= MOST_ROWS[method]) | (p < ranking.p_floor_bound(first, second, n))
        alone = np.flatnonzero(unsuited & exact)
    for cell in alone:
        x, y = ranking.pair(first[cell], second[cell])
        n[cell] = len(x.codes)
        if min(len(x.counts), len(y.counts)) > 1:
            if method == "kendall":
                estimate = coefficients.estimate_kendall(x, y, inference, exact)
            else:
                estimate = coefficients.estimate_spearman(x, y, inference, exact)
            r[cell], (low[cell], high[cell]), p[cell], *_ = estimate
    return values


def _run_on_batch(names: Sequence[str], work: Callable[[Batch], Any], table: Table) -> Any:
    batch = _read_batch(table, names)
    # Many batches repay loading the compiler.
    return work(batch._replace(rows=replace(batch.rows, from_file=False)))


def _read_batch(table: Table, names: Sequence[str]) -> Batch:
    columns = [table.column(name).take(slice(None)) for name in names]
    rows = table.pairs(names[0], names[1])
    for column in columns:
        rows.require_length(column)
    return Batch(columns, rows)


def _read_whole(table: Table, names: Sequence[str]) -> Batch:
    """Every row in memory, from one pass over the table."""
    parts = [_read_batch(part, names) for part in table.batches(names, table.progress)]
    if len(parts) < 2:
        return parts[0] if parts else _read_batch(table, names)
    columns = [joined(some) for some in zip(*(part.columns for part in parts), strict=True)]
    numbers = np.concatenate([np.asarray(part.rows.numbers) for part in parts])
    return Batch(columns, replace(parts[-1].rows, x=columns[0], y=columns[1], row_numbers=numbers))


def _relate_in_memory(batch: Batch, first: Array, second: Array) -> Related:
    few = len(first) <= _FEW_CELLS and len(batch.rows) <= EXACT_ROWS
    return related(lambda work: [work(batch)], first, second, few)


class _Ranking:
    """Each column's ranks. Where a column has gaps, each pair is ranked afresh on its own rows."""

    def __init__(self, batch: Batch) -> None:
        self._rows = batch.rows
        present = [replace(batch.rows, x=one, y=one).usable() for one in batch.columns]
        self._complete = np.array([rows.all() for rows in present])
        values = zip(batch.columns, present, self._complete, strict=True)
        self._ranks = rank_columns(
            [one.sort_keys()[... if full else rows] for one, rows, full in values]
        )
        self._codes = np.zeros((len(present), len(batch.rows)), np.uint32)  # 0 is missing.
        for codes, rows, ranks in zip(self._codes, present, self._ranks, strict=True):
            codes[rows] = ranks.codes + 1

    def related(self, first: Array, second: Array) -> Related:
        """Return Spearman's correlations."""
        found, plain = Related.blank(len(first)), self._complete[first] & self._complete[second]
        parts = (plain, self._without_gaps), (~plain, self._with_gaps)
        for cells, method in parts:
            if cells.any():
                for whole, part in zip(found, method(first[cells], second[cells]), strict=True):
                    whole[cells] = part
        return found

    def pair(self, first: int, second: int) -> tuple[Ranks, Ranks]:
        """Return the ranks of two columns on the rows that both have."""
        x, y = self._codes[first], self._codes[second]
        both = (x > 0) & (y > 0)
        return rank_values(x[both]), rank_values(y[both])

    def p_floor_bound(self, first: Array, second: Array, n: Array) -> Array:
        """For each cell, at least the smallest p-value that its ranks can give."""
        commonest = np.array([ranks.counts.max(initial=0) for ranks in self._ranks])
        others = n - np.maximum(commonest[first], commonest[second])
        return np.asarray(2 / binomial(n, np.minimum(np.maximum(others, 1), n // 3)))

    def _without_gaps(self, first: Array, second: Array) -> Related:
        kept = zip(self._ranks, self._complete, strict=True)
        columns = [coefficients.rank_column(ranks) for ranks, complete in kept if complete]
        position = np.cumsum(self._complete) - 1
        batch = Batch(columns, Pairs(columns[0], columns[1], from_file=self._rows.from_file))
        return _relate_in_memory(batch, position[first], position[second])

    def _with_gaps(self, first: Array, second: Array) -> Related:
        found, rows = Related.blank(len(first)), len(self._rows)
        if rows <= _KERNEL_ROWS and repays("ranks", len(first) * (3e-4 + rows * 1e-7)):
            from bivar.engines.compiled.ranks import rank_products

            shares = np.array_split(np.arange(len(first)), min(len(first), 64))
            sums = in_parallel(lambda at: rank_products(self._codes, first[at], second[at]), shares)
            for cell, moments in enumerate(np.concatenate(sums).tolist()):
                found.set(cell, *moments)
            return found
        for cell, columns in enumerate(zip(first, second, strict=True)):
            x, y = self.pair(*columns)
            if len(x.codes):
                found.set(cell, len(x.codes), *coefficients.sum_ranks(x, y))
        return found
