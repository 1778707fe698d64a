"""The Lasso on all of a problem's columns: its path, its fit at one alpha, and the best alpha."""

import math

import numpy as np

from linreg_app.datasets.problem import Problem
from linreg_app.results import cached
from linreg_app.results.model import Model, Penalised
from linreg_core import (
    CrossValidation,
    LassoKnots,
    LassoPath,
    alpha_max,
    cross_validate_lasso,
    lasso_knots,
)

PRESETS = (0.01, 0.001, 0.0001)
FOLDS = 5
PATH_POINTS = 36


def scaling(problem: Problem) -> str:
    """The penalty weighs all weights alike, which is fair only if the features share a scale."""
    return "raw" if problem.dataset.recipe else "standardised"


@cached.cached
def alpha_range(problem: Problem) -> tuple[float, float]:
    """From a power of ten at which the Lasso is nearly least squares, to all weights zero."""
    split = cached.scaled(problem, scaling(problem))
    # Features that have nothing to do with the target get zeros at any alpha.
    largest = alpha_max(split.X_train, split.y_train) or 1.0
    return 10.0 ** math.floor(math.log10(largest * 1e-4)), largest


def slider_range(problem: Problem) -> tuple[float, float]:
    smallest, largest = alpha_range(problem)
    return min(smallest, *PRESETS), largest


@cached.cached
def _knots(problem: Problem, smallest: float) -> LassoKnots:
    split = cached.scaled(problem, scaling(problem))
    return lasso_knots(split.X_train, split.y_train, smallest)


def _floor(problem: Problem, alpha: float) -> float:
    return min(alpha_range(problem)[0], 10.0 ** math.floor(math.log10(alpha)))


def model(problem: Problem, alpha: float) -> Model:
    kind = scaling(problem)
    fit = _knots(problem, min(alpha, slider_range(problem)[0])).at(alpha)
    weights = cached.scaling(problem, kind).to_original(np.concatenate([[fit.bias], fit.weights]))
    return Model(problem, Penalised(alpha), weights, kind)


def path(problem: Problem, alpha: float) -> LassoPath:
    """Weights of the scaled features, by increasing alpha, over a range that holds `alpha`."""
    return _path(problem, _floor(problem, alpha))


@cached.cached
def _path(problem: Problem, smallest: float) -> LassoPath:
    alphas = np.geomspace(smallest, alpha_range(problem)[1], PATH_POINTS)
    return _knots(problem, min(smallest, slider_range(problem)[0])).path(alphas)


@cached.cached
def cross_validation(problem: Problem) -> CrossValidation:
    """On the training rows. Folds are stretches of a time series, and otherwise random rows."""
    split = cached.scaled(problem, scaling(problem))
    rows = np.arange(len(split.y_train))
    if problem.holdout.kind == "random" and not problem.dataset.recipe:
        rows = np.random.default_rng(problem.holdout.seed).permutation(rows)
    smallest, largest = alpha_range(problem)
    alphas = np.geomspace(largest, smallest, 80)
    return cross_validate_lasso(
        split.X_train[rows], split.y_train[rows], min(FOLDS, len(rows)), alphas
    )
