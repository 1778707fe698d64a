"""The figures of the three lessons, each first computed with plain numpy or scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import linreg_core as core


def test_lesson_1_descent_matches_to_ten_digits(co2):
    trace = core.GradientDescentRegressor().fit(*co2).trace_
    assert trace.weights[0] == approx([0.01624345363663242, -0.006117564136500754], rel=1e-14)
    assert trace.weights[50] == approx([0.25423830193795494, 2.308690415279125], rel=1e-11)
    losses = [189.4326893322345, 5.378310399525971, 5.37792824022996]
    assert trace.losses[[0, 49, 50]] == approx(losses, rel=1e-11)


def test_lesson_1_exact_solution_matches_to_ten_digits(co2):
    exact = [-0.1393886581502313, 2.3681878756344923]
    fit, surface = core.least_squares(*co2), core.loss_surface(*co2)
    assert [fit.bias, *fit.weights] == approx(exact, rel=1e-11)
    assert surface.best_weights == approx(exact, rel=1e-11)
    assert surface.best_loss == approx(5.339159275348498, rel=1e-11)


def test_lesson_1_stability_limit_depends_on_the_scaling(co2, scripps):
    X, _ = co2
    assert core.stability_limit(X) == approx(0.029357880727487396, rel=1e-11)
    assert core.stability_limit(X + 2010) == approx(1 / 2015**2, rel=1e-4)
    assert core.stability_limit(scripps[:, :1]) == approx(2.52e-7, abs=0.005e-7)
    assert core.stability_limit(core.fit_scaling(X, "standardised").apply(X)) == approx(1)


def test_lesson_1_plateau_is_not_convergence(co2):
    surface = core.loss_surface(*co2)
    assert core.descend(surface, 0.01, 50).status == "crawling"
    trace = core.descend(surface, 0.01, 1000)
    is_close = (np.abs(trace.weights - surface.best_weights) < 0.01).all(axis=1)
    assert is_close.argmax() == 799
    assert trace.status == "converged"


def test_lesson_1_crawls_for_ever_on_calendar_years(co2):
    surface = core.loss_surface(co2[0] + 2010, co2[1])
    assert core.descend(surface, surface.stability_limit / 2, 100_000).status == "crawling"


def test_lesson_2_descent_reaches_the_normal_equation_with_one_feature():
    for seed in range(30):
        split = core.make_linear_data(100, 100, 1, 0.2, seed)
        trace = core.descend(core.loss_surface(split.X_train, split.y_train), 0.5, 100)
        exact = core.textbook.normal_equation(core.with_ones(split.X_train), split.y_train)
        assert trace.weights[-1] == approx(exact, abs=0.01)
        assert trace.status == "converged"


def test_lesson_2_rate_is_unstable_from_about_four_features():
    X = core.make_linear_data(100, 0, 5, 0.2, seed=0).X_train
    assert core.stability_limit(X[:, :3]) > 0.5 > core.stability_limit(X)


@pytest.fixture(scope="module")
def draws():
    splits = [core.make_linear_data(100, 100, 99, 0.2, seed) for seed in range(100)]
    return [core.prepare_sweep(split, fresh=True) for split in splits]


@pytest.mark.parametrize(
    ("alpha", "medians"),
    [
        (0, [0.52, 0.91, 0.97, 0.89]),
        (0.01, [0.50, 0.88, 0.84, 0.61, 0.57]),
        (0.001, [0.51, 0.91, 0.97, 0.87, 0.79]),
        (0.0001, [0.52, 0.91, 0.97, 0.91, 0.79]),
    ],
)
def test_lesson_2_median_validation_scores(draws, alpha, medians):
    found = core.score_bands(draws, alpha).validation[1, [0, 9, 49, 89, 98]]
    # The reference is a median of 40 other draws, which is least steady at the two ends.
    for score, median, scatter in zip(found, medians, [0.08, 0.02, 0.02, 0.04, 0.08], strict=False):
        assert score == approx(median, abs=scatter)
    assert (found[-1] < 0) == (alpha == 0)


def test_lesson_2_sparse_truth_turns_the_tables_for_the_lasso():
    def median_scores(n_useful):
        splits = [core.make_linear_data(100, 100, 150, 0.2, seed, n_useful) for seed in range(21)]
        return [
            np.median([model.fit(s.X_train, s.y_train).score(s.X_val, s.y_val) for s in splits])
            for model in (core.Lasso(0.001), core.LinearRegression())
        ]

    assert median_scores(n_useful=None) == approx([0.32, 0.65], abs=0.08)
    lasso, shortest = median_scores(n_useful=10)
    assert lasso > shortest + 0.2


@pytest.fixture(scope="module")
def days(shared_data):
    return pd.read_csv(shared_data / "bikeshare" / "day.csv")


def rider_features(days, *more):
    names = ["workingday", "temp", "weathersit", "yr", "hum", "windspeed", "holiday", *more]
    return np.hstack([days[names], core.one_hot(days["mnth"], range(1, 13))])


def test_lesson_3_casual_riders(days):
    X, y = rider_features(days), days["casual"].to_numpy()
    train, val = core.split_rows(len(y))
    model = core.LinearRegression().fit(X[train], y[train])
    assert X.shape == (731, 18)
    assert model.score(X[train], y[train]) == approx(0.731836, abs=5e-7)
    assert model.score(X[val], y[val]) == approx(0.696773, abs=5e-7)
    assert model.coef_[:2] == approx([-791.69, 1498.72], abs=0.005)
    assert (model.predict(X) < 0).sum() == 53


def test_lesson_3_features_that_contain_the_target_score_one(days):
    X, y = rider_features(days, "cnt", "registered"), days["casual"]
    assert core.LinearRegression().fit(X, y).score(X, y) == approx(1, abs=1e-14)
