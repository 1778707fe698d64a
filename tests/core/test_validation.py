import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy import stats
from sklearn import linear_model
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score

import linreg_core as core
from tests.core.oracles import awkward_problem, exact_least_squares, plain_problem, seeds

kinds = st.sampled_from(["uniform", "repeats", "dummies", "ties", "sums"])


def splitter(cv, forward):
    return TimeSeriesSplit(cv) if forward else KFold(cv)


def refit_losses(X, y, train, held_out):
    """The held-out loss of a separate minimum-norm fit at each count of features."""
    centred, losses = X - X[train].mean(axis=0), []
    centred[:, np.ptp(X[train], axis=0) == 0] = 0
    for count in range(1, X.shape[1] + 1):
        target = y - y[train].mean()
        weights = np.linalg.lstsq(centred[train, :count], target[train], rcond=1e-10)[0]
        losses.append(core.loss(target[held_out], centred[held_out, :count] @ weights))
    return losses


@given(st.integers(8, 40), st.integers(2, 7), st.booleans())
def test_folds_are_scikit_learns(n, cv, forward):
    theirs = splitter(cv, forward).split(np.zeros(n))
    for fold, (train, validation) in zip(core.folds(n, cv, forward), theirs, strict=True):
        assert_array_equal(fold.train, train)
        assert_array_equal(fold.validation, validation)


@pytest.mark.parametrize("forward", [False, True])
@pytest.mark.parametrize("shape", [(17, 5), (203, 4)])
@pytest.mark.parametrize(
    ("search", "peer"),
    [
        (core.cross_validate_ridge, linear_model.Ridge),
        (core.cross_validate_lasso, lambda a: linear_model.Lasso(a, tol=1e-13, max_iter=10**6)),
    ],
)
def test_each_folds_loss_is_scikit_learns(search, peer, shape, forward):
    X, y = plain_problem(0, *shape)
    ours = search(X, y, 4, [0.05, 2], forward)
    settings = {"cv": splitter(4, forward), "scoring": "neg_mean_squared_error"}
    expected = np.transpose([-cross_val_score(peer(a), X, y, **settings) for a in ours.alphas])
    assert_allclose(ours.fold_losses, expected, rtol=1e-6)
    assert_allclose(ours.standard_errors, stats.sem(expected), rtol=1e-6)


@given(kinds, seeds, st.sampled_from([7, 100]), st.booleans())
def test_the_loss_at_each_count_is_a_refit_without_each_fold(kind, seed, n, forward):
    X, y = awkward_problem(kind, seed, n, p=5)
    expected = [refit_losses(X, y, *rows) for rows in splitter(3, forward).split(X)]
    assert_allclose(core.cross_validate_by_count(X, y, 3, forward).fold_losses, expected, atol=1e-9)


@given(kinds, seeds, st.sampled_from([2, 3, 8, 25]), st.sampled_from([1, 4, 10]))
def test_leave_one_out_is_a_refit_without_each_row(kind, seed, n, p):
    X, y = awkward_problem(kind, seed, n, p)
    expected = np.array([refit_losses(X, y, *rows) for rows in KFold(n).split(X)])
    assert_allclose(core.leave_one_out_by_count(X, y).fold_losses, expected, rtol=1e-7, atol=1e-9)
    assert core.leave_one_out(X, y) == approx(expected[:, -1].mean(), abs=1e-9)


@settings(max_examples=5)
@given(seeds)
def test_leave_one_out_keeps_its_digits_on_a_curve_that_nearly_interpolates(seed):
    x, y = np.random.default_rng(seed).uniform(-1, 1, (2, 10))
    X, errors = core.polynomial(x, 8), []
    for row in range(10):
        bias, weights = exact_least_squares(np.delete(X, row, axis=0), np.delete(y, row))
        errors.append(y[row] - bias - X[row] @ weights)
    assert core.leave_one_out(X, y) == approx(np.mean(np.square(errors)), rel=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_leave_one_out_is_a_refit_on_as_many_raw_powers_as_rows(seed):
    # These draws are clear of the limit where least squares gives up the shortest weights. At that
    # limit the last digit of X chooses between two best fits, so no one refit is the answer.
    x, y = np.random.default_rng(seed).uniform(-200, 200, (2, 15))
    X, errors = core.polynomial(x, 15), []
    for train, row in KFold(15).split(X):
        errors.append(y[row] - core.least_squares(X[train], y[train]).predict(X[row]))
    assert core.leave_one_out(X, y) == approx(np.mean(np.square(errors)), rel=1e-3)


def test_with_no_features_each_row_is_predicted_by_the_mean_of_the_others():
    assert core.leave_one_out(np.empty((3, 0)), [0, 2, 4]) == approx((9 + 0 + 9) / 3)


def test_the_simplest_model_is_within_one_standard_error_of_the_best():
    # The least mean is 2, in the third column, and its standard error is 1.
    fold_losses = np.array([[3.1, 2.9, 1, 2.5], [3.1, 2.9, 3, 2.5]])
    by_count = core.CountValidation(fold_losses)
    assert (by_count.best, by_count.simplest, list(by_count.n_features)) == (3, 2, [1, 2, 3, 4])
    by_alpha = core.CrossValidation(fold_losses, alphas=np.array([8.0, 4, 2, 1]))
    assert (by_alpha.alpha, by_alpha.simplest_alpha) == (2, 4)


@given(kinds, seeds, st.sampled_from([3, 12]))
def test_each_row_of_the_fits_by_count_is_the_fit_to_that_many_columns(kind, seed, n):
    X, y = awkward_problem(kind, seed, n, p=4)
    for count, found in enumerate(core.least_squares_by_count(X, y), start=1):
        bias, weights = exact_least_squares(X[:, :count], y)
        assert_allclose(found, [bias, *weights, *[0] * (X.shape[1] - count)], atol=1e-9)
