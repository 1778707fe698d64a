"""Perpendicular directions that span a growing set of vectors, by Gram and Schmidt's method."""

import math
from collections.abc import Iterable

import numpy as np

from .arrays import Vector


class Basis:
    """Orthonormal rows Q, and an upper `triangle` whose column j makes member j from them."""

    def __init__(self, dimension: int, capacity: int) -> None:
        self._Q = np.empty((capacity, dimension))
        self._triangle = np.zeros((capacity, capacity))
        self.Q, self.triangle = self._Q[:0], self._triangle[:0, :0]

    @property
    def is_full(self) -> bool:
        return len(self.Q) == len(self._Q)

    def split(self, vector: Vector) -> tuple[Vector, Vector, float]:
        """vector = amounts · Q + rest. Returns the amounts, the rest and the rest's length."""
        amounts = self.Q.dot(vector)
        rest = vector - amounts.dot(self.Q)
        before, after = vector.dot(vector), rest.dot(rest)
        # When most of it cancels, rounding leaves the rest askew, so go again.
        while 0 < after < 0.5 * before:
            more = self.Q.dot(rest)
            amounts += more
            rest -= more.dot(self.Q)
            before, after = after, rest.dot(rest)
        return amounts, rest, math.sqrt(after)

    def add(self, amounts: Vector, rest: Vector, length: float) -> None:
        """Make the vector that `split` was just given the last member."""
        r = len(self.Q)
        self._Q[r], self._triangle[:r, r], self._triangle[r, r] = rest / length, amounts, length
        self.Q, self.triangle = self._Q[: r + 1], self._triangle[: r + 1, : r + 1]


def span(vectors: Iterable[Vector], count: int, dimension: int) -> Basis:
    """The basis of independent vectors, taken in order: the first k directions span the first k.

    Unlike a QR factorisation, this never mixes entries of wildly different size that have
    nothing to do with one another.
    """
    basis = Basis(dimension, count)
    for vector in vectors:
        basis.add(*basis.split(vector))
    return basis
