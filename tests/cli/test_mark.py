import json

import pytest


def answers(result):
    assert (result.code, result.err) == (0, "")
    return json.loads(result.out)["answers"]


def test_wrong_answers_are_a_result(command, examples):
    typed = "slope=0.95", "intercept=-96.49", "y(163)=58.4", "p<0.05"
    marks = answers(command("mark", examples / "height_weight.csv", *typed, "--format", "json"))
    assert [one["correct"] for one in marks] == [True, False, True, True]
    assert marks[1].keys() >= {"name", "given", "expected", "correct", "explanation"}
    assert (marks[1]["name"], marks[1]["given"]) == ("intercept", "-96.49")
    assert marks[1]["expected"] == pytest.approx(-96.25140018)  # From R.
    assert "rounded" in marks[1]["explanation"]


@pytest.mark.parametrize(
    "problem",
    [
        ["--xs", "1 2 3", "--ys", "2 4 7"],
        ["-", "-x", "b", "-y", "a"],
        ["--given", "sxx=2", "--given", "sxy=5"],
        ["--given", "sxx=2 sxy=5"],
        ["--line", "2y - 5x = 1"],
        ["--given", "n=2 sum_x=3 sum_y=6 sum_xx=5 sum_xy=10", "--add", "3,7"],
    ],
)
def test_each_way_to_give_the_problem(command, problem):
    result = command("mark", *problem, "slope=2,50", "--format", "json", stdin="a,b\n2,1\n4,2\n7,3")
    assert answers(result)[0]["correct"]


def test_options_are_typed_as_for_fit(command):
    problem = "--xs", "1 2 3 4 5", "--ys", "2 5 4 9 10", "--null-slope", "1,5", "--scale-x", "0,5"
    typed = "t=1.118", "p>0.05", "slope_y_on_u=1.00"  # t is 0.5 over an SE of √0.2.
    assert "3 of 3 right" in command("mark", *problem, *typed).out


def test_a_file_with_an_equals_sign_in_its_name(command, tmp_path):
    (path := tmp_path / "year=2025.csv").write_text("x,y\n1,2\n2,4\n3,7\n")
    assert "1 of 1 right" in command("mark", path, "slope=5/2").out
    assert command("mark", path, "slope=1", "-o", path, "--format", "text").code == 2


def test_answers_as_a_shell_cuts_them_up(command, examples):
    typed = ["y", "=", "0.72", "+", "1.33x,", "R²", "=", "98.6%", "p < 0.001"]
    assert "4 of 4 right" in command("mark", examples / "five_points.csv", *typed).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["slope=1"], "one problem"),
        (["FILE"], "no answers"),
        (["FILE", "slope", "1"], "not NAME=ANSWER"),
        (["FILE", "slope=1", "slope=2"], "twice"),
        (["FILE", "slope=steep"], "not a number"),
        (["FILE", "slope=1", "--given", "n=3"], "one problem"),
        (["FILE", "slope=1", "--add", "1,2"], "does not go with"),
        (["slope=1", "--given", "n=3", "--sheet", "2"], "does not go with"),
    ],
)
def test_bad_input(command, examples, arguments, message):
    result = command("mark", *(examples / "beer.csv" if a == "FILE" else a for a in arguments))
    assert (result.code, result.out) == (2, "")
    assert message in result.err
