"""Passing–Bablok against R's mcr, and at 100,000 pairs.

`python -m benchmarks.laboratory coverage` measures the laboratory's intervals instead.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

import bivar
from benchmarks.harness import compared, duration, print_table, race, whole_process

# R times its own call, so its start-up and its reading are not counted.
MCR = """
suppressMessages(library(mcr))
pairs <- read.csv(commandArgs(TRUE)[1])
seconds <- system.time(
  fit <- mcreg(pairs$x, pairs$y, method.reg = "PaBa", method.ci = "analytical")
)[["elapsed"]]
cat("[", seconds, ",", fit@para[2, 1], "]")
"""
SAMPLES = 1000


def write_pairs(folder: str, n: int) -> Path:
    """Two methods with a CV of 5%, typed to two places as an analyser gives them."""
    random = np.random.default_rng(n)
    level = np.exp(random.uniform(0, 4, n))
    pairs = np.array([level, 0.1 + 1.05 * level]) * random.normal(1, 0.05, (2, n))
    path = Path(folder, f"{n}.csv")
    np.savetxt(path, pairs.T, "%.2f", ",", header="x,y", comments="")
    return path


def race_mcr(path: Path) -> list[str]:
    x, y = np.loadtxt(path, delimiter=",", skiprows=1).T
    times = race({"bivar": lambda: bivar.passing_bablok(x, y).intercept_interval}, 0.5)
    runs = [json.loads(subprocess.check_output(["Rscript", "-e", MCR, path])) for _ in range(2)]
    times["mcr"], slope = min(runs)
    assert abs(bivar.passing_bablok(x, y).slope - slope) < 1e-4
    return compared(f"Passing–Bablok with its intervals, {len(x):,} pairs", times, 10)


def main() -> None:
    if shutil.which("Rscript") is None:
        sys.exit("This needs Rscript on the path, with the package mcr.")
    with tempfile.TemporaryDirectory() as folder:
        print_table("Comparing methods", [race_mcr(write_pairs(folder, 5000))])
        rows = []
        for n in (25_000, 100_000):
            command = "-m", "bivar", "compare-methods", write_pairs(folder, n)
            seconds, megabytes = whole_process(sys.executable, *command)
            rows.append([f"{n:,}", duration(seconds), f"{megabytes:.0f} MB"])
        print_table("The whole `bivar compare-methods`", rows, ["Pairs", "Time", "Peak memory"])


def cover_lines(random, n):
    """x is uniform on 1 to 10. Errors have an SD of 0.4, or a CV of 6%."""
    x = random.uniform(1, 10, n)
    y, (in_x, in_y) = 0.2 + 1.1 * x, random.normal(size=(2, n))
    even = x + 0.4 * in_x, y + 0.4 * in_y
    growing = x * (1 + 0.06 * in_x), y * (1 + 0.06 * in_y)
    lines = {
        "Theil–Sen, error in y": bivar.theil_sen(x, even[1]),
        "Passing–Bablok": bivar.passing_bablok(*even),
        "Passing–Bablok, constant CV": bivar.passing_bablok(*growing),
        "Deming": bivar.deming(*even),
        "Weighted Deming, constant CV": bivar.deming(*growing, weighted=True),
        "York, constant CV": bivar.york(*growing, sigma_x=0.06 * x, sigma_y=0.06 * y),
        "Major axis": bivar.major_axis(*even),
        "Standardised major axis": bivar.major_axis(even[0], y + 0.44 * in_y, standardised=True),
    }
    for name, line in lines.items():
        places = [1, 5.5, 10]
        heights = zip(line.predict(places), places, strict=True)
        yield name, [
            (line.slope_interval, 1.1),
            (line.intercept_interval, 0.2),
            *((at.confidence_interval, 0.2 + 1.1 * x) for at, x in heights),
        ]  # fmt: skip


def cover_biases(random, n):
    """Errors have a CV of 6%. x runs from 1 to 10: evenly, or evenly in its logarithm."""
    levels = [1, 5.5, 10]
    for design, x in ("even", random.uniform(1, 10, n)), ("skewed", 10 ** random.random(n)):
        pairs = np.array([x, 0.2 + 1.1 * x]) * random.normal(1, 0.06, (2, n))
        for line in ("passing-bablok", "weighted-deming"):
            biases = bivar.compare_methods(*pairs, line=line, decision_levels=levels).biases
            yield f"{line}, {design} x", [(one.bias_interval, 0.2 + 0.1 * one.x) for one in biases]


def cover_amounts(random, replicates):
    """Six levels from 1 to 50. The error has the spread that the weights stand for."""
    x, truths = np.repeat([1.0, 2, 5, 10, 20, 50], replicates), np.array([1.0, 10, 50])
    spreads = {None: lambda x: 3, "1/x": lambda x: x**0.5, "1/x^2": lambda x: 0.5 * x}
    for form, bend in (("line", 0), ("quadratic", -0.04)):
        for weights, spread in spreads.items():
            y, readings = (
                random.normal(3 + 10 * at + bend * at**2, spread(at)) for at in (x, truths)
            )
            try:
                found = bivar.calibrate(x, y, form=form, weights=weights).quantify(readings)
            except bivar.BivarError:
                continue
            ends = zip(found["x_interval_low"], found["x_interval_high"], strict=True)
            yield f"{form}, weights {weights or 'none'}", list(zip(ends, truths, strict=True))
    added = np.repeat([0.0, 10, 20, 30], replicates)
    found = [
        (bivar.standard_addition(added, random.normal(added + truth, 1)).x_interval, truth)
        for truth in truths
    ]
    yield "standard addition of 0 to 30", found


def cover_agreement(random, n):
    """Normal levels of SD 3. The methods differ by 0.5, and each has an error of SD 1."""
    x, y = random.normal(20, 3, n) + random.normal([[0], [0.5]], 1, (2, n))
    found, reach = bivar.compare_methods(x, y, line="deming"), 1.96 * 2**0.5
    yield "Differences", [
        (found.mean_difference_interval, 0.5),
        (found.lower_limit_interval, 0.5 - reach),
        (found.upper_limit_interval, 0.5 + reach),
        (found.concordance_interval, 18 / 20.25),
    ]  # fmt: skip


def cover_trends(random, n):
    """Series with no trend: independent, and AR(1) at 0.6."""
    for correlation in (0, 0.6):
        y = lfilter([1], [1, -correlation], random.normal(size=n + 50))[50:]
        lines = (bivar.theil_sen(range(n), y, errors=one) for one in ("classical", "hamed-rao"))
        yield f"Theil–Sen's slope, at {correlation}", [(one.slope_interval, 0) for one in lines]


def measure_coverage(simulate, size):
    """An undefined interval counts as a miss."""
    random, hits = np.random.default_rng(size), defaultdict(list)
    for _ in range(SAMPLES):
        for name, intervals in simulate(random, size):
            hits[name].append([low <= truth <= high for (low, high), truth in intervals])
    for name, found in hits.items():
        shares = (f"{share:.1%}" for share in np.mean(found, axis=0))
        yield [name, str(size), f"{len(found):,}", *shares]


def coverage() -> None:
    tables = [
        (cover_lines, (15, 60), ["n", "Slope", "Intercept", "At 1", "At 5.5", "At 10"]),
        (cover_biases, (15, 60), ["n", "Bias at 1", "At 5.5", "At 10"]),
        (cover_trends, (50, 180), ["n", "Classical", "Hamed–Rao"]),
        (cover_amounts, (1, 3), ["Replicates", "At 1", "At 10", "At 50"]),
        (cover_agreement, (15, 60), ["n", "Mean", "Lower limit", "Upper limit", "Concordance"]),
    ]
    for simulate, sizes, (size, *header) in tables:
        rows = (row for one in sizes for row in measure_coverage(simulate, one))
        print_table(simulate.__doc__, rows, ["95% interval", size, "Samples", *header])


if __name__ == "__main__":
    coverage() if sys.argv[1:] == ["coverage"] else main()
