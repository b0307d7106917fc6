"""`bivar.fit`."""

from collections.abc import Iterable
from typing import Any, Unpack

from bivar.api.fitted import Fit
from bivar.api.origin import summed
from bivar.api.settings import inference_of
from bivar.inputs.sources import Reading


def fit(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    weights: Any = None,
    through_origin: bool = False,
    level: float = 0.95,
    alternative: str = "two-sided",
    null_slope: Any = 0,
    per: str = "day",
    divisor: str = "n-1",
    leave_out: Iterable[int] = (),
    **reading: Unpack[Reading],
) -> Fit:
    """Fit y = intercept + slope × x by least squares.

    x, y and `weights` are sequences, arrays or Series. With `data` (a frame, a dict of columns or
    a file's path) they are column names. Pairs with a missing value are dropped and counted.

    `weights` are inverse variances. `level` is that of every interval. `alternative` ("two-sided",
    "less" or "greater") and `null_slope` set the slope's test. `per` is the unit in which times
    are counted. `divisor` ("n-1" or "n") is that of the SDs and the covariance. `leave_out` lists
    rows to set aside, by the numbers that messages use. `sheet`, `header`, `decimal`, `day_first`
    and `missing` say how to read a file.

    >>> line = fit([1, 2, 3, 4, 5], [2, 5, 4, 9, 10])
    >>> line.slope, line.intercept, line.r
    (2.0, 0.0, 0.9325048082403138)
    """
    inference = inference_of(level, alternative, null_slope)
    rows = list(leave_out) if isinstance(leave_out, Iterable) else [leave_out]
    sums, x_variable, y_variable, origin = summed(x, y, weights, data, per, reading, rows)
    return Fit.of(sums, x_variable, y_variable, inference, through_origin, divisor, origin)
