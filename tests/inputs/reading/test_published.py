"""Files as agencies and authors saved them, with slopes from SciPy on cleaned copies."""

import numpy as np
import pytest

from bivar.inputs.choose import choose_pair
from bivar.inputs.reading import read_file

WILD = [
    ("beer_as_saved.csv", None, None, 9, 26.31861),
    ("insurance_cost.csv", "Lowest Bronze", "Second Lowest Before After Tax Credit", 36, 3.843862),
    ("worldbank_health_expenditure.csv", "2000", "2014", 233, 0.8373666),
    ("noaa_co2_annmean_mlo.txt", "year", "mean", 62, 1.599733),
    ("nasa_gistemp.csv", "Year", "J-D", 141, 0.007596258),
    ("imf_gdp_per_capita.csv", "Estimates Start After", "2015", 187, 5.334776),
    ("metoffice_heathrow.txt", "sun", "tmax", 769, 0.07465033),
]


@pytest.mark.parametrize(("file", "x", "y", "n", "slope"), WILD)
def test_wild_files(shared, file, x, y, n, slope):
    table = read_file(shared / "wild" / file)
    pairs = table.pairs(*choose_pair(table, x, y)).complete()
    assert len(pairs) == n
    assert np.polyfit(pairs.x.floats(), pairs.y.floats(), 1)[0] == pytest.approx(slope, rel=1e-6)


@pytest.mark.parametrize("name", ["Norris", "NoInt1", "NoInt2", "Pontius"])
def test_nist_files_are_read_from_line_61(shared, name):
    path = shared / "published" / f"{name}.dat"
    table = read_file(path)
    pairs = table.pairs(*choose_pair(table, None, None))
    y, x = np.loadtxt(path, skiprows=60, unpack=True)
    assert (pairs.x.floats().tolist(), pairs.y.floats().tolist()) == (x.tolist(), y.tolist())
