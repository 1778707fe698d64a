"""The learning curve: both errors against the number of training rows."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_app import link, progress
from linreg_app.datasets import builtin, cached
from linreg_app.lessons.variance import LEARNED
from linreg_app.lessons.variance.errors import fit_and_score
from linreg_app.lessons.variance.study import Study, kept, set_up
from linreg_core import IntVector, Matrix

N_PICKS = 15
# Picks of many rows differ little and cost much, so the picks of one size share this many.
ROWS_FOR_PICKS = 30_000
ROUND_SIZES = [
    digits * 10**power // 10 for power in range(9) for digits in (10, 15, 20, 30, 50, 70)
]
LEAST_ROWS, USUAL_ROWS = 5, 15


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
    X, y = study.powers.split.X_train, study.powers.split.y_train
    sizes = [*(size for size in ROUND_SIZES if LEAST_ROWS <= size < 0.9 * len(y)), len(y)]
    orders = [picked(len(y), len(y), pick, study.seed) for pick in range(N_PICKS)]
    train, validation, weights = [], [], []
    for size in sizes:
        picks = [order[:size] for order in orders[: n_picks(size, len(y))]]
        fits = [fit_and_score(study.powers, X[rows], y[rows]) for rows in picks]
        train.append(np.median([fit.train for fit in fits], axis=0))
        validation.append(np.median([fit.validation for fit in fits], axis=0))
        weights.append(fits[0].weights)
        progress.report(len(weights) / len(sizes), f"Fitting {size:,} rows")
    return Learning(sizes, np.array(train), np.array(validation), orders[0], np.array(weights))
