"""Files as their publishers saved them, against answers worked out in exact fractions."""

import json

import numpy as np
import pytest

from linreg_app.tables import read_table

AS_SAVED = [
    "algerian_fires.csv",
    "auto-mpg.data",
    "fbi_ny_2013.csv",
    "fivethirtyeight_nfl_percent.csv",
    "imf_gdp.csv",
    "metoffice_oxford.txt",
    "montreal_bikes.csv",
    "nasa_gistemp.csv",
    "noaa_co2_mm_mlo.csv",
    "noaa_co2_mm_mlo.txt",
    "nsidc_sea_ice_by_year.xlsx",
    "nsidc_sea_ice_statistics.xlsx",
    "utf16_cell_counter.csv",
    "utf16_tab_spectrophotometer.csv",
    "worldbank_gini.csv",
]


def read(path):
    return read_table(path.read_bytes(), path.name)


@pytest.mark.parametrize("name", AS_SAVED)
def test_a_file_as_saved_gives_the_expected_line(shared_data, name):
    expected = json.loads((shared_data / "as-saved/expected.json").read_bytes())["files"][name]
    frame = read(shared_data / "as-saved" / name).frame
    pairs = frame.iloc[:, [expected["x_index"], expected["y_index"]]].dropna().to_numpy()

    assert (len(frame), len(pairs)) == (expected["data_rows"], expected["usable_rows"])
    assert pairs[[0, -1]].tolist() == [expected["first_pair"], expected["last_pair"]]
    line = np.polyfit(*pairs.T, 1)
    assert line == pytest.approx([expected["slope"], expected["intercept"]], rel=1e-8, abs=1e-10)
    if expected.get("names_in_file", True):
        named = [column for column in frame if not column.startswith("column ")]
        assert named == [column for column in expected["columns"] if column]
    if dates := expected.get("dates"):
        days = frame[dates["column"]].dt.strftime("%Y-%m-%d")
        assert days.is_monotonic_increasing
        assert [days.iloc[0], days.iloc[-1]] == [dates["first"], dates["last"]]


def test_the_scripps_file_has_802_measured_months(shared_data):
    table = read(shared_data / "co2/monthly_in_situ_co2_mlo.csv")
    assert table.frame["CO2"].count() == 802
    assert table.columns["CO2"].unit == "ppm"
    assert any(note.startswith("Skipped 61 lines above the table") for note in table.notes)


def test_the_data_under_a_nist_certificate_are_found(shared_data):
    paths = sorted((shared_data / "nist").glob("*.dat"))
    assert paths
    for path in paths:
        assert read(path).frame.to_numpy().tolist() == np.loadtxt(path, skiprows=60).tolist(), path
