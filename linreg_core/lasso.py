"""The Lasso."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_training_rows
from .fits import LinearFit
from .summary import Summary, summarise


@dataclass(frozen=True)
class LassoPath:
    alphas: Vector
    weights: Matrix
    biases: Vector


def solve(R: Matrix, targets: Matrix, alpha: ArrayLike, mask: ArrayLike = True) -> Matrix:
    gram, pull = R.T @ R, targets @ R
    step = 1 / max(float(np.linalg.norm(gram, 2)), 1e-300)
    W = ahead = np.zeros_like(pull)
    for k in range(500):
        moved = ahead + step * (pull - ahead @ gram)
        new = np.sign(moved) * np.maximum(np.abs(moved) - step * np.asarray(alpha), 0) * mask
        W, ahead = new, new + k / (k + 3) * (new - W)
    return W


@dataclass(frozen=True)
class LassoKnots:
    summary: Summary
    alpha_max: float

    def path(self, alphas: ArrayLike) -> LassoPath:
        alphas = np.asarray(alphas, dtype=float)
        W = solve(self.summary.R, np.tile(self.summary.z, (len(alphas), 1)), alphas[:, None])
        return LassoPath(alphas, W, self.summary.bias_for(W))

    def at(self, alpha: float) -> LinearFit:
        path = self.path([alpha])
        return LinearFit(float(path.biases[0]), path.weights[0])


@dataclass(frozen=True)
class CrossValidation:
    alphas: Vector
    losses: Vector
    alpha: float


def lasso_knots(X: ArrayLike, y: ArrayLike, smallest_alpha: float) -> LassoKnots:
    summary = summarise(*as_training_rows(X, y))
    return LassoKnots(summary, float(np.abs(summary.z @ summary.R).max()))


def alpha_max(X: ArrayLike, y: ArrayLike) -> float:
    return lasso_knots(X, y, 0).alpha_max


def lasso_path(X: ArrayLike, y: ArrayLike, alphas: ArrayLike | None = None) -> LassoPath:
    knots = lasso_knots(X, y, 0)
    return knots.path(knots.alpha_max * np.logspace(0, -3, 100) if alphas is None else alphas)


def cross_validate_lasso(
    X: ArrayLike, y: ArrayLike, cv: int = 5, alphas: ArrayLike | None = None
) -> CrossValidation:
    X, y = as_training_rows(X, y)
    alphas = lasso_path(X, y, alphas).alphas
    losses = np.zeros(len(alphas))
    for fold in np.array_split(np.arange(len(y)), cv):
        path = lasso_path(np.delete(X, fold, axis=0), np.delete(y, fold), alphas)
        losses += summarise(X[fold], y[fold]).loss(path.biases, path.weights) / cv
    return CrossValidation(alphas, losses, float(alphas[losses.argmin()]))
