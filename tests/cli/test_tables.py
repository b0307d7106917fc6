import csv
import io
import json
import math
from datetime import datetime, timedelta

import pandas as pd
import polars as pl
import pytest

from bivar.cli import tables
from bivar.cli.output import Destination
from bivar.cli.tables import write_table
from bivar.show.blocks import Sentence

FRAME = pl.DataFrame(
    {
        "=key": ["=1+1", "-2", 'two\nlines, "quoted"', None],
        "n": [1200, 3, 4, 5],
        "slope": [0.1, math.nan, math.inf, -2.5],
        "slope_interval_low": [0.05, math.nan, 1.0, -3.0],
        "slope_interval_high": [0.15, math.nan, 2.0, -2.0],
        "p_value": [0.0, math.nan, 0.5, 0.25],
    }
)


def printed(capsys, format, frame=FRAME, **blocks):
    write_table(Destination.of(format, None, 4), frame, **blocks)
    return capsys.readouterr().out


def test_csv_is_harmless_in_a_spreadsheet_and_empty_where_undefined(capsys):
    rows = list(csv.reader(io.StringIO(printed(capsys, "csv"))))
    assert [row[0] for row in rows] == ["'=key", "'=1+1", "-2", 'two\nlines, "quoted"', ""]
    assert [row[2] for row in rows] == ["slope", "0.1", "", "inf", "-2.5"]


def test_json_has_nulls_and_intervals(capsys):
    rows = json.loads(printed(capsys, "json"))
    first = {"=key": "=1+1", "n": 1200, "slope": 0.1, "slope_interval": [0.05, 0.15], "p_value": 0}
    assert rows[0] == first
    assert [row["slope"] for row in rows] == [0.1, None, None, -2.5]
    assert rows[1]["slope_interval"] == [None, None]
    assert rows[2]["=key"] == FRAME[2, 0]


@pytest.mark.parametrize("length", [0, 1, 4, 5])
def test_slices_join_up(capsys, monkeypatch, length):
    monkeypatch.setattr(tables, "_SLICE_ROWS", 2)
    frame = pl.DataFrame({"a": range(length)})
    assert json.loads(printed(capsys, "json", frame)) == frame.to_dicts()
    assert printed(capsys, "csv", frame).split() == ["a", *map(str, range(length))]


def test_times_and_categories(capsys):
    frame = pl.DataFrame(
        {"at": [datetime(2025, 3, 1, 12)], "span": [timedelta(hours=2)], "kind": ["@a"]},
        schema_overrides={"kind": pl.Categorical},
    )
    (row,) = json.loads(printed(capsys, "json", frame))
    assert datetime.fromisoformat(row["at"]) == frame[0, 0]
    assert printed(capsys, "csv", frame).endswith(",PT2H,'@a\n")


def test_parquet_keeps_the_frame(tmp_path):
    write_table(Destination.of(None, tmp_path / "t.parquet", 4), FRAME)
    assert pl.read_parquet(tmp_path / "t.parquet").equals(FRAME)


def test_a_document_rounds_and_bounds(capsys):
    text = printed(capsys, "markdown", before=[Sentence("Above")], after=[Sentence("Below")])
    assert text.startswith("Above")
    assert text.endswith("Below\n")
    assert all(part in text for part in ("1,200", "0.05, 0.15", "-300"))
    assert "nan" not in text


def test_a_long_document_table_shows_its_ends(capsys):
    text = printed(capsys, "text", pd.DataFrame({"year": range(1000, 3000)}))
    assert all(part in text for part in ("1014", "2985", "15 of 2,000 rows"))
    assert "1015" not in text


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("old")
    with pytest.raises(pl.exceptions.ComputeError):
        write_table(Destination.of(None, path, 4), pl.DataFrame({"nested": [[1]]}))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
