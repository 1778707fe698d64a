"""Back substitution, which numpy lacks. Its general solver does several times the work."""

import numpy as np

from ..arrays import Matrix

# Up to this size, one call of the general solver is quicker than halving again.
SMALL = 32


def solve_triangle(T: Matrix, B: Matrix) -> Matrix:
    """The S with T S = B, for an upper triangle T: the lower half first, then the upper.

    Multiplying by T⁻¹ instead would lose twice the digits when columns of T nearly repeat.
    """
    if len(T) <= SMALL:
        return np.linalg.solve(T, B)
    half = len(T) // 2
    lower = solve_triangle(T[half:, half:], B[half:])
    upper = solve_triangle(T[:half, :half], B[:half] - T[:half, half:] @ lower)
    return np.concatenate([upper, lower])
