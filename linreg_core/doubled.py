"""Sums of products with about twice the digits of a float, using nothing but floats.

Each result is a pair (value, error): the float that ordinary arithmetic might give, and what it
lost. This works the same on every platform, which numpy's longdouble does not.
"""

import numpy as np

from .arrays import Matrix, Vector


def _halves(a: Matrix) -> tuple[Matrix, Matrix]:
    """Split the 53 bits of each float in two, so that a product of halves is exact."""
    scaled = (2.0**27 + 1) * a
    high = scaled - (scaled - a)
    return high, a - high


def exact_product(a: Matrix, b: Matrix) -> tuple[Matrix, Matrix]:
    """a × b = value + error, exactly (Dekker's method)."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    value = a * b
    error = a_high * b_high - value + a_high * b_low + a_low * b_high + a_low * b_low
    return value, error


def exact_addition(a: Vector, b: Vector) -> tuple[Vector, Vector]:
    """a + b = value + error, exactly (Knuth's method)."""
    value = a + b
    b_taken = value - a
    return value, (a - (value - b_taken)) + (b - b_taken)


def doubled_sum(values: Matrix, errors: Matrix) -> tuple[Vector, Vector]:
    """The sum of values + errors down each column."""
    # Adding and removing a large number rounds the values to a grid on which they sum exactly.
    large = 4 * np.abs(values).sum(axis=0)
    on_grid = (values + large) - large
    return exact_addition(on_grid.sum(axis=0), (values - on_grid + errors).sum(axis=0))
