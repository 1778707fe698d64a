"""Each chart of a descent draws the numbers that a separate calculation gives."""

import numpy as np
import pytest
from sklearn.metrics import r2_score

from linreg_app.lessons import read_link
from linreg_app.stage import gestures
from tests.app.descents import by_hand, columns
from tests.app.harness import build, open_link, trace, unpacked

WAYS = ["rate=0.028", "batch=32&epochs=20", "optimizer=adam&rate=0.2&scaling=centred"]


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "scaling=standardised",
        "data=synthetic",
        "data=bikeshare&scaling=raw&feature=1",
        "zoom=1",
    ],
)
def test_the_loss_is_the_same_all_along_each_contour_and_falls_towards_the_star(settings):
    stage = open_link(f"descent?{settings}")
    chart, (A, y) = stage.panels[1], columns(stage.model)
    exact = np.linalg.lstsq(A, y)[0]
    np.testing.assert_allclose(np.ravel(trace(chart, "Least loss")), exact[:2], 1e-5)
    heights = []
    for band in (each for each in chart.traces if each.get("fill")):
        weights = np.tile(exact, (len(unpacked(band["x"])), 1))
        weights[:, 0], weights[:, 1] = unpacked(band["x"]), unpacked(band["y"])
        in_view = abs(chart.y.fraction(weights[:, 1]) - 0.5) <= 0.5
        above = np.mean(((weights[in_view] - exact) @ A.T) ** 2, axis=1)
        np.testing.assert_allclose(above, above[0], 1e-2)
        heights.append(above[0])
    assert len(heights) > 5 and (np.diff(heights) < 0).all()


@pytest.mark.parametrize("way", WAYS)
def test_the_path_the_line_and_the_loss_are_those_of_a_separate_loop(way):
    stage = open_link(f"descent?{way}")
    (fit, surface), run = stage.panels, by_hand(stage.model)
    for mark in surface.marks:
        np.testing.assert_allclose(np.column_stack([mark.x, mark.y]), run.weights, atol=1e-9)
    shift = stage.model.problem.split.X_train.mean() * (stage.model.scaling == "centred")
    played = fit.marks[1]
    predicted = run.weights[:, :1] + run.weights[:, 1:] * (played.x - shift)
    np.testing.assert_allclose(played.y, predicted, atol=1e-9)
    (curve,) = open_link(f"descent?{way}&view=loss").panels[1].marks
    np.testing.assert_allclose(curve.y, run.losses)
    np.testing.assert_allclose(curve.x, np.linspace(0, stage.facts["epochs"], len(run.losses)))


@pytest.mark.parametrize("data", ["holdout=1", "data=synthetic&rows=10"])
def test_each_r2_is_measured_against_the_spread_of_its_own_rows(data):
    stage = open_link(f"descent?{data}&view=r2")
    split, weights = stage.model.problem.split, by_hand(stage.model).weights
    rows = (split.X_train, split.y_train), (split.X_val, split.y_val)
    for curve, (X, y) in zip(stage.panels[1].marks, rows, strict=True):
        np.testing.assert_allclose(curve.y, [r2_score(y, w[0] + X @ w[1:]) for w in weights])


def test_the_rows_of_each_batch_light_up():
    stage = open_link("descent?batch=32&epochs=5")
    lights = stage.panels[0].marks[-1]
    np.testing.assert_array_equal(lights.y, stage.model.problem.split.y_train)
    for lit, rows in zip(lights.lit, by_hand(stage.model).batches, strict=False):
        assert np.flatnonzero(lit).tolist() == sorted(rows)


def test_with_many_features_the_batch_moves_with_its_predictions():
    stage = open_link("descent?data=bikeshare&batch=8&epochs=1")
    (A, y), run, batch = columns(stage.model), by_hand(stage.model), stage.panels[0].marks[-1]
    np.testing.assert_array_equal(batch.y[5], y[run.batches[5]])
    np.testing.assert_allclose(batch.x[5], A[run.batches[5]] @ run.weights[5])


@pytest.mark.parametrize("way", WAYS)
def test_the_arrow_points_from_the_paused_weights_against_their_gradient(way):
    stage = open_link(f"descent?{way}&step=2")
    arrow, run = stage.panels[1].marks[-1], by_hand(stage.model)
    tail, tip = np.column_stack([arrow.x, arrow.y])
    assert np.flatnonzero(arrow.lit.any(axis=1)).tolist() == [2]
    np.testing.assert_allclose(tail, run.weights[2])
    shares = (tip - tail) / run.gradients[2]
    assert shares[0] < 0 and shares[0] == pytest.approx(shares[1])


def test_updates_that_do_not_follow_each_other_are_not_joined():
    stage = open_link("descent?rate=0.0293&epochs=1000")
    joined, dots = stage.panels[1].marks
    weights = by_hand(stage.model).weights
    np.testing.assert_allclose(joined.y, weights[: len(joined.y), 1])
    np.testing.assert_allclose(dots.y, weights[stage.player.steps, 1])


def test_racing_runs_have_seen_as_many_rows_at_each_frame():
    batched, own = open_link("descent?epochs=9&view=loss&runs=0.01_5_____40").panels[1].marks
    assert own.counts.tolist() == list(range(1, 11))
    assert batched.counts.tolist() == [1, 4, 7, 10, 13, 16, 16, 16, 16, 16]


def test_a_run_pinned_with_other_scaling_is_drawn_as_the_same_lines():
    pinned = open_link("descent?runs=0.3_50_standardised").panels[1].marks[1]
    assert [pinned.x[-1], pinned.y[-1]] == pytest.approx([-0.2268, 2.3852], abs=5e-5)


@pytest.mark.parametrize("corner", [(0, 0), (0, 1), (1, 0), (1, 1)])
@pytest.mark.parametrize("data", ["co2", "synthetic", "bikeshare"])
def test_a_start_dragged_to_the_edge_leaves_the_ground_where_it_is(data, corner):
    settings = read_link({"data": data})
    stage = build("descent", settings)
    before = stage.panels[1]
    drag = {"kind": "drag", "target": before.title, "index": 0, "x": corner[0], "y": corner[1]}
    after = build("descent", settings.changed(gestures.respond(stage, settings, drag))).panels[1]
    assert (after.x, after.y) == (before.x, before.y)
    at = after.x.fraction(after.handles.x)[0], after.y.fraction(after.handles.y)[0]
    assert at == pytest.approx(corner, abs=0.01)


@pytest.mark.parametrize(
    ("link", "is_off"), [("", False), ("start=0.816_-0.354", True), ("rate=0.04", True)]
)
def test_the_surface_says_when_the_run_has_left_it(link, is_off):
    assert ("off the chart" in open_link(f"descent?{link}").panels[1].hint) == is_off
