"""Least squares: the bias b and weights w that minimise ‖y - Xw - b‖².

At the minimum the gradient is zero, which gives the normal equation XᵀX w = Xᵀy. Forming XᵀX can
lose half the digits, so the same w is found in three steps:

1. Centre the columns, and factorise X = Q R. Q has perpendicular columns of length 1, and R is an
   upper triangle. The normal equation becomes R w = z, where z = Qᵀy.
2. Solve that by back substitution, from the last weight to the first.
3. The best line passes through the means, so b = ȳ - x̄·w.

A column that is a combination of earlier ones is left out of step 2. Many w then fit equally well,
and the answer is the one of minimum norm, the shortest.

Here and in the other files, a `factor` is the result of step 1: the means, with R and z divided by
√N. It gives the loss of any weights without the rows. `columns` says which columns are independent,
and holds z as the first of its `targets`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import IntVector, Matrix, Vector, as_rows
from .model import LinearFit
from .numerics.minimum_norm import minimum_norm
from .numerics.qr import RFactor, r_factor
from .numerics.rank import Columns, find_rank
from .numerics.refinement import refine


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
    """The exact fit. X is (N, p), with no column of ones; y is (N,)."""
    X, y = as_rows(X, y)
    factor = r_factor(X, y, centre=fit_intercept)
    return solve(X, y, factor, find_rank(factor), fit_intercept)


def solve(
    X: Matrix,
    y: Vector,
    factor: RFactor,
    columns: Columns,
    has_bias: bool,
    row_scales: Vector | None = None,
) -> LeastSquaresFit:
    """Steps 2 and 3, for rows that have been factorised."""
    (weights,) = columns.back_substitute(columns.targets)
    # Iterative refinement fits the residuals too, which wins back digits lost to rounding.
    bias, weights = refine(X, y, weights, factor, columns, has_bias, row_scales)
    if len(columns.dependent):
        (weights,) = minimum_norm(columns, weights[None, :], np.array([len(weights)]))
        bias = float(factor.bias_for(weights))

    constant = tuple(np.flatnonzero(factor.spread == 0).tolist())
    redundant = {
        j: tuple(columns.independent[coefficients != 0].tolist())
        for j, coefficients in zip(columns.dependent.tolist(), columns.coefficients.T, strict=True)
        if factor.spread[j] > 0
    }
    return LeastSquaresFit(bias, weights, len(columns.independent), constant, redundant)


def least_squares_by_count(X: ArrayLike, y: ArrayLike) -> Matrix:
    """(p, p + 1): row k is the fit to the first k + 1 columns, bias first, with zeros after it."""
    factor = r_factor(*as_rows(X, y))
    weights = leading_fits(find_rank(factor), np.arange(1, len(factor.spread) + 1))
    return np.column_stack([factor.bias_for(weights), weights])


def leading_fits(columns: Columns, counts: IntVector) -> Matrix:
    """The weights (k, p) of a fit to the first counts[i] columns, for each of the rising counts.

    The first columns of R are the R of the first columns of X, so one factorisation serves all.
    """
    weights = columns.back_substitute(columns.projections(columns.targets, counts))
    return minimum_norm(columns, weights, counts)
