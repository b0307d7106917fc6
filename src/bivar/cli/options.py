"""Arguments that several subcommands share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(panel: str, help: str, *names: str, metavar: str = " ") -> Any:
    """An option in one of the help's panels. A switch has no metavar."""
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel)


DATA, MODEL, WORKING, OUTPUT, READING = "Data", "Model", "Working", "Output", "Reading a file"

File = Annotated[
    str | None,
    typer.Argument(
        metavar="FILE",
        help="CSV, text, workbook or Parquet; a quoted glob; or - for standard input.",
    ),
]
X = Annotated[
    str | None, option(DATA, "x: a name, or a position from 1.", "-x", "--x", metavar="COL")
]
Y = Annotated[
    str | None, option(DATA, "y: a name, or a position from 1.", "-y", "--y", metavar="COL")
]
Xs = Annotated[str | None, option(DATA, 'The x values, as "1 2 3".', metavar="LIST")]
Ys = Annotated[str | None, option(DATA, "The y values.", metavar="LIST")]

Level = Annotated[float, option(MODEL, "The level of every interval.", metavar="P")]
Alternative = Annotated[str, option(MODEL, "The test's side.", metavar="two-sided|less|greater")]
NullSlope = Annotated[str, option(MODEL, "The slope to test against.", metavar="B")]
ThroughOrigin = Annotated[bool, option(MODEL, "Fix the intercept at 0.", "--through-origin")]
Divisor = Annotated[str, option(MODEL, "Of variances and the covariance.", metavar="n-1|n")]
Predict = Annotated[list[str] | None, option(MODEL, "Predict y here. Repeatable.", metavar="X")]

Notation = Annotated[str | None, option(WORKING, "The line's letters.", metavar="a+bx|b+mx|b0+b1x")]
Carry = Annotated[int | None, option(WORKING, "Carry so many digits, as a book does.", metavar="N")]
OriginX = Annotated[str | None, option(WORKING, "Coding: u = (x − this) / scale.", metavar="P")]
ScaleX = Annotated[str | None, option(WORKING, "Coding: the unit of u.", metavar="H")]
OriginY = Annotated[str | None, option(WORKING, "Coding: v = (y − this) / scale.", metavar="Q")]
ScaleY = Annotated[str | None, option(WORKING, "Coding: the unit of v.", metavar="K")]

Format = Annotated[
    str | None,
    option(OUTPUT, "text, json, csv, parquet, markdown, html or latex.", metavar="FORMAT"),
]
DocumentFormat = Annotated[
    str | None, option(OUTPUT, "text, json, markdown, html or latex.", metavar="FORMAT")
]
Output = Annotated[
    Path | None,
    option(OUTPUT, "Write here, in the extension's format.", "-o", "--output", metavar="FILE"),
]
Plot = Annotated[
    Path | None, option(OUTPUT, "Draw a figure: .svg, .png, .pdf or .html.", metavar="FILE")
]
Digits = Annotated[int, option(OUTPUT, "Significant digits shown.", metavar="N")]

Sheet = Annotated[str | None, option(READING, "A sheet's name or position.", metavar="NAME")]
Header = Annotated[
    int | None, option(READING, "The line of the column names; 0 for none.", metavar="LINE")
]
Decimal = Annotated[str | None, option(READING, "The decimal mark.", metavar=".|,")]
DayFirst = Annotated[
    bool | None, option(READING, "How to read 03/04/2025.", "--day-first/--month-first")
]
Missing = Annotated[
    list[str] | None,
    option(READING, "Another marker of a missing value. Repeatable.", metavar="TEXT"),
]
