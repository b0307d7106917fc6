"""The data sets of the picker."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def examples() -> dict[str, dict[str, str]]:
    """By name, each with a title, a credit and its text, and any columns to start with."""
    return tomllib.loads(files(__package__).joinpath("examples.toml").read_text("utf-8"))
