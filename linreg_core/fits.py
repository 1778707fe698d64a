"""A fitted linear model."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from .arrays import Vector, as_matrix


@dataclass(frozen=True)
class LinearFit:
    """ŷ = bias + X · weights."""

    bias: float
    weights: Vector

    def predict(self, X: ArrayLike) -> Vector:
        """The prediction for each row of X (N, p), which has no column of ones."""
        return self.bias + as_matrix(X, n_columns=len(self.weights)) @ self.weights
