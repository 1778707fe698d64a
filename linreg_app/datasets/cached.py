"""Work that is done once for a problem, so that a slider's move repeats none of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Concatenate

import numpy as np

from linreg_app.datasets import problem as problems
from linreg_app.datasets.dataset import Dataset
from linreg_app.datasets.problem import Holdout, Problem
from linreg_core import LeastSquaresFit, Scaling, Split, Vector, fit_scaling, least_squares


def cached[**P, T](
    compute: Callable[Concatenate[Problem, P], T],
) -> Callable[Concatenate[Problem, P], T]:
    """Keep results with the problem's dataset. Sessions share them, so never change one."""

    @wraps(compute)
    def lookup(problem: Problem, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (compute, problem.dataset.key, problem.key, args, *kwargs.items())
        return problem.dataset.results.get(key, lambda: compute(problem, *args, **kwargs))

    return lookup


def pose(dataset: Dataset, holdout: Holdout) -> Problem:
    return dataset.results.get((dataset.key, holdout), lambda: problems.pose(dataset, holdout))


with_powers = cached(problems.with_powers)


@cached
def exact(problem: Problem) -> LeastSquaresFit:
    return least_squares(problem.split.X_train, problem.split.y_train)


def exact_weights(problem: Problem) -> Vector:
    """Bias first."""
    fit = exact(problem)
    return np.concatenate([[fit.bias], fit.weights])


@cached
def scaling(problem: Problem, kind: str) -> Scaling:
    return fit_scaling(problem.split.X_train, kind)


def scaled(problem: Problem, kind: str) -> Split:
    """Not kept: it is as large as the data, and only needed to prepare what is kept."""
    split = problem.split
    if kind == "raw":
        return split
    apply = scaling(problem, kind).apply
    return replace(split, X_train=apply(split.X_train), X_val=apply(split.X_val))


@dataclass(frozen=True)
class Extent:
    """The range of each column and of the target, over the training and validation rows."""

    x: Vector  # (2, p): lowest, highest
    y: Vector
    # The significant digits that an equation needs. Far from zero, bias and weights cancel.
    digits: int


@cached
def extent(problem: Problem) -> Extent:
    split = problem.split
    parts = [X for X in (split.X_train, split.X_val) if len(X)]
    low = np.min([X.min(axis=0) for X in parts], axis=0)
    high = np.max([X.max(axis=0) for X in parts], axis=0)
    y = np.concatenate([split.y_train, split.y_val])
    offset = np.abs(low[high > low]) / (high - low)[high > low]
    digits = 4 + int(np.log10(offset.max(initial=1)))
    return Extent(np.array([low, high]), np.array([y.min(), y.max()]), min(digits, 15))


@cached
def strongest_column(problem: Problem) -> int:
    """The column with the largest standardised weight."""
    return int(np.abs(exact(problem).weights * scaling(problem, "standardised").scale).argmax())
