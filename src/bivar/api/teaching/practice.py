"""`bivar.practice`: a different problem for each student, with its key."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Unpack

from bivar.core.errors import BivarError, quoted, require_choice
from bivar.core.notes import Note, Option
from bivar.inputs.sources import (
    Reading,
    check_reading,
    make_pairs,
    open_optional_table,
    read_options,
)
from bivar.teach.practice.class_set import Format, Practice, Sheet
from bivar.teach.practice.drawing import Pair
from bivar.teach.practice.kinds import KINDS as _KINDS, KindName
from bivar.teach.practice.plan import Plan, take_rows
from bivar.teach.practice.problem import Problem
from bivar.teach.practice.questions import Question
from bivar.teach.practice.roster import read_roster
from bivar.teach.practice.settings import find_setting, list_settings
from bivar.teach.practice.sources import Source, is_source
from bivar.teach.practice.students import LONGEST_NAME, MOST_STUDENTS, Student, enrol
from bivar.teach.working.courses import CourseName, load_courses
from bivar.teach.working.options import Style, as_list

__all__ = [
    "COURSES", "KINDS", "SETTINGS", "TITLE", "Format", "Practice", "Problem", "Question", "Sheet",
    "practice", "problem",
]  # fmt: skip

KINDS = {name: kind.title for name, kind in _KINDS.items()}
COURSES = {name: course.title for name, course in load_courses().items()}
SETTINGS = [setting.title for setting in list_settings()]
TITLE = "Regression practice"


def problem(
    kind: KindName = "pairs",
    seed: int | str = 0,
    *,
    r: float | None = None,
    vary: bool = False,
    student: str = "",
    notation: str | None = None,
    course: CourseName | None = None,
) -> Problem:
    """Return one practice problem. The same arguments always give the same one.

    Parameters
    ----------
    kind, seed, r, vary, notation, course
        As for `bivar.practice`, except that by default r is near 0.85 or −0.85.
    student : str
        Whose sheet it is.

    Returns
    -------
    Problem
        With its `sheet()`, its `key()`, and `mark(answers)`.

    Examples
    --------
    >>> [question.name for question in problem("lines", 7).questions]
    ['y_on_x', 'slope', 'slope_x_on_y', 'r', 'mean_x', 'mean_y', 'sd_y']
    """
    require_choice(Option("kind"), kind, KINDS)
    return Plan(seed, Style.of(notation, course=course), r, vary).make_problem(kind, student)


def practice(
    *,
    count: int | None = None,
    roster: Source | Iterable[str] | None = None,
    column: str | Iterable[str] | None = None,
    kind: KindName | Literal["all"] | Iterable[KindName] = "pairs",
    parts: str | Iterable[str] | None = None,
    seed: int | str = 0,
    r: float | None = None,
    vary: bool = True,
    setting: Source | Mapping[str, Any] | None = None,
    data: Any = None,
    x: Any = None,
    y: Any = None,
    size: int | None = None,
    title: str = TITLE,
    notation: str | None = None,
    course: CourseName | None = None,
    **reading: Unpack[Reading],
) -> Practice:
    """Make a different sheet for each student, with worked keys and an answer grid.

    Parameters
    ----------
    count : int
        So many numbered sheets. Give this or `roster`.
    roster : path or list of str
        The students: a name on each line, CSV or a workbook. IDs and emails are kept.
    column : str or list of str, optional
        The roster's column of names, or several to join.
    kind : str or list of str
        "pairs", "sums", "summaries", "lines", "coding", "corrected", "ranks", "residuals",
        "output" or "trend"; several of them; or "all". A sheet has one problem of each.
    parts : str or list of str, optional
        Ask only these, named as in the answer grid: "slope", "r", "y_inside" and so on.
    seed : int or str
        Another gives other sheets. A student's sheet depends on no other student.
    r : float, optional
        Give everyone a correlation within 0.02 of this.
    vary : bool
        Vary the correlation's strength, and so the conclusions. Otherwise it is near ±0.85.
    setting : str, path or dict, optional
        What the data are about: a title of bivar's own, a TOML file, or the same as a dict.
    data, x, y : optional
        The teacher's own pairs, as for `bivar.fit`. Each student gets `size` of the rows.
    size : int, optional
        8 by default, or fewer where the data are few.
    title : str
        The heading of each sheet.
    notation, course : str, optional
        The line's letters; and the course whose formulas and words the keys use.
    **reading
        How to read a file of `data`, as for `bivar.fit`. Without data, how to read the roster.

    Returns
    -------
    Practice
        Its `save(folder)` writes the files, which `bivar.grade` grades against.

    Examples
    --------
    >>> practice(roster=["Ana", "Ben"], kind="sums", seed=7).grid().splitlines()[0][:37]
    'student,problem,(a) sxx,(b) sxy,(c) s'
    """
    if not isinstance(title, str) or not 0 < len(title.strip()) <= LONGEST_NAME:
        advice = f"give 1 to {LONGEST_NAME} characters of text."
        raise BivarError(Option("title"), f" is {quoted(title)}; {advice}")
    rows: list[Pair] = []
    notes: list[Note] = []
    check_reading(reading)
    chosen = None if setting is None else find_setting(setting)
    if any(one is not None for one in (data, x, y)):
        pairs = make_pairs(x, y, table=open_optional_table(data, **reading))
        (rows, chosen), notes, reading = take_rows(pairs, chosen), pairs.decisions, {}
    style = Style.of(notation, course=course)
    plan = Plan(seed, style, r, vary, chosen, rows, size, _split_names("parts", parts))
    kinds = plan.choose_kinds(_split_names("kind", kind))
    sheets = [
        Sheet(student, plan.make_sheet(kinds, student.identity), numbered=roster is None)
        for student in _list_students(count, roster, column, reading)
    ]
    return Practice(sheets, title.strip(), [*notes, *_note_twins(sheets)])


def _split_names(option: str, wanted: Any) -> list[str]:
    texts = map(str, as_list(option, wanted))
    return [name.strip().lower() for text in texts for name in text.split(",")]


def _list_students(count: Any, roster: Any, column: Any, reading: Reading) -> list[Student]:
    if count is None and roster is None:
        raise BivarError(
            "Say who the sheets are for: ", Option("count"), " or ", Option("roster"), "."
        )
    if count is not None and roster is not None:
        raise BivarError("Give either ", Option("count"), " or ", Option("roster"), ", not both.")
    if is_source(roster):
        return enrol(read_roster(roster, as_list("column", column), read_options(**reading)))
    if column:
        raise BivarError(Option("column"), " picks from a file, given as ", Option("roster"), ".")
    if roster is not None:
        return enrol(roster)
    if type(count) is not int or not 1 <= count <= MOST_STUDENTS:
        advice = f"give a whole number, 1 to {MOST_STUDENTS}."
        raise BivarError(Option("count"), f" is {quoted(count)}; {advice}")
    return [Student(f"Sheet {number}") for number in range(1, count + 1)]


def _note_twins(sheets: Sequence[Sheet]) -> Iterator[Note]:
    """Name those who drew the same sheet. To draw again would make one depend on another."""
    owners = defaultdict(list)
    for sheet in sheets:
        owners[repr([one.numbers for one in sheet.problems])].append(sheet.student)
    twins = [names for names in owners.values() if len(names) > 1]
    if twins:
        groups = "; ".join(" and ".join(names) for names in twins)
        message = (
            f"These students drew the same numbers: {groups}. Seat them apart, or try another "
        )
        yield Note("same_sheet", message, Option("seed"), ".", students=twins)
