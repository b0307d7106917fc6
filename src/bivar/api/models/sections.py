"""The sections of an analysis, from which summaries, reports, the command and the app select."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from bivar.analysis.checks import Checks
from bivar.analysis.checks.pattern import is_perfect
from bivar.analysis.checks.serial import CYCLE
from bivar.analysis.inverse import InversePrediction, write_inverse
from bivar.api.models.predictions import Predictions
from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError
from bivar.core.notes import Option
from bivar.core.structs import struct
from bivar.inputs.exact_numbers import is_many
from bivar.show import apa, summary, tables
from bivar.show.blocks import Block, Bullets, Figure, Heading, Sentence, Text
from bivar.show.charts.chart import Chart
from bivar.show.document import Document
from bivar.show.numbers import DEFAULT_DIGITS
from bivar.show.renderers.text import plain_text
from bivar.show.tiles import Tile
from bivar.teach.working.options import StepOptions

if TYPE_CHECKING:
    from bivar.analysis.sensitivity import Sensitivity
    from bivar.api.models.fitted import Fit
    from bivar.api.models.model import Model

SUMMARY = ("equation", "meaning", "estimates", "notes", "predictions", "inverse", "flags")
REPORT = (
    "equation", "figure", "meaning", "estimates", "notes", "predictions", "inverse", "more",
    "checks", "residual_plots", "describe", "apa", "steps",
)  # fmt: skip

_MOST_WORKED_ROWS = 50  # Of more, a report has the working only when asked.
_CAVEATS = {
    "curved": "the relation was curved",
    "off_origin": "the data did not pass through the origin",
    "unequal_spread": "the residual variance was unequal",
    "influential": "the fit depended on influential observations",
    "serial": "the residuals were serially correlated",
    CYCLE: "the residuals followed a cycle",
    "not_normal": "the residuals were far from normal",
}


@struct
class Analysis:
    """A model and what is asked of it. Each result is worked out once, when a section needs it."""

    model: "Model"
    predict: Any = ()
    predict_weights: Any = None
    inverse: Sequence[Any] = ()  # The readings of each sample.
    inverse_weights: Sequence[Any] = ()  # One for each sample, one for all, or none.
    series: bool | None = None
    working: StepOptions = field(default_factory=lambda: StepOptions())
    plot: str = "scatter"
    figure: Mapping[str, Any] = field(default_factory=dict)
    more: Sequence[Block] = ()
    most_rows: int = tables.SAVED_ROWS  # Of a table that is shown.

    @cached_property
    def predictions(self) -> Predictions:
        """Those at each x that was asked for."""
        places = self.predict if is_many(self.predict) else [self.predict]
        return cast(Predictions, self.model.predict(places, weight=self.predict_weights))

    @cached_property
    def inverse_predictions(self) -> list[InversePrediction]:
        """One for each sample."""
        weights = list(self.inverse_weights) or [None]
        if len(weights) == 1:
            weights *= len(self.inverse)
        if len(weights) != len(self.inverse):
            counts = f" is given {len(weights)} times, for {len(self.inverse)} samples."
            raise BivarError(
                Option("inverse.weight"), counts, " Give one for each, or one for all."
            )
        samples = zip(self.inverse, weights, strict=True)
        return [self.model.inverse_predict(y, weight=weight) for y, weight in samples]

    @cached_property
    def checks(self) -> Checks | None:
        """The checks, unless there are no rows to check."""
        return self.model.checks(series=self.series) if self.has_rows else None

    @cached_property
    def sensitivity(self) -> "Sensitivity | None":
        """Whether the conclusion survives, if the checks give a reason to ask."""
        if self.checks and self.checks.cast_doubt and "sensitivity" in self.model._sections:
            return self.compare_methods()
        return None

    @cached_property
    def residuals(self) -> Mapping[str, Array]:
        """The residual table's columns."""
        return self.model._list_residuals()

    @cached_property
    def chart(self) -> Chart:
        """The chosen kind of plot."""
        return cast(Chart, self.model.plot(self.plot, predict=self.predict, **self.figure))

    @cached_property
    def has_rows(self) -> bool:
        """Whether the rows are at hand, and are still those that were fitted."""
        try:
            self.model._source.read_pairs()
        except BivarError:
            return False
        return True

    @property
    def digits(self) -> int:
        """The significant digits that are shown."""
        return self.working.get("digits") or DEFAULT_DIGITS

    @property
    def equation(self) -> Text:
        """The model's equation."""
        return self.model._write_equation()

    @property
    def tiles(self) -> list[Tile]:
        """The figures to take in at a glance."""
        return self.model._list_tiles()

    @property
    def fit(self) -> "Fit":
        """The model, in the sections that only a least-squares line has."""
        return cast("Fit", self.model)

    @property
    def apa_sentence(self) -> Text:
        """The result in APA style, with any doubt that the checks cast on it."""
        flagged = self.checks.flagged if self.checks else []
        open_flags = [
            CYCLE if one.verdict == CYCLE else one.name for one in flagged if not one.answered
        ]
        faults = [_CAVEATS[name] for name in open_flags if name in _CAVEATS]
        survives = self.sensitivity.survives if self.sensitivity else None
        return apa.sentence(self.model._line, survives), apa.caveat(faults, survives)

    def compare_methods(self) -> "Sensitivity":
        """Return whether the conclusion survives, whatever the checks found."""
        checks = self.checks or self.model.checks(series=self.series)
        return self.fit._compare_methods(checks, self.series)

    def has(self, name: str) -> bool:
        """Tell whether this kind of model has a section."""
        return SECTIONS[name].common or name in self.model._sections

    def choose(
        self, names: Iterable[str], checks: bool = True, steps: bool | None = None
    ) -> list[str]:
        """Return those of a report's sections that the model has and that are wanted."""
        if steps is None:
            line, source = self.model._line, self.model._source
            plain = not (line.weighted or source.transformed) and line.errors == "classical"
            asked = any(
                self.working.get(name) for name in self.working.keys() - {"digits", "divisor"}
            )
            steps = asked or (plain and line.n <= _MOST_WORKED_ROWS and self.has("apa"))
        unwanted = {"checks": not checks, "flags": not checks, "steps": not steps}
        return [name for name in names if self.has(name) and not unwanted.get(name)]

    def write_section(self, name: str) -> list[Block]:
        """Return a section's blocks, without its title."""
        self._require(name)
        return list(SECTIONS[name].write(self))

    def write(self, names: Iterable[str]) -> Document:
        """Return sections as one document, each under its title."""
        blocks: list[Block] = []
        for name in names:
            section, written = SECTIONS[name], self.write_section(name)
            if written and section.title:
                blocks.append(Heading(section.title, section.level))
            blocks += written
        return Document(blocks, self.digits)

    def list_values(self, names: Iterable[str]) -> dict[str, Any]:
        """Return the model's values with those of some sections, for JSON."""
        values = self.model.to_dict()
        for name in names:
            self._require(name)
            values |= SECTIONS[name].values(self)
        return values

    def _require(self, name: str) -> None:
        if not self.has(name):
            section = SECTIONS[name]
            raise BivarError(
                section.option or f"“{section.title}”",
                f" does not go with this model ({self.model._label}). Leave one of them out.",
            )


class Section(NamedTuple):
    """One part of an analysis: as blocks, and as values for JSON."""

    title: str
    write: Callable[[Analysis], Sequence[Block]]
    values: Callable[[Analysis], Mapping[str, Any]] = lambda analysis: {}
    common: bool = True  # Else only the models that list it have it.
    blurb: str = ""  # Those with one are folded sections of the app's page.
    method: str = ""  # The model's method that gives it, for copied code.
    option: Option | None = None  # The command's.
    level: int = 2


def _write_equation(analysis: Analysis) -> list[Block]:
    return [Heading(analysis.model._write_title(), 1), Sentence(analysis.equation, "result")]


def _write_figure(analysis: Analysis) -> list[Block]:
    if not analysis.has_rows:
        return []
    return [Figure(analysis.chart, analysis.chart.spec["description"] + ".")]


def _write_sketch(analysis: Analysis) -> list[Block]:
    from bivar.show.charts.terminal import terminal_plot

    if not analysis.has_rows:
        return []
    rows = analysis.model._read_rows()
    return [terminal_plot(rows.line, rows.dx, rows.dy)]


def _write_notes(analysis: Analysis) -> list[Block]:
    model = analysis.model
    return [
        *(Sentence(note.message, "warning") for note in model.warnings),
        *summary.provenance(model.n, model.dropped, model.notes, model._line.weighted),
        *summary.left_out_by_choice(model._source.left_out, model.left_out, model._source.row_word),
    ]


def _write_predictions(analysis: Analysis) -> list[Block]:
    model = analysis.model
    if is_many(analysis.predict) and not len(analysis.predict):
        return []
    scales = model._source.scales
    return summary.predictions(model._line, scales, analysis.predictions, model._noun)


def _write_checks(analysis: Analysis, everything: bool) -> list[Block]:
    if analysis.checks is None:
        changed = analysis.model._source.pairs is not None
        note = "The data have changed since they were fitted, so they were not checked."
        return [Sentence(note, "warning")] if changed else []
    doubts = analysis.sensitivity.blocks() if analysis.sensitivity else []
    return [*drop_title(analysis.checks.blocks(everything)), *doubts]


def _list_checks(analysis: Analysis) -> dict[str, Any]:
    return {"checks": analysis.checks, "sensitivity": analysis.sensitivity}


def _write_residual_plots(analysis: Analysis) -> list[Block]:
    model = analysis.model
    if not analysis.has_rows or is_perfect(model._read_rows()):
        return []
    figures = [Figure(model.plot("residuals"), f"What the {model._noun} leaves unexplained.")]
    if "sensitivity" in model._sections:
        figures.append(Figure(model.plot("qq"), "The residuals against a normal distribution's."))
    return list(figures)


def _write_description(analysis: Analysis) -> list[Block]:
    line = analysis.model._line
    return [*summary.descriptives(line), Heading("Analysis of variance"), *summary.anova(line)]


def _write_steps(analysis: Analysis) -> list[Block]:
    options = analysis.working.copy()
    if not is_many(analysis.predict) or len(analysis.predict):
        options["predict"] = analysis.predict
    return analysis.fit._write_steps(options)


def _write_x_on_y(analysis: Analysis) -> list[Block]:
    fit, other = analysis.fit, analysis.fit.x_on_y()
    purpose = (
        f"To predict {fit.x_name} from {fit.y_name}, make the horizontal distances least. "
        "That gives a second line, and not the first one rearranged."
    )
    return [
        Sentence(other._write_equation(), "result"),
        Sentence(purpose),
        summary.coefficients(other._line),
        Figure(fit.plot("both_lines"), ""),
    ]


def drop_title(blocks: Sequence[Block]) -> Sequence[Block]:
    """Return the blocks without a heading at their start."""
    return blocks[1:] if blocks and isinstance(blocks[0], Heading) else blocks


SECTIONS = {
    "equation": Section("", _write_equation),
    "figure": Section("", _write_figure),
    "sketch": Section("", _write_sketch, common=False),
    "meaning": Section("", lambda one: [Bullets(one.model._write_meaning())]),
    "estimates": Section("", lambda one: one.model._write_estimates()),
    "notes": Section("", _write_notes),
    "more": Section("", lambda one: one.more),
    "predictions": Section(
        "Predictions", _write_predictions, lambda one: {"predictions": one.predictions}
    ),
    "inverse": Section(
        "Inverse prediction",
        lambda one: write_inverse(one.inverse_predictions),
        lambda one: {"inverse_predictions": one.inverse_predictions} if one.inverse else {},
    ),
    "flags": Section("Checks", lambda one: _write_checks(one, False), _list_checks),
    "residual_plots": Section("Residuals", _write_residual_plots),
    "residuals": Section(
        "Each pair",
        lambda one: tables.write_table(one.residuals, one.most_rows),
        lambda one: {"residuals": tables.list_records(one.residuals)},
        method="residuals",
        option=Option("residuals", True),
    ),
    "describe": Section(
        "Descriptive statistics",
        _write_description,
        common=False,
        blurb="Means, spreads and the analysis of variance",
        method="describe",
        option=Option("anova", True),
    ),
    "apa": Section(
        "In APA style",
        lambda one: [Sentence(one.apa_sentence), *apa.table(one.model._line)],
        lambda one: {"apa": plain_text(one.apa_sentence)},
        common=False,
        method="apa",
        option=Option("apa", True),
    ),
    "steps": Section(
        "The working",
        _write_steps,
        lambda one: {"steps": Document(_write_steps(one), one.digits).text()},
        common=False,
        blurb="Each formula, the numbers in it, and the result",
        method="steps",
        option=Option("steps", True),
        level=1,
    ),
    "test": Section(
        "Test and intervals",
        lambda one: one.model._write_estimates(),
        blurb="Is the slope more than chance?",
        method="summary",
    ),
    "checks": Section(
        "Checks",
        lambda one: _write_checks(one, True),
        _list_checks,
        blurb="Whether the model suits the data, and whether the conclusion survives",
        method="checks",
        option=Option("checks", True),
    ),
    "x_on_y": Section(
        "The second line",
        _write_x_on_y,
        common=False,
        blurb="The regression of x on y",
        method="x_on_y",
        option=Option("x_on_y", True),
    ),
}
