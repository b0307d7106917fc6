import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import bivar
from bivar.core.inference import Inference
from bivar.core.line import Line
from bivar.engines import kernel
from bivar.engines.exact import exact_sums
from bivar.engines.kernel import kernel_sums
from bivar.inputs.sources import make_pairs

SHAPES = {
    "normal": lambda random, n: random.normal(size=n),
    "offset": lambda random, n: random.normal(10 ** random.uniform(0, 12), 1, n),
    "skewed": lambda random, n: random.lognormal(0, 8, n),
    "sparse": lambda random, n: random.normal(size=n) * (np.arange(n) % 97 < 2) * 1e-200,
    "strays": lambda random, n: np.where(random.random(n) < 0.002, 0, 1.7e9 + random.random(n)),
    "spike": lambda random, n: np.append(random.normal(size=n - 1), 1e200),
    "gaps": lambda random, n: np.where(np.arange(n) % 7 == 3, np.nan, random.normal(size=n)),
    "masked": lambda random, n: np.ma.masked_less(random.integers(0, 1000, n), 30),
    "float32": lambda random, n: random.normal(9, 1, n).astype(np.float32),
    "int32": lambda random, n: random.integers(-(2**31), 2**31, n, np.int32),
    "int64": lambda random, n: random.integers(-(2**63), 2**63 - 1, n),
    "nanoseconds": lambda random, n: 18 * 10**17 + random.integers(0, 10**6, n),
    "uint64": lambda random, n: random.integers(0, 2**64 - 1, n, np.uint64),
}
WEIGHTS = {
    "none": lambda random, n: None,
    "counts": lambda random, n: random.integers(0, 9, n),
    "wild": lambda random, n: random.lognormal(0, 25, n),
}
seeds = st.integers(0, 2**32)


def assert_engines_agree(pairs):
    lines = [
        Line.of(engine(pairs), pairs.x.variable, pairs.y.variable, Inference())
        for engine in (kernel_sums, exact_sums)
    ]
    for name in ("n", "dropped", "x_range", "y_range"):
        assert getattr(lines[0], name) == getattr(lines[1], name), name
    names = [
        "slope",
        "intercept",
        "r",
        "sxx",
        "syy",
        "sxy",
        "slope_se",
        "intercept_se",
        "residual_ss",
    ]
    for name in names:
        found, exact = (getattr(line, name) for line in lines)
        assert found == pytest.approx(exact, rel=1e-15, abs=0), name


@settings(max_examples=300)
@given(seeds, st.integers(20, 3000), *map(st.sampled_from, map(list, (SHAPES, SHAPES, WEIGHTS))))
def test_the_kernel_matches_the_exact_engine(seed, n, x_shape, y_shape, weights):
    random = np.random.default_rng(seed)
    x, y = SHAPES[x_shape](random, n), SHAPES[y_shape](random, n)
    pairs = make_pairs(x, y, WEIGHTS[weights](random, n))
    if exact_sums(pairs).x_range != (0, 0) != exact_sums(pairs).y_range:
        assert_engines_agree(pairs)


@pytest.mark.parametrize("noise", [1e-3, 2.1e-6, 1e-10, 1e-14])
@pytest.mark.parametrize("centre", [0, 20, 23, 1e6])
def test_errors_keep_15_digits_close_to_a_perfect_fit(centre, noise):
    random = np.random.default_rng(1)
    x = random.normal(centre, 1, 600_000)
    assert_engines_agree(make_pairs(x, 3 + 0.7 * x + random.normal(0, noise, len(x))))


@pytest.mark.parametrize("shape", ["gaps", "strays", "nanoseconds", "int64"])
@pytest.mark.parametrize("weights", ["none", "counts"])
def test_a_line_blurred_only_by_rounding(shape, weights):
    random = np.random.default_rng(4)
    x = SHAPES[shape](random, 5000)
    assert_engines_agree(
        make_pairs(x, 0.3 * x + 1e-3 * np.nanmax(x), WEIGHTS[weights](random, 5000))
    )


def test_an_exact_line_has_no_error():
    x = np.arange(10_000)
    assert bivar.fit(x, 2 * x + 1).slope_se == 0
    assert bivar.fit(3 * x, x + 1).slope_se < 1e-30


@given(st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=1))
def test_the_exact_engine_is_exact(rows):
    x, y = ([Fraction(value) for value in column] for column in zip(*rows, strict=True))
    sums = exact_sums(make_pairs(*np.array(rows).T))
    assert (sums.sum_x, sums.sum_y, sums.x_range) == (sum(x), sum(y), (min(x), max(x)))
    assert [sums.sum_xx, sums.sum_xy, sums.sum_yy] == [np.dot(x, x), np.dot(x, y), np.dot(y, y)]


@pytest.mark.parametrize("low", [-1, 1 - 2**-20])
@pytest.mark.parametrize("tiny_at", [0, 9000])
def test_full_blocks_of_limbs_are_exact_though_one_needs_more(low, tiny_at):
    values = np.random.default_rng(0).uniform(low, 1, (2, 2 * 8192))
    values[0, tiny_at] = 1e-15 / 3
    x, y = ([Fraction(value) for value in column] for column in values)
    expected = [len(x), sum(x), sum(y), np.dot(x, x), np.dot(x, y), np.dot(y, y)]
    assert list(exact_sums(make_pairs(*values)).totals) == expected


@pytest.mark.parametrize("kind", [np.int16, np.float16, ">f8", float])
def test_columns_that_the_kernel_must_copy(kind, monkeypatch):
    monkeypatch.setattr(kernel, "BLOCK_ROWS", 2000)
    table = np.random.default_rng(0).normal(900, 9, (9001, 2)).astype(kind)
    table[::97] = 3  # Strays, which are copied again.
    pairs = make_pairs(*table.T)
    assert kernel_sums(pairs).agrees_with(exact_sums(pairs))


@pytest.fixture(scope="module")
def large():
    return np.random.default_rng(2).normal(size=(2, 2_000_003))


def test_threads_never_change_the_sums(large, monkeypatch):
    results = set()
    for count in "1", "2", "7":
        monkeypatch.setenv("BIVAR_THREADS", count)
        results.add(bivar.Sums.of(*large))
    with ThreadPoolExecutor(4) as pool:
        results.update(pool.map(lambda _: bivar.Sums.of(*large), range(8)))
    assert len(results) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_fit(large):
    expected = bivar.Sums.of(*large)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(bivar.Sums.of, tuple(large)).get(60) == expected


@pytest.mark.parametrize(
    ("column", "value", "fault"), [(0, np.inf, "infinite"), (2, -1, "negative")]
)
def test_a_bad_value_among_millions_is_named(large, column, value, fault):
    x, y, weights = columns = [*large.copy(), np.ones(large.shape[1])]
    columns[column][1_234_566] = value
    with pytest.raises(bivar.BivarError, match=f"{fault} at row 1234567"):
        bivar.fit(x, y, weights=weights if column else None)


def test_the_kernel_runs_where_nothing_can_be_written():
    script = """
import numba.core.caching as caching, numpy
def refuse(self): raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
from bivar.engines.compiled.block_sums import _across_lanes
print(_across_lanes(numpy.ones(144))[0, 0])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "24.0\n"
