"""The one grammar of what people type in an option or a field: a number, a time or a list.

Text is parsed, and never evaluated.
"""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from bivar.core.errors import BivarError, quoted
from bivar.core.notes import Note, Option, Part
from bivar.core.reals import Real
from bivar.inputs.arrays import convert_rationals
from bivar.inputs.column import Column
from bivar.inputs.reading.cells.columns import ColumnReader, Place
from bivar.inputs.reading.cells.kinds import TEXT, TIME, classify_cell
from bivar.inputs.reading.cells.numbers import CellError, NumberStyle, UndecidedError, split_number
from bivar.inputs.reading.options import DEFAULTS, ReadOptions
from bivar.inputs.reading.text.aligned import split_words

Value: TypeAlias = Fraction | date | datetime | timedelta

LABELLED_LIST = re.compile(r"\s*([^\W\d][^:=<,;\t|]{0,60})(?::|=|<-)(.+)")

_LONGEST = 2_000  # Characters of one number.
_OPERATORS = str.maketrans("−–÷⁄", "--//")
_VULGAR = r"(?<![0-9])(?<![0-9] )[¼-¾⅐-⅞]"  # ½, but not the half of 2½.
_STARRED_POWER = r"(?<=10)(?:\^|\*\*)\(?([-+]?[0-9]+)\)?"
_ROOT = r"(?i)(?:(?P<factor>[0-9.,]+) ?[*×·]? ?)?(?:√|sqrt) ?(?P<inside>.+)"
_QUOTIENT = r"((?:[^/()]|\([^()]*\))+)/((?:[^/()]|\([^()]*\))+)"
_BRACKETED = r"(?s)(?:c?\(|[\[{])([^()]*[,; ][^()]*)[)\]}];?"
_FRACTION = re.compile(r"([-+−]?[0-9]+)/([1-9][0-9]{0,17})")
_NAMED_DATE = r"(?<=[A-Za-z.] \d),(?= \d{4})|(?<=[A-Za-z.] \d\d),(?= \d{4})"


class TypedNumber(NamedTuple):
    """A number as it was typed. `value.near` is a Fraction, exact unless there is a root."""

    value: Real
    slack: Fraction  # Half a unit of the last digit; 0 for a fraction or a root.
    has_places: bool = False  # Whether it has decimal places, and so may have been rounded.
    unit: str = ""  # Such as "%" or "kg". The value is the number before it: 62% is 62.


def list_readings(text: str, decimal: str | None = None) -> list[TypedNumber]:
    """Return each number that a text may mean, likeliest first; none if it is no number.

    >>> [float(one.value) for one in list_readings("1,234")], list_readings("abc")
    ([1234.0, 1.234], [])
    """
    if len(text) > _LONGEST:
        return []
    text = re.sub(_VULGAR, lambda one: f"({unicodedata.normalize('NFKD', one[0])})", text)
    text = re.sub(_STARRED_POWER, r"^\1", " ".join(text.translate(_OPERATORS).split()))
    marks = decimal or (".," if "," in text else ".")
    readings: dict[Real, TypedNumber] = {}
    for mark in marks:
        with suppress(CellError, ArithmeticError, RecursionError):
            number = _parse(text, mark)
            readings.setdefault(number.value, number)
    if decimal and not readings:  # 2.5 has one meaning, even where commas are the rule.
        return list_readings(text)
    return list(readings.values())


def read_number(text: str, name: Part = "The value", decimal: str | None = None) -> TypedNumber:
    """Return one number, such as 24.8, −96,49, 2,355,800, 3 × 10^8, 2/3, ½, 4/√3 or 62%.

    >>> read_number("-1,5").value.near, read_number("0.950").slack
    (Fraction(-3, 2), Fraction(1, 2000))
    """
    readings = list_readings(text, decimal)
    if not readings:
        raise BivarError(
            name,
            f" is {quoted(text)}, which is not a number. Write one such as 24.8 or 2/3.",
            code="bad_number",
        )
    if len(readings) > 1:
        raise BivarError(
            name,
            f" is {quoted(text)}, which could be {text.replace(',', '')} or "
            f"{text.replace(',', '.')}. Write it in one of those ways.",
            code="ambiguous_number",
        )
    return readings[0]


def read_value(text: str, options: ReadOptions = DEFAULTS) -> Value:
    """Return one typed number, exactly, or one time.

    >>> read_value("1.5e-3"), read_value("1 March 2025")
    (Fraction(3, 2000), datetime.date(2025, 3, 1))
    """
    text = text.strip()
    if classify_cell(text) != TIME:
        if not list_readings(text):
            raise BivarError(
                f"{quoted(text)} is not a number or a date. Write it like 2.5 or 2025-03-01."
            )
        return read_number(text, decimal=options.decimal).value.near
    try:
        style = ColumnReader("", options).style([text])
        digits, power = style.read(text)
    except (CellError, UndecidedError) as fault:
        advice = fault.args[1:] if isinstance(fault, UndecidedError) else (*fault.args, ".")
        raise BivarError(f"{quoted(text)} ", *advice) from None
    value = digits * Fraction(10) ** power
    return style.clock.time(value) if style.clock else value


def read_list(text: str, name: str | Option, options: ReadOptions = DEFAULTS) -> Column:
    """Return a typed list: between spaces, commas or semicolons, or one value a line.

    >>> read_list("1,5; 2; 3,25", "x").exact()
    [Fraction(3, 2), Fraction(2, 1), Fraction(13, 4)]
    >>> len(read_list("x: 1 2 3", "x"))
    3
    """
    labelled = LABELLED_LIST.fullmatch(text)
    cells = split_list(labelled[2] if labelled and labelled[1].strip().isalpha() else text, options)
    if not cells:
        raise BivarError(name, " has no values. Give them like this: 1 2.5 4")
    return read_cells(cells, str(name), options, lambda position: f"value {position + 1}")


def read_cells(cells: Sequence[str], name: str, options: ReadOptions, place: Place) -> Column:
    """Return typed cells as a column, in which 1/3 is an exact fraction."""
    parts = [_split_fraction(cell) for cell in cells]
    column = ColumnReader(name, options).read([top for top, _ in parts], place)
    if all(bottom == 1 for _, bottom in parts):
        return column
    rows = zip(column.exact(), parts, column.absent(), strict=True)
    values = [None if absent else top / bottom for top, (_, bottom), absent in rows]
    notes = (*column.notes, Note("fractions", "values such as 1/2 as fractions"))
    return replace(convert_rationals(values, name), notes=notes)


def split_list(text: str, options: ReadOptions = DEFAULTS) -> list[str]:
    """Return the values of a list. The strongest separator that it has divides it."""
    text = re.sub(_NAMED_DATE, "", text.strip())
    if bracketed := re.fullmatch(_BRACKETED, text):
        text = bracketed[1].strip()
    pieces = [piece.strip() for piece in re.split(r"\r\n|[;\t\n\r]", text.rstrip(",;"))]
    cells = []
    for piece in pieces:
        is_one = len(pieces) > 1 or classify_cell(piece) == TIME
        if is_one and classify_cell(piece) != TEXT and not re.search(r"\d \d{3}\b(?!,)", piece):
            cells.append(piece)
        else:
            cells += _split_line(piece.rstrip(","), options)
    return [cell.strip("\"'") for cell in cells] if text else []


def split_field(text: str, options: ReadOptions = DEFAULTS) -> list[str]:
    """Return the values in a field that often holds just one, so that 2,5 may be no list.

    >>> split_field("2,5"), split_field("2,5", ReadOptions(decimal=","))
    (['2', '5'], ['2,5'])
    """
    text = text.strip(" ;")
    if options.decimal == "," and re.fullmatch(r"[^\s,;]+,\d+", text):
        return [text]
    if re.fullmatch(r"\D?\d{1,3}(,\d{3})+(\.\d*)?", text):
        raise BivarError(
            f"{quoted(text)} could be one value or several. Leave out the commas, or put a space "
            "after each."
        )
    return [value for value in split_list(text, options) if value]


def _parse(text: str, decimal: str) -> TypedNumber:
    """A signed quotient of decimals and their roots."""
    text = text.strip()
    if not text.startswith("(") and (number := split_number(text)):
        # 12x is a slip, but 12 kg is a quantity.
        is_unit = not number.unit[:1].isalpha() or f" {number.unit[0]}" in text
        if is_unit and "sqrt" not in text:
            digits, power = NumberStyle(decimal, number.unit).read(text)
            last = Fraction(10) ** power
            return TypedNumber(Real(digits * last), last / 2, decimal in number.body, number.unit)
    if text.startswith(("-", "+")) and not text[1:].lstrip().startswith(("-", "+")):
        rest = _parse(text[1:], decimal)
        return rest._replace(value=-rest.value) if text[0] == "-" else rest
    if quotient := re.fullmatch(_QUOTIENT, text):
        top, bottom = (_parse_plain(side, decimal) for side in quotient.groups())
        return TypedNumber(top / bottom, Fraction(0))
    if root := re.fullmatch(_ROOT, text):
        factor = _parse_plain(root["factor"] or "1", decimal)
        return TypedNumber(factor * _parse_plain(root["inside"], decimal).root(), Fraction(0))
    if text.startswith("(") and text.endswith(")"):
        return _parse(text[1:-1], decimal)
    raise CellError("is not a number")


def _parse_plain(text: str, decimal: str) -> Real:
    number = _parse(text, decimal)
    if number.unit:
        raise CellError("is not a number")
    return number.value


def _split_fraction(cell: str) -> tuple[str, int]:
    """The top and bottom of a typed fraction such as 3/2. Anything else, as 3/2025, is over 1."""
    fraction = _FRACTION.fullmatch(cell)
    return (
        (fraction[1], int(fraction[2])) if fraction and classify_cell(cell) != TIME else (cell, 1)
    )


def _split_line(line: str, options: ReadOptions) -> list[str]:
    """Commas divide a line, unless spaces do and no comma is beside one: 1,5 2,5."""
    words = split_words(line)
    if "," in line and (len(words) == 1 or re.search(r", | ,", line)):
        spaced = re.split(r"\s*,\s+|\s+,", line)
        inner_marks = len(spaced) > 1 and options.decimal == ","
        grouped = len(spaced) > 1 and not re.search(r",(?!\s|\d{3}\b)", line)
        cells = spaced if inner_marks or grouped else line.split(",")
        return [cell.strip() for cell in cells]
    return words or [""]
