"""Compile bivar's kernels, or read them from the disk, so that no benchmark times that."""

import subprocess
import sys

import numpy as np

import bivar
from benchmarks.harness import compiling

X, Y = np.random.default_rng(0).normal(size=(2, 2**20))
KEYS = np.random.default_rng(1).integers(0, 70, len(X))
# Two lists, of about equal cost to compile.
CALLS = (
    [
        lambda: bivar.fit(X, Y),
        lambda: bivar.fit_groups(X, Y, by=KEYS),
        lambda: bivar.fit_groups(X[:999], Y[:999], by=KEYS[:999] * 10**9),
        lambda: bivar.correlate(X[:9999], Y[:9999], method="kendall"),
    ],
    [
        lambda: bivar.fit_rolling(X[:99_999], Y[:99_999], window=250),
        lambda: bivar.fit_rolling(X[:999], Y[:999], halflife=9),
        lambda: bivar.fit_along(X[:99], Y[:9900].reshape(99, 100)),
        lambda: bivar.correlation_matrix(
            np.where(X < 2, Y, np.nan)[:999].reshape(-1, 9), method="spearman"
        ),
    ],
)


@compiling("always")
def load_kernels(shares=(0, 1)):
    """Run each kernel once."""
    for share in shares:
        for call in CALLS[share]:
            call()


def main():
    if sys.argv[1:]:
        load_kernels([int(sys.argv[1])])
        return
    processes = [subprocess.Popen([sys.executable, "-m", __spec__.name, one]) for one in "01"]
    sys.exit(max(abs(process.wait()) for process in processes))


if __name__ == "__main__":
    main()
