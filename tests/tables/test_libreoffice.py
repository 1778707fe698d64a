"""Workbooks as LibreOffice saved them. libreoffice/make.py holds what was put in."""

from pathlib import Path

import pandas as pd
import pytest

from linreg_app.tables import read_table


def read(kind):
    path = Path(__file__).with_name("libreoffice") / f"runs.{kind}"
    return read_table(path.read_bytes(), path.name)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_dates_durations_percentages_and_formulas_are_read_as_their_values(kind):
    days = pd.to_datetime(["2024-02-28", "2024-02-29", "2024-03-01", "2024-03-04"])
    assert read(kind).frame.to_dict("list") == {
        "day": [*days],
        "start": [*(days + pd.Timedelta(hours=9, minutes=30))],
        "duration": [45.5 * 60, 2 * 3600, 5 * 3600, 26.25 * 3600],
        "share": [0.125, 0.5, 0.07, 1.1],
        "mass": [1.234, 20, 3.5, 4000],
        "product": pytest.approx([0.125 * 1.234, 0.5 * 20, 0.07 * 3.5, 1.1 * 4000]),
        "status": ["kept", "kept", "filtered", "kept"],
    }


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_the_filtered_row_is_the_only_doubt(kind):
    (doubt,) = read(kind).doubts
    assert "line 4" in doubt and "filters out" in doubt
