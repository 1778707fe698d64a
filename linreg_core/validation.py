"""Validation: judging a model by its loss on rows that the fit has not seen.

Cross-validation cuts the rows into folds. Each fold is held out in turn and scored by a fit to the
others, and the losses are averaged.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .arrays import IntVector, Matrix, Vector, as_rows, check_count
from .lasso import choose_alphas, find_knots
from .numerics.qr import RFactor, merge, r_factor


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


@dataclass(frozen=True)
class CrossValidation:
    """The held-out loss at each of `alphas`, averaged over the folds, and the best `alpha`."""

    alphas: Vector
    losses: Vector
    alpha: float


class Folds:
    """`cv` runs of consecutive rows. If they cannot be equal, the first ones are a row longer."""

    def __init__(self, X: Matrix, y: Vector, cv: int) -> None:
        check_count(cv, "cv", least=2)
        if len(y) < cv:
            raise ValueError(f"{cv} folds need at least {cv} rows, but X has {len(y)} sample(s).")
        size, spare = divmod(len(y), cv)
        edges = [fold * size + min(fold, spare) for fold in range(cv + 1)]
        self.X, self.y, self.runs = X, y, [slice(*ends) for ends in pairwise(edges)]
        self.parts = [r_factor(X[run], y[run]) for run in self.runs]
        self.whole = merge(self.parts)

    def without(self, fold: int) -> RFactor:
        # Merging factors saves reading the rows again, if the factors are much the smaller.
        if self.parts[fold].n_rows > 2 * self.X.shape[1]:
            return merge(self.parts[:fold] + self.parts[fold + 1 :])
        run = self.runs[fold]
        return r_factor(np.delete(self.X, run, axis=0), np.delete(self.y, run))


def cross_validate_lasso(
    X: ArrayLike, y: ArrayLike, cv: int = 5, alphas: ArrayLike | None = None
) -> CrossValidation:
    """Hold out each of `cv` runs of consecutive rows in turn, and fit the path to the rest."""
    return cross_validate(Folds(*as_rows(X, y), cv), alphas)


def cross_validate(folds: Folds, alphas: ArrayLike | None) -> CrossValidation:
    alphas = choose_alphas(folds.whole, alphas)

    def held_out_losses(fold: int) -> Vector:
        path = find_knots(folds.without(fold), alphas.min()).path(alphas)
        return folds.parts[fold].loss(path.biases, path.weights)

    losses = np.mean([held_out_losses(fold) for fold in range(len(folds.runs))], axis=0)
    # Of equally good alphas, the largest gives the simplest model.
    return CrossValidation(alphas, losses, float(alphas[losses == losses.min()].max()))
