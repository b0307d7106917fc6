import json
from datetime import date

import numpy as np
import pytest

import bivar
from bivar import deming, theil_sen

X, Y = np.array([1, 2, 3, 4, 5, 7]), np.array([2, 5, 4, 9, 10, 13])
each_method = pytest.mark.parametrize("method", [theil_sen, deming])


@each_method
def test_a_file_in_every_form(method, examples):
    line = method("x3", "y3", data=examples / "anscombe.csv")
    assert json.loads(json.dumps(line.to_dict()))["slope"] == line.slope
    assert line([0]) == [line.intercept]
    assert "extrapolated" in line.summary(predict=[20]).text()
    assert "Least-squares line" in line.plot().svg()


@each_method
def test_offsets_and_magnitudes(method):
    plain = method(X, Y)
    assert method(X + 18 * 10**17, Y).slope_interval == pytest.approx(plain.slope_interval, 1e-14)
    for scale in (2.0**600, 2.0**-600):
        line = method(X * scale, Y * scale)
        assert line.slope_interval == pytest.approx(plain.slope_interval, 1e-14)
        ends = np.array(line.intercept_interval) / scale
        assert ends == pytest.approx(plain.intercept_interval, 1e-13)


@each_method
def test_gaps_dates_and_perfect_lines(method):
    days = [date(2025, 1, day) for day in range(1, 9)]
    line = method(days, [2, 4, None, 8, 10, 12, 14, 16], per="week")
    assert (line.n, line.dropped, line.slope, line.slope_interval) == (7, 1, 14, (14, 14))
    assert line(date(2025, 1, 3)) == 6
    assert method(X, [3] * 6).slope == 0
    assert method([1, 4], [3, 9]).to_dict()["slope_interval"] == [None, None]


@each_method
def test_rows_left_out_are_listed(method):
    line = method(X, Y, leave_out=[2])
    assert line.slope == method(np.delete(X, 1), np.delete(Y, 1)).slope
    assert line.left_out == [2]
    assert "Left out by choice: row 2 (2, 5)." in repr(line)


@each_method
def test_refusals(method):
    with pytest.raises(bivar.BivarError, match="constant"):
        method([1, 1, 1], [1, 2, 3])
    with pytest.raises(bivar.BivarError, match="infinite at row 2"):
        method(np.array([1, np.inf, 3]), [1, 2, 3])
    with pytest.raises(TypeError, match="weights"):
        method(X, Y, weights=X)


def test_deming_runs_from_one_regression_to_the_other():
    fit = bivar.fit(X, Y)
    assert deming(X, Y, variance_ratio=1e30).slope == fit.slope
    assert deming(X, Y, variance_ratio=1e-30).slope == pytest.approx(1 / fit.x_on_y().slope)
    assert deming(X, Y, variance_ratio=4).slope * deming(
        Y, X, variance_ratio=0.25
    ).slope == pytest.approx(1)


def test_deming_refusals():
    with pytest.raises(bivar.BivarError, match="above 0"):
        deming(X, Y, variance_ratio=0)
    with pytest.raises(bivar.BivarError, match="vertical"):
        deming([1, 2, 3], [0, 9, 0])


def test_a_line_of_logarithms_warns_that_it_predicts_medians():
    line = theil_sen([1, 2, 3, 4, 5, 6], [2, 5, 9, 15, 33, 60], transform_y="log")
    assert "median" in [note.code for note in line.warnings]
