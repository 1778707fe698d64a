"""The CSV files."""

import codecs
import csv
import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg_app.datasets.dataset import RowLabels
from linreg_app.datasets.problem import Holdout, pose
from linreg_app.exports import sheets
from linreg_app.methods import descent
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.paths import ROOT
from linreg_core import textbook, with_ones
from tests.app.harness import open_link, table


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def test_weights_come_in_both_units():
    model = open_link("descent?epochs=2000", table([25, 45, 65, 85], x=[10, 20, 30, 40])).model
    header, bias, weight = rows_of(sheets.weights(model))
    assert header == ["name", "weight", "weight of the standardised feature"]
    assert (bias[0], weight[0]) == ("bias", "x")
    assert list(map(float, bias[1:] + weight[1:])) == pytest.approx([5, 55, 2, 2 * 125**0.5])


def test_predictions_hold_every_row(monkeypatch):
    monkeypatch.setattr(sheets, "BLOCK_CELLS", 1000)
    header, *rows = rows_of(sheets.predictions(open_link("bikeshare").model))
    assert header[-3:] == ["casual riders", "prediction", "residual"]
    assert [row[0] for row in rows] == ["training"] * 584 + ["validation"] * 147
    actual, predicted, residual = np.array([row[-3:] for row in rows], float).T
    assert np.array_equal(actual - predicted, residual)
    assert np.count_nonzero(predicted < 0) > 0
    assert 1 - np.mean(residual[:584] ** 2) / actual[:584].var() == pytest.approx(0.73175, abs=1e-5)


def test_loss_history_has_every_epoch(monkeypatch):
    monkeypatch.setattr(descent, "BLOCK_CELLS", 500)
    model = open_link("descent?epochs=1234&holdout=1&gradient=sum&rate=0.0001").model
    header, *rows = rows_of(sheets.written(*model.method.sheets(model)))
    epochs, training, validation = np.array(rows, float).T
    split, plain = model.problem.split, textbook.LinearModel(1)
    rate = 0.0001 * len(split.y_train) / 2
    losses = plain.train(with_ones(split.X_train), split.y_train, rate, 1234)
    assert header == ["epoch", "training loss", "validation loss"]
    assert epochs.tolist() == list(range(1235))
    np.testing.assert_allclose(training[:-1], losses, rtol=1e-9)
    assert validation[-1] == pytest.approx(
        plain.loss(split.y_val, with_ones(split.X_val) @ plain.w)
    )


def test_diverging_history_ends_where_the_page_does():
    stage = open_link("descent?rate=1&epochs=100000")
    *_, last = rows_of(sheets.written(*stage.model.method.sheets(stage.model)))
    assert int(last[0]) == stage.facts["epochs"] and np.isfinite(float(last[1]))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_numbers_keep_every_digit(values):
    assert [float(cell) for (cell,) in rows_of(sheets.table(["x"], np.array(values)))[1:]] == values


@given(st.text('=+-@;,"\t\r\n a1', min_size=1))
def test_no_name_starts_a_formula_whatever_the_separator(name):
    content = sheets.table(["x", name, "y"], np.ones((1, 3)))
    assert list(map(len, rows_of(content))) == [3, 3]
    for separator in ",;\t":
        header = next(csv.reader(io.StringIO(content.decode()), delimiter=separator))
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in header)


def test_names_are_guarded_in_every_sheet():
    model = open_link("fit", table([1, 2, 4], **{"=1+1": [1, 2, 3]})).model
    assert (
        rows_of(sheets.weights(model))[2][0] == rows_of(sheets.predictions(model))[0][2] == "'=1+1"
    )


@pytest.mark.parametrize(
    ("link", "heading", "first", "last"),
    [("bikeshare", "date", "2011-01-01", "2012-12-31"), ("fit", "month", "2010-01", "2019-12")],
)
def test_predictions_carry_their_date(link, heading, first, last):
    header, *rows = rows_of(sheets.predictions(open_link(link).model))
    assert [header[1], rows[0][1], rows[-1][1]] == [heading, first, last]


def test_each_prediction_keeps_its_own_rows_name_through_a_random_split(monkeypatch):
    monkeypatch.setattr(sheets, "BLOCK_CELLS", 12)
    names = ["=1+1", "東京", 'a, "b"', *"defghij"]
    dataset = replace(table(range(10), x=range(10)), labels=RowLabels("x", np.array(names, object)))
    content = sheets.predictions(LeastSquares().fit(pose(dataset, Holdout("random"))))
    header, *rows = rows_of(content)
    assert content.startswith(codecs.BOM_UTF8) and header[1:3] == ["x (label)", "x"]
    assert {int(row[2]): row[1] for row in rows} == dict(enumerate(["'=1+1", *names[1:]]))


def test_exports_and_checker_load_no_heavy_library():
    code = """
import sys
from dataclasses import replace
from linreg_app.checker import arrays, overlay
from linreg_app.datasets import builtin, problem
from linreg_app.exports import bundle, report
arrays.as_csv(problem.pose(builtin.co2(), problem.Holdout()), "raw")
assert not {"pandas", "sklearn", "streamlit"} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
