"""The view that sets our answer beside scikit-learn's."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import thread_time
from typing import Any

import numpy as np

# Importing it takes longer than starting the whole app.
lazy from sklearn import linear_model

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.method import Method, Model
from linreg_app.notation import number
from linreg_app.pieces import in_turn, resumed
from linreg_app.stage import Stage, Verdict, View
from linreg_app.views import weights
from linreg_core import Split, Steps, Vector

LABEL = "Compare with scikit-learn"
# An iterative peer gets this much processor time, in stretches of about so many multiplications.
MOST_SECONDS = 2.0
STRETCH_PRODUCTS = 50_000_000

# The page says when scikit-learn stops short, so the server's log need not.
warnings.filterwarnings("ignore", "Objective did not converge", module="sklearn")


def beside_peer(stage: Stage, ours: Model) -> Stage:
    solve = partial(_peer_weights, ours.problem, ours.scaling, ours.method)
    theirs = replace(ours, weights=in_turn([solve], "Running scikit-learn…")[0])
    title = f"Our weights beside those of scikit-learn's {ours.method.peer()}"
    columns = {"Ours": ours.weights, "scikit-learn": theirs.weights}
    table = weights.table(ours.problem, title, columns, digits=8)
    asks, verdict = "Does scikit-learn find the same weights?", _verdict(ours, theirs)
    if stage.facts.get("status") == "diverged":
        verdict = replace(verdict, tone="bad")
    return replace(stage, asks=asks, panels=[table], verdict=verdict, model=ours, main_panel=0)


def view[Result](model_of: Callable[[Result], Model]) -> View[Result]:
    """Its button is under The code."""
    return View(LABEL, lambda stage, result: beside_peer(stage, model_of(result)), is_listed=False)


@cached.cached
def _peer_weights(problem: Problem, scaling: str, method: Method) -> Vector:
    peer = method.peer()
    fit = getattr(linear_model, peer.name)(**peer.arguments)
    if isinstance(fit, linear_model.ElasticNet):
        fit = resumed(
            problem, (scaling, method), lambda: _converged(fit, cached.scaled(problem, scaling))
        )
    else:
        split = cached.scaled(problem, scaling)
        fit.fit(split.X_train, split.y_train)
    return cached.scaling(problem, scaling).to_original(np.r_[fit.intercept_, fit.coef_])


def _converged(estimator: Any, split: Split) -> Steps[Any]:
    """Coordinate descent, a stretch at a time, until it meets its tolerance or its time is up."""
    n_rows, n_columns = split.X_train.shape
    rounds = max(STRETCH_PRODUCTS // (n_columns * (min(n_rows, n_columns) + 20)), 20)
    estimator.set_params(warm_start=True, max_iter=rounds, precompute=n_rows > 2 * n_columns)
    seconds = 0.0
    while True:
        start = thread_time()
        estimator.fit(split.X_train, split.y_train)
        seconds += thread_time() - start
        if estimator.n_iter_ < rounds or seconds >= MOST_SECONDS:
            return estimator
        yield seconds / MOST_SECONDS


def _verdict(ours: Model, theirs: Model) -> Verdict:
    """Green only if every weight agrees. Otherwise the objective says which of the two is right."""
    gap = float(np.abs(ours.weights - theirs.weights).max())
    differ = f"the largest difference in a weight is {number(gap, 2)}"
    if gap <= 1e-6 * np.abs(ours.weights).max():
        return Verdict(f"The two agree: {differ}.", "good")
    method, problem = ours.method, ours.problem
    (goal, mine), (_, peers) = method.objective(ours), method.objective(theirs)
    tied = abs(mine - peers) <= 1e-9 * (np.var(problem.split.y_train) + min(mine, peers))
    if tied and cached.exact(problem).rank < len(problem.columns):
        cause = "More than one set of weights fits equally well here"
    elif mine > peers and method.shortfall(ours):
        cause = method.shortfall(ours)
    elif tied:
        cause = "The two fit equally well"
    elif mine > peers:
        cause = "scikit-learn gets nearer to the minimum"
    else:
        cause = "scikit-learn stops short of the minimum"
    values = f"our {goal} is {number(mine, 8)} and theirs is {number(peers, 8)}"
    return Verdict(f"{cause}: {values}.", more=f"{differ.capitalize()}.")
