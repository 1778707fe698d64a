import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from sklearn import linear_model

import linreg_core as core
from tests.core.oracles import awkward_problem, exact_least_squares, plain_problem, seeds

kinds = st.sampled_from(["uniform", "repeats", "dummies", "ties", "sums"])
alphas = st.sampled_from([1e-3, 1, 300])


@given(kinds, seeds, st.sampled_from([1, 2, 6, 40, 300]), st.sampled_from([1, 5, 30]), alphas)
def test_ridge_is_scikit_learns_and_the_textbooks(kind, seed, n, p, alpha):
    X, y = awkward_problem(kind, seed, n, p)
    ours, theirs = core.Ridge(alpha).fit(X, y), linear_model.Ridge(alpha).fit(X, y)
    found = [ours.intercept_, *ours.coef_]
    assert_allclose(found, [theirs.intercept_, *theirs.coef_], atol=1e-7)
    assert_allclose(found, core.textbook.ridge(core.with_ones(X), y, alpha), atol=1e-7)


@given(kinds, seeds, st.sampled_from([3, 20]), st.sampled_from([0, 1e-40]))
def test_ridge_ends_at_the_shortest_least_squares_fit(kind, seed, n, alpha):
    X, y = awkward_problem(kind, seed, n, p=6)
    assert_allclose(core.Ridge(alpha).fit(X, y).coef_, exact_least_squares(X, y)[1], atol=1e-9)


@settings(max_examples=20)
@given(st.sampled_from(["uniform", "repeats"]), seeds, st.sampled_from([4, 20]), alphas)
def test_columns_of_wildly_different_scale_match_exact_arithmetic(kind, seed, n, alpha):
    X, y = awkward_problem(kind, seed, n, p=6)
    X = X * 2.0 ** np.random.default_rng(seed).integers(-20, 100, size=6)
    bias, weights = exact_least_squares(X, y, alpha)
    assert_allclose(core.Ridge(alpha).fit(X, y).predict(X), bias + X @ weights, atol=1e-9)


@given(seeds, st.sampled_from([(30, 4), (5, 12)]), alphas)
def test_the_degrees_of_freedom_are_the_trace_of_the_hat_matrix(seed, shape, alpha):
    X, y = plain_problem(seed, *shape)
    C = X - X.mean(axis=0)
    hat = C @ np.linalg.solve(C.T @ C + alpha * np.eye(shape[1]), C.T)
    assert core.ridge_svd(X, y).degrees_of_freedom(alpha) == approx(np.trace(hat))


def test_the_default_path_runs_from_no_weights_to_least_squares():
    X, y = plain_problem(seed=0)
    path = core.ridge_path(X, y)
    assert path.weights.shape == (100, 4) and (np.diff(path.alphas) < 0).all()
    assert path.degrees_of_freedom[[0, -1]] == approx([0, 4], abs=0.004)
    assert_allclose(path.weights[-1], core.least_squares(X, y).weights, atol=0.005)


@pytest.mark.parametrize("n_constant", [1, 4])
def test_a_constant_feature_gets_no_weight(n_constant):
    X, y = plain_problem(seed=0)
    X[:, :n_constant] = 0.1
    assert not core.RidgeCV().fit(X, y).coef_[:n_constant].any()


@given(kinds, seeds, st.sampled_from([2, 5, 14]), st.sampled_from([1, 4, 20]))
def test_the_leave_one_out_losses_are_those_of_a_refit_without_each_row(kind, seed, n, p):
    X, y = awkward_problem(kind, seed, n, p)
    alphas, errors = [0, 1e-9, 0.01, 5], []
    for row in range(n):
        path = core.ridge_path(np.delete(X, row, axis=0), np.delete(y, row), alphas)
        errors.append(y[row] - path.biases - path.weights @ X[row])
    expected = np.mean(np.square(errors), axis=0)
    assert_allclose(core.RidgeCV(alphas).fit(X, y).losses_, expected, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("shape", [(40, 8), (15, 40), (3000, 30)])
def test_the_chosen_alpha_is_scikit_learns(shape):
    X, y = plain_problem(0, *shape)
    X[:, -1], alphas = X[:, 0], np.logspace(-2, 3, 20)
    ours = core.RidgeCV(alphas).fit(X, y)
    theirs = linear_model.RidgeCV(alphas, store_cv_results=True).fit(X, y)
    assert_allclose(ours.losses_, theirs.cv_results_.mean(axis=0))
    assert_allclose([ours.alpha_, *ours.coef_], [theirs.alpha_, *theirs.coef_], atol=1e-8)
