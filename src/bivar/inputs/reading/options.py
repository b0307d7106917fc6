"""What the user may settle about how a file is read."""

from numbers import Integral

from bivar.core.errors import BivarError, quoted
from bivar.core.notes import Option
from bivar.core.structs import struct
from bivar.inputs.exact_numbers import is_many


@struct
class ReadOptions:
    """Each is worked out from the file unless it is given."""

    sheet: str | int | None = None  # A name, or a position from 1.
    decimal: str | None = None  # "." or ",".
    day_first: bool | None = None  # Whether 03/04/2025 is 3 April.
    missing: tuple[str, ...] = ()  # More markers of a missing value.
    header: int | None = None  # The line or row of the column names; 0 if there is none.
    keep: tuple[int, ...] = ()  # Rows to fit, though the reader would set them aside.
    table: int | None = None  # Which of several tables in a file or sheet, from 1.
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise BivarError(
                Option("decimal"), f" is {quoted(self.decimal)}; it must be '.' or ','."
            )
        if self.header is not None and not (isinstance(self.header, int) and self.header >= 0):
            raise BivarError(
                Option("header"),
                f" is {quoted(self.header)}; give the number of the line that holds the "
                "column names, or 0 if there is none.",
            )
        if self.table is not None and not _counts_from_1(self.table):
            raise BivarError(Option("table"), f" is {quoted(self.table)}; give a position from 1.")
        kept = tuple(self.keep) if is_many(self.keep) else (self.keep,)
        if not all(map(_counts_from_1, kept)):
            raise BivarError(Option("keep"), f" is {quoted(self.keep)}; give the numbers of rows.")
        object.__setattr__(self, "keep", kept)
        if self.encoding is not None:
            _require_encoding(self.encoding)
        markers = self.missing if is_many(self.missing) else [self.missing]
        object.__setattr__(self, "missing", tuple(str(marker).strip() for marker in markers))


def _counts_from_1(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) > 0


def _require_encoding(name: str) -> None:
    try:
        "x".encode(name)
    except (LookupError, TypeError, ValueError):
        raise BivarError(
            Option("encoding"),
            f" is {quoted(name)}, which is not known. Give one such as utf-8, cp1250 or shift-jis.",
        ) from None


DEFAULTS = ReadOptions()
