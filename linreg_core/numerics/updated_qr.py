"""A QR factorisation that is updated as features join and leave an active set.

               active features   other features   slots   targets
    r rows  [     * * * * *    |    * * * * *   |   W   |  * * *  ]   the top
    others  [         0        |    * * * * *   |   0   |  * * *  ]

The active features can fit anything in the top rows and nothing in the others, so their best fit is
the top of a target. W inverts their block, and so takes a fit to its weights: fit @ W. A feature
joins or leaves by one reflection. Updating a Gram matrix would square the condition number.
"""

import numpy as np

from ..arrays import Matrix, Vector
from .householder import BlockedReflections, reflector
from .qr import RFactor

# A feature of which less than this share is new magnifies rounding enough to need care.
LITTLE = 0.01
FREE = -1


class UpdatedQR:
    """`table` is [R | W | targets], so that all are reflected together. Columns keep their places.

    Each active feature has a slot: a column of W, and an entry of `features` and of `signs`. Row i
    of W says how much of each, times its sign, makes 1 in row i and 0 in every other row.
    """

    def __init__(self, factor: RFactor, targets: Matrix) -> None:
        m, p = factor.R.shape
        n_slots = min(m, p)
        self.table = BlockedReflections(np.hstack([factor.R, np.zeros((m, n_slots)), targets.T]))
        self.p, self.slots = p, slice(p, p + n_slots)
        self.n_active, self.spread = 0, factor.spread
        self.features, self.signs = np.full(n_slots, FREE), np.zeros(n_slots)
        # R starts as a triangle, so from this row down every feature met so far is still zero.
        self._depth = 0

    def parts(self) -> tuple[Matrix, Matrix, Matrix]:
        """R, W and the targets, until the next reflection."""
        rows = self.table.whole()
        return rows[:, : self.p], rows[:, self.slots], rows[:, self.slots.stop :]

    def inverse_column(self, slot: int) -> Vector:
        """The top of this slot's column of W."""
        return self.table.column(self.p + slot)[: self.n_active]

    def by_feature(self, in_slots: Vector) -> Vector:
        """Each slot's value, times its sign, in the place of its feature (p,)."""
        # The free slots, whose feature is -1, write to a spare last place.
        values = np.zeros(len(self.spread) + 1)
        values[self.features] = self.signs * in_slots
        return values[:-1]

    def project(self, feature: int) -> tuple[Vector, float]:
        """Split a feature into what the active ones make, as coefficients by slot, and the rest.

        The rest is reflected into the row below the top, and its signed length is returned.
        """
        r, length = self.n_active, 0.0
        self._depth = max(self._depth, feature + 1)
        column = self.table.column(feature)
        coefficients = self.table.combine(column[:r], slice(r), self.slots)
        if r < min(self._depth, len(column)):
            v, length = reflector(column[r : self._depth], pivot=0)
            self.table.reflect(slice(r, self._depth), v)
        if 0 < abs(length) < LITTLE * self.spread.item(feature):
            # `add` will divide by this tiny length, so first refine the coefficients.
            R, W, _ = self.parts()
            for _ in range(2):
                missed = R[:r, feature] - R[:r] @ self.by_feature(coefficients)
                coefficients += missed @ W[:r]
        return coefficients, length

    def add(
        self, slot: int, feature: int, sign: float, coefficients: Vector, length: float
    ) -> Vector:
        """Make the feature that was just projected active. Returns the new top row."""
        self.features[slot], self.signs[slot] = feature, sign
        row = self.table.row(self.n_active)
        row[self.slots] = coefficients / -length
        row[self.p + slot] = sign / length
        self.n_active += 1
        return row

    def flip(self, slot: int) -> None:
        """Give the slot's feature the other sign."""
        self.signs[slot] *= -1
        self.inverse_column(slot)[:] *= -1

    def remove(self, slot: int) -> tuple[Vector, float]:
        """Free a slot. Returns the row that leaves the top, and the length that the feature had."""
        r = self.n_active - 1
        # After this, only the last row of W uses the feature.
        v, amount = reflector(self.inverse_column(slot), pivot=r)
        self.table.reflect(slice(r + 1), v)
        row = self.table.row(r).copy()
        self.table.row(r)[self.slots] = 0
        self.inverse_column(slot)[:] = 0
        self.features[slot], self.n_active = FREE, r
        return row, 1 / abs(amount)

    def invert_afresh(self) -> None:
        """Work out W again from nothing, for the same features in the same slots."""
        self.table.whole()[:, self.slots], self.n_active = 0, 0
        for slot in np.flatnonzero(self.features != FREE).tolist():
            feature = self.features.item(slot)
            self.add(slot, feature, self.signs.item(slot), *self.project(feature))
