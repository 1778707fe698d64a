"""Iterative refinement: fit the residuals of a solution, and add that fit to it.

It wins back the digits that overlapping columns cost, provided that the residuals are found with
about twice the digits of a float. Compensated (double-double) arithmetic does that on every
platform, which numpy's longdouble does not: each result is a float and the error that it left.
"""

import math

import numpy as np

from ..arrays import Matrix, Vector, lengths, row_blocks
from .qr import SAFE_INFLATION, RFactor
from .rank import Columns

# A table with up to this many values is always refined, since that costs next to nothing.
SMALL_TABLE = 1000


def refine(
    X: Matrix,
    y: Vector,
    weights: Vector,
    factor: RFactor,
    columns: Columns,
    has_bias: bool,
    row_scales: Vector | None,
) -> tuple[float, Vector]:
    """The bias and weights of a basic solution, refined if rounding may have cost it digits."""
    kept, inverse = columns.independent, columns.inverse
    inflation = np.vecdot(inverse, inverse) @ factor.spread[kept] ** 2
    # With more columns than rows the independent ones may overlap badly though all together do not.
    if X.size > SMALL_TABLE and (inflation <= SAFE_INFLATION or X.shape[1] >= len(X)):
        return float(factor.bias_for(weights)), weights

    # A column far from zero makes the bias so large that its rounding would swamp the residuals.
    # Such a column can be centred without error, as all its values are close to its mean.
    shift = factor.x_mean * (np.abs(factor.x_mean) > 2 * math.sqrt(len(y)) * factor.spread)
    runs = list(row_blocks(len(y), len(weights) + 2))
    counts = np.broadcast_to(1.0 if row_scales is None else row_scales**2, len(y))
    x_mean = np.sum([counts[rows] @ (X[rows] - shift) for rows in runs], axis=0) / len(y) * has_bias
    bias, weights = float(factor.y_mean - x_mean @ weights), weights.copy()
    for _ in range(4):
        sums = [
            _residual_sums(X[rows] - shift, y[rows], counts[rows], bias, weights) for rows in runs
        ]
        means = _compensated_sum(*np.swapaxes(sums, 0, 1))[0] / len(y)
        step = inverse @ ((means[1:] - x_mean * means[0])[kept] @ inverse)
        weights[kept] += step
        bias += (means[0] - x_mean[kept] @ step) * has_bias
        if lengths(step * factor.spread[kept]) <= 1e-9 * lengths(weights * factor.spread):
            break
    return float(bias - shift @ weights), weights


def _residual_sums(
    X: Matrix, y: Vector, counts: Vector, bias: float, weights: Vector
) -> tuple[Vector, Vector]:
    """Σ r, and then Σ x · r for each column, for r = y - Xw - b times what its row counts for."""
    table = np.vstack([np.ones_like(y), X.T, y])
    to_residuals = np.concatenate([[-bias], -weights, [1]])[:, None]
    residuals, lost = _compensated_sum(*_two_product(table, to_residuals))
    residuals, also_lost = _two_product(residuals, counts)
    values, errors = _two_product(table[:-1], residuals)
    return _compensated_sum(values.T, (errors + table[:-1] * (lost * counts + also_lost)).T)


def _split(a: Matrix) -> tuple[Matrix, Matrix]:
    """Veltkamp's split of each float's 53 bits in two, so that a product of halves is exact."""
    scaled = (2.0**27 + 1) * a
    high = scaled - (scaled - a)
    return high, a - high


def _two_product(a: Matrix, b: Matrix) -> tuple[Matrix, Matrix]:
    """Dekker's product: a × b = value + error, exactly."""
    (a_high, a_low), (b_high, b_low), value = _split(a), _split(b), a * b
    return value, a_high * b_high - value + a_high * b_low + a_low * b_high + a_low * b_low


def _compensated_sum(values: Matrix, errors: Matrix) -> tuple[Vector, Vector]:
    """The sum of values + errors down each column."""
    # Adding and removing a large number rounds the values to a grid on which they sum exactly.
    large = 4 * np.abs(values).sum(axis=0)
    on_grid = (values + large) - large
    a, b = on_grid.sum(axis=0), (values - on_grid + errors).sum(axis=0)
    # Knuth's two-sum: a + b = total + error, exactly.
    total = a + b
    b_taken = total - a
    return total, (a - (total - b_taken)) + (b - b_taken)
