"""The Analyse page's requests."""

from enum import StrEnum
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import BaseModel

from bivar.api.mark import mark
from bivar.show import apa
from bivar.show.document import FORMAT_OF
from bivar.show.renderers.text import plain_text
from bivar.web import limits, reproduce
from bivar.web.data import Data
from bivar.web.grid import Grid, grid_of
from bivar.web.marking import Answers, Mark, marks
from bivar.web.question import Question
from bivar.web.sections import SECTIONS, overview, report
from bivar.web.turns import in_turn
from bivar.web.views import View, view

router = APIRouter(prefix="/api", tags=["Analyse"], max_body_size=limits.DATA_REQUEST_BYTES)

Section = StrEnum("Section", list(SECTIONS))  # type: ignore[misc]
FileName = Literal[
    "report.html", "report.md", "report.tex", "figure.png", "figure.svg", "figure.pdf",
    "residuals.csv",
]  # fmt: skip


class AnsweredQuestion(Question):
    answers: Answers


class Copied(BaseModel):
    text: str


@router.post("/read")
async def read(data: Data) -> Grid:
    """The columns of a file, of pasted text or of two lists."""
    return await in_turn(data.is_small, lambda: grid_of(data))


@router.post("/analyse/fit")
async def fit(question: Question) -> View:
    """The line and its plot. `values` are those of `bivar fit --format json`."""
    return await in_turn(question.data.is_small, lambda: overview(question))


@router.post("/analyse/{section}")
async def section(section: Section, question: Question) -> View:
    """One more part of the analysis."""

    def work() -> View:
        return view({section: SECTIONS[section](question)}, digits=question.digits)

    return await in_turn(question.data.is_small, work)


@router.post("/mark/data")
def marked(question: AnsweredQuestion) -> list[Mark]:
    """A student's answers for a data set, marked."""
    fit = question.fit
    return marks(question.answers, lambda typed: mark(typed, fit, notation=question.notation))


@router.post("/copy/{kind}")
def copy(kind: Literal["apa", "python", "command"], question: Question) -> Copied:
    """The result as a sentence, or as the code that gives it."""
    if kind == "apa":
        return Copied(text=plain_text(apa.sentence(question.fit)))
    return Copied(text=getattr(reproduce, kind)(question))


@router.post("/download/{name}", response_class=Response)
def download(name: FileName, question: Question) -> Response:
    """The report, the figure or the residuals, as a file."""
    kind, extension = name.split(".")
    content: str | bytes
    if kind == "figure":
        content = question.chart.render(extension)
    elif kind == "report":
        content = report(question).render(FORMAT_OF[f".{extension}"])
    else:
        import polars.selectors as cs

        table = question.fit.residuals().with_columns(cs.duration().dt.to_string("iso"))
        content = table.fill_nan(None).write_csv()
    attached = {"Content-Disposition": f'attachment; filename="bivar-{name}"'}
    return Response(content, media_type="application/octet-stream", headers=attached)
