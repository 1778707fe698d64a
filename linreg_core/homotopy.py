"""The one Lasso algorithm: walk in a straight line from a solved problem to the one wanted.

The Lasso minimises ½‖z - R w‖² + alpha ‖w‖₁. Give every feature two signed columns, x and -x,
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

from .arrays import EPS, Matrix, Vector
from .basis import Basis
from .dependence import noise_level
from .summary import Summary

# A pull must pass alpha by this share to count, so that tied columns do not take turns for ever.
LEEWAY = 1e-9
# A column is nearly a repeat if the columns in use can make all but this share of it.
NEAR_REPEAT = 1e-4
# Stands in for a margin of zero in a division.
TINY = 1e-300


class Homotopy:
    """The state of the walk. Signed column 2j is feature j, and 2j + 1 is its negative."""

    def __init__(self, summary: Summary, alpha: float) -> None:
        m, p = summary.R.shape
        self.alpha = alpha
        self.columns = np.empty((2 * p, m))
        self.columns[0::2], self.columns[1::2] = summary.R.T, -summary.R.T
        self.spread, self.rounding = summary.spread.repeat(2), summary.rounding.repeat(2)
        self.nearly_nothing = NEAR_REPEAT * self.spread + self.rounding / NEAR_REPEAT

        leeway = LEEWAY * alpha + 16 * EPS * math.sqrt(summary.z @ summary.z) * self.spread
        # Later columns get a little more leeway, so the first of two equal columns is chosen.
        self.pull_limits = alpha + leeway * (1 + np.arange(2 * p) / (2 * p))
        self.margins = np.zeros(2 * p)

        self.basis = Basis(dimension=m, capacity=min(m, p))
        self._places = np.zeros(min(m, p), dtype=np.intp)
        self.in_use = self._places[:0]
        self._goal = np.full(m + min(m, p), -alpha, dtype=float)

    def weights(self) -> Vector:
        """The weight of each feature at this point of the walk."""
        signed = np.zeros(len(self.margins))
        signed[self.in_use] = self.margins[self.in_use]
        return signed[0::2] - signed[1::2]

    def walk(self, z: Vector, n_features: int) -> Iterator[float]:
        """Go to the solution for target z and the first `n_features`, pausing at each switch.

        Each pause yields the share that is left of the way from the pause before.
        """
        m, n = len(z), 2 * n_features
        columns, pull_limits, margins = self.columns[:n], self.pull_limits[:n], self.margins[:n]
        self._goal[:m] = z
        # Real problems take a few switches for each feature. The bound only rules out a hang.
        for _ in range(1000 * len(self.columns)):
            # With Q = W V for the columns V in use, pulls of alpha put the fit at a Q and the
            # weights at a W, where a = Q z - alpha W 1. The rows hold Q and W side by side.
            rows = self.basis.rows
            solution = rows.dot(self._goal).dot(rows)
            ahead = pull_limits - columns.dot(z - solution[:m])
            ahead[self.in_use] = solution[m : m + len(rows)]

            urgency = ahead / np.maximum(margins, TINY)
            first = int(urgency.argmin())
            if ahead[first] >= 0:
                margins[:] = ahead
                return
            above, below = max(margins.item(first), 0.0), -ahead.item(first)
            left = below / (above + below)
            margins *= left
            margins += above / (above + below) * ahead
            margins[first] = 0
            yield left

            (place,) = (self.in_use == first).nonzero()
            if len(place):
                self._switch_out(place[0])
            else:
                self._switch_in(first, excess_pull=below)
        raise ArithmeticError("The Lasso's columns keep switching in and out.")

    def _switch_in(self, column: int, excess_pull: float) -> None:
        row, length = self.basis.split(self.columns[column])
        if length <= self.nearly_nothing[column] or self.basis.is_full:
            recipe = -row[self.basis.dimension :][: len(self.in_use)]
            noise = noise_level(
                self.spread[column], self.rounding[column], recipe, self.rounding[self.in_use]
            )
            if length <= noise or self.basis.is_full:
                if recipe.sum() <= 1 + LEEWAY:
                    # It makes the same fit for no less penalty, so its excess is only rounding.
                    self.pull_limits[column] += 2 * excess_pull
                    return
                self._make_room(column, recipe)
                row, length = self.basis.split(self.columns[column])
        self.basis.add(row, length)
        self.in_use = self._places[: len(self.in_use) + 1]
        self.in_use[-1] = column

    def _make_room(self, column: int, recipe: Vector) -> None:
        """Move weight to a column from those that make it up, until one of them has none left."""
        weights = np.maximum(self.margins[self.in_use], TINY)
        place = int((recipe / weights).argmax())
        amount = weights[place] / recipe[place]
        self.margins[self.in_use] -= amount * recipe
        self.margins[column] = amount
        self._switch_out(place)

    def _switch_out(self, place: int) -> None:
        column = self.in_use[place]
        self.margins[column] = self.pull_limits[column] - self.alpha
        self.in_use[place] = self.in_use[-1]
        self.in_use = self.in_use[:-1]
        if self.basis.remove(place) < NEAR_REPEAT * self.spread[column]:
            # Huge recipes have just cancelled, and have taken their digits with them.
            self.basis.reset(self.columns[self.in_use])


def largest_pull(summary: Summary) -> float:
    """The largest pull while every weight is zero. No alpha from there up moves a weight."""
    return float(np.abs(summary.z @ summary.R).max(initial=0))


@np.errstate(over="ignore")
def follow_alpha(summary: Summary, smallest_alpha: float) -> tuple[Vector, Matrix]:
    """The alphas (k,) at which a column switches, from the top down, and the weights (k, p)."""
    p = summary.R.shape[1]
    alphas = [largest_pull(summary)]
    weights: list[Vector] = [np.zeros(p)]
    if smallest_alpha < alphas[0]:
        lasso = Homotopy(summary, smallest_alpha)
        way = alphas[0] - smallest_alpha
        lasso.margins[:] = lasso.pull_limits + way - lasso.columns @ summary.z
        for left in lasso.walk(summary.z, p):
            way *= left
            alphas.append(min(smallest_alpha + way, alphas[-1]))
            weights.append(lasso.weights())
        alphas.append(smallest_alpha)
        weights.append(lasso.weights())
    return np.array(alphas), np.array(weights)


@np.errstate(over="ignore")
def follow_features(summary: Summary, targets: Matrix, alpha: float) -> Matrix:
    """Row k of the result (p, p) fits row k of `targets` (p, m) with the first k + 1 features.

    A new column joins with a margin of zero, as if its pull were just alpha. That makes the last
    solution a solution still, and the walk from it corrects the pretence.
    """
    if len(summary.R) < len(targets) and summary.spread.any():
        # Of the many perfect fits, alpha alone picks one, and it must stand above rounding to.
        narrowest = summary.spread[summary.spread > 0].min()
        alpha = max(alpha, LEEWAY * narrowest * math.hypot(*summary.z))
    lasso = Homotopy(summary, alpha)
    weights = np.empty((len(targets), len(targets)))
    for k, z in enumerate(targets):
        for _ in lasso.walk(z, k + 1):
            pass
        weights[k] = lasso.weights()
    return weights
