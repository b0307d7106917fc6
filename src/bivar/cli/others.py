"""`bivar fit` for windows, groups, curves, and lines that are not least squares."""

from collections.abc import Callable
from typing import Any

import bivar
from bivar.api.compare_groups import TooManyGroupsError
from bivar.api.many import BRIEF
from bivar.cli.line import fitted
from bivar.cli.output import Destination
from bivar.cli.request import Request, flag
from bivar.cli.tables import records_frame, table_blocks, write_table
from bivar.core.errors import require_choice
from bivar.core.forms import FORMS
from bivar.core.slopes import compare_slopes
from bivar.inputs.table import Table
from bivar.show.blocks import Heading, Sentence
from bivar.show.document import FORMATS
from bivar.show.groups import notices, slopes_test

_MANY = {
    "by",
    "min_n",
    "statistics",
    "weights",
    "through_origin",
    "alternative",
    "null_slope",
    "divisor",
}
_COMPARED = {"by", "weights", "plot"}
_CURVES = {"form", "weights", "leave_out", "x_on_y", "plot"}


def windows(request: Request, table: Table, destination: Destination) -> None:
    """A row for each row of the input."""
    request.allow_only({*_MANY, "window", "time"}, "--window")
    keywords = _many(request, table, destination)
    write_table(
        destination, bivar.fit_rolling(window=request.window, time=request.time, **keywords)
    )


def groups(request: Request, table: Table, destination: Destination) -> None:
    """The groups compared with one another; or, where a table is asked for, a row for each."""
    request.allow_only({*_MANY, "plot"}, "--by")
    table_options = [flag(name) for name in request.given if name in _MANY - _COMPARED]
    as_table = destination.is_table or table_options
    if request.plot or not as_table:
        request.allow_only(_COMPARED, "--by and --plot")
        try:
            compared = bivar.compare_groups(
                **request.columns(table), by=request.by, weights=request.weights
            )
        except TooManyGroupsError:
            if request.plot:
                raise
            _many_groups(request, table, destination)
            return
        if not as_table:
            destination.show(compared.summary, compared.to_dict, compared.plot)
            return
        destination.draw(compared.plot)
    frame = bivar.fit_groups(**_many(request, table, destination))
    note = f"For the test of equal slopes, leave out {', '.join(table_options)}."
    write_table(destination, frame, after=[Sentence(note, "note")], key="groups")


def _many_groups(request: Request, table: Table, destination: Destination) -> None:
    """Too many groups to compare one by one: their table, with the test and any warning."""
    frame = bivar.fit_groups(**request.model(table), by=request.by)
    pooled = bivar.fit(**request.model(table))
    n, sxx, sxy, residual_ss = frame.select("n", "sxx", "sxy", "residual_ss")
    slopes = compare_slopes(n, sxx, sxy, residual_ss, pooled.inference)
    found = notices(slopes, pooled)
    if destination.format in FORMATS:
        frame = frame.select(*frame.columns[: frame.columns.index("n")], *BRIEF, "status")
    write_table(
        destination,
        frame,
        before=[Sentence(notice.message, "warning") for notice in found],
        after=slopes_test(slopes, pooled),
        key="groups",
        beside=slopes.against_pooled(pooled) | {"warnings": found},
    )


def curve(request: Request, table: Table, destination: Destination) -> None:
    """One curve, or all of them ranked."""
    require_choice("--form", request.form, (*FORMS, "compare"))
    if request.form == "compare":
        request.allow_only(_CURVES, "--form compare")
        ranked = bivar.FormComparison.beside(fitted(request, table))
        _show(
            destination,
            ranked.summary(),
            ranked.to_dict(),
            ranked.plot,
            lambda: records_frame(ranked.ranking),
        )
        return
    request.allow_only({*_CURVES, "predict", "residuals"}, "--form")
    one, places = bivar.CurveFit.beside(fitted(request, table), str(request.form)), request.places
    summary, predicted = one.summary(predict=places), one.predict(places)
    values = one.to_dict() | {"predictions": predicted}
    residuals = one.residuals() if request.residuals else None
    if residuals is not None:
        each = Heading("Each pair"), *table_blocks(destination, residuals)
        summary = bivar.Document([*summary.blocks, *each])
        values |= {"residuals": residuals.to_dicts()} if destination.format == "json" else {}

    def rows() -> Any:
        return records_frame(predicted or one.coefficients) if residuals is None else residuals

    _show(destination, summary, values, lambda: one.plot(predict=places), rows)


def other_line(request: Request, table: Table, destination: Destination) -> None:
    """Theil–Sen's line, or Deming's."""
    name = str(request.line).replace("_", "-")
    require_choice("--line", name, ("theil-sen", "deming"))
    allowed = {"line", "leave_out", "predict", "plot"}
    keywords: dict[str, Any] = request.columns(table) | {"leave_out": request.leave_out or ()}
    if name == "deming":
        request.allow_only({*allowed, "variance_ratio"}, "--line deming")
        line = bivar.deming(variance_ratio=request.value("variance_ratio"), **keywords)
    else:
        request.allow_only(allowed, "--line theil-sen")
        line = bivar.theil_sen(**keywords)
    places = request.places
    values = line.to_dict() | {"predictions": line.predictions(places)}
    rows = values["predictions"] or [values]
    _show(destination, line.summary(predict=places), values, line.plot, lambda: records_frame(rows))


def _show(
    destination: Destination,
    summary: bivar.Document,
    values: dict[str, Any],
    chart: Callable[[], bivar.Chart],
    rows: Callable[[], Any],
) -> None:
    if destination.is_table:
        destination.draw(chart)
        write_table(destination, rows())
    else:
        destination.show(lambda: summary, lambda: values, chart)


def _many(request: Request, table: Table, destination: Destination) -> dict[str, Any]:
    statistics = request.statistics or (BRIEF if destination.format in FORMATS else None)
    return request.model(table) | {
        "by": request.by,
        "min_n": request.min_n,
        "statistics": statistics,
    }


BY_OPTION = {"window": windows, "by": groups, "form": curve, "line": other_line}
