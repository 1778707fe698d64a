"""The R factor of a QR factorisation: any number of rows, reduced to a few with the same loss.

[1, X, y] = Q R, where Q changes no lengths and R is a triangle of at most p + 2 rows. The solvers
work on R alone, so none slows down as rows are added. Q is never formed.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import EPS, Matrix, Vector, lengths, row_blocks, varies
from .triangular import solve_triangle

# Columns that overlap inflate rounding errors. Up to this factor, plain methods lose little.
SAFE_INFLATION = 1e5
# Outside this range the square of a value, or of its weight, may not fit in a float.
SMALLEST_VALUE, LARGEST_VALUE = 1e-100, 1e100

type Blocks = Callable[[], Iterator[Matrix]]


@dataclass(frozen=True)
class RFactor:
    """loss(b, w) = (b + x̄·w - ȳ)² + ‖R w - z‖², from the `table` [[1, x̄, ȳ], [0, R, z]].

    R is (m, p) and upper triangular, z is (m,), and m is at most p + 1. They stand in for the
    centred features and target: RᵀR is the features' covariance and ‖z‖² the target's variance.
    `spread` is each feature's standard deviation, and exactly 0 if it does not vary.
    """

    n_rows: int
    table: Matrix
    spread: Vector

    @property
    def x_mean(self) -> Vector:
        return self.table[0, 1:-1]

    @property
    def y_mean(self) -> float:
        return float(self.table[0, -1])

    @property
    def R(self) -> Matrix:
        return self.table[1:, 1:-1]

    @property
    def z(self) -> Vector:
        return self.table[1:, -1]

    @property
    def rounding(self) -> Vector:
        """How far rounding, in storing the values and in factorising, may have moved a column."""
        sizes: Vector = np.abs(self.x_mean) + (32 + math.sqrt(self.n_rows)) * self.spread
        return EPS * sizes

    def bias_for(self, weights: Matrix) -> Vector:
        """b = ȳ - x̄·w, the best bias to go with weights (p,) or with each row of (k, p)."""
        return self.y_mean - weights @ self.x_mean

    def loss(self, bias: Vector, weights: Matrix) -> Vector:
        """The mean squared error of one model or of a stack. A sum of squares, never negative."""
        errors = weights @ self.R.T - self.z
        losses: Vector = (bias - self.bias_for(weights)) ** 2 + np.vecdot(errors, errors)
        return losses


def r_factor(
    X: Matrix, y: Vector, centre: bool = True, row_scales: Vector | None = None
) -> RFactor:
    """Factorise features (N, p) and a target (N,). Without `centre`, the model has no bias.

    `row_scales` (N,), with a mean square of 1, multiply the rows: weighted least squares.
    """
    n, p = X.shape
    # Taking off a typical row first saves the digits of large, close values such as timestamps.
    # It is a median, so a constant column becomes exactly zero.
    sample = np.sort(np.column_stack([X[:: n // 32 + 1], y[:: n // 32 + 1]]), axis=0)
    shift = sample[len(sample) // 2] * centre

    def blocks() -> Iterator[Matrix]:
        # The triangle so far is factorised again with every block, so a block must be the taller.
        for rows in row_blocks(n, p + 2, least=4 * (p + 2)):
            table = np.empty((rows.stop - rows.start, p + 2))
            table[:, 0], table[:, -1] = 1, y[rows] - shift[-1]
            np.subtract(X[rows], shift[:-1], out=table[:, 1:-1])
            if row_scales is not None:
                table *= row_scales[rows, None]
            yield table if centre else table[:, 1:]

    triangle = _triangle(blocks, n, p)
    if not centre:
        triangle = np.pad(triangle, ((1, 0), (1, 0)))
        triangle[0, 0] = 1
    return _read_triangle(triangle, shift, n)


def merge(parts: Sequence[RFactor]) -> RFactor:
    """The factor of all the parts' rows together, without going back to the rows."""
    shift = parts[0].table[0, 1:]
    tables = [math.sqrt(part.n_rows) * part.table for part in parts]
    for part, table in zip(parts, tables, strict=True):
        table[0, 1:] = math.sqrt(part.n_rows) * (part.table[0, 1:] - shift)
    triangle = _triangle(lambda: iter([np.vstack(tables)]), sum(map(len, tables)), len(shift) - 1)
    return _read_triangle(triangle, shift, sum(part.n_rows for part in parts))


def _triangle(blocks: Blocks, n_rows: int, n_features: int) -> Matrix:
    triangle = _cholesky_qr(blocks) if n_rows > max(200, 2 * n_features) else None
    return _householder_qr(blocks()) if triangle is None else triangle


def _read_triangle(triangle: Matrix, shift: Vector, n_rows: int) -> RFactor:
    """The row of the ones holds the means. The rows below it hold the centred table."""
    mean = shift + triangle[0, 1:] / triangle[0, 0]
    table = triangle / math.sqrt(n_rows)
    table[0, 0], table[0, 1:] = 1, mean
    size = np.abs(table[1:, 1:]).max(axis=0, initial=0)
    in_range = (np.abs(mean) + size < LARGEST_VALUE) & ((size > SMALLEST_VALUE) | (size == 0))
    if not in_range.all():
        column = in_range.argmin()
        name = "y" if column == len(mean) - 1 else f"Column {column} of X"
        raise ValueError(
            f"{name} is too large or too small to square: its values must vary on a scale "
            f"between {SMALLEST_VALUE:g} and {LARGEST_VALUE:g}. Change its units."
        )
    R = table[1:, 1:-1]
    spread = lengths(R.T)
    varying = varies(mean[:-1], spread)
    R[:, ~varying] = 0
    return RFactor(n_rows, table, spread * varying)


def _householder_qr(blocks: Iterable[Matrix]) -> Matrix:
    """LAPACK's QR, a block of rows at a time, so that memory does not grow with the rows."""
    so_far: list[Any] = []
    for block in blocks:
        so_far = [np.linalg.qr(np.vstack([*so_far, block]), mode="r")]
    return np.asarray(so_far[0])


@np.errstate(all="ignore")
def _cholesky_qr(blocks: Blocks) -> Matrix | None:
    """Cholesky QR: the R with RᵀR = AᵀA, or None if that would lose too many digits.

    It is several times quicker on a tall table A, but AᵀA squares the condition number.
    """
    gram = np.asarray(sum(block.T @ block for block in blocks()))
    try:
        R = np.linalg.cholesky(gram[:-1, :-1], upper=True)
    except np.linalg.LinAlgError:
        return None
    inverse = solve_triangle(R, np.eye(len(R)))
    inflations = gram.diagonal()[:-1] * np.vecdot(inverse, inverse)
    if not inflations.sum() < SAFE_INFLATION:
        return None

    z = gram[:-1, -1] @ inverse
    unexplained = gram[-1, -1] - z @ z
    if inflations.max(initial=1) * gram[-1, -1] > SAFE_INFLATION * unexplained:
        # In a close fit that subtraction leaves few digits, so measure the residuals themselves.
        weights, products = inverse @ z, np.zeros(len(gram))
        for block in blocks():
            block[:, -1] -= block[:, :-1] @ weights
            products += block[:, -1] @ block
        correction = products[:-1] @ inverse
        z, unexplained = R @ weights + correction, products[-1] - correction @ correction
    return np.vstack([np.column_stack([R, z]), np.append(0 * z, math.sqrt(max(unexplained, 0)))])
