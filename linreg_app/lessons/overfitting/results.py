"""Training and validation R² against the number of features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets import builtin, cached
from linreg_app.datasets.problem import Problem, pose, with_powers
from linreg_app.methods.method import Solver
from linreg_app.pieces import resumed
from linreg_core import IntVector, Matrix, ScoreCurve, Steps, Sweep, Vector, prepare_sweep

N_DRAWS = 30


@dataclass(frozen=True)
class Scores:
    """One draw's scores, or the medians of many with the validation scores' 10% to 90% band."""

    counts: IntVector
    train: Vector
    validation: Vector
    band: Matrix | None = None
    n_draws: int = 1

    def first(self, count: int) -> Scores:
        kept = self.counts[:count], self.train[:count], self.validation[:count]
        return Scores(*kept, None if self.band is None else self.band[:, :count], self.n_draws)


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


def redrawn(problem: Problem, draw: int) -> Problem:
    """Synthetic data with a later seed. Draw 0 is the problem itself, whatever its data."""
    spec = problem.dataset.synthetic
    if spec is None or draw == 0:
        return problem
    again = pose(builtin.draw(replace(spec, seed=spec.seed + draw)), problem.holdout)
    return with_powers(again, seasons=False) if again.has_line else again


@cached.cached
def scores(problem: Problem, scaling: str, fresh: bool, method: Solver, draw: int = 0) -> Scores:
    """`fresh` poses a new problem at each count."""

    def start() -> Steps[ScoreCurve]:
        return _sweep(problem, scaling, fresh, draw).scores_in_steps(**method.penalty())

    curve = resumed(problem, (scores, scaling, fresh, method, draw), start)
    return Scores(curve.n_features, curve.train, curve.validation)


@cached.cached
def _sweep(problem: Problem, scaling: str, fresh: bool, draw: int) -> Sweep:
    return prepare_sweep(cached.scaled(redrawn(problem, draw), scaling), fresh)


def median(draws: Sequence[Scores]) -> Scores:
    train = np.median([each.train for each in draws], axis=0)
    validation = np.percentile([each.validation for each in draws], [10, 50, 90], axis=0)
    return Scores(draws[0].counts, train, validation[1], validation[::2], len(draws))
