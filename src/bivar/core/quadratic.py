"""The least-squares parabola, solved exactly from its sums."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul

from bivar.core.polynomial import Polynomial
from bivar.core.ratios import Ratios
from bivar.core.structs import struct
from bivar.core.sums import Sums, shift_totals


@struct
class Quadratic:
    """A line's sums, and the weighted sums of z = (x − centre)²: Σz, Σxz, Σz² and Σzy."""

    sums: Sums
    centre: Fraction
    z_sums: Sequence[Fraction]

    @property
    def exists(self) -> bool:
        """Whether z is more than a line in x."""
        return self._solution[0] > 0

    @cached_property
    def residual_ss(self) -> Fraction:
        """The sum of the squared residuals."""
        determinant, common, _, _, residual = self._solution
        return Fraction(residual, determinant * common)

    @cached_property
    def polynomial(self) -> Polynomial:
        """The parabola, about `centre`."""
        determinant, _, adjugate, tops, residual = self._solution
        terms, df = Ratios(tops, determinant), self.sums.n - 3
        if not df:
            return Polynomial(self.centre, terms, None, df)
        under = determinant * determinant * df
        covariance = [Ratios([cell * residual for cell in row], under) for row in adjugate]
        return Polynomial(self.centre, terms, covariance, df, self.residual_ss / df)

    @property
    def unscaled(self) -> Polynomial:
        """The same with (X′WX)⁻¹ for its covariance, whose variances give the leverages."""
        determinant, common, adjugate, tops, _ = self._solution
        inverse = [Ratios([cell * common for cell in row], determinant) for row in adjugate]
        return Polynomial(self.centre, Ratios(tops, determinant), inverse, 0)

    @cached_property
    def _solution(self) -> tuple[int, int, list[list[int]], list[int], int]:
        """Cramer's rule, in integers over one denominator."""
        totals, z_sums = self.sums.totals, Ratios.of(self.z_sums)
        if self.centre:
            sum_z, sum_xz, *others = z_sums
            z_sums = Ratios.of([sum_z, sum_xz - self.centre * sum_z, *others])
            totals = shift_totals(totals, -self.centre, 0)
        common = math.lcm(totals.bottom, z_sums.bottom)
        w, x, y, xx, xy, yy = totals.over(common)
        z, xz, zz, zy = z_sums.over(common)
        first = [xx * zz - xz * xz, z * xz - x * zz, x * xz - z * xx]
        second = [first[1], w * zz - z * z, x * z - w * xz]
        adjugate = [first, second, [first[2], second[2], w * xx - x * x]]
        determinant = w * first[0] + x * first[1] + z * first[2]
        terms = [a * y + b * xy + c * zy for a, b, c in adjugate]
        # The kernel's last bit can take a perfect fit's residual below 0.
        residual = max(yy * determinant - sum(map(mul, terms, (y, xy, zy))), 0)
        return determinant, common, adjugate, terms, residual
