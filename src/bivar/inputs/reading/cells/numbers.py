"""Numbers as people write them: 1.5, 1,5, $1,131, (12.50), 4.7%, 1 234,5 kg, 3 × 10^8."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from bivar.core.errors import quoted
from bivar.core.notes import Note, Option
from bivar.core.structs import value_struct
from bivar.inputs.exact_numbers import MOST_DIGITS

Scaled: TypeAlias = tuple[int, int]  # Digits and a power of ten: 1.25 is (125, -2).

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫₱฿]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|Rs\.?|kr\.?|zł)"
_POINTED_CURRENCIES = ("$", "£", "¥", "₹")  # Which are written with a decimal point.
_FLAGS = "*#†‡"
_NUMBER = re.compile(
    rf"""(?P<open>\()?(?P<sign>[-+]?)\ ?(?:(?P<currency>{_CURRENCY})\ ?(?P<inner>[-+(]?)\ ?)?
    (?P<body>(?:[0-9]{{1,3}}(?:\ [0-9]{{3}})+|[0-9]+)(?:[.,'][0-9]+)*\.?|[.,][0-9]+)
    (?:(?:[eE]|D(?=[-+])|\ ?[x×*·]\ ?10\^)(?P<power>[-+]?[0-9]+))?
    (?P<close>[-)]?)\ ?
    (?P<unit>{_CURRENCY}|[%‰]|(?:[^\W\d_]|°)(?:[^\W\d_]|[°/·.%]|\^?-?[23](?![^/]))*)?
    (?P<shut>\)?)\ ?[{_FLAGS}]*""",
    re.VERBOSE,
)
_ACCOUNTS_ZERO = rf"{_CURRENCY} *-|- *{_CURRENCY}"
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:([., '])(?:[0-9]{2,3}\1)*[0-9]{3})")
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_RAISED_POWER = re.compile("(?<=10)(?=[⁻⁺⁰¹²³⁴-⁹])")
_EXPONENT = re.compile("(?<=[a-zA-Z^])[⁻⁺]?[⁰¹²³⁴-⁹]+")
_LOOKALIKES = str.maketrans("−–‐‑‒’", "-----'", "\u200b\u200e\u200f\ufeff")
PLAIN = re.compile(r"-?[0-9]{1,30}(?:[.,][0-9]{1,30})?")
OTHER_MARK = {".": ",", ",": "."}


class CellError(Exception):
    """Why a cell cannot be read, as the end of a sentence. The column adds where it is."""


class UndecidedError(Exception):
    """A column that can be read in two ways: a cell that shows it, and the question to ask."""

    @property
    def pattern(self) -> str:
        """What finds that cell, with any unit around it: 1:00, but not 11:00."""
        return f"(?:^|[^0-9]){re.escape(self.args[0])}"


class Stored(str):
    """A workbook's own number, whose point is a decimal point whatever the locale."""


class NumberParts(NamedTuple):
    """A number in its parts, before its points and commas have a meaning."""

    negative: bool
    body: str
    power: str
    unit: str


def split_number(cell: str) -> NumberParts | None:
    """The parts of a cell that is written like a number."""
    if not cell.isascii():
        cell = _RAISED_POWER.sub("^", cell)
        # The ² of 31² is a footnote's mark, not a digit. That of m² or of 10^² is a power.
        if any(unicodedata.category(one) == "No" for one in _EXPONENT.sub("", cell)):
            return None
        cell = unicodedata.normalize("NFKC", cell).translate(_LOOKALIKES)
    if cell.startswith(("'", '="')):  # How a spreadsheet keeps a number as text.
        cell = cell.strip("='\"")
    if "-" in cell and re.fullmatch(_ACCOUNTS_ZERO, cell):
        cell = cell.replace("-", "0").replace(" ", "")
    if not (match := _NUMBER.fullmatch(cell)):
        return None
    opening, sign, currency, inner, body, power, close, unit, shut = match.groups("")
    signs = opening + sign + inner + close + shut
    if signs not in ("", "+", "-", "()") or unit in ("e", "E"):
        return None
    if close == "-" and unit[:1].isalpha() and not _is_currency(unit):  # 14-Mar is not -14.
        return None
    return NumberParts(signs in ("-", "()"), body, power, currency + unit)


@value_struct
class NumberStyle:
    """How one column writes its numbers."""

    decimal: str = "."
    unit: str = ""
    notes: tuple[Note, ...] = ()
    settled: bool = True  # False while a later cell could change the reading.
    clock = None

    def read(self, cell: str) -> Scaled:
        """A cell's exact value.

        >>> NumberStyle(",", "€").read("−1.234,50 €")
        (-123450, -2)
        """
        decimal = "." if type(cell) is Stored else self.decimal
        if not self.unit and OTHER_MARK[decimal] not in cell and PLAIN.fullmatch(cell):
            whole, _, places = cell.partition(decimal)
            return int(whole + places), -len(places)
        if not (number := split_number(cell)):
            infinite = cell.lstrip("+-−").casefold() in ("inf", "infinity", "∞")
            raise CellError("is infinite" if infinite else "is not a number")
        whole, _, places = number.body.partition(decimal)
        if grouped := _GROUPED.fullmatch(whole):
            whole = whole.replace(grouped[1], "")
        if not (whole + places).isdigit():
            if _find_mark(number.body) != OTHER_MARK[decimal]:
                raise CellError("is not a number")
            mark = "point" if decimal == "." else "comma"
            raise CellError(
                f"does not have the decimal {mark} that the column has (see ",
                Option("decimal"),
                ")",
            )
        value = _scale_digits(whole + places, number.power or "0", len(places))
        self._require_unit(number.unit, is_zero=not value[0])
        return (-value[0], value[1]) if number.negative else value

    def _require_unit(self, unit: str, is_zero: bool) -> None:
        if normalise_unit(unit) == normalise_unit(self.unit):
            return
        if not self.unit:
            raise CellError("is not a number")
        # Accounts often show the currency on their first row alone.
        if unit or not (is_zero or _is_currency(self.unit)):
            raise CellError(f"is not in {quoted(self.unit)}, as the rest of the column is")


def find_number_style(
    cells: Sequence[str], decimal: str | None, separator: str, others: Callable[[], set[str]]
) -> NumberStyle:
    """The style of a column, from all of its cells.

    `others` gives the decimal marks of the other columns, for one that shows none of its own.
    """
    numbers = [
        number for cell in cells if not PLAIN.fullmatch(cell) and (number := split_number(cell))
    ]
    units = Counter(number.unit for number in map(split_number, cells[:100]) if number)
    currencies = filter(_is_currency, dict.fromkeys(number.unit for number in numbers))
    unit = next(currencies, max(units, key=units.__getitem__, default=""))

    typed = [cell for cell in cells if type(cell) is not Stored]
    decimal = decimal or find_decimal_mark(typed)
    settled = decimal is not None
    if decimal is None:
        bodies = [cell.lstrip("-") for cell in typed if PLAIN.fullmatch(cell)]
        bodies += [number.body for number in numbers]
        stored = [cell.lstrip("-").partition(".")[0] for cell in cells if type(cell) is Stored]
        decimal = _find_likely_decimal(bodies, stored, unit, separator, others)
        # So many points, in a file of commas, with no whole number among them.
        settled = decimal == "." and separator == "," and sum("." in one for one in bodies) > 100

    notes = []
    if decimal == ",":
        notes.append(Note("decimal_comma", "decimal commas"))
    thousands = OTHER_MARK[decimal or "."]
    if any(thousands in cell and split_number(cell) for cell in typed):
        notes.append(Note("thousands", f"{quoted(thousands)} between thousands", mark=thousands))
    if unit:
        notes.append(Note("unit", f"numbers in {quoted(unit)}", unit=unit))
    return NumberStyle(decimal or ".", unit, tuple(notes), settled)


def note_flags(cells: Iterable[str]) -> tuple[Note, ...]:
    """A note for each mark, such as that of an estimate, that follows some of these numbers."""
    flags = {cell[-1]: None for cell in cells if cell[-1:] in _FLAGS and split_number(cell)}
    return tuple(Note("flag", f"the mark {quoted(flag)} after numbers ignored") for flag in flags)


def find_decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first cell that can be read in only one way."""
    numbers = (
        split_number(cell) for cell in cells if not cell.isascii() or "." in cell or "," in cell
    )
    return next(filter(None, (_find_mark(number.body) for number in numbers if number)), None)


def _find_mark(body: str) -> str | None:
    last = body[max(body.rfind("."), body.rfind(","))]
    if last not in OTHER_MARK or _EITHER_WAY.fullmatch(body):
        return None
    if body.count(last) == 1:
        return last
    return OTHER_MARK[last] if _GROUPED.fullmatch(body) else None


def _find_likely_decimal(
    bodies: Sequence[str],
    stored: Sequence[str],
    unit: str,
    separator: str,
    others: Callable[[], set[str]],
) -> str | None:
    """The decimal mark of a column whose only marks are like those of 1,234 and 1.234.

    `stored` are the whole parts of a workbook's own numbers in the column.
    """
    doubtful = [body for body in bodies if _EITHER_WAY.fullmatch(body)]
    if not doubtful:
        return None
    example = doubtful[0]
    mark = example[-4]
    if all(body[-4] == mark for body in doubtful):
        least = min(int(body[:-4]) for body in doubtful)
        wholes = (float(body) for body in (*bodies, *stored) if body.isdigit())
        largest = max(wholes, default=0)
        # Beside 757, the mark in 1,131 is likelier to be between thousands; not so in 98,125.
        looks_grouped = largest >= 100 and largest > 30 * least
        # Whatever writes 35.200 with its zeros would not write 880 without them.
        has_zeros = not stored and any(body.endswith("0") for body in doubtful)
        has_zeros &= largest >= (100 if separator == "," else 10)
        may_be_grouped = has_zeros or (largest >= 100 and largest > 5 * least)
        may_be_grouped |= (
            separator != "," and _is_currency(unit) and unit not in _POINTED_CURRENCIES
        )
        if mark == "," and separator != ";" and unit in _POINTED_CURRENCIES:
            return "."
        if mark == "." and separator == "," and not may_be_grouped:
            return "."
        if len(shown := others()) == 1:
            if not (looks_grouped and shown == {mark} and (mark == "," or stored)):
                return min(shown)
        elif separator != ";" and (looks_grouped if mark == "," else not may_be_grouped):
            return "."
    raise UndecidedError(
        example,
        f"could be {example.replace(mark, '')} or {example.replace(mark, '.')}, and no other cell "
        "settles it. Say which mark is the decimal one, with ",
        Option("decimal", "."),
        " or ",
        Option("decimal", ","),
    )


def _scale_digits(digits: str, power: str, places: int) -> Scaled:
    if len(digits) > MOST_DIGITS:
        raise CellError(f"has more than {MOST_DIGITS:,} digits")
    if not (value := int(digits)):
        return 0, -places
    if len(power) > 9 or float(f"{digits}e{int(power) - places}") in (0, math.inf):
        raise CellError("is outside the range of sizes from 1e-323 to 1e308")
    return value, int(power) - places


def _is_currency(unit: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, unit))


def normalise_unit(unit: str) -> str:
    """Return one spelling of "day" and "Days". Short units differ by case and by an s: m, M, ms."""
    unit = unit.casefold() if len(unit) > 3 and unit.isalpha() else unit
    return unit.removesuffix("s") if len(unit) > 2 and unit.isalpha() else unit
