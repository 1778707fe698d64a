"""Gradient descent."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import IntVector, Matrix, Vector, as_matrix, as_training_rows
from .exact import least_squares
from .objective import with_ones
from .summary import Summary, summarise


@dataclass(frozen=True)
class LossSurface:
    summary: Summary
    hessian: Matrix
    curvatures: Vector
    stability_limit: float
    best_weights: Vector
    best_loss: float

    def loss_at(self, W: Matrix) -> Vector:
        W = np.asarray(W)
        return self.summary.loss(W[..., 0], W[..., 1:])

    def gradient_at(self, w: Vector) -> Vector:
        return self.hessian @ (w - self.best_weights)

    def destination(self, start: Vector) -> Vector:
        return start - np.linalg.pinv(self.hessian) @ self.gradient_at(start)


@dataclass(frozen=True)
class Trace:
    weights: Matrix
    losses: Vector
    status: str
    epochs: IntVector
    distance: float


def starting_weights(n_features: int, seed: int | None = 1) -> Vector:
    return np.random.RandomState(seed).normal(0, 0.01, n_features + 1)


def loss_surface(X: ArrayLike, y: ArrayLike) -> LossSurface:
    X, y = as_training_rows(X, y)
    summary, fit, A = summarise(X, y), least_squares(X, y), with_ones(X)
    hessian = 2 / len(y) * A.T @ A
    curvatures = np.linalg.eigvalsh(hessian)
    best = np.r_[fit.bias, fit.weights]
    best_loss = float(summary.loss(best[0], best[1:]))
    return LossSurface(summary, hessian, curvatures, 2 / curvatures[-1], best, best_loss)


def stability_limit(X: ArrayLike) -> float:
    X = as_matrix(X)
    return loss_surface(X, np.zeros(len(X))).stability_limit


def descend(
    surface: LossSurface,
    learning_rate: float,
    epochs: int,
    start: Vector | None = None,
    keep: IntVector | None = None,
) -> Trace:
    start = starting_weights(len(surface.hessian) - 1) if start is None else start
    keep = np.arange(epochs + 1) if keep is None else np.asarray(keep)
    curvatures, axes = np.linalg.eigh(surface.hessian)
    goal = surface.destination(start)
    with np.errstate(all="ignore"):
        left = (1 - learning_rate * curvatures) ** keep[:, None] * ((start - goal) @ axes)
        weights = goal + left @ axes.T
        losses = surface.loss_at(weights)
    finite = losses < 1e150
    distance = float(np.linalg.norm(weights[finite][-1] - goal))
    if learning_rate > surface.stability_limit:
        status = "diverged"
    elif distance < 0.01 * np.linalg.norm(start - goal):
        status = "converged"
    else:
        status = "oscillating" if learning_rate > 0.95 * surface.stability_limit else "crawling"
    return Trace(weights[finite], losses[finite], status, keep[finite], distance)
