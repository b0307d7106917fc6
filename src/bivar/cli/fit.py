"""`bivar fit`: which kind of fit was asked for."""

import inspect
from typing import Any, get_type_hints

from bivar.cli import line
from bivar.cli.output import Destination
from bivar.cli.request import Request
from bivar.cli.source import source_table, watched


def fit(**arguments: Any) -> None:
    """Fit a straight line, say what it means, and check that a line is right."""
    request = Request(**arguments)
    request.require("window", "time")
    request.require("plot", "plot_kind")
    request.require("inverse", "inverse_weight")
    request.require("line", "variance_ratio")
    if request.window is None:
        request.require("by", "min_n", "statistics")
    destination = Destination.of(
        request.format, request.output, request.digits, request.file, plot=request.plot
    )
    run = line.run
    if kinds := [name for name in ("window", "by", "form", "line") if name in request.given]:
        from bivar.cli.others import BY_OPTION  # Not on the usual path, to keep start-up short.

        run = BY_OPTION[kinds[0]]
    table = source_table(request.file, request.xs, request.ys, request.reading)
    with watched(table):
        run(request, table, destination)


# Typer reads the arguments from the signature, which is the Request's.
fit.__signature__ = inspect.signature(Request)  # type: ignore[attr-defined]
fit.__annotations__ = get_type_hints(Request, include_extras=True)
