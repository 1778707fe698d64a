"""Descent written apart from the core's loop, for the page's numbers to be held against."""

from types import SimpleNamespace

import numpy as np


def columns(model):
    """The scaled training rows with their ones, and the target."""
    X, y = model.problem.split.X_train, model.problem.split.y_train
    if model.scaling != "raw":
        X = (X - X.mean(axis=0)) / (X.std(axis=0) if model.scaling == "standardised" else 1)
    return np.column_stack([np.ones(len(y)), X]), y


@np.errstate(all="ignore")
def by_hand(model, most_updates=None):
    method, (A, y) = model.method, columns(model)
    n, shuffler = len(y), np.random.default_rng(1)
    size, batches = method.batch_size or n, []
    for _ in range(method.epochs):
        batches += np.split(shuffler.permutation(n), range(size, n, size))
    form = {"mean": 2, "half": 1, "sum": n}[method.gradient]

    weights, gradients, first, second = [np.array(method.start)], [], 0, 0
    for t, rows in enumerate(batches[:most_updates], 1):
        gradient = form * np.mean((A[rows] @ weights[-1] - y[rows])[:, None] * A[rows], axis=0)
        if method.is_adam:
            first, second = first + (gradient - first) / 10, second + (gradient**2 - second) / 1000
            way = first / (1 - 0.9**t) / (1e-8 + (second / (1 - 0.999**t)) ** 0.5)
        else:
            way = first = gradient + method.momentum * first
        weights.append(weights[-1] - method.learning_rate * way)
        gradients.append(gradient)
    weights = np.array(weights)
    losses = np.mean((weights @ A.T - y) ** 2, axis=1)
    return SimpleNamespace(
        weights=weights, gradients=np.array(gradients), losses=losses, batches=batches
    )
