"""The overfitting page shows its known answers."""

import numpy as np
import pytest

from tests.app.harness import charts, open_link, trace


@pytest.mark.parametrize("mode", ["fresh", "added"])
def test_the_fit_that_is_drawn_has_the_score_that_is_plotted(mode):
    stage = open_link(f"overfitting?mode={mode}&count=40")
    split = stage.model.problem.split
    r2 = 1 - np.mean((split.y_val - stage.model.predict(split.X_val)) ** 2) / split.y_val.var()
    assert trace(charts(stage)[0], "Validation")[1][39] == pytest.approx(r2, rel=1e-5)


def test_a_score_below_the_axis_is_marked():
    counts, _ = trace(charts(open_link("overfitting"))[0], "Off the chart")
    assert 99 in counts


def test_predictions_beyond_the_axis_are_marked_at_its_edge():
    stage = open_link("overfitting")
    chart, split = charts(stage)[1], stage.model.problem.split
    y_hat = stage.model.predict(split.X_val)
    n_off = np.count_nonzero((y_hat < chart.x.low) | (y_hat > chart.x.high))
    assert n_off and len(trace(chart, f"{n_off} off the chart")[0]) == n_off
