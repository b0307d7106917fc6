"""`bivar practice`."""

from pathlib import Path
from typing import Annotated

from bivar.api import practice as api
from bivar.cli import options
from bivar.cli.options import OUTPUT, option
from bivar.show.blocks import Block, Bullets, Sentence
from bivar.show.document import Document
from bivar.show.wording import counted

_STUDENTS, _PROBLEMS = "Students", "Problems"


def practice(
    count: Annotated[int | None, option(_STUDENTS, "Numbered sheets.", metavar="N")] = None,
    roster: Annotated[
        Path | None, option(_STUDENTS, "Names: one a line, a CSV or a workbook.", metavar="FILE")
    ] = None,
    column: Annotated[
        list[str] | None,
        option(_STUDENTS, "The roster's column of names. Repeat it to join two.", metavar="COL"),
    ] = None,
    kind: Annotated[
        list[str] | None,
        option(_PROBLEMS, f"{', '.join(api.KINDS)} or all. Repeatable.", metavar="KIND"),
    ] = None,
    seed: Annotated[
        str, option(_PROBLEMS, "A number or a word. Another gives other sheets.", metavar="SEED")
    ] = "0",
    r: Annotated[
        float | None, option(_PROBLEMS, "The correlation, roughly; else ±0.85.", "--r", metavar="R")
    ] = None,
    title: Annotated[str, option(_PROBLEMS, "Each sheet's heading.", metavar="TEXT")] = api.TITLE,
    notation: options.Notation = None,
    out: Annotated[
        Path, option(OUTPUT, "The folder to write in.", "-o", "--out", metavar="DIR")
    ] = Path("practice"),
    format: Annotated[
        str, option(OUTPUT, "Of the sheets and keys.", metavar="html|latex|markdown")
    ] = "html",
    force: Annotated[bool, option(OUTPUT, "Replace files that exist.", "--force")] = False,
) -> None:
    """Make a different problem sheet for each student, with worked keys and an answer grid."""
    made = api.practice(
        count=count, roster=roster, column=column, kind=kind or "pairs", seed=seed, r=r,
        title=title, notation=notation or "a+bx",
    )  # fmt: skip
    sheets, keys, grid, *figures = made.save(out, format, force=force)
    ends = dict.fromkeys(made.students[at].student for at in (0, -1))
    blocks: list[Block] = [
        Sentence(("Wrote ", counted(len(made.students), "sheet"), f" ({' to '.join(ends)}):")),
        Bullets(
            [
                f"{sheets}, to hand out",
                f"{keys}, the worked keys",
                f"{grid}, the answer grid",
                *(f"{one.parent}, the figures" for one in figures[:1]),
            ]
        ),
    ]
    print(Document(blocks).text())
