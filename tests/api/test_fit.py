import json
import math
import pickle
import re
from dataclasses import is_dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, strategies as st

import bivar

X, Y = [1, 2, 3, 4, 5], [2, 5, 4, 9, 10]
FROM_R = json.loads((Path(__file__).parent.parent / "reference" / "fit.json").read_text())


def close(value):
    return pytest.approx(value, rel=1e-11, abs=0)


@pytest.mark.parametrize("case", FROM_R, ids=lambda case: case["name"])
def test_against_r(case, examples):
    options = {name: case[name] for name in ("weights", "through_origin", "level")}
    options["data"] = examples / f"{case['name']}.csv"
    fit = bivar.fit(**options)
    for name, value in case["values"].items():
        assert getattr(fit, name) == close(value) == fit.to_dict()[name], name
    predicted = fit.predict(case["at"], weight=1)
    for found, mean, new in zip(predicted, case["mean"], case["new"], strict=True):
        assert [found.y, *found.confidence_interval] == close(mean)
        assert [found.y, *found.prediction_interval] == close(new)
    assert [one.extrapolated for one in fit.predict(case["at"])] == [False, True]
    assert fit.residuals()["residual"].to_list() == pytest.approx(case["residuals"], abs=1e-11)
    for alternative, name in ("less", "p_below_1"), ("greater", "p_above_1"):
        tested = bivar.fit(**options, alternative=alternative, null_slope=1)
        assert tested.p_value == close(case[name])


@pytest.mark.parametrize("name", ["Norris", "NoInt1", "NoInt2"])
def test_nist_to_every_certified_digit(name, shared):
    lines = (shared / "published" / f"{name}.dat").read_text().splitlines()
    y, x = zip(*(map(Decimal, line.split()) for line in lines[60:] if line.strip()), strict=True)
    fit = bivar.fit(x, y, through_origin=name != "Norris")
    certified = {
        "B0": ["intercept", "intercept_se"] * (name == "Norris"),
        "B1": ["slope", "slope_se"],
        "Standard Deviation": ["residual_sd"],
        "R-Squared": ["r_squared"],
        r"Regression +\d+": ["regression_ss", "regression_ss", "f"],
        r"Residual +\d+": ["residual_ss", "residual_ms"],
    }
    for label, names in certified.items():
        row = re.search(rf"{label} +([-\d].*)", "\n".join(lines[28:60]))
        for quantity, text in zip(names, row[1].split() if names else [], strict=True):
            found, last_place = getattr(fit._line, quantity), Decimal(text).as_tuple().exponent
            # Half a unit of the last certified digit, and the float's own rounding.
            allowed = (Fraction(10) ** last_place + Fraction(math.ulp(found))) / 2
            assert abs(Fraction(found) - Fraction(text)) <= allowed, quantity


@given(st.lists(st.integers(0, 5), max_size=4), st.randoms())
def test_merged_sums_equal_the_whole(cuts, random):
    x, y = np.array([0.1, 1e9, np.nan, 4, 5]), np.array(Y) / 7
    parts = [
        bivar.Sums.of(*part)
        for part in zip(*(np.split(one, sorted(cuts)) for one in (x, y)), strict=True)
    ]
    random.shuffle(parts)
    merged = sum(pickle.loads(pickle.dumps(part)) for part in parts)
    assert merged == bivar.Sums.of(x, y)
    assert merged.fit().to_dict() == bivar.fit(x, y).to_dict()


def test_sums_on_different_scales_do_not_merge():
    days = np.array(X, "M8[D]")
    with pytest.raises(bivar.BivarError, match="different scales"):
        bivar.Sums.of(days, Y) + bivar.Sums.of(days, Y, per="hour")


def test_a_fit_from_sums_says_when_it_needs_rows():
    fit = bivar.Sums.of(X, Y).fit()
    assert fit.predict(6).y == 12
    assert fit.x_on_y().slope == 20 / 46
    with pytest.raises(bivar.BivarError, match="needs the rows"):
        fit.residuals()


@pytest.mark.parametrize("n", [5, 50_000])
@pytest.mark.parametrize("value", [-1, np.inf])
def test_changed_rows_are_noticed(n, value):
    x = np.arange(float(n))
    fit = bivar.fit(x, x % 3)
    x[2] = value
    with pytest.raises(bivar.BivarError, match="have changed"):
        fit.residuals()


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (pd.DataFrame, pd.DataFrame),
        (pl.DataFrame, pl.DataFrame),
        (pa.table, pa.Table),
        (dict, pl.DataFrame),
    ],
)
def test_tables_come_back_as_they_went_in(make, kind):
    fit = bivar.fit("A", "b", data=make({"b": Y, "a": X, "c": list("vwxyz")}))
    assert (fit.x_name, fit.slope) == ("a", 2)
    assert isinstance(fit.residuals(), kind)


def test_a_frame_with_numbers_for_names_is_not_read_by_position():
    assert bivar.fit(0, 1, data=pd.DataFrame(np.column_stack([X, Y]))).slope == 2


def test_the_divisor_changes_only_spreads():
    fit = bivar.fit(X, Y, divisor="n")
    assert (fit.covariance, fit.sd_x, fit.slope) == (4, 2**0.5, 2)


def test_rows_left_out_are_listed():
    fit = bivar.fit(X, Y, leave_out=[3])
    assert (fit.n, fit.dropped, fit.intercept, fit.to_dict()["left_out"]) == (4, 0, 0.5, [3])
    assert "Left out by choice: row 3 (3, 4)" in str(fit)
    assert fit.residuals()["row"].to_list() == [1, 2, 4, 5]


@pytest.mark.parametrize("options", [{}, {"through_origin": True}, {"weights": X}])
def test_many_predictions_agree_with_single_ones(options):
    fit = bivar.fit(np.array(X) + 1.8e9, Y, **options)
    places = 1.8e9 + np.arange(5000) / 500
    many = fit.predict(places, weight=2)
    for at in 0, 499, 500, 1234, 2500, 2501:
        one = fit.predict(places[at], weight=2).to_dict()
        assert many[at].to_dict() == {name: pytest.approx(one[name], rel=1e-13) for name in one}


def test_the_ends_of_the_data_are_not_extrapolated():
    fit = bivar.fit([Decimal("0.1"), Decimal("0.2"), Decimal("0.3")], [1, 2, 4])
    assert [one.extrapolated for one in fit.predict([0.1, 0.3, 0.31])] == [False, False, True]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([1, 2, 3], [1, 2]), {}, "3 values but 'y' has 2"),
        (([1], [2]), {}, "at least 2 pairs, and there is 1"),
        (([], []), {}, "there are none"),
        (([1, None], [None, 2]), {}, "after dropping 2"),
        (([3, 3], [1, 2]), {}, "'x' is constant"),
        ((X, [1, 2, "three", 4, 5]), {}, "'three' at row 3"),
        ((X, [1.0, 2.0, 3.0, np.inf, 5.0]), {}, "infinite at row 4"),
        ((X, [1, 2, 3, Decimal("1e999999999"), 5]), {}, "row 4, which has over 1,000 digits"),
        ((X, np.array(Y) + 1j), {}, "not a real number"),
        ((np.ones((5, 2)), Y), {}, "shape"),
        ((set(X), Y), {}, "in order"),
        (("a", "b"), {}, "also pass data="),
        ((X,), {}, "both x and y"),
        ((X, Y), {"weights": [1, -1, 1, 1, 1]}, "negative at row 2"),
        ((X, Y), {"level": 95}, "write 0.95"),
        ((X, Y), {"alternative": "two.sided"}, "Did you mean 'two-sided'"),
        ((X, Y), {"null_slope": "steep"}, "null slope is 'steep'"),
        ((X, Y), {"per": "fortnight"}, "must be one of"),
        ((X, Y), {"leave_out": [9]}, "No pair is at row 9"),
        (("a", "c"), {"data": {"a": X, "b": Y}}, "'c'"),
        (("a", "b"), {"data": 7}, "must be a frame"),
        ((pd.Series(X), pd.Series(Y)[::-1]), {}, "different indexes"),
        ((), {"data": pd.DataFrame({"x": X, "y": Y}), "weights": pd.Series(X)[::-1]}, "indexes"),
        ((X, Y), {"weights": np.array(X, "M8[D]")}, "are times"),
    ],
)
def test_bad_input(arguments, options, message):
    with pytest.raises(bivar.BivarError, match=message):
        bivar.fit(*arguments, **options)


def test_a_row_that_has_since_lost_its_weight_is_not_listed():
    weights = np.ones(6)
    fit = bivar.fit([1.0, 2, 2, 3, 4, 5], [2.0, 4, 4, 5, 9, 10], weights=weights)
    weights[1:3] = 2, 0  # The sums are the same.
    assert fit.residuals()["row"].to_list() == [1, 2, 4, 5, 6]


def test_tiny_values_predict_and_load(tmp_path):
    x, y = np.arange(1, 7) * 1e-300, [3, 5.1, 7, 9, 10.9, 13]
    line = bivar.fit(x, y)
    assert line.predict(1e-300).y == line(x)[0]
    bivar.calibrate(x, y).save(tmp_path / "saved.json")
    assert bivar.load(tmp_path / "saved.json").n == 6


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_results_are_values_that_pickle(protocol):
    x, y = list(range(1, 13)), [2, 5, 4, 9, 10, 11, 15, 14, 19, 22, 21, 26]
    assert bivar.fit(x, y).checks() == bivar.fit(x, y).checks()
    assert pickle.loads(pickle.dumps(bivar.Sums.of(x, y), protocol)) == bivar.Sums.of(x, y)
    groups = bivar.compare_groups(x, y, by=list("ab") * 6)
    assert str(pickle.loads(pickle.dumps(groups, protocol))) == str(groups)


def test_every_public_dataclass_is_frozen():
    kinds = [getattr(bivar, name) for name in bivar.__all__]
    assert all(one.__dataclass_params__.frozen for one in kinds if is_dataclass(one))
