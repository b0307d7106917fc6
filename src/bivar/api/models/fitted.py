"""`Fit`: a least-squares line, and all that can be asked of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

import numpy as np

from bivar.analysis.checks import Checks, run_checks
from bivar.analysis.checks.serial import number_times
from bivar.analysis.residuals import tabulate_residuals
from bivar.analysis.robust_errors import find_covariance
from bivar.analysis.rows import Rows
from bivar.api.models.model import Model, Quantity
from bivar.api.models.sections import Analysis
from bivar.api.source import Source
from bivar.core.arithmetic import Array
from bivar.core.errors import BivarError, require_choice
from bivar.core.inference import Inference, Interval
from bivar.core.line import ERRORS, Line
from bivar.core.notes import Note, Option
from bivar.core.polynomial import Polynomial
from bivar.inputs.column import Column
from bivar.inputs.exact_numbers import places_to_predict
from bivar.show import summary, wording
from bivar.show.blocks import Block, Sentence, Text
from bivar.show.document import Document
from bivar.show.numbers import DEFAULT_DIGITS, Number, short_of_one
from bivar.show.tiles import Tile, line_tiles
from bivar.teach.working.options import StepOptions

if TYPE_CHECKING:  # Charts load only when one is drawn.
    from bivar.analysis.sensitivity import Sensitivity
    from bivar.api.models.figures import Kind
    from bivar.show.charts.options import Drawn, FigureOptions
    from bivar.show.charts.scatter import Scatter

_WHOLE_WEIGHTS = Note(
    "whole_weights",
    "The weights are whole numbers, and are taken as inverse variances, so n counts rows. If they "
    "are frequencies, give them as ",
    Option("counts"),
    ".",
)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Model):
    """A least-squares line: a `Model` with its tests, sums of squares and working.

    Its quantities are attributes, named in the reference. With a transform they are on the
    fitted scales, while predictions take and give the user's own.
    """

    _may_be_counts: bool = False

    _plots: ClassVar[Mapping[str, str]] = {
        "scatter": "Line",
        "segments": "Residuals",
        "squares": "Squares",
        "residuals": "Residual plot",
    }
    _sections: ClassVar[Sequence[str]] = (
        "sketch", "sensitivity", "describe", "apa", "steps", "x_on_y",
    )  # fmt: skip

    df = Quantity[int]()
    slope = Quantity[float]()
    slope_se = Quantity[float]()
    slope_interval = Quantity[Interval[float]]()
    intercept = Quantity[float]()
    intercept_se = Quantity[float]()
    intercept_interval = Quantity[Interval[float]]()
    exact_slope = Quantity[Fraction]()
    exact_intercept = Quantity[Fraction]()
    t = Quantity[float]()
    p_value = Quantity[float]()
    r = Quantity[float]()
    r_interval = Quantity[Interval[float]]()
    r_squared = Quantity[float]()
    covariance = Quantity[float]()
    residual_sd = Quantity[float]()
    mean_x = Quantity[float]()
    mean_y = Quantity[float]()
    sd_x = Quantity[float]()
    sd_y = Quantity[float]()
    sxx = Quantity[float]()
    syy = Quantity[float]()
    sxy = Quantity[float]()
    total_ss = Quantity[float]()
    regression_ss = Quantity[float]()
    residual_ss = Quantity[float]()
    f = Quantity[float]()
    chi_squared = Quantity[float]()
    chi_squared_p_value = Quantity[float]()
    errors = Quantity[str]()
    through_origin = Quantity[bool]()

    @property
    def warnings(self) -> list[Note]:
        """Why any quantity is undefined, and what else a reader must know."""
        warnings = self._line.warnings + self._source.warnings
        if self._may_be_counts:
            warnings.append(_WHOLE_WEIGHTS)
        return warnings

    def x_on_y(self) -> "Fit":
        """Fit the regression of x on y: a second line, and not this one rearranged."""
        line = self._line
        inference = replace(line.inference, null_slope=0)
        swapped = self._source.swap()
        return fit_source(swapped, inference, line.through_origin, line.divisor, line.errors)

    def sensitivity(self, *, series: bool | None = None) -> "Sensitivity":
        """Test whether the conclusion survives methods that each drop one assumption."""
        return Analysis(self, series=series).compare_methods()

    def steps(self, **options: Unpack[StepOptions]) -> Document:
        """Return the worked solution: each step as its formula, the numbers, and the result.

        Parameters
        ----------
        parts : str or list of str
            The parts to work, or "all".
        course, method, notation, divisor, digits, carry, predict
            How it is written, and any x to predict at.
        origin_x, scale_x, origin_y, scale_y
            A coding, u = (x − origin_x) / scale_x.
        """
        return Document(self._write_steps(options), options.get("digits") or DEFAULT_DIGITS)

    def plot(
        self,
        kind: "Kind | str" = "scatter",
        *,
        predict: Any = (),
        row: int | None = None,
        **options: "Unpack[FigureOptions]",
    ) -> "Drawn":
        """Draw a chart, as `Model.plot` does.

        `kind` may also be "segments", "squares", "both_lines", "deviation" (of the pair at
        `row`), "qq", "influence" or "guide".
        """
        from bivar.api.models.figures import figure

        if kind == "scatter":
            return super().plot(predict=predict, **options)
        return figure(self._read_rows, kind, row=row, **options)

    def apa(self) -> Document:
        """Return a sentence and a table in APA style, with any doubt that the checks cast."""
        return Document(Analysis(self).write_section("apa"))

    def describe(self) -> Document:
        """Return the means, spreads and sums of squares, and the analysis of variance."""
        return Analysis(self).write(["describe"])

    def anova(self) -> Document:
        """Return the analysis of variance."""
        return Document(summary.anova(self._line))

    @property
    def _polynomial(self) -> Polynomial:
        return self._line.polynomial

    @property
    def _label(self) -> str:
        return "Weighted least-squares line" if self._line.weighted else "Least-squares line"

    def _write_title(self) -> Text:
        return summary.title(self._line)

    def _write_equation(self) -> Text:
        return wording.equation(self._line)

    def _write_meaning(self) -> list[Text]:
        return summary.interpretation(self._line, self._source.scales)

    def _write_estimates(self) -> list[Block]:
        line = self._line
        return [summary.coefficients(line), *summary.slope_test(line), *summary.error_model(line)]

    def _write_steps(self, options: StepOptions) -> list[Block]:
        from bivar.teach.working.steps import write_steps

        line, rows = self._line.classical, self._read_worked_rows()
        if self._source.transformed and options.get("predict") is not None:
            x = self._source.scales[0]
            places = places_to_predict(options["predict"], x.variable)
            options = options | {"predict": [x.place(one) for one in places]}
        if self._source.swapped:
            options = options | {"letters": "yx"}
        working = write_steps(line, rows, **options)
        if self.errors == "classical":
            return working
        note = "The working has the classical errors, and not those that were chosen."
        return [Sentence(note, "note"), *working]

    def _read_worked_rows(self) -> Rows | None:
        """The rows as a textbook's table has them, with counts as a column."""
        source = self._source
        if source.pairs is None:
            return None
        return Rows(self._line.classical, source.transform(source.read_pairs()))

    def _list_values(self) -> dict[str, Any]:
        x, y = self._source.scales
        return self._line.to_dict() | {"transform_x": x.transform, "transform_y": y.transform}

    def _list_tiles(self) -> list[Tile]:
        return line_tiles(self._line)

    def _get_state(self) -> dict[str, Any]:
        return {"may_be_counts": self._may_be_counts}

    @classmethod
    def _restore(cls, source: Source, line: Line, state: Mapping[str, Any]) -> Self:
        return cls(source, line, state["may_be_counts"])

    def _get_options(self) -> dict[str, Any]:
        line, (x, y) = self._line, self._source.scales
        return super()._get_options() | {
            "errors": line.errors,
            "form": None,
            "weights": line.weighting if line.weighted else None,
            "transform_x": x.transform,
            "transform_y": y.transform,
            "through_origin": line.through_origin,
        }

    def _check(self, rows: Rows, series: bool | None) -> Checks:
        rows = replace(rows, line=rows.line.classical)
        return run_checks(rows, series, options=self._get_options())

    def _compare_methods(self, checks: Checks, series: bool | None) -> "Sensitivity":
        from bivar.analysis.sensitivity import assess_sensitivity

        rows = self._read_rows(whole=self.errors == "newey-west")  # A sample has no neighbours.
        return assess_sensitivity(replace(rows, line=self._line.classical), series, checks)

    def _find_residuals(self, rows: Rows) -> Array:
        return rows.residuals

    def _list_residuals(self) -> dict[str, Array]:
        columns = tabulate_residuals(self._read_rows(whole=True))
        if self._line.x.per:
            columns["x"] = self._source.scales[0].take_back(columns["x"])
        return columns

    def _make_scatter(self, predict: Sequence[Fraction]) -> "Scatter":
        from bivar.api.models.scatters import straighten_scatter
        from bivar.show.charts.lines import trace_line

        line, scales = self._line, self._source.scales
        scatter = super()._make_scatter(predict)
        kind = "Weighted " if line.weighted else ""
        figures: Text = kind, "R² = ", short_of_one(line.r_squared), ",  n = ", Number(line.n)
        if line.errors == "known":
            figures = "χ² = ", Number(line.chi_squared), f" on {line.df:,} df,  n = {line.n:,}"
        scatter = replace(scatter, figures=figures)
        if any(scale.transform and not scale.is_log for scale in scales):
            return straighten_scatter(scatter, *scales)
        if scatter.left_out and (whole := self._read_rows().with_every_row):
            return replace(scatter, beside=("With every point", trace_line(whole)))
        return scatter


def fit_source(
    source: Source,
    inference: Inference,
    through_origin: bool = False,
    divisor: str = "n-1",
    errors: str = "classical",
) -> Fit:
    """Return the least-squares line of rows that have been read, with the chosen errors."""
    fitted = Fit(source, source.fit_line(inference, through_origin, divisor))
    if fitted._line.weighting == "column" and source.pairs and source.pairs.weights:
        fitted = Fit(source, fitted._line, _look_like_counts(source.pairs.weights))
    if errors == "classical":
        return fitted
    require_choice(Option("errors"), errors, ERRORS)
    if source.weighting == "sigma":
        raise BivarError(
            "Known SDs set the errors, so ", Option("errors", errors), " does not go with ",
            Option("sigma_y"), ". To estimate the errors, give 1/SD² as ", Option("weights"), ".",
        )  # fmt: skip
    if source.weighting == "counts" and errors == "newey-west":
        raise BivarError(
            "Counted rows have no order in time, so ", Option("errors", errors),
            " does not go with ", Option("counts"), ".",
        )  # fmt: skip
    rows = fitted._read_rows(whole=True, fresh=True)
    covariance = find_covariance(rows, errors)
    ranks = number_times(rows) if errors == "newey-west" else None
    times = None if ranks is None else int(ranks.max()) + 1
    line = replace(fitted._line, errors=errors, error_covariance=covariance, times=times)
    return replace(fitted, _line=line)


def _look_like_counts(weights: Column) -> bool:
    """Whether the first weights, as many as a frequency table has rows, are whole numbers."""
    first = weights.take(slice(1000)).floats()
    return bool((first > 1).any() and not (first > np.floor(first)).any())
