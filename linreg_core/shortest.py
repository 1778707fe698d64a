"""Of the many weights that fit dependent columns equally well, the shortest."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from .arrays import IntVector, Matrix, Vector
from .basis import span
from .dependence import Dependence
from .reflections import gather
from .triangles import solve_triangle

# Weights can differ hugely in size. Each round of shortening makes up what the last one lost.
ROUNDS = 3


def shortest_weights(dependence: Dependence, kept_weights: Vector) -> Vector:
    """The shortest weights (p,) that predict just what these weights (r,) of the kept columns do.

    They have nothing along the idle directions or, which is the same, they are a mix of the busy
    ones. The first view is the more exact, but a wide table has too many idle directions.
    """
    kept, others = dependence.kept, dependence.others
    weights = np.zeros(len(kept) + len(others))
    if len(others) <= max(len(kept), 200):
        weights[kept] = kept_weights
        idle = _idle_directions(dependence)
        for _ in range(ROUNDS):
            weights -= (idle @ weights) @ idle
    else:
        busy = span(busy_directions(dependence), len(kept), len(weights))
        # Tᵀ is a lower triangle, which becomes an upper one when read backwards.
        backwards = busy.T.T[::-1, ::-1].copy()
        for _ in range(ROUNDS):
            missing = kept_weights - weights[kept] - dependence.recipes @ weights[others]
            weights += solve_triangle(backwards, missing[::-1])[::-1] @ busy.Q
    return weights


def busy_directions(dependence: Dependence) -> Iterator[Vector]:
    """For each kept column, how much of it there is in every column (p,)."""
    for column, in_others in zip(dependence.kept, dependence.recipes, strict=True):
        amounts = np.zeros(len(dependence.kept) + len(dependence.others))
        amounts[column], amounts[dependence.others] = 1, in_others
        yield amounts


def _idle_directions(dependence: Dependence) -> Matrix:
    """Orthonormal changes of the weights that change no prediction, one for each of `others`."""
    kept, others = dependence.kept, dependence.others

    def trade(column: int, recipe: Vector) -> Vector:
        change = np.zeros(len(kept) + len(others))
        change[column], change[kept] = 1, -recipe
        return change

    return span(map(trade, others, dependence.recipes.T), len(others), len(kept) + len(others)).Q


class Shortener:
    """Shortest weights for the first few columns, as more and more of them are let in.

    The first r `rows` are [M | Q]. Q spans the busy directions of the columns so far, and weights u
    of the kept columns predict the same as (M u) Q, the shortest. The last row is spare.
    """

    def __init__(self, dependence: Dependence) -> None:
        self.dependence, self.n_others_in = dependence, 0
        r, p = len(dependence.kept), len(dependence.kept) + len(dependence.others)
        self.rows = np.zeros((r + 1, r + p))
        self.M, self.Q = self.rows[:r, :r], self.rows[:r, r:]
        self.Q[range(r), dependence.kept] = self.M[range(r), range(r)] = 1

    def shorten(self, counts: IntVector, kept_weights: Matrix) -> Matrix:
        """Shorten row i over the first counts[i] columns. Counts rise, also from call to call."""
        weights = np.empty((len(counts), self.Q.shape[1]))
        n_others = np.searchsorted(self.dependence.others, counts)
        for start, stop in pairwise([0, *np.flatnonzero(np.diff(n_others)) + 1, len(counts)]):
            while self.n_others_in < n_others[start]:
                self._let_in_next()
            weights[start:stop] = kept_weights[start:stop] @ self.M.T @ self.Q
        return weights

    def _let_in_next(self) -> None:
        """Add the next other column as a direction, and take out the one that it makes idle."""
        column = self.dependence.others[self.n_others_in]
        recipe = self.dependence.recipes[:, self.n_others_in]
        self.n_others_in += 1
        self.rows[-1] = 0
        self.rows[-1, len(self.M) + column] = 1
        idle = np.append(self.M @ recipe, -1)
        # Gathering into its largest entry keeps the digits of the small ones.
        largest = int(np.abs(idle).argmax())
        gather(self.rows, idle, into=largest)
        self.rows[largest] = self.rows[-1]
