"""`bivar.Sums`: fit in parts, anywhere, and merge."""

from dataclasses import dataclass
from typing import Any, Unpack

from bivar.api.models.fitted import Fit, fit_source
from bivar.api.settings import make_inference, require_times
from bivar.api.source import Source, read_source
from bivar.core import sums as core
from bivar.core.arithmetic import quotient
from bivar.core.errors import BivarError
from bivar.core.inference import LEVEL, Alternative
from bivar.core.line import Divisor
from bivar.core.notes import Option
from bivar.core.variables import Per, Variable
from bivar.inputs.sources import Reading

_X, _Y = Variable("x"), Variable("y")


@dataclass(frozen=True, repr=False)
class Sums(core.Sums):
    """All that a line needs to know of some rows. Immutable, picklable, and merged by `+`.

    Examples
    --------
    >>> (Sums.of([1, 2], [2, 5]) + Sums.of([3, 4, 5], [4, 9, 10])).fit().slope
    2.0
    >>> Sums.of([1, 2], [2, 5])
    Sums(n=2, weight=2.0, sum_x=3.0, sum_y=7.0, sum_xx=5.0, sum_xy=12.0, sum_yy=29.0)
    """

    x: Variable = _X
    y: Variable = _Y

    @classmethod
    def of(
        cls,
        x: Any = None,
        y: Any = None,
        *,
        data: Any = None,
        weights: Any = None,
        per: Per | None = None,
        **reading: Unpack[Reading],
    ) -> "Sums":
        """Sum any number of rows, even none.

        Parameters
        ----------
        x, y, data, weights, per, **reading
            As in `bivar.fit`. Weights are a column or a sequence.

        Returns
        -------
        Sums

        Examples
        --------
        >>> Sums.of([1, 2, None], [2, 5, 4]).n
        2
        """
        source = read_source(x, y, data, reading, per=per, weights=weights)
        if source.transformed:  # Years as plain numbers, whose unit the sums cannot carry.
            require_times(per, source.x, source.y)
        return cls(**vars(source.sums), x=source.x, y=source.y)

    def __repr__(self) -> str:
        totals = "".join(f", {name}={quotient(getattr(self, name))}" for name in core.TOTALS)
        return f"Sums(n={self.n}{totals})"

    def __add__(self, other: core.Sums) -> "Sums":
        if not isinstance(other, Sums):
            return NotImplemented
        if self.n and other.n and self._scales != other._scales:
            raise BivarError(
                "These sums are on different scales: one counts times and the other does not, or "
                "they count them in different units. Make both with the same kind of x and ",
                Option("per"),
                ".",
            )
        named = self if self.n or not other.n else other
        return Sums(**vars(super().__add__(other)), x=named.x, y=named.y)

    def __radd__(self, other: int) -> "Sums":
        """So that the built-in `sum`, which starts from 0, works."""
        return self if other == 0 else NotImplemented

    def fit(
        self,
        *,
        through_origin: bool = False,
        level: float = LEVEL,
        alpha: float | None = None,
        alternative: Alternative = "two-sided",
        null_slope: Any = 0,
        divisor: Divisor = "n-1",
    ) -> Fit:
        """Fit the line.

        Parameters
        ----------
        through_origin, level, alpha, alternative, null_slope, divisor
            As in `bivar.fit`.

        Returns
        -------
        Fit
            It has every quantity, and predicts. A method that needs the rows says so.

        Examples
        --------
        >>> Sums.of([1, 2, 3], [2, 4, 7]).fit().slope
        2.5
        """
        inference = make_inference(level, alternative, null_slope, alpha)
        return fit_source(Source(self, self.x, self.y), inference, through_origin, divisor)

    @property
    def _scales(self) -> list[tuple[str, bool] | None]:
        clocks = self.x.clock, self.y.clock
        return [(clock.per, clock.kind == "duration") if clock else None for clock in clocks]
