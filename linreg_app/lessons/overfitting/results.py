"""Training and validation R² against the number of features."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linreg_app import progress
from linreg_app.datasets import builtin, cached
from linreg_app.datasets.problem import Problem, pose, with_powers
from linreg_app.methods.method import Solver
from linreg_core import IntVector, Matrix, Sweep, Vector, prepare_sweep, score_bands

N_DRAWS = 30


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


@cached.cached
def scores(problem: Problem, scaling: str, fresh: bool, method: Solver) -> Scores:
    """`fresh` poses a new problem at each count."""
    curve = _sweep(problem, scaling, fresh).scores(**method.penalty())
    return Scores(curve.n_features, curve.train, curve.validation)


@cached.cached
def median_scores(problem: Problem, fresh: bool, method: Solver) -> Scores:
    """Over many draws of synthetic data."""
    report = partial(progress.report, text=f"Fitting {N_DRAWS} draws…")
    bands = score_bands(_draws(problem, fresh), **method.penalty(), progress=report)
    return Scores(bands.n_features, bands.train[1], bands.validation[1], bands.validation[::2])


@cached.cached
def _sweep(problem: Problem, scaling: str, fresh: bool) -> Sweep:
    return prepare_sweep(cached.scaled(problem, scaling), fresh)


@cached.cached
def _draws(problem: Problem, fresh: bool) -> list[Sweep]:
    spec = problem.dataset.synthetic
    if spec is None:
        raise ValueError("Only synthetic data can be drawn again.")
    sweeps = []
    for seed in range(spec.seed, spec.seed + N_DRAWS):
        again = pose(builtin.draw(replace(spec, seed=seed)), problem.holdout)
        again = with_powers(again, seasons=False) if again.has_line else again
        sweeps.append(prepare_sweep(again.split, fresh))
    return sweeps
