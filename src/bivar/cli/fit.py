"""`bivar fit`."""

from typing import Annotated

import bivar
from bivar.cli import options
from bivar.cli.options import DATA, MODEL, option
from bivar.cli.output import Destination
from bivar.cli.source import source_table
from bivar.inputs.reading import read_value
from bivar.inputs.sources import read_options
from bivar.show import summary
from bivar.show.charts.terminal import terminal_plot
from bivar.show.numbers import DEFAULT_DIGITS


def fit(
    file: options.File = None,
    x: options.X = None,
    y: options.Y = None,
    xs: options.Xs = None,
    ys: options.Ys = None,
    weights: Annotated[str | None, option(DATA, "Inverse variances.", metavar="COL")] = None,
    predict: options.Predict = None,
    through_origin: Annotated[
        bool, option(MODEL, "Fix the intercept at 0.", "--through-origin")
    ] = False,
    level: options.Level = 0.95,
    alternative: options.Alternative = "two-sided",
    null_slope: Annotated[str, option(MODEL, "The slope to test against.", metavar="B")] = "0",
    per: Annotated[str, option(MODEL, "The unit that times count in.", metavar="UNIT")] = "day",
    divisor: options.Divisor = "n-1",
    format: options.Format = None,
    output: options.Output = None,
    digits: options.Digits = DEFAULT_DIGITS,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decimal: options.Decimal = None,
    day_first: options.DayFirst = None,
    missing: options.Missing = None,
) -> None:
    """Fit a straight line, and say what it means."""
    destination = Destination.of(format, output, digits, file)
    reading = read_options(
        sheet=sheet, header=header, decimal=decimal, day_first=day_first, missing=missing
    )
    table = source_table(file, xs, ys, reading)
    line = bivar.fit(
        x,
        y,
        data=table,
        weights=weights,
        through_origin=through_origin,
        level=level,
        alternative=alternative,
        null_slope=null_slope,
        per=per,
        divisor=divisor,
    )
    predicted = line.predict([read_value(text, reading) for text in predict or ()])
    picture = []
    if destination.is_terminal:
        rows = line.rows()
        picture = [terminal_plot(line, rows.dx, rows.dy)]
    destination.write(
        lambda: [
            *summary.summary(line, line.origin.reading, picture),
            *summary.predictions(line, predicted),
        ],
        lambda: line.to_dict() | {"predictions": predicted},
    )
