"""The Python, and the command, that give what the Analyse page shows."""

import csv
import io
import shlex
from datetime import date, timedelta
from fractions import Fraction
from pprint import pformat
from typing import Any

from bivar.core.errors import BivarError
from bivar.inputs.pairs import Pairs
from bivar.show.escaping import printable
from bivar.show.numbers import MAX_DIGITS, rounded
from bivar.web import limits
from bivar.web.question import Question

_SETTINGS = {"weights", "through_origin", "level", "alternative", "per", "divisor"}


def python(question: Question) -> str:
    """A script that names the file if the data are still those of one, and else holds them."""
    lines, options = ["import bivar", ""], _options(question)
    if file := question.data.file_name:
        names, data = question.sources, repr(file)
    else:
        names, data = question.names, "data"
        columns = {
            name: [_literal(value) for value in values]
            for name, values in _columns(question).items()
        }
        lines += [f"data = {pformat(columns, width=92, compact=True, sort_dicts=False)}"]
    arguments = [*map(repr, names), f"data={data}"]
    given = [f"{name}={_literal(value)!r}" for name, value in options.items()]
    places = [_literal(place) for place in question.places]
    drawn = [repr(question.plot)] * (question.plot != "scatter")
    drawn += [f"predict={places!r}"] * bool(places)
    lines += [f"fit = bivar.fit({', '.join([*arguments, *given])})", "print(fit)"]
    lines += [f"print(fit.predict({places!r}))"] * bool(places)
    lines += [f"fit.plot({', '.join(drawn)}).save('figure.png')"]
    script = "\n".join(lines) + "\n"
    return "import datetime\n\n" + script if "datetime." in script else script


def command(question: Question) -> str:
    """The same for a POSIX shell. Data without a file go to standard input."""
    options = _options(question) | {"predict": question.places}
    options |= question.model_dump(include={"digits"}, exclude_defaults=True)
    if file := question.data.file_name:
        (x, y), start, end = question.sources, f"./{file}" if file.startswith("-") else file, ""
    else:
        (x, y), start, columns = question.names, "-", _columns(question)
        options["header"] = 1
        options["leave_out"] = [row + 1 for row in options.get("leave_out", ())]  # Lines, now.
        text = io.StringIO()
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        csv.writer(text, lineterminator="\n").writerows([map(_text, row) for row in rows])
        end = f" <<'END'\n{text.getvalue()}END"  # Every line has a comma, so none is END.
    words = ["bivar", "fit", start, "-x", x, "-y", y]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            words.append(flag if value else "--month-first")
        else:
            values = value if isinstance(value, list) else [value]
            for one in values:
                point = str(options.get("decimal", ".")) if isinstance(one, Fraction) else "."
                words += [flag, _text(one).replace(".", point)]
    return shlex.join(map(printable, words)) + end


def _options(question: Question) -> dict[str, Any]:
    """The keywords of `bivar.fit` that are not its defaults."""
    options = question.model_dump(include=_SETTINGS, exclude_defaults=True)
    if null_slope := question.fit.inference.null_slope:
        options["null_slope"] = null_slope
    if question.data.file_name:
        rows, options = question.leave_out, options | question.data.reading
    else:
        rows = (_pairs(question).marked(question.leave_out).nonzero()[0] + 1).tolist()
    return options | ({"leave_out": rows} if rows else {})


def _pairs(question: Question) -> Pairs:
    return question.table.pairs(*question.names, question.weights)


def _columns(question: Question) -> dict[str, list[Any]]:
    """Each column as rationals or times, with None for the missing."""
    if len(pairs := _pairs(question)) > limits.GRID_ROWS:
        raise BivarError("These data are too many to write into code. Open them from a file.")
    columns = {}
    for column in pairs.columns:
        absent = column.absent()
        numbers = iter(column.take(~absent).exact())
        value = column.clock.time if column.clock else Fraction
        columns[column.name] = [None if gap else value(next(numbers)) for gap in absent]
    return columns


def _literal(value: Any) -> Any:
    """A rational as Python's plain number if that prints with the same digits, else as text."""
    if not isinstance(value, Fraction):
        return value
    if value.denominator == 1:
        return int(value)
    near = float(text := _text(value))
    return near if abs(near) < 1e15 and Fraction(repr(near)) == value else text


def _text(value: Any) -> str:
    if isinstance(value, Fraction):
        return str(rounded(value, MAX_DIGITS))
    if isinstance(value, timedelta) and not value.microseconds:
        minutes, seconds = divmod(abs(value) // timedelta(seconds=1), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return (
        "NA"
        if value is None
        else value.isoformat()
        if isinstance(value, date)
        else printable(str(value))
    )
