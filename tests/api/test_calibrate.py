import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bivar
from bivar.analysis.laboratory.limits import find_noncentrality

REFERENCE = Path(__file__).parents[1] / "reference"
R = json.loads((REFERENCE / "laboratory.json").read_text())
X, Y = [1, 2, 3, 4, 5], [10.1, 19.8, 30.1, 40.2, 49.8]


def codes(result):
    return [note.code for note in result.warnings]


def refused(match):
    return pytest.raises(bivar.BivarError, match=match)


@pytest.mark.parametrize("form", ["line", "quadratic"])
@pytest.mark.parametrize("weights", [None, "1/x", "1/x^2", "1/y^2"])
def test_agrees_with_r(form, weights):
    expected = R[form][weights or "none"]
    curve = bivar.calibrate(R["x"], R["y"], form=form, weights=weights)
    assert curve.standards()["back_calculated"].to_list() == pytest.approx(
        expected["back_calculated"], 1e-9
    )
    assert curve.levels()["cv"].to_list() == pytest.approx(expected["cv"], 1e-9)
    lack = curve.lack_of_fit
    assert (lack.f, lack.p_value) == pytest.approx(expected["lack_of_fit"], 1e-9)
    errors = {one.weights or "none": one.relative_standard_error for one in curve.weightings}
    for name, other in R[form].items():
        assert errors[name] == pytest.approx(other["relative_standard_error"], 1e-9)
    found = curve.quantify(R["readings"], by="a", dilution=10)
    assert found["x", "x_se", "x_interval_low", "x_interval_high"].row(0) == pytest.approx(
        10 * np.array(expected["sample"]), 1e-9
    )
    if weights:
        assert math.isnan(curve.detection_limit)
        assert "no_limits" in codes(curve)
        return
    din, iso, ich = curve.limits
    assert [
        curve.decision_limit, din.detection_limit, iso.detection_limit, curve.quantification_limit,
        ich.detection_limit, ich.quantification_limit,
    ] == pytest.approx(expected["limits"], 1e-8)  # fmt: skip


def test_without_replicates_lack_of_fit_is_mandels_test():
    lack = bivar.calibrate(R["x"][::3], R["y"][::3]).lack_of_fit
    assert (lack.against, lack.df) == ("next power", (1, 3))
    assert (lack.f, lack.p_value) == pytest.approx(R["mandel"], 1e-9)


@pytest.mark.parametrize("df", [1, 2, 5, 40, 5000])
@pytest.mark.parametrize("alpha", [0.05, 0.001])
def test_isos_delta_leaves_beta_in_the_noncentral_tail(df, alpha):
    t = stats.t.isf(alpha, df)
    assert stats.nct.cdf(t, df, find_noncentrality(t, df, alpha)) == pytest.approx(alpha, 1e-6)


def test_published_values(shared):
    din = bivar.calibrate(shared / "published/din32645.csv", level=0.99)
    assert round(din.decision_limit, 5) == 0.06981
    assert (round(din.detection_limit, 2), round(din.quantification_limit, 3)) == (0.14, 0.212)
    found = din.quantify(3500)
    assert (found["x_interval_high"] - found["x"]).round(5).item() == 0.07434
    massart = bivar.calibrate(shared / "published/massart97ex1.csv")
    found = massart.quantify([15, *[90] * 5], by=list("abbbbb"))
    assert found["x"].round(1).to_list() == [6.1, 43.9]
    assert (found["x_interval_high"] - found["x"]).round(1).to_list() == [4.9, 3.2]
    toluene = shared / "published/toluene.csv"
    assert "unequal_spread" in codes(bivar.calibrate(toluene))
    model = bivar.calibrate(toluene, weights="1/x^2").model
    assert (model.a, model.b) == pytest.approx((13.654264, 1.4916516), 1e-7)


def test_replicates_show_whether_the_weights_suit():
    x, y = np.array(R["x"]), np.array(R["y"])
    for weights, power in ((None, 0), ("1/x^2", 1)):
        curve = bivar.calibrate(x, y, form="quadratic", weights=weights)
        expected = stats.bartlett(*(y / x**power).reshape(-1, 3)).pvalue
        assert curve._standards.test_spread() == pytest.approx(expected)
        assert ("unequal_spread" in codes(curve)) == (weights is None)


def test_weighted_limits_come_from_blanks():
    blanks = [0.3, -0.1, 0.2, 0.0]
    given = bivar.calibrate(X, Y, weights="1/x", blanks=blanks, replicates=2)
    among = bivar.calibrate([0] * 4 + X, blanks + Y, weights="1/x", replicates=2)
    unit = np.std(blanks, ddof=1) / np.polyfit(X, Y, 1, w=np.array(X) ** -0.5)[0]
    decision = stats.t.isf(0.01, 3) * unit * math.sqrt(1 / 2 + 1 / 4)
    for curve in (given, among):
        assert curve.n == 5
        assert curve.decision_limit == pytest.approx(decision)
        assert curve.limits[1].quantification_limit == pytest.approx(10 * unit)
    assert among.notes[0].rows == (1, 2, 3, 4)


@pytest.mark.parametrize("sign", [1, -1])
def test_each_status(sign):
    curve = bivar.calibrate(X, sign * np.array(Y))
    found = curve.quantify([*(sign * np.array([0.5, 3, 8, 25, 70])), None, "<LOD", "n.d."])
    assert found["status"].to_list() == [
        "below_detection", "below_quantification", "below_lowest_standard", "ok",
        "above_top_standard", "no_reading", "censored", "censored",
    ]  # fmt: skip
    assert found["x"].is_nan().to_list() == [False] * 5 + [True] * 3


def test_no_number_for_an_unreached_reading_or_a_censored_replicate():
    curve = bivar.calibrate(R["x"], R["y"], form="quadratic", weights="1/x^2")
    found = curve.quantify([5000, 20, "< 15"], by=["a", "b", "b"])
    assert found["status"].to_list() == ["not_reached", "censored"]
    assert found["x"].is_nan().all()


def test_a_file_of_unknowns(examples, tmp_path):
    curve = bivar.calibrate(examples / "standards.csv", weights="1/x^2")
    found = curve.quantify(examples / "unknowns.csv")
    assert found["sample", "readings", "dilution", "status"].rows() == [
        ("river A", 2, 1, "ok"),
        ("river B", 1, 1, "below_quantification"),
        ("tap", 1, 1, "below_detection"),
        ("effluent", 1, 1, "above_top_standard"),
        ("effluent", 2, 10, "ok"),
        ("well", 0, 1, "censored"),
    ]
    frame = curve.quantify(pd.read_csv(examples / "unknowns.csv"))
    np.testing.assert_array_equal(frame["x"], found["x"])
    (wide := tmp_path / "wide.csv").write_text("ID;first;second\nA;900,5;910\nB;<5;7\nC;800;\n")
    with refused("replicates' columns"):
        curve.quantify(wide)
    found = curve.quantify(["first", "second"], data=wide)
    np.testing.assert_array_equal(found["y"], [905.25, math.nan, 800])


@pytest.mark.parametrize("bound", ["<LOD", "ND", "< 5", "No Peak", "OVRFLW"])
@pytest.mark.parametrize("places", [[0], [0, 1], [4], [3, 4], [0, 1, 3, 4], [0, 1, 2, 3, 4]])
def test_no_sample_is_lost_for_a_bound_at_either_end(bound, places, tmp_path):
    rows = [f"{name},{bound if at in places else 20 + at}\n" for at, name in enumerate("ABCDE")]
    (path := tmp_path / "batch.csv").write_text("Probe,y\n" + "".join(rows))
    found = bivar.calibrate(X, Y).quantify(path)
    assert found["sample"].to_list() == list("ABCDE")
    assert (found["status"] == "censored").arg_true().to_list() == places


def test_a_series_gives_its_values_whatever_its_index():
    curve = bivar.calibrate(X, Y)
    for index in ([7, 9], ["a", "b"]):
        assert curve.quantify(pd.Series([20, 30], index))["y"].to_list() == [20, 30]


def test_a_list_within_the_readings_is_replicates():
    curve = bivar.calibrate(X, Y)
    found = curve.quantify(np.array([[20, 21], [30, 31]]), by=["a", "b"], dilution=[1, 5])
    assert found["sample", "readings", "y", "dilution"].rows() == [
        ("a", 2, 20.5, 1),
        ("b", 2, 30.5, 5),
    ]
    assert curve.quantify([[20, "<5"], 30, []])["status"].to_list() == [
        "censored", "ok", "no_reading",
    ]  # fmt: skip
    assert curve.quantify("<LOD")["status"].item() == "censored"


@pytest.mark.parametrize("sign", [1, -1])
def test_replicates_that_disagree_give_no_amount(sign):
    # The second are far noisier than the standards, but within the tolerance; the third, not so.
    readings = sign * np.array([[45, 5], [40, 44], [0.1, 0.4]])
    found = bivar.calibrate(X, sign * np.array(Y)).quantify(readings)
    assert found["status"].to_list() == ["replicates_disagree", "ok", "below_detection"]
    assert found["x"].is_nan().to_list() == [True, False, False]


@pytest.mark.parametrize("name", ["Dilution volume (mL)", "Multiplier"])
def test_a_column_that_may_hold_dilutions_is_asked_about(name):
    curve, batch = bivar.calibrate(X, Y), {"y": [20], name: [25]}
    with refused("if not, dilution=1"):
        curve.quantify(batch)
    assert curve.quantify(batch, dilution=1)["dilution"].item() == 1
    assert curve.quantify(batch, dilution=name)["dilution"].item() == 25


def test_amounts_and_readings_are_not_taken_for_each_other():
    standards = {"Peak area": Y, "mg/L": X}
    for method in (bivar.calibrate, bivar.standard_addition):
        with refused("x='mg/L'"):
            method(standards)
    curve = bivar.calibrate("mg/L", data=standards)
    with refused("no column 'Peak area'"):
        curve.quantify({"sample": ["a"], "mg/L": [3]})


def test_a_calibration_that_can_quantify_nothing_says_so():
    assert "not_quantifiable" in codes(bivar.calibrate([1, 2, 3], [2, 4.1, 5.9]))
    assert "not_quantifiable" not in codes(bivar.calibrate(X, Y))


def test_a_dilution_written_as_a_ratio_is_refused(tmp_path):
    (path := tmp_path / "batch.csv").write_text("y,dilution\n20,1:10\n30,1:20\n")
    with refused("line 2 is '1:10'. Give the factor"):
        bivar.calibrate(X, Y).quantify(path)


def test_a_saved_calibration_gives_the_same_results(examples, tmp_path):
    curve = bivar.calibrate(
        examples / "standards.csv", weights="1/x^2", form="quadratic", leave_out=[9], tolerance=5
    )
    curve.save(path := tmp_path / "curve.json")
    loaded = bivar.load(path)
    assert loaded.to_dict() == curve.to_dict()
    assert loaded.quantify([50, 900]).equals(curve.quantify([50, 900]))
    path.write_text(path.read_text().replace('"tolerance": 5.0', '"tolerance": 50.0'))
    with refused("edited"):
        bivar.load(path)


def test_a_version_1_file_still_loads():
    curve = bivar.load(REFERENCE / "calibration_version_1.json")
    assert curve.quantify(R["readings"], by="a")["x"].item() == pytest.approx(
        R["line"]["1/x"]["sample"][0], 1e-9
    )


def test_later_changes_to_the_arrays_do_no_harm():
    y = np.array(Y)
    curve = bivar.calibrate(X, y)
    y[:] = 0
    assert curve.to_dict() == bivar.calibrate(X, Y).to_dict()


HOOK = [1, 2, 3, 4, 5, 6, 7], [11, 20.1, 26.9, 32, 35.1, 36, 34.9]


@pytest.mark.parametrize(
    ("x", "y", "options", "words"),
    [
        ([1, 1, 2, 2], [1, 1.1, 2, 2.1], {}, "3 or more levels"),
        ([0, 1, 2], [0, 1, 2.1], {"weights": "1/x"}, "3 or more levels"),
        ([1, 2, 3], [1, 2, 3.1], {"form": "quadratic"}, "4 or more levels"),
        (X, [5, 5, 5, 5, 5], {}, "flat"),
        (X, [5, 6, 4, 6, 5], {}, "flat"),
        (X, [5, 6, 4, 6, 5], {"form": "quadratic"}, "flat"),
        (*HOOK, {"form": "quadratic"}, "turns back near 'x' = 5.98"),
        (*HOOK, {}, "turns back"),
        ([-1, 0, 1], [1, 2, 3], {}, "below 0"),
        (X, [1, 2, "<LOD", 4, 5], {}, "row 3"),
        (X, Y, {"weights": [1] * 5}, "1/x"),
        (X, Y, {"blanks": [1, 2]}, "3 or more readings"),
        (X, Y, {"tolerance": 0}, "percentage"),
        (X, Y, {"alpha": 5}, "0.01"),
        (X, Y, {"replicates": 0}, "whole number"),
    ],
)
def test_refusals(x, y, options, words):
    with refused(words):
        bivar.calibrate(x, y, **options)


@pytest.mark.parametrize(
    ("readings", "options", "words"),
    [
        ([], {}, "no readings"),
        ([1, "high"], {}, "row 2"),
        ([1, math.inf], {}, "row 2, which is infinite"),
        ([1, 2], {"by": ["a"]}, "1 names"),
        ([1, 2], {"by": ["a", None]}, "row 2 has no name"),
        ([1, 2], {"dilution": [1, None]}, "row 2 is missing"),
        ([1, 2], {"dilution": 0}, "above 0"),
    ],
)
def test_refused_unknowns(readings, options, words):
    with refused(words):
        bivar.calibrate(X, Y).quantify(readings, **options)


def test_perfect_standards_have_no_limits():
    curve = bivar.calibrate(X, [2 * x for x in X])
    assert (curve.limits, codes(curve)) == ([], ["no_limits"])
    assert curve.quantify([2, 10])["x", "status"].rows() == [(1, "ok"), (5, "ok")]
    assert "5 of 5" in curve.report().text()


def test_standard_addition_gives_miller_and_millers_values():
    added, signal = range(0, 35, 5), [0.32, 0.41, 0.52, 0.60, 0.70, 0.77, 0.89]
    found = bivar.standard_addition(added, signal)
    assert (found.x, found.x_se) == pytest.approx((17.26054, 0.747871), 5e-7)
    assert found.x_interval == pytest.approx(stats.t.interval(0.95, 5, found.x, found.x_se))
    assert bivar.standard_addition(added, signal, dilution=4).x_se == pytest.approx(4 * found.x_se)
    assert "17.26" in found.report().html()
    with refused("no bounds"):
        bivar.standard_addition([0, 1, 2, 3], [5, 4, 6, 5])
    with refused("3 or more"):
        bivar.standard_addition([0, 0, 1, 1], [5, 5.1, 6, 6.1])


def test_a_standard_left_out_of_a_file_is_named_by_its_line(tmp_path):
    file = tmp_path / "standards.csv"
    file.write_text("amount,signal\n1,10.1\n2,19.8\n3,30.1\n4,47\n5,49.8\n6,60.3\n")
    for fit in (bivar.calibrate, bivar.fit):
        result = fit(file, leave_out=[5])
        result.save(tmp_path / "saved.json")
        for one in (result, bivar.load(tmp_path / "saved.json")):
            assert "Left out by choice: line 5" in str(one)
