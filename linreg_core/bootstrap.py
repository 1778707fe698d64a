"""The bootstrap: least squares on many samples of the same rows, each drawn with repeats.

A sample is a count for each row. With C the diagonal matrix of those counts, and the QR
factorisation X = Q R of all the rows, the sample's normal equation has the matrix

    XᵀC X = Rᵀ (QᵀC Q) R = (S R)ᵀ (S R), where SᵀS = QᵀC Q is a Cholesky factorisation.

So S R is the sample's own R. QᵀC Q is close to the identity however much the columns of X overlap,
so forming it loses few digits, and one pass over the rows forms it for every sample.
"""

import numpy as np
from numpy.typing import NDArray

from .arrays import Matrix, Vector, lengths, row_blocks
from .least_squares import leading_fits
from .numerics.qr import SAFE_INFLATION, RFactor, r_factor
from .numerics.rank import find_rank

type Counts = NDArray[np.integer]


def bootstrap_by_count(X: Matrix, y: Vector, counts: Counts) -> list[Matrix | None]:
    """`least_squares_by_count` of each sample. `counts` is (samples, N), and each row sums to N.

    None stands for a sample that must be fitted from its own rows, because the columns are
    dependent, or because it lacks rows that alone fix some weight, such as far outliers.
    """
    whole = r_factor(X, y)
    columns = find_rank(whole)
    if len(columns.dependent):
        return [None] * len(counts)
    return [_fits(whole, gram) for gram in _grams(X, y, counts, whole, columns.inverse)]


def _grams(X: Matrix, y: Vector, counts: Counts, whole: RFactor, inverse: Matrix) -> Matrix:
    """QᵀC Q for each sample. The first column of Q is the ones, and the last the residuals."""
    width = X.shape[1] + 2
    i, j = np.triu_indices(width)
    sums = np.zeros((len(counts), len(i)))
    for rows in row_blocks(len(y), len(i), least=1000):
        features = inverse.T @ (X[rows] - whole.x_mean).T
        residuals = y[rows] - whole.y_mean - whole.z[: len(features)] @ features
        Qt = np.vstack([np.ones_like(residuals), features, residuals])
        sums += counts[:, rows] @ (Qt[i] * Qt[j]).T
    grams = np.empty((len(counts), width, width))
    grams[:, i, j] = grams[:, j, i] = sums / len(y)
    return grams


def _fits(whole: RFactor, gram: Matrix) -> Matrix | None:
    eigenvalues = np.linalg.eigvalsh(gram[:-1, :-1])
    if eigenvalues[-1] >= SAFE_INFLATION * eigenvalues[0]:
        return None
    S = np.linalg.cholesky(gram[:-1, :-1], upper=True)
    table = S @ whole.table[: len(S)]
    # The sample can fit some of the residuals, which all the rows together cannot.
    table[:, -1] += np.linalg.solve(S.T, gram[:-1, -1])
    sample = RFactor(whole.n_rows, table, spread=lengths(table[1:, 1:-1].T))
    weights = leading_fits(find_rank(sample), np.arange(1, len(S)))
    return np.column_stack([sample.bias_for(weights), weights])
