"""What the user may settle about how a file is read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """Each is worked out from the file unless it is given."""

    sheet: str | int | None = None  # A name, or a position from 1.
    decimal: str | None = None  # "." or ",".
    day_first: bool | None = None  # Whether 03/04/2025 is 3 April.
    missing: tuple[str, ...] = ()  # More markers of a missing value.


DEFAULTS = ReadOptions()
