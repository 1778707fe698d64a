"""What every view starts from: the test rows put aside, one feature, and its powers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from linreg_app import link
from linreg_app.datasets import cached
from linreg_app.datasets.curve import CurveSpec, curved_truth
from linreg_app.datasets.own_split import own_split
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.terms import Term, evaluate
from linreg_app.lessons.overfitting import DEGREE
from linreg_app.lessons.variance import SEALED
from linreg_app.settings import Settings
from linreg_app.stage.chart import sample
from linreg_core import IntVector, Matrix, Split, Vector, split_rows

# With fewer, a test set would leave too little to fit and validate.
LEAST_ROWS_TO_SEAL = 10
# A feature with fewer different values than this makes a poor curve.
PLENTY_OF_VALUES = 10


@dataclass(frozen=True)
class Truth:
    """y = function(x) + normal noise, whose standard deviation is `noise`."""

    function: Callable[[Vector], Vector]
    noise: float


@dataclass(frozen=True, eq=False)
class Study:
    """`line` has the chosen feature and `powers` its powers. Neither holds a test row."""

    settings: Settings
    line: Problem
    powers: Problem
    column: int
    test_rows: IntVector
    # Whether the data has test rows, sealed or not.
    can_seal: bool

    @property
    def degrees(self) -> range:
        return range(1, len(self.powers.columns) + 1)

    @property
    def degree(self) -> int:
        return min(self.settings.get(DEGREE, 1), self.degrees[-1])

    @property
    def feature(self) -> Term:
        return self.line.columns[0]

    @property
    def seed(self) -> int:
        """For all that the views pick at random."""
        return (self.line.dataset.synthetic or self.line.holdout).seed

    @property
    def in_time(self) -> bool:
        return self.line.holdout.kind == "time" and self.line.dataset.time is not None

    @property
    def truth(self) -> Truth | None:
        """Known only for synthetic data of one feature."""
        spec, weights = self.line.dataset.synthetic, self.line.dataset.true_weights
        if isinstance(spec, CurveSpec):
            return Truth(curved_truth, spec.noise)
        if spec and weights is not None and len(weights) == 2:
            return Truth(lambda x: weights[0] + weights[1] * x, spec.noise)
        return None

    def curve(self, weights: Matrix, x: Vector) -> Matrix:
        """`weights` is (…, 1 + degree), bias first."""
        X = evaluate(self.powers.columns[: weights.shape[-1] - 1], {self.feature: x})
        y: Matrix = weights[..., :1] + weights[..., 1:] @ X.T
        return y


def kept[T](compute: Callable[[Study], T]) -> Callable[[Study], T]:
    """For work that depends on a study's rows and feature, and on none of its other settings."""

    def lookup(study: Study) -> T:
        dataset = study.powers.dataset
        return dataset.results.get((compute, dataset.key, study.powers.key), lambda: compute(study))

    return lookup


def set_up(settings: Settings, plain: Problem) -> Study:
    test, is_sealed = _parts(plain)[2], settings.get(SEALED, True)
    number = settings.get(link.FEATURE, 0)
    column = number - 1 if 1 <= number <= len(plain.columns) else _likeliest_column(plain)
    line = _line(plain, is_sealed, column)
    powers = cached.with_powers(line, False)
    return Study(settings, line, powers, column, test if is_sealed else test[:0], len(test) > 0)


def obstacle(line: Problem) -> str:
    """Why no curve can be fitted to these rows and validated, or ""."""
    if len(line.train_rows) < 3 or len(line.val_rows) == 0:
        return "This lesson needs at least three rows that train, and one more that validates."
    if cached.exact(line).constant:
        name = line.columns[0].name
        return f"{name} is the same in all the training rows, so no curve can be fitted along it."
    return ""


@cached.cached
def _parts(plain: Problem) -> tuple[IntVector, IntVector, IntVector]:
    """The training, validation and test rows."""
    dataset, train, held_out = plain.dataset, plain.train_rows, plain.val_rows
    marked = own_split(dataset) if plain.holdout.kind == "column" else None
    if marked and len(marked.validation):
        return marked.train, marked.validation, marked.test
    if dataset.synthetic:
        return train, held_out[: len(held_out) // 2], held_out[len(held_out) // 2 :]
    if dataset.n_rows < LEAST_ROWS_TO_SEAL and not marked:
        return train, held_out, held_out[:0]
    # The rows that other lessons hold out are the test set, and the rest are split again.
    seed = None if plain.holdout.kind == "time" else plain.holdout.seed
    fitted, validating = split_rows(len(train), seed=seed)
    return train[fitted], train[validating], held_out


@cached.cached
def _line(plain: Problem, is_sealed: bool, column: int) -> Problem:
    train, val, test = _parts(plain)
    if not is_sealed:
        train = plain.train_rows
        val = np.r_[plain.val_rows, np.setdiff1d(test, plain.val_rows)]
    y, term = plain.dataset.target.values, plain.columns[column]
    X_train, X_val = replace(plain, train_rows=train, val_rows=val).values([term])
    split, key = Split(X_train, y[train], X_val, y[val]), (plain.key, "line", is_sealed, column)
    return replace(plain, split=split, columns=(term,), train_rows=train, val_rows=val, key=key)


@cached.cached
def _likeliest_column(plain: Problem) -> int:
    """Of those with plenty of values, the one that the target follows most in training."""
    train = _parts(plain)[0]
    rows = train[sample(len(train))]
    X, _ = replace(plain, train_rows=rows, val_rows=rows[:0]).values(plain.columns)
    y = plain.dataset.target.values[rows]
    n_values = 1 + np.count_nonzero(np.diff(np.sort(X, axis=0), axis=0), axis=0)
    centred = X - X.mean(axis=0)
    size = np.linalg.norm(centred, axis=0)
    following = np.abs((y - y.mean()) @ centred) / np.where(size > 0, size, 1)
    return int(np.lexsort((following, np.minimum(n_values, PLENTY_OF_VALUES)))[-1])
