"""The correlation matrix, Spearman and Kendall against their rivals.

Each rival is given the data in the form that suits it, and gives r alone. bivar also gives n, the
interval and p. Before a race, every rival's answer is checked against bivar's.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import combinations
from typing import Any

import duckdb
import numbagg
import numpy as np
import pandas as pd
import polars as pl
import polars_ds as pds
from scipy import stats
from scipy.spatial.distance import pdist

from benchmarks.harness import compared, duration, print_table, race
from bivar.api.correlate import correlate
from bivar.api.matrix import correlation_matrix

ROWS, COLUMNS, PAIRS = 50_000, 200, 1_000_000
Runners = dict[str, Callable[[], Any]]


def matrix_runners(values: np.ndarray) -> Runners:
    """`values` has a row for each variable. Every runner gives the upper triangle of r."""
    names = [f"c{number}" for number in range(len(values))]
    upper, has_gaps = np.triu_indices(len(values), 1), np.isnan(values).any()
    polars = pl.DataFrame(dict(zip(names, values, strict=True))).fill_nan(None)
    pandas = pd.DataFrame(dict(zip(names, values, strict=True)))
    runners: Runners = {
        "bivar": lambda: correlation_matrix(polars)["r"].to_numpy(),
        "numbagg": lambda: numbagg.nancorrmatrix(values)[upper],
        "pandas": lambda: pandas.corr().to_numpy()[upper],
    }
    pairs, connection = list(combinations(names, 2)), duckdb.connect()
    connection.sql("create table wide as select * from polars")
    query = f"select {', '.join(f'corr({a}, {b})' for a, b in pairs)} from wide"
    runners["DuckDB"] = lambda: connection.sql(query).fetchall()[0]
    if has_gaps:  # SciPy and polars-ds have no pairwise deletion of their own.
        cells = [pl.corr(a, b).alias(f"{a} {b}") for a, b in pairs]
        return runners | {"Polars": lambda: polars.select(cells).to_numpy()[0]}
    cells = [pds.corr(a, b).alias(f"{a} {b}") for a, b in pairs]
    return runners | {
        "numpy.corrcoef": lambda: np.corrcoef(values)[upper],
        "Polars": lambda: polars.corr().to_numpy()[upper],
        "polars-ds": lambda: polars.select(cells).to_numpy()[0],
        "SciPy": lambda: 1 - pdist(values, "correlation"),
    }


def spearman_matrix_runners(values: np.ndarray) -> Runners:
    """The same for Spearman's correlation."""
    pandas, upper = pd.DataFrame(values.T), np.triu_indices(len(values), 1)
    runners: Runners = {
        "bivar": lambda: correlation_matrix(pandas, method="spearman")["r"].to_numpy(),
        "pandas": lambda: pandas.corr("spearman").to_numpy()[upper],
    }
    if np.isnan(values).any():
        return runners
    polars = pl.DataFrame(values.T)
    return runners | {
        "Polars": lambda: polars.select(pl.all().rank()).corr().to_numpy()[upper],
        "SciPy": lambda: stats.spearmanr(values, axis=1).statistic[upper],
    }


def rank_runners(method: str, x: np.ndarray, y: np.ndarray) -> Runners:
    """Spearman's or Kendall's coefficient of two arrays."""
    polars, first, second = pl.DataFrame({"x": x, "y": y}), pd.Series(x), pd.Series(y)
    runners: Runners = {
        "bivar": lambda: correlate(x, y, method=method).r,
        "pandas": lambda: first.corr(second, method),
        "polars-ds": lambda: polars.select(pds.corr("x", "y", method)).item(),
    }
    if method == "kendall":
        return runners | {"SciPy": lambda: stats.kendalltau(x, y).statistic}
    connection = duckdb.connect()
    connection.sql("create table pairs as select * from polars")
    average_rank = "rank() over (order by {0}) + count(*) over (order by {0})"
    ranks = f"select {average_rank.format('x')} u, {average_rank.format('y')} v from pairs"
    plan = polars.lazy().select(pl.corr("x", "y", method="spearman"))
    return runners | {
        "SciPy": lambda: stats.spearmanr(x, y).statistic,
        "Polars": lambda: plan.collect(engine="in-memory").item(),
        "Polars streaming": lambda: plan.collect(engine="streaming").item(),
        "Polars, ranks first": lambda: (
            polars.select(pl.all().rank()).select(pl.corr("x", "y")).item()
        ),
        "DuckDB": lambda: connection.sql(f"select corr(u, v) from ({ranks})").fetchall()[0][0],
    }


def raced(work: str, runners: Mapping[str, Callable[[], Any]], target: float | None) -> list[str]:
    """One row of the table. Of the rivals that take over two seconds, only the best runs again."""
    answers, once = {}, {}
    for name, run in runners.items():
        start = time.perf_counter()
        answers[name] = run()
        once[name] = time.perf_counter() - start
        np.testing.assert_allclose(answers[name], answers["bivar"], atol=1e-9, err_msg=name)
    best = min(seconds for name, seconds in once.items() if name != "bivar")
    close = {
        name: run for name, run in runners.items() if name == "bivar" or once[name] <= max(2, best)
    }
    return compared(work, once | race(close), target)


def rows() -> Iterator[list[str]]:
    """Each race in turn."""
    random = np.random.default_rng(0)
    values = random.normal(size=(COLUMNS, ROWS))
    gappy = np.where(random.random(values.shape) < 0.05, np.nan, values)
    size = f"{ROWS:,} × {COLUMNS} matrix"
    yield raced(f"{size}, 5% gaps", matrix_runners(gappy), 4)
    yield raced(f"{size}, no gaps", matrix_runners(values), 0.8)
    yield raced(f"{size}, Spearman", spearman_matrix_runners(values), None)
    yield raced(
        f"{ROWS:,} × 30 matrix, Spearman, 5% gaps", spearman_matrix_runners(gappy[:30]), None
    )
    x = random.normal(size=PAIRS)
    y = x + random.normal(size=PAIRS)
    for method in ("spearman", "kendall"):
        work = f"{method.capitalize()}, 1 million pairs"
        yield raced(work, rank_runners(method, x, y), 2)
        yield raced(f"{work}, many ties", rank_runners(method, x.round(1), y.round(1)), None)


def growth() -> Iterator[list[str]]:
    """What ten times the rows costs."""
    random = np.random.default_rng(1)
    x, y = random.normal(size=(2, 10 * PAIRS))
    wide = np.where(x < -1.645, np.nan, y).reshape(20, -1)
    works: dict[str, Callable[[int], object]] = {
        "Spearman, from 1 million pairs": lambda k: correlate(
            x[: k * PAIRS], y[: k * PAIRS], method="spearman"
        ),
        "Kendall, from 1 million pairs": lambda k: correlate(
            x[: k * PAIRS], y[: k * PAIRS], method="kendall"
        ),
        "20 columns, 5% gaps, from 50,000 rows": lambda k: correlation_matrix(
            wide[:, : k * ROWS].T
        ),
    }
    for name, work in works.items():
        few, many = race({"few": partial(work, 1), "many": partial(work, 10)}).values()
        yield [name, duration(few), duration(many), f"{many / few:.1f}×"]


def main() -> None:
    """Print the tables."""
    print_table("Correlation", rows())
    print_table(
        "Correlation of more rows", growth(), ("Work", "Time", "Ten times the rows", "Cost")
    )


if __name__ == "__main__":
    main()
