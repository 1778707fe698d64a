"""Ridge: the bias and weights that minimise ‖y - Xw - b‖² + alpha ‖w‖².

With centred columns, the gradient is zero at w = (XᵀX + alpha I)⁻¹ Xᵀy. The singular value
decomposition (SVD) writes X = U S Vᵀ. The columns of V are perpendicular axes: the eigenvectors of
XᵀX, with the eigenvalues s². S is diagonal and holds each s, a singular value, which says how much
the features vary along that axis. The inverse then becomes one division for each axis:

    w = V · s / (s² + alpha) · Uᵀy

So one decomposition gives the fit at every alpha. Along each axis, Ridge keeps the share
s² / (s² + alpha) of the least-squares fit. It shrinks most where the features vary least, and
never to exactly 0.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_alphas, as_rows, check_not_negative, lengths
from .least_squares import leading_fits
from .model import LinearFit, PenaltyPath
from .numerics.qr import RFactor, r_factor
from .numerics.rank import find_rank
from .numerics.svd import svd


@dataclass(frozen=True)
class RidgePath(PenaltyPath):
    """A path with the effective `degrees_of_freedom` (k,) at each alpha."""

    degrees_of_freedom: Vector


@dataclass(frozen=True)
class RidgeSVD:
    """The r singular values of the centred X, with Vᵀ (r, p), Uᵀy (r,) and the means."""

    singular_values: Vector
    Vt: Matrix
    Uty: Vector
    x_mean: Vector
    y_mean: float

    @property
    def default_alphas(self) -> Vector:
        """100 falling alphas, from keeping a thousandth of the fit to keeping all but that."""
        squares = self.singular_values**2 if len(self.Vt) else np.ones(1)
        return np.geomspace(1000 * squares.max(), squares.min() / 1000, 100)

    def path(self, alphas: ArrayLike | None = None) -> RidgePath:
        """The model at each of these alphas, in the order given."""
        alphas = self.default_alphas if alphas is None else as_alphas(alphas)
        s = self.singular_values
        kept = s**2 / (s**2 + alphas[:, None])
        weights = (kept * self.Uty / s) @ self.Vt
        return RidgePath(alphas, weights, self.y_mean - weights @ self.x_mean, kept.sum(axis=1))

    def at(self, alpha: float) -> LinearFit:
        """The model at one alpha."""
        check_not_negative(alpha, "alpha")
        path = self.path([alpha])
        return LinearFit(float(path.biases[0]), path.weights[0])

    def degrees_of_freedom(self, alpha: float) -> float:
        """Σ s² / (s² + alpha): how many features' worth of freedom the penalty leaves."""
        check_not_negative(alpha, "alpha")
        return float(self.path([alpha]).degrees_of_freedom[0])


def ridge_svd(X: ArrayLike, y: ArrayLike) -> RidgeSVD:
    """Do all the work that does not depend on alpha. X is (N, p) and y is (N,)."""
    return decompose(r_factor(*as_rows(X, y)))


def ridge_path(X: ArrayLike, y: ArrayLike, alphas: ArrayLike | None = None) -> RidgePath:
    """Ridge at each alpha: by default 100, from nearly no weights to nearly least squares."""
    return ridge_svd(X, y).path(alphas)


def decompose(factor: RFactor) -> RidgeSVD:
    """The SVD of X, from the small R of X = √N · Q R: V is the same, and S is √N times R's."""
    columns, root_n = find_rank(factor), math.sqrt(factor.n_rows)
    U, singular_values, Vt = svd(columns)
    Uty = root_n * columns.targets[0, : len(U)] @ U
    return RidgeSVD(root_n * singular_values, Vt, Uty, factor.x_mean.copy(), factor.y_mean)


def ridge_by_count(factor: RFactor, targets: Matrix, alpha: float) -> Matrix:
    """The weights (p, p) with the first feature, the first two, and so on.

    Ridge is least squares with p more rows, √alpha · I, whose targets are 0, so one factorisation
    serves every count. `targets` holds a z = Qᵀy for each count, or one for them all.
    """
    m, p = factor.R.shape
    Q, R = np.linalg.qr(np.vstack([factor.R, math.sqrt(alpha / factor.n_rows) * np.eye(p)]))
    table = np.vstack([factor.table[0], np.pad(R, ((0, 0), (1, 1)))])
    penalised = replace(factor, table=table, spread=lengths(R.T))
    return leading_fits(find_rank(penalised, targets @ Q[:m]), np.arange(1, p + 1))
