"""Presets that work a problem as a course's books do. They are kept in courses.toml."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

from bivar.core.errors import require_choice
from bivar.core.notes import Option
from bivar.core.structs import struct
from bivar.show import wording

CourseName = Literal["a-level", "ap", "ib", "openstax", "india", "pakistan"]


@struct
class Course:
    """A course's habits. The defaults are bivar's own."""

    title: str = ""
    notation: str = "a+bx"
    divisor: str | None = None
    formulas: Sequence[str] = ()
    test: str = "slope"
    also: Sequence[str] = ()
    strengths: Sequence[tuple[float, str]] = ()

    def describe_strength(self, r: float) -> str:
        """Put a correlation in the course's words.

        >>> find_course("ap").describe_strength(-0.79)
        'moderate negative'
        """
        if not self.strengths:
            return wording.strength(r)
        size = next(word for least, word in self.strengths if abs(r) >= least)
        if not r:
            return size
        return f"{size} {'positive' if r > 0 else 'negative'}"


@cache
def load_courses() -> dict[str, Course]:
    """Return the presets by name. They are read on first use, to keep the command quick."""
    import tomllib
    from importlib.resources import files

    presets = tomllib.loads(files(__package__).joinpath("courses.toml").read_text("utf-8"))
    return {name: Course(**preset) for name, preset in presets.items()}


def find_course(name: str | None) -> Course:
    """Return the course of this name, or bivar's own habits for None."""
    if name is None:
        return Course()
    require_choice(Option("course"), name, load_courses())
    return load_courses()[name]
