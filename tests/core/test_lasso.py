import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn import linear_model

import linreg_core as core
from tests.core.oracles import AWKWARD, awkward_problem, optimality_gap, plain_problem, seeds


def assert_optimal(X, y, path):
    for alpha, bias, weights in zip(path.alphas, path.biases, path.weights, strict=True):
        assert optimality_gap(X, y, bias, weights, alpha) < 1e-6


@pytest.mark.parametrize("p", [1, 50, 99, 100, 300])
def test_the_path_is_optimal_on_the_lessons_data(p):
    split = core.make_linear_data(100, 0, p, 0.2, seed=p)
    X, y = split.X_train, split.y_train
    assert_optimal(X, y, core.lasso_path(X, y, np.geomspace(1, 1e-4, 40)))


@pytest.mark.parametrize("kind", AWKWARD)
@given(seeds, st.sampled_from([1, 2, 3, 5, 16, 40, 300]), st.sampled_from([1, 4, 15, 40]))
def test_the_path_is_optimal_with_awkward_columns(kind, seed, n, p):
    X, y = awkward_problem(kind, seed, n, p)
    knots = core.lasso_knots(X, y, smallest_alpha=1e-4 * (seed % 2))
    assert_optimal(X, y, knots.path(np.geomspace(1, 1e-4, 9)))


def test_perpendicular_columns_that_all_tie_are_shrunk_alike():
    pair = np.array([[1.0, 1], [1, -1]])
    X = np.kron(np.kron(pair, pair), pair)[:, 1:]
    signs = np.array([1, -1, 1, 1, -1, 1, -1])
    assert_allclose(core.Lasso(0.25).fit(X, X @ signs).coef_, 0.75 * signs)


def test_the_first_of_two_equal_columns_takes_the_weight():
    X, y = plain_problem(seed=0)
    twice = core.Lasso(0.01).fit(np.hstack([X, X]), y).coef_
    assert_allclose(twice, [*core.Lasso(0.01).fit(X, y).coef_, 0, 0, 0, 0])


def test_kelvin_beside_celsius_never_gives_huge_weights():
    celsius = np.arange(1, 6) / 10
    X = np.column_stack([celsius, celsius + 273.15])
    for alpha in 1e-6, 1e-15, 0:
        assert np.abs(core.Lasso(alpha).fit(X, [1, 3, 2, 5, 4]).coef_).sum() == approx(8, abs=1e-3)


@pytest.mark.parametrize("scale", [1e8, 1e16])
def test_a_huge_column_is_as_good_as_free_of_the_penalty(scale):
    X, y = plain_problem(seed=3)
    # A free column can be regressed out of the others and of the target first.
    rest = [v - core.least_squares(X[:, :1], v).predict(X[:, :1]) for v in (*X.T[1:], y)]
    expected = core.Lasso(0.1).fit(np.column_stack(rest[:-1]), rest[-1]).coef_
    assert_allclose(core.Lasso(0.1).fit(X * [scale, 1, 1, 1], y).coef_[1:], expected, atol=1e-7)


@given(seeds, st.sampled_from([8, 30, 400]))
def test_row_order_and_shift_do_not_change_the_weights(seed, n):
    X, y = plain_problem(seed, n, p=12)
    order = np.random.default_rng(seed).permutation(n)
    moved = core.lasso_path(X[order] + 1000, y[order] - 1000)
    assert_allclose(moved.weights, core.lasso_path(X, y).weights, atol=1e-7)


@given(seeds)
def test_alpha_max_is_the_smallest_alpha_that_zeroes_every_weight(seed):
    X, y = plain_problem(seed)
    largest, knots = core.alpha_max(X, y), core.lasso_knots(X, y, 0)
    assert largest == knots.alpha_max == approx(np.abs((y - y.mean()) @ X).max() / len(y))
    assert knots.at(0.999 * largest).weights.any()
    for fit in knots.at(largest), core.lasso_knots(X, y, 2 * largest).at(3 * largest):
        assert not fit.weights.any()
        assert fit.bias == approx(y.mean())


@given(seeds)
def test_the_path_ends_at_least_squares(seed):
    X, y = plain_problem(seed)
    assert_allclose(core.lasso_knots(X, y, 0).at(0).predict(X), core.least_squares(X, y).predict(X))


@given(seeds, st.lists(st.sampled_from([0, 1e-3, 0.02, 0.3, 1, 50]), min_size=1, max_size=8))
def test_stored_knots_give_the_same_path_at_repeated_and_unsorted_alphas(seed, alphas):
    X, y = plain_problem(seed, p=7)
    path, from_knots = core.lasso_path(X, y, alphas), core.lasso_knots(X, y, 0).path(alphas)
    assert_allclose(from_knots.weights, path.weights, atol=1e-8)
    assert_allclose(from_knots.biases, path.biases, atol=1e-8)


def test_the_default_path_has_100_decreasing_alphas():
    X, y = plain_problem(seed=0)
    path = core.lasso_path(X, y)
    assert (path.weights.shape, path.biases.shape) == ((100, 4), (100,))
    assert_allclose(path.alphas, np.geomspace(1, 0.001, 100) * core.alpha_max(X, y))


def test_given_alphas_keep_their_order():
    X, y = plain_problem(seed=0)
    path = core.lasso_path(X, y, [0.1, 1, 0.01])
    assert_array_equal(path.alphas, [0.1, 1, 0.01])
    assert_optimal(X, y, path)


@pytest.mark.parametrize(("n", "p", "cv"), [(43, 10, 5), (21, 30, 3), (2003, 60, 5), (9, 2, 9)])
def test_cross_validation_agrees_with_a_tightly_converged_scikit_learn(n, p, cv):
    X, y = plain_problem(0, n, p)
    ours = core.cross_validate_lasso(X, y, cv)
    theirs = linear_model.LassoCV(cv=cv, tol=1e-12, max_iter=10**6).fit(X, y)
    assert_allclose(ours.alphas, theirs.alphas_)
    assert_allclose(ours.losses, theirs.mse_path_.mean(axis=1), rtol=1e-6)
    assert ours.alpha == approx(theirs.alpha_)
    assert_allclose(core.LassoCV(cv).fit(X, y).coef_, theirs.coef_, atol=1e-6)


@given(st.sampled_from(["dummies", "standardised powers"]), seeds)
def test_cross_validation_is_a_refit_without_each_fold(kind, seed):
    X, y = awkward_problem(kind, seed, n=90, p=3)
    losses = []
    for fold in np.split(np.arange(90), 3):
        model = core.Lasso(1e-4).fit(np.delete(X, fold, axis=0), np.delete(y, fold))
        losses.append(core.loss(y[fold], model.predict(X[fold])))
    assert core.cross_validate_lasso(X, y, 3, [1e-4]).losses == approx([np.mean(losses)])


def test_a_constant_target_has_no_weights_at_any_alpha():
    X, y = plain_problem(seed=0)[0], np.full(30, 0.1)
    model = core.LassoCV().fit(X, y)
    assert (model.alpha_, model.intercept_, list(model.coef_)) == (0, 0.1, [0, 0, 0, 0])


@pytest.mark.parametrize("alpha", [0.003, 0.03, 0.3])
def test_the_textbook_lasso_reaches_the_homotopys_answer(alpha):
    split = core.make_linear_data(60, 0, 6, 0.2, seed=5, n_useful=3)
    fast = core.Lasso(alpha).fit(split.X_train, split.y_train)
    plain = core.textbook.lasso(core.with_ones(split.X_train), split.y_train, alpha)
    assert plain == pytest.approx([fast.intercept_, *fast.coef_], abs=1e-8)
    assert np.array_equal(plain[1:] == 0, fast.coef_ == 0)
