"""The Householder reflection I - v vᵀ, which zeroes all but one entry of a vector.

It mixes the rows of a table without changing any length, and so without changing any loss.
"""

import math

import numpy as np

from ..arrays import Matrix, Vector, row_blocks

BLOCK = 32
# Up to this many values, reflecting a table at once is quicker than keeping account of a block.
SMALL_TABLE = 100_000


def reflector(x: Vector, pivot: int) -> tuple[Vector, float]:
    """The v that reflects x onto its entry `pivot`, and the value that the entry then has."""
    v, entry = x.copy(), x.item(pivot)
    # Of the two signs, this is the one that adds without cancelling.
    length = math.copysign(math.sqrt(v.dot(v)), entry)
    if length:
        v[pivot] = entry + length
        v /= math.sqrt(length * (entry + length))
    return v, -length


def reflect(rows: Matrix, v: Vector) -> None:
    """rows ← (I - v vᵀ) rows, in place."""
    rows -= v[:, None].dot(v.dot(rows)[None, :])


class BlockedReflections:
    """A table that is reflected again and again. It stands for `stored` - Uᵀ V.

    Rewriting a large table takes several times as long as reading it. So a reflection only adds a
    row to U and to V, and one matrix product applies a whole block of them, as in LAPACK.
    `row`, `column` and `whole` bring their part of `stored` up to date, to read or to write.
    """

    def __init__(self, stored: Matrix) -> None:
        self.stored, self.n_waiting = stored, 0
        self.U, self.V = (np.zeros((BLOCK, size)) for size in stored.shape)

    def row(self, i: int) -> Vector:
        if k := self.n_waiting:
            self.stored[i] -= self.U[:k, i] @ self.V[:k]
            self.U[:k, i] = 0
        return self.stored[i, :]

    def column(self, j: int) -> Vector:
        if k := self.n_waiting:
            self.stored[:, j] -= self.V[:k, j] @ self.U[:k]
            self.V[:k, j] = 0
        return self.stored[:, j]

    def whole(self) -> Matrix:
        if k := self.n_waiting:
            for rows in row_blocks(len(self.stored), self.V.shape[1], least=BLOCK):
                if self.U[:k, rows].any():
                    self.stored[rows] -= self.U[:k, rows].T @ self.V[:k]
            self.U[:k], self.n_waiting = 0, 0
        return self.stored

    def combine(self, amounts: Vector, rows: slice, columns: slice = slice(None)) -> Vector:
        """amounts @ table[rows, columns]"""
        total = amounts @ self.stored[rows, columns]
        if k := self.n_waiting:
            total -= self.U[:k, rows] @ amounts @ self.V[:k, columns]
        return total

    def reflect(self, rows: slice, v: Vector) -> None:
        if self.stored.size <= SMALL_TABLE:
            reflect(self.stored[rows], v)
            return
        self.U[self.n_waiting, rows], self.V[self.n_waiting] = v, self.combine(v, rows)
        self.n_waiting += 1
        if self.n_waiting == BLOCK:
            self.whole()
