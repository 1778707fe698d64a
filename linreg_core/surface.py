"""The loss as a bowl over all possible weights: L(w) = ‖A w - t‖².

A and t are a few rows with the same loss as all the real ones, from a QR factorisation. The
singular value decomposition A = U S Vᵀ gives the bowl's perpendicular axes, the rows of Vᵀ. Along
each the loss is a parabola of its own: at position v = Vᵀw, L = Σ (s · v - Uᵀt)² + floor.
No weights can lower the floor. An axis's curvature is its parabola's second derivative, 2 s².
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_matrix, as_rows, as_vector, as_weights, check_not_negative
from .least_squares import leading_fits
from .numerics.minimum_norm import ROUNDS, RowSpace
from .numerics.qr import RFactor, r_factor
from .numerics.rank import find_rank


@dataclass(frozen=True)
class LossSurface:
    """Weights are (p + 1,), bias first. The `axes` are rows, steepest first.

    With dependent columns the bottom is a flat valley, and `row_space` holds orthonormal rows that
    span every direction out of it. Otherwise it is None.
    """

    factor: RFactor
    best_weights: Vector
    axes: Matrix
    singular_values: Vector
    Ut: Vector
    floor: float
    row_space: Matrix | None

    @property
    def best_loss(self) -> float:
        return float(self.loss_at(self.best_weights))

    @property
    def hessian(self) -> Matrix:
        """2/N · XᵀX, with the column of ones first."""
        A = self.factor.table[:, :-1]
        return 2 * A.T @ A

    @property
    def curvatures(self) -> Vector:
        """The p + 1 eigenvalues of the Hessian, smallest first."""
        n_flat = len(self.best_weights) - len(self.axes)
        return np.concatenate([np.zeros(n_flat), 2 * self.singular_values[::-1] ** 2])

    @property
    def stability_limit(self) -> float:
        """2 / the largest curvature. Above this learning rate, each step overshoots by more."""
        return 1 / float(self.singular_values[0]) ** 2

    def stability_limit_with(self, momentum: float) -> float:
        """2 (1 + momentum) / the largest curvature. Mini-batches and Adam have no such limit."""
        check_not_negative(momentum, "momentum")
        if momentum >= 1:
            raise ValueError(f"momentum must be below 1, but it is {momentum!r}.")
        return (1 + momentum) * self.stability_limit

    def few_rows(self) -> tuple[Matrix, Vector]:
        """A and t, scaled so that their mean squared error, too, is that of the real rows."""
        table = self.factor.table * len(self.factor.table) ** 0.5
        return table[:, :-1], table[:, -1]

    def loss_at(self, W: ArrayLike) -> Vector:
        """The loss of one set of weights (p + 1,), or of each row of a stack (k, p + 1)."""
        W = as_weights(W, len(self.factor.x_mean))
        return self.factor.loss(W[..., 0], W[..., 1:])

    def gradient_at(self, w: ArrayLike) -> Vector:
        """∂L/∂w = 2 Aᵀ(A w - t), for one set of weights or for each row of a stack."""
        A, t = self.factor.table[:, :-1], self.factor.table[:, -1]
        return 2 * (as_weights(w, len(self.factor.x_mean)) @ A.T - t) @ A

    def destination(self, start: ArrayLike) -> Vector:
        """The exact solution nearest to `start`, which is where stable descent ends up."""
        nearest = as_vector(start, "start", length=len(self.best_weights)).copy()
        if self.row_space is None:
            return self.best_weights.copy()
        # The start can be far larger than the solution, so later rounds make up for its rounding.
        for _ in range(ROUNDS):
            nearest += (self.row_space @ (self.best_weights - nearest)) @ self.row_space
        return nearest


def loss_surface(X: ArrayLike, y: ArrayLike) -> LossSurface:
    """Do all the work that depends on the number of rows. X is (N, p), with no column of ones."""
    factor = r_factor(*as_rows(X, y))
    A, t = factor.table[:, :-1], factor.table[:, -1]
    U, singular_values, axes = np.linalg.svd(A, full_matrices=False)
    floor = float(np.sum((t - U @ (t @ U)) ** 2))

    columns, mean, row_space = find_rank(factor), factor.x_mean, None
    (weights,) = leading_fits(columns, np.array([len(mean)]))
    if len(columns.dependent):
        # Descent moves the bias like any weight, so the ones count among the independent columns.
        of_ones = mean[columns.dependent] - mean[columns.independent] @ columns.coefficients
        places = np.append(0, columns.independent + 1), columns.dependent + 1
        row_space = RowSpace(*places, np.vstack([of_ones, columns.coefficients])).basis()
    best_weights = np.append(factor.bias_for(weights), weights)
    return LossSurface(factor, best_weights, axes, singular_values, t @ U, floor, row_space)


def stability_limit(X: ArrayLike, momentum: float = 0.0) -> float:
    """The largest learning rate at which descent on these features does not diverge."""
    X = as_matrix(X)
    return loss_surface(X, np.zeros(len(X))).stability_limit_with(momentum)
