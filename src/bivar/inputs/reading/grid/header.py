"""The top of a table: where its rows begin, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise, takewhile, zip_longest

from bivar.core.errors import BivarError
from bivar.core.notes import Option
from bivar.core.structs import struct
from bivar.inputs.reading.cells.kinds import NUMBER, TEXT, classify_cell, count_values, is_bound
from bivar.inputs.reading.grid.rows import YEAR, Row, Shape

_UNIT = r"""(?x)
    [(\[].*[)\]] | [%‰$€£°].{0,8} | [\w°%$€£^·.-]{1,8}(?:/[\w^·.-]{1,8})+
    | deg.{0,8} | in\ .{1,12} | Avg | Smp | Tot | \{".*\}
    | [kmcdnpµμuMGh]?(?:m|g|s|l|L|V|A|W|J|N|Pa|Hz|Wh|mol|M|B|Ω|[Oo]hm|bar|cal|eV)\^?[23²³]?
    | (?i: (?:sec|second|min|minute|h|hr|hour|day|week|month|yr|year|lb|unit|point|count|dollar
             |euro|mile|meter|metre|gram|litre|liter|volt|percent|million|thousand|kilogram)s?
           |in|inches|ft|feet|oz|mi|mph|rpm|bpm|pp[mb]|psi|atm|mmhg|db|usd|eur|gbp|a\.?u\.?|[ckf])"""
_WIDTHS = re.compile(r"\d+s(?: \d+[sdn])* \d+[dn](?: \d+[sdn])*")  # Under a USGS header.


@struct
class Top:
    """The rows that head a table."""

    start: int  # The position of the first row of data.
    names: Row | None = None
    units: Row | None = None
    groups: Row | None = None  # Names over several columns each.

    def titles(self, width: int) -> list[str]:
        """What the header calls each column; a repeated or empty name takes its group's too."""
        names = _pad(self.names, width)
        groups = accumulate(_pad(self.groups, width), _spread_right)
        counts = Counter(names)
        return [
            f"{group} {name}".strip() if name and counts[name] > 1 else name or own
            for name, group, own in zip(names, groups, _pad(self.groups, width), strict=True)
        ]


def find_top(rows: Sequence[Row], shape: Shape, header: int | None) -> Top:
    """The top of the table among a file's first rows, none of which is blank."""
    if header:
        return _read_given_top(rows, shape, header)
    first = _find_first_full_row(rows, shape)
    if header == 0:
        return Top(first)
    if _is_header_of_numbers(rows, first, shape):
        return _stack_header(rows, first, shape)
    # Rows with gaps or a bad cell may lie between the header and the first full row.
    start = first
    for position in reversed(range(first)):
        row = rows[position]
        if shape.is_comment(row):
            continue
        if (
            shape.is_words(row)
            and _covers(row, shape)
            and not _is_damaged_row(rows, position, shape)
        ):
            return _stack_header(rows, position, shape)
        if _is_damaged_data(row, shape) and (start == position + 1 or shape.fits(row)):
            start = position
    is_apart = first - start > 1 and rows[first].gap_after(rows[first - 1]) > 0
    is_preamble = is_apart and not shape.fits(rows[first - 1])  # Such as "Gain,2" and "Range,5".
    return _find_unusual_top(rows, first if is_preamble else start, shape)


def distinct(titles: Sequence[str]) -> list[str]:
    """Names for columns with these titles: "column 3" for none, "mass (2)" for a repeat."""
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, title in enumerate(titles, 1):
        name = stem = title or f"column {position}"
        while name in names:
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        names[name] = None
    return list(names)


def _read_given_top(rows: Sequence[Row], shape: Shape, header: int) -> Top:
    position = next((i for i, row in enumerate(rows) if row.number == header), None)
    if position is None:
        raise BivarError(Option("header"), f" is {header}, but there are no column names there.")
    names = rows[position].strip_comment_mark() if rows[position].is_comment else rows[position]
    below = list(takewhile(shape.is_words, rows[position + 1 : position + 4]))
    while below and not _is_units(below[-1]):
        below.pop()
    return Top(position + 1 + len(below), names, below[0] if below else None)


def _find_first_full_row(rows: Sequence[Row], shape: Shape) -> int:
    full = [i for i, row in enumerate(rows) if shape.fits(row, 2) and not shape.is_comment(row)]
    if not full:
        filled = (shape.fits(row) or any(map(is_bound, shape.cells(row))) for row in rows)
        return next((i for i, is_filled in enumerate(filled) if is_filled), len(rows) - 1)
    # A preamble may have numbers in the same places, as "Range,0,100" has. Then it is short,
    # and it is followed by a header but does not follow one.
    for count, (last, following) in enumerate(pairwise(full[:21]), 1):
        if any(_is_header(row, shape) for row in rows[last + 1 : following]):
            is_preamble = 2 * count < len(full) and not any(
                (_is_header(row, shape) and not row.is_comment) or classify_cell(row.first) != TEXT
                for row in rows[: last + 1]
            )
            return following if is_preamble else full[0]
    return full[0]


def _is_header_of_numbers(rows: Sequence[Row], position: int, shape: Shape) -> bool:
    """Whether a row that looks like data names the columns: by years, dates or sizes."""
    row, below = rows[position], rows[position + 1 : position + 21]
    if not below or (position and _is_header(rows[position - 1], shape, beside=row)):
        return False
    cells = shape.cells(row)
    if not row.cells[0] and row.cells[1:] == [str(n) for n in range(len(row.cells) - 1)]:
        return len(cells) > 2  # pandas numbers the columns that have no names.
    if all(map(YEAR.fullmatch, cells)) and len(set(cells)) == len(cells) > 1:
        under = [cell for row in below for cell in shape.cells(row) if cell]
        steps = {int(right) - int(left) for left, right in pairwise(cells)}
        alike = sum(len(cell) == 4 and cell.isdigit() for cell in under)
        return 2 * alike < len(under) or (len(cells) > 2 and len(steps) == 1)
    return NUMBER not in shape.kinds(row) and set(shape.kinds(below[0])) == {NUMBER}


def _find_unusual_top(rows: Sequence[Row], start: int, shape: Shape) -> Top:
    """The top of a table that has no row of words over its numbers."""
    row = rows[start]
    if TEXT in shape.kinds(row) and not any(map(is_bound, shape.cells(row))):  # As in "dose,10,20".
        return _stack_header(rows, start, shape)
    for comment in reversed(rows[max(0, start - 2) : start]):
        if comment.is_comment and _is_header(names := comment.strip_comment_mark(), shape):
            is_units = comment is rows[start - 1] and start > 1 and _is_units(names)
            if not (is_units and _is_header(rows[start - 2].strip_comment_mark(), shape)):
                return Top(start, names)
    return Top(start)


def _stack_header(rows: Sequence[Row], lowest: int, shape: Shape) -> Top:
    """The header that ends in this row. Units may lie under the names, and groups over them."""

    def above(position: int) -> Row | None:
        row = rows[position - 1]
        touches = position > 0 and not rows[position].gap_after(row)
        return (row.strip_comment_mark() if row.is_comment else row) if touches else None

    names, units, upper = rows[lowest], None, above(lowest)
    position = lowest
    while upper and _is_units(names) and _is_header(upper, shape):
        position -= 1
        names, units, upper = upper, names, above(position)
    is_groups = upper and any(upper.cells[1:]) and len(upper.cells) >= len(names.cells) - 1
    widths = [
        row for row in rows[lowest + 1 : lowest + 2] if _WIDTHS.fullmatch(" ".join(row.cells))
    ]
    return Top(lowest + 1 + len(widths), names, units, upper if is_groups else None)


def _is_damaged_row(rows: Sequence[Row], position: int, shape: Shape) -> bool:
    """Whether a row of words is data all the same, as "A,ND,ND" under a header is.

    It is if its words are readings or come again among the numbers, or if its label is formed as
    all the others are.
    """
    row = rows[position]
    words = {cell for cell in shape.cells(row) if classify_cell(cell) == TEXT}
    later = [below for below in rows[position + 1 :] if count_values(shape.kinds(below))]
    forms = {_mask(one.cells[0]) for one in (row, *later[:20])}
    is_labelled = len(later) > 1 and len(forms) == 1 and classify_cell(row.cells[0]) == TEXT
    has_words = any(map(is_bound, words)) or any(words & {*shape.cells(one)} for one in later)
    if not (has_words or (is_labelled and 0 not in shape.numeric)):
        return False
    above = rows[max(0, position - 20) : position]
    return any(_is_header(one, shape) and one.cells != row.cells for one in above)


def _mask(label: str) -> str:
    """A label's form: S01 and T17 are both A99."""
    return re.sub("[0-9]", "9", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", label)))


def _covers(row: Row, shape: Shape) -> bool:
    """Whether a row has a cell for most columns, as a title has not."""
    filled = sum(map(bool, shape.cells(row)))
    return (filled > 1 and 2 * filled >= len(shape.numeric)) or (
        len(row.cells) >= shape.width - 1 and (any(row.cells[1:]) or shape.width == 1)
    )


def _is_header(row: Row, shape: Shape, beside: Row | None = None) -> bool:
    """Whether a row could name all the numbers, and lies just over `beside` if that is given."""
    cells = [cell for cell in shape.cells(row) if cell]
    touches = beside is None or not beside.gap_after(row)
    unnamed = len(shape.numeric) - len(set(cells))
    return shape.is_words(row) and touches and unnamed <= (not row.cells[0]) * (len(cells) > 1)


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row.cells if classify_cell(cell) == TEXT or cell == "%"]
    units = [cell for cell in cells if re.fullmatch(_UNIT, cell)]
    if cells and cells[0].casefold().rstrip(":s") == "unit":
        return True
    return 2 * len(units) >= len(cells) or (len(cells) > 1 == len(set(cells)))


def _is_damaged_data(row: Row, shape: Shape) -> bool:
    """Whether a row is as wide as the data, and has numbers or markers where it has."""
    return len(row.cells) >= shape.width and not shape.is_words(row) and any(shape.cells(row))


def _spread_right(left: str, own: str) -> str:
    return own or left


def _pad(row: Row | None, width: int) -> list[str]:
    cells = row.cells[:width] if row else []
    return [" ".join(cell.split()) for cell, _ in zip_longest(cells, range(width), fillvalue="")]
