"""New columns from old: scaled, one-hot, polynomial and seasonal."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import (
    Matrix,
    Vector,
    as_matrix,
    as_vector,
    as_weights,
    check_choice,
    check_count,
    row_blocks,
    varies,
)

SCALINGS = ("raw", "centred", "standardised")


@dataclass(frozen=True)
class Scaling:
    """x ↦ (x - shift) / scale for each feature, and what that does to the weights.

    A value within `rounding` of the shift becomes exactly 0. Otherwise centring would turn a
    constant, stored now as 0.3 and now as 0.1 + 0.2, into a feature in very small units.
    """

    shift: Vector
    scale: Vector
    rounding: Vector

    def apply(self, X: ArrayLike) -> Matrix:
        shifted = as_matrix(X, n_columns=len(self.shift)) - self.shift
        for column in self.rounding.nonzero()[0]:
            shifted[np.abs(shifted[:, column]) <= self.rounding[column], column] = 0
        shifted /= self.scale
        return shifted

    def to_original(self, W: ArrayLike) -> Matrix:
        """The same model in the data's own units. W is (p + 1,) or (k, p + 1), bias first."""
        W = as_weights(W, len(self.shift)).copy()
        W[..., 1:] /= self.scale
        W[..., 0] -= W[..., 1:] @ self.shift
        return W

    def from_original(self, W: ArrayLike) -> Matrix:
        """The inverse of `to_original`."""
        W = as_weights(W, len(self.shift)).copy()
        W[..., 0] += W[..., 1:] @ self.shift
        W[..., 1:] *= self.scale
        return W


def fit_scaling(X_train: ArrayLike, kind: str) -> Scaling:
    """The "raw", "centred" or "standardised" scaling of these rows.

    A feature that does not vary is centred, but keeps a scale of 1.
    """
    X = as_matrix(X_train, "X_train")
    check_choice(kind, "kind", SCALINGS)
    if len(X) == 0:
        raise ValueError("X_train has no rows.")
    ones = np.ones(X.shape[1])
    if kind == "raw":
        return Scaling(shift=0 * ones, scale=ones, rounding=0 * ones)
    # Measured from the first row, a constant has exactly itself as its mean.
    blocks = [X[rows] for rows in row_blocks(len(X), X.shape[1] + 1)]
    mean = X[0] + sum((block - X[0]).sum(axis=0) for block in blocks) / len(X)
    squares = sum((((block - mean) ** 2).sum(axis=0) for block in blocks), start=0 * ones)
    spread = np.sqrt(squares / len(X))
    varying = varies(mean, spread)
    scale = np.where(varying, spread, ones) if kind == "standardised" else ones
    return Scaling(shift=mean, scale=scale, rounding=np.where(varying, 0, np.ptp(X, axis=0)))


def one_hot(values: Iterable[Hashable], levels: Iterable[Hashable]) -> Matrix:
    """A column of 0s and 1s for each level but the first, which is the reference.

    A value that is not among the levels gets zeros, like the reference.
    """
    levels = list(levels)
    position = {level: index for index, level in enumerate(levels)}
    if not levels or len(position) < len(levels):
        raise ValueError("levels must hold at least one level, and each only once.")
    positions = np.array([position.get(value, 0) for value in values])
    columns: Matrix = np.equal.outer(positions, np.arange(1, len(levels))).astype(np.float64)
    return columns


def polynomial(x: ArrayLike, degree: int) -> Matrix:
    """The columns x, x², … x^degree. x is (N,)."""
    check_count(degree, "degree", least=1)
    return as_vector(x, "x")[:, None] ** np.arange(1, degree + 1)


def seasonal(years: ArrayLike, harmonics: int) -> Matrix:
    """The columns sin 2πt, cos 2πt, sin 4πt, cos 4πt, … for times t (N,) in years."""
    check_count(harmonics, "harmonics", least=0)
    turns = np.outer(as_vector(years, "years") % 1, np.arange(1, harmonics + 1))
    waves = np.stack([np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)], axis=2)
    # sin π is 1e-16 in floats. Left so, it would pass for a feature in very small units.
    waves[np.abs(waves) < 1e-12] = 0
    return waves.reshape(len(turns), 2 * harmonics)
