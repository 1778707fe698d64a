"""The minimum-norm solution: of the many weights that fit dependent columns, the shortest.

Each dependent column adds a direction to the null space, the changes of the weights that change no
prediction. The shortest weights have no part there, so they lie in the row space, which is
perpendicular to it. One Householder reflection for each dependent column splits the two apart: a
complete orthogonal decomposition. The first few reflections serve the first few columns.
"""

import numpy as np

from ..arrays import IntVector, Matrix, lengths
from .householder import reflect, reflector
from .rank import Columns

# Weights can differ hugely in size. Each round of refinement makes up what the last one lost.
ROUNDS = 3
# Refinement is done once the predictions are off by less than the first share of their spread.
# It is given up if it cannot get them within the second.
UNMOVED, BARELY_MOVED = 1e-11, 1e-6


class RowSpace:
    """Orthonormal coordinates in the row space of [I, coefficients], which is (r, r + d).

    A table of coordinates has a column for each model, and a spare last row for the weight of the
    dependent column at hand. From column firsts[j] on, the models may use dependent column j.
    """

    def __init__(self, independent: IntVector, dependent: IntVector, coefficients: Matrix) -> None:
        self.independent, self.dependent, self.reflections = independent, dependent, []
        to_coordinates = np.eye(len(independent) + 1, len(independent))
        for column in coefficients.T:
            null_vector = to_coordinates @ column
            null_vector[-1] = -1
            # Pivoting on the largest entry keeps the digits of the small ones.
            pivot = int(np.abs(null_vector).argmax())
            self.reflections.append((reflector(null_vector, pivot)[0], pivot))
            self._drop_null_part(to_coordinates, *self.reflections[-1])

    def basis(self) -> Matrix:
        """Orthonormal rows (r, p) that span the row space."""
        r = len(self.independent)
        return self._weights(np.eye(r + 1, r), firsts=[0] * len(self.dependent))

    def project(self, basic: Matrix, counts: IntVector) -> Matrix:
        """Shorten row i of basic solutions (k, p) over the first counts[i] columns. Counts rise."""
        firsts = counts.searchsorted(self.dependent, side="right").tolist()
        coordinates = np.vstack([basic.T[self.independent], np.zeros(len(basic))])
        for (v, pivot), first in zip(self.reflections, firsts, strict=True):
            self._drop_null_part(coordinates[:, first:], v, pivot)
        return self._weights(coordinates, firsts)

    @staticmethod
    def _drop_null_part(coordinates: Matrix, v: Matrix, pivot: int) -> None:
        reflect(coordinates, v)
        coordinates[pivot] = coordinates[-1]
        coordinates[-1] = 0

    def _weights(self, coordinates: Matrix, firsts: list[int]) -> Matrix:
        """Undo the reflections, last first. Each gives back the weight of its dependent column."""
        weights = np.zeros((coordinates.shape[1], len(self.independent) + len(self.dependent)))
        for j in reversed(range(len(firsts))):
            (v, pivot), models = self.reflections[j], coordinates[:, firsts[j] :]
            models[-1] = models[pivot]
            models[pivot] = 0
            reflect(models, v)
            weights[firsts[j] :, self.dependent[j]] = models[-1]
        weights[:, self.independent] = coordinates[:-1].T
        return weights


def minimum_norm(columns: Columns, basic: Matrix, counts: IntVector) -> Matrix:
    """The shortest weights (k, p) that predict as each basic solution does, with counts[i] columns.

    Where rounding would spoil the predictions, as on high powers of large values, the right fit
    matters more than the length, and the basic solution stays.
    """
    if not columns.coefficients.any():
        return basic
    row_space = RowSpace(columns.independent, columns.dependent, columns.coefficients)
    predictions = columns.projections(columns.targets, counts)
    weights, size = row_space.project(basic, counts), lengths(predictions)
    lost = predictions - weights @ columns.R.T
    for _ in range(ROUNDS):
        if (off := lengths(lost) > UNMOVED * size).any():
            correction = columns.back_substitute(columns.projections(lost[off], counts[off]))
            weights[off] += row_space.project(correction, counts[off])
            lost = predictions - weights @ columns.R.T
    return np.where((lengths(lost) <= BARELY_MOVED * size)[:, None], weights, basic)
