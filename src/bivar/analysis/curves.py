"""Rows to a Curve, and how well it predicts each row from the others."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from bivar.analysis.rows import Rows
from bivar.core.adjusting import adjusted
from bivar.core.arithmetic import Array, quotient, root
from bivar.core.curve import Bend, Curve
from bivar.core.errors import BivarError, quoted
from bivar.core.forms import FORMS, Scale
from bivar.core.inference import Inference
from bivar.core.line import Line
from bivar.core.moments import Moments
from bivar.engines.exact import whole_multiples
from bivar.engines.summing import EXACT_ROWS, sums_of
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs

_REFIT_LEVERAGE = 0.99  # Past this, 1 − leverage loses digits. At most three rows can pass it.


@dataclass(frozen=True, eq=False)
class CurveRows:
    """A curve with its rows: as given, on the fitted scales and, for a quadratic, as x²."""

    curve: Curve
    pairs: Pairs
    scaled: Rows
    square: Rows | None

    @cached_property
    def residuals(self) -> Array:
        """Each y less its fitted value, on y's own scale."""
        return self._on_y(self._scaled_residuals)

    @property
    def fitted(self) -> Array:
        """The curve's height at each x."""
        if reference := self.curve.y_scale.reference:
            return np.asarray(quotient(reference) * np.exp(self.scaled.fitted))
        return np.asarray(self.scaled.fitted + self._bend)

    @property
    def loo_error(self) -> float:
        """The root mean square error, in y, of predicting each row from a fit to the others.

        Undefined where the others give no curve.
        """
        with np.errstate(all="ignore"):  # Values beyond a float's range leave it undefined.
            leverage = self._leverage
        extreme = leverage > _REFIT_LEVERAGE
        errors = self._on_y(self._scaled_residuals / np.where(extreme, 1, 1 - leverage))
        try:
            for position in np.flatnonzero(extreme).tolist():
                errors[position] = self._error_without(position)
        except BivarError:
            return math.nan
        size = float(abs(errors).max())
        if not 0 < size < math.inf:
            return size
        return size * math.sqrt(np.average((errors / size) ** 2, weights=self.scaled.weights))

    @property
    def _bend(self) -> Array | float:
        if self.square is None or self.curve.bend is None:
            return 0.0
        return np.asarray(quotient(self.curve.bend.size) * self.square.residuals)

    @cached_property
    def _scaled_residuals(self) -> Array:
        if not self.curve.exact_residual_ss:
            return np.zeros(len(self.pairs))
        return np.asarray(self.scaled.residuals - self._bend)

    @property
    def _leverage(self) -> Array:
        moments, weights = self.curve.line.moments, self.scaled.weights
        spread = quotient(1, moments.weight) + (self.scaled.dx / root(moments.sxx)) ** 2
        if self.square and self.curve.bend:
            spread += (self.square.residuals / root(self.curve.bend.moments.sxx)) ** 2
        return np.asarray(spread if weights is None else spread * weights)

    def _on_y(self, errors: Array) -> Array:
        if not FORMS[self.curve.form].log_y:
            return errors
        with np.errstate(over="ignore"):
            return np.asarray(-self.pairs.y.floats() * np.expm1(-errors))

    def _error_without(self, position: int) -> float:
        others = self.pairs.take(np.arange(len(self.pairs)) != position)
        curve = fitted_curve(others, self.curve.form, _line(others, Inference())).curve
        row = self.pairs.take(slice(position, position + 1))
        error = curve.y_scale.place(row.y.exact()[0]) - curve.height(row.x.exact()[0]).value
        return float(replace(self, pairs=row)._on_y(np.array([quotient(error)]))[0])


def fitted_curve(pairs: Pairs, form: str, plain: Line) -> CurveRows:
    """The curve of one form through complete rows, whose straight line is `plain`."""
    _, log_x, log_y, bends = FORMS[form]
    x_scale = Scale(plain.x_range[0] if log_x else None)
    y_scale = Scale(plain.y_range[0] if log_y else None)
    x, y = _scaled(pairs, pairs.x, x_scale, form), _scaled(pairs, pairs.y, y_scale, form)
    scaled = replace(pairs, x=x, y=y)
    line = _line(scaled, plain.inference) if log_x or log_y else plain
    bend, square = _bend(pairs, plain) if bends else (None, None)
    curve = Curve(form, plain, line, x_scale, y_scale, bend)
    return CurveRows(curve, pairs, Rows(line, scaled), square)


def _line(pairs: Pairs, inference: Inference) -> Line:
    return Line.of(sums_of(pairs), pairs.x.variable, pairs.y.variable, inference)


def _scaled(pairs: Pairs, column: Column, scale: Scale, form: str) -> Column:
    if scale.reference is None:
        return column
    name, takes = quoted(column.name), f"The {form} form takes its logarithm"
    if column.clock and column.clock.kind != "duration":
        raise BivarError(
            f"{name} holds dates, which have no true 0. {takes}, so give the time since a start "
            "of your choice, or use another form."
        )
    if scale.reference <= 0:
        outside = np.flatnonzero(column.values[:] <= 0)
        value = column.take(outside[:1]).floats()[0]
        more = f", and is 0 or less in {len(outside) - 1:,} more" if len(outside) > 1 else ""
        raise BivarError(
            f"{name} is {value:.15g} at {pairs.place(outside[0])}{more}. {takes}, so every value "
            "must be above 0. Correct it, or use another form."
        )
    least = quotient(scale.reference)
    with np.errstate(all="ignore"):
        logs = np.log1p(column.floats(scale.reference) / least)
    for position in np.flatnonzero(~np.isfinite(logs)):  # Their ratio is too large for a float.
        logs[position] = scale.place(column.take(slice(position, position + 1)).exact()[0])
    return Column(column.name, logs)


def _bend(pairs: Pairs, line: Line) -> tuple[Bend, Rows]:
    x, (low, high), values = pairs.x, line.x_range, pairs.x.values[:]
    if not ((values > values.min()) & (values < values.max())).any():
        raise BivarError(
            f"A quadratic needs at least 3 different values of {quoted(x.name)}, and there are 2. "
            "Add more, or fit a line."
        )
    width = high - low
    if len(pairs) <= EXACT_ROWS:
        centre, (wholes, unit) = Fraction(0), whole_multiples(values)
        z = Column("x²", np.array(wholes, object) ** 2, unit=(unit * x.unit / width) ** 2)
    else:
        centre = line.moments.mean_x
        z = Column("x²", (x.floats(centre) / quotient(width)) ** 2)
    on_x = replace(pairs, y=z)
    square = _line(on_x, line.inference)
    moments = adjusted(Moments.of(sums_of(replace(pairs, x=z))), square.moments, line.moments)
    if not moments.sxx:
        raise BivarError(
            f"The values of {quoted(x.name)} lie too close to two points for a quadratic. "
            "Add some between them, or fit a line."
        )
    return Bend(centre, width, square, moments), Rows(square, on_x)
