"""Columns that nearly repeat need huge weights, and the fit survives only if those cancel well."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

import linreg_core as core
from tests.core.oracles import seeds, worst_gap_by_count

shapes = st.sampled_from([(60, 24), (150, 70), (400, 40)])


def near_repeats(seed, n, p, has_exact_repeat):
    """Copies of a few columns, each off by a share of 1e-9 to 1e-3, with R² at each count."""
    random = np.random.default_rng(seed)
    few = random.normal(size=(n, p // 3))
    X = few[:, random.integers(p // 3, size=p)]
    X += random.normal(size=(n, p)) * 10.0 ** random.integers(-9, -2, size=p)
    y = few.sum(axis=1) + random.normal(size=n)
    # Projecting on the columns gives the best fit with no weights to cancel.
    Q, _ = np.linalg.qr(core.with_ones(X))
    scores = np.cumsum((y @ Q[:, 1:]) ** 2) / (n * y.var())
    if has_exact_repeat:
        X, scores = np.insert(X, 1, X[:, 0], axis=1), np.insert(scores, 1, scores[0])
    return X, y, scores


@settings(max_examples=15)
@given(seeds, shapes, st.booleans())
def test_every_solver_reaches_the_least_loss(seed, shape, has_exact_repeat):
    X, y, scores = near_repeats(seed, *shape, has_exact_repeat)
    for model in core.LinearRegression(), core.Lasso(alpha=0):
        assert model.fit(X, y).score(X, y) == approx(scores[-1], abs=1e-6)
    assert 1 - core.loss_surface(X, y).best_loss / y.var() == approx(scores[-1], abs=1e-6)
    assert core.least_squares(X, y).redundant == ({1: (0,)} if has_exact_repeat else {})


@pytest.mark.parametrize("alpha", [0, 1e-20])
@settings(max_examples=10)
@given(seeds, shapes, st.booleans())
def test_a_sweep_reaches_the_least_loss_at_every_count(alpha, seed, shape, has_exact_repeat):
    X, y, scores = near_repeats(seed, *shape, has_exact_repeat)
    assert_allclose(core.score_vs_features(core.Split(X, y, X, y), alpha).train, scores, atol=1e-6)


@settings(max_examples=10)
@given(seeds)
def test_a_wide_table_is_fitted_perfectly_with_the_shortest_weights(seed):
    X, y, _ = near_repeats(seed, 20, 300, has_exact_repeat=True)
    shortest = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    assert_allclose(core.least_squares(X, y).weights, shortest, atol=1e-4 * np.abs(shortest).max())


@settings(max_examples=15)
@given(seeds)
def test_float32_copies_beside_exact_repeats_are_fitted_as_well_as_their_span_allows(seed):
    random = np.random.default_rng(seed)
    columns = random.normal(size=(50, 10)) * 10.0 ** random.integers(-1, 3, size=10)
    copies, y = columns.astype(np.float32), random.normal(size=50)
    X = np.hstack([columns, copies, copies])[:, random.permutation(30)]
    best = core.LinearRegression().fit(np.hstack([columns, columns - copies]), y)
    expected = best.score(np.hstack([columns, columns - copies]), y)
    assert core.LinearRegression().fit(X, y).score(X, y) == approx(expected, abs=1e-5)
    assert core.score_vs_features(core.Split(X, y, X, y)).train[-1] == approx(expected, abs=1e-5)


@settings(max_examples=15)
@given(seeds)
def test_modest_weights_on_near_repeats_are_found_to_the_digits_that_the_columns_allow(seed):
    X, _, _ = near_repeats(seed, 300, 80, has_exact_repeat=False)
    weights = np.random.default_rng(seed).normal(size=80)
    assert_allclose(core.loss_surface(X, X @ weights).best_weights[1:], weights, atol=1e-4)


@pytest.mark.parametrize(("step", "n", "degree"), [(10, 10, 15), (1, 10, 20), (1, 12, 20)])
def test_more_raw_powers_than_rows_pass_through_every_point(step, n, degree):
    X, y = core.polynomial(step * np.arange(1.0, n + 1), degree), np.sin(2.0 * np.arange(n))
    assert core.LinearRegression().fit(X, y).score(X, y) == approx(1, abs=1e-9)
    assert_allclose(core.score_vs_features(core.Split(X, y, X, y)).train[n - 2 :], 1, atol=1e-9)


def test_descent_on_raw_powers_of_years_heads_for_a_solution():
    years = np.linspace(1960, 2020, 50)
    surface = core.loss_surface(core.polynomial(years, 6), np.sin(years / 9))
    destination = surface.destination(core.starting_weights(6))
    # Huge terms cancel in these predictions, so the loss itself has only a few digits.
    assert surface.loss_at(destination) == approx(surface.best_loss, abs=1e-3)


def test_the_lasso_stays_optimal_after_near_repeats_leave_the_active_set():
    """Their huge weights cancel as they go, and would take the digits of the others with them."""
    random = np.random.default_rng(991)
    few = random.normal(size=(8, 8))
    X = few[:, random.integers(8, size=24)]
    X += random.normal(size=(8, 24)) * 10.0 ** random.integers(-11, -3, size=24)
    y = few.sum(axis=1) + random.normal(size=8)
    assert worst_gap_by_count(X, y, alpha=1e-5) < 2e-5
