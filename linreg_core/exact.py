"""Least squares: the weights with the least loss, to as many digits as the data allow."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_rows, lengths, row_blocks
from .dependence import Dependence, find_dependence
from .doubled import doubled_sum, exact_product
from .fits import LinearFit
from .shortest import shortest_weights
from .summary import SAFE_INFLATION, Summary, summarise

# A table with up to this many values is always polished, since that costs next to nothing.
SMALL_TABLE = 1000


@dataclass(frozen=True)
class LeastSquaresFit(LinearFit):
    """The best model, and what was found about the columns.

    `rank` counts the independent features, the bias apart. `constant` lists the columns that do
    not vary. `redundant` maps a column to the earlier columns that it is a combination of.
    """

    rank: int
    constant: tuple[int, ...]
    redundant: dict[int, tuple[int, ...]]


def least_squares(X: ArrayLike, y: ArrayLike, fit_intercept: bool = True) -> LeastSquaresFit:
    """Minimise ‖y - Xw - b‖². Where many w do that equally well, return the shortest.

    X is (N, p), with no column of ones; y is (N,).
    """
    X, y = as_rows(X, y)
    summary = summarise(X, y, centre=fit_intercept)
    dependence = find_dependence(summary)
    kept, W = dependence.kept, dependence.W

    weights = dependence.spread_out(dependence.solve(dependence.fit(summary.z)))
    bias = float(summary.bias_for(weights))
    inflation = np.vecdot(W.T, W.T) @ summary.spread[kept] ** 2
    # With more columns than rows the kept ones may overlap badly though all together do not.
    is_wide = X.shape[1] >= len(X)
    if X.size <= SMALL_TABLE or (inflation > SAFE_INFLATION and not is_wide):
        bias, weights = _polish(X, y, weights, summary, dependence, fit_intercept)
    if len(kept) == X.shape[1]:
        return LeastSquaresFit(bias, weights, len(kept), constant=(), redundant={})

    weights = shortest_weights(dependence, summary.z, weights[kept])
    # As Python's own numbers, which all the tuples can then share.
    members = kept.astype(object)
    redundant = {
        int(j): tuple(members[recipe != 0].tolist())
        for j, recipe in zip(dependence.others, dependence.recipes.T, strict=True)
        if summary.spread[j] > 0
    }
    constant = tuple(np.flatnonzero(summary.spread == 0).tolist())
    return LeastSquaresFit(
        float(summary.bias_for(weights)), weights, len(kept), constant, redundant
    )


def _polish(
    X: Matrix, y: Vector, weights: Vector, summary: Summary, dependence: Dependence, has_bias: bool
) -> tuple[float, Vector]:
    """Newton's method on the loss, with the gradient found from the rows in doubled precision.

    One step would land on the minimum if the summary were exact. Each step here gains as many
    digits as the first solution had.
    """
    # A column far from zero makes the bias so large that its rounding would swamp the residuals.
    # Such a column can be centred without error, as all its values are close to its mean.
    is_far = np.abs(summary.x_mean) > 2 * math.sqrt(len(y)) * summary.spread
    shift = summary.x_mean * is_far
    X = X - shift if is_far.any() else X
    x_mean = X.mean(axis=0) * has_bias
    kept, W = dependence.kept, dependence.W
    bias, weights = summary.y_mean - x_mean @ weights, weights.copy()

    for _ in range(4):
        residual_means = _residual_means(X, y, float(bias), weights)
        pull = residual_means[1:] - x_mean * residual_means[0]
        step = (W @ pull[kept]) @ W
        weights[kept] += step
        bias += (residual_means[0] - x_mean[kept] @ step) * has_bias
        if lengths(step * summary.spread[kept]) <= 1e-9 * lengths(weights * summary.spread):
            break
    return float(bias - shift @ weights), weights


def _residual_means(X: Matrix, y: Vector, bias: float, weights: Vector) -> Vector:
    """The mean of r, and then of x · r for each column, for the residuals r = y - Xw - b."""
    to_residuals = np.concatenate([[-bias], -weights, [1]])[:, None]
    sums = []
    for rows in row_blocks(len(y), len(to_residuals)):
        table = np.vstack([np.ones_like(y[rows]), X[rows].T, y[rows]])
        residuals, lost = doubled_sum(*exact_product(table, to_residuals))
        values, errors = exact_product(table[:-1], residuals)
        sums.append(doubled_sum(values.T, (errors + table[:-1] * lost).T))
    total, _ = doubled_sum(*np.swapaxes(sums, 0, 1))
    return total / len(y)
