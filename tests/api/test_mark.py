import math
from datetime import date

import pytest

import bivar

X, Y = [1, 2, 3, 4, 5], [2, 5, 4, 9, 10]


def test_every_way_to_give_the_problem(examples):
    answers = {"slope": "2.00", "r": "0.93", "y(6)": "12", "p": "0.03"}
    sums = {"n": 5, "sum_x": 15, "sum_y": 30, "sum_xx": 55, "sum_yy": 226, "sum_xy": 110}
    markings = [
        bivar.mark(answers, x=X, y=Y),
        bivar.mark(answers, x="a", y="b", data={"b": Y, "a": X}),
        bivar.mark(answers, bivar.fit(X, Y)),
        bivar.mark(answers, bivar.Sums.of(X, Y).fit()),
        bivar.mark(answers, givens=sums),
        bivar.mark(answers, bivar.solve(**sums)),
    ]
    for marking in markings:
        assert [one.correct for one in marking] == [True, True, True, False]
        assert marking["p_value"].expected == pytest.approx(0.02083515119618484)
    assert bivar.mark({"slope": "1.33"}, data=examples / "five_points.csv").score == 1


def test_the_fits_options_count():
    assert bivar.mark({"p_value": "0.0104"}, x=X, y=Y, alternative="greater").score == 1
    assert bivar.mark({"var_x": "2.00"}, x=X, y=Y, divisor="n").score == 1
    assert bivar.mark({"slope": "197/97"}, x=X, y=Y, weights=[1, 1, 1, 4, 4]).score == 1
    origin = bivar.fit([1, 2, 3, 4], [11, 10, 12, 11], through_origin=True)
    assert bivar.mark({"slope": "3.70", "r2": "1369/1620", "intercept": "0"}, origin).score == 3
    assert bivar.mark({"slope_y_on_u": "4"}, x=X, y=Y, origin_x=3, scale_x=2).score == 1


def test_floats_are_the_decimals_that_they_print_as():
    assert bivar.mark({"intercept": "1/2"}, x=[0.1, 0.2, 0.4], y=[1.5, 2.5, 4.5]).score == 1


def test_a_prediction_at_a_date():
    days = [date(2025, 1, day) for day in X]
    assert bivar.mark({"y(2025-01-06)": "12.0"}, x=days, y=Y).score == 1


def test_what_has_no_value():
    open_r = bivar.mark({"r": "0.5", "t": "undefined"}, line="y = 1.6 + 29x")
    assert [one.correct for one in open_r] == [False, True]
    assert math.isnan(open_r["r"].expected)
    assert open_r.to_dict()["answers"][0]["expected"] is None
    assert "undefined" in bivar.mark({"r": "0"}, x=X, y=[3] * 5)["r"].explanation
    assert not bivar.mark({"r": "undefined"}, x=X, y=Y)["r"].correct


def test_blank_answers_are_passed_over():
    assert len(bivar.mark({"slope": "2", "r": " ", "t": None}, x=X, y=Y)) == 1


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({}, "no answers"),
        ([2], "as a dict"),
        ({"slop": 2}, "Did you mean 'slope'"),
        ({"b": 2}, "write slope or intercept"),
        ({"y": 2}, r"y\(163\)"),
        ({"y(far)": 2}, "not a number"),
        ({"p": 1, "p_value": 1}, "answered twice"),
        ({f"y({at})": 1 for at in range(101)}, "over 100"),
    ],
)
def test_bad_answers(answers, message):
    with pytest.raises(bivar.BivarError, match=message):
        bivar.mark(answers, x=X, y=Y)


@pytest.mark.parametrize(
    "problem",
    [{}, {"x": X, "y": Y, "givens": {"n": 5}}, {"problem": "data.csv"},
     {"problem": bivar.fit(X, Y), "level": 0.9}],
)  # fmt: skip
def test_bad_problems(problem):
    with pytest.raises(bivar.BivarError):
        bivar.mark({"slope": 2}, **problem)
