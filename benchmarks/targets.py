"""The work that bivar has a target for, against the fastest rival that gives the same answer."""

import subprocess
import sys
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numbagg
import numpy as np
import pandas as pd
import polars as pl
import xarray as xr
import xskillscore
from scipy import stats

import bivar
from benchmarks import cases, many_rivals, rivals
from benchmarks.cases import CASES, THREE
from benchmarks.harness import HEADER, compared, compiling, duration, print_table, race
from benchmarks.one_fit import BIVAR, SCRIPT
from benchmarks.warm_up import load_kernels

EVERYDAY = (
    ("fit", 100, 2),
    ("fit", 10_000, 2),
    ("predict, both intervals", 1500, 2),
    ("predict, both intervals", 90_000, 2),
    ("fit_rolling", 3000, 1),
    ("fit_groups, up to 40", 3000, 0.5),
    ("correlation_matrix, 15 columns", 400, 0.5),
    ("fit_curve, quadratic", 700, 0.5),
    ("residuals", 3000, 1),
    *(
        (name, n, 1)
        for name in ("correlate, Kendall", "correlate, Spearman", "theil_sen")
        for n in (30, 700)
    ),
    ("fit_curve, exponential", 10**6, 2),
)


def everyday():
    for name, n, target in EVERYDAY:
        ours, theirs = CASES[name].make(n)
        times = race({"bivar": ours, CASES[name].rival: theirs}, 0.1)
        with compiling("never"):
            (first,) = race({"bivar": ours}, 0.1).values()
        without = f"{duration(first)}, {times[CASES[name].rival] / first:.2f}×"
        yield [*compared(f"{name}: {n:,} rows", times, target)[:-1], without]


def checked(runners, summarise):
    """The runners, once each has given the same slopes as bivar."""
    found = {name: summarise(np.asarray(run()["slope"], float)) for name, run in runners.items()}
    for name, slopes in found.items():
        np.testing.assert_allclose(slopes, found["bivar"], rtol=1e-4, atol=1e-6, err_msg=name)
    return runners


def one_fit():
    skewed = np.random.default_rng(0).lognormal(0, 1, (2, 12_000_000))
    for name, (x, y) in {
        "1,000,000 pairs": cases.pairs(10**6),
        "10,000,000 pairs": cases.pairs(10**7),
        "12,000,000 skewed pairs": (skewed[0], skewed[0] + skewed[1]),
    }.items():
        runners = rivals.runners(x, y)
        del runners["statsmodels"]
        yield compared(f"One fit, {name}", race(runners), 2)


def groups(n=10**7):
    for count, kind, target in ((70, "whole", 2), (100_000, "whole", 2), (70, "text", None)):
        frame = cases.grouped_frame(n, count)
        if kind == "text":
            frame = frame.with_columns(g=pl.format("store-{}", "g"))
        runners = {
            "bivar": partial(bivar.fit_groups, "x", "y", by="g", data=frame, statistics=THREE),
            "Polars": many_rivals.polars_groups(frame, "streaming"),
            "Polars, raw sums": many_rivals.polars_raw_sums(frame),
            "DuckDB": many_rivals.duckdb_groups(frame),
            "numbagg": many_rivals.numbagg_groups(frame),
        }
        work = f"{count:,} groups with {'text' if kind == 'text' else 'integer'} keys, {n:,} rows"
        yield compared(work, race(checked(runners, np.median)), target)


def windows(n=10**7):
    frame = cases.grouped_frame(n, 1)
    runners = {
        "bivar": partial(bivar.fit_rolling, "x", "y", window=250, data=frame, statistics=THREE),
        "numbagg": many_rivals.numbagg_windows(frame, 250),
        "Polars": many_rivals.polars_windows(frame, 250, "streaming"),
    }
    times = race(checked(runners, lambda slopes: slopes[-100:]))
    yield compared(f"Windows of 250, {n:,} rows", times, 2)


def wide_windows():
    random = np.random.default_rng(0)
    market = pd.Series(random.normal(0, 0.01, 2520))
    wide = pd.DataFrame(market.values[:, None] + random.normal(0, 0.02, (2520, 500)))
    x, y = market.to_numpy(), np.ascontiguousarray(wide.to_numpy().T)

    def by_pandas():
        return {"slope": wide.rolling(250).cov(market).div(market.rolling(250).var(), axis=0)}

    def by_numbagg():
        return {"slope": (numbagg.move_cov(y, x, window=250) / numbagg.move_var(x, window=250)).T}

    ours = partial(bivar.fit_rolling, market, wide, window=250, statistics="slope")
    times = race(
        checked({"bivar": ours, "pandas": by_pandas, "numbagg": by_numbagg}, lambda a: a[-1])
    )
    for rival, target in (("pandas", 10), ("numbagg", None)):
        both = {name: times[name] for name in ("bivar", rival)}
        yield compared("Rolling slopes of 500 columns × 2,520 days", both, target)


def whole_array():
    values = np.random.default_rng(0).standard_normal((480, 180, 360), np.float32)
    cube = xr.DataArray(values, {"time": np.arange(480, dtype=np.float32)}, ("time", "lat", "lon"))
    ours = partial(bivar.fit_along, "time", cube, statistics=["slope", "slope_se", "r", "p_value"])
    runners = {
        "bivar": ours,
        "xskillscore": lambda: {"slope": xskillscore.linslope(cube.time, cube, dim="time")},
        "`xarray.polyfit`": lambda: {"slope": cube.polyfit("time", 1).polyfit_coefficients[0]},
        "SciPy": lambda: {"slope": stats.linregress(cube.time.values[:, None, None], values).slope},
    }
    times = race(checked(runners, lambda slopes: slopes[0]))
    tracemalloc.start()
    ours()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield compared(f"Slope, SE, r and p along 480 × 180 × 360 float32 (in {peak:.0f} MB)", times, 2)


def correlations():
    values = np.random.default_rng(0).normal(size=(200, 50_000))
    frame = pl.DataFrame({f"c{at}": column for at, column in enumerate(values)})
    runners = {
        "bivar": partial(bivar.correlation_matrix, frame),
        "`numpy.corrcoef`": partial(np.corrcoef, values),
    }
    yield compared("Matrix of 50,000 × 200", race(runners), 0.8)
    gappy = pd.DataFrame(np.where(values[:60] > 1.645, np.nan, values[60:120]).T)
    runners = {"bivar": partial(bivar.correlation_matrix, gappy), "pandas": gappy.corr}
    yield compared("Matrix of 50,000 × 60, with 5% gaps", race(runners), 4)


def command():
    file = Path(__file__).parent.parent / "examples" / "height_weight.csv"
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    code = "d <- read.csv(commandArgs(TRUE)[1]); summary(lm(d[[2]] ~ d[[1]]))"
    runners = {
        "Rscript": partial(run, ["Rscript", "-e", code, file]),
        "bivar": partial(run, [BIVAR, "fit", file]),
        "pandas and SciPy": partial(run, [sys.executable, "-c", SCRIPT, file]),
    }
    yield compared("`bivar fit` on 9 rows, the whole process", race(runners, 1), 1)


def large():
    for rows in (one_fit, groups, windows, wide_windows, whole_array, correlations, command):
        yield from rows()


def main():
    warnings.simplefilter("ignore")
    load_kernels()
    print_table("Large inputs, and the command", large())
    print_table("Everyday sizes", everyday(), (*HEADER[:-1], "Before the kernels load"))


if __name__ == "__main__":
    main()
