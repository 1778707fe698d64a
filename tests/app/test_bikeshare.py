"""The bikeshare page shows its known answers."""

from unittest.mock import Mock

import numpy as np
import pytest

from linreg_app.datasets import builtin
from linreg_app.lessons.model import checks
from tests.app.harness import charts, open_link, trace, unpacked
from tests.app.modelling import Modeller, cells, names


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


def test_a_residual_is_actual_minus_predicted():
    stage = open_link("bikeshare?view=errors")
    split = stage.model.problem.split
    with_ones = np.c_[np.ones(584), split.X_train]
    weights = np.linalg.lstsq(with_ones, split.y_train)[0]
    for name, X, y in (
        ("Training", split.X_train, split.y_train),
        ("Validation", split.X_val, split.y_val),
    ):
        predicted, residuals = trace(charts(stage)[0], name)
        assert predicted == pytest.approx(weights[0] + X @ weights[1:], abs=0.01)
        assert predicted + residuals == pytest.approx(y, abs=0.01)


@pytest.mark.parametrize(
    ("use", "tone"),
    [("total", "bad"), ("month_registered_total", "bad"), ("wind_registered", "warning")],
)
@pytest.mark.parametrize("view", ["predictions", "words", "weights", "errors", "checks", "predict"])
def test_every_leak_is_named_in_every_view(use, tone, view):
    verdict = open_link(f"bikeshare?use={use}&view={view}").verdict
    assert verdict.text.startswith("A leak") and verdict.tone == tone


@pytest.mark.parametrize("seed", range(25))
def test_what_is_said_of_raw_and_standardised_weights_is_true(seed):
    random = np.random.default_rng(seed)
    use = "_".join(random.choice(builtin.RIDER_FEATURES, 1 + seed % 5, replace=False))
    stage = open_link(f"bikeshare?use={use}&view=weights")
    raw, said = stage.model.weights[1:], stage.verdict.text
    standardised = raw * stage.model.problem.split.X_train.std(axis=0)
    drawn = [unpacked(chart.traces[0]["y"]) for chart in charts(stage)]
    assert np.array(drawn) == pytest.approx(np.array([raw, standardised]), 1e-5)
    before, after = (1 + np.argsort(np.argsort(-np.abs(each))) for each in (raw, standardised))
    true = ["With one weight there is nothing to rank"] if len(raw) == 1 else []
    for name, b, a in zip(names(stage), before, after, strict=True):
        true += [f"{name} rises from number {b} by raw weight to number {a} "] * bool(b > a)
        true += [f"{name} is the largest"] * bool(b == a == 1 < len(raw))
    assert any(claim in said for claim in true), said


def test_chips_carry_on_from_the_features_that_a_link_names():
    student = Modeller("bikeshare?use=wind_temperature").chip("switch", 10)
    assert names(student.stage) == ["temperature", "wind", "total"]
    assert student.address == {"terms": "5_7_10"}


def test_with_a_log_the_riders_multiply_and_no_day_is_below_zero():
    student = Modeller("bikeshare").chip("transform", 0, "log")
    stage, split = student.stage, student.stage.model.problem.split
    assert stage.facts["n_negative"] == 0 and "zero" not in stage.verdict.text
    riders = charts(stage)[1].marks[0].y[:584]
    assert riders == pytest.approx(np.exp(stage.model.predict(split.X_train)))
    sentence = cells(student.view("words").stage)["working day"][2]
    assert sentence.endswith("% lower on a working day than at a weekend")


def test_the_checks_wait_until_a_tab_or_a_goal_asks_for_them(monkeypatch):
    findings = Mock(wraps=checks.findings)
    monkeypatch.setattr(checks, "findings", findings)
    facts = open_link("bikeshare").facts
    assert "finding" in list(facts) and not findings.called
    assert facts["finding"] == "curve"
