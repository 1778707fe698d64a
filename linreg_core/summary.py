"""Any number of rows, boiled down to a small triangle that has the same loss."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .arrays import EPS, Matrix, Vector


@dataclass(frozen=True)
class Summary:
    """loss(b, w) = (b + x̄·w - ȳ)² + ‖R w - z‖²."""

    n_rows: int
    x_mean: Vector
    y_mean: float
    R: Matrix
    z: Vector

    def bias_for(self, weights: Matrix) -> Vector:
        return self.y_mean - weights @ self.x_mean

    def loss(self, bias: Vector, weights: Matrix) -> Vector:
        errors = weights @ self.R.T - self.z
        losses: Vector = (bias - self.bias_for(weights)) ** 2 + np.vecdot(errors, errors)
        return losses


def varies(mean: Vector, spread: Vector) -> NDArray[np.bool_]:
    return spread > EPS * np.abs(mean)


def summarise(X: Matrix, y: Vector, centre: bool = True) -> Summary:
    table = np.column_stack([X, y])
    mean = centre * (table[0] + (table - table[0]).mean(axis=0))
    triangle = np.linalg.qr(table - mean, mode="r") / np.sqrt(len(y))
    return Summary(len(y), mean[:-1], mean[-1], triangle[:, :-1], triangle[:, -1])
