"""The bottom of a table: totals, means and footnotes, which are not data."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile

from bivar.inputs.reading.cells.kinds import MARKER, TEXT, VALUES, count_values, kind_of
from bivar.inputs.reading.cells.numbers import PLAIN
from bivar.inputs.reading.grid.rows import Row, Shape

# Wherever it stands, a row with this label adds up other rows. Polars reads this pattern too.
TOTAL = r"^(?:(?i:(?:(?:grand|sub)[- ]?)?totals?:?)|.{1,40} (?:Total|[Ss]ubtotal))$"
_IS_TOTAL = re.compile(TOTAL).match

_SUM_OR_MEAN = (
    r"(?:sub)?totals?|sums?|means?|averages?|avg|median|totale|totaal|summe|gesamt|insgesamt"
    r"|mittelwert|durchschnitt|somme|moyenne|suma|soma|promedio|média|итого|合计|合計|平均"
)
_SUMMARY_WORD = re.compile(rf"(?:{_SUM_OR_MEAN})[.:]?", re.IGNORECASE)
_SUMMARY = re.compile(
    rf"(?:{_SUM_OR_MEAN})\b.*|.*\b(?:{_SUM_OR_MEAN})\W*|[Σ∑].{{0,20}}|overall|x̄"
    r"|(?:std?\.? ?dev\w*|standard (?:deviation|error)|variance|correlation|slope|intercept)\b.*",
    re.IGNORECASE,
)
# These may be somebody's name or a code, so they count only beside another summary.
_MINOR_SUMMARY = re.compile(
    r"\W*(?:min|max|minimum|maximum|count|n|sd|s\.d|std|se|sem|var|cv|rsd|range|iqr|mode|media"
    r"|skew(?:ness)?|kurtosis|all|r|q[13]|\d\d ?%(?: ci)?)\W*",
    re.IGNORECASE,
)
_ONLY_NUMBERS = re.compile(r"[-+.,;\s]*\d[-+.,;\s\d]*")  # A row typed with another separator.
_NOTE = re.compile(
    r"(?:sources?|notes?|footnotes?|copyright)\b|[*†‡©]+ ?\w|\(\d+ rows", re.IGNORECASE
)
_MOST_STATISTICS = 12  # Rows under a table's mean.
_MOST_COMPARED = 8  # Columns that are added up.


def is_total(row: Row) -> bool:
    """Whether a row is a total or a subtotal."""
    return bool(_IS_TOTAL(row.first))


def find_end(rows: Sequence[Row], shape: Shape) -> int:
    """How many of a file's last rows, none of which is blank, belong to the table."""
    end = len(rows)
    # Under the mean of all the rows, whatever is labelled is another statistic.
    for position in range(max(end // 2, end - _MOST_STATISTICS), end - 1):
        label, *below = (row.first for row in rows[position:])
        is_last_block = label not in below and all(kind_of(one) == TEXT for one in below)
        is_named = is_last_block and _SUMMARY_WORD.fullmatch(label)
        if is_named and summarises(rows[: position + 1], shape) == "averages":
            return position
    while end and not _is_plain_data(rows, end - 1, shape):
        end -= 1
    # What follows is data, to be dropped or named as bad, up to the first clear sign of a footer.
    closing = range(end, len(rows))
    summaries = [i for i in closing if _is_summary(rows, i, shape)]
    minor = [i for i in closing if _is_minor(rows, i)]
    if len(summaries) + len(minor) > 1:
        summaries += minor
    starts = (i for i in closing if i in summaries or _is_footnote(rows, i, shape))
    return next(starts, len(rows))


def block_labels(rows: Sequence[Row], shape: Shape) -> set[str]:
    """The labels of the mean that closes each block of a table, and of statistics under it."""
    means = [i for i, row in enumerate(rows) if _SUMMARY_WORD.fullmatch(row.first)]
    if not means:
        return set()
    labels = list(takewhile(_is_statistic, (row.first for row in rows[means[0] :])))
    blocks = [rows[: means[0] + 1]]
    start = means[0] + len(labels)
    blocks += [rows[start : i + 1] for i in means if i >= start][:1]
    # One row may be the mean of two by chance, so duplicates need a second block to agree.
    are_means = all(summarises(block, shape, 4 - len(blocks)) == "averages" for block in blocks)
    return set(labels) if are_means else set()


def summarises(rows: Sequence[Row], shape: Shape, fewest: int = 3) -> str:
    """Whether the last row "adds up" or "averages" the others, in most columns and at least two."""
    found, varies = [], False
    columns = zip(*(shape.cells(row, _MOST_COMPARED) for row in rows), strict=True)
    for *above, cell in columns:
        parts = [float(one.replace(",", ".")) for one in above if PLAIN.fullmatch(one)]
        if PLAIN.fullmatch(cell) and len(parts) >= fewest:
            found.append(relation := _relation(cell.replace(",", "."), parts))
            varies |= bool(relation) and min(parts) < max(parts)
    likeliest = max(("adds up", "averages"), key=found.count)
    return likeliest if varies and found.count(likeliest) >= max(2, len(found) / 2) else ""


def _relation(cell: str, parts: Sequence[float]) -> str:
    value, total = float(cell), sum(parts)
    if value and math.isclose(total, value):
        return "adds up"
    # With fewer than three digits, a rounded match would too often be chance.
    whole, _, places = cell.partition(".")
    rounding = 0.501 / 10 ** len(places) if len((whole + places).lstrip("-0")) > 2 else 0
    is_mean = math.isclose(total / len(parts), value, rel_tol=1e-14, abs_tol=rounding)
    return "averages" if is_mean else ""


def _is_minor(rows: Sequence[Row], position: int) -> bool:
    """Whether a row is labelled as SD or N is, and no other is: those would be a group."""
    label = rows[position].first
    return bool(_MINOR_SUMMARY.fullmatch(label)) and sum(row.first == label for row in rows) == 1


def _is_statistic(label: str) -> bool:
    return len(label) < 100 and bool(_SUMMARY.fullmatch(label) or _MINOR_SUMMARY.fullmatch(label))


def _is_plain_data(rows: Sequence[Row], position: int, shape: Shape) -> bool:
    row = rows[position]
    if not shape.fits(row) or row.is_comment or _is_summary(rows, position, shape):
        return False
    if kind_of(row.first) != TEXT and not _NOTE.match(row.first):
        return True
    is_full = count_values(shape.kinds(row)) == len(shape.numeric)
    return is_full and not _is_minor(rows, position)


def _is_summary(rows: Sequence[Row], position: int, shape: Shape) -> bool:
    row = rows[position]
    label = row.first[:100]
    if is_total(row) or _is_labelled_further_on(rows, position):
        return True
    if _stands_apart(rows, position, shape) and summarises(rows[: position + 1], shape):
        return True
    if _MINOR_SUMMARY.fullmatch(label) and TEXT in shape.kinds(row):
        return True  # Nobody's name is in a column of numbers.
    # "Average" is a rating, not a summary, where earlier rows have it too.
    return bool(_SUMMARY.fullmatch(label)) and all(
        other.first != label for other in rows[:position]
    )


def _is_labelled_further_on(rows: Sequence[Row], position: int) -> bool:
    """Whether any cell has a word such as Total that is new to its column."""
    for column, label in enumerate(rows[position].cells):
        if _SUMMARY_WORD.fullmatch(label):
            above = {cell for row in rows[:position] for cell in row.cells[column : column + 1]}
            if above <= {""} or (label not in above and label.casefold() in ("total", "mean")):
                return True
    return False


def _stands_apart(rows: Sequence[Row], position: int, shape: Shape) -> bool:
    """Whether a row of numbers is unlike the one above: by a gap, a caption or its label."""
    if position < max(2, len(rows) - _MOST_STATISTICS) or not shape.fits(row := rows[position], 2):
        return False
    earlier, above = rows[position - 2 : position]
    return (
        row.number - above.number > above.number - earlier.number
        or not shape.fits(above)
        or (not row.cells[0] and bool(above.cells[0]))
        or _is_minor(rows, position)
        or row.first.casefold().startswith("all ")
        or any(map(_SUMMARY_WORD.fullmatch, row.cells))
    )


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
