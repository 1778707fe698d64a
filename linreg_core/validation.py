"""Validation: judging a model by its loss on rows that the fit has not seen.

Cross-validation cuts the rows into folds. Each fold is held out in turn and scored by a fit to the
others, and the losses are averaged. The folds disagree, so that mean has a standard error. The
one-standard-error rule chooses the simplest model that is within it of the best.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import IntVector, Matrix, Vector, as_alphas, as_rows, check_count
from .lasso import choose_alphas, find_knots
from .least_squares import leading_fits
from .numerics.qr import RFactor, merge, r_factor
from .numerics.rank import find_rank
from .ridge import decompose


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
class Fold:
    """The numbers of the rows to fit, and of those held out."""

    train: IntVector
    validation: IntVector


def folds(n_rows: int, cv: int = 5, forward: bool = False) -> list[Fold]:
    """Hold out `cv` runs of consecutive rows in turn. `forward` fits only the rows before each."""
    runs, rows = _runs(n_rows, cv, forward), np.arange(n_rows)
    if forward:
        return [Fold(rows[: run.start], rows[run]) for run in runs[1:]]
    return [Fold(np.delete(rows, run), rows[run]) for run in runs]


def _runs(n_rows: int, cv: int, forward: bool) -> list[slice]:
    """Cut the rows into runs of consecutive ones.

    Rows left over go one each to the first runs or, forward, to one that is only ever fitted.
    """
    check_count(n_rows, "n_rows", least=1)
    check_count(cv, "cv", least=2)
    n_runs = cv + bool(forward)
    if n_rows < n_runs:
        raise ValueError(f"{cv} folds need at least {n_runs} rows, but X has {n_rows} sample(s).")
    size, spare = divmod(n_rows, n_runs)
    ends = [run * size + (spare if forward else min(run, spare)) for run in range(1, n_runs + 1)]
    return [slice(*edges) for edges in pairwise([0, *ends])]


@dataclass(frozen=True)
class HeldOutLosses:
    """`fold_losses` has a row for each fold, and a column for each of the k models compared."""

    fold_losses: Matrix

    @property
    def losses(self) -> Vector:
        return np.asarray(self.fold_losses.mean(axis=0))

    @property
    def standard_errors(self) -> Vector:
        return np.asarray(self.fold_losses.std(axis=0, ddof=1) / math.sqrt(len(self.fold_losses)))

    @property
    def is_near_best(self) -> NDArray[np.bool_]:
        """Whether each model's loss is within one standard error of the least."""
        losses = self.losses
        return np.asarray(losses <= losses.min() + self.standard_errors[losses.argmin()])


@dataclass(frozen=True)
class CrossValidation(HeldOutLosses):
    """The held-out losses at each of `alphas`. The larger the alpha, the simpler the model."""

    alphas: Vector

    @property
    def alpha(self) -> float:
        return best_alpha(self.alphas, self.losses)

    @property
    def simplest_alpha(self) -> float:
        return float(self.alphas[self.is_near_best].max())


@dataclass(frozen=True)
class CountValidation(HeldOutLosses):
    """The held-out losses of least squares on the first 1, 2, … p features."""

    def __post_init__(self) -> None:
        if self.fold_losses.shape[1] == 0:
            raise ValueError("X has no features to count.")

    @property
    def n_features(self) -> IntVector:
        return np.arange(1, self.fold_losses.shape[1] + 1)

    @property
    def best(self) -> int:
        return int(self.losses.argmin()) + 1

    @property
    def simplest(self) -> int:
        return int(self.is_near_best.argmax()) + 1


def best_alpha(alphas: Vector, losses: Vector) -> float:
    """Of equally good alphas, the largest gives the simplest model."""
    return float(alphas[losses == losses.min()].max())


class FactoredFolds:
    """The R factor of each run of rows, and of the `whole`."""

    def __init__(self, X: Matrix, y: Vector, cv: int, forward: bool = False) -> None:
        self.X, self.y, self.forward, self.runs = X, y, forward, _runs(len(y), cv, forward)
        self.parts = [r_factor(X[run], y[run]) for run in self.runs]
        self.whole = merge(self.parts)

    def losses(self, fit: Callable[[RFactor], Matrix]) -> Matrix:
        """Score on each fold the weights (k, p) that `fit` finds without it."""
        losses = []
        for fold in range(bool(self.forward), len(self.runs)):
            train = self._training(fold)
            weights = fit(train)
            losses.append(self.parts[fold].loss(train.bias_for(weights), weights))
        return np.array(losses)

    def _training(self, fold: int) -> RFactor:
        run = self.runs[fold]
        # Merging factors saves reading the rows again, if the factors are much the smaller.
        if self.parts[fold].n_rows > 2 * self.X.shape[1]:
            return merge(self.parts[:fold] + ([] if self.forward else self.parts[fold + 1 :]))
        unseen = slice(run.start, None) if self.forward else run
        return r_factor(np.delete(self.X, unseen, axis=0), np.delete(self.y, unseen))


def cross_validate_lasso(
    X: ArrayLike, y: ArrayLike, cv: int = 5, alphas: ArrayLike | None = None, forward: bool = False
) -> CrossValidation:
    """The Lasso's loss on each of the `folds`, at each alpha."""
    return search_lasso(FactoredFolds(*as_rows(X, y), cv, forward), alphas)


def search_lasso(folds: FactoredFolds, alphas: ArrayLike | None) -> CrossValidation:
    tried = choose_alphas(folds.whole, alphas)
    losses = folds.losses(lambda train: find_knots(train, tried.min()).path(tried).weights)
    return CrossValidation(losses, tried)


def cross_validate_ridge(
    X: ArrayLike, y: ArrayLike, cv: int = 5, alphas: ArrayLike | None = None, forward: bool = False
) -> CrossValidation:
    """Ridge's loss on each of the `folds`, at each alpha."""
    folds = FactoredFolds(*as_rows(X, y), cv, forward)
    tried = decompose(folds.whole).default_alphas if alphas is None else as_alphas(alphas)
    return CrossValidation(folds.losses(lambda train: decompose(train).path(tried).weights), tried)


def cross_validate_by_count(
    X: ArrayLike, y: ArrayLike, cv: int = 5, forward: bool = False
) -> CountValidation:
    """The loss of least squares on each of the `folds`, with the first 1, 2, … p features."""
    folds = FactoredFolds(*as_rows(X, y), cv, forward)
    counts = np.arange(1, folds.X.shape[1] + 1)
    return CountValidation(folds.losses(lambda train: leading_fits(find_rank(train), counts)))
