"""Every public function, from 10 rows to 10 million, beside the usual tool.

python -m benchmarks.sweep [--cpu] [--most ROWS] [--engine kernels|numpy] [WORD]...
"""

import argparse
import sys
import time
import warnings

from benchmarks.cases import CASES
from benchmarks.harness import compiling, duration, print_table, race
from benchmarks.warm_up import load_kernels

SIZES = [10**power for power in range(1, 8)]
LONGEST = 2.5  # A tool stops before the size at which it would take more seconds than this.
NUMPY_SIZES = SIZES[1:6]
# With `fit`, the functions that have kernels of their own. The rest differ little by engine.
COMPILED = "correlate, Kendall", "fit_groups", "fit_rolling", "fit_along, 50"


def sweep(name, sizes, clock):
    """Measure one row: at each size, bivar's time and the rival's time over it."""
    case, cells, going = CASES[name], [], {"bivar", "rival"}
    for n in sizes:
        if n > case.most:
            going.discard("rival")
        if "bivar" not in going:
            break
        runners = dict(zip(("bivar", "rival"), case.make(n), strict=True))
        times = race({tool: runners[tool] for tool in sorted(going)}, 0.03, clock, n < 10**5)
        cell = duration(times["bivar"])
        if "rival" in times:
            ratio = times["rival"] / times["bivar"]
            text = f"{ratio:.2g}×" if ratio < 10 else f"{ratio:.0f}×"
            cell += f", **{text}**" if ratio < 0.5 else f", {text}"
        cells.append(cell)
        going = {tool for tool in going if times[tool] * 10 < LONGEST}
    return [name, case.rival, *cells, *[""] * (len(sizes) - len(cells))]


def print_sweep(title, names, sizes, clock):
    header = "Work", "Rival", *(f"{n:,}" for n in sizes)
    print_table(title, (sweep(name, sizes, clock) for name in names), header)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the rows whose names hold one of these")
    parser.add_argument("--cpu", action="store_true", help="time the processor, on a busy machine")
    parser.add_argument("--most", type=float, default=SIZES[-1], help="the largest size")
    parser.add_argument("--engine", choices=("kernels", "numpy"))
    given = parser.parse_args()
    clock = time.process_time if given.cpu else time.perf_counter
    names = [name for name in CASES if any(word in name for word in given.words or [""])]
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # The rivals warn of small samples.
    if given.engine != "numpy":
        load_kernels()
        sizes = [n for n in SIZES if n <= given.most]
        print_sweep("The sweep, once the kernels are loaded", names, sizes, clock)
    if given.engine != "kernels":
        sizes = SIZES if given.engine else NUMPY_SIZES
        if not given.engine:
            names = [name for name in names if name == "fit" or name.startswith(COMPILED)]
        with compiling("never"):
            title = "The sweep before the kernels are loaded, or with no numba"
            print_sweep(title, names, [n for n in sizes if n <= given.most], clock)


if __name__ == "__main__":
    main()
