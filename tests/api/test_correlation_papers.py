"""Comparisons, sample sizes and APA text, against reference/correlation_papers.R."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bivar import (
    BivarError,
    compare_correlations,
    correlate,
    correlate_all,
    correlation_matrix,
    sample_size,
)
from bivar.analysis.correlation.square import compute_square

R = json.loads((Path(__file__).parents[1] / "reference/correlation_papers.json").read_text())
SWISS = R["swiss"]
TOTALLED = "name,a,b,c\np,1,2,5\nq,2,5,3\nr,3,4,4\ns,4,9,1\nt,7,10,2\nTotal,17,30,15\n"


def words(document):
    return " ".join(str(document).split())


@pytest.mark.parametrize("case", R["comparisons"])
def test_comparisons_match_cocor(case):
    found = compare_correlations(**case["given"])
    expected = [case["z"], case["p"], *case["ends"]]
    assert [found.z, found.p_value, *found.difference_interval] == pytest.approx(expected, 1e-9)


@pytest.mark.parametrize("case", R["sizes"])
def test_sample_sizes_match_pwr(case):
    found = sample_size(**case["given"])
    assert (found.n, found.power) == (case["n"], pytest.approx(case["power"], 1e-9))


def test_results_that_share_a_variable_are_not_taken_as_separate():
    first, second = (correlate(x, "Fertility", data=SWISS) for x in ("Education", "Examination"))
    between = np.corrcoef(SWISS["Education"], SWISS["Examination"])[0, 1]
    assert compare_correlations(first, second).between == pytest.approx(between)
    gappy = correlate([None, *SWISS["Examination"][1:]], SWISS["Fertility"])
    with pytest.raises(BivarError, match="only partly agree"):
        compare_correlations(first, gappy)
    halves = [
        correlate(SWISS["Education"][rows], SWISS["Fertility"][rows])
        for rows in (slice(20), slice(20, None))
    ]
    assert "separate samples" in words(compare_correlations(*halves))


@pytest.mark.parametrize(
    ("function", "given", "message"),
    [
        (compare_correlations, {"r": (0.5, 1), "n": 9}, "below 1"),
        (compare_correlations, {"r": 0.5, "n": 9}, "two values"),
        (compare_correlations, {"r": (0.5, 0.2), "n": (3, 9.5)}, "whole numbers"),
        (compare_correlations, {"r": (0.9, -0.9), "n": 9, "between": 0.9}, "No data"),
        (compare_correlations, {"r": (0.5, 0.2), "n": (9, 8), "between": 0.1}, "one sample"),
        (compare_correlations, {}, "Give two"),
        (sample_size, {"r": 0}, "No sample"),
        (sample_size, {"r": 0.3, "power": 80}, "0.8 is usual"),
        (sample_size, {"r": 0.3, "alternative": "less"}, "other side"),
    ],
)
def test_bad_input(function, given, message):
    with pytest.raises(BivarError, match=message):
        function(**given)


def test_benjamini_hochberg():
    table = correlation_matrix(SWISS, adjust="benjamini-hochberg")
    assert table["p_adjusted"].to_list() == pytest.approx(R["benjamini_hochberg"], 1e-9)


def test_the_apa_table_stars_adjusted_p_values():
    holm, plain = (words(correlate_all(SWISS, adjust=one).apa()) for one in ("holm", "none"))
    row = f"2. Agriculture 47 {R['means'][1]:.2f} {R['sds'][1]:.2f} .35"  # p = 0.0149.
    assert f"{row} —" in holm
    assert f"{row}* —" in plain
    assert "adjusted for 15 tests by Holm's method" in holm


def test_the_apa_sentence(examples):
    assert words(correlate(examples / "height_weight.csv").apa()) == (
        "height_cm and weight_kg were significantly positively correlated, r(7) = .79, "
        "95% CI [.26, .95], p = .011."
    )
    assert "were not significantly" in words(
        correlate(examples / "height_weight.csv", alpha=0.01).apa()
    )


@pytest.mark.parametrize(
    ("number", "finding"),
    [(2, "is curved"), (3, "Without it, r = 0.99999"), (4, "no correlation to measure")],
)
def test_a_printed_correlation_has_its_flags(examples, number, finding):
    found = correlate(f"x{number}", f"y{number}", data=examples / "anscombe.csv")
    assert finding in words(found)
    assert "calls for caution" in words(found.apa())


def test_rows_can_be_left_out(examples):
    found = correlate("x3", "y3", data=examples / "anscombe.csv", leave_out=[4])
    assert (found.n, found.to_dict()["left_out"], found.r > 0.9999) == (10, [4], True)


def test_the_readers_notes_reach_every_output(tmp_path, command):
    (file := tmp_path / "data.csv").write_text(TOTALLED)
    pair, matrix = correlate("a", "b", data=file, method="kendall"), correlate_all(file)
    for found in pair, matrix:
        assert [note["rows"] for note in found.to_dict()["notes"]] == [[7]]
        assert found.notes[0].message in words(found)
        assert found.notes[0].message in words(found.apa())
    assert "line 7" in command("corr", file, "--format", "csv").err
    with pytest.warns(UserWarning, match="line 7"):
        correlation_matrix(file)


@pytest.mark.parametrize("method", ["spearman", "kendall"])
def test_ordered_categories_rank_by_their_order(method):
    x = pd.Categorical([1, 2, 3, 4], [4, 3, 2, 1], ordered=True)
    frame = pd.DataFrame({"x": x, "y": [1, 2, 3, 4]})
    assert correlate("x", "y", data=frame, method=method).r == -1
    assert correlate_all(frame, columns=["x", "y"], method=method).r[0, 1] == -1


def test_ranks_outlive_a_change_to_the_arrays():
    x, y = np.array([1.0, 2, 3, 4]), np.array([1.0, 3, 2, 5])
    found = correlate(x, y, method="spearman")
    before = found.plot().spec
    y[:] = 0
    assert found.plot().spec == before


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_a_small_square_has_12_digits_even_near_0(gaps):
    random = np.random.default_rng(0)
    a, b, c = random.normal(size=(3, 300))
    near_zero = b - a * np.polyfit(a, b, 1)[0] + 1e-5 * a
    values = np.column_stack(
        [a, near_zero, 1.8e9 + c, random.integers(0, 3, 300) / 10, np.exp(3 * c)]
    )
    values[:, 2:][random.random((300, 3)) < gaps] = np.nan
    square = compute_square(values)
    for i, j in zip(*np.triu_indices(5, 1), strict=True):
        both = values[~np.isnan(values[:, [i, j]]).any(axis=1)]
        x, y = (np.array(list(map(Fraction, both[:, at]))) for at in (i, j))
        x, y = x - x.mean(), y - y.mean()
        exact = np.sign(x @ y) * float((x @ y) ** 2 / (x @ x) / (y @ y)) ** 0.5
        assert square[i, j] == square[j, i] == pytest.approx(exact, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    "column", [[4, 4, 4, 4], [2, 4, 6, 10], 2**60 + np.array([0, 3, 1, 2]), [1, None, None, None]]
)
def test_an_awkward_square_is_that_of_the_table(column):
    frame = pd.DataFrame({"a": [1.0, 2, 3, 5], "b": [1.0, 3, 2, 9], "c": column})
    np.testing.assert_array_equal(
        correlation_matrix(frame, square=True).iloc[:, 1:], correlate_all(frame).r
    )


def test_a_small_square_of_ranks_agrees_with_pandas():
    frame = pd.DataFrame(SWISS)
    found = correlation_matrix(frame, method="spearman", square=True)
    np.testing.assert_allclose(found.iloc[:, 1:], frame.corr("spearman"), rtol=1e-13)


def test_the_commands(command, examples):
    compared = command("compare-correlations", "--r", "0.5", "--r", "-0.2", "--n", "60")
    assert "difference = 0.7" in compared.out
    assert json.loads(command("sample-size", "--r", "0.3", "--format", "json").out)["n"] == 85
    assert "Table 1" in command("corr", examples / "anscombe.csv", "--apa").out
    ranks = "--xs", "10 20 20 20 30 40", "--ys", "3 1 4 4 6 5", "--method", "spearman"
    working = command("corr", *ranks, "--steps", "--course", "india").out
    assert "0.7701" in working
    assert "0.7143" in working


@pytest.mark.parametrize("n", [10, 5000])
def test_the_apa_table_outlives_a_change_to_the_arrays(n):
    x = np.arange(n) % 10 + 0.0
    found = correlate_all({"x": x, "y": x**2})
    x[:] = 0
    assert "4.50" in str(found.apa())
