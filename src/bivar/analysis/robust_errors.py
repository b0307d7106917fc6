"""Standard errors of the slope that do not assume equal, or independent, errors."""

import math

import numpy as np

from bivar.analysis.influence import Influence
from bivar.core.arithmetic import Array


def hc3_se(influence: Influence) -> float:
    """MacKinnon and White's HC3. Undefined where a row has leverage 1; estimated from a sample."""
    if not influence.slack.all():
        return math.nan
    scores = _scores(influence) / influence.slack
    return _scaled(influence, float(scores @ scores))


def newey_west_se(influence: Influence, order: Array | slice) -> float:
    """Newey and West's, prewhitened, with their own rule for the number of lags.

    Each row's score is first freed of its regression on the one before (Andrews and Monahan):
    without that, the error is much too small just when the correlation is strong.
    """
    scores = _scores(influence)[order]
    n, before, after = len(scores), scores[:-1], scores[1:]
    if not (squares := float(before @ before)):
        return math.nan
    carried = min(float(before @ after) / squares, 0.97)
    fresh, lags = after - carried * before, newey_west_lags(n)
    # Bartlett's weights are those of a moving sum.
    sums = np.convolve(fresh, np.ones(lags + 1))
    total = float(sums @ sums) / (lags + 1) / (1 - carried) ** 2
    return _scaled(influence, total * n / influence.rows.line.df)


def newey_west_lags(n: int) -> int:
    """⌊4 (n / 100)^(2/9)⌋."""
    return math.floor(4 * math.pow(n / 100, 2 / 9))


def _scores(influence: Influence) -> Array:
    """Each row's part in the slope's error; their mean square is 1 where the usual SE is right."""
    return np.asarray(influence.root_weights * influence.x * influence.errors)


def _scaled(influence: Influence, total: float) -> float:
    return influence.rows.line.slope_se * math.sqrt(total / len(influence.x))
