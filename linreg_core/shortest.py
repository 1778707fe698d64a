"""Of the many weights that fit dependent columns equally well, the shortest.

An idle direction is a change of the weights that changes no prediction: more of a redundant column
and less of its ingredients. The busy directions are those perpendicular to all the idle ones. The
shortest weights have nothing along the idle directions, so they are a mix of the busy ones.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from .arrays import IntVector, Matrix, Vector, lengths
from .basis import span
from .dependence import Dependence
from .reflections import gather
from .triangles import solve_triangle

# From rows of weights (k, r) for the kept columns, to the shortest (k, p) that predict the same.
Shorten = Callable[[Matrix], Matrix]

# Weights can differ hugely in size. Each round of shortening makes up what the last one lost.
ROUNDS = 3
# Up to this many idle directions are always quick to find.
FEW_IDLE = 200
# Shortening is done once it moves the predictions by less than the first share of their spread.
# It is given up if it cannot get them within the second.
UNMOVED, BARELY_MOVED = 1e-11, 1e-6


def shortest_weights(dependence: Dependence, target: Vector, kept_weights: Vector) -> Vector:
    """The shortest best weights (p,) for a target (m,), from the best for the kept columns (r,)."""
    # The idle directions give the more exact answer, but a wide table has too many of them.
    has_few_idle = len(dependence.others) <= max(len(dependence.kept), FEW_IDLE)
    shorten = _off_idle(dependence) if has_few_idle else _onto_busy(dependence)
    fit, counts = dependence.fit(target[None, :]), np.array([dependence.n_columns])
    weights: Vector = _keeping_the_fit(shorten, dependence, counts, fit, kept_weights[None, :])[0]
    return weights


def busy_directions(dependence: Dependence) -> Iterator[Vector]:
    """For each kept column, how much of it there is in every column (p,)."""
    for column, in_others in zip(dependence.kept, dependence.recipes, strict=True):
        amounts = np.zeros(dependence.n_columns)
        amounts[column], amounts[dependence.others] = 1, in_others
        yield amounts


def _off_idle(dependence: Dependence) -> Shorten:
    def idle_direction(column: int, recipe: Vector) -> Vector:
        change = np.zeros(dependence.n_columns)
        change[column], change[dependence.kept] = 1, -recipe
        return change

    directions = map(idle_direction, dependence.others, dependence.recipes.T)
    idle = span(directions, len(dependence.others), dependence.n_columns).Q

    def shorten(kept_weights: Matrix) -> Matrix:
        weights = dependence.spread_out(kept_weights)
        for _ in range(ROUNDS):
            weights -= (weights @ idle.T) @ idle
        return weights

    return shorten


def _onto_busy(dependence: Dependence) -> Shorten:
    busy = span(busy_directions(dependence), len(dependence.kept), dependence.n_columns)
    # Weights c Q predict as c · triangle of the kept columns do. Solving that for c takes a lower
    # triangle, which is an upper one when read backwards.
    backwards = busy.triangle.T[::-1, ::-1].copy()
    return lambda kept_weights: solve_triangle(backwards, kept_weights.T[::-1])[::-1].T @ busy.Q


def _keeping_the_fit(
    shorten: Shorten, dependence: Dependence, counts: IntVector, fit: Matrix, kept_weights: Matrix
) -> Matrix:
    """Shorten, then fit and shorten whatever rounding took from the predictions.

    Where even that fails, as on high powers of large values, the right fit matters more than the
    length, and the kept columns keep their weights.
    """
    predictions, size = dependence.predictions(fit), lengths(fit)
    weights = shorten(kept_weights)
    lost = predictions - weights @ dependence.R.T
    for _ in range(ROUNDS):
        if (lengths(lost) <= UNMOVED * size).all():
            return weights
        weights += shorten(dependence.solve(dependence.fit(lost, counts)))
        lost = predictions - weights @ dependence.R.T
    is_kept = lengths(lost) <= BARELY_MOVED * size
    return np.where(is_kept[:, None], weights, dependence.spread_out(kept_weights))


class GrowingShortener:
    """The busy directions of the first few columns, kept up to date as more columns come in.

    The first r `rows` are [M | Q]. Q holds the directions, and weights u of the kept columns
    predict the same as (M u) Q. The last row is spare.
    """

    def __init__(self, dependence: Dependence) -> None:
        self.dependence, self.n_others_in = dependence, 0
        r = len(dependence.kept)
        self.rows = np.zeros((r + 1, r + dependence.n_columns))
        self.M, self.Q = self.rows[:r, :r], self.rows[:r, r:]
        self.Q[range(r), dependence.kept] = self.M[range(r), range(r)] = 1

    def shortest(self, counts: IntVector, fit: Matrix, kept_weights: Matrix) -> Matrix:
        """Shorten row i over the first counts[i] columns. Counts rise, also from call to call."""
        dependence = self.dependence
        weights = np.empty((len(counts), dependence.n_columns))
        n_others = np.searchsorted(dependence.others, counts)
        # Counts with the same dependent columns share their directions.
        for start, stop in pairwise([0, *np.flatnonzero(np.diff(n_others)) + 1, len(counts)]):
            while self.n_others_in < n_others[start]:
                self._let_in_next()
            run = slice(start, stop)
            weights[run] = _keeping_the_fit(
                self._shorten, dependence, counts[run], fit[run], kept_weights[run]
            )
        return weights

    def _shorten(self, kept_weights: Matrix) -> Matrix:
        return kept_weights @ self.M.T @ self.Q

    def _let_in_next(self) -> None:
        """Add the next dependent column as a direction, and take out the one that it makes idle."""
        column = self.dependence.others[self.n_others_in]
        recipe = self.dependence.recipes[:, self.n_others_in]
        self.n_others_in += 1
        self.rows[-1] = 0
        self.rows[-1, len(self.M) + column] = 1
        idle = np.append(self.M @ recipe, -1)
        # Gathering into its largest entry keeps the digits of the small ones.
        largest = int(np.abs(idle).argmax())
        gather(self.rows, idle, into=largest)
        # That row is now the idle direction, and the spare row takes its place.
        self.rows[largest] = self.rows[-1]
