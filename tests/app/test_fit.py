"""Fit a line draws and says what an independent calculation gives."""

import random
import re

import numpy as np
import pytest
from sklearn.linear_model import QuantileRegressor

from linreg_app.datasets import builtin
from tests.app.harness import charts, open_link, table, trace, unpacked
from tests.homework.test_script import assert_reproduces

CO2 = builtin.co2()
X, Y = CO2.features[0].values, CO2.target.values


def marks(stage, kind):
    (found,) = (mark for mark in charts(stage)[0].marks if mark.kind == kind)
    return np.reshape(found.x, (-1, 2)), np.reshape(found.y, (-1, 2))


def test_each_square_stands_between_a_point_and_the_line():
    x, y = marks(open_link("fit?weight=2&bias=-1"), "squares")
    assert len(x) == 12 and y[:, 1] == pytest.approx(2 * x[:, 1] - 1)
    assert y[:, 0] == pytest.approx(np.interp(x[:, 0], X, Y))


def test_the_equation_is_the_students_own():
    (readout,) = open_link("fit?weight=-2&bias=1.5").extras
    assert readout.lines == [("Your line", "CO₂ rise = 1.5 − 2 × years since 2010")]


def test_one_feature_of_many_is_drawn_with_the_residuals_of_the_whole_model():
    stage = open_link("fit?data=bikeshare&feature=15&weight=30&bias=100")
    x, y = points_of(stage)
    split = stage.model.problem.split
    assert y - 100 - 30 * x == pytest.approx(
        split.y_train - stage.model.predict(split.X_train), abs=0.01
    )


def points_of(stage):
    drawn = charts(stage)[0].traces[0]
    return unpacked(drawn["x"]), unpacked(drawn["y"])


def test_a_feature_on_its_own_gives_the_simple_regression():
    model = open_link("fit?data=bikeshare&feature=15&alone=1&exact=1").model
    riders = builtin.bikeshare(("temperature",))
    expected = np.polyfit(riders.features[0].values, riders.target.values, 1)
    assert model.weights[::-1] == pytest.approx(expected)


def test_anscombes_third_set_has_the_published_line_of_least_absolute_error(shared_data):
    rows = np.genfromtxt(shared_data / "textbook" / "anscombe.csv", delimiter=",", dtype=str)
    x, y = rows[rows[:, 0] == "III", 1:].astype(float).T
    stage = open_link("fit?absolute=1&weight=0.345&bias=4.01", table(y, x=x))
    assert stage.model.weights == pytest.approx([4.01, 0.345])
    assert stage.facts["loss"] * 11 == pytest.approx(4.265) and stage.verdict.tone == "good"


def test_an_outlier_dragged_further_moves_least_squares_and_not_least_absolute_error():
    near, far = (
        charts(open_link(f"fit?view=points&absolute=1&edits=120_9.9_{y}"))[0] for y in (5, -7)
    )
    assert np.array_equal(trace(near, "Least absolute"), trace(far, "Least absolute"))
    assert trace(far, "Least squares")[1][1] < trace(near, "Least squares")[1][1] - 0.3


def test_a_tie_among_lines_is_said():
    assert (
        "Several lines" in open_link("fit?absolute=1", table([0, 1, 0, 1], x=[0, 0, 1, 1])).notes[0]
    )
    assert open_link("fit?absolute=1", table([0, 1, 2, 9, 4], x=range(5))).notes == []


@pytest.mark.parametrize(
    "upload", [None, table([0, 1, 0, 1], x=[0, 0, 1, 1]), table([1, 2, 4], x=[5, 5, 5])]
)
def test_the_script_finds_the_same_line_of_least_absolute_error(upload, tmp_path):
    assert_reproduces(open_link("fit?absolute=1", upload), tmp_path)


@pytest.mark.parametrize("seed", range(30))
def test_green_means_within_two_percent_of_the_least_loss(seed):
    draw, is_absolute = np.random.default_rng(seed), seed % 2
    x = draw.normal(size=draw.integers(3, 40)).round(1)
    y = 2 * x + draw.standard_t(2, len(x))
    best = np.polyfit(x, y, 1)
    if is_absolute:
        peer = QuantileRegressor(alpha=0).fit(x[:, None], y)
        best = np.array([peer.coef_[0], peer.intercept_])
    mine = best + draw.normal(size=2) * random.Random(seed).choice([0.02, 0.2, 1])
    losses = [np.mean(np.abs(y - np.polyval(w, x)) ** (2 - is_absolute)) for w in (mine, best)]
    address = f"fit?weight={mine[0]}&bias={mine[1]}&absolute={is_absolute}"
    verdict = open_link(address, table(y, x=x)).verdict
    assert (verdict.tone == "good") == (losses[0] <= 1.02 * losses[1])
    assert list(map(float, re.findall(r"\d+\.?\d*", verdict.text))) == pytest.approx(losses, 1e-3)
