"""Ridge: least squares with a price on the square of each weight."""

from dataclasses import dataclass

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.method import Model, Peer
from linreg_app.methods.penalised import Fits, Penalised, power_of_ten_below
from linreg_app.methods.steps import Tool, mean_and_spread
from linreg_core import Matrix, Steps, Vector
from linreg_core.numerics.qr import RFactor
from linreg_core.ridge import decompose


@dataclass(frozen=True)
class Ridge(Penalised):
    label = "Ridge"
    name = "Ridge"

    @staticmethod
    def alpha_range(problem: Problem, scaling: str) -> tuple[float, float]:
        """A feature on its own loses half its weight when alpha is its sum of squares."""
        spread = (
            cached.scaling(problem, "standardised").scale / cached.scaling(problem, scaling).scale
        )
        squares = len(problem.train_rows) * np.delete(spread, cached.exact(problem).constant) ** 2
        ends = np.clip([1e-4 * squares.min(), 1e4 * squares.max()], 1e-99, 1e99)
        return min(power_of_ten_below(ends[0]), 1e90), max(power_of_ten_below(ends[1]), 1e-90)

    def reach(self, problem: Problem, scaling: str) -> float:
        return 0.0

    def solve(self, factor: RFactor) -> Steps[Fits]:
        yield 0.0
        return decompose(factor)

    def objective(self, model: Model) -> tuple[str, float]:
        errors = len(model.problem.train_rows) * model.training_loss
        size = np.sum(self.scaled_weights(model) ** 2)
        return "penalised sum of squares", errors + self.alpha * float(size)

    def peer(self) -> Peer:
        return Peer("Ridge", {"alpha": self.alpha, "solver": "svd"})

    def tools(self, problem: Problem) -> list[Tool]:
        return [mean_and_spread, ridge]

    def call(self, problem: Problem) -> str:
        return f"ridge(X, y, alpha={self.alpha!r})"


def ridge(X: Matrix, y: Vector, alpha: float) -> Vector:
    """The bias and weights that minimise ‖y - Xw - b‖² + alpha ‖w‖².

    With centred columns, w = (XᵀX + alpha I)⁻¹Xᵀy. The singular value decomposition X = U S Vᵀ
    turns that inverse into a division.
    """
    mean, _ = mean_and_spread(X)
    U, s, Vt = np.linalg.svd(X - mean, full_matrices=False)
    # Where columns repeat others, what is left of a singular value is only rounding.
    s = np.where(s > 1e-13 * s[0], s, 0)
    weights = (s / (s**2 + alpha) * ((y - y.mean()) @ U)) @ Vt
    return np.append(y.mean() - mean @ weights, weights)
