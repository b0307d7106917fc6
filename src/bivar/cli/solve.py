"""`bivar solve`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from bivar.api import solve as api
from bivar.cli import options
from bivar.cli.options import MODEL, WORKING, option
from bivar.cli.output import Destination
from bivar.core.errors import BivarError, quoted
from bivar.show.blocks import Block, Heading
from bivar.show.numbers import DEFAULT_DIGITS
from bivar.teach.options import NOTATIONS

GIVEN = "Given"

Lines = Annotated[
    list[str] | None,
    option(GIVEN, 'A regression line, as "8x - 10y + 66 = 0". Up to two.', metavar="EQUATION"),
]
Replace = Annotated[
    list[str] | None,
    option(GIVEN, "A miscopied pair, then the right one. Repeatable.", metavar="X,Y=X,Y"),
]
Add = Annotated[list[str] | None, option(GIVEN, "A pair to put in. Repeatable.", metavar="X,Y")]
Remove = Annotated[
    list[str] | None, option(GIVEN, "A pair to take out. Repeatable.", metavar="X,Y")
]


def solve(
    givens: Annotated[
        list[str] | None,
        typer.Argument(help=f"NAME=VALUE, of: {', '.join(api.GIVENS)}.", show_default=False),
    ] = None,
    line: Lines = None,
    replace: Replace = None,
    add: Add = None,
    remove: Remove = None,
    predict: options.Predict = None,
    predict_x: Annotated[
        list[str] | None, option(MODEL, "Predict x at this y. Repeatable.", metavar="Y")
    ] = None,
    divisor: options.Divisor = "n-1",
    level: options.Level = 0.95,
    alternative: options.Alternative = "two-sided",
    null_slope: Annotated[str, option(MODEL, "The slope to test against.", metavar="B")] = "0",
    steps: Annotated[bool, option(WORKING, "Show the working.", "--steps/--no-steps")] = True,
    notation: options.Notation = None,
    carry: options.Carry = None,
    origin_x: options.OriginX = None,
    scale_x: options.ScaleX = None,
    origin_y: options.OriginY = None,
    scale_y: options.ScaleY = None,
    format: options.Format = None,
    output: options.Output = None,
    digits: options.Digits = DEFAULT_DIGITS,
) -> None:
    """Solve a problem that gives sums, means, SDs, r or equations, and show the working."""
    destination = Destination.of(format, output, digits)
    solution = api.solve(
        line=line,
        replace=replace,
        add=add,
        remove=remove,
        predict=predict,
        predict_x=predict_x,
        origin_x=origin_x,
        scale_x=scale_x,
        origin_y=origin_y,
        scale_y=scale_y,
        divisor=divisor,
        level=level,
        alternative=alternative,
        null_slope=null_slope,
        notation=notation or NOTATIONS[0],
        digits=digits,
        carry=carry,
        **by_name(givens or ()),
    )

    def blocks() -> list[Block]:
        working = [Heading("Worked solution", 1), *solution.steps().blocks] if steps else []
        return [*working, *solution.summary().blocks]

    destination.write(blocks, solution.to_dict)


def by_name(arguments: Sequence[str]) -> dict[str, str]:
    givens: dict[str, str] = {}
    for argument in arguments:
        name, _, value = (part.strip() for part in argument.partition("="))
        name = name.lower().replace("-", "_")
        if name in ("x", "y", "ŷ") or not name.isidentifier():
            raise BivarError(
                f"{quoted(argument)} is not NAME=VALUE. Write a given as n=8, with no spaces, and "
                'an equation as --line "y = 2 + 3x".'
            )
        if name in (api.solve.__kwdefaults__ or ()):
            raise BivarError(f"{name} is an option. Write it as --{name.replace('_', '-')} VALUE.")
        if not value:
            raise BivarError(
                f"{quoted(argument)} has no value. Write a given as n=8, with no spaces."
            )
        if givens.setdefault(name, value) != value:
            raise BivarError(f"{name} is given twice, with different values. Leave one out.")
    return givens
