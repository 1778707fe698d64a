"""The Lasso, ‖y - Xw - b‖² / 2N + alpha ‖w‖₁, at every alpha at once."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_rows, as_vector, check_not_negative
from .fits import LinearFit
from .homotopy import Homotopy, allow_overflow
from .summary import Summary, summarise

# An alpha at which a weight leaves or reaches zero, and the weights (p,) there.
Knot: TypeAlias = tuple[float, Vector]


@dataclass(frozen=True)
class LassoPath:
    """The model at each of `alphas` (k,): `weights` is (k, p) and `biases` is (k,)."""

    alphas: Vector
    weights: Matrix
    biases: Vector


@dataclass(frozen=True)
class LassoKnots:
    """Every knot, from the top down, and the means that give the bias.

    Between two knots every weight moves in a straight line, so these give the whole path.
    """

    knots: tuple[Knot, ...]
    x_mean: Vector
    y_mean: float

    @property
    def alpha_max(self) -> float:
        """The smallest alpha that makes every weight zero."""
        return self.knots[0][0]

    def path(self, alphas: ArrayLike) -> LassoPath:
        """The model at each of these alphas, in the order given."""
        alphas, (smallest, _) = _as_alphas(alphas), self.knots[-1]
        if alphas.min() < smallest:
            raise ValueError(
                f"alpha {alphas.min():g} is below {smallest:g}, where these knots end."
            )
        return _path_through(self.knots, alphas, self.x_mean, self.y_mean)

    def at(self, alpha: float) -> LinearFit:
        """The model at one alpha."""
        check_not_negative(alpha, "alpha")
        return _only_fit(self.path([alpha]))


def alpha_max(X: ArrayLike, y: ArrayLike) -> float:
    """max |(x - x̄) · (y - ȳ)| / N over the features: the smallest alpha that zeroes them all."""
    return _largest_pull(summarise(*as_rows(X, y)))


@allow_overflow
def lasso_knots(X: ArrayLike, y: ArrayLike, smallest_alpha: float) -> LassoKnots:
    """The exact path for every alpha from `smallest_alpha` up. X is (N, p) and y is (N,)."""
    check_not_negative(smallest_alpha, "alpha")
    summary = summarise(*as_rows(X, y))
    knots = tuple(_follow_alpha(summary, float(smallest_alpha)))
    return LassoKnots(knots, summary.x_mean.copy(), summary.y_mean)


def lasso_path(X: ArrayLike, y: ArrayLike, alphas: ArrayLike | None = None) -> LassoPath:
    """The Lasso at each alpha: by default 100, from `alpha_max` down to a thousandth of it."""
    summary = summarise(*as_rows(X, y))
    return path_of(summary, choose_alphas(summary, alphas))


@allow_overflow
def path_of(summary: Summary, alphas: Vector) -> LassoPath:
    """`lasso_path`, from a summary. It keeps no knots."""
    knots = _follow_alpha(summary, float(alphas.min()))
    return _path_through(knots, alphas, summary.x_mean, summary.y_mean)


def fit_of(summary: Summary, alpha: float) -> LinearFit:
    """The Lasso at one alpha, from a summary."""
    check_not_negative(alpha, "alpha")
    return _only_fit(path_of(summary, np.array([alpha], dtype=float)))


def choose_alphas(summary: Summary, alphas: ArrayLike | None) -> Vector:
    """The given alphas, checked, or else the default ones."""
    if alphas is None:
        return _largest_pull(summary) * np.logspace(0, -3, 100)
    return _as_alphas(alphas)


def _follow_alpha(summary: Summary, smallest_alpha: float) -> Iterator[Knot]:
    """Lower alpha from where the first weight moves. The last knot is at `smallest_alpha`."""
    alpha = _largest_pull(summary)
    yield alpha, np.zeros(len(summary.spread))
    if smallest_alpha < alpha:
        lasso, way = Homotopy(summary, smallest_alpha), alpha - smallest_alpha
        lasso.admit_all(extra_alpha=way)
        for left in lasso.walk():
            way *= left
            alpha = min(smallest_alpha + way, alpha)
            yield alpha, lasso.weights()
        yield smallest_alpha, lasso.weights()


def _path_through(
    knots: Iterable[Knot], alphas: Vector, x_mean: Vector, y_mean: float
) -> LassoPath:
    """Read each alpha off the line between the knots on either side of it, as they go by."""
    order = np.argsort(alphas)
    rising, weights = alphas[order], np.zeros((len(alphas), len(x_mean)))
    as_list = rising.tolist()
    for (above, weights_above), (below, weights_below) in pairwise(knots):
        start, stop = bisect_left(as_list, below), bisect_left(as_list, above)
        if start < stop:
            share = (rising[start:stop, None] - below) / (above - below)
            weights[order[start:stop]] = weights_below + share * (weights_above - weights_below)
    return LassoPath(alphas, weights, y_mean - weights @ x_mean)


def _largest_pull(summary: Summary) -> float:
    """The largest pull while every weight is zero. No alpha from there up moves a weight."""
    return float(np.abs(summary.z @ summary.R).max(initial=0))


def _only_fit(path: LassoPath) -> LinearFit:
    return LinearFit(float(path.biases[0]), path.weights[0])


def _as_alphas(alphas: ArrayLike) -> Vector:
    alphas = as_vector(alphas, "alphas")
    if len(alphas) == 0 or alphas.min() < 0:
        raise ValueError("alphas must hold at least one alpha, and none below 0.")
    return alphas.copy()
