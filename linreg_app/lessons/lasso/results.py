"""The Lasso on all of a problem's columns: its path, its fit at one alpha, and the best alpha."""

import math
from dataclasses import dataclass

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.lasso import ALPHA, ALPHAS
from linreg_app.lessons.overfitting.results import Scores
from linreg_app.lessons.overfitting.setup import Setup
from linreg_app.methods.lasso import Lasso, alpha_range, knots
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.methods.method import Model
from linreg_app.notation import rounded
from linreg_app.settings import Settings
from linreg_core import CrossValidation, LassoPath, cross_validate_lasso

PRESETS = (0.01, 0.001, 0.0001)
FOLDS = 5
PATH_POINTS = 36


@dataclass(frozen=True)
class Fit:
    """The fit at `alpha`, and its scores beside those of least squares and of the pinned alphas."""

    setup: Setup
    model: Model
    alpha: float
    best_alpha: float
    scores: Scores
    plain: Scores
    pinned: dict[float, Scores]


def fit(settings: Settings, setup: Setup) -> Fit:
    problem, kind = setup.problem, scaling(setup.problem)
    best_alpha = rounded(cross_validation(problem).alpha, 2)
    alpha = settings.get(ALPHA, 0.001 if problem.dataset.synthetic else best_alpha)
    return Fit(
        setup,
        Lasso(alpha).fit(problem, kind),
        alpha,
        best_alpha,
        setup.scores(kind, [Lasso(alpha)])[0],
        setup.scores(kind, [LeastSquares()])[0],
        {other: setup.scores(kind, [Lasso(other)])[0] for other in settings.get(ALPHAS, ())},
    )


def scaling(problem: Problem) -> str:
    """The penalty weighs all weights alike, which is fair only if the features share a scale."""
    return "raw" if problem.dataset.synthetic else "standardised"


def slider_range(problem: Problem) -> tuple[float, float]:
    smallest, largest = alpha_range(problem, scaling(problem))
    return min(smallest, *PRESETS), largest


def path(problem: Problem, alpha: float) -> LassoPath:
    """Weights of the scaled features, by increasing alpha, over a range that holds `alpha`."""
    smallest, _ = alpha_range(problem, scaling(problem))
    return _path(problem, min(smallest, 10.0 ** math.floor(math.log10(alpha))))


@cached.cached
def _path(problem: Problem, smallest: float) -> LassoPath:
    alphas = np.geomspace(smallest, alpha_range(problem, scaling(problem))[1], PATH_POINTS)
    return knots(problem, scaling(problem), smallest).path(alphas)


@cached.cached
def cross_validation(problem: Problem) -> CrossValidation:
    """On the training rows. Folds are stretches of a time series, and otherwise random rows."""
    split = cached.scaled(problem, scaling(problem))
    rows = np.arange(len(split.y_train))
    if problem.holdout.kind == "random" and not problem.dataset.synthetic:
        rows = np.random.default_rng(problem.holdout.seed).permutation(rows)
    smallest, largest = alpha_range(problem, scaling(problem))
    alphas = np.geomspace(largest, smallest, 80)
    return cross_validate_lasso(
        split.X_train[rows], split.y_train[rows], min(FOLDS, len(rows)), alphas
    )
