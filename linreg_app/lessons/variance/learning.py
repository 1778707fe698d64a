"""The learning curve: both errors against the number of training rows."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linreg_app import link, progress
from linreg_app.datasets import builtin, cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.variance import LEARNED
from linreg_app.lessons.variance.errors import Errors, fit_and_score
from linreg_app.lessons.variance.study import Study, kept, set_up
from linreg_app.pieces import in_turn
from linreg_core import IntVector, Matrix

N_PICKS = 15
# Picks of many rows differ little and cost much, so the picks of one size share this many.
ROWS_FOR_PICKS = 30_000
ROUND_SIZES = [
    digits * 10**power // 10 for power in range(9) for digits in (10, 15, 20, 30, 50, 70)
]
LEAST_ROWS, USUAL_ROWS = 5, 15
FITTING = "Fitting more and more rows…"


@dataclass(frozen=True)
class Learning:
    """The errors are (sizes, degrees), each the median of several picks of that many rows.

    The first pick of each size is the start of `order`, and `weights` has its fits.
    """

    sizes: list[int]
    train: Matrix
    validation: Matrix
    order: IntVector
    weights: Matrix

    def place(self, study: Study) -> int:
        wanted = study.settings.get(LEARNED, USUAL_ROWS)
        return int(np.abs(np.subtract(self.sizes, wanted)).argmin())


def with_most_rows(study: Study) -> Study:
    """A known truth can give more rows than the student has drawn."""
    spec = study.line.dataset.synthetic
    if spec is None or study.truth is None:
        return study
    larger = builtin.synthetic(replace(spec, rows=int(link.ROWS.high)))
    return set_up(study.settings, cached.pose(larger, study.line.holdout))


def n_picks(size: int, n_rows: int) -> int:
    return max(1, min(N_PICKS, ROWS_FOR_PICKS // size)) if size < n_rows else 1


def picked(n_rows: int, size: int, pick: int, seed: int) -> np.ndarray:
    """The first `size` rows of a random order, so that a larger pick holds each smaller one."""
    return np.random.default_rng([seed, pick]).permutation(n_rows)[:size]


@kept
def learning(study: Study) -> Learning:
    n_rows = len(study.powers.train_rows)
    sizes = [*(size for size in ROUND_SIZES if LEAST_ROWS <= size < 0.9 * n_rows), n_rows]
    each = in_turn([partial(_of_size, study.powers, study.seed, size) for size in sizes], FITTING)
    train, validation = np.array([e.train for e in each]), np.array([e.validation for e in each])
    order = _order(study.powers, study.seed, 0)
    return Learning(sizes, train, validation, order, np.array([e.weights for e in each]))


@cached.cached
def _order(powers: Problem, seed: int, pick: int) -> IntVector:
    """As far as any size reads it: every size has the first pick, and only small ones more."""
    n_rows = len(powers.train_rows)
    return picked(n_rows, ROWS_FOR_PICKS if pick else n_rows, pick, seed).copy()


@cached.cached
def _of_size(powers: Problem, seed: int, size: int) -> Errors:
    """The median errors of its picks, with the weights of the first."""
    X, y, fits = powers.split.X_train, powers.split.y_train, []
    progress.report(0, FITTING)
    for pick in range(n_picks(size, len(y))):
        rows = _order(powers, seed, pick)[:size]
        fits.append(fit_and_score(powers, X[rows], y[rows]))
    train, validation = np.median([(fit.train, fit.validation) for fit in fits], axis=0)
    return Errors(fits[0].weights, train, validation)
