"""What a column of numbers stands for: its name and, for times, its clock."""

from datetime import UTC, date, datetime, timedelta, tzinfo
from fractions import Fraction
from typing import Literal, TypeAlias

from bivar.core.arithmetic import Exact, quotient
from bivar.core.errors import BivarError
from bivar.core.structs import value_struct

_DAY = 86_400
_YEAR = Fraction(36_525, 100) * _DAY

SECONDS_PER = {
    "nanosecond": Fraction(1, 10**9),
    "microsecond": Fraction(1, 10**6),
    "millisecond": Fraction(1, 10**3),
    "second": Fraction(1),
    "minute": Fraction(60),
    "hour": Fraction(3600),
    "day": Fraction(_DAY),
    "week": Fraction(7 * _DAY),
    "month": _YEAR / 12,
    "year": _YEAR,
    "decade": 10 * _YEAR,
    "century": 100 * _YEAR,
}
YEARS_PER = {"decade": 10, "century": 100}  # The units that plain calendar years can count in.
Per: TypeAlias = Literal[
    "nanosecond", "microsecond", "millisecond", "second", "minute", "hour", "day", "week", "month",
    "year", "decade", "century",
]  # fmt: skip
EPOCH = datetime(1970, 1, 1)


@value_struct
class Clock:
    """How times became numbers: as a count of `per`, since 1970-01-01 unless they are durations.

    Times with a zone count from 1970-01-01 UTC, and are shown in their zone.
    """

    kind: Literal["date", "datetime", "duration"]
    zone: tzinfo | None = None
    per: str = "second"
    year_days: int | None = None  # Of a model's calendar, whose dates are stretched to real years.

    def seconds_in(self, per: str | None = None) -> Fraction:
        """Return the real seconds that one of its units, or of another unit, stands for."""
        seconds = SECONDS_PER[per or self.per]
        if self.year_days and seconds < SECONDS_PER["month"]:
            return seconds * _YEAR / (self.year_days * _DAY)
        return seconds

    def time(self, number: Exact | float) -> date | datetime | timedelta:
        """The time that a number stands for, to the microsecond."""
        try:
            span = timedelta(microseconds=round(Fraction(number) * self.seconds_in() * 10**6))
            if self.kind == "duration":
                return span
            moment = EPOCH + span
            if self.zone:
                return moment.replace(tzinfo=UTC).astimezone(self.zone)
        except OverflowError:
            raise BivarError("That time is outside the years 1 to 9999.") from None
        return moment.date() if self.kind == "date" and not span % timedelta(days=1) else moment


@value_struct
class Variable:
    """One of the two variables, without its values."""

    name: str
    clock: Clock | None = None
    per: str | None = None  # Of plain calendar years, that are counted in decades or centuries.

    @property
    def time_unit(self) -> str | None:
        """The unit of time that the numbers count, if they count one."""
        return self.clock.per if self.clock else self.per

    def value(self, number: Exact | float) -> float | date | datetime | timedelta:
        """A number as the user knows it: a time where the variable has a clock."""
        if self.clock:
            return self.clock.time(number)
        return float(quotient(Fraction(number) * (YEARS_PER[self.per] if self.per else 1)))

    @property
    def measure(self) -> str:
        """What the variable's numbers count, as it stands in an equation."""
        if self.clock is None:
            return f"({self.name} / {YEARS_PER[self.per]})" if self.per else self.name
        if self.clock.kind == "duration":
            return f"({self.name} in {pluralise(self.clock.per)})"
        return f"({self.name} in {pluralise(self.clock.per)} since 1970-01-01)"


def pluralise(unit: str) -> str:
    """Return the plural of a unit of time."""
    return "centuries" if unit == "century" else f"{unit}s"
