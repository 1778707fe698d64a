"""Scores, splits, synthetic data and features."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import linreg_core as core
from tests.core.oracles import plain_problem, seeds


def test_r2_is_about_the_mean_of_the_scored_rows():
    assert core.r2_score([1, 2, 3], [2, 2, 2]) == 0
    assert core.r2_score([1, 2, 3], [2, 3, 4]) == approx(1 - 3 / 2)
    assert core.r2_score(4e9 + np.array([1, 2, 3]), 4e9 + np.array([1, 2, 4])) == approx(0.5)


def test_rmse_is_in_the_targets_units():
    assert core.rmse([0, 0], [1, -7]) == 5


def test_an_ordered_split_validates_on_the_last_rows():
    train, val = core.split_rows(731)
    assert (list(train), list(val)) == (list(range(584)), list(range(584, 731)))
    assert len(core.split_rows(100, 0.07)[1]) == 7


@given(st.integers(1, 200), st.floats(0, 0.99), seeds)
def test_a_random_split_uses_each_row_once_and_is_repeatable(n, share, seed):
    train, val = core.split_rows(n, share, seed)
    assert sorted([*train, *val]) == list(range(n))
    assert len(train) >= 1
    assert_array_equal(val, core.split_rows(n, share, seed)[1])


def test_synthetic_data_follows_its_recipe():
    split = core.make_linear_data(4000, 4000, 6, noise=0.2, seed=0, n_useful=2)
    assert ((split.true_weights[:2] >= 0.2) & (split.true_weights[:2] < 1.2)).all()
    assert not split.true_weights[2:].any()
    for X, y in (split.X_train, split.y_train), (split.X_val, split.y_val):
        noise = y - X @ split.true_weights - split.true_bias
        assert [X.min(), X.max(), noise.mean(), noise.std()] == approx([0, 1, 0, 0.2], abs=0.01)


def test_validation_rows_do_not_change_the_training_rows():
    without, with_some = (core.make_linear_data(9, n_val, 3, 0.2, seed=5) for n_val in (0, 4))
    assert without.X_val.shape == (0, 3)
    assert_array_equal(without.y_train, with_some.y_train)


@given(seeds, st.sampled_from(["raw", "centred", "standardised"]))
def test_weights_in_original_units_make_the_same_predictions(seed, kind):
    X, _ = plain_problem(seed)
    scaling, W = core.fit_scaling(X, kind), np.random.default_rng(seed).normal(size=(3, 5))
    original = scaling.to_original(W)
    assert_allclose(core.with_ones(X) @ original.T, core.with_ones(scaling.apply(X)) @ W.T)
    assert_allclose(scaling.from_original(original[0]), W[0])


def test_standardising_gives_mean_0_and_spread_1_but_leaves_a_constant_at_0():
    X = np.column_stack([4e9 + np.arange(7), np.full(7, 0.1), [0.3] * 6 + [0.1 + 0.2]])
    scaled = core.fit_scaling(X, "standardised").apply(X)
    assert [scaled[:, 0].mean(), scaled[:, 0].std()] == approx([0, 1])
    assert not scaled[:, 1:].any()


def test_one_hot_leaves_out_the_reference_and_unseen_values():
    assert_array_equal(core.one_hot("bazc", levels="abc"), [[1, 0], [0, 0], [0, 0], [0, 1]])
    assert_array_equal(core.one_hot(np.array([2.0, 1.0]), levels=[1, 2]), [[1], [0]])
    assert core.one_hot([], levels="abc").shape == (0, 2)


def test_polynomial_gives_plain_powers():
    assert_array_equal(core.polynomial([2, -3], 3), [[2, 4, 8], [-3, 9, -27]])


def test_seasons_repeat_each_year_with_exact_zeros():
    waves = core.seasonal([2010.25, 1958.25, 2000.5], harmonics=2)
    assert_array_equal(waves, [[1, 0, 0, -1], [1, 0, 0, -1], [0, -1, 0, 1]])
