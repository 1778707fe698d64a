"""Any number of rows, boiled down to a small triangle that has the same loss.

Rotating the rows of a table changes no lengths, and so no loss. The right rotation, the Q of a
QR factorisation, turns [1, X, y] into a triangle with at most p + 2 rows. Every solver works on
that triangle, which is why none of them slows down as rows are added.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .arrays import EPS, Matrix, Vector, lengths, row_blocks
from .reflections import gather
from .triangles import invert_triangle

# Columns that overlap inflate rounding errors. Up to this factor, plain methods lose little.
SAFE_INFLATION = 1e5
# Outside this range the square of a value, or of its weight, may not fit in a float.
SMALLEST_VALUE, LARGEST_VALUE = 1e-100, 1e100

Blocks = Callable[[], Iterator[Matrix]]


@dataclass(frozen=True)
class Summary:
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
        """How far rounding, in storing the values and in rotating them, may have moved a column."""
        sizes: Vector = np.abs(self.x_mean) + (32 + math.sqrt(self.n_rows)) * self.spread
        return EPS * sizes

    def bias_for(self, weights: Matrix) -> Vector:
        """b = ȳ - x̄·w, the best bias to go with weights (p,) or with each row of (k, p)."""
        return self.y_mean - weights @ self.x_mean

    def target_without(self, weights: Matrix | None) -> Matrix:
        """z - R w, for each row of weights (k, p): the target less what those weights put in."""
        return self.z if weights is None else self.z - weights @ self.R.T

    def loss(self, bias: Vector, weights: Matrix) -> Vector:
        """The mean squared error of one model or of a stack. A sum of squares, never negative."""
        errors = weights @ self.R.T
        errors -= self.z
        losses: Vector = (bias - self.bias_for(weights)) ** 2 + np.vecdot(errors, errors)
        return losses


def varies(mean: Vector, spread: Vector) -> NDArray[np.bool_]:
    """Whether each column varies by more than the rounding of its values."""
    return spread > EPS * np.abs(mean)


def summarise(X: Matrix, y: Vector, centre: bool = True, only_to_score: bool = False) -> Summary:
    """Summarise features (N, p) and a target (N,). Without `centre`, the model has no bias.

    With `only_to_score`, R need not be a triangle, so no solver can use the result.
    """
    n, p = X.shape
    # Taking off a typical row first saves the digits of large, close values such as timestamps.
    # It is a median, so a constant column becomes exactly zero.
    sample = slice(None, None, n // 32 + 1)
    typical = _table(X[sample], y[sample])
    typical.sort(axis=0)
    shift = typical[len(typical) // 2] * centre
    shift[0] = 0

    # The triangle so far is rotated again with every block, so a block must be the taller.
    runs = list(row_blocks(n, p + 2, least=2 * (p + 2)))
    # numpy is several times slower to repeat a short row than to subtract it ready repeated.
    shifts = shift[None, :].repeat(runs[0].stop if p < 100 and len(runs) > 1 else 1, axis=0)

    def blocks() -> Iterator[Matrix]:
        for rows in runs:
            table = _table(X[rows], y[rows])
            table -= shifts[: len(table)]
            yield table if centre else table[:, 1:]

    if only_to_score and centre and n <= p + 2:
        # The triangle would be no smaller, so just gather the column of ones into the first row.
        (triangle,) = blocks()
        gather(triangle, triangle[:, 0], into=0)
    else:
        triangle = _triangle(blocks, n, p)
    if not centre:
        triangle = np.pad(triangle, ((1, 0), (1, 0)))
        triangle[0, 0] = 1
    return _read_triangle(triangle, shift[1:], n)


def merge(parts: Sequence[Summary]) -> Summary:
    """The summary of all the parts' rows together, without going back to the rows."""
    shift = parts[0].table[0, 1:]

    def table_of(part: Summary) -> Matrix:
        table = part.table.copy()
        table[0, 1:] -= shift
        return math.sqrt(part.n_rows) * table

    table = np.vstack([table_of(part) for part in parts])
    triangle = _triangle(lambda: iter([table]), len(table), len(shift) - 1)
    return _read_triangle(triangle, shift, sum(part.n_rows for part in parts))


def _table(X: Matrix, y: Vector) -> Matrix:
    """[1, X, y]."""
    table = np.empty((len(y), X.shape[1] + 2))
    table[:, 0], table[:, 1:-1], table[:, -1] = 1, X, y
    return table


def _read_triangle(triangle: Matrix, shift: Vector, n_rows: int) -> Summary:
    """The row of the ones holds the means. The rows below it hold the centred table."""
    mean = shift + triangle[0, 1:] / triangle[0, 0]
    _check_range(mean, np.abs(triangle[1:, 1:]).max(axis=0, initial=0) / math.sqrt(n_rows))
    table = triangle / math.sqrt(n_rows)
    table[0, 0], table[0, 1:] = 1, mean
    R = table[1:, 1:-1]
    spread = lengths(R.T)
    varying = varies(mean[:-1], spread)
    R[:, ~varying] = 0
    return Summary(n_rows, table, spread * varying)


def _check_range(mean: Vector, variation: Vector) -> None:
    in_range = (np.abs(mean) + variation < LARGEST_VALUE) & (
        (variation > SMALLEST_VALUE) | (variation == 0)
    )
    if not in_range.all():
        column = in_range.argmin()
        name = "y" if column == len(mean) - 1 else f"Column {column} of X"
        raise ValueError(
            f"{name} is too large or too small to square: its values must vary on a scale "
            f"between {SMALLEST_VALUE:g} and {LARGEST_VALUE:g}. Change its units."
        )


def _triangle(blocks: Blocks, n_rows: int, n_features: int) -> Matrix:
    """An upper triangle T with TᵀT = AᵀA, for the table A that `blocks` gives a piece at a time."""
    is_tall = n_rows > max(200, 2 * n_features)
    if is_tall and (triangle := _triangle_from_products(blocks)) is not None:
        return triangle
    pieces = blocks()
    triangle = _rotate(next(pieces))
    for block in pieces:
        triangle = _rotate(np.vstack([triangle, block]))
    return triangle


def _rotate(table: Matrix) -> Matrix:
    """The R of a QR factorisation, with as few copies as numpy allows. It may overwrite `table`."""
    n_rows, n_columns = table.shape
    if n_columns > 3 * n_rows:
        # The first columns settle the rotation, so the rest can be rotated where they are.
        Q, table[:, :n_rows] = np.linalg.qr(table[:, :n_rows])
        rest = table[:, n_rows:].T
        for run in row_blocks(len(rest), n_rows):
            rest[run] = rest[run] @ Q
        return table
    triangle: Matrix = np.linalg.qr(table, mode="raw")[0].T[:n_columns]
    triangle[np.tri(len(triangle), n_columns, k=-1, dtype=bool)] = 0
    return triangle


@np.errstate(all="ignore")
def _triangle_from_products(blocks: Blocks) -> Matrix | None:
    """The triangle by Cholesky's method on AᵀA, or None if that would lose too many digits.

    Several times quicker than rotating, but multiplying A by itself squares its sensitivity.
    """
    products = np.asarray(sum(block.T @ block for block in blocks()))
    gram, pull = products[:-1, :-1], products[:-1, -1]
    try:
        factor = np.linalg.cholesky(gram, upper=True)
    except np.linalg.LinAlgError:
        return None
    inverse = invert_triangle(factor)
    inflations = gram.diagonal() * np.vecdot(inverse, inverse)
    if not inflations.sum() < SAFE_INFLATION:
        return None

    explained = pull @ inverse
    unexplained = products[-1, -1] - explained @ explained
    if inflations.max(initial=1) * products[-1, -1] > SAFE_INFLATION * unexplained:
        # In a close fit that subtraction leaves few digits, so measure the residuals themselves.
        weights = inverse @ explained
        to_residuals = np.append(-weights, 1)
        leftover_pull, squared_error = np.zeros(len(products)), 0.0
        for block in blocks():
            residuals = block @ to_residuals
            leftover_pull += residuals @ block
            squared_error += float(residuals @ residuals)
        correction = leftover_pull[:-1] @ inverse
        explained = factor @ weights + correction
        unexplained = squared_error - correction @ correction

    triangle = np.zeros(products.shape)
    triangle[:-1, :-1], triangle[:-1, -1] = factor, explained
    triangle[-1, -1] = math.sqrt(max(unexplained, 0))
    return triangle
