"""The Householder reflection I - v vᵀ, which zeroes all but one entry of a vector.

It mixes the rows of a table without changing any length, and so without changing any loss.
"""

import math

from ..arrays import Matrix, Vector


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
