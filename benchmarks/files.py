"""The command on long files, beside scripts that read the same file."""

import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.harness import duration, print_table, whole_process
from benchmarks.one_fit import BIVAR, SCRIPT, pairs

SCAN = """
import sys, polars as pl
x, y = pl.col("x"), pl.col("y")
scan = pl.scan_csv if sys.argv[1].endswith("csv") else pl.scan_parquet
query = scan(sys.argv[1]).select(a=x.mean(), b=y.mean(), c=x.var(), d=y.var(), e=pl.cov(x, y))
print(query.collect(engine="streaming"))
"""
HEADER = (
    "File",
    "bivar",
    "Peak memory",
    "pandas + SciPy",
    "Ratio",
    "Polars scan",
    "Times its time",
)


def measured(name, file):
    script = SCRIPT if file.suffix == ".csv" else SCRIPT.replace("read_csv", "read_parquet")
    commands = (BIVAR, "fit"), (sys.executable, "-c", script), (sys.executable, "-c", SCAN)
    rounds = [[whole_process(*command, file) for command in commands] for _ in range(3)]
    (ours, memory), (pandas, _), (polars, _) = map(min, zip(*rounds, strict=True))
    versus = duration(pandas), f"{pandas / ours:.2f}×", duration(polars), f"{ours / polars:.2f}"
    return name, duration(ours), f"{memory:.0f} MB", *versus


def files(folder):
    csv, parquet = folder / "data.csv", folder / "data.parquet"
    for n in (500_000, 5_000_000, 50_000_000):
        frame = pl.DataFrame(dict(zip("xy", pairs(n), strict=True)))
        frame.write_csv(csv, float_precision=4)
        yield measured(f"{n:,} rows, CSV, 4 decimals", csv)
    frame.write_csv(csv)
    yield measured(f"{n:,} rows, CSV, all digits", csv)
    frame.write_parquet(parquet)
    yield measured(f"{n:,} rows, Parquet", parquet)


def main():
    with tempfile.TemporaryDirectory() as folder:
        print_table("The command on long files, with its checks", files(Path(folder)), HEADER)


if __name__ == "__main__":
    main()
