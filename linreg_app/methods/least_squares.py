"""Least squares: the weights with the least loss and, of several, those of minimum norm."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.method import Model, Peer, Solver
from linreg_app.methods.steps import Tool, mean_and_spread
from linreg_core import Matrix, Vector


@dataclass(frozen=True)
class LeastSquares(Solver):
    label = "Least squares"

    def weights(self, problem: Problem, scaling: str) -> Vector:
        return cached.exact_weights(problem)

    def objective(self, model: Model) -> tuple[str, float]:
        return "loss", model.training_loss

    def peer(self) -> Peer:
        return Peer("LinearRegression", {})

    def penalty(self) -> dict[str, Any]:
        return {"alpha": 0.0}

    def tools(self, problem: Problem) -> list[Tool]:
        is_full_rank = cached.exact(problem).rank == len(problem.columns)
        return [mean_and_spread, least_squares if is_full_rank else minimum_norm_least_squares]

    def call(self, problem: Problem) -> str:
        return f"{self.tools(problem)[-1].__name__}(X, y)"


def least_squares(X: Matrix, y: Vector) -> Vector:
    """The bias and weights with the least loss: w = (XᵀX)⁻¹Xᵀy, found without the inverse."""
    mean, spread = mean_and_spread(X)
    weights = np.linalg.lstsq((X - mean) / spread, y - y.mean(), rcond=1e-15)[0] / spread
    return np.append(y.mean() - mean @ weights, weights)


def minimum_norm_least_squares(X: Matrix, y: Vector) -> Vector:
    """The bias and weights with the least loss. XᵀX has no inverse here, so many weights do
    equally well, and these have the minimum norm."""
    mean, spread = mean_and_spread(X)
    Z = (X - mean) / spread
    U, singular_values, axes = np.linalg.svd(Z - Z.mean(axis=0), full_matrices=len(X) < X.shape[1])
    rounding = 1e-11 + np.max(np.spacing(np.abs(mean)) / spread)
    rank = np.count_nonzero(singular_values > rounding * np.sqrt(len(X)))
    weights = ((y - y.mean()) @ U[:, :rank] / singular_values[:rank]) @ axes[:rank] / spread

    # The other axes span the null space. Moving along it changes no prediction, so take that off.
    null_space = (np.where(np.abs(axes[rank:]) > rounding, axes[rank:], 0) / spread).T
    null_space = null_space / np.linalg.norm(null_space, axis=0)
    weights -= (
        null_space @ np.linalg.lstsq(null_space, weights * null_space.any(axis=1), rcond=1e-15)[0]
    )
    return np.append(y.mean() - mean @ weights, weights)
