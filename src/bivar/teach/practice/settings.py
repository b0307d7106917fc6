"""What a problem's data are about."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

X_STEPS, Y_STEPS = 16, 40


@dataclass(frozen=True)
class Measure:
    """A variable, whose plausible values run from `low` to `high` in so many whole steps."""

    steps: int
    name: str
    unit: str
    low: int
    high: int
    one: str = ""  # The unit in the singular, where that differs.

    @property
    def step(self) -> int:
        """The gap between neighbouring values."""
        return (self.high - self.low) // self.steps

    @property
    def label(self) -> str:
        """As on an axis."""
        return f"{self.name[0].upper()}{self.name[1:]} ({self.unit})"

    def at(self, steps: int) -> int:
        """The value so many steps above the lowest."""
        return self.low + steps * self.step


@dataclass(frozen=True)
class Setting:
    """`cases` are what was measured, in the plural. `rising` says whether y rises with x."""

    title: str
    cases: str
    rising: bool
    x: Measure
    y: Measure

    @property
    def wants_coding(self) -> bool:
        """Whether its numbers are too large to work with as they are."""
        return self.x.step > 1


@cache
def settings() -> tuple[Setting, ...]:
    """Every setting, in the file's order."""
    entries = tomllib.loads(files(__package__).joinpath("settings.toml").read_text("utf-8"))
    return tuple(
        Setting(**one | {"x": Measure(X_STEPS, **one["x"]), "y": Measure(Y_STEPS, **one["y"])})
        for one in entries["setting"]
    )
