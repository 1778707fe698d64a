"""Mini-batches, momentum and Adam."""

import inspect
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import linreg_core as core
from tests.core.oracles import plain_problem, seeds

RULES = [{}, {"momentum": 0.9}, {"optimizer": "adam"}]
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def by_hand(X, y, w, rate, batches, momentum=0.0, optimizer="sgd"):
    """PyTorch's two update rules, a number at a time. Lists w, and the gradient taken there."""
    w, first, second, seen = list(w), [0.0] * len(w), [0.0] * len(w), []
    for t, batch in enumerate(batches, start=1):
        rows = [([1.0, *X[i]], y[i]) for i in batch]
        errors = [sum(a * b for a, b in zip(x, w, strict=True)) - target for x, target in rows]
        slopes = [
            sum(2 * error * x[j] for error, (x, _) in zip(errors, rows, strict=True)) / len(rows)
            for j in range(len(w))
        ]
        seen.append((list(w), slopes))
        for j, g in enumerate(slopes):
            if optimizer == "sgd":
                first[j] = g if t == 1 else momentum * first[j] + g
                w[j] -= rate * first[j]
            else:
                first[j] += (g - first[j]) * (1 - 0.9)
                second[j] += (g * g - second[j]) * (1 - 0.999)
                denominator = math.sqrt(second[j]) / math.sqrt(1 - 0.999**t) + 1e-8
                w[j] -= rate / (1 - 0.9**t) * first[j] / denominator
    return np.swapaxes(seen, 0, 1)


@pytest.mark.parametrize("rule", RULES)
@given(seeds, st.sampled_from([1, 4, 11, 50]), st.booleans())
def test_the_history_is_a_separately_written_loops(rule, seed, size, shuffle):
    X, y = plain_problem(seed, n=11, p=2)
    run = core.train(X, y, 0.01, 6, batch_size=size, shuffle=shuffle, seed=seed, **rule)
    random = np.random.default_rng(seed)
    orders = [random.permutation(11) if shuffle else range(11) for _ in range(7)]
    batches = [order[i : i + size] for order in orders for i in range(0, 11, size)]
    batches = batches[: 6 * math.ceil(11 / size) + 1]
    weights, gradients = by_hand(X, y, core.starting_weights(2), 0.01, batches, **rule)
    assert_allclose([run.weights, run.gradients], [weights, gradients], rtol=1e-9, atol=1e-11)
    assert_allclose(run.steps[:-1], np.diff(weights, axis=0), atol=1e-11)
    assert_allclose(run.losses, [core.loss(y, core.with_ones(X) @ w) for w in weights], rtol=1e-9)
    assert list(map(sorted, run.batches)) == list(map(sorted, batches))
    assert (run.epochs[-1], run.updates[-1]) == (6, len(batches) - 1)
    memory, share = (0.9, 0.1) if "optimizer" in rule else (rule.get("momentum", 0), 1)
    assert_allclose(run.velocities[1:], memory * run.velocities[:-1] + share * run.gradients[1:])


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("batch_size", [None, 7000, 10**6])
def test_the_loops_source_runs_alone_and_gives_what_the_shortcuts_do(rule, batch_size):
    X, y = plain_problem(seed=0, n=10_000)
    script = {"np": np, "Matrix": np.ndarray, "Vector": np.ndarray}
    exec(inspect.getsource(core.training_loop), script)
    start = core.starting_weights(4, seed=5)
    loop = script["training_loop"](
        core.with_ones(X), y, start, 0.05, 30, batch_size, seed=5, **rule
    )
    *_, (*_, expected) = loop
    model = core.GradientDescentRegressor(0.05, 30, 5, batch_size, **rule).fit(X, y)
    assert_allclose([model.intercept_, *model.coef_], expected, rtol=1e-9)
    assert_array_equal(model.trace_.epochs, np.arange(31))


@pytest.mark.parametrize("momentum", [0, 0.5, 0.9, 0.99])
def test_momentum_diverges_just_above_its_stability_limit(momentum):
    X, y = plain_problem(seed=0)
    limit = core.stability_limit(X, momentum)
    below, above = (core.train(X, y, s * limit, 4000, momentum=momentum) for s in (0.99, 1.01))
    assert (below.status, above.status) == ("converged", "diverged")
    assert below.distance < 1e-6 and above.distance > 1e6
    assert core.train(X, y, 1.01 * limit, 1, momentum=momentum).status == "diverged"


@pytest.mark.parametrize(
    ("rate", "epochs", "settings", "status"),
    [
        (1e-5, 20, {"batch_size": 4}, "crawling"),
        (0.02, 200, {"batch_size": 4}, "hovering"),
        (0.02, 200, {"batch_size": 4, "shuffle": False}, "hovering"),
        (0.05, 200, {"batch_size": 4, "optimizer": "adam"}, "hovering"),
        (30, 50, {"batch_size": 4, "optimizer": "adam"}, "oscillating"),
        (0.25, 50, {"batch_size": 1}, "diverged"),
        (1e-4, 20, {"momentum": 0.9}, "crawling"),
        (0.05, 30, {"momentum": 0.9}, "oscillating"),
        (0.05, 300, {"momentum": 0.9}, "converged"),
        (0.01, 20, {"optimizer": "adam"}, "crawling"),
        (100, 20, {"optimizer": "adam"}, "oscillating"),
        (0.1, 500, {"optimizer": "adam"}, "converged"),
    ],
)
def test_the_status_follows_the_rate(rate, epochs, settings, status):
    assert core.train(*plain_problem(seed=0), rate, epochs, **settings).status == status


def test_mini_batches_that_go_round_in_a_circle_are_not_on_their_way():
    # At this rate each row's update mirrors the weights, so they never come nearer.
    assert core.train([[-1], [1]], [1, 3], 0.5, 100, batch_size=1).status == "oscillating"


def test_mini_batches_converge_where_every_row_agrees():
    X, _ = plain_problem(seed=0)
    assert core.train(X, X @ [1, 2, 3, 4], 0.02, 200, batch_size=4).status == "converged"


@pytest.mark.parametrize("rate", [1, 1e300])
@pytest.mark.parametrize("settings", [{"momentum": 0.5}, {"batch_size": 7}])
def test_a_diverging_history_ends_while_it_is_finite(rate, settings):
    run = core.train(*plain_problem(seed=0), rate, 10**6, keep=[0, 10**6], **settings)
    assert run.status == "diverged" and run.updates[-1] < 1000 and run.losses.max() < 1e150
    assert np.isfinite([run.weights, run.gradients, run.velocities, run.steps]).all()


def test_kept_updates_are_rows_of_the_whole_history():
    X, y = plain_problem(seed=0)
    whole = core.train(X, y, 0.02, 100, batch_size=7)
    part = core.train(X, y, 0.02, 100, batch_size=7, keep=[1, 6, 333])
    assert_array_equal(part.weights, whole.weights[[1, 6, 333]])
    assert_array_equal(part.batches[2], whole.batches[333])
    assert (list(part.epochs), part.status) == ([0, 1, 66], whole.status)
    assert part.distance == approx(
        math.dist(whole.weights[-1], core.loss_surface(X, y).best_weights)
    )


@pytest.mark.parametrize("rule", RULES)
def test_no_epochs_leave_the_start(rule):
    run = core.train(*plain_problem(seed=0), 0.01, 0, np.ones(5), batch_size=4, **rule)
    assert (run.weights.tolist(), run.status) == ([[1] * 5], "crawling")
