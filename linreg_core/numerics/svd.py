"""The singular value decomposition R = U S Vᵀ of columns in very different units.

LAPACK finds each singular value to within rounding of the largest, which can erase a small column.
One-sided Jacobi rotations are slower, but keep the digits of every column, whatever its units.
"""

import numpy as np

from ..arrays import EPS, Matrix, Vector, lengths
from .minimum_norm import RowSpace
from .rank import Columns

# Up to this ratio between singular values, LAPACK keeps enough digits of the smallest.
SAFE_RATIO = 1e8


def is_well_conditioned(singular_values: Vector) -> bool:
    return bool((singular_values * SAFE_RATIO > singular_values.max(initial=0)).all())


def svd(columns: Columns) -> tuple[Matrix, Vector, Matrix]:
    """U (r, r), the singular values (r,) and Vᵀ (r, p) of the r rows of R that are not noise."""
    R = columns.R[: len(columns.independent)]
    U, singular_values, Vt = np.linalg.svd(R, full_matrices=False)
    if is_well_conditioned(singular_values):
        # A constant column's weight is to be exactly 0.
        return U, singular_values, Vt * R.any(axis=0)
    Vt = RowSpace(columns.independent, columns.dependent, columns.coefficients).basis()
    return _jacobi(Vt @ R.T, Vt)


def _jacobi(images: Matrix, Vt: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """Rotate pairs of rows of Vᵀ until their `images`, the rows of (R V)ᵀ, are perpendicular."""
    r, table = len(Vt), np.hstack([images, Vt])
    first = np.arange(r)
    # It takes about ten sweeps over all the pairs. The bound only rules out a hang.
    for _ in range(60):
        is_done = True
        for total in range(r):
            # Pairs whose places have the same sum share no row, so they can turn together.
            second = (total - first) % r
            i, j = first[first < second], second[first < second]
            u, v = table[i], table[j]
            a, b, overlap = lengths(u[:, :r]), lengths(v[:, :r]), np.vecdot(u[:, :r], v[:, :r])
            is_done &= bool((np.abs(overlap) <= r * EPS * a * b).all())
            angle = np.arctan2(np.where(a < b, -2, 2) * overlap, np.abs(a**2 - b**2))[:, None] / 2
            table[i] = np.cos(angle) * u + np.sin(angle) * v
            table[j] = np.cos(angle) * v - np.sin(angle) * u
        if is_done:
            break
    singular_values = lengths(table[:, :r])
    return table[:, :r].T / singular_values, singular_values, table[:, r:]
