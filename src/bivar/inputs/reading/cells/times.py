"""Dates, times and durations in their usual spellings, as exact seconds."""

import re
from collections.abc import Sequence
from datetime import date

from bivar.core.notes import Note
from bivar.core.structs import value_struct
from bivar.core.variables import EPOCH, Clock
from bivar.inputs.reading.cells.numbers import CellError, Scaled

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_NAME = rf"(?P<name>{'|'.join(MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_PACKED = r"(?P<year>(?:1[89]|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])"
_DATES = (
    _PACKED,
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?{_YEAR}",
    rf"{_DAY}[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
    rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
    rf"(?P<year>\d{{4}})[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
    rf"{_NAME},?[-/ ]?(?P<year>\d{{4}})",
    rf"{_NAME}-(?P<short>(?P<year>\d\d))",
    r"(?P<year>[12]\d{3})[-/m](?P<month>0?[1-9]|1[0-2])",
    r"(?P<month>0?[1-9]|1[0-2])[-/](?P<year>[12]\d{3})",
    r"(?P<year>[12]\d{3})[-–/](?P<season>\d\d|[12]\d{3})",
    r"(?P<year>\d{4})[- ]?q(?P<quarter>[1-4])",
    r"q(?P<quarter>[1-4])[-/ ]?(?P<year>\d{4})",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_TIME = (
    r"(?P<hours>\d{1,6}):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d))?(?:[.,](?P<part>\d{1,18}))?"
    r"(?:\s?(?P<half>[ap])\.?m\.?)?"
)
_ZONE = r"(?: ?(?P<zone>z|utc|gmt|(?:utc|gmt)?[-+](?:[01]\d|2[0-3])(?::?[0-5]\d)?))?"
# Compiled on first use, by the cache of `re`: most files have no times.
_SPELLINGS = (
    *(rf"{_WEEKDAY}{spelling}(?:(?:t|,? +){_TIME}{_ZONE})?" for spelling in _DATES),
    rf"(?P<minus>-)?(?:(?P<days>\d{{1,6}}) days?,? )?{_TIME}",
)
_MIGHT_BE_TIME = re.compile(
    r"\d[-–/:]\d|\d\. ?\d\d?\. ?\d|\d[qm]\d|q[1-4]|[a-z]{3}\W{0,3}\d|^\d{8}$"
)


def split_time(cell: str) -> dict[str, str] | None:
    """The named parts of a cell that is written like a date, a time or a duration."""
    text = cell.lower()
    if len(text) < 64 and _MIGHT_BE_TIME.search(text):
        for spelling in _SPELLINGS:
            if match := re.fullmatch(spelling, text):
                parts = {name: part for name, part in match.groupdict().items() if part}
                return parts if "season" not in parts or is_season(text) else None
    return None


def is_season(cell: str) -> bool:
    """Whether a cell names two years running, as 2015-16 and 1999/2000 do."""
    match = re.fullmatch(r"([12]\d{3})[-–/](\d\d|\d{4})", cell)
    return bool(match and str(int(match[1]) + 1).endswith(match[2]))


def are_packed_dates(cells: Sequence[str]) -> bool:
    """Whether distinct cells are all like 20250314, and are too many to be so by chance."""
    return len(cells) > 2 and all(re.fullmatch(_PACKED, cell) for cell in cells)


@value_struct
class TimeStyle:
    """How one column writes its times."""

    clock: Clock
    day_first: bool | None = None
    notes: tuple[Note, ...] = ()
    settled: bool = True  # False while a later cell could change the reading.
    year_first: bool = False  # As in 24-03-11.
    last_year: int = 2068  # Years of two digits are this one and the 99 before it.
    short_is_minutes: bool = False  # Whether 51:00 is minutes and seconds.
    next_day_before: int = 0  # Clock times under so many seconds are past midnight.

    def read(self, cell: str) -> Scaled:
        """A cell in seconds: since 1970, unless it is a duration."""
        parts = split_time(cell)
        is_duration = self.clock.kind == "duration"
        if parts is None or "season" in parts or ("year" in parts) == is_duration:
            raise CellError("is not a time" if is_duration else "is not a date")
        if ("zone" in parts) != (self.clock.zone is not None):
            raise CellError("differs from the column's first time: only one has a time zone")
        seconds = count_seconds(parts, self.short_is_minutes)
        if is_duration:
            seconds += 86_400 * (seconds < self.next_day_before)
            seconds += 86_400 * int(parts.get("days", 0))
        elif seconds > 86_400:
            raise CellError("is not a time of day")
        else:
            seconds += 86_400 * (self._date(parts) - EPOCH.date()).days - find_offset(parts)
        part = parts.get("part", "")
        ticks = seconds * 10 ** len(part) + int(part or 0)
        return -ticks if "minus" in parts else ticks, -len(part)

    def _date(self, parts: dict[str, str]) -> date:
        if self.year_first and "first" in parts:
            parts = {"year": parts["first"], "month": parts["second"], "day": parts["year"]}
        year = int(parts["year"])
        if len(parts["year"]) == 2:
            year = self.last_year - (self.last_year - year) % 100
        day, month = int(parts.get("day", 1)), int(parts.get("month", 1))
        if "first" in parts:
            first, second = int(parts["first"]), int(parts["second"])
            day, month = (first, second) if self.day_first else (second, first)
        elif "name" in parts:
            month = MONTHS[parts["name"]]
        elif "quarter" in parts:
            month = 3 * int(parts["quarter"]) - 2
        try:
            return date(year, month, day)
        except ValueError:
            order = f" with the {'day' if self.day_first else 'month'} first" * ("first" in parts)
            raise CellError(f"is not a date{order}") from None


def count_seconds(parts: dict[str, str], short_is_minutes: bool = False) -> int:
    """Return the whole seconds of a time of day or a duration, without its days."""
    hours, minutes = int(parts.get("hours", 0)), int(parts.get("minutes", 0))
    if "seconds" not in parts and (short_is_minutes or "part" in parts):  # A stopwatch's 1:23.4.
        return 60 * hours + minutes
    if "half" in parts:
        hours = hours % 12 + 12 * (parts["half"] == "p")
    return 3600 * hours + 60 * minutes + int(parts.get("seconds", 0))


def find_offset(parts: dict[str, str]) -> int:
    """Seconds ahead of UTC."""
    zone = parts.get("zone", "")
    digits = re.sub(r"\D", "", zone).ljust(4, "0")
    return (-60 if "-" in zone else 60) * (60 * int(digits[:2]) + int(digits[2:]))
