import csv
import hashlib
import io
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

import bivar
from bivar.api.teaching.practice import KINDS, problem

RELEASED = Path(__file__).parents[1] / "teach" / "practice" / "released"
AWKWARD = ["../../up", "<script>x</script>", "=1+1", r"\input{x} & 50%", "[a](b) *c*", "李明"]


def sheets(**options):
    made = bivar.practice(**options)
    return {one.student: [each.key().text() for each in one.problems] for one in made.students}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_adding_a_student_changes_no_other_sheet():
    few = sheets(roster=["Ana", "Ben"], kind=["pairs", "lines"], seed=7)
    more = sheets(roster=["Cy", "Ben", "Al", "Ana", "Ana (2)"], kind=["pairs", "lines"], seed=7)
    assert few.items() <= more.items()
    assert sheets(count=2).items() <= sheets(count=3).items()
    assert more["Ana (2)"] != more["Ana"]
    assert sheets(roster=["Ana"], seed=8)["Ana"][0] != few["Ana"][0]
    assert problem("pairs", "7", vary=True, student=" ANA").key().text() == few["Ana"][0]


def test_a_namesake_or_a_new_first_row_changes_no_other_sheet():
    def pages(*rows):
        made = bivar.practice(roster="\n".join(["Name,ID", *rows]).encode())
        return {page.strip() for page in made.sheets().markdown().split("\n---\n")}

    assert pages("Ana Li,2041", "Ben,2042") < pages("Ana Li,1999", "Ana Li,2041", "Ben,2042")
    assert (
        pages("Ana Li,7") < pages("Ana Li,2", "Ana Li,7") < pages("Ana Li,", "Ana Li,7", "Ana Li,2")
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"1,Ana Li\n2,Ben", b"1,Al\n2,Ana Li\n3,Ben"),
        (b"No.,Name\n1,Ben", b"No.,Name\n1,Al\n2,Ben"),
        (b"Roll No,Name,Email\n1,Ben,b@x.org", b"Roll No,Name,Email\n1,Al,a@x.org\n2,Ben,b@x.org"),
    ],
)
def test_a_list_that_is_numbered_afresh_keeps_its_sheets(before, after):
    assert sheets(roster=before).items() < sheets(roster=after).items()


def test_a_sheet_outlasts_the_loss_of_its_ids_zeros():
    assert sheets(roster=b"Name,ID\nAna,002041") == sheets(roster=b"Name,ID\nAna,2041")


def test_students_who_draw_the_same_numbers_keep_them_and_are_named():
    data = {"x": [1, 2, 3, 4, 5], "y": [2, 5, 4, 9, 10]}  # There are five ways to leave out a row.
    names = list("ABCDEFG")
    made = bivar.practice(roster=names, data=data)
    assert [note.code for note in made.notes] == ["same_sheet"]
    assert sheets(roster=names, data=data) == sheets(roster=names[::-1], data=data)


def test_conclusions_vary_across_a_class():
    rows = list(csv.DictReader(io.StringIO(bivar.practice(count=40, seed=1).grid())))
    assert 12 <= [row["(k) significant"] for row in rows].count("yes") <= 28
    assert len({row["(f) strength"] for row in rows}) == 8
    assert {len(row["numbers"].split("&")[2].split("+")) for row in rows} == {8}


def test_a_seed_keeps_its_numbers():
    """A teacher may come back for a lost key after an upgrade. Change this only knowingly."""
    grid = bivar.practice(count=3, kind="all", seed=7).grid()
    assert hashlib.sha256(grid.encode()).hexdigest()[:16] == "6cb1993ffc860001"


def test_the_released_sheets_can_be_made_again():
    with (RELEASED / "answers.csv").open(encoding="utf-8-sig") as file:
        released = list(csv.DictReader(file))
    roster = ["Ana Li", "Ben Roy", "Zoë Núñez", "Ana Li (2)", "=Cy"]
    made = bivar.practice(roster=roster, kind=list(KINDS)[:6], seed=7, vary=False)
    for old, new in zip(released, csv.DictReader(io.StringIO(made.grid())), strict=True):
        assert old.items() <= new.items()


def test_a_problem_shows_only_its_public_names():
    public = {name for name in dir(problem()) if not name.startswith("_")}
    assert public == {
        "title", "kind", "statement", "questions", "numbers", "parts", "sheet", "key", "mark",
        "summary",
    }  # fmt: skip


def test_chosen_parts():
    made = bivar.practice(count=1, kind=["pairs", "ranks"], parts="slope, r, spearman")
    assert "student,problem 1,1(a) slope,1(b) r,problem 2,2(a) spearman,version" in made.grid()
    assert "Total marks: 3." in made.sheets().text()
    assert "<svg" not in made.sheets().html()


def test_the_teachers_data():
    data = {"dose": [one / 4 for one in range(15)], "rise": [one**1.5 // 1 for one in range(15)]}
    made = bivar.practice(count=3, kind="all", data=data, size=9)
    rows = set(zip(*data.values(), strict=True))
    assert "simulated" not in made.sheets().text()
    for sheet in made.students:
        assert [one.kind for one in sheet.problems] == [
            "pairs",
            "sums",
            "ranks",
            "residuals",
            "output",
        ]
        first = sheet.problems[0]
        xs, ys = (list(map(float, first.numbers[role])) for role in "xy")
        assert len(rows.intersection(zip(xs, ys, strict=True))) == 9
        assert first.mark({"slope": f"{statistics.linear_regression(xs, ys).slope:.5f}"}).score == 1


@pytest.mark.parametrize("kind", KINDS)
def test_the_teachers_setting(tmp_path, kind):
    (path := tmp_path / "spring.toml").write_text(
        'title = "A spring"\ncases = "loads"\nrising = false\n'
        'x = { name = "load", unit = "kg", low = 0.5, high = 2.5 }\n'
        'y = { name = "height", unit = "m", low = 0, high = 1 }\n'
    )
    made = bivar.practice(count=2, kind=kind, setting=path)
    assert "height y (m)" in made.keys().text(width=1000)
    assert all(one.score == one.out_of for one in bivar.grade(made, made.grid().encode()))


def test_a_file_for_each_student(tmp_path):
    names = [*AWKWARD, "Con", "a b", "A-B"]
    bivar.practice(roster=names).save(tmp_path, "markdown", separate=True)
    files = contents(tmp_path)
    pages = [text.decode() for name, text in files.items() if name.startswith("sheets/sheet-")]
    assert len({name.casefold() for name in files}) == len(files)
    assert [page.count("# Regression practice") for page in pages] == [1] * len(names)
    assert {"sheets/sheet-up.md", "keys/key-李明.md", "keys/figures/keys-1.svg"} <= files.keys()
    assert b"(figures/keys-1.svg)" in files["keys/key-up.md"]


@pytest.mark.slow
def test_the_same_bytes_in_another_process(tmp_path):
    bivar.practice(count=2, kind="all", seed=7).save(tmp_path / "here", "latex")
    arguments = [
        "practice",
        "--count",
        "2",
        "--kind",
        "all",
        "--seed",
        "7",
        "--format",
        "latex",
        "--out",
        "there",
    ]
    environment = os.environ | {"PYTHON6cb1993ffc860001SEED": "123"}
    subprocess.run([sys.executable, "-m", "bivar", *arguments], cwd=tmp_path, env=environment)
    assert contents(tmp_path / "here") == contents(tmp_path / "there")


def test_the_grid_has_a_row_for_each_student():
    made = bivar.practice(roster=AWKWARD, kind=["sums", "lines"])
    rows = list(csv.DictReader(io.StringIO(made.grid())))
    assert [row["student"] for row in rows] == [one.replace("=", "'=") for one in AWKWARD]
    for row, sheet in zip(rows, made.students, strict=True):
        marks = sheet.problems[0].mark({"slope": row["1(c) slope"]})
        assert marks.score + sheet.problems[1].mark({"r": row["2(d) r"]}).score == 2


def test_names_stay_text(tmp_path):
    made = bivar.practice(roster=AWKWARD, title="<b>Quiz</b>")
    made.save(tmp_path)
    assert contents(tmp_path).keys() == {"sheets.html", "keys.html", "answers.csv"}
    for name in ("sheets.html", "keys.html"):
        page = (tmp_path / name).read_text("utf-8")
        assert "<script" not in page
        assert "<b>" not in page
        assert page.count('<hr class="page-break">') == len(AWKWARD) - 1
        assert page.count("<svg") == len(AWKWARD)
    made.save(tmp_path / "md", "markdown")
    text = (tmp_path / "md" / "keys.md").read_text("utf-8")
    assert r"\[a\](b) \*c\*" in text
    assert "(figures/keys-6.svg)" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_for_every_kind(tmp_path):
    bivar.practice(roster=[" ".join(AWKWARD)], kind="all").save(tmp_path, "latex", working=True)
    for name in ("sheets", "keys"):
        command = ["pdflatex", "-interaction=nonstopmode", name]
        assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize("name", ["answers.csv", "keys.md", "figures/keys-1.svg"])
def test_nothing_is_written_if_a_target_exists(tmp_path, name):
    (tmp_path / "figures").mkdir()
    (tmp_path / name).write_text("mine")
    made = bivar.practice(count=1)
    with pytest.raises(bivar.BivarError, match="force=True"):
        made.save(tmp_path, "markdown")
    assert contents(tmp_path) == {name: b"mine"}
    made.save(tmp_path, "markdown", force=True)
    assert contents(tmp_path)[name] != b"mine"


def test_a_failed_write_leaves_nothing(tmp_path, monkeypatch):
    made, real = bivar.practice(count=1), Path.write_bytes

    def fill_the_disk(path, content):
        if path.suffix == ".csv":
            raise OSError(28, "No space left on device")
        return real(path, content)

    (tmp_path / "sheets.html").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    for folder in (tmp_path, tmp_path / "new" / "deep"):
        with pytest.raises(bivar.BivarError, match="No space"):
            made.save(folder, force=True)
    assert [(one.name, one.read_text()) for one in tmp_path.iterdir()] == [("sheets.html", "old")]


def test_the_roster_is_never_overwritten(tmp_path):
    (roster := tmp_path / "answers.csv").write_text("Ana\n")
    with pytest.raises(bivar.BivarError, match="is the input"):
        bivar.practice(roster=roster).save(tmp_path, force=True)
    assert contents(tmp_path) == {"answers.csv": b"Ana\n"}


@pytest.mark.parametrize(
    "options",
    [{"count": None}, {"count": 0}, {"count": 1001}, {"count": 2.5}, {"roster": ["Ana"]},
     {"kind": "pears"}, {"r": 1}, {"r": 0}, {"r": float("nan")}, {"r": "high"}, {"seed": None},
     {"title": ""}, {"column": "Name"}, {"notation": "mx"}, {"course": "gcse"}, {"size": 6},
     {"parts": "sxx"}, {"setting": "Moon"}, {"setting": {"title": "T"}},
     {"setting": "Mayflies", "r": 0.5}, {"x": [1, 2, 3], "y": [1, 3, 2]},
     {"x": [1, 2, 3, 4], "y": [2, 4, 6, 8]},
     {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5], "kind": "lines"}],
)  # fmt: skip
def test_bad_options(options):
    with pytest.raises(bivar.BivarError):
        bivar.practice(**{"count": 1} | options)


def test_sheets_for_nobody_ask_who_they_are_for():
    with pytest.raises(bivar.BivarError, match="Say who the sheets are for"):
        bivar.practice()
