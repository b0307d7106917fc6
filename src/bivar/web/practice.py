"""The Practice page's requests. A problem is made afresh from its kind and seed each time."""

from itertools import dropwhile

from fastapi import APIRouter
from pydantic import BaseModel, Field

from bivar.api.practice import Problem, problem
from bivar.show.blocks import Heading
from bivar.show.numbers import DEFAULT_DIGITS
from bivar.show.renderers.html import inline
from bivar.web.marking import Answers, Mark, marks
from bivar.web.views import Form, Seed, Short, View, view

router = APIRouter(prefix="/api/practice", tags=["Practice"])


class Choice(Form):
    kind: Short = "pairs"
    seed: Seed = 1

    @property
    def problem(self) -> Problem:
        """The one problem that these stand for."""
        return problem(self.kind, self.seed)


class Attempt(Choice):
    answers: Answers


class Asked(BaseModel):
    name: str = Field(description="Empty for a question that is answered on paper.")
    html: str
    choices: list[str] = Field(description="Empty where the answer is a number.")


class Posed(View):
    questions: list[Asked]


@router.post("/problem")
def posed(choice: Choice) -> Posed:
    """A problem and its questions."""
    one = choice.problem
    questions = [
        Asked(
            name=asked.name, html=inline(asked.prompt, DEFAULT_DIGITS), choices=list(asked.choices)
        )
        for asked in one.questions
    ]
    return Posed(**dict(view({"statement": one.statement}, one.title)), questions=questions)


@router.post("/mark")
def marked(attempt: Attempt) -> list[Mark]:
    """A mark for each answer that is not blank."""
    return marks(attempt.answers, attempt.problem.mark)


@router.post("/key")
def key(choice: Choice) -> View:
    """The answers and the working."""
    _, *untitled = choice.problem.key().blocks
    # The statement, which comes before the next heading, is on the page already.
    return view({"key": list(dropwhile(lambda block: not isinstance(block, Heading), untitled))})
