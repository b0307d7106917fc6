import pytest

from bivar.api.practice import KINDS


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_posed_marked_and_worked(ask, kind):
    posed = ask("practice/problem", kind=kind, seed=3)
    assert posed == ask("practice/problem", kind=kind, seed=3)
    asked = [question for question in posed["questions"] if question["name"]]
    answers = {one["name"]: one["choices"][0] if one["choices"] else "98765.4" for one in asked}
    marks = {one["name"]: one for one in ask("practice/mark", kind=kind, seed=3, answers=answers)}
    assert marks.keys() == answers.keys()
    assert not any(marks[one["name"]]["correct"] for one in asked if not one["choices"])
    assert "Answers" in ask("practice/key", kind=kind, seed=3)["panels"]["key"][0]["html"]


def test_faults_stand_beside_their_answers(ask):
    assert ask("practice/mark", 422, answers={"slope": " "})["field"] == "answers"
    assert ask("practice/mark", 422, answers={"slope": "1", "r": "big"})["field"] == "answer:r"
    assert "pairs" in ask("practice/problem", 422, kind="essay")["error"]
