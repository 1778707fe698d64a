"""The model that a page shows, with all that is needed to fit it again elsewhere."""

from dataclasses import dataclass

from linreg_app.datasets.problem import Problem
from linreg_core import Matrix, Vector, r2_score


@dataclass(frozen=True)
class ByHand:
    """The student set the weights."""


@dataclass(frozen=True)
class LeastSquares:
    """The exact solution; of several, the one with the smallest weights."""


@dataclass(frozen=True)
class Descent:
    """`start` is bias first, for the scaled features. `gradient` is "mean" or "sum"."""

    learning_rate: float
    epochs: int
    start: tuple[float, ...]
    gradient: str


@dataclass(frozen=True)
class Penalised:
    """The Lasso."""

    alpha: float


@dataclass(frozen=True, eq=False)
class Model:
    """`method` saw the features after `scaling`. `weights`, bias first, are in original units."""

    problem: Problem
    method: ByHand | LeastSquares | Descent | Penalised
    weights: Vector
    scaling: str = "raw"

    def predict(self, X: Matrix) -> Vector:
        predictions: Vector = self.weights[0] + X @ self.weights[1:]
        return predictions


def r2_or_nan(y: Vector, y_hat: Vector) -> float:
    """R² is undefined for a target that does not vary, which a page says and does not fail on."""
    try:
        return r2_score(y, y_hat)
    except ValueError:
        return float("nan")
