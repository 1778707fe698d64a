"""The model ŷ = X w, its loss L = 1/N · Σ (y - ŷ)², the slope of that loss, and the scores."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_matrix, as_rows, as_vector


@dataclass(frozen=True)
class LinearFit:
    """ŷ = bias + X · weights."""

    bias: float
    weights: Vector

    def predict(self, X: ArrayLike) -> Vector:
        """The prediction for each row of X (N, p), which has no column of ones."""
        return self.bias + as_matrix(X, n_columns=len(self.weights)) @ self.weights


@dataclass(frozen=True)
class PenaltyPath:
    """The model at each of `alphas` (k,): `weights` is (k, p) and `biases` is (k,)."""

    alphas: Vector
    weights: Matrix
    biases: Vector


def with_ones(X: ArrayLike) -> Matrix:
    """[1, X]: a first column of ones, whose weight is the bias. (N, p) becomes (N, p + 1)."""
    X = as_matrix(X)
    return np.column_stack([np.ones(len(X)), X])


def forward(X: ArrayLike, w: ArrayLike) -> Vector:
    """ŷ = X w, the prediction for each row.

    X is (N, p + 1) with the column of ones first; w is (p + 1,) with the bias first.
    """
    X = as_matrix(X)
    w = as_vector(w, "w", length=X.shape[1])
    return X @ w


def loss(y: ArrayLike, y_hat: ArrayLike) -> float:
    """L = 1/N · Σ (y - ŷ)², the mean squared error. y and ŷ are (N,)."""
    y = as_vector(y)
    y_hat = as_vector(y_hat, "y_hat", length=len(y))
    if len(y) == 0:
        raise ValueError("y has no rows.")
    return float(np.mean((y - y_hat) ** 2))


def loss_gradient(X: ArrayLike, y: ArrayLike, y_hat: ArrayLike) -> Vector:
    """∂L/∂w = -2/N · (y - ŷ)ᵀ X, the slope of the mean squared error.

    X is (N, p + 1) with the column of ones first; y and ŷ are (N,).
    """
    X, y = as_rows(X, y)
    y_hat = as_vector(y_hat, "y_hat", length=len(y))
    return -2 / len(y) * (y - y_hat) @ X


def r2_score(y: ArrayLike, y_hat: ArrayLike) -> float:
    """R² = 1 - Σ (y - ŷ)² / Σ (y - ȳ)², where ȳ is the mean of these same rows.

    Raises ValueError if y does not vary, because the ratio then divides by zero.
    """
    y = as_vector(y)
    error = loss(y, y_hat)
    # Less its first value, a constant is exactly zero; less its rounded mean, it may not be.
    variance = float(np.var(y - y[0]))
    check_target_varies(variance, "scored")
    return 1 - error / variance


def check_target_varies(variance: float, rows: str) -> None:
    if variance == 0:
        raise ValueError(f"R² is undefined: the target does not vary over the {rows} rows.")


def rmse(y: ArrayLike, y_hat: ArrayLike) -> float:
    """√(1/N · Σ (y - ŷ)²), the typical error in the target's own units."""
    return math.sqrt(loss(y, y_hat))
