"""Choosing the Lasso's alpha by the loss on rows that the fit has not seen."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_rows, check_count
from .lasso import choose_alphas, path_of
from .summary import Summary, merge, summarise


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
        # Merging summaries saves reading the rows again, if the summaries are much the smaller.
        is_tall = size > 2 * X.shape[1]
        self._parts = [summarise(X[run], y[run]) for run in self.runs] if is_tall else []

    def whole(self) -> Summary:
        return merge(self._parts) if self._parts else summarise(self.X, self.y)

    def only(self, fold: int) -> Summary:
        if self._parts:
            return self._parts[fold]
        run = self.runs[fold]
        return summarise(self.X[run], self.y[run], only_to_score=True)

    def without(self, fold: int) -> Summary:
        if self._parts:
            return merge(self._parts[:fold] + self._parts[fold + 1 :])
        run = self.runs[fold]
        return summarise(np.delete(self.X, run, axis=0), np.delete(self.y, run))


def cross_validate_lasso(
    X: ArrayLike, y: ArrayLike, cv: int = 5, alphas: ArrayLike | None = None
) -> CrossValidation:
    """Hold out each of `cv` runs of consecutive rows in turn, and fit the path to the rest."""
    return cross_validate(Folds(*as_rows(X, y), cv), alphas)


def cross_validate(folds: Folds, alphas: ArrayLike | None) -> CrossValidation:
    alphas = choose_alphas(folds.whole(), alphas)

    def held_out_losses(fold: int) -> Vector:
        path = path_of(folds.without(fold), alphas)
        return folds.only(fold).loss(path.biases, path.weights)

    losses = np.mean([held_out_losses(fold) for fold in range(len(folds.runs))], axis=0)
    # Of equally good alphas, the largest gives the simplest model.
    return CrossValidation(alphas, losses, float(alphas[losses == losses.min()].max()))
