"""The line that the student sets, beside the exact one."""

from dataclasses import dataclass

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.edits import Points, edit_points
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.fit import BIAS, EXACT, POINT, WEIGHT
from linreg_app.methods.by_hand import ByHand
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.methods.method import Model
from linreg_app.notation import rounded
from linreg_app.settings import Settings
from linreg_core import Vector


@dataclass(frozen=True)
class Attempt:
    """Both models are fitted to the edited points. `selected` counts the points from 1."""

    points: Points
    yours: Model
    exact: Model
    revealed: bool
    selected: int | None


def attempt(settings: Settings, problem: Problem, column: int) -> Attempt:
    points = edit_points(settings, problem)
    weights = _hand_weights(problem, column, settings.get(BIAS), settings.get(WEIGHT))
    yours = ByHand(tuple(weights.tolist())).fit(points.problem)
    exact = LeastSquares().fit(points.problem)
    return Attempt(points, yours, exact, settings.get(EXACT, False), settings.get(POINT))


def _hand_weights(
    problem: Problem, column: int, bias: float | None, weight: float | None
) -> Vector:
    """One weight and the bias are the student's. Any other weights are held at their best.

    Until they are set, the model ignores that column and is right on average.
    """
    weights = cached.exact_weights(problem)
    mean = cached.scaling(problem, "centred").shift[column]
    level = weights[0] + weights[1 + column] * mean
    weights[0] = rounded(level, cached.extent(problem).digits - 1) if bias is None else bias
    weights[1 + column] = weight or 0.0
    return weights


def hand_ranges(problem: Problem, column: int) -> tuple[tuple[float, float], tuple[float, float]]:
    """Ranges for the bias and the weight that hold the answer but are not centred on it."""
    extent, best = cached.extent(problem), cached.exact_weights(problem)
    rise, run = float(np.ptp(extent.y)) or 1.0, float(np.ptp(extent.x[:, column])) or 1.0
    steepest = 1.6 * max(rise / run, abs(best[1 + column]))
    biases = (best[0], _hand_weights(problem, column, None, None)[0])
    return (min(biases) - 0.6 * rise, max(biases) + 0.6 * rise), (-steepest, steepest)
