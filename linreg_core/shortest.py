"""Of the many weights that fit dependent columns equally well, the shortest."""

from collections.abc import Iterator

import numpy as np

from .arrays import Matrix, Vector
from .basis import span
from .dependence import Dependence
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
        idle = idle_directions(dependence)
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


def idle_directions(dependence: Dependence) -> Matrix:
    """Orthonormal changes of the weights that change no prediction, one for each of `others`.

    Each involves only its own column and earlier ones.
    """
    kept, others = dependence.kept, dependence.others

    def trade(column: int, recipe: Vector) -> Vector:
        change = np.zeros(len(kept) + len(others))
        change[column], change[kept] = 1, -recipe
        return change

    return span(map(trade, others, dependence.recipes.T), len(others), len(kept) + len(others)).Q
