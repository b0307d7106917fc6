"""The students' names: one a line, or a table with a column of them, as text or a workbook."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from bivar.core.errors import BivarError, quoted
from bivar.inputs.reading.limits import EXACT_BYTES, MEGABYTE
from bivar.inputs.reading.text.separators import Delimited, lines_of
from bivar.inputs.reading.text.short import decoded
from bivar.show.saving import FilePath

MOST_STUDENTS = 1000
LONGEST_NAME = 100
_TOP_ROWS = 20  # The headings are looked for among these.
_OWNER = "(?:student|pupil|learner|participant)?s?"
# Headings, as their letters alone.
_FIRST = re.compile(f"{_OWNER}(?:(?:first|given|fore)names?|first|vorname|prénom)")
_LAST = re.compile(f"{_OWNER}(?:(?:last|family|sur)names?|last|nachname|apellidos?)")
_WHOLE = re.compile(f"{_OWNER}(?:full)?(?:names?|nom|nombre)|nameof{_OWNER}|lastnamefirstname")
_PERSON = re.compile(f"(?=..){_OWNER}")
_NO_NAME = re.compile(r"[\d@]")  # As in a number, a class or an address.
_NO_STUDENT = re.compile(r"#.*|sep=.?|(?:total|average|mean|points possible)\b[\W\d]*", re.I)

Cells = Sequence[str]


def read_roster(path: FilePath, columns: Sequence[Any] = ()) -> list[str]:
    """The names in a file. `columns` are headings, or positions from 1, whose cells are joined."""
    rows = [row for row in _rows(path) if any(row)]
    keys = [[_key(cell) for cell in row] for row in rows[:_TOP_ROWS]]
    top = next((at for at, row in enumerate(keys) if _name_columns(row)), None)
    if columns:
        top, chosen = _picked(keys, top, [str(one).strip() for one in columns])
    else:
        chosen = _wordy_columns(rows, path) if top is None else _name_columns(keys[top])
    separator = ", " if top is None and not columns else " "
    names = [separator.join(filter(None, (_cell(row, at) for at in chosen))) for row in rows]
    heading, names = (None, names) if top is None else (names[top], names[top + 1 :])
    return [name for name in names if name != heading and not _NO_STUDENT.fullmatch(name)]


def checked(names: Any) -> list[str]:
    """The names that are not blank, each on one line, provided that they are within the limits."""
    if not isinstance(names, Iterable):
        raise BivarError(f"roster is {quoted(names)}; give a file's path, or a list of names.")
    tidy = (" ".join(str(name).split()) for name in names if name is not None and name == name)
    found = list(islice(filter(None, tidy), MOST_STUDENTS + 1))
    if not found:
        raise BivarError("The roster has no names. Put one on each line.")
    if len(found) > MOST_STUDENTS:
        raise BivarError(f"The roster has over {MOST_STUDENTS} names. Divide it into classes.")
    for name in found:
        if len(name) > LONGEST_NAME:
            raise BivarError(
                f"The name {quoted(name)} is over {LONGEST_NAME} characters long. Shorten it, "
                "and put each name on a line of its own."
            )
    return found


def _rows(path: FilePath) -> list[Cells]:
    name = quoted(path, 200)
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(EXACT_BYTES + 1)
    except OSError as error:
        raise BivarError(f"Cannot read the roster {name}: {error.strerror}.") from None
    if len(content) > EXACT_BYTES:
        raise BivarError(
            f"The roster {name} is over {EXACT_BYTES // MEGABYTE} MB. Save the names alone."
        )
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from bivar.inputs.reading.workbook import workbook_rows

        return [row.cells for row in workbook_rows(content, name)]
    lines = lines_of(decoded(content, name).lstrip("\ufeff"))
    filled = [line for line in lines if line.strip()]
    usual = (one for one in "\t;|" if 2 * sum(one in line for line in filled) > len(filled))
    # A line at a time, so that one stray quotation mark cannot swallow the students after it.
    splitter = Delimited(next(usual, ","))
    return [row.cells for at, line in enumerate(lines, 1) for row in splitter.rows([line], at)]


def _key(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())


def _cell(row: Cells, at: int) -> str:
    return row[at] if at < len(row) else ""


def _name_columns(headings: Cells) -> list[int]:
    """First and last names where both are there; beside a surname, "Name" is the first."""
    first, last, whole, person = (
        [at for at, heading in enumerate(headings) if pattern.fullmatch(heading)][:1]
        for pattern in (_FIRST, _LAST, _WHOLE, _PERSON)
    )
    bare = [at for at in whole if headings[at] in ("name", "nom", "nombre")]
    if (first or last) and len(both := (first or bare) + (last or bare)) == 2:
        return both
    return whole or person or first or last


def _wordy_columns(rows: Sequence[Cells], path: FilePath) -> list[int]:
    """Without headings: the whole line, as in "Li, Ana", less any columns of numbers."""
    columns = [[_cell(row, at) for row in rows] for at in range(max(map(len, rows), default=0))]
    used = [at for at, cells in enumerate(columns) if any(cells)]
    numbered = [at for at in used if all(map(_NO_NAME.search, filter(None, columns[at][1:])))]
    wordy = [at for at in used if at not in numbered]
    headed = len(rows) > 2 and any(
        columns[at][0] and not _NO_NAME.search(columns[at][0]) and all(columns[at][1:])
        for at in numbered
    )
    if headed or sum(all(columns[at]) for at in wordy) > 2:
        raise BivarError(
            f'The roster {quoted(path, 200)} has no column headed "Name", and its first row is '
            f"{quoted(', '.join(rows[0]))}. Choose the column with --column."
        )
    return wordy or used[:1]


def _picked(keys: Sequence[Cells], top: int | None, wanted: Cells) -> tuple[int | None, list[int]]:
    """The row of headings, if there is one, and the places of the columns that the user chose."""
    titles = {_key(one) for one in wanted if not one.isdecimal()}
    if titles:
        top = next((at for at, row in enumerate(keys) if titles <= set(row)), None)
    width = max(map(len, keys), default=0)
    places = [int(one[:9]) - 1 for one in wanted if one.isdecimal()]
    if (titles and top is None) or not all(0 <= at < width for at in places):
        raise BivarError(
            f"The roster has no column {' with '.join(map(quoted, wanted))}. Give a heading, or a "
            f"position from 1 to {width}."
        )
    headings = [] if top is None else keys[top]
    return top, [int(one) - 1 if one.isdecimal() else headings.index(_key(one)) for one in wanted]
