"""Householder's reflection, which mixes the rows of a table without changing any length."""

import math

from .arrays import CACHED_VALUES, Matrix, Vector


def gather(rows: Matrix, column: Vector, into: int) -> float:
    """Reflect `rows`, in place, in the way that leaves `column` with one entry. Returns that entry.

    It lands in row `into`. Other rows in which the column is zero stay as they are.
    """
    mirror = column.copy()
    length = math.sqrt(mirror.dot(mirror))
    if length == 0:
        return 0.0
    # Of the two signs, this is the one that adds without cancelling.
    entry = mirror.item(into)
    length = math.copysign(length, entry)
    mirror[into] = entry + length
    image = mirror.dot(rows)
    image /= length * (entry + length)
    _subtract_product(rows, mirror[:, None], image[None, :])
    return -length


def _subtract_product(rows: Matrix, column: Matrix, row: Matrix) -> None:
    """rows -= column · row, in pieces if it is large, so that no second large table is made."""
    if rows.size <= CACHED_VALUES or len(rows) == 1:
        rows -= column.dot(row)
    else:
        half = len(rows) // 2
        _subtract_product(rows[:half], column[:half], row)
        _subtract_product(rows[half:], column[half:], row)
