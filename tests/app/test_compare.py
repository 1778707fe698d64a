"""Compare lets scikit-learn finish, within a bounded time."""

import pytest

from linreg_app.views import compare
from tests.app.harness import open_link


@pytest.mark.parametrize("query", ["alpha=0.0046", "alpha=0.0001", "data=co2", "data=bikeshare"])
def test_the_two_lassos_agree_once_both_have_converged(query, monkeypatch):
    monkeypatch.setattr(compare, "MOST_SECONDS", 60)
    verdict = open_link(f"lasso?{query}&view=compare").verdict
    assert verdict.text.startswith("The two agree") and verdict.tone == "good"


def test_when_its_time_is_up_scikit_learn_is_said_to_stop_short(monkeypatch):
    monkeypatch.setattr(compare, "MOST_SECONDS", 1e-9)
    verdict = open_link("lasso?alpha=1e-7&view=compare").verdict
    assert verdict.text.startswith("scikit-learn stops short") and verdict.tone != "good"


def test_a_descent_that_diverges_is_not_said_to_be_on_its_way():
    verdict = open_link("descent?rate=0.03&view=compare").verdict
    assert verdict.text.startswith("Diverged") and verdict.tone == "bad"
