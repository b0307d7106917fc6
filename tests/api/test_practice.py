import csv
import hashlib
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bivar
from bivar.api.practice import KINDS, problem

AWKWARD = ["../../up", "<script>x</script>", "=1+1", r"\input{x} & 50%", "[a](b) *c*", "李明"]


def sheets(**options):
    made = bivar.practice(**options)
    return {one.student: [each.key().text() for each in one.problems] for one in made.students}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_adding_a_student_changes_no_other_sheet():
    few = sheets(roster=["Ana", "Ben"], kind="all", seed=7)
    more = sheets(roster=["Cy", "Ben", "Al", "Ana", "ana"], kind="all", seed=7)
    assert few.items() <= more.items()
    assert sheets(count=2).items() <= sheets(count=3).items()
    assert more["ana (2)"] != more["Ana"]
    assert sheets(roster=["Ana"], seed=8)["Ana"][0] != few["Ana"][0]
    assert problem("pairs", "7", student=" ANA").key().text() == few["Ana"][0]


def test_no_two_sheets_are_alike_even_where_the_draws_are(monkeypatch):
    monkeypatch.setattr("bivar.api.practice.Dice", lambda *_, real=bivar.api.practice.Dice: real(1))
    assert len({one[0] for one in sheets(count=5, kind="summaries").values()}) == 5


def test_a_seed_keeps_its_numbers():
    """A teacher may come back for a lost key after an upgrade. Change this only knowingly."""
    grid = bivar.practice(count=3, kind="all", seed=7).grid()
    assert hashlib.sha256(grid.encode()).hexdigest()[:16] == "371ee0583684d945"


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
    environment = os.environ | {"PYTHONHASHSEED": "123"}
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
    bivar.practice(roster=[" ".join(AWKWARD)], kind=list(KINDS)).save(tmp_path, "latex")
    for name in ("sheets", "keys"):
        command = ["pdflatex", "-interaction=nonstopmode", name]
        assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize("name", ["answers.csv", "keys.md", "figures/keys-1.svg"])
def test_nothing_is_written_if_a_target_exists(tmp_path, name):
    (tmp_path / "figures").mkdir()
    (tmp_path / name).write_text("mine")
    made = bivar.practice(count=1)
    with pytest.raises(bivar.BivarError, match="--force"):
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
     {"title": ""}, {"column": "Name"}, {"notation": "mx"}],
)  # fmt: skip
def test_bad_options(options):
    with pytest.raises(bivar.BivarError):
        bivar.practice(**{"count": 1} | options)
