"""Cross-validation of the degree, on the training and validation rows together."""

from dataclasses import dataclass

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.variance import CV, FOLD
from linreg_app.lessons.variance.errors import without_rounding
from linreg_app.lessons.variance.study import Study
from linreg_core import (
    IntVector,
    Matrix,
    Vector,
    cross_validate_by_count,
    folds,
    least_squares_by_count,
    leave_one_out_by_count,
)


@dataclass(frozen=True)
class Scheme:
    """With no `seed` the rows keep their order. Going `forward`, only earlier rows are fitted."""

    n_folds: int
    n_rows: int
    seed: int | None
    forward: bool

    @property
    def leaves_one_out(self) -> bool:
        return self.n_folds == self.n_rows


@dataclass(frozen=True)
class Validated:
    """By degree. `chosen` is the simplest within one standard error of the `best`."""

    errors: Vector
    standard_errors: Vector
    best: int
    chosen: int

    @property
    def limit(self) -> float:
        return float(self.errors[self.best - 1] + self.standard_errors[self.best - 1])


@dataclass(frozen=True)
class HeldOut:
    """One fold, as places in the scheme's order, and the fit of each degree without it."""

    train: IntVector
    validation: IntVector
    weights: Matrix


def scheme_for(study: Study) -> Scheme:
    n_rows, wanted = (
        len(study.line.train_rows) + len(study.line.val_rows),
        study.settings.get(CV, "5"),
    )
    seed = None if study.in_time else study.seed
    if wanted == "loo":
        return Scheme(n_rows, n_rows, seed, forward=False)
    # Forwards, the first stretch is only ever fitted, and a line needs two rows.
    most = max(2, n_rows // 2 - 1) if study.in_time else n_rows
    return Scheme(min(int(wanted), most), n_rows, seed, study.in_time)


def open_fold(study: Study, scheme: Scheme) -> int:
    return min(study.settings.get(FOLD, 1), scheme.n_folds)


def in_order(problem: Problem, seed: int | None) -> tuple[Matrix, Vector]:
    """The rows as the strip shows them. Each fold is a run of these."""
    split = problem.split
    X, y = np.vstack([split.X_train, split.X_val]), np.r_[split.y_train, split.y_val]
    rows = slice(None) if seed is None else np.random.default_rng(seed).permutation(len(y))
    return X[rows], y[rows]


points_in_order = cached.cached(in_order)


@cached.cached
def validated(powers: Problem, scheme: Scheme) -> Validated:
    X, y = in_order(powers, scheme.seed)
    if scheme.leaves_one_out:
        result = leave_one_out_by_count(X, y)
    else:
        result = cross_validate_by_count(X, y, scheme.n_folds, scheme.forward)
    errors = without_rounding(powers, result.losses)
    if errors.all():
        return Validated(errors, result.standard_errors, result.best, result.simplest)
    perfect = int(errors.argmin()) + 1
    return Validated(errors, np.where(errors, result.standard_errors, 0), perfect, perfect)


@cached.cached
def held_out(powers: Problem, scheme: Scheme, number: int) -> HeldOut:
    X, y = in_order(powers, scheme.seed)
    if scheme.leaves_one_out:
        train, validation = np.delete(np.arange(len(y)), number - 1), np.array([number - 1])
    else:
        fold = folds(len(y), scheme.n_folds, scheme.forward)[number - 1]
        train, validation = fold.train, fold.validation
    return HeldOut(train, validation, least_squares_by_count(X[train], y[train]))
