"""The Lasso: least squares with a price on the size of each weight."""

from dataclasses import dataclass

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.method import Model, Peer
from linreg_app.methods.penalised import Fits, Penalised, power_of_ten_below, training_factor
from linreg_app.methods.steps import Tool, mean_and_spread
from linreg_core import Matrix, Steps, Vector
from linreg_core.lasso import follow_alpha, largest_correlation
from linreg_core.numerics.qr import RFactor

# One path down to here, at least, serves every move of a slider.
SMALLEST_USUAL_ALPHA = 1e-4


@dataclass(frozen=True)
class Lasso(Penalised):
    label = "The Lasso"
    name = "Lasso"

    @staticmethod
    def alpha_range(problem: Problem, scaling: str) -> tuple[float, float]:
        largest = _alpha_max(problem, scaling)
        return power_of_ten_below(largest * 1e-4), largest

    def reach(self, problem: Problem, scaling: str) -> float:
        smallest, _ = self.alpha_range(problem, scaling)
        return min(power_of_ten_below(self.alpha), smallest, SMALLEST_USUAL_ALPHA)

    def solve(self, factor: RFactor) -> Steps[Fits]:
        return follow_alpha(factor, self.alpha)

    def objective(self, model: Model) -> tuple[str, float]:
        size = np.abs(self.scaled_weights(model)).sum()
        return "penalised loss", model.training_loss / 2 + self.alpha * float(size)

    def peer(self) -> Peer:
        return Peer("Lasso", {"alpha": self.alpha, "tol": 1e-12})

    def tools(self, problem: Problem) -> list[Tool]:
        return [mean_and_spread, lasso]

    def call(self, problem: Problem) -> str:
        return f"lasso(X, y, alpha={self.alpha!r})"


@cached.cached
def _alpha_max(problem: Problem, scaling: str) -> float:
    # Features that have nothing to do with the target get zeros at any alpha.
    return largest_correlation(training_factor(problem, scaling)) or 1.0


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
