"""Least squares."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import as_training_rows
from .fits import LinearFit
from .summary import summarise


@dataclass(frozen=True)
class LeastSquaresFit(LinearFit):
    rank: int
    constant: tuple[int, ...]
    redundant: dict[int, tuple[int, ...]]


def least_squares(X: ArrayLike, y: ArrayLike, fit_intercept: bool = True) -> LeastSquaresFit:
    summary = summarise(*as_training_rows(X, y), centre=fit_intercept)
    kept: list[int] = []
    constant, redundant = [], {}
    for j, column in enumerate(summary.R.T):
        recipe = np.linalg.lstsq(summary.R[:, kept], column)[0]
        if not column.any():
            constant.append(j)
        elif np.linalg.norm(summary.R[:, kept] @ recipe - column) < 1e-11 * np.linalg.norm(column):
            redundant[j] = tuple(k for k, c in zip(kept, recipe, strict=True) if abs(c) > 1e-9)
        else:
            kept.append(j)
    weights = np.linalg.lstsq(summary.R, summary.z, rcond=1e-11)[0]
    bias = float(summary.bias_for(weights))
    return LeastSquaresFit(bias, weights, len(kept), tuple(constant), redundant)
