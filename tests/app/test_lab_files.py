"""Lab files as students save them, from the file to the report."""

import io
import zipfile

import pytest

from linreg_app.datasets.selection import select, suggest
from linreg_app.exports.bundle import bundle
from linreg_app.exports.report import report
from linreg_app.tables import read_table
from tests.app.harness import charts, open_link
from tests.app.modelling import Modeller, cells, form, names

PENDULUM = "Length (m),Period [s] / 0.2,0.90 / 0.4,1.28 / 0.5, / 0.6,1.55 / 0.8,1.80 / 1.0,2.00"


def uploaded(text):
    table = read_table(text.replace(" / ", "\n").encode(), "lab.csv")
    return select(table, "lab.csv", *suggest(table)).dataset


def test_the_units_in_a_header_reach_the_sentences_and_the_axes():
    student = Modeller("model?view=weights", uploaded(PENDULUM))
    assert cells(student.stage)["Length"][2] == "1.36 s higher per m of Length"
    student.chip("transform", 0, "square")
    assert cells(student.stage)["Length"][2] == "3.99 s² higher per m of Length"
    (chart,) = charts(student.view("fit").stage)
    assert (chart.x.title, chart.y.title) == ("Length (m)", "Period² (s²)")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("speed (km/h),density (g/cm³)", ["speed", "density"]),
        ("height (father),score (2019)", ["height (father)", "score (2019)"]),
        ("score (A),score (B)", ["score (A)", "score (B)"]),
        ("mass,mass (kg)", ["mass", "mass (kg)"]),
    ],
)
def test_brackets_are_a_unit_only_if_they_hold_one_and_tell_no_columns_apart(header, expected):
    upload = uploaded(f"{header},y / 3,5,1.5 / 1,2,7.1 / 4,9,2.2 / 8,3,4.9 / 6,7,3.3")
    assert names(open_link("model", upload)) == expected


@pytest.mark.parametrize("address", ["model", "model?transform=square", "descent"])
def test_the_report_and_the_script_account_for_every_line_of_the_file(address):
    stage = open_link(address, uploaded(PENDULUM))
    assert "all 5 rows fitted · 1 other row of the file left out" in stage.caption
    readme = zipfile.ZipFile(io.BytesIO(bundle(stage, stage.model, ""))).read("README.txt")
    for text in (report("", stage, stage.model, ""), readme):
        assert "Left out 1 row with no value in “Period [s]”: line 4." in text.decode()


def test_a_column_named_like_error_bars_is_one_click_from_being_used():
    text = "I (mA),U (V),U error (V) / 0,0.1,0.05 / 5,1.0,0.1 / 10,2.3,0.1 / 15,3.2,0.2"
    student = Modeller("model", uploaded(text)).click("Use U error as error bars")
    assert student.address["sigma"] == "2" and not form(student.stage).buttons
    assert student.stage.model.problem.dataset.uncertainty.tolist() == [0.05, 0.1, 0.1, 0.2]
    assert student.stage.model.method.label == "Weighted least squares"


def test_a_weight_that_holds_at_the_first_date_names_that_date():
    days = (1, 5, 14, 20)
    rows = [f"{d:02}.03.2024;{g};{k * d + d % 3},5" for d in days for g, k in (("a", 1), ("b", 2))]
    upload = uploaded(" / ".join(["Datum;Gruppe;Höhe", *rows]))
    stage = open_link("model?view=weights&terms=1_2_1x2", upload)
    assert cells(stage)["Gruppe: b"][2] == "1 higher than a, where Datum is 2024-03-01"


def test_a_green_verdict_explains_a_row_above_the_line_of_the_influence_chart():
    text = "x,y / 1,1.2 / 2,1.7 / 3,3.3 / 4,3.8 / 5,5.2 / 9,8.2"
    verdict = open_link("model?view=checks", uploaded(text)).verdict
    assert verdict.tone == "good" and "Cook's distance of line 7 is over 1" in verdict.more
