"""`Fit`: a line, and all that can be asked of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from typing import Any, overload

import numpy as np

from bivar.analysis.residuals import residual_columns
from bivar.analysis.rows import Rows
from bivar.api.origin import Origin
from bivar.core.errors import BivarError
from bivar.core.line import Line
from bivar.core.records import Prediction
from bivar.inputs.exact_numbers import exact_option
from bivar.show import summary
from bivar.show.document import Document, Shown


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Line, Shown):
    """A least-squares line. Its quantities are attributes, and it prints as a summary."""

    origin: Origin

    @overload
    def predict(
        self, x: float | str | date | time | timedelta, *, weight: Any = 1
    ) -> Prediction: ...
    @overload
    def predict(self, x: Iterable[Any], *, weight: Any = 1) -> list[Prediction]: ...
    @overload
    def predict(self, x: Any, *, weight: Any = 1) -> Any: ...
    def predict(self, x: Any, *, weight: Any = 1) -> Prediction | list[Prediction]:
        """The prediction at x, or a list of them. `weight` is that of the new observation."""
        if (new_weight := exact_option(weight, "The new observation's weight")) <= 0:
            raise BivarError(f"The new observation's weight is {weight}; it must be above 0.")
        if isinstance(x, np.ndarray) and not x.ndim:
            x = x[()]
        if isinstance(x, Iterable) and not isinstance(x, str | bytes):
            values = x.to_pylist() if hasattr(x, "to_pylist") else x
            return [self._predict(value, new_weight) for value in values]
        return self._predict(x, new_weight)

    def x_on_y(self) -> "Fit":
        """The regression of x on y: a second line, and not this one rearranged."""
        inference = replace(self.inference, null_slope=0)
        settings = inference, self.through_origin, self.divisor, self.origin.swapped()
        return Fit.of(self.sums.swapped(), self.y, self.x, *settings)

    def residuals(self) -> Any:
        """A frame with a row for each pair used."""
        from bivar.inputs.frames import frame_of

        return frame_of(residual_columns(self.rows()), self.origin.backend)

    def summary(self) -> Document:
        """The equation, what it means, the coefficients and the test."""
        return Document(summary.summary(self, self.origin.reading), inputs=self.origin.files)

    def anova(self) -> Document:
        """The analysis of variance."""
        return Document(summary.anova(self), inputs=self.origin.files)

    def rows(self) -> Rows:
        """The rows that were fitted; an error if they have changed, or were never given."""
        return Rows(self, self.origin.complete_pairs(self.sums))

    def _predict(self, x: Any, weight: Any) -> Prediction:
        return self.prediction(exact_option(x, "The x to predict at", self.x), weight)
