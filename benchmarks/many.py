"""Groups and windows against their rivals: `python -m benchmarks.many`.

Each tool starts from its own form of the data, in memory, and its slopes are checked first.
"""

from functools import partial

import numpy as np
import polars as pl

import bivar
from benchmarks import many_rivals as rivals
from benchmarks.harness import compared, duration, print_table, race

ROWS = 10_000_000
THREE = ["slope", "intercept", "r"]


def data(rows=ROWS, groups=None, shape="random"):
    """A noisy line, in groups whose keys are random, sorted, skewed or text."""
    random = np.random.default_rng(7)
    x = random.normal(50, 10, rows)
    frame = pl.DataFrame({"x": x, "y": 3 + 2 * x + random.normal(0, 10, rows)})
    if groups is None:
        return frame
    keys = (
        random.zipf(1.3, rows) % groups if shape == "skewed" else random.integers(0, groups, rows)
    )
    frame = frame.with_columns(g=np.sort(keys) if shape == "sorted" else keys)
    if shape == "text":
        frame = frame.with_columns(g=pl.format("store-{}", "g"))
    return frame.with_columns(pl.col("g").set_sorted()) if shape == "sorted" else frame.rechunk()


def groups(frame, statistics=THREE):
    return partial(bivar.fit_groups, "x", "y", by="g", data=frame, statistics=statistics)


def windows(frame, window, statistics=THREE):
    return partial(bivar.fit_rolling, "x", "y", window=window, data=frame, statistics=statistics)


def checked(runners, summary):
    """The runners, once each has given the same slopes as the first."""
    found = {name: summary(np.asarray(run()["slope"], float)) for name, run in runners.items()}
    for name, slopes in found.items():
        np.testing.assert_allclose(slopes, found["bivar"], rtol=1e-4, err_msg=name)
    return runners


def group_runners(frame, every_rival=False, few_groups=False):
    runners = {
        "bivar": groups(frame),
        "Polars streaming": rivals.polars_groups(frame, "streaming"),
        "Polars streaming, raw sums": rivals.polars_raw_sums(frame),
        "Polars in memory": rivals.polars_groups(frame, "in-memory"),
        "DuckDB": rivals.duckdb_groups(frame),
        "numbagg": rivals.numbagg_groups(frame),
    }
    if every_rival:
        runners["polars-ds"] = rivals.polars_ds_groups(frame)
        runners["pandas"] = rivals.pandas_groups(frame)
    if few_groups:
        runners["SciPy"] = rivals.scipy_groups(frame)
    return checked(runners, lambda slopes: np.median(slopes[np.isfinite(slopes)]))


def window_runners(frame, window, every_rival=False):
    runners = {
        "bivar": windows(frame, window),
        "numbagg": rivals.numbagg_windows(frame, window),
        "Polars streaming": rivals.polars_windows(frame, window, "streaming"),
        "Polars in memory": rivals.polars_windows(frame, window, "in-memory"),
        "SciPy": rivals.scipy_windows(frame, window),
    }
    if every_rival:
        runners["pandas"] = rivals.pandas_windows(frame, window)
        runners["DuckDB"] = rivals.duckdb_windows(frame, window)
        runners["polars-ds"] = rivals.polars_ds_windows(frame, window)
    return checked(runners, lambda slopes: slopes[-100:])


def group_rows():
    yield compared("100 groups", race(group_runners(data(groups=100), True, True)), 2)
    yield compared("100,000 groups", race(group_runners(data(groups=100_000), True)), 2)
    yield compared("1,000,000 groups", race(group_runners(data(groups=1_000_000))))
    for shape in ("text", "sorted", "skewed"):
        for count in (100, 100_000):
            runners = group_runners(data(groups=count, shape=shape))
            yield compared(f"{count:,} groups, {shape} keys", race(runners))
    for count in (100, 100_000):
        frame = data(groups=count)
        rival = rivals.with_inference(rivals.polars_groups(frame, "streaming"))
        times = race({"bivar": groups(frame, None), "Polars streaming + SciPy": rival})
        yield compared(f"{count:,} groups, all statistics", times)


def window_rows():
    frame = data()
    yield compared("window 250", race(window_runners(frame, 250, True)), 2)
    for window in (5, 50_000):
        yield compared(f"window {window:,}", race(window_runners(frame, window)))
    rival = rivals.with_inference(rivals.numbagg_windows(frame, 250), 250)
    times = race({"bivar": windows(frame, 250, None), "numbagg + SciPy": rival})
    yield compared("window 250, all statistics", times)


def growth_rows():
    works = {
        "100 groups": lambda rows: groups(data(rows, 100)),
        "100,000 groups": lambda rows: groups(data(rows, 100_000)),
        "window 250": lambda rows: windows(data(rows), 250),
        "expanding window": lambda rows: windows(data(rows), "expanding"),
    }
    for name, work in works.items():
        few, many = race({rows: work(rows) for rows in (2_000_000, 20_000_000)}).values()
        yield name, duration(few), duration(many), f"{many / few:.1f}×"


def main():
    with np.errstate(all="ignore"):
        print_table("Groups: slope, intercept and r of 10 million rows", group_rows())
        print_table("Windows: slope, intercept and r of 10 million rows", window_rows())
    header = "Work", "2 million rows", "20 million rows", "Growth"
    print_table("Groups and windows: ten times the rows", growth_rows(), header)


if __name__ == "__main__":
    main()
