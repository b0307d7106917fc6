"""`bivar.fit_curve` and `bivar.compare_forms`."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Self, Unpack

from bivar.analysis.checks import Checks, run_checks
from bivar.analysis.curves import CurveRows, fit_quadratic
from bivar.analysis.robust_errors import find_quadratic_covariance
from bivar.analysis.rows import Rows
from bivar.api.models.figures import plot_chart
from bivar.api.models.fitted import fit_source
from bivar.api.models.model import Model, Quantity
from bivar.api.settings import make_inference
from bivar.api.source import Source, read_source
from bivar.core.arithmetic import Array
from bivar.core.curve import Coefficient, Curve
from bivar.core.errors import BivarError, require_choice
from bivar.core.forms import FORMS, FormName, RankedForm
from bivar.core.inference import LEVEL, Inference
from bivar.core.line import Errors, Line
from bivar.core.notes import Note, Option
from bivar.core.polynomial import Polynomial
from bivar.core.quadratic import Quadratic
from bivar.core.records import json_value
from bivar.core.variables import Per
from bivar.inputs.sources import Reading, check_reading, open_optional_table, sort_arguments
from bivar.show import curves, summary
from bivar.show.blocks import Block, Text
from bivar.show.charts.options import Drawn, FigureOptions
from bivar.show.charts.scatter import Scatter
from bivar.show.document import Displayable, Document
from bivar.show.numbers import DEFAULT_DIGITS, Number, short_of_one
from bivar.show.renderers.text import plain_text
from bivar.show.tiles import Tile
from bivar.teach.working.options import StepOptions

_NO_OTHERS = "Without one of the rows, the rest have too few different values of x to fit it."
_VALUES = (
    "form", "df", "a", "b", "c", "coefficients", "r_squared", "residual_sd", "residual_ss", "f",
    "p_value", "average", "loo_error", "errors",
)  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False)
class CurveFit(Model):
    """A least-squares curve: a `Model` with the coefficients `a`, `b` and `c` of its `form`.

    `r_squared`, `residual_sd`, `residual_ss`, `f` and `p_value` are on the fitted scale.
    """

    _curve: Curve
    _known_error: float | None = None

    _noun: ClassVar[str] = "curve"
    _sections: ClassVar[Sequence[str]] = ("steps",)

    form = Quantity[str]("_curve")
    a = Quantity[float]("_curve")
    b = Quantity[float]("_curve")
    c = Quantity[float]("_curve")
    coefficients = Quantity[list[Coefficient]]("_curve")
    df = Quantity[int]("_curve")
    r_squared = Quantity[float]("_curve")
    residual_sd = Quantity[float]("_curve")
    residual_ss = Quantity[float]("_curve")
    f = Quantity[float]("_curve")
    p_value = Quantity[float]("_curve")
    errors = Quantity[str]()

    @property
    def x_name(self) -> str:  # type: ignore[override]
        """The name of x."""
        return self._source.x.name

    @property
    def y_name(self) -> str:  # type: ignore[override]
        """The name of y."""
        return self._source.y.name

    @property
    def average(self) -> str:
        """What the curve estimates at each x: the "mean" of y, or its "median"."""
        return self._average

    @cached_property
    def loo_error(self) -> float:
        """The typical miss in y, when each row is predicted from the others."""
        if self._known_error is not None:
            return self._known_error
        return CurveRows(self._curve, self._read_rows(whole=True)).loo_error

    @property
    def warnings(self) -> list[Note]:
        """Why any quantity is undefined, and what else a reader must know."""
        return self._source.warnings + self._curve.warnings

    def steps(self, **options: Unpack[StepOptions]) -> Document:
        """Return the worked solution. The options are those of `Fit.steps`."""
        return Document(self._write_steps(options), options.get("digits") or DEFAULT_DIGITS)

    @cached_property
    def _polynomial(self) -> Polynomial:
        return self._curve.polynomial.move_centre(self._line.moments.mean_x)

    @property
    def _label(self) -> str:
        return f"{self.form.capitalize()} fit"

    def _write_title(self) -> Text:
        kind = f"weighted {self.form}" if self._line.weighted else self.form
        return f"{kind.capitalize()} fit of {self.y_name} on {self.x_name}"

    def _write_equation(self) -> Text:
        return curves.equation(self._curve)

    def _write_meaning(self) -> list[Text]:
        return curves.interpretation(self._curve, self.loo_error)

    def _write_estimates(self) -> list[Block]:
        return [curves.coefficients(self._curve), *summary.error_model(self._line)]

    def _write_steps(self, options: StepOptions) -> list[Block]:
        from bivar.teach.working.curves import write_curve_steps

        return write_curve_steps(self._source.read_pairs(whole=True), self.form, **options)

    def _list_values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _VALUES}

    def _list_tiles(self) -> list[Tile]:
        tiles = [
            Tile(one.name, Number(one.estimate), ("SE ", Number(one.se)))
            for one in self.coefficients
        ]
        return [*tiles, Tile("R²", short_of_one(self.r_squared), f"for {self._line.y_name}")]

    def _get_options(self) -> dict[str, Any]:
        weights = self._line.weighting if self._line.weighted else None
        chosen = {"weights": weights, "form": self.form, "errors": self.errors}
        return super()._get_options() | chosen

    def _check(self, rows: Rows, series: bool | None) -> Checks:
        degree = len(self._polynomial.terms) - 1
        rows = replace(rows, line=rows.line.classical)
        return run_checks(rows, series, degree=degree, options=self._get_options())

    def _find_residuals(self, rows: Rows) -> Array:
        return CurveRows(self._curve, rows).fitted_residuals

    def _list_residuals(self) -> dict[str, Array]:
        columns = super()._list_residuals()
        return columns | {"residual": CurveRows(self._curve, self._read_rows(True)).residuals}

    def _make_scatter(self, predict: Sequence[Fraction]) -> Scatter:
        scale = f" for {self._line.y_name}" if self._curve.y.transform else ""
        figures = "R² = ", short_of_one(self.r_squared), scale, ",  n = ", Number(self.n)
        return replace(super()._make_scatter(predict), figures=figures)

    def _get_state(self) -> dict[str, Any]:
        quadratic = self._curve.quadratic
        squares = quadratic and {"centre": quadratic.centre, "z_sums": list(quadratic.z_sums)}
        state = {"form": self.form, "squares": squares, "loo_error": self.loo_error}
        return state | {"error_covariance": self._curve.error_covariance}

    @classmethod
    def _restore(cls, source: Source, line: Line, state: Mapping[str, Any]) -> Self:
        quadratic = state["squares"] and Quadratic(line.sums, **state["squares"])
        curve = Curve(state["form"], line, *source.scales, quadratic, state.get("error_covariance"))
        return cls(source, line, curve, state["loo_error"])


def fit_form(
    source: Source, form: str, inference: Inference, errors: str = "classical"
) -> CurveFit:
    """Return the curve of rows that have been read on that form's scales."""
    line = fit_source(source, inference, errors=errors)._line
    curve = Curve(form, line, *source.scales, None)
    if FORMS[form].bends:
        rows = Rows(line, source.transform(source.read_pairs(whole=True, fresh=True)))
        curve = replace(curve, quadratic=fit_quadratic(rows.pairs, line))
        if errors != "classical":
            residuals = CurveRows(curve, rows).fitted_residuals
            covariance = find_quadratic_covariance(rows, residuals, errors)
            curve = replace(curve, error_covariance=covariance)
    return CurveFit(source, line, curve)


def fit_curve(
    x: Any = None,
    y: Any = None,
    *,
    form: FormName = "quadratic",
    data: Any = None,
    names: Sequence[str] | None = None,
    weights: Any = None,
    errors: Errors = "classical",
    level: float = LEVEL,
    alpha: float | None = None,
    per: Per | None = None,
    leave_out: Iterable[int] = (),
    **reading: Unpack[Reading],
) -> CurveFit:
    """Fit a curve by least squares.

    Parameters
    ----------
    x, y : sequence, array or Series; or, with `data`, a column's name
    form : {"quadratic", "exponential", "logarithmic", "power", "line"}
        The exponential and the power are fitted to ln y, so their predictions are medians.
    data, names, weights, errors, level, alpha, per, leave_out, **reading
        As for `bivar.fit`.

    Returns
    -------
    CurveFit

    Examples
    --------
    >>> fit_curve([0, 1, 2, 3], [1, 2, 5, 10]).equation
    'y = 1 + 0 × x + 1 × x²'
    """
    require_choice(Option("form"), form, FORMS)
    inference = make_inference(level, alpha=alpha)
    source = read_source(
        x, y, data, reading, per=per, leave_out=leave_out, names=names, weights=weights,
        transform_x="log" if FORMS[form].log_x else None,
        transform_y="log" if FORMS[form].log_y else None,
    )  # fmt: skip
    return fit_form(source, form, inference, errors)


@dataclass(frozen=True, repr=False)
class FormComparison(Displayable):
    """The line and the four curves, ranked by how well each predicts rows that it has not seen.

    Attributes
    ----------
    ranking : list of RankedForm
        Best first; those that cannot be ranked come last.
    curves : dict of CurveFit
        The forms that could be fitted, by name.
    """

    ranking: list[RankedForm]
    curves: dict[str, CurveFit]

    @property
    def best(self) -> CurveFit:
        """The form with the least error."""
        return self.curves[self.ranking[0].form]

    @property
    def notes(self) -> list[Note]:
        """What the reader decided about the file."""
        return self.best.notes

    def summary(self) -> Document:
        """Return the ranking, and whether any curve is worth having."""
        line = self.curves["line"]
        fitted = {form: curve._curve for form, curve in self.curves.items()}
        rows = summary.provenance(line.n, line.dropped, line.notes, line._line.weighted)
        left_out = summary.left_out_by_choice(line._source.left_out)
        return Document([*curves.comparison(fitted, self.ranking), *rows, *left_out])

    def plot(self, **options: Unpack[FigureOptions]) -> Drawn:
        """Draw the points with every form."""
        from bivar.show.charts.curves import draw_forms

        scatters = {form: curve._make_scatter(()) for form, curve in self.curves.items()}
        return plot_chart(draw_forms(scatters, self.ranking), **options)

    def to_dict(self) -> dict[str, Any]:
        """Return the ranking and each curve as JSON values."""
        names = "x_name", "y_name", "n", "dropped", "notes"
        rows = {name: getattr(self.best, name) for name in names}
        verdict = {"best": self.best.form, "verdict": plain_text(curves.verdict(self.ranking))}
        return dict(json_value(rows | verdict | vars(self)))


def compare_forms(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    names: Sequence[str] | None = None,
    weights: Any = None,
    level: float = LEVEL,
    alpha: float | None = None,
    per: Per | None = None,
    leave_out: Iterable[int] = (),
    **reading: Unpack[Reading],
) -> FormComparison:
    """Rank the line and the four curves by leave-one-out error, on the scale of y itself.

    Parameters
    ----------
    x, y, data, names, weights, level, alpha, per, leave_out, **reading
        As for `bivar.fit`.

    Returns
    -------
    FormComparison

    Examples
    --------
    >>> compare_forms([1, 2, 3, 4, 5, 6], [2.1, 3.9, 8.2, 15.8, 32.5, 63.6]).best.form
    'exponential'
    """
    x, y, data = sort_arguments(x, y, data)
    shared: dict[str, Any] = {
        "data": open_optional_table(data, **check_reading(reading)), "names": names,
        "weights": weights, "level": level, "alpha": alpha, "per": per, "leave_out": leave_out,
    }  # fmt: skip
    fitted, ranking = {}, []
    for form in FORMS:
        try:
            curve = fit_curve(x, y, form=form, **shared)  # type: ignore[arg-type]
        except BivarError as error:
            if form == "line":
                raise
            ranking.append(RankedForm(form, None, math.nan, str(error)))
        else:
            rows = CurveRows(curve._curve, curve._read_rows(whole=True, fresh=True))
            curve = fitted[form] = replace(curve, _known_error=rows.loo_error)
            equation = plain_text(curves.equation(curve._curve, "x", "y"))
            reason = _NO_OTHERS if math.isnan(curve.loo_error) else None
            ranking.append(RankedForm(form, equation, curve.loo_error, reason))
    # The sort is stable, so that a tie goes to the line.
    ranking.sort(key=lambda one: (1, 0) if one.reason else (0, one.loo_error))
    return FormComparison(ranking, fitted)
