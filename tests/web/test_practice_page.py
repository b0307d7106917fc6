import io
import json
import re
import statistics
import zipfile
from pathlib import Path

import pytest

from tests.web.driving import expect, headline, press, settle

RELEASED = Path(__file__).parents[1] / "teach" / "practice" / "released"


def answer(page, name):
    return page.locator(f"[name='answer:{name}']")


def row(page, name):
    return page.locator(f"li:has([name='answer:{name}'])")


def download(page, button):
    with page.expect_download() as started:
        press(page, button)
    return Path(started.value.path()).read_bytes()


def open_file(page, label, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator(f"input[aria-label='{label}']").set_input_files(file)


def test_a_problem_is_marked_and_its_answers_are_never_lost_or_misplaced(visit):
    page = visit("practice")
    x, y = (
        list(map(float, line.locator("th, td").all_text_contents()[1:]))
        for line in page.locator(".statement tr").all()
    )
    wrong = -statistics.linear_regression(x, y).slope
    answer(page, "slope").fill(f"{wrong:.3f}")
    answer(page, "intercept").fill(f"{statistics.mean(y) - wrong * statistics.mean(x):.3f}")
    press(page, "Mark my answers")
    expect(page.locator(".score")).to_have_text("1 of 2, with 1 for follow-through")
    expect(row(page, "slope")).to_contain_text("sign")
    press(page, "Show the working")
    expect(page.locator("#key canvas")).to_be_visible()

    press(page, "New problem")
    expect(page.locator("#key")).to_be_hidden()
    expect(answer(page, "slope")).to_have_value("")
    expect(page.locator("[data-mark]")).to_have_count(0)
    press(page, "Undo")
    expect(answer(page, "slope")).to_have_value(f"{wrong:.3f}")
    expect(page.locator("#key")).to_be_visible()

    page.get_by_role("link", name="Simulate").click()
    page.go_back()
    expect(answer(page, "slope")).to_have_value(f"{wrong:.3f}")
    page.reload()
    expect(answer(page, "slope")).to_have_value(f"{wrong:.3f}")
    page.locator("#choice").get_by_text("Given sums").click(force=True)
    expect(answer(page, "sxx")).to_be_visible()
    expect(answer(page, "slope")).to_have_value("")


def test_a_link_opens_the_problem_that_its_kind_and_seed_were_released_as(visit):
    links = json.loads((RELEASED / "links.json").read_text("utf-8"))
    released = next(one for one in links if one["link"] == "practice#kind=lines&seed=3250")
    page = visit(released["link"])
    expect(headline(page)).to_have_text(released["title"])
    for name in ("slope", "mean_x", "sd_y"):
        answer(page, name).fill(released["answers"][name])
    press(page, "Mark my answers")
    expect(page.locator(".score")).to_have_text("3 of 3 right")
    press(page, "Copy a link to this problem")
    expect(page.locator("#toast")).to_have_text("Link copied")
    assert "#kind=lines&seed=3250" in page.evaluate("navigator.clipboard.readText()")


def test_on_a_phone_errors_and_verdicts_come_into_view(visit):
    page = visit("practice", "phone")
    answer(page, "slope").fill("steep")
    press(page, "Mark my answers")
    expect(answer(page, "slope")).to_have_accessible_description(re.compile("not a number"))
    expect(page.locator(".workspace .error")).to_be_in_viewport()
    answer(page, "slope").fill("98.7")
    expect(page.locator(".workspace .error")).to_have_count(0)
    press(page, "Mark my answers")
    expect(row(page, "slope").locator(".verdict")).to_be_in_viewport()

    page.locator("#choice [name=seed]").fill("-1")
    expect(page.locator(".workspace .error")).to_contain_text("0 or more")
    expect(page.locator("#problem")).to_have_attribute("inert", "")
    press(page, "New problem")
    expect(page.locator(".workspace :is(.error, [inert])")).to_have_count(0)


def test_a_teacher_makes_sheets_and_grades_them(visit):
    page = visit("practice")
    page.get_by_text("Make sheets for a class").click()
    page.get_by_label("Names, one on each line").fill("Ana Li\nZoë Cruz")
    page.locator("#sheets").get_by_label("Given sums").check()
    page.get_by_label("A file for each student").check()
    archive = zipfile.ZipFile(io.BytesIO(download(page, "Make the sheets")))
    assert "sheets/sheet-Zoë-Cruz.html" in archive.namelist()
    grid = archive.read("answers.csv")

    page.get_by_text("Grade a class").click()
    open_file(page, "Open answers.csv", "answers.csv", grid)
    open_file(page, "Open the responses", "wrong.csv", b"Name,Mark\nAna Li,4\n")
    expect(page.locator("#grading .error")).to_contain_text("No heading")
    open_file(page, "Open the responses", "responses.csv", grid.replace(b"Ana Li", b"Anna Li"))
    expect(page.locator(".outcome")).to_contain_text("Did you mean 'Ana Li'")
    expect(page.locator("#grading .error")).to_have_count(0)
    page.reload()
    expect(page.locator(".outcome")).to_contain_text("1 of 2 students graded")
    assert "Zoë Cruz,19,19,graded" in download(page, "Gradebook").decode("utf-8-sig")
    assert "Feedback: Zoë Cruz" in download(page, "Feedback").decode()


@pytest.mark.slow
@pytest.mark.parametrize("path", ["", "solve"])
def test_own_answers_are_marked_and_kept(visit, path):
    page = visit(path)
    page.get_by_text("Check my answers").click()
    answer(page, "r").fill("0.0123")
    page.keyboard.press("Enter")
    expect(row(page, "r")).to_have_attribute("data-mark", "wrong")
    settle(page)
    page.reload()
    expect(answer(page, "r")).to_have_value("0.0123")
    press(page, "Undo")
    expect(answer(page, "r")).to_have_value("")


@pytest.mark.usefixtures("server_only")
def test_sheets_asked_for_before_an_edit_are_not_saved(visit):
    page, held, saved = visit("practice"), [], []
    page.on("download", lambda file: saved.append(file))
    page.route("**/practice/sheets", lambda route: held.append(route), times=1)
    page.get_by_text("Make sheets for a class").click()
    names = page.get_by_label("Names, one on each line")
    names.fill("Ana Li")
    with page.expect_request("**/practice/sheets"):
        page.get_by_role("button", name="Make the sheets").click()
    names.fill("Ben Ode")
    with page.expect_response("**/practice/sheets") as stale:
        held[0].continue_()
    stale.value.finished()
    archive = zipfile.ZipFile(io.BytesIO(download(page, "Make the sheets")))
    assert b"Ben Ode" in archive.read("answers.csv")
    assert len(saved) == 1
