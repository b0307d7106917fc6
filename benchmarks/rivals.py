"""Every way to get one line's slope, intercept, r, SE and p. Speed and accuracy both use these.

Each entry takes x and y as NumPy arrays and returns a function of no arguments, so that putting
the data in the rival's own container is not timed.
"""

import math
from functools import partial

import duckdb
import polars as pl
import statsmodels.api as sm
from scipy.special import stdtr
from scipy.stats import linregress

import bivar


def by_bivar(x, y, weights=None):
    line = bivar.fit(x, y, weights=weights)
    return line.slope, line.intercept, line.r, line.slope_se, line.p_value


def by_scipy(x, y, **options):
    line = linregress(x, y, **options)
    return line.slope, line.intercept, line.rvalue, line.stderr, line.pvalue


def by_statsmodels(x, y, weights=1.0):
    line = sm.WLS(y, sm.add_constant(x, has_constant="add"), weights).fit()
    r = math.copysign(math.sqrt(line.rsquared), line.params[1])
    return line.params[1], line.params[0], r, line.bse[1], line.pvalues[1]


def by_polars(frame, engine):
    x, y = pl.col("x"), pl.col("y")
    query = frame.lazy().select(
        n=pl.len(), mean_x=x.mean(), mean_y=y.mean(), xx=x.var(), xy=pl.cov(x, y), yy=y.var()
    )
    return from_moments(*query.collect(engine=engine).row(0))


def by_weighted_polars(frame, engine):
    w = pl.col("w")
    mean_x, mean_y = ((w * pl.col(name)).sum() / w.sum() for name in "xy")
    dx, dy = pl.col("x") - mean_x, pl.col("y") - mean_y
    products = {"xx": w * dx * dx, "xy": w * dx * dy, "yy": w * dy * dy}
    sums = {name: product.sum() for name, product in products.items()}
    query = frame.lazy().select(n=pl.len(), mean_x=mean_x, mean_y=mean_y, **sums)
    return from_moments(*query.collect(engine=engine).row(0))


def by_duckdb(frame):
    columns = "count(*), avg(x), avg(y), regr_sxx(y, x), regr_sxy(y, x), regr_syy(y, x)"
    return from_moments(*duckdb.from_arrow(frame).aggregate(columns).fetchall()[0])


def from_moments(n, mean_x, mean_y, xx, xy, yy):
    slope, r = xy / xx, xy / math.sqrt(xx) / math.sqrt(yy)
    error = math.sqrt(max(yy / xx - slope * slope, 0) / (n - 2))
    p_value = 2 * stdtr(n - 2, -abs(slope / error)) if error else 0.0
    return slope, mean_y - slope * mean_x, r, error, p_value


def polars_engines(frame, query=by_polars):
    return {f"Polars {name}": partial(query, frame, name) for name in ("streaming", "in-memory")}


def runners(x, y):
    """Every tool by name, ready to run on these arrays."""
    frame = pl.DataFrame({"x": x, "y": y})
    return {
        "bivar": partial(by_bivar, x, y),
        **polars_engines(frame),
        "SciPy": partial(by_scipy, x, y),
        "DuckDB": partial(by_duckdb, frame.to_arrow()),
        "statsmodels": partial(by_statsmodels, x, y),
    }
