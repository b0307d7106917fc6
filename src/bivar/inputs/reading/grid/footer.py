"""The bottom of a table: totals, means and footnotes, which are not data."""

import math
import re
from collections.abc import Sequence

from bivar.inputs.reading.cells.kinds import MARKER, TEXT, VALUES, count_values, kind_of
from bivar.inputs.reading.grid.rows import Row, Shape

# Wherever it stands, a row with this label adds up other rows. Polars reads this pattern too.
TOTAL = r"^(?:(?i:(?:(?:grand|sub)[- ]?)?totals?:?)|.{1,40} (?:Total|[Ss]ubtotal))$"
_IS_TOTAL = re.compile(TOTAL).match

_SUM_OR_MEAN = (
    r"(?:sub)?totals?|sums?|means?|averages?|avg|median|totale|totaal|summe|gesamt|insgesamt"
    r"|mittelwert|durchschnitt|somme|moyenne|suma|soma|promedio|média|итого|合计|合計|平均"
)
_SUMMARY = re.compile(
    rf"(?:{_SUM_OR_MEAN})\b.*|.*\b(?:{_SUM_OR_MEAN})\W*|[Σ∑].{{0,20}}|overall|x̄"
    r"|(?:std?\.? ?dev\w*|standard (?:deviation|error)|variance|correlation|slope|intercept)\b.*",
    re.IGNORECASE,
)
# These may be somebody's name or a code, so they count only beside another summary.
_MINOR_SUMMARY = re.compile(
    r"(?:min|max|minimum|maximum|count|n|sd|s\.d|std|se|sem|var|cv|range|mode|all|r|q[13]|\d\d%)\W*",
    re.IGNORECASE,
)
_ONLY_NUMBERS = re.compile(r"[-+.,;\s]*\d[-+.,;\s\d]*")  # A row typed with another separator.
_NOTE = re.compile(
    r"(?:sources?|notes?|footnotes?|copyright)\b|[*†‡©]+ ?\w|\(\d+ rows", re.IGNORECASE
)


def is_total(row: Row) -> bool:
    """Whether a row is a total or a subtotal."""
    return bool(_IS_TOTAL(row.first))


def find_end(rows: Sequence[Row], shape: Shape) -> int:
    """How many of a file's last rows, none of which is blank, belong to the table."""
    end = len(rows)
    while end and not _is_plain_data(rows, end - 1, shape):
        end -= 1
    # What follows is data, to be dropped or named as bad, up to the first clear sign of a footer.
    closing = range(end, len(rows))
    summaries = [i for i in closing if _is_summary(rows, i, shape)]
    minor = [i for i in closing if _MINOR_SUMMARY.fullmatch(rows[i].first)]
    if len(summaries) + len(minor) > 1:
        summaries += minor
    starts = (i for i in closing if i in summaries or _is_footnote(rows, i, shape))
    return next(starts, len(rows))


def adds_up(rows: Sequence[Row], shape: Shape) -> bool:
    """Whether the last row holds the sums of the others, in two or more columns."""
    if len(rows) < 4 or len(shape.numeric) < 2:
        return False
    try:
        for position in shape.numeric:
            *parts, total = (float(row.cells[position].replace(",", ".") or 0) for row in rows)
            if not (total and math.isclose(sum(parts), total)):
                return False
    except (ValueError, IndexError):
        return False
    return True


def _is_plain_data(rows: Sequence[Row], position: int, shape: Shape) -> bool:
    row = rows[position]
    if not shape.fits(row) or row.is_comment or _is_summary(rows, position, shape):
        return False
    if kind_of(row.first) != TEXT and not _NOTE.match(row.first):
        return True
    is_full = count_values(shape.kinds(row)) == len(shape.numeric)
    return is_full and not _MINOR_SUMMARY.fullmatch(row.first)


def _is_summary(rows: Sequence[Row], position: int, shape: Shape) -> bool:
    row = rows[position]
    label = row.first[:100]
    if is_total(row) or _is_labelled_on_the_right(rows, position):
        return True
    if position and _stands_apart(row, rows[position - 1]) and adds_up(rows[: position + 1], shape):
        return True
    if _MINOR_SUMMARY.fullmatch(label) and TEXT in shape.kinds(row):
        return True  # Nobody's name is in a column of numbers.
    # "Average" is a rating, not a summary, where earlier rows have it too.
    return bool(_SUMMARY.fullmatch(label)) and all(
        other.first != label for other in rows[:position]
    )


def _is_labelled_on_the_right(rows: Sequence[Row], position: int) -> bool:
    *_, label = filter(None, rows[position].cells)
    if not re.fullmatch(rf"(?i)(?:{_SUM_OR_MEAN}):?", label):
        return False
    column = rows[position].cells.index(label)
    above = {cell for row in rows[:position] for cell in row.cells[column : column + 1]}
    return above <= {""} or (label.casefold() == "total" and label not in above)


def _stands_apart(row: Row, above: Row) -> bool:
    """Whether a row follows a blank one, or lacks the label that the row above has."""
    return row.number > above.number + 1 or (not row.cells[0] and bool(above.cells[0]))


def _is_footnote(rows: Sequence[Row], position: int, shape: Shape) -> bool:
    row = rows[position]
    kinds = shape.kinds(row)
    if shape.fits(row, 2):
        return False
    if row.is_comment or _NOTE.match(row.first):
        return True
    set_apart = position > 0 and row.number > rows[position - 1].number + 1
    is_prose = any(" " in cell for cell in shape.cells(row)) and not count_values(kinds)
    if kind_of(row.first) in VALUES + MARKER or _ONLY_NUMBERS.fullmatch(row.first):
        return set_apart and TEXT in kinds and len(row.cells) != shape.width
    if len(row.cells) != shape.width and not shape.fits(row):
        return not count_values(kinds) or set_apart or len(row.cells) > shape.width + 1
    if count_values(kinds) and TEXT in kinds and row.first not in shape.cells(row):
        return False  # A labelled row with a bad cell.
    return set_apart or is_prose or sum(map(bool, row.cells)) == 1 == kinds.count(TEXT)
