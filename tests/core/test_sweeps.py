from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.linear_model import Ridge

import linreg_core as core
from tests.core.oracles import (
    AWKWARD,
    awkward_problem,
    exact_least_squares,
    seeds,
    worst_gap_by_count,
)


def scores_one_by_one(split, solve, fresh=False):
    """(2, p): training and validation R² from a separate fit at each count."""
    scores = []
    for count in range(1, split.X_train.shape[1] + 1):
        rows = [
            (X[:, :count], y - X[:, count:] @ split.true_weights[count:] if fresh else y)
            for X, y in ((split.X_train, split.y_train), (split.X_val, split.y_val))
        ]
        bias, weights = solve(*rows[0])
        scores.append([core.r2_score(y, bias + X @ weights) for X, y in rows])
    return np.transpose(scores)


def solver(alpha):
    def solve(X, y):
        if alpha:
            model = core.Lasso(alpha).fit(X, y)
            return model.intercept_, model.coef_
        weights = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean(), rcond=1e-11)[0]
        return y.mean() - X.mean(axis=0) @ weights, weights

    return solve


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("alpha", [0, 0.1, 0.01, 0.0001])
@pytest.mark.parametrize(("n", "p"), [(5, 40), (100, 99), (30, 70), (500, 20)])
def test_a_sweep_equals_a_separate_fit_at_each_count(n, p, alpha, fresh):
    split = core.make_linear_data(n, 50, p, 0.2, seed=1)
    curve = core.prepare_sweep(split, fresh).scores(alpha)
    assert_array_equal(curve.n_features, np.arange(1, p + 1))
    expected = scores_one_by_one(split, solver(alpha), fresh)
    assert_allclose([curve.train, curve.validation], expected, rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("alpha", [0, 0.003])
def test_a_sweep_far_wider_than_its_rows_equals_a_separate_fit_at_each_count(alpha, fresh):
    split = core.make_linear_data(8, 10, 300, 0.2, seed=2)
    curve = core.prepare_sweep(split, fresh).scores(alpha)
    expected = scores_one_by_one(split, solver(alpha), fresh)
    assert_allclose([curve.train, curve.validation], expected, rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("alpha", [1e-6, 0.1, 1e4])
@pytest.mark.parametrize(("n", "p"), [(5, 40), (30, 29), (500, 20)])
def test_a_ridge_sweep_equals_scikit_learn_at_each_count(n, p, alpha, fresh):
    def solve(X, y):
        model = Ridge(alpha, solver="svd").fit(X, y)
        return model.intercept_, model.coef_

    split = core.make_linear_data(n, 50, p, 0.2, seed=1)
    bands = core.score_bands([core.prepare_sweep(split, fresh)], alpha, penalty="ridge")
    expected = scores_one_by_one(split, solve, fresh)
    assert_allclose([bands.train[1], bands.validation[1]], expected, rtol=1e-7, atol=1e-7)


@settings(max_examples=10)
@given(st.sampled_from(["repeats", "sums", "uniform"]), seeds, st.sampled_from([4, 7, 20]))
def test_least_squares_sweeps_dependent_columns_of_wildly_different_scale(kind, seed, n):
    X, y = awkward_problem(kind, seed, n, p=7)
    assume(np.ptp(y) > 0)
    random = np.random.default_rng(seed)
    scales = 2.0 ** random.integers(-25, 25, size=7)
    split = core.Split(X * scales, y, random.normal(size=(9, 7)) * scales, random.normal(size=9))
    curve = core.score_vs_features(split)
    expected = scores_one_by_one(split, exact_least_squares)
    assert_allclose([curve.train, curve.validation], expected, rtol=1e-8, atol=1e-8)


@settings(max_examples=20)
@given(st.sampled_from(["repeats", "dummies", "ties", "sums"]), seeds, st.integers(3, 12))
def test_least_squares_sweeps_past_repeated_and_constant_columns(kind, seed, n):
    X, y = awkward_problem(kind, seed, n, p=7)
    assume(np.ptp(y) > 0)
    # Validation rows that do not share the dependence tell the shortest weights from the rest.
    random = np.random.default_rng(seed)
    split = core.Split(X, y, random.normal(size=(9, X.shape[1])), random.normal(size=9))
    curve = core.score_vs_features(split)
    expected = scores_one_by_one(split, exact_least_squares)
    assert_allclose([curve.train, curve.validation], expected, rtol=1e-8, atol=1e-8)


@pytest.mark.parametrize("scaling", ["raw", "standardised"])
@pytest.mark.parametrize("n", [3, 8, 20])
def test_least_squares_sweeps_high_powers_and_seasons(n, scaling):
    years = np.arange(n + 4) * 0.37
    x = 2 * years / years[n - 1] - 1
    X = np.hstack([core.polynomial(x, 15), core.seasonal(years, 1)])
    X, y = core.fit_scaling(X[:n], scaling).apply(X), years + np.cos(9 * years)
    split = core.Split(X[:n], y[:n], X[n:], y[n:])
    curve = core.score_vs_features(split)
    # Every third count is enough: exact arithmetic on these columns is slow.
    for count in range(2, 18, 3):
        bias, weights = exact_least_squares(X[:n, :count], y[:n])
        y_hat = bias + X[:, :count] @ weights
        expected = core.r2_score(y[:n], y_hat[:n]), core.r2_score(y[n:], y_hat[n:])
        assert_allclose([curve.train[count - 1], curve.validation[count - 1]], expected, rtol=1e-6)


@pytest.mark.parametrize("kind", AWKWARD)
@given(seed=seeds, n=st.sampled_from([2, 3, 5, 16, 40]), alpha=st.sampled_from([0.1, 0.003, 1e-4]))
# With dummies, this has a column whose weight and share in a combination are both only rounding.
@example(seed=121595889, n=8, alpha=0.003)
# With powers, this passes through columns that would need huge weights.
@example(seed=486120288, n=9, alpha=1e-4)
def test_the_lasso_is_optimal_at_every_count(kind, seed, n, alpha):
    X, y = awkward_problem(kind, seed, n, p=25)
    assert worst_gap_by_count(X, y, alpha) < 1e-6


def test_bands_are_percentiles_of_the_draws_and_report_progress():
    sweeps = [core.prepare_sweep(core.make_linear_data(20, 20, 6, 0.2, seed)) for seed in range(11)]
    reported = []
    bands = core.score_bands(sweeps, 0.01, reported.append)
    curves = [sweep.scores(0.01) for sweep in sweeps]
    assert_allclose(bands.train, np.sort([c.train for c in curves], axis=0)[[1, 5, 9]])
    assert_allclose(bands.validation, np.sort([c.validation for c in curves], axis=0)[[1, 5, 9]])
    assert_allclose(reported, np.arange(1, 12) / 11)


def test_a_long_lasso_goes_in_steps_that_leave_numpys_warnings_alone():
    split, settings = core.make_linear_data(20, 20, 15, 0.2, seed=0), np.geterr()
    for steps in (
        core.lasso_knots_in_steps(split.X_train, split.y_train, 0),
        core.prepare_sweep(split).scores_in_steps(0.01),
    ):
        done = [next(steps)]
        assert np.geterr() == settings
        done += steps
        assert len(done) >= 15 and done == sorted(done)
        assert 0 <= done[0] < 0.1 and done[-1] == 1


def test_threads_can_share_a_sweep():
    sweep = core.prepare_sweep(core.make_linear_data(60, 60, 50, 0.2, seed=0), fresh=True)
    alphas = [0, 0.01, 0.001, 0.0001] * 4
    with ThreadPoolExecutor(4) as pool:
        curves = list(pool.map(sweep.scores, alphas))
    for alpha, curve in zip(alphas, curves, strict=True):
        assert_allclose(curve.validation, sweep.scores(alpha).validation, rtol=1e-10)


@pytest.mark.parametrize("alpha", [1e-11, 1e-14, 1e-60])
@pytest.mark.parametrize(("n_rows", "n_features"), [(5, 60), (20, 40)])
def test_a_tiny_alpha_still_picks_the_perfect_fit_with_the_least_penalty(n_rows, n_features, alpha):
    split = core.make_linear_data(n_rows, 50, n_features, 0.2, seed=3)
    mean, y_mean = split.X_train.mean(axis=0), split.y_train.mean()
    X, y = (split.X_train - mean)[1:], (split.y_train - y_mean)[1:]
    signed = linprog(np.ones(2 * n_features), A_eq=np.hstack([X, -X]), b_eq=y).x
    y_hat = y_mean + (split.X_val - mean) @ (signed[:n_features] - signed[n_features:])
    found = core.score_vs_features(split, alpha).validation[-1]
    assert found == pytest.approx(core.r2_score(split.y_val, y_hat), abs=1e-6)
