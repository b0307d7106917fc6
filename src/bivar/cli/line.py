"""`bivar fit` for one least-squares line."""

from typing import Any

import bivar
from bivar.analysis.inverse import InversePrediction, inverse_blocks
from bivar.api.report import doubts
from bivar.cli.output import Destination
from bivar.cli.request import Request, flag
from bivar.cli.tables import records_frame, table_blocks, write_table
from bivar.core.formulas import QUANTITIES
from bivar.inputs.table import Table
from bivar.show import apa, summary
from bivar.show.blocks import Block, Heading
from bivar.show.charts.terminal import terminal_plot
from bivar.show.renderers.text import plain_text

_SETTINGS = {"weights", "leave_out", "through_origin", "x_on_y", "alternative", "null_slope"}
_SETTINGS |= {"divisor", "inverse_weight", "plot", "plot_kind"}


def fitted(request: Request, table: Table) -> bivar.Fit:
    """The line that the request describes."""
    line = bivar.fit(**request.model(table), leave_out=request.leave_out or ())
    return line.x_on_y() if request.x_on_y else line


def run(request: Request, table: Table, destination: Destination) -> None:
    """A summary on a terminal, a report in the formats for documents, and values in the rest."""
    line = fitted(request, table)
    places = request.places
    if destination.is_table:
        frame = _frame(request, line, destination.format)
        destination.draw(lambda: line.plot(request.plot_kind, predict=places))
        write_table(destination, frame)
        return

    rows, predicted = line.rows(), line.predict(places)
    inverse = _inverse(request, line)
    findings, values = inverse_blocks(line, inverse), line.to_dict() | {"predictions": predicted}
    values |= {"inverse_predictions": inverse} if inverse else {}
    is_report = destination.format not in ("text", "json")
    if request.checks is not False:
        checks = line.checks(series=request.series)
        sensitivity = doubts(rows, checks, request.series)
        findings += checks.blocks(everything=bool(request.checks) or is_report)
        findings += sensitivity.blocks() if sensitivity else []
        values |= {"checks": checks, "sensitivity": sensitivity}
    residuals = line.residuals() if request.residuals else None
    if residuals is not None and destination.format != "json":
        findings += [Heading("Each pair"), *table_blocks(destination, residuals)]
    # All that can be refused comes before the plot, so that an error leaves no file.
    working = line.steps(**request.working) if request.wants_steps and not is_report else None
    steps = request.steps is not False
    report = is_report and line.report(checks=False, steps=steps, more=findings, **request.working)
    destination.draw(lambda: line.plot(request.plot_kind, predict=places))

    if report:
        destination.write_document(report.blocks)
        return
    if destination.format == "json":
        values |= {"steps": working.text()} if working else {}
        values |= {"apa": plain_text(apa.sentence(line))} if request.apa else {}
        values |= {} if residuals is None else {"residuals": residuals.to_dicts()}
        destination.write_json(values)
        return
    picture: list[Block] = (
        [terminal_plot(line, rows.dx, rows.dy)] if destination.is_terminal else []
    )
    destination.write_document(
        [
            *summary.summary(line, line.origin.reading, picture, line.origin.left_out),
            *summary.predictions(line, predicted),
            *findings,
            *(summary.tables(line) if request.anova else []),
            *([Heading("In APA style"), *line.apa().blocks] if request.apa else []),
            *([Heading("The working", 1), *working.blocks] if working else []),
        ]
    )


def _inverse(request: Request, line: bivar.Fit) -> list[InversePrediction]:
    weight = request.value("inverse_weight")
    return [line.inverse_predict(readings, weight=weight) for readings in request.readings]


def _frame(request: Request, line: bivar.Fit, format: str) -> Any:
    """A row for each pair, for each prediction, or else for the one fit."""
    rows = [name for name in ("residuals", "predict", "inverse") if name in request.given][:1]
    request.allow_only({*_SETTINGS, *rows}, " and ".join([f"--format {format}", *map(flag, rows)]))
    if request.residuals:
        return line.residuals()
    if request.predict:
        return records_frame(line.predict(request.places))
    if request.inverse:
        return records_frame(_inverse(request, line))
    values = line.to_dict()
    return records_frame(
        [{name: values[name] for name in ("x_name", "y_name", "dropped", *QUANTITIES)}]
    )
