"""Scores of a set of predictions."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .arrays import as_vector
from .objective import loss


def r2_score(y: ArrayLike, y_hat: ArrayLike) -> float:
    """R² = 1 - Σ (y - ŷ)² / Σ (y - ȳ)², where ȳ is the mean of these same rows.

    Raises ValueError if y does not vary, because the ratio then divides by zero.
    """
    y = as_vector(y)
    error = loss(y, y_hat)
    # Less its first value, a constant is exactly zero; less its rounded mean, it may not be.
    variance = float(np.var(y - y[0]))
    check_target_varies(variance, "scored")
    return 1 - error / variance


def check_target_varies(variance: float, rows: str) -> None:
    if variance == 0:
        raise ValueError(f"R² is undefined: the target does not vary over the {rows} rows.")


def rmse(y: ArrayLike, y_hat: ArrayLike) -> float:
    """√(1/N · Σ (y - ŷ)²), the typical error in the target's own units."""
    return math.sqrt(loss(y, y_hat))
