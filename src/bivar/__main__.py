"""`python -m bivar`."""

from bivar.cli.main import run

run()
