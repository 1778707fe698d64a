"""Least absolute error: the line that minimises Σ |y - b - w x|, which an outlier hardly moves.

Some best line passes through two of the points. Of the lines through one point (x₀, y₀), the error
is Σ |x - x₀| · |slope to the point - w|, so the best w is a weighted median of those slopes, and
that line meets a second point. Turn the line about a point on it while any such turn lowers the
error. The error is convex, so when none does, the line is the best of all: Wesolowsky's descent.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import EPS, Vector, as_matrix, as_rows
from .model import LinearFit
from .numerics.qr import r_factor

# A table longer than this starts from the best line of a sample, which saves most of the turns.
LONG_TABLE = 2000


@dataclass(frozen=True)
class LeastAbsoluteFit(LinearFit):
    """A best line, its Σ |y - ŷ|, and whether no other line is as good."""

    total_error: float
    is_unique: bool


def least_absolute(X: ArrayLike, y: ArrayLike) -> LeastAbsoluteFit:
    """The exact fit to one feature. X is (N, 1) and y is (N,)."""
    X, y = as_rows(as_matrix(X, n_columns=1), y)
    x, slope = X[:, 0], 0.0
    if r_factor(X, y).spread[0] == 0:
        median = float(np.median(y))
        return LeastAbsoluteFit(median, np.zeros(1), float(np.abs(y - median).sum()), False)
    if len(y) > LONG_TABLE:
        slope = least_absolute(X[::17], y[::17]).weights[0]
    pivot = int(np.argpartition(y - slope * x, len(y) // 2)[len(y) // 2])

    # Rounding could make a turn look downhill for ever, so no point is a pivot twice.
    pivots = set()
    while pivot not in pivots:
        pivots.add(pivot)
        dx, dy = x - x[pivot], y - y[pivot]
        slope = _weighted_median(dy[dx != 0] / dx[dx != 0], np.abs(dx[dx != 0]))
        bias, residuals = y[pivot] - slope * x[pivot], dy - slope * dx
        # Points within rounding of the line are on it, as 0.1, 0.2 and 0.3 are meant to be.
        rounding = 4 * EPS * (np.abs(y) + abs(y[pivot]) + abs(slope) * (np.abs(x) + abs(x[pivot])))
        signs = np.sign(residuals) * (np.abs(residuals) > rounding)
        best_pivot, rise = _steepest_turn(dx, signs)
        rounding_of_rise = 4 * EPS * (np.abs(dx).sum() + np.abs(x).sum())
        if rise < -rounding_of_rise:
            pivot = best_pivot
    total = float(np.abs(residuals).sum())
    return LeastAbsoluteFit(float(bias), np.array([slope]), total, bool(rise > rounding_of_rise))


def _steepest_turn(x: Vector, signs: Vector) -> tuple[int, float]:
    """The point on the line about which a turn raises the error least, and how fast it does.

    `signs` are the residuals'. Turning about x₀ moves the line at x by x - x₀: always away from the
    points on it, towards those on one side and away from those on the other.
    """
    on_line = np.flatnonzero(signs == 0)
    on_line = on_line[np.argsort(x[on_line])]
    x0, n = x[on_line], len(on_line)
    # Σ |x - x₀| over the points on the line, for each of them as x₀, by running sums.
    distances = x0 * (2 * np.arange(1, n + 1) - n) + x0.sum() - 2 * x0.cumsum()
    rises = distances - np.abs((signs * x).sum() - signs.sum() * x0)
    return int(on_line[rises.argmin()]), float(rises.min())


def _weighted_median(values: Vector, weights: Vector) -> float:
    """The value with no more than half of the weight on either side, by quickselect."""
    half = weights.sum() / 2
    while True:
        middle = float(np.partition(values, len(values) // 2)[len(values) // 2])
        below, above = values < middle, values > middle
        if weights @ below > half:
            side = below
        elif (passed := weights @ ~above) < half and above.any():
            side, half = above, half - passed
        else:
            return middle
        values, weights = values.compress(side), weights.compress(side)
