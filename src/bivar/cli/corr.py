"""`bivar corr`."""

from pathlib import Path
from typing import Annotated

from bivar.api.correlate import Correlation, correlate
from bivar.api.matrix import CorrelationMatrix, correlate_all
from bivar.cli import options
from bivar.cli.options import DATA, MODEL, OUTPUT, option
from bivar.cli.output import Destination
from bivar.cli.source import source_table
from bivar.cli.tables import write_table
from bivar.core.errors import BivarError
from bivar.inputs.sources import read_options
from bivar.show.charts.chart import chart_format
from bivar.show.document import FORMATS
from bivar.show.numbers import DEFAULT_DIGITS
from bivar.show.saving import require_writable

Method = Annotated[str, option(MODEL, "The coefficient.", metavar="pearson|spearman|kendall")]
Control = Annotated[str | None, option(DATA, "A third variable to control for.", metavar="COL")]
Columns = Annotated[
    list[str] | None, option(DATA, "One of the matrix's. Repeatable.", "--column", metavar="COL")
]
Exact = Annotated[bool, option(MODEL, "An exact p for a small sample of ranks.")]
Permutations = Annotated[int | None, option(MODEL, "Add a permutation test.", metavar="N")]
Bootstrap = Annotated[int | None, option(MODEL, "Add a bootstrap interval.", metavar="N")]
Seed = Annotated[int, option(MODEL, "The seed of those resamples.", metavar="N")]
Square = Annotated[bool, option(OUTPUT, "The matrix as a square of r alone.", "--square")]


def corr(
    file: options.File = None,
    x: options.X = None,
    y: options.Y = None,
    xs: options.Xs = None,
    ys: options.Ys = None,
    control: Control = None,
    columns: Columns = None,
    method: Method = "pearson",
    level: options.Level = 0.95,
    alternative: options.Alternative = "two-sided",
    exact: Exact = True,
    permutations: Permutations = None,
    bootstrap: Bootstrap = None,
    seed: Seed = 0,
    square: Square = False,
    format: options.Format = None,
    output: options.Output = None,
    plot: options.Plot = None,
    digits: options.Digits = DEFAULT_DIGITS,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    day_first: options.DayFirst = None,
    missing: options.Missing = None,
) -> None:
    """Correlate two columns or, if none are named, every pair of them."""
    destination = Destination.of(format, output, digits, file)
    _require_plottable(plot, destination)
    of_pair = any(one is not None for one in (x, y, control, permutations, bootstrap))
    if of_pair and (square or columns):
        raise BivarError(
            "--square and --column are for the matrix; -x, -y, --control, --permutations and "
            "--bootstrap are for one pair. Use one set or the other."
        )
    reading = read_options(
        sheet=sheet, header=header, decimal=decimal, day_first=day_first, missing=missing
    )
    table = source_table(file, xs, ys, reading)
    # A person is better served by one pair's summary; a program, by the same shape every time.
    lone = file is None or (destination.format in FORMATS and len(table.numeric_names()) == 2)
    result: Correlation | CorrelationMatrix
    if of_pair or (lone and not (square or columns)):
        result = correlate(
            x, y, data=table, method=method, control=control, level=level, alternative=alternative,
            exact=exact, permutations=permutations, bootstrap=bootstrap, seed=seed,
        )  # fmt: skip
    else:
        result = correlate_all(
            table, columns=columns, method=method, level=level, alternative=alternative, exact=exact
        )
    if plot is not None:
        result.plot().save(plot)
    if isinstance(result, CorrelationMatrix) and square:
        write_table(destination, result.square())
    elif destination.format in FORMATS:
        destination.write_document(result.summary().blocks)
    elif isinstance(result, Correlation) and destination.format == "json":
        destination.write(list, result.to_dict)
    else:
        write_table(destination, result.table())


def _require_plottable(plot: Path | None, destination: Destination) -> None:
    if plot is not None:
        chart_format(plot)
        require_writable(plot, destination.inputs)
        if destination.path and plot.resolve() == destination.path.resolve():
            raise BivarError("--plot and -o name the same file. Give each its own.")
