"""Columns that are lined up with spaces, where a cell may hold a space or be left blank."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bivar.core.notes import Note
from bivar.core.structs import struct
from bivar.inputs.reading.cells.kinds import TEXT, classify_cell, classify_cells, count_values
from bivar.inputs.reading.grid.rows import COMMENT_MARK, Row, Shape, spread

Span = tuple[int, int]

# A word; but a quotation, a date with its time, a name with its (unit), and < 5 are one.
_WORD = re.compile(
    r"""" (?:[^"]|"")* "(?!\S)
    | \d+[-/.]\d+[-/.]\d+ \ \d\d?:\d\d [^ \t]* (?:\ [AaPp][Mm]\b)?
    | [^\W\d][^ \t]* \ [(\[] [^\d()\[\]] [^()\[\]]{0,30} [)\]] (?!\S)
    | [<>≤≥] \ [^ \t]+
    | [^ \t]+ (?:\ [%€](?!\S))?""",
    re.VERBOSE,
)
_PHRASE = re.compile(r"[^ \t]+(?: [^ \t]+)*")  # Words up to a gap of more than one space.
_RULE = re.compile(r"[-=_+─━ \t]*(?:[-=_─━]{4}|[=─━])[-=_+─━ \t]*")
_COMMENT = re.compile(rf"\s*(?!#N/A)(?:{COMMENT_MARK}|%+ |!+ )")


def split_words(line: str) -> list[str]:
    """The cells of a line in which any space ends a cell."""
    return [word.strip('"') for word in _WORD.findall(line)]


@struct
class Aligned:
    """Cells between spaces. A row with more or fewer words is read by where they stand."""

    width: int
    labelled: bool  # Whether the first column is text, which may be several words.
    spans: tuple[Span, ...]  # The characters that each column takes up; none if they overlap.
    separator = " "
    notes = (Note("separator", "separated by spaces", separator=" "),)

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Aligned":
        """The columns that most of these lines have."""
        lines = spread([line for line in lines if line and not _COMMENT.match(line)], 200)
        # Phrases keep "New York" and "Plot 12" whole, where they divide the lines as evenly.
        by_words, by_phrases = (_find_usual_lines(lines, pattern) for pattern in (_WORD, _PHRASE))
        phrases = [match[0] for line in by_phrases for match in line]
        use_phrases = len(by_phrases) >= len(by_words) and not any(map(_has_two_cells, phrases))
        usual = by_phrases if use_phrases else by_words
        spans = tuple(
            (min(match.start() for match in column), max(match.end() for match in column))
            for column in zip(*usual, strict=True)
        )
        apart = all(left[1] < right[0] for left, right in pairwise(spans))
        labelled = bool(usual) and classify_cell(usual[-1][0][0]) == TEXT
        return cls(len(spans), labelled, spans if apart else ())

    def rows(self, lines: Sequence[str], start: int = 1) -> Iterator[Row]:
        """The rows of lines that are numbered from `start`."""
        for number, line in enumerate(lines, start):
            if comment := _COMMENT.match(line):
                first, *rest = self._row(number, " " * comment.end() + line[comment.end() :]).cells
                mark = "#" if re.match(r"\s*#\w", line) else "# "
                yield Row(number, [mark + first, *rest])
            else:
                yield self._row(number, line)

    def _row(self, number: int, line: str) -> Row:
        words = split_words(line)
        if not words or (words[0][-1:] in "-=_+─━" and len(line) < 500 and _RULE.fullmatch(line)):
            return Row(number, [""])
        if len(words) == self.width and (not self.labelled or "  " not in line):
            return Row(number, words)
        if words[0].endswith(":") and len(words) == self.width + 1:  # As in "Data:  y  x".
            return Row(number, words[1:])
        phrases = [phrase.strip('"') for phrase in _PHRASE.findall(line)]
        if len(phrases) == self.width and not any(map(_has_two_cells, phrases)):
            return Row(number, phrases)
        if cells := self._by_position(line):
            return Row(number, cells)
        return self._by_count(number, words)

    def _by_position(self, line: str) -> list[str] | None:
        """Each word in the column that it stands in; None if that is unclear for any."""
        if not self.spans or "\t" in line:
            return None
        columns: list[list[str]] = [[] for _ in range(self.width + 1)]
        for word in _WORD.finditer(line):
            gaps = [max(start - word.end(), word.start() - end) for start, end in self.spans]
            if sum(gap < 0 for gap in gaps) > 1:
                return None
            nearest = gaps.index(min(gaps))
            is_remark = word.start() > self.spans[-1][1] and count_values(
                classify_cells(columns[-2])
            )
            columns[-1 if is_remark else nearest].append(word[0].strip('"'))
        cells = [" ".join(words) for words in columns]
        if any(map(_has_two_cells, cells)):
            return None
        return cells if cells[-1] else cells[:-1]

    def _by_count(self, number: int, words: list[str]) -> Row:
        kinds, extra = classify_cells(words), len(words) - self.width
        if extra > 0 and self.labelled and kinds[: extra + 1] == TEXT * (extra + 1):
            return Row(number, [" ".join(words[: extra + 1]), *words[extra + 1 :]])
        if not count_values(kinds) and TEXT in kinds and extra not in (0, -1):
            return Row(number, [" ".join(words)])  # A title or a footnote.
        if extra < 0 and self.width > 2:
            doubt = f"has {len(words)} of {self.width} cells. Write NA in each empty one."
            return Row(number, words, doubt)
        return Row(number, words)


def _find_usual_lines(lines: Sequence[str], cell: re.Pattern[str]) -> list[list[re.Match[str]]]:
    """The cells of those lines that have the commonest shape."""
    found = [list(cell.finditer(line)) for line in lines]
    rows = [Row(0, [match[0].strip('"') for match in matches]) for matches in found]
    shape = Shape.of([row.cells for row in rows])
    return [
        matches
        for matches, row in zip(found, rows, strict=True)
        if len(matches) == shape.width > 1 and shape.fits(row)
    ]


def _has_two_cells(phrase: str) -> bool:
    """Whether a phrase is neighbours one space apart, as "1.5 NA" and "setosa 5.1" are."""
    words = split_words(phrase)
    if len(words) < 2:
        return False
    kinds = classify_cells(words)
    return TEXT not in kinds or (count_values(kinds[-1]) > 0 and not words[-1].isdigit())
