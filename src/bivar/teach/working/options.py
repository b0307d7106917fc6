"""What a user can ask of a worked solution."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, Literal, TypedDict, get_args

from bivar.core.errors import BivarError, quoted, require_choice, suggestion
from bivar.core.notes import Option
from bivar.core.structs import struct
from bivar.inputs.exact_numbers import is_many
from bivar.show.numbers import DEFAULT_DIGITS, require_digits
from bivar.teach.working.courses import Course, find_course

PARTS = {
    "table": "The table",
    "means": "The means",
    "variances": "Variances and the covariance",
    "normal-equations": "The normal equations",
    "line": "The line",
    "r": "The correlation",
    "z-scores": "The correlation from z-scores",
    "both-lines": "Both regression lines",
    "residuals": "Fitted values and residuals",
    "outliers": "Outliers, by the 2s rule",
    "variation": "Explained and unexplained variation",
    "test": "The test of the slope",
    "interval": "The interval of the slope",
    "predictions": "Predictions",
}
DEFAULT_PARTS = ("table", "line", "r", "test")
METHODS = ("sums", "deviations", "coding")
Notation = Literal["a+bx", "b+mx", "b0+b1x", "ax+b"]
NOTATIONS: tuple[str, ...] = get_args(Notation)
MAX_REPEATS = 200  # Of predictions, or of corrected pairs: each is worked in full.


class StepOptions(TypedDict, total=False):
    """The keywords of `fit.steps`. None is the same as leaving one out."""

    parts: str | Iterable[str] | None  # Names from PARTS, or "all".
    course: str | None  # A preset of formulas, notation, divisor and words for strength.
    method: str | None
    notation: str | None
    letters: str | None  # Of the two variables, as "tw".
    divisor: str | None
    digits: int | None
    carry: int | None
    predict: Any
    origin_x: Any  # Coding: u = (x − origin_x) / scale_x, and v likewise from y.
    scale_x: Any
    origin_y: Any
    scale_y: Any


@struct
class Style:
    """All that decides how the working is written."""

    notation: str = NOTATIONS[0]
    digits: int = DEFAULT_DIGITS
    carry: int | None = None
    course: str | None = None

    @classmethod
    def of(
        cls,
        notation: str | None = None,
        digits: int | None = None,
        carry: int | None = None,
        course: str | None = None,
    ) -> "Style":
        """Build a style from options. None takes the course's choice, or else the default."""
        if notation is None:
            notation = find_course(course).notation
        return cls(notation, DEFAULT_DIGITS if digits is None else digits, carry, course)

    @property
    def habits(self) -> Course:
        """The course's formulas, divisor, test and words for strength."""
        return find_course(self.course)

    def __post_init__(self) -> None:
        find_course(self.course)
        require_choice(Option("notation"), self.notation, NOTATIONS)
        require_digits(self.digits, "digits")
        if self.carry is not None:
            require_digits(self.carry, "carry")


def read_style(options: StepOptions) -> Style:
    """Refuse an option that is not one of `steps`, and return the style that they ask for."""
    known = StepOptions.__annotations__
    for name in options.keys() - known.keys():
        raise BivarError(f"steps has no option {quoted(name)}.{suggestion(name, known)}")
    return Style.of(
        options.get("notation"), options.get("digits"), options.get("carry"), options.get("course")
    )


def as_list(option: str, value: Any) -> list[Any]:
    """Return as a list an option that may be absent, one value, or several."""
    if value is None:
        return []
    values = list(islice(value, MAX_REPEATS + 1)) if is_many(value) else [value]
    if len(values) > MAX_REPEATS:
        raise BivarError(Option(option), f" has over {MAX_REPEATS} values. Give fewer at a time.")
    return values
