"""Residuals in the form that the checks search for a pattern."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from bivar.analysis.influence import Influence
from bivar.analysis.rows import Rows
from bivar.core.arithmetic import Array
from bivar.core.structs import struct

_NOISE = 1e-24  # A share of a sum of squares that rounding alone can leave.
_DEPENDENT = 1e-9
_LEAST_DF = 4  # That a curve must leave, for its residuals to say anything.


@struct
class Pattern:
    """Weighted residuals of about unit size, with the orthonormal columns that were fitted."""

    rows: Rows
    x: Array  # Centred, and within ±1.
    errors: Array
    fitted: Sequence[Array]
    powers: Sequence[Array]  # 1, x, x² and x³, weighted and orthonormal, as far as x allows.
    degree: int = 1  # Of the model that is being checked.

    @classmethod
    def of(cls, influence: Influence, degree: int = 1) -> Self:
        """Return what the line leaves, or the quadratic."""
        rows, line = influence.rows, influence.rows.line
        x = rows.pairs.x.floats(line.moments.mean_x) if line.through_origin else influence.x
        x = x / (abs(x).max() or 1)
        powers = make_powers(x, influence.root_weights, 3)
        fitted = powers[: degree + 1]
        if line.through_origin:
            fitted = make_powers(x, influence.root_weights * influence.x, 0)
        # A sample's residuals are not quite orthogonal to its own x, as the tests assume.
        return cls(rows, x, remove_columns(influence.errors, fitted), fitted, powers, degree)

    @property
    def df(self) -> int:
        """The residual degrees of freedom."""
        return len(self.x) - len(self.fitted)

    @cached_property
    def squares(self) -> float:
        """The sum of the squared errors."""
        return float(self.errors @ self.errors)

    @property
    def vanishes(self) -> bool:
        """Whether nothing is left but rounding error."""
        return self.squares <= _NOISE * len(self.x)

    def about_degree(self, degree: int) -> Self:
        """Return what a polynomial in x leaves."""
        fitted = self.powers[: degree + 1]
        return replace(self, errors=remove_columns(self.errors, fitted), fitted=fitted)

    def reweighted(self, sds: Array) -> Self:
        """Return what is left when the model is fitted again to errors with these relative SDs."""
        powers = make_powers(self.x, self.powers[0] / sds, 3)
        fitted = list(np.linalg.qr((np.array(self.fitted) / sds).T).Q.T)
        errors = remove_columns(self.errors / sds, fitted)
        size = math.sqrt(errors @ errors / len(errors)) or 1
        return replace(self, errors=errors / size, fitted=fitted, powers=powers)

    def studentise(self, positions: list[int]) -> Array:
        """Return how many standard errors each of some rows is from the fit of all the others."""
        columns = np.array(self.fitted).T
        others, errors = np.delete(columns, positions, 0), np.delete(self.errors, positions)
        inverse = np.linalg.pinv(others.T @ others, hermitian=True)
        coefficients, aside = inverse @ (errors @ others), columns[positions]
        left = errors - others @ coefficients
        variance = max(left @ left, _NOISE) / (self.df - len(positions))
        variances = variance * (1 + ((aside @ inverse) * aside).sum(axis=1))
        return np.asarray((self.errors[positions] - aside @ coefficients) / np.sqrt(variances))

    @cached_property
    def unbent(self) -> Self:
        """What is left once a bend is allowed for: by a cubic, where there are rows enough."""
        return self.about_degree(3 if len(self.x) >= 4 + _LEAST_DF else 2)


def is_perfect(rows: Rows) -> bool:
    """Return whether the residuals are 0, or only the rounding of floats that lie on a line."""
    line, moments = rows.line, rows.line.line
    if not line.df or moments.residual_ss * 10**24 <= moments.syy:
        return True
    if rows.pairs.y.values[:0].dtype.kind != "f" or moments.residual_ss * 10**10 > moments.syy:
        return False
    largest = max(map(abs, line.y_range))
    return bool(moments.residual_ss * 2**102 <= moments.weight * largest**2)


def count_distinct(values: Array) -> int:
    """Return how many different values there are. `np.unique` would load all of `numpy.ma`."""
    return 1 + int(np.count_nonzero(np.diff(np.sort(values))))


def make_powers(x: Array, start: Array, degree: int) -> list[Array]:
    """Return start, start · x, start · x², … made orthonormal, as far as x has values enough."""
    columns: list[Array] = []
    column = start
    for _ in range(degree + 1):
        size = math.sqrt(column @ column)
        for _ in range(2):  # Once leaves too much rounding error.
            column = remove_columns(column, columns)
        if (length := math.sqrt(column @ column)) <= _DEPENDENT * size:
            break
        columns.append(column / length)
        column = columns[-1] * x
    return columns


def remove_columns(values: Array, columns: Sequence[Array]) -> Array:
    """Return values less their projection on orthonormal columns."""
    for column in columns:
        values = values - (values @ column) * column
    return np.asarray(values)
