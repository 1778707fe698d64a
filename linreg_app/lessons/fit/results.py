"""The line that the student sets, beside the exact one."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.edits import Points, edit_points
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.fit import ABSOLUTE, BIAS, EXACT, POINT, WEIGHT
from linreg_app.methods.by_hand import ByHand
from linreg_app.methods.least_absolute import LeastAbsolute
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.methods.method import Model
from linreg_app.notation import rounded
from linreg_app.settings import Settings
from linreg_core import Split, Vector


@dataclass(frozen=True)
class Attempt:
    """The models are fitted to the edited points. `selected` counts the points from 1."""

    points: Points
    column: int
    yours: Model
    exact: Model
    # Only while errors are measured by their size, and not by their square.
    absolute: Model | None
    is_set: bool
    revealed: bool
    selected: int | None

    @property
    def best(self) -> Model:
        return self.absolute or self.exact

    def loss(self, model: Model) -> float:
        """Of any model, by the measure that is in use."""
        return self.best.method.objective(model)[1]


def attempt(settings: Settings, problem: Problem, column: int) -> Attempt:
    points = edit_points(settings, problem)
    weights = _hand_weights(problem, column, settings.get(BIAS), settings.get(WEIGHT))
    is_absolute = problem.has_line and settings.get(ABSOLUTE)
    return Attempt(
        points,
        column,
        ByHand(tuple(weights.tolist())).fit(points.problem),
        LeastSquares().fit(points.problem),
        LeastAbsolute().fit(points.problem) if is_absolute else None,
        not settings.values.keys().isdisjoint((BIAS, WEIGHT)),
        settings.get(EXACT, False),
        settings.get(POINT),
    )


@cached.cached
def alone(problem: Problem, column: int) -> Problem:
    return problem.with_columns([problem.columns[column]])


@cached.cached
def partial_residuals(problem: Problem, column: int) -> Problem:
    """One column, against the target less what the other columns' exact weights account for.

    A line through these points has the residuals, and so the loss, of the whole model.
    """
    split, others = problem.split, cached.exact_weights(problem)[1:]
    others[column] = 0
    left = Split(
        split.X_train[:, [column]],
        split.y_train - split.X_train @ others,
        split.X_val[:, [column]],
        split.y_val - split.X_val @ others,
    )
    key = (problem.key, "partial residuals", column)
    return replace(problem, split=left, columns=(problem.columns[column],), key=key)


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
