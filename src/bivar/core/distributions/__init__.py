"""The normal, t, F, χ² and beta distributions, to 13 digits.

Each function takes numbers and gives a float, or takes arrays, broadcasts them and gives an array.
A tail is the area above the value. NaN, or degrees of freedom not above 0, gives NaN. Degrees of
freedom may be infinite. For long columns, the engines compile the functions of `tails`.

>>> round(2 * t_tail(2.5, 10), 6), round(t_quantile(0.975, 10), 6)
(0.031447, 2.228139)
"""

import math
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import numpy as np

from bivar.core.distributions import quantiles, tails


def _elementwise(function: Callable[..., float]) -> Callable[..., Any]:
    @wraps(function)
    def apply(*values: Any, **options: bool) -> Any:
        for value in values:
            if not isinstance(value, (float, int)):
                break
        else:
            return function(*map(float, values), **options)
        arrays = np.broadcast_arrays(*(np.asarray(value, float) for value in values))
        results = map(partial(function, **options), *(one.ravel().tolist() for one in arrays))
        found = np.fromiter(results, float, arrays[0].size).reshape(arrays[0].shape)
        return found if found.ndim else float(found)

    return apply


normal_tail = _elementwise(tails.normal_tail)
t_tail = _elementwise(tails.t_tail)
f_tail = _elementwise(tails.f_tail)
chi_squared_tail = _elementwise(tails.chi_squared_tail)
beta_cdf = _elementwise(tails.beta_cdf)

normal_quantile = _elementwise(quantiles.normal_quantile)
t_quantile = _elementwise(quantiles.t_quantile)
f_quantile = _elementwise(quantiles.f_quantile)
chi_squared_quantile = _elementwise(quantiles.chi_squared_quantile)
beta_quantile = _elementwise(quantiles.beta_quantile)

log_gamma = _elementwise(math.lgamma)


@_elementwise
def binomial(n: float, k: float) -> float:
    """The number of ways to choose k of n, for whole numbers; infinite past a float's range."""
    if not 0 <= k <= n:
        return math.nan if math.isnan(n + k) else 0.0
    if math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) > 709:
        return math.inf
    return float(math.comb(int(n), int(k)))
