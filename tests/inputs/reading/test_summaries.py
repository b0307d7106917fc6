"""A row is set aside only on its arithmetic. A star marks each row that must go."""

import numpy as np
import pytest

from bivar.core.errors import BivarError
from bivar.inputs.reading import ReadOptions, limits, read_text
from bivar.inputs.reading.long import chunks

FOUR = "name,x,y|A,1,2.5|B,2,4.25|C,3,5|D,4,8.5"
TABLES = {
    "means of replicates": "tube,x,y|a,1,2|b,1,3|*Mean,1,2.5|a,2,4|b,2,6|*Mean,2,5",
    "subtotals within subtotals": "g,x,y|a,1,7|b,4,2|*P Total,5,9|c,2,6|d,9,1|*Q Total,11,7|"
    "*North Total,16,16|e,3,3|f,5,8|*R Total,8,11|g,6,2|h,1,4|*S Total,7,6|*South Total,15,17|"
    "*Grand Total,31,33",
    "a group of one": "g,x,y|a,1,7|b,4,2|*Subtotal,5,9|c,2,6|"
    "*Subtotal,2,6|d,9,1|e,3,3|*Subtotal,12,4",
    "totals over their parts": "sex,x,y|*Total,31,53|Male,14,21|Female,17,32|*Total,47,76|"
    "Male,25,37|Female,22,39",
    "a total of one column": "name,x,y|A,12,0.3|B,25,0.5|C,31,0.2|*Total,68,0.34",
    "a total among the years": "year,x,y|2021,12,3|2022,25,5|2023,31,2|*Total,68,10",
    "a total in another language": "name,x,y|A,121,35|B,253,57|C,318,29|*Yhteensä,692,121",
    "parts that were rounded": "name,x,y|A,1210,3501|B,2530,5702|C,3180,2903|*Total,6921,12105",
    "subtotals with no label": "name,x,y|A,12,35|B,25,57|*,37,92|C,31,29|D,18,44|*,49,73",
    "a block of statistics": FOUR + "|*Median,2.5,4.625|*Min,1,2.5|*Range,3,6|*SEM,0.65,1.26",
    "a name with Total, and a total": "test,x,y|HDL,50,52|Protein Total,7,8|"
    "LDL,120,118|*Total,177,178",
    "a category, and a total": "type,x,y|Partial,50,3|Total,60,6|Partial,55,4|Total,70,9|"
    "Partial,45,2|Total,66,7|*Total,346,31",
    "a rating that is the mean of two": "g,x,y|Good,3,17|Poor,5,3|Average,4,10|Poor,8,8|Good,6,11",
    "a line through the origin": "name,x,y|A,1,2|B,2,4|C,3,6",
    "doubling doses": "x,y|1,2|2,4|3,6|6,12",
    "the tallest is Max": "name,x,y|Ann,160,55|Bob,180,80|Cy,170,66|Max,180,77",
    "labels on the first row of each group": "g,x,y|A,1,2|,2,4|,3,6|B,1,3|,2,5|,3,9",
    "a box with names": "x,y,,what,value|1,52,,Min,52|2,55,,Max,61|3,61,,Total,168",
    "a box on the left": ",,,x,y|,,,1,52|,,,2,55|,,,3,61|,,,4,60|Mean,57,,5,57",
    "the least and the greatest": FOUR + "|*Min,1,2.5|*Max,4,8.5",
    "a mean over its parts": "name,x,y|*Average,24.2,594.6|A,12,340|B,17,415|C,23,561|D,31,702|"
    "E,38,955",
    "a mean in another language": "name,x,y|A,12,340|B,17,415|C,23,561|*Keskiarvo,17.33,438.67",
    "standards in proportion": "name,x,y|A,125,0.152|B,250,0.305|C,375,0.457|D,500,0.611",
    "money": 'name,x,y|A,"$1,200",5%|B,$950,7%|C,"$2,100",4%|*Total,"$4,250",16%',
}
QUESTIONS = {
    "a wrong total": (FOUR + "|Total,11,23", 6),
    "a wrong subtotal among right ones": (
        "g,x,y|a,1,7|b,4,2|Total P,5,9|c,2,6|d,9,1|Total Q,12,8|e,3,3|f,5,8|Total R,8,11",
        7,
    ),
    "an unknown statistic under a mean": (FOUR + "|Mean,2.5,5.06|Lower limit,0.4,1.1", 7),
    "a wrong SD under a mean": (FOUR + "|Mean,2.5,5.06|SD,9,9", 7),
    "a textbook's row of sums": ("x,y,xy|1,2,2|2,4,8|3,5,15|4,9,36|10,20,61", 6),
    "a state that is like an SD": ("state,x,y|NY,1,2|CA,2,4|TX,3,6|SD,1,2", 5),
    "a row that may be commented out": (FOUR + "|# E,5,9", 6),
    "a subtotal with no hint": ("g,x,y|a,11,207|b,4,312|Itä,15,519|c,2,640|d,9,115", 4),
    "a total over its parts, with no hint": ("g,x,y|World,26,1159|a,11,207|b,4,312|c,11,640", 2),
    "a week among its days": (
        "day,x,y|2025-03-03,11,207|2025-03-04,4,312|Week 10,15,519" + "|2025-03-10,2,640" * 15,
        4,
    ),
    "a total of rounded parts, with no hint": (
        "g,x,y|World,121.1,2973.2|A,12.2,340.1|B,17.1,415.3|C,23.3,561.4|D,68.6,1656.5",
        2,
    ),
    "subtotals after a group with none": (
        "g,x,y|a,12,340|b,17,415|c,23,561|South,40,976|d,31,902|e,38,655|West,69,1557",
        5,
    ),
    "a subtotal beside a rate": ("g,x,z,y|a,12,340,1.5|b,17,415,2.5|North,29,755,2|c,2,56,3", 4),
    "subtotals with no labels": ("x,y|12,410|31,385|25,602|68,1397|44,233|19,871|63,1104|5,9", 5),
    "a last row that is the mean": ("x,y|12,340|17,415|23,561|31,702|38,955|24.2,594.6", 7),
    "a last row that adds up": ("x,y|1,2.5|2,4.25|3,5|4,8.5|10,20.25", 6),
}


def text_of(table):
    return table.replace("*", "").replace("|", "\n")


@pytest.mark.parametrize("name", TABLES)
def test_only_rows_whose_arithmetic_holds_are_set_aside(name):
    rows = list(enumerate(TABLES[name].split("|"), 1))[1:]
    table = read_text(text_of(TABLES[name]))
    assert list(table.pairs("x", "y").row_numbers) == [line for line, row in rows if row[0] != "*"]
    noted = [row for note in table.notes if note.code == "rows_set_aside" for row in note.rows]
    assert noted == [line for line, row in rows if row[0] == "*"]


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_row_in_doubt_is_a_question_that_keep_settles(name):
    table, line = QUESTIONS[name]
    with pytest.raises(BivarError, match=f"Line {line}.* keep={line}") as error:
        read_text(text_of(table)).pairs("x", "y")
    assert (error.value.note.code, error.value.note.rows) == ("ambiguous_row", (line,))
    assert line in read_text(text_of(table), ReadOptions(keep=line)).pairs("x", "y").row_numbers


@pytest.mark.parametrize("is_long", [False, True])
@pytest.mark.parametrize(("line", "least"), [(2, 100), (2502, 100), (2502, -900)])
def test_a_total_with_no_hint_is_found_at_every_size(line, least, is_long, monkeypatch):
    if is_long:
        monkeypatch.setattr(limits, "EXACT_BYTES", 1000)
        monkeypatch.setattr(chunks, "CHUNK_BYTES", 4000)
    pairs = np.random.default_rng(0).integers(least, 999, (5000, 2))
    rows = ["shop,x,y", *(f"shop {n},{x},{y}" for n, (x, y) in enumerate(pairs))]
    assert len(read_text("\n".join(rows)).pairs("x", "y")) == 5000
    rows.insert(line - 1, "North,{},{}".format(*pairs[:2500].sum(axis=0)))
    with pytest.raises(BivarError, match=f"Line {line} is the sum"):
        read_text("\n".join(rows)).pairs("x", "y")


def test_a_header_with_other_years_begins_another_table():
    text = "town,2019,2020\nA,1,7\nB,4,2\nC,6,9\n\ntown,2021,2022\nA,3,5\nB,8,1\nC,2,2\n"
    with pytest.raises(BivarError, match="second table seems to start at line 6"):
        read_text(text)
    assert read_text(text, ReadOptions(table=2)).column("2021").exact() == [3, 8, 2]


def test_a_summary_can_be_kept():
    assert len(read_text(text_of(FOUR + "|Total,10,20.25"), ReadOptions(keep=6)).row_numbers) == 5


def test_a_row_that_agrees_by_chance_is_pointed_out():
    (note,) = read_text(text_of(TABLES["doubling doses"])).notes
    assert (note.code, note.rows) == ("summary_fitted", (5,))


@pytest.mark.parametrize("labels", [["Total", "Partial"], ["Average", "Good", "Poor"], ["", "a"]])
def test_categories_with_such_names_do_not_lose_rows_by_chance(labels):
    random = np.random.default_rng(0)
    for count in random.integers(8, 60, 40):
        rows = [
            f"{random.choice(labels)},{random.integers(20, 70)},{random.integers(1, 12)}"
            for _ in range(count)
        ]
        table = read_text("\n".join(["kind,x,y", *rows, f"{labels[-1]},30,5"]))
        assert len(table.row_numbers) == count + 1


def test_evenly_spaced_standards_are_not_taken_for_totals():
    random = np.random.default_rng(0)
    for _ in range(150):
        doses = 125 * np.arange(1, 6)[:: random.choice([1, -1])]
        readings = doses * 0.0012 + random.normal(0, 0.001, 5)
        rows = (f"S{x},{x},{y:.3f}" for x, y in zip(doses, readings, strict=True))
        assert len(read_text("\n".join(["name,x,y", *rows])).pairs("x", "y")) == 5


TWO = "Monthly\nt,v\n1,2\n2,3\n3,5\n\n"
TWO += "Annual\nyear,total,mean\n2022,7,1\n2023,9,2\n2024,8,4\n2025,6,3\n"


@pytest.mark.parametrize("text", [TWO, TWO.replace("2025,6,3\n", "").replace("2024,8,4\n", "")])
def test_tables_of_different_shapes_are_a_question(text):
    with pytest.raises(BivarError, match="second table"):
        read_text(text)
    first, second = (read_text(text, ReadOptions(table=number)) for number in (1, 2))
    assert (first.column("v").exact(), second.column("total").exact()[:2]) == ([2, 3, 5], [7, 9])
    assert second.row_numbers[0] == 9
    with pytest.raises(BivarError, match="there are 2 tables"):
        read_text(text, ReadOptions(table=3))


def test_a_title_and_header_on_each_page_are_one_table():
    page = "Cress trial\nt,v\ns,cm\n1,2\n2,3\n\n"
    assert read_text(page * 3).column("v").exact() == [2, 3] * 3
