"""The worked solution of a fitted line."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any, Unpack

from bivar.analysis.rows import Rows
from bivar.core.errors import BivarError, quoted, require_choice
from bivar.core.line import Line
from bivar.core.notes import Option
from bivar.core.ratios import Ratios
from bivar.core.reals import Real
from bivar.core.variables import Variable
from bivar.engines.summing import EXACT_ROWS, sum_pairs
from bivar.inputs.exact_numbers import exact_option
from bivar.show import wording
from bivar.show.blocks import Block, Sentence, Text
from bivar.show.numbers import rounded
from bivar.teach.algebra import coding
from bivar.teach.algebra.chaining import chain
from bivar.teach.algebra.coding import CODING
from bivar.teach.algebra.model import Model
from bivar.teach.algebra.quantities import SUMS, name_for
from bivar.teach.algebra.relations import relations
from bivar.teach.working import conclusions, hypotheses
from bivar.teach.working.lesson import Lesson
from bivar.teach.working.options import (
    DEFAULT_PARTS,
    METHODS,
    PARTS,
    StepOptions,
    as_list,
    read_style,
)
from bivar.teach.working.simultaneous import write_normal_equations
from bivar.teach.working.tables import as_printed
from bivar.teach.working.writer import Writer

_FREE_LETTERS = r"([dghijlopqtwxyz]) (?!\1)[dghijlopqtwxyz]"  # Not a coefficient's, nor n, r or s.


def write_steps(
    line: Line, rows: Rows | None = None, **options: Unpack[StepOptions]
) -> list[Block]:
    """Write the working as blocks. `rows` may be a sample, or None where only sums are at hand."""
    lesson = prepare_steps(line, rows, **options)
    writer, parts = lesson.writer, lesson.parts
    _introduce_line(writer, line, lesson.line)
    if "table" not in parts:
        lesson.write_totals()
    writers: dict[str, Callable[[], None]] = {
        "table": lesson.write_table,
        "means": lesson.write_means,
        "variances": lesson.write_variances,
        "normal-equations": lambda: write_normal_equations(writer),
        "line": lesson.write_equation,
        "r": lambda: conclusions.write_correlation(writer),
        "z-scores": lesson.write_z_scores,
        "both-lines": lesson.write_both_lines,
        "residuals": lesson.write_residuals,
        "outliers": lesson.write_outliers,
        "variation": lambda: conclusions.write_variation(writer),
        "test": lesson.write_test,
        "interval": lambda: hypotheses.write_interval(writer, "slope"),
        "predictions": lesson.write_predictions,
    }
    for part in parts:
        writer.section(PARTS[part])
        writers[part]()
    return writer.blocks


def prepare_steps(
    line: Line,
    rows: Rows | None = None,
    null_r: Fraction = Fraction(0),
    /,
    **options: Unpack[StepOptions],
) -> Lesson:
    """Check the options and work out every quantity, writing nothing yet."""
    style = read_style(options)
    asked: dict[str, Any] = {name: one for name, one in options.items() if one is not None}
    places = read_places(options, line.x)
    parts = _parts(asked.get("parts") or [*DEFAULT_PARTS, *style.habits.also], bool(places))
    change = {
        name: _exact(asked[name], name, getattr(line, name[-1]) if "origin" in name else None)
        for name in CODING
        if name in asked
    }
    method = _method(asked.get("method"), bool(change), line)

    few = rows is not None and not rows.sampled and line.n <= EXACT_ROWS
    pairs = None if rows is None else as_printed(rows.pairs) if few else rows.pairs
    worked = line
    if rows and pairs and pairs.columns != rows.pairs.columns:
        sums = replace(sum_pairs(pairs), n=line.n, dropped=line.dropped)
        worked = Line.of(sums, line.x, line.y, line.inference, line.through_origin, line.divisor)
    reason = ""
    if method == "coding" and not change:
        change, reason = coding.choose_coding(worked, pairs if few and not line.weighting else None)
    letters = "".join(
        code if {f"origin_{role}", f"scale_{role}"} & change.keys() else role
        for role, code in ("xu", "yv")
    )
    divisor = asked.get("divisor", style.habits.divisor or line.divisor)
    counted = line.weighting == "counts"
    model = Model(
        line.inference,
        divisor,
        weighted=line.weighted and not counted,
        through_origin=line.through_origin,
        letters=letters,
        formulas=tuple(style.habits.formulas),
        names=choose_letters(line.x, line.y, asked.get("letters")),
        counted=counted,
        mirrored=coding.is_mirrored(change),
        null_r=null_r,
    )
    givens = collect_givens(worked, model, method, change)
    writer = Writer(model, style, chain(relations(model), givens))
    return Lesson(writer, worked, pairs, parts, method, reason, places)


def collect_givens(
    line: Line, model: Model, method: str = "sums", change: dict[str, Fraction] | None = None
) -> dict[str, Real]:
    """What the table of a method gives: the values from which `relations(model)` are chained."""
    moments, sums = line.moments, line.sums
    # Moments mend the kernel's last bit, which could leave a perfect fit with a negative SSE.
    sum_yy = line.line.syy + line.line.mean_y * sums.sum_y
    sums = replace(sums, totals=Ratios.of([*sums.totals[:-1], sum_yy]))
    change = coding.complete_coding(change or {})
    sums = sums.shifted(-change["origin_x"], -change["origin_y"])
    sums = sums.scaled(1 / change["scale_x"], 1 / change["scale_y"])
    values = {name_for(name, model.letters): getattr(sums, name) for name in SUMS}
    if method == "deviations":
        values = {"sum_x": sums.sum_x, "sum_y": sums.sum_y}
        values |= {"sxx": moments.sxx, "syy": moments.syy, "sxy": moments.sxy}
    values |= {"n": sums.n, "weight": sums.weight} | model.settings | change
    return {name: Real.of(value) for name, value in values.items()}


def read_places(options: StepOptions, x: Variable) -> list[Fraction]:
    """Return each x to predict at. A float is taken as it prints."""
    wanted = as_list("predict", options.get("predict"))
    return [_exact(one, "The x to predict at", x) for one in wanted]


def choose_letters(x: Variable, y: Variable, wanted: str | None = None) -> str:
    """Return the letters of x, y and their codes: those asked for, or the variables' own."""
    if wanted is not None and not re.fullmatch(r"([a-tw-z])(?!\1)[a-tw-z]", str(wanted)):
        raise BivarError(
            Option("letters"), f" is {quoted(wanted)}. Give two small letters, other than u and v."
        )
    own = f"{x.name} {y.name}".lower()
    if wanted is None and re.fullmatch(_FREE_LETTERS, own):
        wanted = own[0] + own[2]
    return (wanted or "xy") + "uv"


def introduce(writer: Writer, x: Variable, y: Variable, *more: Text) -> None:
    """Say what the letters stand for, how many pairs there are, and how numbers are rounded."""
    letters = list(writer.model.names[:2])
    names = [one.measure[1:-1] if one.clock else one.name for one in (x, y)]
    meaning = ""
    if [name.lower() for name in names] != letters:
        meaning = f"{letters[0]} is {names[0]} and {letters[1]} is {names[1]}. "
    writer.say(meaning, "There are ", writer.stated("n"), " pairs.", more)
    conclusions.write_rounding_note(writer)


def _exact(value: Any, name: str, variable: Variable | None) -> Fraction:
    return exact_option(str(value) if isinstance(value, float) else value, name, variable)


def _parts(wanted: Any, predicting: bool) -> list[str]:
    names = [
        name.strip().lower().replace("_", "-")
        for text in as_list("parts", wanted)
        for name in str(text).split(",")
    ]
    for name in names:
        require_choice("The part", name, (*PARTS, "all"))
    if "predictions" in names and not predicting:
        raise BivarError("The part 'predictions' needs an x. Give ", Option("predict"), ".")
    shown = [part for part in PARTS if part != "predictions" and {part, "all"} & {*names}]
    return [*shown, "predictions"] if predicting else shown


def _method(wanted: Any, coded: bool, line: Line) -> str:
    method = ("coding" if coded else "sums") if wanted is None else wanted
    require_choice("method", method, METHODS)
    if coded and method != "coding":
        raise BivarError(
            f"An origin or a unit belongs to the method 'coding', and the method is '{method}'. "
            "Leave out one or the other."
        )
    if line.through_origin and method != "sums":
        raise BivarError(
            f"The method '{method}' moves the origin, and this line is fixed to pass through it. "
            "Use the method 'sums'."
        )
    return str(method)


def _introduce_line(writer: Writer, line: Line, worked: Line) -> None:
    """Introduce the working, with all else that a reader must know first."""
    more: list[Text] = []
    if line.dropped:
        more.append((" That is after dropping ", wording.counted(line.dropped, "row"), "."))
    if writer.model.counted:
        more.append(" Each row stands for f of them.")
    if writer.model.weighted:
        more.append(" Each has a weight, w.")
    if line.through_origin:
        more.append(" The line is fixed to pass through the origin.")
    introduce(writer, line.x, line.y, more)
    slopes = {rounded(one.exact_slope, writer.style.digits) for one in (line, worked)}
    if len(slopes) > 1:
        warning = (
            "The floats are worked here as the decimals that they print as. With these data that "
            "changes the digits shown, so the results differ from those of the fit."
        )
        writer.add(Sentence(warning, "warning"))
