"""Training and validation R² against the number of features."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets import builtin
from linreg_app.datasets.problem import Problem, pose, with_powers
from linreg_app.results import cached
from linreg_core import (
    IntVector,
    Matrix,
    ScoreBands,
    ScoreCurve,
    Sweep,
    Vector,
    prepare_sweep,
    score_bands,
)

N_DRAWS = 30
Progress = Callable[[float], object]


@dataclass(frozen=True)
class Scores:
    """One draw's scores, or the medians of many with the validation scores' 10% to 90% band."""

    counts: IntVector
    train: Vector
    validation: Vector
    band: Matrix | None = None

    def first(self, count: int) -> "Scores":
        band = None if self.band is None else self.band[:, :count]
        return Scores(self.counts[:count], self.train[:count], self.validation[:count], band)


def obstacle(problem: Problem) -> str:
    """Why these rows cannot be scored, or ""."""
    split, target = problem.split, problem.dataset.target.name
    if len(split.y_val) < 2:
        return (
            "This lesson scores a fifth of the rows, and needs two of them: at least 6 rows. "
            f"This data has {problem.dataset.n_rows}."
        )
    for rows, y in (("training", split.y_train), ("validation", split.y_val)):
        if np.ptp(y) == 0:
            return f"R² is undefined, because {target} does not vary over the {rows} rows."
    if len(cached.exact(problem).constant) == len(problem.columns):
        return "No feature varies over the training rows, so there is nothing to fit."
    return ""


def scores(
    problem: Problem, scaling: str, fresh: bool, alpha: float, many: bool, progress: Progress
) -> Scores:
    """Of least squares if alpha is 0. `fresh` poses a new problem at each count."""
    if many:
        bands = _bands(problem, fresh, alpha, progress=progress)
        return Scores(bands.n_features, bands.train[1], bands.validation[1], bands.validation[::2])
    curve = _curve(problem, scaling, fresh, alpha)
    return Scores(curve.n_features, curve.train, curve.validation)


@cached.cached
def _sweep(problem: Problem, scaling: str, fresh: bool) -> Sweep:
    return prepare_sweep(cached.scaled(problem, scaling), fresh)


@cached.cached
def _curve(problem: Problem, scaling: str, fresh: bool, alpha: float) -> ScoreCurve:
    return _sweep(problem, scaling, fresh).scores(alpha)


@cached.cached
def _draws(problem: Problem, fresh: bool) -> list[Sweep]:
    recipe = problem.dataset.recipe
    if recipe is None:
        raise ValueError("Only synthetic data can be drawn again.")
    sweeps = []
    for seed in range(recipe.seed, recipe.seed + N_DRAWS):
        again = pose(builtin.draw(replace(recipe, seed=seed)), problem.holdout)
        again = with_powers(again, seasons=False) if problem.powers else again
        sweeps.append(prepare_sweep(again.split, fresh))
    return sweeps


@cached.cached
def _bands(problem: Problem, fresh: bool, alpha: float, *, progress: Progress) -> ScoreBands:
    return score_bands(_draws(problem, fresh), alpha, progress)
