"""A line that the student sets, and points that the student moves."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets.dataset import is_workable
from linreg_app.datasets.problem import Problem
from linreg_app.link import EDITS, MOST_EDITS, POINT, Changes
from linreg_app.notation import rounded
from linreg_app.results import cached
from linreg_app.results.model import ByHand, LeastSquares, Model
from linreg_core import IntVector


def exact_model(problem: Problem) -> Model:
    return Model(problem, LeastSquares(), cached.exact_weights(problem))


def hand_model(problem: Problem, column: int, bias: float | None, weight: float | None) -> Model:
    """One weight and the bias are the student's. Any other weights are held at their best.

    Until they are set, the model ignores that column and is right on average.
    """
    weights = cached.exact_weights(problem)
    mean = cached.scaling(problem, "centred").shift[column]
    level = weights[0] + weights[1 + column] * mean
    weights[0] = rounded(level, cached.extent(problem).digits - 1) if bias is None else bias
    weights[1 + column] = weight or 0.0
    return Model(problem, ByHand(), weights)


def hand_ranges(problem: Problem, column: int) -> tuple[tuple[float, float], tuple[float, float]]:
    """Ranges for the bias and the weight that hold the answer but are not centred on it."""
    extent, best = cached.extent(problem), cached.exact_weights(problem)
    rise, run = float(np.ptp(extent.y)) or 1.0, float(np.ptp(extent.x[:, column])) or 1.0
    steepest = 1.6 * max(rise / run, abs(best[1 + column]))
    biases = (best[0], hand_model(problem, column, None, None).weights[0])
    return (min(biases) - 0.6 * rise, max(biases) + 0.6 * rise), (-steepest, steepest)


@dataclass(frozen=True)
class Points:
    """The training points after the student's edits. Each keeps its number, counted from 1."""

    original: Problem
    problem: Problem
    numbers: IntVector
    edits: dict[int, tuple[float, ...]]

    def move(self, number: int, x: float, y: float) -> Changes:
        return self._with(self.edits | {number: (x, y)}) | {POINT: number}

    def add(self, x: float, y: float) -> Changes:
        return self.move(max([len(self.original.train_rows), *self.edits]) + 1, x, y)

    def remove(self, number: int) -> Changes:
        if len(self.numbers) <= 2:
            raise ValueError("A line needs two points, so this one stays.")
        edits = self.edits | {number: ()}
        if number > len(self.original.train_rows):
            del edits[number]
        return self._with(edits)

    @staticmethod
    def _with(edits: dict[int, tuple[float, ...]]) -> Changes:
        if len(edits) > MOST_EDITS:
            raise ValueError(f"Up to {MOST_EDITS} points can be changed. Reset them to go on.")
        return {EDITS: tuple((number, *place) for number, place in edits.items()) or None}


def edit_points(problem: Problem, listed: tuple[tuple[float, ...], ...]) -> Points:
    n_rows = len(problem.train_rows)
    edits = {
        int(number): tuple(place)
        for number, *place in listed
        if problem.has_line and 1 <= number <= n_rows + 1000
        if len(place) in (0, 2) and all(map(is_workable, place))
    }
    unchanged = Points(problem, problem, np.arange(1, n_rows + 1), {})
    if not edits:
        return unchanged
    rows = np.full((max(n_rows, *edits), 2), np.nan)
    rows[:n_rows] = np.column_stack([problem.split.X_train, problem.split.y_train])
    for number, place in edits.items():
        rows[number - 1] = place or np.nan
    kept = np.flatnonzero(~np.isnan(rows[:, 0]))
    if len(kept) == 0:
        return unchanged
    split = replace(problem.split, X_train=rows[kept, :1], y_train=rows[kept, 1])
    return Points(
        problem, replace(problem, split=split, key=(problem.key, listed)), kept + 1, edits
    )
