import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

import linreg_core as core
from tests.core.oracles import awkward_problem, exact_least_squares, plain_problem, seeds

# Tall tables take another route to their R factor than short ones.
row_counts = st.sampled_from([8, 30, 300, 9000])


@given(seeds, row_counts)
def test_the_gradient_is_zero_at_the_solution(seed, n):
    X, y = plain_problem(seed, n)
    y_hat = core.least_squares(X, y).predict(X)
    assert_allclose(core.loss_gradient(core.with_ones(X), y, y_hat), 0, atol=1e-11)


@given(seeds, row_counts)
def test_the_solution_is_the_normal_equations(seed, n):
    X, y = plain_problem(seed, n)
    fit = core.least_squares(X, y)
    exact = core.textbook.normal_equation(core.with_ones(X), y)
    assert_allclose([fit.bias, *fit.weights], exact, atol=1e-9)
    through_origin = core.least_squares(X, y, fit_intercept=False)
    assert through_origin.bias == 0
    assert_allclose(through_origin.weights, core.textbook.normal_equation(X, y), atol=1e-9)


@given(seeds, row_counts)
def test_row_order_shift_and_scale_do_not_change_the_model(seed, n):
    X, y = plain_problem(seed, n)
    random = np.random.default_rng(seed)
    order, scale = random.permutation(n), 10.0 ** random.integers(-40, 40, size=4)
    moved = core.least_squares((X[order] + random.normal(0, 1000, 4)) * scale, y[order] + 1000)
    assert_allclose(moved.weights * scale, core.least_squares(X, y).weights, atol=1e-9)


@given(st.sampled_from(["repeats", "dummies", "ties", "sums"]), seeds, st.integers(1, 12))
def test_dependent_columns_get_the_shortest_weights(kind, seed, n):
    X, y = awkward_problem(kind, seed, n, p=6)
    fit, (bias, weights) = core.least_squares(X, y), exact_least_squares(X, y)
    assert_allclose([fit.bias, *fit.weights], [bias, *weights], atol=1e-9)
    assert fit.rank + len(fit.constant) + len(fit.redundant) == X.shape[1]


@pytest.mark.parametrize("kind", ["uniform", "repeats", "dummies"])
def test_a_very_wide_table_gets_the_shortest_weights(kind):
    X, y = awkward_problem(kind, seed=0, n=12, p=600)
    expected = np.linalg.pinv(X - X.mean(axis=0), rcond=1e-10) @ y
    assert_allclose(core.least_squares(X, y).weights, expected, atol=1e-11)


@given(st.sampled_from(["uniform", "repeats", "dummies"]), seeds, st.sampled_from([3, 6, 20]))
def test_the_scale_of_dependent_columns_does_not_change_the_predictions(kind, seed, n):
    X, y = awkward_problem(kind, seed, n, p=6)
    scaled = X * 2.0 ** np.random.default_rng(seed).integers(-40, 40, X.shape[1])
    expected = core.least_squares(X, y).predict(X)
    assert_allclose(core.least_squares(scaled, y).predict(scaled), expected, atol=1e-9)


@pytest.mark.parametrize("n", [3, 9, 16, 40])
def test_high_powers_match_exact_arithmetic(n):
    x = np.linspace(-1, 1, n)
    X, y = core.polynomial(x, 15), np.cos(7 * x + 1)
    assert_allclose(core.least_squares(X, y).weights, exact_least_squares(X, y)[1], atol=1e-8)


@pytest.mark.parametrize("scaling", ["raw", "centred", "standardised"])
def test_every_method_and_scaling_gives_the_same_line(scaling):
    X, y = np.array([[10.0], [20], [30], [40]]), [25, 45, 65, 85]
    scaling = core.fit_scaling(X, scaling)
    rate = core.stability_limit(scaling.apply(X)) / 2
    for model in (
        core.LinearRegression(),
        core.Lasso(0),
        core.GradientDescentRegressor(rate, 200_000),
    ):
        model.fit(scaling.apply(X), y)
        assert scaling.to_original([model.intercept_, *model.coef_]) == approx([5, 2], rel=1e-9)


def test_large_closely_spaced_values_keep_their_slope():
    t, y = 4e9 + 100 * np.arange(4.0)[:, None], [1, 2, 3, 4]
    for model in core.LinearRegression(), core.Lasso(0):
        model.fit(t, y)
        assert [model.intercept_, *model.coef_] == approx([-39999999, 0.01], rel=1e-14)
        assert model.score(t, y) == approx(1, abs=1e-12)


@pytest.mark.parametrize("n", [4, 50, 3000])
@pytest.mark.parametrize(("first", "tick"), [(1.7e9, 1), (1.7e15, 30), (1.7e18, 2**20)])
def test_timestamps_match_exact_arithmetic(n, first, tick):
    X, y = plain_problem(seed=0, n=n, p=2)
    X[:, 0] = first + tick * np.arange(n)
    fit, (bias, weights) = core.least_squares(X, y), exact_least_squares(X, y)
    assert_allclose([fit.bias, *fit.weights], [bias, *weights], rtol=1e-11)


CELSIUS_KELVIN = np.array(
    [[0.1, 273.25], [0.2, 273.35], [0.3, 273.45], [0.4, 273.55], [0.5, 273.65]]
)


@pytest.mark.parametrize("scaling", ["raw", "centred", "standardised"])
@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
@pytest.mark.parametrize("copies", [1, 1000])
def test_kelvin_repeats_celsius(scaling, order, copies):
    X, y = np.tile(CELSIUS_KELVIN[:, order], (copies, 1)), [1, 3, 2, 5, 4] * copies
    scaling = core.fit_scaling(X, scaling)
    fit = core.least_squares(scaling.apply(X), y)
    assert (fit.rank, fit.redundant) == (1, {1: (0,)})
    assert fit.weights / scaling.scale == approx([4, 4])
    assert core.r2_score(y, fit.predict(scaling.apply(X))) == approx(0.64)


@pytest.mark.parametrize("n", [40, 50_000])
def test_the_result_names_just_the_columns_that_are_repeated(n):
    random = np.random.default_rng(0)
    a, b, c = random.normal(size=(3, n))
    dummies = np.eye(3)[np.arange(n) % 3]
    X = np.column_stack([a, np.full(n, 0.1), b, c, a - 2 * c, dummies, 1.8 * b + 32])
    fit = core.least_squares(X, random.normal(size=n))
    assert (fit.rank, fit.constant) == (5, (1,))
    assert fit.redundant == {4: (0, 3), 7: (5, 6), 8: (2,)}


def test_a_repeat_is_named_even_among_high_powers():
    powers = core.polynomial(np.linspace(0, 1, 50), 10)
    fit = core.least_squares(np.column_stack([powers, powers[:, 6]]), np.arange(50.0) % 3)
    assert fit.redundant == {10: (6,)}
    assert fit.weights[10] == approx(fit.weights[6])


@pytest.mark.parametrize("n", [3, 20])
def test_dependent_columns_of_wildly_different_scale(n):
    X, y = plain_problem(seed=1, n=n, p=3)
    X = X[:, [0, 1, 2, 1, 0]] * 2.0 ** np.array([-30, 30, 0, 31, 25])
    assert_allclose(
        core.least_squares(X, y).weights, exact_least_squares(X, y)[1], rtol=1e-9, atol=1e-16
    )


def test_a_near_repeat_is_a_feature_of_its_own():
    X, _ = plain_problem(seed=2, p=2)
    X[:, 1] = X[:, 0] + 1e-9 * X[:, 1]
    fit = core.least_squares(X, X[:, 1] - X[:, 0])
    assert (fit.rank, list(fit.weights)) == (2, approx([-1, 1]))


def test_a_constant_feature_gets_no_weight():
    fit = core.least_squares([[5], [5], [5]], [2, 2, 2])
    assert (fit.bias, list(fit.weights), fit.rank, fit.constant) == (2, [0], 0, (0,))
    assert core.least_squares([[0.3], [0.1 + 0.2], [0.3]], [1, 2, 4]).constant == (0,)


def test_one_row_gives_a_flat_model_through_it():
    fit = core.least_squares([[3, 4]], [7])
    assert (fit.bias, list(fit.weights), fit.constant) == (7, [0, 0], (0, 1))
    assert core.least_squares([[3, 4]], [25], fit_intercept=False).weights == approx([3, 4])


@pytest.mark.parametrize("n", [30, 3000])
def test_a_constant_target_gives_a_flat_model(n):
    fit = core.least_squares(plain_problem(seed=0, n=n)[0], np.full(n, 0.1))
    assert (fit.bias, list(fit.weights)) == (0.1, [0, 0, 0, 0])


def test_the_bias_is_the_mean_of_the_reference_category():
    fit = core.least_squares(core.one_hot("aabbcc", levels="abc"), [1, 3, 5, 7, 9, 11])
    assert [fit.bias, *fit.weights] == approx([2, 4, 8], rel=1e-14)


@pytest.mark.parametrize("n", [5, 300])
def test_with_no_features_and_no_intercept_every_prediction_is_zero(n):
    fit = core.least_squares(np.zeros((n, 0)), np.arange(n), fit_intercept=False)
    assert (fit.bias, fit.weights.shape) == (0, (0,))
