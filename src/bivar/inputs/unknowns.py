"""The readings of unknown samples, with their names and dilutions."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, quoted
from bivar.core.notes import Note, Option
from bivar.core.structs import struct
from bivar.inputs.choose import find_column
from bivar.inputs.column import Column
from bivar.inputs.exact_numbers import is_many, is_null
from bivar.inputs.reading import ReadOptions, is_bound, read_cells
from bivar.inputs.sequences import make_column, require_same_labels
from bivar.inputs.table import Table

_NAMES = re.compile(r"(sample|specimen)?[ _.-]*(name|id|no\.?|number|label|code)?", re.I)
_RATIO = re.compile(r"\d+ *[:/+] *[\d.,]+")
_FACTOR = "Give the factor, above 0: 10 for one part in ten, and 1 for none."
_DILUTION = re.compile(r"(dil|diln|dilution)[ _.]*(factor|\((x|fold|factor)\))?|df", re.I)
_LIKE_DILUTION = re.compile(r"dilut|^dil[\W_]|multiplier|^factor$|verdünn", re.I)


@struct
class Unknowns:
    """An element for each reading. One that is missing, or only a bound such as <LOD, is NaN."""

    names: Sequence[Any]
    readings: Array
    censored: Array
    dilutions: Array
    notes: Sequence[Note] = ()


def list_unknowns(readings: Any, by: Any, dilution: Any) -> Unknowns:
    """Return unknowns from sequences. Each element is one reading, or a list of replicates."""
    require_same_labels(readings, by, dilution)
    samples = [_to_list(one) or [None] for one in _to_list(readings)]
    rows = range(1, len(samples) + 1)
    by = rows if by is None else by
    names = _check_names(_to_list(by) if is_many(by) else [by] * len(rows), "row", rows)
    cells = [cell for sample in samples for cell in sample]
    owners = np.repeat(np.arange(len(rows)), list(map(len, samples)))
    censored = list(map(is_bound, cells))
    kept = [None if bound else cell for cell, bound in zip(cells, censored, strict=True)]
    return Unknowns(
        [names[at] for at in owners],
        _to_floats(make_column(kept, "readings"), "row", owners + 1),
        np.array(censored, bool),
        _check_dilutions(dilution, "row", rows)[owners],
    )


def read_unknowns(
    table: Table,
    readings: Any,
    by: Any,
    dilution: Any,
    standards: tuple[str, str],
    options: ReadOptions,
) -> Unknowns:
    """Return unknowns from a table. Several columns of readings are replicates side by side.

    `standards` are the names of the standards' amounts and readings.
    """
    if by is None:
        by = _find_named(table, _NAMES, Option("by"))
    if dilution is None:
        dilution = _find_dilutions(table)
    roles = {
        role: find_column(table, wanted)
        for role, wanted in (("names", by), ("dilutions", dilution))
        if isinstance(wanted, str)
    }
    if readings is None:
        columns = [_choose_readings(table, *standards, list(roles.values()))]
    else:
        columns = [find_column(table, one) for one in _to_list(readings)]
    values, censored, notes = zip(*(_read(table, name, options) for name in columns), strict=True)
    rows = range(1, len(values[0]) + 1) if table.row_numbers is None else table.row_numbers
    if by is None and (name := _find_distinct(table, [*columns, *roles.values()])):
        roles["names"] = name
    if "names" in roles:
        names = _read_labels(table, roles["names"])
    else:
        names = [f"{table.row_word} {row}" for row in rows] if by is None else _to_list(by)
    if "dilutions" in roles:
        dilution = _read_dilutions(table, roles["dilutions"], rows)
    used = {"readings": columns, **{role: [name] for role, name in roles.items()}}
    words = "; ".join(f"{role} from {', '.join(map(quoted, used[role]))}" for role in used)
    if unused := [name for name in table.names if name not in (*columns, *roles.values())]:
        words += f"; {', '.join(map(quoted, unused[:10]))} not used"
    return Unknowns(
        _check_names(names, table.row_word, rows) * len(columns),
        np.concatenate(values),
        np.concatenate(censored),
        np.tile(_check_dilutions(dilution, table.row_word, rows), len(columns)),
        list(dict.fromkeys([*table.notes, *sum(notes, ()), Note("columns", words)])),
    )


def _find_named(table: Table, pattern: re.Pattern[str], option: Option) -> str | None:
    """The one column whose name says what it is for."""
    found = [name for name in table.names if pattern.fullmatch(name.strip())]
    if len(found) > 1:
        raise BivarError(f"Choose between {' and '.join(map(quoted, found))} with ", option, ".")
    return found[0] if found else None


def _find_dilutions(table: Table) -> str | None:
    """A column that only may hold the factors is neither used nor passed over: both could be
    wrong by that factor."""
    if found := _find_named(table, _DILUTION, Option("dilution")):
        return found
    for name in filter(_LIKE_DILUTION.search, table.names):
        raise BivarError(
            f"If {quoted(name)} holds the factors that the samples were diluted by, give ",
            Option("dilution", name), "; if not, ", Option("dilution", 1), ".",
        )  # fmt: skip
    return None


def _find_distinct(table: Table, taken: Sequence[str]) -> str | None:
    """The first column of text that tells every row apart, and so can merge no samples."""
    passed_over = {*taken, *table.numeric_names()}
    for name in table.names:
        if name not in passed_over:
            cells = table.texts(name)
            if all(cells) and len(set(cells)) == len(cells):
                return name
    return None


def _read_dilutions(table: Table, name: str, rows: Array | range) -> Column:
    for cell, row in zip(table.texts(name), rows, strict=True):
        if _RATIO.fullmatch(cell):  # Laboratories differ on whether 1:10 is 10 or 11.
            found = f"The dilution at {table.row_word} {row} is {quoted(cell)}. "
            raise BivarError(found, _FACTOR, rows=[row])
    return table.column(name)


def _choose_readings(table: Table, x_name: str, y_name: str, taken: Sequence[str]) -> str:
    """The column named as the standards' readings are, or else the only one that it could be."""
    others = [name for name in table.names if name not in taken]
    others = [name for name in others if name.casefold() != x_name.casefold()]
    alike = [name for name in others if name.casefold() == y_name.casefold()]
    numeric = [name for name in table.numeric_names() if name in others]
    for candidates in (alike, others, numeric):
        if len(candidates) == 1:
            return candidates[0]
    raise BivarError(
        f"The unknowns have no column {quoted(y_name)}; theirs are "
        f"{', '.join(map(quoted, table.names[:30]))}. Name the readings' column, or each of the "
        "replicates' columns, with ",
        Option("readings"),
        ".",
        code="choose_columns",
    )


def _read(table: Table, name: str, options: ReadOptions) -> tuple[Array, Array, tuple[Note, ...]]:
    """A column's readings, which of them are bounds, and how its cells were read."""
    cells = table.texts(name)
    rows = range(1, len(cells) + 1) if table.row_numbers is None else table.row_numbers
    censored = np.array(list(map(is_bound, cells)), bool)
    if censored.any():
        texts = ["" if bound else cell for cell, bound in zip(cells, censored, strict=True)]
        column = read_cells(texts, name, options, lambda at: f"{table.row_word} {rows[at]}")
    else:
        column = table.column(name)
    return _to_floats(column, table.row_word, rows), censored, column.notes


def _read_labels(table: Table, name: str) -> list[Any]:
    plain = table.plain_labels(name)
    return table.labels(name).to_list() if plain is None else list(plain.values)


def _to_list(values: Any) -> list[Any]:
    if not is_many(values):
        return [values]
    return list(values.to_pylist() if hasattr(values, "to_pylist") else values)


def _to_floats(column: Column, word: str, rows: Array | range) -> Array:
    if column.clock:
        raise BivarError(f"{quoted(column.name)} holds times. Give plain numbers.")
    values = column.floats()
    if np.isinf(values).any():
        row = rows[int(np.isinf(values).argmax())]
        raise BivarError(f"{quoted(column.name)} is infinite at {word} {row}. Correct it.")
    return values


def _check_names(names: list[Any], word: str, rows: Array | range) -> list[Any]:
    if not len(rows):
        raise BivarError("There are no readings to quantify. Give at least one.")
    if len(names) != len(rows):
        raise BivarError(
            f"There are {len(rows):,} readings but {len(names):,} names. Give one each."
        )
    for name, row in zip(names, rows, strict=True):
        if is_null(name) or name != name:
            raise BivarError(f"The sample at {word} {row} has no name. Name every row.", rows=[row])
    return names


def _check_dilutions(given: Any, word: str, rows: Array | range) -> Array:
    if not isinstance(given, Column) and not is_many(given):
        given = [1 if given is None else given] * len(rows)
    dilutions = _to_floats(make_column(given, "dilution"), word, rows)
    if len(dilutions) != len(rows):
        raise BivarError(
            f"There are {len(rows):,} readings but {len(dilutions):,} dilutions. Give one each, "
            "or one for all."
        )
    if not (dilutions > 0).all():
        at = int((dilutions > 0).argmin())
        found = "missing" if np.isnan(dilutions[at]) else f"{dilutions[at]:g}"
        found = f"The dilution at {word} {rows[at]} is {found}. "
        raise BivarError(found, _FACTOR, rows=[rows[at]])
    return dilutions
