"""Robust errors, weights, counts, known SDs and transforms."""

import json
import math
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bivar

R = json.loads((Path(__file__).parents[1] / "reference" / "errors.json").read_text())
X, Y = [1, 2, 3, 4, 5], [2, 5, 4, 9, 10]


def close(expected):
    return pytest.approx(np.array(expected, float), rel=1e-11, abs=0, nan_ok=True)


def codes(result):
    return [note.code for note in result.warnings]


@pytest.mark.parametrize("case", R["cases"], ids=lambda case: "-".join(case["options"]))
def test_against_r(case):
    fit = bivar.fit(R["x"], R["y"], **case["options"])
    names = "slope", "slope_se", "p_value"
    assert [getattr(fit, name) for name in names] == close([case[name] for name in names])
    found = fit.predict(R["at"])
    assert [found.y, *found.confidence_interval] == close([case["y"], *case["confidence"]])
    assert list(found.prediction_interval) == close(case["prediction"] or [None, None])
    assert fit.inverse_predict(case["y"]).x == pytest.approx(R["at"], rel=1e-11)
    assert "<svg" in fit.plot(predict=R["at"], residual_panel=True).svg()


@pytest.mark.parametrize("case", R["curves"], ids=lambda case: str(case["options"]))
def test_robust_curves_against_r(case, tmp_path):
    fitted = bivar.fit_curve(R["x"], R["y"], **case["options"])
    fitted.save(tmp_path / "curve.json")
    for curve in fitted, bivar.load(tmp_path / "curve.json"):
        found = curve.coefficients[-1].se, curve.f, curve.p_value
        assert found == close([case["slope_se"], case["f"], case["f_p_value"]])
        assert list(curve.predict(R["at"]).confidence_interval) == close(case["confidence"])


def test_a_row_that_fixes_a_curve_leaves_no_robust_errors():
    curve = bivar.fit_curve([1, 1, 2, 2, 3], Y, errors="hc3")
    assert codes(curve) == ["no_robust_errors"]
    assert math.isnan(curve.p_value)


def test_known_sds_are_compared_with_the_scatter():
    x = np.arange(12)
    fit = bivar.fit(x, [*(x[:-1] + x[:-1] % 2), 60], sigma_y=1)
    own, robust, *_, without = fit.sensitivity().estimates
    assert own.slope_interval == close(fit.slope_interval)
    assert robust.method == "hc3"
    others = bivar.fit(x[:-1], x[:-1] + x[:-1] % 2, sigma_y=1)
    assert without.slope_interval == close(others.slope_interval)
    assert "known SDs" in str(fit)


def test_a_counted_row_is_left_out_whole():
    without = bivar.fit(X, Y, counts=[3] * 5).sensitivity().estimates[-1]
    row = int(without.label.split()[-1])
    others = bivar.fit(X, Y, counts=[3] * 5, leave_out=[row])
    assert without.slope_interval == close(others.slope_interval)


def test_one_sd_may_have_an_exponent():
    fit = bivar.fit({"x": X, "y": Y}, sigma_y="1e-3")
    assert fit.slope_se == close(1e-3 / math.sqrt(10))


def test_weights_are_said_to_be_those_of_the_fitted_scale():
    assert codes(bivar.fit(X, Y, weights="1/y", transform_y="log")) == ["median", "weights_of_log"]


def test_decades_stay_decades_in_the_second_line(tmp_path):
    line = bivar.fit([1950, 1960, 1970], [1, 2, 3], per="decade").x_on_y()
    assert "1 decades more" in str(line)
    line.save(tmp_path / "line.json")
    assert bivar.load(tmp_path / "line.json")(4) == line(4) == 1980


def test_a_line_that_is_perfect_but_for_rounding_has_a_report():
    report = bivar.fit([0.1, 0.2, 0.3, 0.7], np.array([0.1, 0.2, 0.3, 0.7]) * 3).report()
    assert "no residuals" in " ".join(report.text().split())


def test_rows_of_one_time_count_as_one_in_newey_west():
    random = np.random.default_rng(0)
    years, level = np.arange(1950, 1990), random.normal(size=40).cumsum()
    annual = bivar.fit(years, level, errors="newey-west")
    x, y = np.repeat(years, 12), (level[:, None] + 9 * np.sin(np.arange(12) * np.pi / 6)).ravel()
    for order in slice(None), random.permutation(480):
        monthly = bivar.fit(x[order], y[order], errors="newey-west")
        assert monthly.slope_se == close(annual.slope_se)
        assert not monthly.checks()["serial"].flagged or monthly.checks()["serial"].answered


def test_the_residual_panel_has_error_bars_on_the_fitted_scale():
    fit = bivar.fit(X, Y, sigma_y=np.array(Y) / 10, transform_y="log")
    datasets = fit.plot(residual_panel=True).spec["datasets"]
    (bars,) = (rows for name, rows in datasets.items() if "lower" in name and "y2" in rows[0])
    assert [bar["y2"] - bar["y"] for bar in bars] == pytest.approx([0.2] * 5, rel=1e-4)


def test_ranked_forms_say_that_x_is_in_decades():
    ranked = bivar.compare_forms([1950, 1960, 1970, 1980], [1, 2, 3, 4], per="decade")
    assert ranked.ranking[0].equation == "y = -194 + 1 × (x / 10)"


def test_newey_west_owns_up_to_a_short_series():
    for function in bivar.fit, bivar.fit_curve:
        assert codes(function(X, Y, errors="newey-west")) == ["short_series"]


def test_toluene(shared):
    fit = bivar.fit(shared / "published" / "toluene.csv", weights="1/x²")
    assert (fit.intercept, fit.slope) == pytest.approx((13.654264, 1.4916516), rel=1e-7)
    assert fit.predict(3000).prediction_interval == pytest.approx((1067.066, 7910.152), rel=1e-6)
    for model in fit, bivar.fit(shared / "published" / "toluene.csv"):
        with pytest.raises(bivar.BivarError, match="cannot be replicates"):
            model.inverse_predict([25, 900, 20000])
    assert fit.inverse_predict([20800, 24900, 22400]).readings == 3


def test_known_sds_of_pearson_and_york(shared):
    table = pd.read_csv(shared / "published" / "pearson_york.csv")
    fit = bivar.fit(table["x"], table["y"], sigma_y=table.iloc[:, -1] ** -0.5)
    found = fit.slope, fit.slope_se, fit.chi_squared
    assert found == pytest.approx((-0.6108130, 0.0300875, 34.3452), rel=2e-6)
    assert codes(fit) == ["poor_fit"]


def test_a_column_of_weights_assumes_no_new_weight():
    weights = np.array([1, 1, 1, 4, 4]) / 3
    fit, scaled = (bivar.fit(X, Y, weights=weights * k) for k in (1, 1024))
    assert np.isnan([*fit.predict(3).prediction_interval, *fit.inverse_predict(7).x_interval]).all()
    assert codes(fit.inverse_predict(7)) == ["no_weight"]
    assert "give weight=" in fit.summary(predict=3).text(200)
    assert fit.predict(3, weight=2) == scaled.predict(3, weight=2048)
    each = fit.predict([3, 3], weight=[1, 2])
    assert each == [fit.predict(3, weight=1), fit.predict(3, weight=2)]


def test_a_column_named_like_a_formula_comes_first():
    fit = bivar.fit({"x": X, "y": Y, "1/x": [1, 1, 1, 4, 4]}, weights="1/x")
    assert fit.slope == 197 / 97


def test_counts_add_degrees_of_freedom_and_whole_weights_point_to_them():
    x, y = [5, 5, 15, 15, 15, 25, 25], [10, 20, 10, 20, 30, 20, 30]
    counts = [4, 2, 3, 8, 3, 4, 6]
    fit = bivar.fit(x, y, counts=counts)
    assert (fit.n, fit.r, fit.slope) == pytest.approx((30, 0.6213272, 0.6293103), rel=1e-7)
    assert fit.p_value == pytest.approx(0.000247945, rel=1e-5)
    assert len(fit.residuals()) == 30
    assert "counts=" in str(bivar.fit(x, y, weights=counts))
    assert bivar.fit(x, y, counts=np.array(counts) * 10**9).checks().n == 3 * 10**10


def test_a_transform_keeps_the_digits_of_close_values():
    x = [10**12 + step for step in X]
    logs = [(Decimal(one) / 10**12).ln() for one in x]
    expected = bivar.fit(logs, Y)
    fit = bivar.fit(x, Y, transform_x="log")
    assert (fit.slope, fit.slope_se) == pytest.approx((expected.slope, expected.slope_se), 1e-14)
    assert fit(x[3]) == pytest.approx(expected(logs[3]), rel=1e-13)


def test_calendar_years_count_in_decades():
    years = [1990, 2000, 2010, 2020, 2030]
    fit = bivar.fit(years, Y, per="decade", names=("Year", "Mean"))
    assert (fit.slope, fit(2025), fit.inverse_predict(8).x) == (2, 9, 2020)
    assert "Mean rises by 2 per decade" in str(fit)
    assert fit.residuals()["x"].to_list() == years


def test_alpha_is_one_less_the_level():
    assert bivar.fit(X, Y, alpha=0.01).to_dict() == bivar.fit(X, Y, level=0.99).to_dict()


def test_apa_text_does_not_claim_what_other_methods_overturn():
    fit = bivar.fit([*range(1, 13), 40], [5, 3, 6, 4, 5, 3, 6, 4, 5, 4, 3, 5, 30])
    assert fit.p_value < 0.001
    assert fit.sensitivity().survives is False
    assert "significantly predicted" not in str(fit.apa())
    assert "did not hold" in " ".join(str(fit.apa()).split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": 0.05}, "alpha=0.05 or level=0.95"),
        ({"alpha": 0.95}, "at most 0.5"),
        ({"alpha": 0.01, "level": 0.9}, "disagree"),
        ({"per": "year"}, "holds plain numbers"),
        ({"per": "decade"}, "holds plain numbers"),
        ({"errors": "robust"}, "must be one of"),
        ({"errors": "hc3", "sigma_y": 1}, "Known SDs set the errors"),
        ({"errors": "newey-west", "counts": X}, "no order in time"),
        ({"weights": X, "counts": X}, "Give only one"),
        ({"weights": "1/z"}, "one of 1/x"),
        ({"counts": [1, 2, 2.5, 1, 1]}, "2.5 at row 3"),
        ({"sigma_y": [1, 1, 0, 1, 1]}, "0 at row 3"),
        ({"transform_x": "ln"}, "must be one of"),
        ({"names": "xy"}, "two names"),
    ],
)
def test_what_means_nothing_is_refused(options, message):
    with pytest.raises(bivar.BivarError, match=message):
        bivar.fit(X, Y, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": "1/x"}, r"0 at row 2.*leave_out=\[2\]"),
        ({"transform_x": "reciprocal"}, "one side of 0"),
        ({"transform_x": "log"}, "above 0"),
    ],
)
def test_a_zero_is_named_and_never_dropped(options, message):
    with pytest.raises(bivar.BivarError, match=message):
        bivar.fit([1, 0, 2, 3, 4], Y, **options)


def share_covered(trials, covers):
    random = np.random.default_rng(11)
    return np.mean([covers(random) for _ in range(trials)], axis=0)


@pytest.mark.slow
def test_formula_weights_cover_at_both_ends():
    x = np.repeat([1.0, 3, 10, 30, 100, 300], 4)

    def covers(random):
        fit = bivar.fit(x, 2 + 3 * x + random.normal(0, 0.1 * x), weights="1/x^2")
        found = []
        for place in 1.5, 250:
            new = 2 + 3 * place + random.normal(0, 0.1 * place)
            low, high = fit.predict(place).prediction_interval
            least, most = fit.inverse_predict(new).x_interval
            found += [low < new < high, least < place < most]
        return found

    shares = share_covered(2000, covers)
    print(shares)
    assert shares == pytest.approx(0.95, abs=0.015)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "least"), [({"errors": "hc3"}, 0.935), ({"errors": "newey-west"}, 0.9), ({}, 0.935)]
)
def test_slopes_and_bands_cover(options, least):
    x, serial = np.arange(1.0, 181), options.get("errors") == "newey-west"
    sd = np.ones(180) if serial else x / 90
    carry = np.tril(0.6 ** np.subtract.outer(x, x)) if serial else np.eye(180)
    carry[:, 0] /= math.sqrt(1 - 0.36 * serial)

    def covers(random):
        fit = bivar.fit(x, carry @ random.normal(0, sd), **options or {"sigma_y": sd})
        low, high = fit.predict([1, 90, 180]).confidence_interval
        return [fit.p_value > 0.05, *((low < 0) & (high > 0))]

    shares = share_covered(2000, covers)
    print(shares)
    assert least < shares.min()
    assert shares.max() < 0.965


def test_long_predictions_are_those_of_each_x():
    fit, x = bivar.fit(X, Y, weights=[1, 2, 1, 2, 1]), np.linspace(0, 6, 300_001)
    many = fit.predict(x, weight=x + 1)
    for at in 0, 131_071, 131_072, 300_000:
        assert many[at] == fit.predict(x[at], weight=x[at] + 1)


def test_a_series_is_short_by_its_times_and_not_its_rows(tmp_path):
    days = np.repeat(np.arange(20), 10).astype("M8[D]")
    y = np.random.default_rng(0).normal(size=200)
    panel = bivar.fit(days, y, errors="newey-west")
    panel.save(tmp_path / "line.json")
    assert codes(panel) == codes(bivar.load(tmp_path / "line.json")) == ["short_series"]
    assert codes(bivar.fit(np.arange(200).astype("M8[D]"), y, errors="newey-west")) == []
