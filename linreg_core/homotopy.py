"""The one Lasso algorithm: walk in a straight line from a solved problem to the one wanted.

The Lasso minimises ½‖z - R w‖² + alpha ‖w‖₁. Give every feature two signed columns, -x and x,
each with a weight of 0 or more. Call x · (z - R w) the pull on a column. At the minimum,

    a column in use has a pull of exactly alpha, and a weight of 0 or more;
    any other column has a weight of 0, and a pull of alpha or less.

So each column has one margin that must not be negative: its weight if it is in use, otherwise
alpha less its pull. While the same columns stay in use, every margin is linear in alpha and z.
To solve a new problem, work out the margins that it would have with the columns now in use. If
none is negative, that is the answer. If some are, walk towards it until the first one reaches
zero, switch that column in or out, and look again.
"""

import math
from collections.abc import Iterator

import numpy as np

from .arrays import EPS, Vector
from .dependence import noise_level
from .summary import Summary
from .tableau import LITTLE, Tableau

# A pull must pass alpha by this share to count, so that tied columns do not take turns for ever.
LEEWAY = 1e-9
# A column is nearly a repeat if the columns in use can make all but this share of it.
NEAR_REPEAT = 1e-4
# Stands in for a margin of zero in a division.
TINY = 1e-300
# For whoever calls `walk`, whose divisions by TINY may well come out infinite.
allow_overflow = np.errstate(over="ignore")


class Homotopy:
    """The state of the walk: the `margins` here, and those `ahead`, at the wanted problem.

    Both list the p columns -x, then the p columns x, then the weight in each slot of the tableau.
    """

    def __init__(self, summary: Summary, alpha: float) -> None:
        p = self.p = len(summary.spread)
        self.alpha, self.spread, self.rounding = alpha, summary.spread, summary.rounding
        # A column that brings more than this is surely new, which saves working out its noise.
        self.surely_new = NEAR_REPEAT * self.spread + self.rounding / NEAR_REPEAT
        self.tableau = Tableau(summary)
        n_slots = len(self.tableau.features)
        # With pulls of alpha, the fit in each top row falls short of z by alpha times the row's sum
        # in W. So the fit is `top @ to_fit`. Only `leave_out` uses the p entries in the middle.
        self.to_fit = np.concatenate([[1], np.zeros(p), np.full(n_slots, -alpha)])

        leeway = LEEWAY * alpha + 16 * EPS * math.sqrt(summary.z @ summary.z) * self.spread
        # Later columns get a little more leeway, so the first of two equal columns is chosen.
        self.pull_limits = alpha + leeway * (1 + np.arange(p) / p)
        self.ahead = np.empty(2 * p + n_slots)
        self._minus_x_ahead, self._rest_ahead = self.ahead[:p], self.ahead[p:]
        self._look_ahead()
        self.margins = self.ahead.copy()
        self.slot_weights, self.slot_weights_ahead = self.margins[2 * p :], self.ahead[2 * p :]
        # A margin counts as at least its floor, so one with an infinite floor is never first.
        # That rules out the pulls on features that are in use, or not yet admitted.
        self.floors = np.concatenate([np.full(2 * p, math.inf), np.full(n_slots, TINY)])

    def weights(self) -> Vector:
        """The weight of each feature at this point of the walk."""
        return self.tableau.by_feature(self.slot_weights)

    def admit_all(self, extra_alpha: float) -> None:
        """Start with every feature, at an alpha so much higher that all their weights are zero."""
        self.floors[:] = TINY
        self.margins[: 2 * self.p] += extra_alpha

    def admit(self, feature: int) -> None:
        """Let one more feature in, pretending that both its margins are zero.

        That makes the last solution a solution still, and the walk corrects the pretence.
        """
        self.floors[feature] = self.floors[self.p + feature] = TINY
        self.margins[feature] = self.margins[self.p + feature] = 0

    def leave_out(self, amounts: Vector) -> None:
        """Make z - R · amounts the target of the wanted problem."""
        self.to_fit[1 : 1 + self.p] = -amounts
        self._look_ahead()

    def walk(self, short_cuts: int = 0) -> Iterator[float]:
        """Go to the wanted problem. At each switch, yield the share of the last gap that remains.

        In the first `short_cuts` switches, a weight may pass straight through zero. That leaves
        the line, so it is only for a caller who wants nothing but the end.
        """
        p, margins, ahead = self.p, self.margins, self.ahead
        # Real problems take a few switches for each feature. The bound only rules out a hang.
        for switches in range(1000 * len(margins)):
            # The margin with the most negative ratio reaches zero first.
            ratios = ahead / np.maximum(margins, self.floors)
            first = int(ratios.argmin())
            if ratios[first] >= 0:
                margins[:] = ahead
                return
            room, overshoot, left = margins.item(first), -ahead.item(first), 1.0
            if room > 0:
                left = overshoot / (room + overshoot)
                margins *= left
                margins += room / (room + overshoot) * ahead
            margins[first] = 0
            yield left

            if first < 2 * p:
                self._switch_in(first % p, -1.0 if first < p else 1.0, excess_pull=overshoot)
            elif not (switches < short_cuts and self._pass_through_zero(first - 2 * p)):
                self._switch_out(first - 2 * p)
        raise ArithmeticError("The Lasso's columns keep switching in and out.")

    def _look_ahead(self) -> None:
        """Work out the margins that the wanted problem has with the columns now in use."""
        tableau, limits = self.tableau, self.pull_limits
        fit = tableau.top.dot(self.to_fit)
        residuals = tableau.z + tableau.R @ self.to_fit[1 : 1 + self.p]
        residuals[: len(fit)] -= fit
        pulls, weights = residuals @ tableau.R, fit @ tableau.W[: len(fit)]
        np.concatenate([limits + pulls, limits - pulls, weights], out=self.ahead)

    def _add_fit(self, row: Vector, sign: float) -> None:
        """A quicker look, when just one row has joined the top (+1) or left it (-1).

        Times its fit, the row's R part comes off the pulls, and its W part goes on the weights.
        """
        change = row * (sign * row.dot(self.to_fit))
        self._minus_x_ahead -= change[1 : 1 + self.p]
        self._rest_ahead += change[1:]

    def _switch_in(self, feature: int, sign: float, excess_pull: float) -> None:
        p, tableau = self.p, self.tableau
        weight: float | None = 0.0
        recipe, length = tableau.prepare(feature)
        if abs(length) <= self.surely_new[feature]:
            of_members = self.rounding[tableau.features]
            noise = noise_level(self.spread[feature], self.rounding[feature], recipe, of_members)
            if abs(length) <= noise:
                # The features in use already make this one, so it can only replace one of them.
                weight = self._make_room(sign * recipe, float(noise))
                if weight is None:
                    self.pull_limits[feature] += 2 * excess_pull
                    self.ahead[[feature, p + feature]] += 2 * excess_pull
                    return
                recipe, length = tableau.prepare(feature)
        slot = tableau.add(feature, sign, recipe, length)
        self.slot_weights[slot] = weight
        self.floors[feature] = self.floors[p + feature] = math.inf
        self._add_fit(tableau.top[-1], +1.0)

    def _make_room(self, recipe: Vector, noise: float) -> float | None:
        """Trade the columns in a recipe for the one they make, until one of them is used up.

        Returns the weight that the new column has by then. If the trade saves no penalty, the
        column's excess pull was only rounding, and the answer is None.
        """
        while recipe.sum() > 1 + LEEWAY:
            slot = int((recipe / np.maximum(self.slot_weights, TINY)).argmax())
            # Without a real ingredient, the others could no longer make the new column.
            if recipe[slot] > noise * np.linalg.norm(self.tableau.W[:, slot]):
                amount = max(self.slot_weights.item(slot), 0.0) / recipe.item(slot)
                self.slot_weights -= amount * recipe
                self._switch_out(slot)
                return amount
            recipe[slot] = 0
        return None

    def _switch_out(self, slot: int) -> None:
        p, feature = self.p, self.tableau.features.item(slot)
        row, length = self.tableau.remove(slot)
        self._add_fit(row, -1.0)
        self.slot_weights[slot] = self.slot_weights_ahead[slot] = 0
        self.floors[feature] = self.floors[p + feature] = TINY
        # The less it brought, the larger were the entries of W, and larger still the weights ahead,
        # that have just cancelled and taken their digits with them.
        share = length / self.spread.item(feature)
        if share < NEAR_REPEAT:
            self.tableau.invert_afresh()
        if share < LITTLE:
            self._look_ahead()

    def _pass_through_zero(self, slot: int) -> bool:
        """Swap a column for its negative, if that one would have a weight above zero ahead."""
        amounts = self.tableau.W[: len(self.tableau.top), slot]
        # Its pull would go from alpha to -alpha, which moves its weight by this much.
        if self.slot_weights_ahead[slot] + 2 * self.alpha * amounts.dot(amounts) >= 0:
            return False
        self.tableau.change_sign(slot)
        self._look_ahead()
        return True
