"""The `bivar` command and its subcommands."""

import io
import sys
from typing import Annotated

import typer

import bivar
from bivar.cli.app import app as serve
from bivar.cli.corr import corr
from bivar.cli.fit import fit
from bivar.cli.solve import solve
from bivar.show.escaping import printable

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (fit, corr, solve):
    app.command(no_args_is_help=True)(command)
app.command("app")(serve)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"bivar {bivar.__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """The relation between two variables: simple linear regression and correlation."""


def run() -> None:
    """Run the command. Bad input ends with one message and exit code 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="bivar")
    except bivar.BivarError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
