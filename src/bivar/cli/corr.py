"""`bivar corr`."""

from typing import Annotated, Any

from bivar.api.correlate import Correlation, correlate
from bivar.api.matrix import CorrelationMatrix, correlate_all
from bivar.cli import options
from bivar.cli.options import DATA, MODEL, OUTPUT, option
from bivar.cli.output import Destination
from bivar.cli.source import source_table, watched
from bivar.cli.tables import write_table
from bivar.core.errors import BivarError
from bivar.inputs.sources import read_options
from bivar.show.charts.correlation import MOST_COLUMNS
from bivar.show.document import FORMATS
from bivar.show.numbers import DEFAULT_DIGITS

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
    destination = Destination.of(format, output, digits, file, plot=plot)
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
    settings: dict[str, Any] = {"method": method, "level": level, "alternative": alternative}
    with watched(table):
        if of_pair or not (square or columns or len(table.numeric_names()) > 2):
            settings |= {"permutations": permutations, "bootstrap": bootstrap, "seed": seed}
            found = correlate(x, y, data=table, control=control, exact=exact, **settings)
            _write_pair(found, destination)
        else:
            matrix = correlate_all(table, columns=columns, exact=exact, **settings)
            _write_matrix(matrix, destination, square)


def _write_pair(found: Correlation, destination: Destination) -> None:
    if destination.format in (*FORMATS, "json"):
        destination.show(found.summary, found.to_dict, found.plot)
    else:
        destination.draw(found.plot)
        write_table(destination, found.table())


def _write_matrix(matrix: CorrelationMatrix, destination: Destination, square: bool) -> None:
    if square or destination.format not in FORMATS:
        destination.draw(matrix.plot)
        write_table(destination, matrix.square() if square else matrix.table())
    elif destination.plot or len(matrix.names) <= MOST_COLUMNS:
        destination.show(matrix.summary, matrix.to_dict, matrix.plot)
    else:  # Too many columns for the heat map that a document would hold.
        destination.write_document(matrix.summary().blocks)
