"""The Lasso, ‖y - Xw - b‖² / 2N + alpha ‖w‖₁, at every alpha at once."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_rows, as_vector, check_count, check_not_negative
from .fits import LinearFit
from .homotopy import follow_alpha, largest_pull
from .summary import Summary, merge, summarise


@dataclass(frozen=True)
class LassoPath:
    """The model at each of `alphas` (k,): `weights` is (k, p) and `biases` is (k,)."""

    alphas: Vector
    weights: Matrix
    biases: Vector


@dataclass(frozen=True)
class LassoKnots:
    """The model at each alpha where a weight leaves or reaches zero, from the top down.

    Between two knots every weight moves in a straight line, so these give the whole path.
    """

    knots: LassoPath

    @property
    def alpha_max(self) -> float:
        """The smallest alpha that makes every weight zero."""
        return float(self.knots.alphas[0])

    def path(self, alphas: ArrayLike) -> LassoPath:
        """The model at each of these alphas, in the order given."""
        alphas, knots = _as_alphas(alphas), self.knots
        if alphas.min() < knots.alphas[-1]:
            raise ValueError(
                f"alpha {alphas.min():g} is below {knots.alphas[-1]:g}, where these knots end."
            )
        below = np.searchsorted(-knots.alphas, -alphas)
        above = np.maximum(below - 1, 0)
        gap = knots.alphas[above] - knots.alphas[below]
        share = np.divide(alphas - knots.alphas[below], gap, out=0 * gap, where=gap > 0)
        weights = (1 - share)[:, None] * knots.weights[below]
        weights += share[:, None] * knots.weights[above]
        biases = (1 - share) * knots.biases[below] + share * knots.biases[above]
        return LassoPath(alphas, weights, biases)

    def at(self, alpha: float) -> LinearFit:
        """The model at one alpha."""
        check_not_negative(alpha, "alpha")
        path = self.path([alpha])
        return LinearFit(float(path.biases[0]), path.weights[0])


@dataclass(frozen=True)
class CrossValidation:
    """The held-out loss at each of `alphas`, averaged over the folds, and the best `alpha`."""

    alphas: Vector
    losses: Vector
    alpha: float


def alpha_max(X: ArrayLike, y: ArrayLike) -> float:
    """max |(x - x̄) · (y - ȳ)| / N over the features: the smallest alpha that zeroes them all."""
    return largest_pull(summarise(*as_rows(X, y)))


def lasso_knots(X: ArrayLike, y: ArrayLike, smallest_alpha: float) -> LassoKnots:
    """The exact path for every alpha from `smallest_alpha` up. X is (N, p) and y is (N,)."""
    check_not_negative(smallest_alpha, "alpha")
    return knots_of(summarise(*as_rows(X, y)), smallest_alpha)


def lasso_path(X: ArrayLike, y: ArrayLike, alphas: ArrayLike | None = None) -> LassoPath:
    """The Lasso at each alpha: by default 100, from `alpha_max` down to a thousandth of it."""
    summary = summarise(*as_rows(X, y))
    return _path_of(summary, _choose_alphas(summary, alphas))


def cross_validate_lasso(
    X: ArrayLike, y: ArrayLike, cv: int = 5, alphas: ArrayLike | None = None
) -> CrossValidation:
    """Hold out each of `cv` runs of consecutive rows in turn, and fit the path to the rest."""
    return cross_validate(summarise_folds(*as_rows(X, y), cv), alphas)


def knots_of(summary: Summary, smallest_alpha: float) -> LassoKnots:
    alphas, weights = follow_alpha(summary, float(smallest_alpha))
    return LassoKnots(LassoPath(alphas, weights, summary.bias_for(weights)))


def summarise_folds(X: Matrix, y: Vector, cv: int) -> list[Summary]:
    """Summarise `cv` runs of rows. If they cannot be equal, the first ones are a row longer."""
    check_count(cv, "cv", least=2)
    if len(y) < cv:
        raise ValueError(f"{cv} folds need at least {cv} rows, but X has {len(y)} sample(s).")
    size, spare = divmod(len(y), cv)
    edges = [fold * size + min(fold, spare) for fold in range(cv + 1)]
    return [summarise(X[start:stop], y[start:stop]) for start, stop in pairwise(edges)]


def cross_validate(folds: list[Summary], alphas: ArrayLike | None) -> CrossValidation:
    alphas = _choose_alphas(merge(folds), alphas)
    losses = np.zeros(len(alphas))
    for k, held_out in enumerate(folds):
        path = _path_of(merge(folds[:k] + folds[k + 1 :]), alphas)
        losses += held_out.loss(path.biases, path.weights) / len(folds)
    # Of equally good alphas, the largest gives the simplest model.
    return CrossValidation(alphas, losses, float(alphas[losses == losses.min()].max()))


def _path_of(summary: Summary, alphas: Vector) -> LassoPath:
    return knots_of(summary, float(alphas.min())).path(alphas)


def _choose_alphas(summary: Summary, alphas: ArrayLike | None) -> Vector:
    if alphas is None:
        return largest_pull(summary) * np.logspace(0, -3, 100)
    return _as_alphas(alphas)


def _as_alphas(alphas: ArrayLike) -> Vector:
    alphas = as_vector(alphas, "alphas")
    if len(alphas) == 0 or alphas.min() < 0:
        raise ValueError("alphas must hold at least one alpha, and none below 0.")
    return alphas.copy()
