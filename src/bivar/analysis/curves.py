"""A quadratic's sums, a curve's residuals, and how well it predicts each row from the others."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from operator import mul

import numpy as np

from bivar.analysis.heights import compute_heights
from bivar.analysis.influence import read_exact_row, refit_without
from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array, quotient, root
from bivar.core.curve import Curve
from bivar.core.errors import BivarError, quoted
from bivar.core.line import Line
from bivar.core.polynomial import Polynomial, combine_errors
from bivar.core.quadratic import Quadratic
from bivar.core.ratios import Ratios
from bivar.core.structs import struct
from bivar.engines.exact import whole_multiples
from bivar.engines.limbs import ONES, multiply_columns, split_product
from bivar.engines.summing import EXACT_ROWS, sum_pairs
from bivar.inputs.column import Column
from bivar.inputs.pairs import Pairs

# Of x, y, x² as it is rounded, and the rest of it.
_PRODUCTS = (ONES, 2), (ONES, 3), (0, 2), (0, 3), (2, 2), (2, 3), (3, 3), (1, 2), (1, 3)
_REFIT_LEVERAGE = 0.99  # Past this, 1 − leverage loses digits. At most three rows can pass it.


def fit_quadratic(pairs: Pairs, line: Line) -> Quadratic:
    """Return the parabola of complete rows, whose straight line is at hand."""
    x, values = pairs.x, pairs.x.values[:]
    if len(pairs) <= EXACT_ROWS:
        quadratic = Quadratic(line.sums, Fraction(0), _sum_squares_exactly(pairs))
    else:
        (low, high), centre = line.x_range, line.moments.mean_x
        z = Column("x²", (x.floats(centre) / quotient(high - low)) ** 2, unit=(high - low) ** 2)
        xz, zy = sum_pairs(replace(pairs, y=z)), sum_pairs(replace(pairs, x=z))
        quadratic = Quadratic(line.sums, centre, (xz.sum_y, xz.sum_xy, xz.sum_yy, zy.sum_xy))
        if not ((values > values.min()) & (values < values.max())).any():
            quadratic = replace(quadratic, z_sums=[Fraction(0)] * 4)  # Only its rounding is left.
    if not quadratic.exists:
        raise BivarError(
            f"A quadratic needs at least 3 different values of {quoted(x.name)}, and these lie at "
            "2. Add more, or fit a line."
        )
    return quadratic


def _sum_squares_exactly(pairs: Pairs) -> Sequence[Fraction]:
    """Σwx², Σwx³, Σwx⁴ and Σwx²y."""
    if pairs.weights is None and (sums := _sum_by_limbs(pairs)):
        return sums
    (xs, x_unit), (ys, y_unit), *weights = (
        whole_multiples(column.values[:]) for column in pairs.columns
    )
    x_unit, y_unit = x_unit * pairs.x.unit, y_unit * pairs.y.unit
    weighted = squares = list(map(mul, xs, xs))
    unit = x_unit**2
    if pairs.weights:
        weighted = list(map(mul, weights[0][0], squares))
        unit *= weights[0][1] * pairs.weights.unit
    factors = (xs, x_unit), (squares, x_unit**2), (ys, y_unit)
    products = (sum(map(mul, weighted, wholes)) * unit * its_unit for wholes, its_unit in factors)
    return [sum(weighted) * unit, *products]


def _sum_by_limbs(pairs: Pairs) -> Ratios | None:
    """The same for ordinary floats, whose squares are each two floats."""
    x, y = pairs.x.values[:], pairs.y.values[:]
    if x.dtype != float or y.dtype != float or pairs.x.unit != 1 or pairs.y.unit != 1:
        return None
    sizes = abs(x)
    if sizes.max() > 1e100 or sizes.min(initial=1, where=sizes > 0) < 1e-100:
        return None
    if (found := multiply_columns(np.array([x, y, *split_product(x, x)]), _PRODUCTS)) is None:
        return None
    z, rest, xz, x_rest, zz, z_rest, rest_rest, zy, rest_y = found[0].tops
    return Ratios(
        [z + rest, xz + x_rest, zz + 2 * z_rest + rest_rest, zy + rest_y], found[0].bottom
    )


@struct
class CurveRows:
    """A curve with its rows, which are on the fitted scales."""

    curve: Curve
    rows: Rows

    @cached_property
    def fitted_residuals(self) -> Array:
        """The residuals on y's fitted scale."""
        if not self.curve.exact_residual_ss:
            return np.zeros(len(self.rows.pairs))
        if self.curve.quadratic is None:
            return self.rows.residuals
        line, (a, b, c) = self.rows.line, self.curve.exact_coefficients
        bend = Polynomial(Fraction(0), (a - line.exact_intercept, b - line.exact_slope, c), None, 0)
        return np.asarray(self.rows.residuals - compute_heights(bend, self.rows.pairs.x))

    @property
    def residuals(self) -> Array:
        """Each y less its fitted value, on y's own scale."""
        return self._take_back(self.fitted_residuals)

    @property
    def loo_error(self) -> float:
        """The root mean square error, in y, of predicting each row from a fit to the others.

        Undefined where the others give no curve.
        """
        with np.errstate(all="ignore"):  # Values beyond a float's range leave it undefined.
            leverage = self._find_leverage()
        extreme = leverage > _REFIT_LEVERAGE
        errors = self.fitted_residuals / np.where(extreme, 1, 1 - leverage)
        for position in np.flatnonzero(extreme).tolist():
            errors[position] = self._find_error_without(position)
        errors = self._take_back(errors)
        size = float(abs(errors).max())
        if not 0 < size < math.inf:
            return size
        return size * math.sqrt(np.average((errors / size) ** 2, weights=self.rows.weights))

    def _find_leverage(self) -> Array:
        moments, weights = self.rows.line.moments, self.rows.weights
        if quadratic := self.curve.quadratic:
            low, high = self.rows.line.x_range
            parts = quadratic.unscaled.move_centre(moments.mean_x).split_errors(high - low)
            spread = combine_errors(parts, self.rows.dx / quotient(high - low)) ** 2
        else:
            spread = quotient(1, moments.weight) + (self.rows.dx / root(moments.sxx)) ** 2
        return np.asarray(spread if weights is None else spread * weights)

    def _take_back(self, errors: Array) -> Array:
        if not self.curve.y.is_log:
            return errors
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(-np.exp(self.rows.y) * np.expm1(-errors))

    def _find_error_without(self, position: int) -> float:
        if (others := refit_without(self.rows, [position])) is None:
            return math.nan
        polynomial = others.line.polynomial
        if self.curve.quadratic:
            try:
                polynomial = fit_quadratic(others.pairs, others.line).polynomial
            except BivarError:
                return math.nan
        x, y, _ = read_exact_row(self.rows, position)
        return float(quotient(y - polynomial.value(x)))
