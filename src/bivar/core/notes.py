"""What bivar tells a user, as data: each front end spells the options in it in its own way."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias

from bivar.core.structs import value_struct


@value_struct
class Option:
    """An option that a message refers to, by its keyword, with the value that it advises.

    As text it is `header=3` in Python, `--header 3` in the command, and a field's label on a page.
    A name such as "inverse.weight" is `weight=` of that method, and `--inverse-weight`.

    >>> f"Give {Option('header', 3)}, or set {Option('sheet')}."
    'Give header=3, or set sheet=.'
    """

    name: str
    value: object = None

    def __str__(self) -> str:
        return _SPELLING.get()(self)


Part: TypeAlias = str | Option


class Note:
    """A decision of the reader, a warning, or the content of an error.

    Attributes
    ----------
    code : str
        A stable name for the kind of note.
    message : str
        The note in words.
    rows : tuple of int
        The rows that it is about, as the user numbers them.
    values : dict
        The facts in the message, for programs.
    options : list of Option
        The options that the message refers to.

    Examples
    --------
    >>> Note("summary_row", "Line 9 is a total. ", Option("keep", 9), " fits it.", rows=[9]).message
    'Line 9 is a total. keep=9 fits it.'
    """

    def __init__(self, code: str, *parts: Part, rows: Iterable[int] = (), **values: Any) -> None:
        self.code = code
        self.parts = parts
        self.rows = tuple(int(row) for row in rows)
        self.values = values

    @property
    def message(self) -> str:
        """The words, with options spelt for the front end that is asking."""
        return "".join(map(str, self.parts))

    @property
    def options(self) -> list[Option]:
        """The options that the message refers to."""
        return [part for part in self.parts if isinstance(part, Option)]

    def to_dict(self) -> dict[str, Any]:
        """Return the code, the message and the rows as JSON values."""
        return {"code": self.code, "message": self.message, "rows": list(self.rows)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Note) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.code, self.rows))

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        return f"Note({self.code!r}, {self.message!r})"


def spell_as_keyword(option: Option) -> str:
    """Write an option as a Python caller would give it. Another model is another function."""
    if option.name == "form" and option.value is not None:
        return f"fit_curve(form={option.value!r})"
    if option.name == "line" and option.value == "theil-sen":
        return "theil_sen()"
    keyword = option.name.rpartition(".")[2]
    return f"{keyword}=" if option.value is None else f"{keyword}={option.value!r}"


_SPELLING: ContextVar[Callable[[Option], str]] = ContextVar("spelling", default=spell_as_keyword)


@contextmanager
def spell_options(spell: Callable[[Option], str]) -> Iterator[None]:
    """Have every option that is written out meanwhile spelt by this function."""
    token = _SPELLING.set(spell)
    try:
        yield
    finally:
        _SPELLING.reset(token)
