"""`Calibration`: a curve through standards, judged by them, that turns readings into amounts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self, TypeAlias, Unpack, get_args

import numpy as np

from bivar.analysis.laboratory.limits import Detection, Limits, find_limits
from bivar.analysis.laboratory.samples import quantify_samples
from bivar.analysis.laboratory.standards import LackOfFit, Standards
from bivar.api.laboratory import calibration_text as text
from bivar.api.laboratory.standards import (
    ROUGH,
    Settings,
    Weighting,
    compare_weights,
    fit_standards,
    measure_roughness,
)
from bivar.api.models.curves import CurveFit
from bivar.api.models.figures import plot_chart, plot_scatter
from bivar.api.models.model import Quantity
from bivar.core.arithmetic import Array
from bivar.core.curve import Coefficient
from bivar.core.errors import require_choice
from bivar.core.files import FilePath, save
from bivar.core.notes import Note, Option, Part
from bivar.core.records import json_value
from bivar.inputs.arrays import convert_rationals
from bivar.inputs.pairs import Pairs
from bivar.inputs.reading import is_bound
from bivar.inputs.sources import (
    Reading,
    choose_backend,
    open_optional_table,
    read_options,
    sort_arguments,
)
from bivar.inputs.unknowns import list_unknowns, read_unknowns
from bivar.show import summary, tables
from bivar.show.blocks import Block, Figure, Heading
from bivar.show.charts.laboratory import draw_recoveries, spans_decades
from bivar.show.charts.options import Drawn, FigureOptions
from bivar.show.document import Displayable, Document

CalibrationPlot: TypeAlias = Literal["scatter", "recovery", "residuals"]

_CLEAR = 0.01  # The p-value below which lack of fit is pointed out.
_USUAL_LEVELS = 5  # ICH Q2's least.
_VALUES = (
    "x_name", "y_name", "n", "dropped", "left_out", "equation", "coefficients", "form", "weights",
    "level", "alpha", "replicates", "tolerance", "blanks", "lack_of_fit", "relative_standard_error",
    "decision_limit", "detection_limit", "quantification_limit", "limits", "weightings",
    "warnings", "notes",
)  # fmt: skip


class Samples(NamedTuple):
    """Quantified unknowns as plain columns, and how their file was read."""

    columns: Mapping[str, Array]
    notes: Sequence[Note]
    backend: Any


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Displayable):
    """A calibration curve, as `bivar.calibrate` gives it. It prints as its summary.

    Recoveries, errors, CVs and the tolerance are percentages.

    Attributes
    ----------
    model : CurveFit
        The fitted line or quadratic, whose `equation`, `coefficients` and `n` are here too.
    lack_of_fit : LackOfFit
    relative_standard_error : float
        The typical relative error of a standard that is read back from the curve.
    weightings : list of Weighting
        Those errors under each of the usual weights.
    decision_limit, detection_limit, quantification_limit : float
        The limits that judge samples. NaN where there are none, and a warning says why.
    limits : list of Limits
        The limits by each method that applies.
    form, weights, level, alpha, replicates, tolerance, blanks
        The settings. `blanks` include any standards of 0.
    warnings, notes : list of Note
    """

    _pairs: Pairs  # Complete, with any blanks among them.
    _settings: Settings
    _backend: Any = "polars"
    model: CurveFit = field(init=False)
    _standards: Standards = field(init=False)

    def __post_init__(self) -> None:
        model, standards = fit_standards(self._pairs, self._settings)
        vars(self).update(model=model, _standards=standards)

    x_name = Quantity[str]("model")
    y_name = Quantity[str]("model")
    n = Quantity[int]("model")
    equation = Quantity[str]("model")
    coefficients = Quantity[list[Coefficient]]("model")
    form = Quantity[str]("_settings")
    weights = Quantity[str | None]("_settings")
    level = Quantity[float]("_settings")
    alpha = Quantity[float]("_settings")
    replicates = Quantity[int]("_settings")
    tolerance = Quantity[float]("_settings")
    dropped = Quantity[int]("_settings")
    left_out = Quantity[list[int]]("_settings")
    relative_standard_error = Quantity[float]("_standards")
    decision_limit = Quantity[float]("_detection.chosen")
    detection_limit = Quantity[float]("_detection.chosen")
    quantification_limit = Quantity[float]("_detection.chosen")

    @property
    def blanks(self) -> list[float]:
        """The blanks' readings."""
        at_zero = self._pairs.y.floats()[self._pairs.x.floats() == 0]
        return [*self._settings.blanks, *at_zero.tolist()]

    @property
    def limits(self) -> list[Limits]:
        """The limits by each method that applies. The first judges samples."""
        return list(self._detection.methods)

    @cached_property
    def lack_of_fit(self) -> LackOfFit:
        """The test of whether the standards depart from the curve by more than chance."""
        residuals = self.model._find_residuals(self.model._read_rows(whole=True))
        return self._standards.test_lack_of_fit(residuals)

    @cached_property
    def weightings(self) -> list[Weighting]:
        """The standards' relative errors under each of the usual weights that they allow."""
        return compare_weights(self._pairs, self._settings)

    @property
    def notes(self) -> list[Note]:
        """What was decided about the file and its rows."""
        notes = list(self._settings.notes)
        if self.n < len(self._pairs):
            rows = np.asarray(self._pairs.numbers)[self._pairs.x.floats() == 0]
            words = "standards of 0 as blanks, which a weighted fit leaves out"
            notes.append(Note("blanks", words, rows=rows))
        return notes

    @cached_property
    def warnings(self) -> list[Note]:
        """What stands against using the calibration as it is."""
        return [*self._check(), *self._detection.warnings]

    def standards(self) -> Any:
        """Return a frame with a row for each standard: `row`, `x`, `y`, `back_calculated`,
        `recovery` and `outside_tolerance`."""
        return _make_frame(self._standards.columns(), self._backend)

    def levels(self) -> Any:
        """Return a frame with a row for each amount: its `n` standards' means, and their `cv`."""
        return _make_frame(self._standards.level_columns(), self._backend)

    def quantify(
        self,
        readings: Any = None,
        *,
        by: Any = None,
        dilution: Any = None,
        data: Any = None,
        **reading: Unpack[Reading],
    ) -> Any:
        """Find the amount in each unknown sample.

        Parameters
        ----------
        readings : number or sequence; or a frame or a file; or, with `data`, columns' names
            An element may be a list of replicates. A bound such as "<LOD" gives its sample a
            status and no amount.
        by : sequence or column's name, optional
            The sample of each reading. Readings of one sample at one dilution are replicates.
        dilution : number, sequence or column's name, optional
            The factor that each sample was diluted by, which the results undo.
        data : frame or path, optional
            Columns called as y is, "sample" and "dilution" need not be named.

        Returns
        -------
        frame
            A row for each sample: `sample`, `readings`, `y`, `dilution`, `x`, `x_se`,
            `x_interval_low`, `x_interval_high` and `status`.

        Examples
        --------
        >>> import bivar
        >>> curve = bivar.calibrate([1, 2, 3, 4, 5], [10.1, 19.8, 30.1, 40.2, 49.8])
        >>> curve.quantify([25, 70, "<LOD"])["status"].to_list()
        ['ok', 'above_top_standard', 'censored']
        """
        samples = self._quantify(readings, by, dilution, data, **reading)
        return _make_frame(samples.columns, samples.backend)

    def summary(self, readings: Any = None, **unknowns: Any) -> Document:
        """Return the equation, how well it serves, each level, the weights and the limits.

        With the arguments of `quantify`, it has the samples too.
        """
        return Document(self._write(self._quantify_any(readings, unknowns)))

    def report(self, readings: Any = None, **unknowns: Any) -> Document:
        """Return that summary with its figures, the coefficients and every standard."""
        return Document(self._write(self._quantify_any(readings, unknowns), whole=True))

    def plot(self, kind: CalibrationPlot = "scatter", **options: Unpack[FigureOptions]) -> Drawn:
        """Draw the curve, each standard's "recovery", or the "residuals". The options are those of
        `Model.plot`."""
        require_choice("The kind of plot", kind, get_args(CalibrationPlot))
        standards = self._standards
        if kind == "residuals":
            return self.model.plot(kind, **options)
        if kind == "recovery":
            marks = standards.x, standards.recovery, standards.outside
            x, recovery, outside = (values[standards.x > 0] for values in marks)
            chart = draw_recoveries(self.x_name, x, recovery, outside, self.tolerance)
            return plot_chart(chart, **options)
        wide = bool(self.weights) and spans_decades(standards.x) and spans_decades(standards.y)
        scatter = replace(self.model._make_scatter([]), log_x=wide, log_y=wide, label="Calibration")
        return plot_scatter(replace(scatter, figures=text.write_subtitle(self)), **options)

    def to_dict(self) -> dict[str, Any]:
        """Return every quantity, setting and standard as JSON values."""
        values = {name: getattr(self, name) for name in _VALUES}
        values["levels"] = tables.list_records(self._standards.level_columns())
        values["standards"] = tables.list_records(self._standards.columns())
        return dict(json_value(values))

    def save(self, path: FilePath) -> None:
        """Write the calibration, with its standards, as JSON that `bivar.load` reads."""
        from bivar.api.models.storage import write_file

        pairs = self._pairs
        state = {
            "columns": [{"name": one.name, "values": one.exact()} for one in (pairs.x, pairs.y)],
            "rows": list(map(int, pairs.numbers)),
            "row_word": pairs.row_word,
            "settings": self._settings._asdict(),
        }
        save(path, write_file("Calibration", self.to_dict(), state))

    @classmethod
    def _restore(cls, state: Mapping[str, Any]) -> Self:
        x, y = (convert_rationals(one["values"], one["name"]) for one in state["columns"])
        pairs = Pairs(x, y, None, np.array(state["rows"]), state["row_word"])
        return cls(pairs, Settings(**state["settings"]))

    @cached_property
    def _detection(self) -> Detection:
        response, given = self._standards.response, bool(self._settings.blanks)
        return find_limits(response, np.array(self.blanks), given, self.alpha, self.replicates)

    @property
    def _lacks_fit(self) -> bool:
        return self.lack_of_fit.p_value < _CLEAR

    def _quantify_any(self, readings: Any, unknowns: Mapping[str, Any]) -> Samples | None:
        return None if readings is None and not unknowns else self._quantify(readings, **unknowns)

    def _quantify(
        self,
        readings: Any,
        by: Any = None,
        dilution: Any = None,
        data: Any = None,
        **reading: Unpack[Reading],
    ) -> Samples:
        if data is None and _is_table(readings):
            readings, data = None, readings
        if (table := open_optional_table(data, **reading)) is None:
            unknowns = list_unknowns(readings, by, dilution)
        else:
            names, options = (self.x_name, self.y_name), read_options(**reading)
            unknowns = read_unknowns(table, readings, by, dilution, names, options)
        inference = self.model._line.inference
        columns = quantify_samples(unknowns, self._standards, self._detection, inference)
        return Samples(columns, unknowns.notes, choose_backend(table, readings))

    def _list_values(self, samples: Samples | None) -> dict[str, Any]:
        if samples is None:
            return self.to_dict()
        rows = tables.list_records(samples.columns)
        return self.to_dict() | {"samples": rows, "notes": [*self.notes, *samples.notes]}

    def _write(self, samples: Samples | None = None, whole: bool = False) -> list[Block]:
        """The summary and any samples; if `whole`, with the figures and every standard."""
        blocks = text.describe_curve(self)
        blocks += summary.provenance(self.n, self.dropped, self.notes, False)
        blocks += summary.left_out_by_choice(None, self.left_out, self._pairs.row_word)
        if samples:
            blocks += text.describe_samples(self, samples.columns)
            blocks += summary.write_notes(samples.notes)
        if whole:
            blocks += [Heading("The curve"), Figure(self.plot(), "The standards and the curve.")]
            blocks += self.model._write_estimates()
        blocks += text.describe_levels(self)
        if whole:
            blocks.append(Figure(self.plot("recovery"), "Each standard, read back from the curve."))
        blocks += [*text.describe_weightings(self), *text.describe_limits(self)]
        return [*blocks, *text.describe_standards(self)] if whole else blocks

    def _check(self) -> Iterator[Note]:
        standards = self._standards
        if len(np.unique(standards.x)) < _USUAL_LEVELS:
            yield Note("few_levels", f"There are under {_USUAL_LEVELS} levels, the usual least.")
        if self._lacks_fit:
            advice: list[Part] = ["Narrow the range"]
            if self.form == "line":
                advice += [", or try ", Option("form", "quadratic")]
            words = "The standards depart from the curve, so amounts are biased in places. "
            yield Note("lack_of_fit", words, *advice, ".")
        flags = [check.name for check in self.model.checks(series=False).flagged]
        if "unequal_spread" in flags or standards.test_spread() < _CLEAR:
            yield self._describe_spread()
        if standards.outside.any():
            rows = np.asarray(standards.pairs.numbers)[standards.outside]
            listed = ", ".join(map(str, rows[:10])) + (" and others" if len(rows) > 10 else "")
            where = f"{standards.pairs.row_word}{'s' if len(rows) > 1 else ''} {listed}"
            yield Note("outside_tolerance", f"Outside the tolerance: {where}.", rows=rows)
        if self.limits and not self.quantification_limit <= standards.x.max():
            words = "No amount up to the top standard is known well enough to be quantified."
            yield Note("not_quantifiable", words, " Add standards, or reduce the noise.")
        if measure_roughness(self.model) > ROUGH:
            words = "The slope is known only roughly, so an amount's interval is only approximate."
            yield Note("rough_slope", words)

    def _describe_spread(self) -> Note:
        words: list[Part] = [
            "The readings do not scatter as the weights say, so the intervals are too narrow at "
            "some levels and too wide at others."
            if self.weights
            else "The readings' scatter changes with the amount, so the limits and the intervals "
            "mislead."
        ]
        # Weights of 1/y favour readings that happen to be low, so they are never the advice.
        choices = [one for one in self.weightings if one.weights in (None, "1/x", "1/x^2")]
        best = min(choices, key=lambda one: one.total_error, default=None)
        if best and best.weights not in (None, self.weights):
            words += [" Try ", Option("weights", best.weights), "."]
        return Note("unequal_spread", *words)


def _is_table(given: Any) -> bool:
    if isinstance(given, list | tuple):
        return bool(given) and isinstance(given[0], Mapping)
    if isinstance(given, str):
        return not is_bound(given)
    return sort_arguments(given, None, None)[2] is not None


def _make_frame(columns: Mapping[str, Array], backend: Any) -> Any:
    from bivar.inputs.frames import make_frame

    return make_frame(columns, backend)
