"""What a document is made of. Every string in it is plain text, whoever wrote it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, TypeAlias

from bivar.core.structs import value_struct
from bivar.show.charts.chart import Chart
from bivar.show.numbers import Number


class Math(ABC):
    """Mathematics, made of bivar's own symbols and of numbers: never of a user's text."""

    @abstractmethod
    def text(self, digits: int) -> str:
        """One line of plain Unicode."""

    @abstractmethod
    def latex(self, digits: int) -> str:
        """LaTeX for math mode."""


@value_struct
class Italic:
    """Text in italics, as a statistic's symbol is."""

    text: str


Inline: TypeAlias = str | Number | Math | Italic
Text: TypeAlias = Inline | Sequence["Text"]


@value_struct
class Heading:
    """Level 1 is a document's title."""

    text: Text
    level: int = 2


@value_struct
class Sentence:
    """A paragraph. The role sets it apart: a result, a label, small print or a warning."""

    text: Text
    role: Literal["plain", "result", "label", "note", "warning"] = "plain"


@value_struct
class Bullets:
    """A list."""

    items: Sequence[Text]


@value_struct
class Formula:
    """Mathematics on a line of its own. Its parts are joined, and it may wrap between them."""

    parts: Sequence[Math]


@value_struct
class Table:
    """A table. Columns that hold numbers are aligned right."""

    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]
    totals: Sequence[Text] | None = None

    @property
    def body(self) -> list[Sequence[Text]]:
        """The rows, then the totals."""
        return [*self.rows, *([] if self.totals is None else [self.totals])]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        return [
            any(isinstance(part, Number | Math) for row in self.rows for part in inlines(row[at]))
            for at in range(len(self.header))
        ]


@value_struct
class Figure:
    """A chart and its caption. Plain text leaves it out."""

    chart: Chart
    caption: Text


@value_struct
class Verbatim:
    """Lines in a fixed-width font: code, or a plot made of characters."""

    text: str


@value_struct
class PageBreak:
    """In print, what follows starts a new page."""


@value_struct
class Space:
    """Blank room to write in, so many lines high. Plain text leaves it out."""

    lines: int


Block: TypeAlias = (
    Heading | Sentence | Bullets | Formula | Table | Figure | Verbatim | PageBreak | Space
)


def inlines(text: Text) -> list[Inline]:
    """Return a text's parts, however they were nested."""
    if isinstance(text, str | Number | Math | Italic):
        return [text]
    return [inline for part in text for inline in inlines(part)]


def joined(texts: Sequence[Text], separator: str = ", ", last: str | None = None) -> list[Text]:
    """Return texts with separators between them, as in "a, b and c"."""
    parts: list[Text] = []
    for text in texts:
        parts += [separator, text]
    if last and parts:
        parts[-2] = last
    return parts[1:]
