"""The model, its loss and the slope of that loss."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_matrix, as_rows, as_vector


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
