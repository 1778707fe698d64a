"""The lasso page shows its known answers."""

import pytest
from sklearn.linear_model import Lasso

from tests.app.harness import open_link


def test_the_lasso_page_standardises_real_features_on_the_training_rows():
    model = open_link("lasso?data=bikeshare&alpha=20").model
    X, y = model.problem.split.X_train, model.problem.split.y_train
    peer = Lasso(alpha=20, tol=1e-12).fit((X - X.mean(0)) / X.std(0), y)
    assert model.weights[1:] == pytest.approx(peer.coef_ / X.std(0), abs=1e-6)


@pytest.mark.parametrize("data", ["synthetic", "co2", "bikeshare"])
def test_the_alpha_slider_ends_where_every_weight_is_zero(data):
    *_, before, last = open_link(f"lasso?data={data}").sliders[0].stops
    assert open_link(f"lasso?data={data}&alpha={before}").model.weights[1:].any()
    assert not open_link(f"lasso?data={data}&alpha={last}").model.weights[1:].any()
