"""Perpendicular directions that span a growing set of vectors."""

import math

import numpy as np

from .arrays import Matrix, Vector


def invert_triangle(T: Matrix) -> Matrix:
    """T⁻¹ for an upper triangle, by halves: [[A, B], [0, C]]⁻¹ = [[A⁻¹, -A⁻¹BC⁻¹], [0, C⁻¹]].

    numpy's own inverse cannot know about the zeros, and does several times the work.
    """
    if len(T) <= 32:
        return np.linalg.inv(T)
    half = len(T) // 2
    inverse = np.zeros(T.shape)
    first = inverse[:half, :half] = invert_triangle(T[:half, :half])
    second = inverse[half:, half:] = invert_triangle(T[half:, half:])
    inverse[:half, half:] = -first @ T[:half, half:] @ second
    return inverse


class Basis:
    """Orthonormal directions Q that span the member vectors V, and the recipe W with Q = W V.

    `rows` holds Q and W side by side, one row for each direction, so that a single product mixes
    directions and keeps their recipe in step. W has one column for each member; the columns
    after those are zero, and wait for members to come.
    """

    def __init__(self, dimension: int, capacity: int) -> None:
        self.dimension = dimension
        self._space = np.zeros((capacity, dimension + capacity))
        self.rows = self._space[:0]

    @property
    def Q(self) -> Matrix:
        return self.rows[:, : self.dimension]

    @property
    def W(self) -> Matrix:
        return self.rows[:, self.dimension : self.dimension + len(self.rows)]

    @property
    def is_full(self) -> bool:
        return len(self.rows) == len(self._space)

    def split(self, vector: Vector) -> tuple[Vector, float]:
        """Gram-Schmidt: the part of `vector` that the members cannot make, and its length.

        The part comes as a row: [vector - c V, -c], where c V is the nearest that they can make.
        """
        Q = self.Q
        row = (-(Q @ vector)).dot(self.rows)
        part = row[: self.dimension]
        part += vector
        before, after = vector.dot(vector), part.dot(part)
        # When most of it cancels, rounding leaves the rest askew, so go again.
        while 0 < after < 0.5 * before and not self.is_full:
            row -= (Q @ part).dot(self.rows)
            before, after = after, part.dot(part)
        return row, math.sqrt(after)

    def add(self, row: Vector, length: float) -> None:
        """Make the vector that `split` was just given the last member."""
        count = len(self.rows)
        row[self.dimension + count] = 1
        np.multiply(row, 1 / length, out=self._space[count])
        self.rows = self._space[: count + 1]


def span(vectors: Matrix) -> Basis:
    """The basis of independent rows, taken in order: the first k directions span the first k.

    Unlike a QR factorisation, this never mixes entries of wildly different size that have
    nothing to do with one another.
    """
    basis = Basis(vectors.shape[1], len(vectors))
    for vector in vectors:
        basis.add(*basis.split(vector))
    return basis
