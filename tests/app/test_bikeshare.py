"""The bikeshare page shows its known answers."""

import numpy as np
import pytest

from linreg_app.datasets import builtin
from tests.app.harness import open_link


def test_lesson_3_on_the_built_in_table():
    stage = open_link("bikeshare")
    problem, model = stage.model.problem, stage.model
    weights = dict(zip((c.name for c in problem.columns), model.weights[1:], strict=True))
    assert problem.split.X_train.shape == (584, 18) and len(problem.split.y_val) == 147
    assert weights["working day"] == pytest.approx(-792.12, abs=0.005)
    assert weights["temperature"] == pytest.approx(32.26, abs=0.005)
    for X, y, r2 in (
        (problem.split.X_train, problem.split.y_train, 0.73175),
        (problem.split.X_val, problem.split.y_val, 0.69745),
    ):
        assert 1 - np.mean((y - model.predict(X)) ** 2) / y.var() == pytest.approx(r2, abs=5e-6)
    assert "53 days" in stage.verdict.text


def test_the_built_in_bikeshare_table_agrees_with_its_publishers(shared_data):
    days = np.genfromtxt(shared_data / "bikeshare" / "day.csv", delimiter=",", names=True)
    ours = {feature.name: feature.values for feature in builtin.bikeshare().features}
    assert np.array_equal(builtin.bikeshare().target.values, days["casual"])
    assert np.array_equal(ours["working day"], days["workingday"])
    assert np.array_equal(ours["month"] + 1, days["mnth"])
    assert (ours["temperature"] + 8) / 47 == pytest.approx(days["temp"], abs=1e-6)
    assert np.count_nonzero(ours["weather"] == days["weathersit"]) == 719
