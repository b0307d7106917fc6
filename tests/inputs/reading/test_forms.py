"""Every form of the same four pairs reads as those pairs; every doubtful one gets a message."""

# ruff: noqa: E501  (a form is easiest to see on one line)

from fractions import Fraction

import pytest

from bivar.core.errors import BivarError
from bivar.inputs.choose import choose_pair
from bivar.inputs.reading import ReadOptions, read_text

X = [1, 2, 3, 4]
Y = [Fraction(text) for text in ("2.5", "4.25", "5", "8.5")]
BODY = "1,2.5\n2,4.25\n3,5\n4,8.5\n"
NAMED = "A,1,2.5\nB,2,4.25\nC,3,5\nD,4,8.5\n"
SPACED = BODY.replace(",", " ")
EUROPEAN = BODY.replace(",", ";").replace(".", ",")
UNNAMED = ("column 1", "column 2")

FORMS = {
    "plain": "t,v\n" + BODY,
    "no last line end": "t,v\n" + BODY.strip(),
    "CR": ("t,v\n" + BODY).replace("\n", "\r"),
    "CR CR LF": ("t,v\n" + BODY).replace("\n", "\r\r\n"),
    "semicolons": "t;v\n" + EUROPEAN,
    "tabs and decimal commas": ("t;v\n" + EUROPEAN).replace(";", "\t"),
    "spaces and decimal commas": ("t;v\n" + EUROPEAN).replace(";", " "),
    "quoted decimal commas": 't,v\n1,"2,5"\n2,"4,25"\n3,5\n4,"8,5"\n',
    "spaces around commas": ("t,v\n" + BODY).replace(",", " , "),
    "space after commas": ('"t","v"\n' + BODY).replace(",", ", "),
    "sep line": "sep=;\nt;v\n" + EUROPEAN,
    "sep line with a rare separator": "sep=~\n" + ("t,v\n" + BODY).replace(",", "~"),
    "trailing separators": ("t,v\n" + BODY).replace("\n", ",,\n") + ",,,\n,,,\n",
    "leading empty column": ",,\n,t,v\n" + "".join(f",{line}\n" for line in BODY.split()),
    "title": "Growth of cress, 2024\n\nt,v\n" + BODY,
    "padded title": "Growth of cress,\n,\nt,v\n" + BODY,
    "title that touches": "Growth of cress,\nt,v\n" + BODY,
    "preamble": "Operator,Ann\nSamples,4\nDate,2025-01-02\n\nt,v\n" + BODY,
    "preamble that touches": "Samples,4\nOperator,Ann\nt,v\n" + BODY,
    "preamble like the data": "Range,0,100\n\nname,t,v\n" + NAMED,
    "comments": "# made by 3 people, 2024\nt,v\n# first day\n1,2.5\n#9,9\n" + BODY[6:] + "# end\n",
    "header in a comment": "# Cress\n# t,v\n" + BODY,
    "header in a comment, spaces": "# Cress, day 2\n#\n# t v\n" + SPACED,
    "header and units in comments": "# t v\n# s cm\n" + SPACED,
    "units": "t,v\ns,m/s\n" + BODY,
    "units in brackets": "name,t,v\n,(days),[widgets]\n" + NAMED,
    "units that are unusual": "t,v\ndays,widgets\n" + BODY,
    "a logger's four rows": "TOA5,Hill,CR1000\nname,t,v\nID,s,degC\n,Avg,Avg\n" + NAMED,
    "group names": ",Measured,\nname,t,v\n" + NAMED,
    "blank rows": "t,v\n\n" + BODY.replace("\n", "\n\n"),
    "the header again": "t,v\n1,2.5\n2,4.25\nt,v\n3,5\n4,8.5\n",
    "total": "t,v\n" + BODY + "Total,20.25\n",
    "labelled total": "name,t,v\n" + NAMED + "TOTAL:,10,20.25\n",
    "total on the right": "t,v,name\n" + BODY.replace("\n", ",a\n") + "10,20.25,Total\n",
    "subtotal": "name,t,v\nA,1,2.5\nA,2,4.25\nA Total,3,6.75\nB,3,5\nB,4,8.5\nGrand Total,10,20\n",
    "summaries": "name,t,v\n" + NAMED + "\nn,4,4\nMean,2.5,5.06\nSD,1.3,2.5\nMax,4,8.5\n",
    "class average": "name,t,v\n" + NAMED + "Class average,2.5,5.06\n",
    "a mean labelled on the right": "t,v,\n" + BODY + "2.5,5.06,Mean\n",
    "sums with no label": "name,t,v\n" + NAMED + ",10,20.25\n",
    "sums after a blank row": "t,v\n" + BODY + "\n10,20.25\n",
    "whole lines in quotes": "".join(f'"{line}"\n' for line in ["t,v", *BODY.split()]),
    "no-break spaces": ("t v\n" + SPACED).replace(" ", "\xa0"),
    "sigma": "t,v\n" + BODY + "Σx = 10,Σy = 20.25\n",
    "a person called Max": "name,t,v\n" + NAMED.replace("D", "Max"),
    "a rating of Average": "name,t,v\n" + NAMED.replace("D", "Average").replace("B", "Average"),
    "source": "t,v\n" + BODY + "Source: Office for Cress, 2024\n",
    "footnotes": "t,v\n" + BODY + "\n* estimated\nMeasured by Ann, checked by Bo\n",
    "results below": "t,v\n" + BODY + "\nslope,1.9\nr,0.96\n",
    "remarks beside": "t,v,,,\n1,2.5,,slope,1.9\n2,4.25,,,\n3,5,,,\n4,8.5,,,\n",
    "a remark after a row": "t,v\n" + BODY.replace("3,5", "3,5,checked twice"),
    "R's write.csv": '"","t","v"\n"1",1,2.5\n"2",2,4.25\n"3",3,5\n"4",4,8.5\n',
    "R's write.table": '"t" "v"\n"1" 1 2.5\n"2" 2 4.25\n"3" 3 5\n"4" 4 8.5\n',
    "R's write.table, tabs": "t\tv\n" + NAMED.replace(",", "\t"),
    "R's print": "  t    v\n1 1 2.50\n2 2 4.25\n3 3 5.00\n4 4 8.50\n",
    "pandas' index": ",t,v\n0,1,2.5\n1,2,4.25\n5,3,5\n7,4,8.5\n",
    "pandas' print": "   t     v\n0  1  2.50\n1  2  4.25\n2  3  5.00\n3  4  8.50\n\n[4 rows x 2 columns]",
    "labels that start with #": "name,t,v\n#1,1,2.5\n#2,2,4.25\n#3,3,5\n#4,4,8.5\n",
    "line breaks in cells": 'name,t,v\n"A,\n""a""",1,2.5\n' + NAMED[8:],
    "inch marks": "name,t,v\n" + NAMED.replace("A", '5" nail').replace("C", '7" nail'),
    "labels with numbers": "name\tt\tv\n" + NAMED.replace(",", "\t").replace("A", "Plot 10234"),
    "labels with semicolons": "name,t,v\n" + NAMED.replace(",", ";a;b,", 1),
    "aligned labels": "name       t  v\nNew York   1  2.5\nPlot 12    2  4.25\nOslo       3  5\nRome       4  8.5",
    "labels between single spaces": "name t v\nNew York 1 2.5\nOslo 2 4.25\nRome 3 5\nBern 4 8.5",
    "aligned with a blank": "name  t     v\n      1   2.5\nb     2  4.25\nc     3     5\nd     4   8.5",
    "aligned with a rule": "t    v\n---  ----\n1    2.5\n2    4.25\n3    5\n4    8.5\n",
    "padded with tabs": "t\t\tv\n1\t\t2.5\n2\t4.25\n3\t\t\t5\n4  8.5\n",
    "Markdown": "| t | v |\n|--:|:-:|\n| 1 | 2.5 |\n| 2 | 4.25 |\n| 3 | 5 |\n| 4 | 8.5 |\n| **Total** | 20 |",
    "psql": " t |  v\n---+-----\n 1 | 2.5\n 2 | 4.25\n 3 | 5\n 4 | 8.5\n(4 rows)\n",
    "two rows": "t 1 2 3 4\nv 2.5 4.25 5 8.5",
    "two rows of a sheet": "t\t1\t2\t3\t4\nv\t2,5\t4,25\t5\t8,5\n",
    "two rows under letters": "Pupil A B C D\nt 1 2 3 4\nv 2.5 4.25 5 8.5",
    "two rows in Markdown": "| t | 1 | 2 | 3 | 4 |\n|---|---|---|---|---|\n| v | 2.5 | 4.25 | 5 | 8.5 |",
    "two lists": "t: 1, 2, 3, 4\nv: 2.5, 4.25, 5, 8.5",
    "two lists in Python": "t = [1, 2, 3, 4]\nv = [2.5, 4.25, 5, 8.5]",
    "two lists in R": "t <- c(1,2,3,4)\nv <- c(2.5,4.25,5,8.5)",
    "named pairs": "(t, v)\n(1, 2.5)\n(2, 4.25)\n(3, 5)\n(4, 8.5)",
}
OTHER_NAMES = {
    "no header": (BODY, UNNAMED),
    "no header, decimal commas": (EUROPEAN, UNNAMED),
    "no header, decimal commas and spaces": (EUROPEAN.replace(";", " "), UNNAMED),
    "a title but no header": ("Growth of cress\n" + BODY, UNNAMED),
    "y before x": ("Y,id,X\n2.5,9,1\n4.25,8,2\n5,7,3\n8.5,6,4", ("X", "Y")),
    "repeated names": ("v,v\n" + BODY, ("v", "v (2)")),
    "an empty name": (",v\n" + BODY, ("column 1", "v")),
    "groups over repeats": (",Before,After\nname,v,v\n" + NAMED, ("Before v", "After v")),
    "years as names": ("name,2000,2014\n" + NAMED, ("2000", "2014")),
    "years alone as names": ("2000,2014\n" + BODY, ("2000", "2014")),
    "a year among names": ("t,2014\n" + BODY, ("t", "2014")),
    "dates as names": ("name,Jan 2020,Feb 2020\n" + NAMED, ("Jan 2020", "Feb 2020")),
    "distances as names": ("100m,200m\n" + BODY, ("100m", "200m")),
    "pandas' numbered names": (",0,1\n0,1,2.5\n1,2,4.25\n2,3,5\n3,4,8.5", ("0", "1")),
    "units in names": ("Time (s) Speed (m/s)\n" + SPACED, ("Time (s)", "Speed (m/s)")),
    "spaces in names": ("Day no.   Mean height\n" + BODY.replace(",", " " * 9), ("Day no.", "Mean height")),
    "a line break in a name": ('"Time\n(s)",v\n' + BODY, ("Time (s)", "v")),
    "pairs": ("(1, 2.5), (2, 4.25), (3,5) and (4, 8.5).", ("x", "y")),
    "pairs with decimal commas": ("{(1; 2,5); (2; 4,25); (3; 5); (4; 8,5)}", ("x", "y")),
    "nested lists": ("data = [[1, 2.5], [2, 4.25],\n [3, 5], [4, 8.5]]", ("x", "y")),
    "two rows under their numbers": ("No.,1,2,3,4\nx,1,2,3,4\ny,2.5,4.25,5,8.5", ("x", "y")),
    "named points": ("A(1, 2.5), B(2, 4.25), C(3, 5), D(4, 8.5)", ("x", "y")),
    "settings but no header": ("Gain,2\nRange,550\n\n" + BODY, UNNAMED),
    "two bare rows": ("1 2 3 4\n2.5 4.25 5 8.5", ("x", "y")),
    "two rows with long labels": ("Hours of sun 1 2 3 4\nHeight (cm) 2.5 4.25 5 8.5", ("Hours of sun", "Height (cm)")),
}  # fmt: skip
CASES = {name: (text, ("t", "v")) for name, text in FORMS.items()} | OTHER_NAMES


def pairs_of(text, x=None, y=None, **options):
    table = read_text(text, ReadOptions(**options))
    return table.pairs(*choose_pair(table, x, y))


@pytest.mark.parametrize("form", CASES)
def test_every_form_reads_as_the_clean_table(form):
    text, names = CASES[form]
    pairs = pairs_of(text)
    assert (pairs.x.name, pairs.y.name) == names
    assert (pairs.x.exact(), pairs.y.exact()) == (X, Y)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("t,v\n", "no rows of numbers"),
        ("t\n1\n2\n3\n", "two columns"),
        ("t,v\nabc,2\n" + BODY, "line 2, 't' has 'abc'"),
        ("t,v\n1,oops\n" + BODY, "line 2, 'v' has 'oops'"),
        ("t,v\n" + BODY + "abc,5\n", "line 6, 't' has 'abc'"),
        ("t,v\n" + BODY + "5,about 9\n", "line 6, 'v' has 'about 9'"),
        ("t,v\n" + BODY + "abc,def\n", "line 6"),
        ("t,v\n0,1\nabc,def\n" + BODY, "line 3"),
        ("0,1\nabc,def\n" + BODY, "line 2"),
        ("t,v\n" + BODY + "\nu,w\n" + BODY * 2, "--header 7"),
        ("t,v\n" + BODY + "#DIV/0!,3\n" + BODY, "'#DIV/0!'"),
        ("name,t,v\n" + NAMED + "E,oops,5\n", "line 6"),
        ("name,t,v\n" + NAMED + "\nE,5,oops\n", "line 7"),
        ('name,t,v\n"A\na",0,0\n\nB,1,x\n' + NAMED, "line 5"),
        ("t,v\n" + BODY + "5,1,234\n", "Line 6 has 3 cells"),
        ("t,v\n1,2,5\n2,4,25\n3,5,0\n", "decimal commas"),
        ("t,v\n1,5,2,5\n2,5,4,25\n3,5,5,0\n", "decimal commas"),
        ("name,t,v\nLee, Ann,0,1\n" + NAMED, "Line 2 has 4 cells"),
        ("name,t,v\n" + NAMED + "Lee, Ann,0,1\n", "Line 6 has 4 cells"),
        ("name,t,v\n" + NAMED.replace("B", '"B'), "line 3, a quotation mark"),
        ("x y z\n1 2 3\n10 20 30\n5 6\n700 8 9\n", "Line 4 has 2 of 3 cells"),
        ("x y\n1 000 2\n2 000 4\n3 000 7", "Line 2 has 3 cells"),
        ("x      y\n1 000  2\n2 000  4\n3 000  7", "Line 2 has 3 cells"),
        ("t,v\n" + BODY + "5;9\n", "line 6"),
        ("x 1 2 3 4\ny 1 2 3", "'x' has 4 values but 'y' has 3"),
        ("(1,5, 2,5), (2, 3), (4, 5, 6)", "Pair"),
        ("a,b,c\n1,2,3\n4,5,7\n", "'a', 'b', 'c'"),
    ],
)
def test_a_doubtful_table_gets_a_message(text, words):
    with pytest.raises(BivarError) as error:
        pairs_of(text)
    assert words in str(error.value)


def test_a_plain_file_has_no_notes_and_others_say_what_was_done():
    assert read_text(FORMS["plain"]).notes == ()
    assert read_text("Cress\n\nt;v\ns;m\n" + EUROPEAN + "Total;20\n").notes == (
        "separated by semicolons",
        "header on line 3",
        "units on line 4",
        "line 9 ('Total') left out",
    )


def test_a_last_row_that_adds_up_by_chance_is_kept_and_pointed_out():
    pairs = pairs_of("t,v\n" + BODY + "10,20.25\n")
    assert len(pairs) == 5
    assert "line 6 fitted as data" in pairs.notes[0]


def test_rows_keep_the_numbers_of_their_lines():
    assert list(read_text(FORMS["comments"]).row_numbers) == [4, 6, 7, 8]


def test_rows_with_gaps_are_counted_at_both_ends():
    pairs = pairs_of("t,v\nNA,NA\n0,\n,7\n" + BODY + "5\n?,?\n")
    assert (len(pairs), pairs.complete().x.exact()) == (9, X)


def test_junk_in_other_columns_does_not_matter():
    assert pairs_of("x,y,z\n1,2,3\n2,4,oops\n3,5,1e999999\n").y.exact() == [2, 4, 5]


def test_the_header_can_be_given():
    assert pairs_of("10,20\n" + BODY, header=1).x.name == "10"
    assert pairs_of("2000,2014\n" + BODY, header=0).x.exact() == [2000, *X]
    assert pairs_of("u,w\n7,7\n8,8\n\nt,v\n" + BODY, header=5).y.exact() == Y


def test_labels_are_whole_numbers_or_text():
    table = read_text("year,code,sex,x\n2007,007,f,1\n2008,7,NA,2\n")
    labels = [table.labels(name).to_list() for name in table.names[:3]]
    assert labels == [[2007, 2008], ["007", "7"], ["f", None]]
