"""A summary's triangle, kept rotated so that the features in use fill only its top rows.

             target   features in use   other features   slots
    r rows  [   z   |    * * * * *    |    * * * * *   |   W   ]   the top
    others  [   z   |        0        |    * * * * *   |   0   ]

Rotating the rows changes no loss. The features in use can fit anything in the top rows and nothing
in the others, so their best fit is just the top of z. W inverts their block, and so takes a fit to
its weights: fit @ W. A feature comes into use, or leaves it, by one more reflection of the rows.
The features really stay in their own order.
"""

import numpy as np

from .arrays import Vector
from .reflections import gather
from .summary import Summary

# A feature that brings less than this share of itself magnifies rounding enough to need care.
LITTLE = 0.01
# The feature in a slot that is free.
NOBODY = -1


class Tableau:
    """`rows` is [z | R | W], so that all three rotate together, and `top` is its first r rows.

    Each feature in use has a slot: a column of W, and an entry of `features` and of `signs`. Row i
    of W says how much of each, times its sign, makes 1 in row i and 0 in every other row. W is zero
    in the free slots.
    """

    def __init__(self, summary: Summary) -> None:
        m, p = summary.R.shape
        n_slots = min(m, p)
        self.rows = np.zeros((m, 1 + p + n_slots))
        self.z, self.R, self.W = self.rows[:, 0], self.rows[:, 1 : 1 + p], self.rows[:, 1 + p :]
        self.z[:], self.R[:] = summary.z, summary.R
        self.top = self.rows[:0]
        self.features, self.signs = np.full(n_slots, NOBODY), np.zeros(n_slots)
        self._free_slots = list(reversed(range(n_slots)))
        self._little = LITTLE * summary.spread
        # R starts as a triangle, so from this row down every feature met so far is still zero.
        self._depth = 0

    def by_feature(self, in_slots: Vector) -> Vector:
        """Each slot's value, times its sign, in the place of its feature (p,)."""
        # The free slots, whose feature is -1, write to a spare last place.
        values = np.zeros(self.R.shape[1] + 1)
        values[self.features] = self.signs * in_slots
        return values[:-1]

    def prepare(self, feature: int) -> tuple[Vector, float]:
        """Gather what the features in use cannot make of this one into the row below the top.

        Returns the recipe, an amount for each slot, that makes the rest of it, and that entry.
        """
        r = len(self.top)
        if feature >= self._depth:
            self._depth = feature + 1
        below = slice(r, self._depth)
        recipe = self.R[:r, feature] @ self.W[:r]
        length = gather(self.rows[below], self.R[below, feature], into=0)
        if 0 < abs(length) < self._little[feature]:
            # `add` will divide by this tiny length, so first make good the recipe's rounding.
            for _ in range(2):
                missed = self.R[:r, feature] - self.R[:r] @ self.by_feature(recipe)
                recipe += missed @ self.W[:r]
        return recipe, length

    def add(self, feature: int, sign: float, recipe: Vector, length: float) -> int:
        """Put the feature that was just prepared to use, in a new top row. Returns its slot."""
        slot = self._free_slots.pop()
        self.features[slot], self.signs[slot] = feature, sign
        self._extend_top(slot, recipe, length)
        return slot

    def remove(self, slot: int) -> tuple[Vector, float]:
        """Free a slot.

        Returns the row that leaves the top, with its part of W, and the length of the part of
        the slot's feature that the others cannot make.
        """
        r = len(self.top) - 1
        # After this, only the last row of W uses the feature.
        amount = gather(self.top, self.W[: r + 1, slot], into=r)
        row: Vector = self.rows[r].copy()
        self.W[r] = self.W[:r, slot] = 0
        self.top = self.rows[:r]
        self.features[slot] = NOBODY
        self._free_slots.append(slot)
        return row, 1 / abs(amount)

    def change_sign(self, slot: int) -> None:
        self.signs[slot] *= -1
        self.W[:, slot] *= -1

    def invert_afresh(self) -> None:
        """Work out W again from nothing, for the same features in the same slots."""
        self.W[:], self.top = 0, self.rows[:0]
        for slot in np.flatnonzero(self.features != NOBODY).tolist():
            self._extend_top(slot, *self.prepare(self.features[slot]))

    def _extend_top(self, slot: int, recipe: Vector, length: float) -> None:
        r = len(self.top)
        # The feature less its recipe is `length` in row r, and 0 in every other.
        self.W[r] = recipe / -length
        self.W[r, slot] = self.signs.item(slot) / length
        self.top = self.rows[: r + 1]
