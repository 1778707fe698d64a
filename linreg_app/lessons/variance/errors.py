"""The fit of each degree, and its mean squared error on training, validation and test rows."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.variance.study import Study
from linreg_core import Matrix, Vector, least_squares_by_count
from linreg_core.numerics.qr import RFactor, r_factor


@dataclass(frozen=True)
class Errors:
    """Entry k is for degree k + 1. `weights` is (degrees, 1 + degrees), padded with zeros."""

    weights: Matrix
    train: Vector
    validation: Vector

    @property
    def best(self) -> int:
        return int(self.validation.argmin()) + 1

    def fit(self, degree: int) -> Vector:
        return self.weights[degree - 1, : degree + 1]


@dataclass(frozen=True)
class Tested:
    x: Vector
    y: Vector
    error: float


@cached.cached
def by_degree(powers: Problem) -> Errors:
    return fit_and_score(powers, powers.split.X_train, powers.split.y_train)


def fit_and_score(powers: Problem, X: Matrix, y: Vector) -> Errors:
    """Fitted to these rows, and validated on the problem's."""
    weights = least_squares_by_count(X, y)
    train, validation = (
        without_rounding(powers, rows.loss(weights[:, 0], weights[:, 1:]))
        for rows in (r_factor(X, y), _validation_rows(powers))
    )
    return Errors(weights, train, validation)


@cached.cached
def _validation_rows(powers: Problem) -> RFactor:
    """A few rows that give any fit the same loss, which spares the learning curve reading all."""
    return r_factor(powers.split.X_val, powers.split.y_val)


def without_rounding(powers: Problem, squares: Vector | float) -> Vector:
    """A perfect fit has an error of 0, and not one that rounding could rank above another."""
    return np.where(np.less(squares, _rounding(powers) ** 2), 0.0, squares)


@cached.cached
def _rounding(powers: Problem) -> float:
    y = powers.split.y_train
    return float(1e-8 * np.ptp(y) + 1e-13 * np.abs(y).max())


def on_test_rows(study: Study) -> Tested:
    """The only place that reads a test row."""
    rows, weights = study.test_rows, by_degree(study.powers).fit(study.degree)
    X, _ = replace(study.line, train_rows=rows, val_rows=rows[:0]).values([study.feature])
    x, y = X[:, 0], study.line.dataset.target.values[rows]
    # Nothing has kept the degree low enough for a test row far outside the training range.
    with np.errstate(all="ignore"):
        error = np.nan_to_num(np.mean((y - study.curve(weights, x)) ** 2), nan=np.inf)
    return Tested(x, y, float(without_rounding(study.powers, error)))
