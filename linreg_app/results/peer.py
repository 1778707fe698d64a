"""The same fit by scikit-learn, at its default settings."""

import warnings
from dataclasses import dataclass

import numpy as np

from linreg_app.datasets.problem import Problem
from linreg_app.results import cached
from linreg_app.results.model import Model, Penalised
from linreg_core import Vector, loss

# The page says when scikit-learn stops short, so the server's log need not.
warnings.filterwarnings("ignore", "Objective did not converge", module="sklearn")


@dataclass(frozen=True)
class Comparison:
    """`objectives` are ours and then theirs: what both minimise, on the training rows."""

    call: str
    ours: Model
    theirs: Model
    objectives: tuple[float, float]


def compare(ours: Model) -> Comparison:
    problem, split = ours.problem, ours.problem.split
    alpha = ours.method.alpha if isinstance(ours.method, Penalised) else 0.0
    theirs = Model(problem, ours.method, _fit(problem, ours.scaling, alpha), ours.scaling)
    scale = cached.scaling(problem, ours.scaling).scale

    def objective(model: Model) -> float:
        error = loss(split.y_train, model.predict(split.X_train))
        return error / 2 + alpha * float(np.abs(model.weights[1:]) @ scale) if alpha else error

    call = f"Lasso(alpha={alpha:g})" if alpha else "LinearRegression()"
    return Comparison(call, ours, theirs, (objective(ours), objective(theirs)))


@cached.cached
def _fit(problem: Problem, scaling: str, alpha: float) -> Vector:
    # Importing it takes longer than starting the whole app, so it waits until it is asked for.
    from sklearn import linear_model

    split = cached.scaled(problem, scaling)
    peer = linear_model.Lasso(alpha=alpha) if alpha else linear_model.LinearRegression()
    peer.fit(split.X_train, split.y_train)
    return cached.scaling(problem, scaling).to_original(np.r_[peer.intercept_, peer.coef_])
