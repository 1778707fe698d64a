"""The LARS homotopy: go in a straight line from a solved Lasso problem to the one wanted.

The Lasso minimises ½‖z - R w‖² + alpha ‖w‖₁. Give every feature two signed columns, -x and x, each
with a weight of 0 or more and a correlation x · (z - R w) with the residual. At the minimum, the
Karush-Kuhn-Tucker (KKT) conditions hold:

    an active column has a correlation of exactly alpha, and a weight of 0 or more;
    any other column has a weight of 0, and a correlation of alpha or less.

So each column has one slack that must not be negative: its weight if it is active, otherwise alpha
less its correlation. While the active set stays the same, every slack is linear in alpha and z.
Work out the slacks that the wanted problem would have with this active set. If none is negative,
that is the answer. If some are, move towards it until the first reaches zero. At that knot the
column joins or leaves the active set. Coordinate descent only nears this answer, and slowly.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..arrays import EPS, Matrix, Vector
from .qr import RFactor
from .rank import noise_level
from .updated_qr import FREE, LITTLE, UpdatedQR

# A correlation must pass alpha by this share to count, so that tied columns do not cycle.
TOLERANCE = 1e-9
# A column is nearly a repeat if the active ones can make all but this share of it.
NEAR_REPEAT = 1e-4
# Stands in for a slack of zero in a division, which may then well come out infinite.
TINY = 1e-300


@np.errstate(over="ignore")
def _ratios(values: Vector, slacks: Vector, floors: Vector | float) -> Vector:
    return values / np.maximum(slacks, floors)


class Homotopy:
    """The `slacks` here, and those `ahead`, at the wanted problem.

    Both list the p columns -x, then the p columns x, then the weight in each slot of the QR.
    """

    def __init__(self, factor: RFactor, targets: Matrix, alpha: float) -> None:
        p = self.p = len(factor.spread)
        # Target i is mix[i] @ carried. With many targets, unit vectors are fewer to reflect.
        units: Matrix = np.eye(min(targets.shape) or len(targets))
        self.mix: Matrix
        self.mix, carried = (units, targets) if len(units) == len(targets) else (targets, units)
        self.factor, self.alpha, self.qr = factor, alpha, UpdatedQR(factor, carried)
        # A column that brings more than this is surely new, which saves working out its noise.
        self.surely_new = NEAR_REPEAT * factor.spread + factor.rounding / NEAR_REPEAT
        tolerance = TOLERANCE * alpha + 16 * EPS * math.sqrt(factor.z @ factor.z) * factor.spread
        # Later columns get a little more, so the first of two equal columns is chosen.
        self.limits = alpha + tolerance * (1 + np.arange(p) / p)
        self.ahead = np.empty(2 * p + len(self.qr.features))
        self.aim_at(target=0)
        self.slacks = self.ahead.copy()
        self.slot_weights = self.slacks[2 * p :]
        # A slack counts as at least its floor, so one with an infinite floor is never first.
        # That rules out the correlations of features that are active, or not yet admitted.
        self.floors = np.where(np.arange(len(self.ahead)) < 2 * p, math.inf, TINY)

    def weights(self) -> Vector:
        return self.qr.by_feature(self.slot_weights)

    def admit(self, features: int | slice, extra_alpha: float = 0.0) -> None:
        """Let features in, at an alpha so much higher that their weights are zero.

        Without one, pretend that their slacks are zero. Moving ahead corrects the pretence.
        """
        floors, slacks = (a[: 2 * self.p].reshape(2, -1) for a in (self.floors, self.slacks))
        floors[:, features] = TINY
        slacks[:, features] = slacks[:, features] + extra_alpha if extra_alpha else 0

    def aim_at(self, target: int) -> None:
        """Work out the slacks that this one of the targets has with the present active set."""
        qr, r, self.target = self.qr, self.qr.n_active, target
        # With correlations of alpha, a top row's fit is short of z by alpha times its sum in W.
        self.to_fit = np.zeros(qr.table.stored.shape[1])
        self.to_fit[self.p : self.p + len(qr.features)] = -self.alpha
        self.to_fit[self.p + len(qr.features) :] = self.mix[target]
        R, W, targets = qr.parts()
        fit, residuals = qr.table.whole()[:r].dot(self.to_fit), targets @ self.mix[target]
        residuals[:r] -= fit
        correlations = residuals @ R
        slacks = [self.limits + correlations, self.limits - correlations, fit @ W[:r]]
        np.concatenate(slacks, out=self.ahead)

    def knots(self, most_flips: int = 0) -> Iterator[float]:
        """Go to the wanted problem. At each knot, and there, yield the share of the gap left.

        A flip is a short cut, after which only the end is a Lasso fit. Their number is bounded
        because, unlike other knots, they could go round in a circle.
        """
        p, slacks, ahead = self.p, self.slacks, self.ahead
        # Real problems have a few knots for each feature. The bound only rules out a hang.
        for _ in range(1000 * len(slacks)):
            # The slack with the most negative ratio reaches zero first.
            ratios = _ratios(ahead, slacks, self.floors)
            first = int(ratios.argmin())
            if ratios[first] >= 0:
                slacks[:] = ahead
                yield 0.0
                return
            room, overshoot, left = slacks.item(first), -ahead.item(first), 1.0
            if room > 0:
                left = overshoot / (room + overshoot)
                slacks *= left
                slacks += room / (room + overshoot) * ahead
            slacks[first] = 0
            yield left
            if first < 2 * p:
                self._join(first % p, -1.0 if first < p else 1.0, overshoot)
            elif most_flips and self._flip(first - 2 * p, overshoot):
                most_flips -= 1
            else:
                self._leave(first - 2 * p)
        raise ArithmeticError("The Lasso's columns keep switching in and out.")

    def _update_ahead(self, row: Vector, amount: float) -> None:
        """`aim_at` by a rank-one update, when the fit gains this amount along a row of the QR."""
        change = row[: len(self.ahead) - self.p] * amount
        self.ahead[: self.p] -= change[: self.p]
        self.ahead[self.p :] += change

    def _join(self, feature: int, sign: float, overshoot: float) -> None:
        p, qr = self.p, self.qr
        weight: float | None = 0.0
        coefficients, length = qr.project(feature)
        if abs(length) <= self.surely_new[feature]:
            noise = float(noise_level(self.factor, feature, coefficients, qr.features))
            if abs(length) <= noise:
                # The active features already make this one, so it can only replace one of them.
                weight = self._exchange(sign * coefficients, noise)
                if weight is None:
                    self.limits[feature] += 2 * overshoot
                    self.ahead[[feature, p + feature]] += 2 * overshoot
                    return
                coefficients, length = qr.project(feature)
        slot = int((qr.features == FREE).argmax())
        row = qr.add(slot, feature, sign, coefficients, length)
        self.slot_weights[slot] = weight
        self.floors[feature] = self.floors[p + feature] = math.inf
        self._update_ahead(row, row.dot(self.to_fit))

    def _exchange(self, coefficients: Vector, noise: float) -> float | None:
        """A simplex pivot: trade active columns for the one they make, until one is used up.

        Returns the weight that the new column has by then. If the trade saves no penalty, the
        column's excess correlation was only rounding, and the answer is None.
        """
        while coefficients.sum() > 1 + TOLERANCE:
            slot = int(_ratios(coefficients, self.slot_weights, TINY).argmax())
            # Were the coefficient only noise, the others could still make the new column.
            if coefficients[slot] > noise * np.linalg.norm(self.qr.inverse_column(slot)):
                amount = max(self.slot_weights.item(slot), 0.0) / coefficients.item(slot)
                self.slot_weights -= amount * coefficients
                self._leave(slot)
                return amount
            coefficients[slot] = 0
        return None

    def _flip(self, slot: int, overshoot: float) -> bool:
        """Let a weight pass through zero, if it would only leave and rejoin with the other sign."""
        p, qr, feature = self.p, self.qr, self.qr.features.item(slot)
        column = qr.inverse_column(slot)
        # The other sign moves its correlation by 2 alpha, which takes this much off the overshoot.
        if overshoot <= 2 * self.alpha * column.dot(column):
            return False
        self._update_ahead(qr.table.combine(column, slice(qr.n_active)), 2 * self.alpha)
        qr.flip(slot)
        self.ahead[2 * p + slot] *= -1
        self.slacks[[feature, p + feature]] = self.slacks[[p + feature, feature]]
        return True

    def _leave(self, slot: int) -> None:
        p, feature = self.p, self.qr.features.item(slot)
        row, length = self.qr.remove(slot)
        self._update_ahead(row, -row.dot(self.to_fit))
        self.slot_weights[slot] = self.ahead[2 * p + slot] = 0
        self.floors[feature] = self.floors[p + feature] = TINY
        # The less it brought, the larger were the entries of W, and larger still the weights ahead,
        # that have just cancelled and taken their digits with them.
        if length < NEAR_REPEAT * self.factor.spread.item(feature):
            self.qr.invert_afresh()
        if length < LITTLE * self.factor.spread.item(feature):
            self.aim_at(self.target)
