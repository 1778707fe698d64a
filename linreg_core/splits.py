"""Training and validation rows."""

import math
from dataclasses import dataclass

import numpy as np

from .arrays import IntVector, Matrix, Vector, check_count


@dataclass(frozen=True)
class Split:
    """Rows to fit and rows to score. Only synthetic data knows its true weights and bias."""

    X_train: Matrix
    y_train: Vector
    X_val: Matrix
    y_val: Vector
    true_weights: Vector | None = None
    true_bias: float | None = None


def split_rows(
    n_rows: int, validation_share: float = 0.2, seed: int | None = None
) -> tuple[IntVector, IntVector]:
    """The numbers of the training rows and of the validation rows, each in increasing order.

    Without a seed the last rows validate, as a time series needs; with one, random rows do.
    The count of validation rows is rounded up, but one row always stays for training.
    """
    check_count(n_rows, "n_rows", least=1)
    if not 0 <= validation_share < 1:
        raise ValueError(f"validation_share must be from 0 to below 1, not {validation_share}.")
    # 100 × 0.07 is a hair above 7 in floats, and must not be rounded up to 8.
    n_val = math.ceil(round(n_rows * validation_share, 6))
    n_train = max(n_rows - n_val, 1)
    order = np.arange(n_rows) if seed is None else np.random.default_rng(seed).permutation(n_rows)
    return np.sort(order[:n_train]), np.sort(order[n_train:])
