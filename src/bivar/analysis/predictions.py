"""Predictions at very many x, where exact arithmetic on each would be the wait."""

from fractions import Fraction

import numpy as np

from bivar.core.inference import Interval
from bivar.core.line import Line
from bivar.core.records import Prediction
from bivar.inputs.column import Column


def many_predictions(line: Line, x: Column, weight: Fraction) -> list[Prediction]:
    """In floats, about the mean of x: there the line's height and its slope err independently."""
    centre = line.line.mean_x
    dx = x.floats(centre)
    y = line.fitted(centre) + line.slope * dx
    intervals = []
    for new_variance in (0, 1 / weight):
        error = np.hypot(line.fitted_se(centre, new_variance), line.slope_se * dx)
        low, high = line.inference.interval(y, error, line.df)
        intervals.append(map(Interval, low.tolist(), high.tolist()))
    places, (least, most) = x.floats(), line.x_range
    outside = (x.floats(least) < 0) & (places != float(least))
    outside |= (x.floats(most) > 0) & (places != float(most))
    return list(map(Prediction, places.tolist(), y.tolist(), *intervals, outside.tolist()))
