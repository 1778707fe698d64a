"""The Lasso: least squares with a price on the size of each weight."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.method import Model, Peer, Solver
from linreg_app.methods.steps import Tool, mean_and_spread
from linreg_core import LassoKnots, Matrix, Vector, alpha_max, lasso_knots

# One path down to here, at least, serves every move of a slider.
SMALLEST_USUAL_ALPHA = 1e-4


@dataclass(frozen=True)
class Lasso(Solver):
    alpha: float
    label = "The Lasso"

    def weights(self, problem: Problem, scaling: str) -> Vector:
        fit = knots(problem, scaling, self.alpha).at(self.alpha)
        return cached.scaling(problem, scaling).to_original(np.r_[fit.bias, fit.weights])

    def objective(self, model: Model) -> tuple[str, float]:
        size = np.abs(model.weights[1:]) @ cached.scaling(model.problem, model.scaling).scale
        return "penalised loss", model.training_loss / 2 + self.alpha * float(size)

    def peer(self) -> Peer:
        return Peer("Lasso", {"alpha": self.alpha, "tol": 1e-12})

    def penalty(self) -> dict[str, Any]:
        return {"alpha": self.alpha}

    def tools(self, problem: Problem) -> list[Tool]:
        return [mean_and_spread, lasso]

    def call(self, problem: Problem) -> str:
        return f"lasso(X, y, alpha={self.alpha!r})"


@cached.cached
def alpha_range(problem: Problem, scaling: str) -> tuple[float, float]:
    """From a power of ten at which the Lasso is nearly least squares, to all weights zero."""
    split = cached.scaled(problem, scaling)
    # Features that have nothing to do with the target get zeros at any alpha.
    largest = alpha_max(split.X_train, split.y_train) or 1.0
    return 10.0 ** math.floor(math.log10(largest * 1e-4)), largest


def knots(problem: Problem, scaling: str, alpha: float) -> LassoKnots:
    """The exact path, from all weights zero down to `alpha` or further."""
    smallest = min(alpha, alpha_range(problem, scaling)[0], SMALLEST_USUAL_ALPHA)
    return _knots(problem, scaling, smallest)


@cached.cached
def _knots(problem: Problem, scaling: str, smallest: float) -> LassoKnots:
    split = cached.scaled(problem, scaling)
    return lasso_knots(split.X_train, split.y_train, smallest)


def lasso(X: Matrix, y: Vector, alpha: float) -> Vector:
    """The bias and weights that minimise ‖y - Xw - b‖² / 2N + alpha ‖w‖₁.

    This is LARS. A huge penalty makes every weight zero. As the penalty a falls, the active
    weights follow the line w = fit - a · shrink, until one reaches zero or another feature joins.
    """
    mean, spread = mean_and_spread(X)
    # The R factor has few rows, and ‖z - R w‖² is the loss of all the real ones.
    factor = np.linalg.qr(np.column_stack([X - mean, y - y.mean()]), "r") / np.sqrt(len(y))
    R, z = factor[:, :-1], factor[:, -1]
    signs, weights = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    for _ in range(100 * len(signs)):
        active = signs != 0
        Q, T = np.linalg.qr(R[:, active])
        lean = np.linalg.solve(T.T, signs[active])
        fit, shrink = np.linalg.solve(T, np.column_stack([z @ Q, lean])).T

        # A feature joins when its correlation with the residual, c + a · drift, grows to ±a.
        new_part = R - Q @ (Q.T @ R)
        c, drift = (z - Q @ (z @ Q)) @ new_part, (Q @ lean) @ R
        can_join = np.linalg.norm(new_part, axis=0) > 1e-11 * spread
        can_join &= np.abs(c) > 4e-15 * spread * np.linalg.norm(z)
        knots = can_join * np.abs(c) / np.maximum(1 - np.sign(c) * drift, 1e-15)
        knots[active] = np.divide(fit, shrink, where=signs[active] * fit < 0, out=0 * fit)

        first = np.argmax(knots >= (1 - 1e-9) * knots.max())
        if knots[first] <= alpha:
            weights[active] = fit - alpha * shrink
            return np.append(y.mean() - mean @ weights, weights)
        signs[first] = 0 if active[first] else np.sign(c[first])
    raise ArithmeticError("The features keep switching in and out.")
