import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import linreg_core as core
from tests.core.oracles import awkward_problem, exact_least_squares, plain_problem, seeds

shares_of_limit = st.sampled_from([1e-7, 0.01, 0.5, 0.9, 0.999, 1.01, 1.5, 30])


def assert_follows_the_plain_loop(X, y, share_of_limit, epochs=120):
    surface = core.loss_surface(X, y)
    rate = share_of_limit * surface.stability_limit
    trace = core.descend(surface, rate, epochs)

    model, A = core.textbook.LinearModel(X.shape[1]), core.with_ones(X)
    for weights, loss in zip(trace.weights, trace.losses, strict=True):
        assert np.abs(weights - model.w).max() <= 1e-9 * np.abs(model.w).max()
        (expected,) = model.train(A, y, rate, epochs=1)
        # Near a perfect fit, the loop's own loss is nothing but rounding.
        assert abs(loss - expected) <= 1e-9 * expected + 1e-20 * trace.losses[0]
    assert (trace.losses >= 0).all()


@given(seeds, st.sampled_from([(1, 1), (30, 4), (5, 12), (400, 3)]), shares_of_limit)
def test_the_history_is_the_plain_loops(seed, shape, share):
    assert_follows_the_plain_loop(*plain_problem(seed, *shape), share)


@given(st.sampled_from(["repeats", "dummies", "powers"]), seeds, shares_of_limit)
def test_the_history_is_the_plain_loops_with_awkward_columns(kind, seed, share):
    assert_follows_the_plain_loop(*awkward_problem(kind, seed, n=20, p=8), share)


@pytest.mark.parametrize("first", [2010, 1.7e9])
@pytest.mark.parametrize("share", [0.04, 0.5, 0.99, 1.1])
def test_the_history_is_the_plain_loops_on_calendar_years_and_timestamps(first, share):
    years = np.arange(120) / 12
    y = 2.4 * years + 3 * np.sin(2 * np.pi * years)
    assert_follows_the_plain_loop(first + years[:, None], y, share, epochs=1000)


@given(seeds)
def test_the_gradient_is_the_slope_of_the_loss(seed):
    X, y = plain_problem(seed)
    A, w = core.with_ones(X), np.random.default_rng(seed).normal(size=5)
    slopes = [
        (core.loss(y, core.forward(A, w + step)) - core.loss(y, core.forward(A, w - step))) / 2e-4
        for step in 1e-4 * np.eye(5)
    ]
    assert_allclose(core.loss_gradient(A, y, core.forward(A, w)), slopes, atol=1e-7)
    assert_allclose(core.loss_surface(X, y).gradient_at(w), slopes, atol=1e-7)


@given(seeds, st.sampled_from([1, 3, 30, 500]))
def test_the_surface_has_the_loss_and_curvature_of_the_rows(seed, n):
    X, y = plain_problem(seed, n)
    A, W = core.with_ones(X), np.random.default_rng(seed).normal(size=(3, 5))
    surface = core.loss_surface(X, y)
    assert_allclose(surface.loss_at(W), [core.loss(y, A @ w) for w in W], rtol=1e-10)
    assert surface.loss_at(W[0]) == approx(core.loss(y, A @ W[0]))
    assert_allclose(surface.hessian, 2 / n * A.T @ A, atol=1e-11)
    assert_allclose(surface.curvatures, np.linalg.eigvalsh(2 / n * A.T @ A), atol=1e-11)


@given(seeds, st.sampled_from([(1, 3), (4, 9), (5, 4), (30, 4)]), st.sampled_from([0, 2000]))
def test_the_bottom_is_the_shortest_least_squares_fit_however_high_the_target(seed, shape, x_shift):
    X, y = plain_problem(seed, *shape)
    X, y = X + x_shift, y + 1e9
    bias, weights = exact_least_squares(X, y)
    assert_allclose(core.loss_surface(X, y).best_weights, [bias, *weights], rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize("size", [1e-8, 1, 100, 1e8, 1e18])
@pytest.mark.parametrize("n", [1, 2])
def test_the_bottom_of_a_wide_table_is_right_whatever_the_size_of_its_values(n, size):
    X, y = size * np.array([[1.0, 2, 4], [3, 1, 2]])[:n], np.array([1.0, 2])[:n]
    bias, weights = exact_least_squares(X, y)
    assert_allclose(core.loss_surface(X, y).best_weights, [bias, *weights], rtol=1e-10)


@pytest.mark.parametrize("rate", [1e-12, 1e-4])
def test_the_history_keeps_its_digits_when_the_bottom_is_very_far_or_very_near_zero(rate):
    X, y = plain_problem(seed=0)
    X = core.fit_scaling(X, "standardised").apply(X)
    assert_follows_the_plain_loop(X, 1e9 * y, rate)
    near = core.loss_surface(X, 1e-15 * y)
    (last,) = core.descend(near, rate, 10**15, keep=[10**15]).weights
    assert_allclose(last, near.best_weights, rtol=1e-9)


@pytest.mark.parametrize("n", [30, 3000])
def test_the_loss_of_a_near_perfect_fit_keeps_its_digits(n):
    X, noise = plain_problem(seed=0, n=n)
    y = X @ [1, 2, 3, 4] + 1e-9 * noise
    expected = 1e-18 * core.loss_surface(X, noise).best_loss
    assert core.loss_surface(X, y).best_loss == approx(expected, rel=1e-4, abs=0)


@given(st.sampled_from(["repeats", "dummies", "uniform"]), seeds, st.sampled_from([3, 30]))
def test_descent_ends_at_the_exact_solution_nearest_its_start(kind, seed, n):
    X, y = awkward_problem(kind, seed, n, p=5)
    A, start = core.with_ones(X), np.random.default_rng(seed).normal(size=X.shape[1] + 1)
    nearest = start + np.linalg.lstsq(A, y - A @ start, rcond=1e-10)[0]
    surface = core.loss_surface(X, y)
    assert_allclose(surface.destination(start), nearest, atol=1e-8)
    trace = core.descend(surface, surface.stability_limit / 2, 10**9, start, keep=[0])
    assert trace.status == "converged"
    assert trace.distance < 1e-6


@pytest.mark.parametrize(
    ("share_of_limit", "epochs", "status"),
    [
        (0, 10, "crawling"),
        (0.001, 100, "crawling"),
        (0.5, 1000, "converged"),
        (0.99, 50, "oscillating"),
        (0.99, 5000, "converged"),
        (1, 5000, "oscillating"),
        (1.0001, 1, "diverged"),
    ],
)
def test_the_status_follows_the_rate(share_of_limit, epochs, status):
    surface = core.loss_surface(*plain_problem(seed=0))
    assert core.descend(surface, share_of_limit * surface.stability_limit, epochs).status == status


def test_a_large_bias_does_not_hide_a_weight_that_has_not_arrived():
    x = np.linspace(-0.01, 0.01, 20)[:, None]
    assert core.descend(core.loss_surface(x, 1e6 + x[:, 0]), 0.4, 100).status == "crawling"


@pytest.mark.parametrize("level", [0, 5])
def test_descent_converges_on_a_constant_target(level):
    surface = core.loss_surface(plain_problem(seed=0)[0], np.full(30, level))
    assert core.descend(surface, surface.stability_limit / 2, 2000).status == "converged"


@pytest.mark.parametrize("rate", [1, 1e6, 1e300])
@pytest.mark.parametrize("keep", [None, [0, 50_000, 100_000]])
def test_a_diverging_trace_ends_while_it_is_finite(rate, keep):
    trace = core.descend(core.loss_surface(*plain_problem(seed=0)), rate, 100_000, keep=keep)
    assert trace.status == "diverged"
    assert len(trace.weights) == len(trace.losses) == len(trace.epochs) >= (1 if rate > 1e6 else 2)
    assert np.isfinite([*trace.weights.flat, trace.distance]).all()
    assert trace.losses.max() < 1e150


def test_kept_epochs_are_rows_of_the_whole_history():
    surface = core.loss_surface(*plain_problem(seed=0))
    whole = core.descend(surface, 0.01, 20_000)
    part = core.descend(surface, 0.01, 20_000, keep=[0, 1, 7, 9000])
    assert_array_equal(whole.epochs, np.arange(20_001))
    assert_allclose(part.weights, whole.weights[part.epochs], rtol=1e-12)
    assert_allclose(part.losses, whole.losses[[0, 1, 7, 9000]], rtol=1e-12)
    assert (part.status, part.distance) == (whole.status, approx(whole.distance, abs=1e-12))


def test_the_distance_is_from_the_last_weights_to_the_exact_solution():
    surface = core.loss_surface(*plain_problem(seed=0))
    trace = core.descend(surface, 0.01, 5)
    assert trace.distance == approx(np.linalg.norm(trace.weights[-1] - surface.best_weights))
