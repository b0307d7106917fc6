import base64
import io
import json
import re
import shlex
from datetime import date

import openpyxl
import polars as pl
import pytest

from bivar.web.examples import examples as picker
from bivar.web.sections import SECTIONS

HEIGHTS = {"text": picker()["height_weight"]["text"]}


def upload(content, name="data.csv"):
    return {"file": base64.b64encode(content).decode(), "file_name": name}


def as_grid(table):
    """What the page sends after it has read a table."""
    columns = dict(zip(table["names"], table["cells"], strict=True))
    data = {"columns": columns, "rows": table["rows"], "row_word": table["row_word"]}
    return {"data": data, "x": table["x"], "y": table["y"]}


def html_of(view):
    return "".join(part["html"] for parts in view["panels"].values() for part in parts)


def test_the_picker_has_every_example_unchanged_and_labels_its_own(examples):
    files = {file.stem: file.read_text() for file in examples.glob("*.csv")}
    for name, example in picker().items():
        if name in files:
            assert example["text"] == files[name]
        else:
            assert "simulated" in example["title"]


def test_the_fit_and_a_prediction_match_r(ask):
    values = ask("analyse/fit", data=HEIGHTS, predict="163, 200")["values"]
    assert (values["slope"], values["p_value"]) == pytest.approx((0.9485094851, 0.01143801526))
    inside, outside = values["predictions"]
    assert inside["prediction_interval"] == pytest.approx([42.74483968, 73.9664521])
    assert (inside["extrapolated"], outside["extrapolated"]) == (False, True)


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (
        ["Title"],
        [],
        ["day", "size"],
        *([date(2025, 1, d), d * d / 8] for d in (1, 2, 5)),
    ):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def parquet():
    saved = io.BytesIO()
    pl.DataFrame({"a": [1.125, 2.25, None, 4.5], "b": [1, 5, 2, 7]}).write_parquet(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        b"x;y\n1,234;2,5\n2,468;3,5\n3,111;9,25\n",
        b"x;y\n1.234;2,5\n2.468;3,5\n3.111;9,25\n",
        b'cost,n\n"$1,131",2\n"$2,500",NA\n$900,7\n$950,9\n',
        "# note\nµg\t°C\n1\t2\n2\t5\n4\t5\n".encode("utf-16"),
        workbook(),
        parquet(),
    ],
    ids=["commas", "thousands", "money", "utf-16", "xlsx", "parquet"],
)
def test_a_file_gives_the_same_fit_once_it_is_a_grid(ask, content):
    whole = ask("analyse/fit", data=upload(content))["values"]
    grid = ask("analyse/fit", **as_grid(ask("read", **upload(content))))["values"]
    assert grid | {"read_as": 0} == whole | {"read_as": 0}


def test_a_long_table_stays_in_its_file(ask):
    file = upload(b"a,b\n" + b"".join(b"%d,%d\n" % (i, 3 * i + i % 2) for i in range(6000)))
    table = ask("read", **file)
    assert (table["count"], table["cells"]) == (6000, None)
    assert ask("analyse/fit", data=file)["values"]["slope"] == pytest.approx(3)


@pytest.mark.parametrize(
    ("body", "place"),
    [
        ({"data": {"xs": "1 2 3", "ys": "1 2"}}, {"field": "ys"}),
        ({"data": {"xs": "1 two 3", "ys": "1 2 3"}}, {"field": "xs"}),
        (
            {"data": {"columns": {"x": ["1", "2", "3"], "y": ["1", "oops", "3"]}}},
            {"field": "cells", "position": 1, "column": "y"},
        ),
        ({"data": {"xs": "1 1 1", "ys": "1 2 3"}}, {"field": "data"}),
        ({"data": HEIGHTS, "predict": "tall"}, {"field": "predict"}),
        ({"data": HEIGHTS, "predict": "1 " * 21}, {"field": "predict"}),
        ({"data": HEIGHTS, "null_slope": "?"}, {"field": "null_slope"}),
        ({"data": HEIGHTS, "y_name": "height_cm"}, {"field": "y_name"}),
    ],
)
def test_an_error_names_its_field(ask, body, place):
    assert place.items() <= ask("analyse/fit", 422, **body).items()


@pytest.mark.parametrize(
    ("xs", "ys", "more"),
    [
        ("1 2 3 4 5 6", "2 1 4 3 7 9", {"leave_out": [2], "predict": "9", "everything": True}),
        ("1 2", "3 5", {}),
        ("1 2 3 4", "5 5 5 5", {}),
        ("1 2 3 4", "2 4 6 8", {"through_origin": True, "form": "power"}),
        ("1e150 2e150 4e150 5e150", "1e-150 3e-150 2e-150 7e-150", {}),
        ("2025-01-01; 2025-02-01; 2025-04-01; 2025-05-09", "1 3 2 8", {"predict": "2025-06-01"}),
    ],
)
def test_every_section_answers_or_explains_and_names_stay_text(client, xs, ys, more):
    cells = {"x": xs.replace(";", "").split(), "y": ys.split()}
    cells["<u>g"] = ["<u>a", "b"] * (len(cells["x"]) // 2)
    body = {"data": {"columns": cells}, "x_name": "<u>x", "by": "<u>g", **more}
    assert "&lt;u&gt;x" in client.post("/api/analyse/fit", json=body).json()["headline"]
    for section in ("fit", *SECTIONS):
        reply = client.post(f"/api/analyse/{section}", json=body)
        assert "<u>" not in html_of(reply.json()) if reply.is_success else reply.json()["error"]


def test_groups_leave_out_the_same_rows(ask):
    data = {"text": picker()["tutoring"]["text"]}
    text = html_of(ask("analyse/groups", data=data, by="starting_level", leave_out=[2, 30]))
    assert "Simpson" in text
    assert "34 pairs" in text
    assert "Left out by choice: line" in text


def test_downloads(client):
    def download(name):
        reply = client.post(f"/api/download/{name}", json={"data": HEIGHTS, "leave_out": [4]})
        assert name in reply.headers["content-disposition"]
        return reply.content

    for name in ("report.html", "report.md"):
        assert b"line 4 (172, 75.75)" in download(name)
    assert b"Left out by choice" in download("report.tex")
    assert b"Left out" in download("figure.svg")
    assert download("figure.png").startswith(b"\x89PNG")
    residuals = pl.read_csv(download("residuals.csv"))
    assert 4 not in residuals["row"]
    assert residuals["residual"].sum() == pytest.approx(0, abs=1e-12)
    timed = {"data": {"xs": "1 2 3", "ys": "1:30:00 2:00:00 2:45:00"}}
    assert "PT1H30M" in client.post("/api/download/residuals.csv", json=timed).text


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize(
    ("text", "predict"),
    [
        ("it's $x;-y;w\n1,5;2;1\n2;NA;1\n3;5,25;2\n4;4;1\n7;-9;3\n8;1;1\n", "-2,5"),
        ("day,7,w\n2025-01-01,2,1\n2025-01-04,3,1\n2025-02-01,9,2\n2025-03-01,8,1\n", "2025-04-01"),
    ],
    ids=["numbers", "dates"],
)  # fmt: skip
def test_copied_code_reproduces_the_view(
    ask, command, capsys, tmp_path, monkeypatch, text, predict, edited
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bivar.Chart.save", lambda chart, path: None)
    (tmp_path / "my data.csv").write_text(text)
    question = as_grid(table := ask("read", **upload(text.encode(), "my data.csv"), header=1))
    question["data"] |= {"header": 1, "file_name": None if edited else "my data.csv"}
    question |= {"weights": "w", "leave_out": table["rows"][-1:], "level": 0.9}
    question |= {"null_slope": "-0.5", "alternative": "less", "predict": predict}
    if ";" in text:
        question["data"]["decimal"], question["null_slope"] = ",", "-0,5"
    shown = ask("analyse/fit", **question)["values"]
    keys = ("n", "slope", "p_value", "slope_interval")

    exec(ask("copy/python", **question)["text"], script := {})
    capsys.readouterr()
    start, _, rest = ask("copy/command", **question)["text"].partition(" <<'END'\n")
    result = command(*shlex.split(start)[1:], "--format", "json", stdin=rest.removesuffix("END"))
    assert result.code == 0, result.err
    assert json.loads(result.out)["predictions"] == shown["predictions"]
    for values in (script["fit"].to_dict(), json.loads(result.out)):
        assert [values[key] for key in keys] == [pytest.approx(shown[key]) for key in keys]


def test_the_solver_answers_and_blames_a_field(ask):
    lines = "8x - 10y + 66 = 0\n40x - 18y = 214"
    values = ask("solve", line=lines, givens={"var_x": "9"})["values"]
    assert (values["r"], values["sd_y"]) == pytest.approx((0.6, 4))
    assert ask("solve", 422, givens={"n": "5", "sum_x": "lots"})["field"] == "sum_x"
    assert ask("solve", 422, line="y = x^2")["field"] == "line"
    assert ask("solve", 422, givens={"n": "5"}, replace="1,2")["field"] == "replace"
    assert ask("solve", 422, givens={"carry": "1"})["field"] == "givens"
    assert ask("solve", 422, text="n = 5, Σx = lots")["field"] == "text"


def test_the_solver_reads_a_book_where_sigma_divides_by_n(ask):
    book = {"text": "n = 10, σx = 2", "givens": {"sxy": "20"}}
    assert ask("solve", **book)["values"]["slope"] == 20 / (10 * 4)
    assert ask("solve", **book, divisor="n-1")["values"]["slope"] == 20 / (9 * 4)


@pytest.mark.parametrize("file", ["t.csv", None])
@pytest.mark.parametrize(("leave_out", "form"), [([], None), ([2, 30], "power")])
def test_copied_code_and_the_report_give_the_open_sections(
    ask, client, command, capsys, tmp_path, monkeypatch, file, leave_out, form
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bivar.Chart.save", lambda chart, path: None)
    (tmp_path / "t.csv").write_text(text := picker()["tutoring"]["text"])
    question = as_grid(ask("read", text=text)) | {"by": "starting_level", "form": form}
    question["data"]["file_name"] = file
    question |= {"leave_out": leave_out, "open": list(SECTIONS), "predict": "5", "series": True}
    question |= {"notation": "b+mx", "alternative": "less", "level": 0.9}

    exec(ask("copy/python", **question)["text"], {})
    outputs = [capsys.readouterr().out, ""]
    for run in re.split(r"\n(?=bivar fit )", ask("copy/command", **question)["text"]):
        start, _, rest = run.partition(" <<'END'\n")
        result = command(*shlex.split(start)[1:], stdin=rest.removesuffix("END"))
        assert result.code == 0, result.err
        outputs[1] += result.out
    outputs.append(client.post("/api/download/report.md", json=question).text)
    for section in ("checks", "forms", "groups", "x_on_y"):
        shown = re.findall(r"\d+\.\d{3,}", html_of(ask(f"analyse/{section}", **question)))
        assert shown
        assert [[one for one in shown if one not in output] for output in outputs] == [[]] * 3


@pytest.mark.parametrize(
    ("text", "control", "option"),
    [
        ("a\tb\n1\t2\n2\tgone\n3\t5\n4\t7", "Missing markers", "missing"),
        ("a\tb\n03/01/2024\t2\n04/01/2024\t3\n05/02/2024\t5", "Order of dates", "day_first"),
        ("a\tb\n1,000\t2\n2,000\t3\n3,000\t5", "Reading options", "decimal"),
    ],
)
def test_advice_names_controls_and_not_flags(ask, text, control, option):
    refusal = ask("analyse/fit", 422, data={"text": text})
    assert (control in refusal["error"], refusal["option"]) == (True, option)
    assert "--" not in refusal["error"]


def test_checks_name_controls_and_leave_a_users_flag_alone(ask):
    data = {"xs": " ".join(map(str, range(30))), "ys": " ".join(str(x * x) for x in range(30))}
    text = html_of(ask("analyse/checks", data=data, x_name="--by"))
    assert "under Other forms" in text
    assert set(re.findall(r"--\w+", text)) == {"--by"}


def test_typed_fractions_and_commas(ask):
    table = ask("read", xs="1/2 1 3/2 2", ys="1 2 2 5")
    assert ask("analyse/fit", **as_grid(table))["values"]["slope"] == 2.4
    assert ask("read", xs="1/3 1", ys="1 2")["cells"][0] == ["0." + "3" * 17, "1"]

    def places(data, predict):
        values = ask("analyse/fit", data=data, predict=predict)["values"]
        return [one["x"] for one in values["predictions"]]

    assert places({"xs": "1,5; 2; 3", "ys": "1 2 4"}, "2,5") == [2.5]
    assert places(HEIGHTS, "2,5") == [2, 5]
    assert places(HEIGHTS, "150, 160") == [150, 160]
    assert "one value or several" in ask("analyse/fit", 422, data=HEIGHTS, predict="1,000")["error"]
