"""Leave-one-out: cross-validation with a fold for every row, at the cost of a single fit.

Least squares and Ridge predict ŷ = H y, for a matrix H that depends on X alone. Its diagonal is
the leverage h, the share of a row's own target in its prediction. Had the row been left out, its
residual would have been exactly

    (y - ŷ) / (1 - h).

With perpendicular columns Q of length 1 that span the centred features, ŷ = ȳ + Q Qᵀy and
h = 1 / N + Σ Q², summed along the row.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from .arrays import IntVector, Matrix, Vector, as_rows, row_blocks
from .least_squares import leading_fits
from .numerics.qr import merge, r_factor
from .numerics.rank import find_rank
from .numerics.svd import is_well_conditioned
from .ridge import RidgeSVD, ridge_svd
from .validation import CountValidation

# Below this, 1 - h has lost too many digits to divide by.
LEAST_DIVISOR = 1e-4


def leave_one_out(X: ArrayLike, y: ArrayLike) -> float:
    """The mean squared error of least squares on each row, when fitted to all the others."""
    X, y = as_rows(X, y)
    if X.shape[1] >= len(y) - 1:
        svd = ridge_svd(X, y)
        if len(svd.Vt) == len(y) - 1 and is_well_conditioned(svd.singular_values):
            # Every fit is perfect and every h is 1. The shortest is Ridge's as alpha falls to 0.
            return float(ridge_leave_one_out(X, y, svd, np.zeros(1))[0])
    return float(np.mean(_left_out_residuals(X, y, np.array([X.shape[1]])) ** 2))


def leave_one_out_by_count(X: ArrayLike, y: ArrayLike) -> CountValidation:
    """The same for the first column, the first two, and so on: every degree of a polynomial."""
    X, y = as_rows(X, y)
    return CountValidation(_left_out_residuals(X, y, np.arange(1, X.shape[1] + 1)) ** 2)


def _left_out_residuals(X: Matrix, y: Vector, counts: IntVector) -> Matrix:
    """(N, k): each row's residual without itself, for each count of leading columns."""
    n, factor = _count_rows(y), r_factor(X, y)
    columns = find_rank(factor)
    rank = len(columns.independent)
    # Column k of this adds up the columns of Q that the first counts[k] features span.
    is_used = 1.0 * (columns.independent[:, None] < counts)
    residuals, needs_refit = np.empty((n, len(counts))), np.empty(n, dtype=bool)
    for rows in row_blocks(n, X.shape[1] + 1, least=rank):
        Q = (X[rows] - factor.x_mean)[:, columns.independent] @ columns.inverse / math.sqrt(n)
        y_hat = factor.y_mean + (Q * math.sqrt(n) * columns.targets[0, :rank]) @ is_used
        one_minus_h = 1 - 1 / n - Q**2 @ is_used
        residuals[rows] = (y[rows, None] - y_hat) / np.maximum(one_minus_h, LEAST_DIVISOR)
        needs_refit[rows] = (one_minus_h < LEAST_DIVISOR).any(axis=1)
    if needs_refit.any():
        residuals[needs_refit] = _refit_without_each(X, y, np.flatnonzero(needs_refit), counts)
    return residuals


def _refit_without_each(X: Matrix, y: Vector, rows: IntVector, counts: IntVector) -> Matrix:
    """The plain way, for rows with h near 1. Leverages sum to p + 1 at most, so they are few."""
    rest = [r_factor(np.delete(X, rows, axis=0), np.delete(y, rows))] if len(rows) < len(y) else []
    residuals = np.empty((len(rows), len(counts)))
    for i, row in enumerate(rows):
        others = np.delete(rows, i)
        factor = merge([*rest, r_factor(X[others], y[others])] if len(others) else rest)
        weights = leading_fits(find_rank(factor), counts)
        residuals[i] = y[row] - factor.y_mean - weights @ (X[row] - factor.x_mean)
    return residuals


def ridge_leave_one_out(X: Matrix, y: Vector, svd: RidgeSVD, alphas: Vector) -> Vector:
    """Ridge's loss (k,) at each alpha. Q is U, less the share of each axis that is shrunk away."""
    n, squares = _count_rows(y), svd.singular_values[:, None] ** 2
    # Where h is 1, alpha 0 would give 0 / 0. One too small to change any fit gives the limit.
    alphas = np.maximum(alphas, 1e-30 * squares.min(initial=1))
    shrunk = alphas / (squares + alphas)
    to_U, shrunk_fit, total = svd.Vt.T / svd.singular_values, svd.Uty[:, None] * shrunk, 0 * alphas
    for rows in row_blocks(n, X.shape[1] + len(alphas), least=X.shape[1]):
        U = (X[rows] - svd.x_mean) @ to_U
        # Those of least squares. Where they are only rounding, it would drown a small alpha.
        residuals = y[rows] - svd.y_mean - U @ svd.Uty
        one_minus_h = 1 - 1 / n - np.vecdot(U, U)
        is_kept = (one_minus_h > 1e-12) & (len(squares) < n - 1)
        left_out = U @ shrunk_fit + (residuals * is_kept)[:, None]
        left_out /= U**2 @ shrunk + (one_minus_h * is_kept)[:, None]
        total += np.einsum("ij,ij->j", left_out, left_out)
    return np.asarray(total / n)


def _count_rows(y: Vector) -> int:
    if len(y) < 2:
        raise ValueError("Leaving a row out needs at least 2 rows, but X has 1 sample.")
    return len(y)
