"""Regression as it is written on the board. Tests hold these equal to the fast solvers."""

import numpy as np

from .arrays import Matrix, Vector


class LinearModel:
    """ŷ = X w, trained by gradient descent.

    X is (N, p + 1) with the column of ones first, so w[0] is the bias.
    """

    def __init__(self, n_features: int, seed: int = 1) -> None:
        self.w = np.random.RandomState(seed).normal(0, 0.01, n_features + 1)

    def forward(self, X: Matrix) -> Vector:
        return X @ self.w

    def loss(self, y: Vector, y_hat: Vector) -> float:
        return float(np.mean((y - y_hat) ** 2))

    def gradient(self, X: Matrix, y: Vector, y_hat: Vector) -> Vector:
        return -2 / len(y) * (y - y_hat) @ X

    def train(self, X: Matrix, y: Vector, learning_rate: float, epochs: int) -> list[float]:
        """Update w once an epoch. Returns the loss before each update."""
        losses = []
        for _ in range(epochs):
            y_hat = self.forward(X)
            losses.append(self.loss(y, y_hat))
            gradient = self.gradient(X, y, y_hat)
            self.w = self.w - learning_rate * gradient
        return losses


def normal_equation(X: Matrix, y: Vector) -> Vector:
    """w = (XᵀX)⁻¹ Xᵀy, the weights at which the gradient is zero.

    X is (N, p + 1) with the column of ones first, and no column may repeat others.
    """
    # Solving XᵀX w = Xᵀy is quicker and more exact than forming the inverse.
    return np.linalg.solve(X.T @ X, X.T @ y)


def ridge(X: Matrix, y: Vector, alpha: float) -> Vector:
    """w = (XᵀX + alpha I)⁻¹ Xᵀy, which minimises ‖y - X w‖² + alpha Σ wⱼ².

    X is (N, p + 1) with the column of ones first. The bias, w[0], pays no penalty.
    """
    penalty = alpha * np.eye(X.shape[1])
    penalty[0, 0] = 0
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


def lasso(X: Matrix, y: Vector, alpha: float, rounds: int = 1000) -> Vector:
    """Minimise ‖y - X w‖² / 2N + alpha Σ |wⱼ|, setting one weight at a time to its best.

    X is (N, p + 1) with the column of ones first. The bias, w[0], pays no penalty.
    """
    w = np.zeros(X.shape[1])
    for _ in range(rounds):
        for j, x in enumerate(X.T):
            w[j] = 0
            correlation = np.mean(x * (y - X @ w))
            price = alpha if j > 0 else 0
            # A correlation below the price leaves the weight at exactly zero.
            w[j] = np.sign(correlation) * max(abs(correlation) - price, 0) / np.mean(x**2)
    return w
