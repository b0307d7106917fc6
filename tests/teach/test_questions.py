"""Exam questions, typed as they are printed."""

import json
import random
import re
import tomllib
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import get_args

import pytest

import bivar
from bivar.core.inference import Inference
from bivar.teach.algebra.model import Model
from bivar.teach.algebra.relations import relations
from bivar.teach.working.courses import CourseName, load_courses
from tests.teach.calculator import check_steps

QUESTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text())["questions"]


def look_up(solution, name):
    values = solution.to_dict()
    if place := re.fullmatch(r"([xy])\((.*)\)", name):
        rows = values["predictions" if place[1] == "y" else "predictions_x"]
        (row,) = (one for one in rows if one["x" if place[1] == "y" else "y"] == float(place[2]))
        return row[place[1]]
    if name in ("residual", "observed"):
        return values["residuals"][0][name]
    if name == "change_y":
        return values["changes"][0][name]
    return solution.unknowns[name] if name in solution.unknowns else getattr(solution, name)


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question["text"][:50])
def test_a_question_comes_out_first_time(question):
    expected = dict(question)
    options = {name: expected.pop(name, None) for name in ("course", "find")}
    solution = bivar.solve(expected.pop("text"), **options)
    answers = solution.summary().text(width=1000)
    assert expected.pop("says", "Answers") in answers
    shown = [float(one) for one in re.findall(r"\d+\.?\d*(?:e-?\d+)?", answers.replace(",", ""))]
    signed = re.findall(r"-?\d+\.?\d*", re.sub(r"[-−] ?", "-", answers.partition("Read as")[0]))
    for value in expected.pop("shows", ()):
        assert pytest.approx(value, rel=7e-4) in [float(one) for one in signed]
    for name, value in expected.items():
        places = Decimal(str(value)).as_tuple().exponent if isinstance(value, float) else -9
        found = look_up(solution, name)
        assert found == pytest.approx(float(Fraction(str(value))), abs=0.51 * 10**places), name
        is_shown = pytest.approx(abs(found), rel=1e-3) in shown
        assert is_shown or not solution.solved.question.asked, f"{name} is not among the answers"
    assert "Still open" not in answers or not solution.solved.question.asked
    check_steps(solution.steps().blocks)
    json.dumps(solution.to_dict(), allow_nan=False)


FIVE = "n=5 Σx=15 Σy=25 Σx²=55 Σy²=135 Σxy=83"


def working(*text, **options):
    return bivar.solve(*text, **options).steps().text(width=500)


@pytest.mark.parametrize(("text", "find"), [("", "r"), (" r=?", None), (". Find the PMCC.", None)])
def test_only_the_steps_that_lead_to_what_is_asked_are_shown(text, find):
    solution = bivar.solve("Stt = 50, Sww = 72 and Stw = 54" + text, find=find)
    assert solution.asked == ["r"]
    assert check_steps(solution.steps().blocks) == 1
    assert "r = Stw / √(Stt × Sww) = 54 / √(50 × 72) = 0.9" in solution.steps().text()
    assert solution.slope == 1.08


def test_the_usual_answers_have_intervals_and_all_has_the_rest():
    usual, everything = str(bivar.solve(FIVE)), str(bivar.solve(FIVE, find="all"))
    assert "the slope is from -0.3024 to 1.902" in usual
    assert [name in usual for name in ("angle", "var_sum")] == [False, False]
    assert [name in everything for name in ("angle", "var_sum")] == [True, True]


@pytest.mark.parametrize(
    ("course", "find", "shown"),
    [
        ("india", "slope", "b = (n × Σxy - Σx × Σy) / (n × Σx² - (Σx)²)"),
        ("india", "var_x", "dividing by n:"),
        ("pakistan", "SSE", "SSE = Σy² - a × Σy - b × Σxy = 135 - 2.6 × 25 - 0.8 × 83 = 3.6"),
        ("pakistan", "line", "15a + 55b = 83"),
        ("a-level", "SSE", "SSE = Syy - Sxy² / Sxx"),
        ("ib", "line", "ŷ = 0.8x + 2.6"),
        ("ap", "r", "strong positive"),
        (None, "r", "high positive"),
    ],
)
def test_a_course_works_it_as_its_books_do(course, find, shown):
    assert shown in working(FIVE, course=course, find=find)


def test_every_course_names_relations_that_exist_and_gives_the_same_line():
    assert {*load_courses()} == {*get_args(CourseName)}
    known = {one.name for one in relations(Model(Inference()))}
    for name, course in load_courses().items():
        assert {*course.formulas} <= known
        assert bivar.solve(FIVE, course=name).exact["intercept"] == Fraction(13, 5)


def test_two_lines_are_solved_together():
    shown = working("8x - 10y + 66 = 0, 40x - 18y = 214", find="means")
    assert "take (2) less 5 × (1)" in shown
    assert "ȳ = 544 / 32 = 17" in shown


def test_a_coding_has_no_empty_steps():
    shown = working("u = x - 5, n = 4, Σu = 2, Σy = 9, Σu² = 9, Σy² = 30, Σuy = 11", find="all")
    assert not re.search(r"h ×|k ×|\|h\||/ k|\|1\||ȳ = ȳ =", shown)


def test_it_says_how_each_given_was_read_and_what_was_not():
    solution = bivar.solve("For 12 towns the variance of x is 9. In 1990 r was 0.5.")
    assert [note.message for note in solution.notes] == [
        "“the variance of x is 9” is read as: var_x = 9.",
        "“r was 0.5” is read as: r = 0.5.",
        "“for 12 towns” is read as: n = 12.",
    ]
    assert [(note.code, "1990" in note.message) for note in solution.warnings] == [
        ("unread_numbers", True)
    ]


def test_options_override_the_text_and_take_typed_numbers():
    solution = bivar.solve("r = 0.55, n = 12, one tail at 5%", alpha=0.01, alternative="two-sided")
    assert solution.critical_r == pytest.approx(0.7079, abs=1e-4)
    line = "yield = 2 + 3 rainfall"
    assert [one.y for one in bivar.solve(line, predict=["rainfall=2", "1,5"]).predictions] == [
        8,
        6.5,
    ]
    assert bivar.solve(line, mean_x=4).mean_y == 14


def test_a_null_slope_makes_the_test_the_slopes():
    assert "H₀: β = 1" in working(FIVE, find=["r", "test"], null_slope=1)


def test_bare_lists_are_x_and_then_y():
    assert bivar.solve("1 2 3 4\n5 7 8 12").slope == 2.2


def test_a_third_letter_is_an_unknown_and_says_so():
    assert [note.code for note in bivar.solve("y = 2 + 3x + 4z").warnings] == ["open_unknown"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (FIVE, {"find": "slop"}, "Did you mean 'slope'"),
        (FIVE, {"find": "rr"}, "Name one such as"),
        (FIVE, {"course": "gcse"}, "must be one of a-level"),
        (FIVE, {"null_r": 1}, "between −1 and 1"),
        ("u = x - 5, v = y - 1, y = w - 50, Σuv = 3", {}, "itself a code|two variables"),
        ("x: 1 2 3; y: 4 5 6 7", {}, "differ in length"),
        ("y = 3e^(2x)", {}, "out of place"),
        ("mean x = 3, mean y = 4, foo(x, y) = 2", {}, "not a quantity"),
        ("Fit y = ab^x to x: 1 2 3; y: 4 0 6", {}, "above 0"),
        ("One: A B C D; two: A B B D", {}, "each item once"),
        ("r12 = 0.9, r13 = 0.9, r23 = -0.9", {}, "impossible"),
        ("u = x - 5, Σ(x - 6) = 3", {}, "coded in two ways"),
        pytest.param("find r " * 800, {}, "over 5,000 characters", id="long"),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(bivar.BivarError, match=message):
        bivar.solve(text, **options)


@pytest.mark.parametrize("seed", range(60))
def test_a_garbled_question_is_answered_or_refused(seed):
    draw = random.Random(seed)
    first, second = (one["text"].split(" ") for one in draw.sample(QUESTIONS, 2))
    cut = draw.randint(1, 20)
    text = " ".join(first[:cut] + second[-cut:])
    with suppress(bivar.BivarError):
        solution = bivar.solve(text)
        assert "Answers" in solution.summary().text()
        assert "Given" in solution.steps().html()


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("y = 3 + 2x, where x is cost in hundreds of dollars. Predict y when x = 500.", "units"),
        ("y = 2 + 0.5x. One with a score of 9 studied 10 hours. Find the residual.", "assumed_x"),
        ("x̄ = 5, ȳ = 10, and the slope is 2 less than the intercept.", "unread_numbers"),
        ("The coefficient of variation of x is 20%, r = 0.5.", "unread_numbers"),
    ],
)
def test_a_doubtful_number_is_never_used_in_silence(text, code):
    assert code in [note.code for note in bivar.solve(text).warnings]


def test_a_line_through_the_origin_is_not_answered_with_an_intercept():
    with pytest.raises(bivar.BivarError, match="through_origin"):
        bivar.solve("x: 1 2 3 4; y: 2 4 5 4. Find the regression line through the origin.")


@pytest.mark.parametrize("name", ["age", "area", "time"])
def test_a_name_may_begin_as_a_linking_word_does(name):
    text = f"The line is y = 2 + 3x, where x is {name} and y is income. Interpret the slope."
    assert f"each extra unit of {name}," in str(bivar.solve(text))
