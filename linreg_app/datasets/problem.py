"""A dataset as the arrays that the core fits: split first, then encoded from the training rows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets.dataset import LARGEST_VALUE, Dataset
from linreg_app.datasets.own_split import own_split, without_split_column
from linreg_app.datasets.terms import Levels, Mapped, Power, Term, Wave, distinct, evaluate
from linreg_core import IntVector, Matrix, Split, Vector, split_rows

MOST_DEGREE = 15


@dataclass(frozen=True)
class Holdout:
    """Which rows validate: "none", the last fifth in "time", a fifth at "random", by "column"."""

    kind: str = "none"
    seed: int = 1


@dataclass(frozen=True, eq=False)
class Problem:
    """Training and validation arrays, and what each row and column of them stands for."""

    dataset: Dataset
    holdout: Holdout
    split: Split
    columns: tuple[Term, ...]
    train_rows: IntVector
    val_rows: IntVector
    # Problems of one dataset with the same key hold the same numbers.
    key: Hashable

    @property
    def has_line(self) -> bool:
        """Whether the model can be drawn against a single feature."""
        return len(self.columns) == 1

    @property
    def inputs(self) -> tuple[Term, ...]:
        """What the columns are made from: the data's own numbers, and its categories' levels."""
        return distinct([column.inputs for column in self.columns])

    @property
    def measured_target(self) -> tuple[str, Vector, Vector]:
        """Its label, training rows and validation rows, before the student's transform."""
        shaping = self.dataset.shaping
        if shaping is None or not shaping.formula.transform:
            return self.dataset.target.label, self.split.y_train, self.split.y_val
        values = shaping.measured.values
        return shaping.measured.label, values[self.train_rows], values[self.val_rows]

    def values(self, terms: Sequence[Term]) -> tuple[Matrix, Matrix]:
        """Of any terms, for the training rows and for the validation rows."""
        return _values(self.dataset, terms, self.train_rows, self.val_rows)

    def with_columns(self, columns: Sequence[Term]) -> Problem:
        X_train, X_val = self.values(columns)
        split = Split(X_train, self.split.y_train, X_val, self.split.y_val)
        return replace(self, split=split, columns=tuple(columns), key=(self.key, repr(columns)))

    def first(self, count: int, fresh: bool = False) -> Problem:
        """The first `count` columns. A `fresh` problem's target owes nothing to the others."""
        if count >= len(self.columns):
            return self
        X_train, X_val = self.split.X_train, self.split.X_val
        y_train, y_val, truth = self.split.y_train, self.split.y_val, self.split.true_weights
        if fresh and truth is not None:
            y_train = y_train - X_train[:, count:] @ truth[count:]
            y_val = y_val - X_val[:, count:] @ truth[count:]
        split = Split(
            X_train[:, :count],
            y_train,
            X_val[:, :count],
            y_val,
            None if truth is None else truth[:count],
            self.split.true_bias,
        )
        key = (self.key, count, fresh)
        return replace(self, split=split, columns=self.columns[:count], key=key)


def pose(dataset: Dataset, holdout: Holdout) -> Problem:
    return pose_rows(dataset, holdout, *_rows(dataset, holdout))


def pose_rows(dataset: Dataset, holdout: Holdout, train: IntVector, val: IntVector) -> Problem:
    levels = levels_in(dataset, train)
    terms = dataset.terms or tuple(dataset.variables)
    if holdout.kind == "column":
        terms = without_split_column(dataset, terms)
    columns = tuple(column for term in terms for column in term.encoded(levels))
    X_train, X_val = _values(dataset, columns, train, val)
    y, truth = dataset.target.values, dataset.true_weights
    split = Split(X_train, y[train], X_val, y[val])
    if truth is not None:
        split = replace(split, true_weights=truth[1:], true_bias=float(truth[0]))
    return Problem(dataset, holdout, split, columns, train, val, key=holdout)


def levels_in(dataset: Dataset, rows: IntVector) -> Levels:
    return {
        feature: {
            int(code): variable.levels[int(code)] for code in np.unique(variable.values[rows])
        }
        for feature, variable in dataset.variables.items()
        if variable.levels
    }


def with_powers(problem: Problem, seasons: bool) -> Problem:
    """One column as u, any seasons, then u², u³, …: as many powers as the training rows can fix."""
    (x,), split = problem.columns, problem.split
    n_distinct = len(np.unique(split.X_train))
    if n_distinct < 3:
        return problem
    waves = [Wave(x, turns, is_sine) for turns in (1, 2) for is_sine in (True, False)]
    waves = waves if seasons and n_distinct > 2 + len(waves) else []
    degree = min(MOST_DEGREE, n_distinct - 1 - len(waves))
    u = Mapped(x, float(split.X_train.min()), float(split.X_train.max()))
    # The powers of a validation row far outside the training range could overflow.
    furthest = np.abs(u.compute(split.X_val[:, 0])).max(initial=2)
    degree = min(degree, int(np.log(LARGEST_VALUE) / np.log(furthest)))
    if degree < 2:
        return problem
    return problem.with_columns([u, *waves, *(Power(u, power) for power in range(2, degree + 1))])


def _rows(dataset: Dataset, holdout: Holdout) -> tuple[IntVector, IntVector]:
    rows = np.arange(dataset.n_rows)
    if holdout.kind == "none" or dataset.n_rows < 3:
        return rows, rows[:0]
    if shaping := dataset.shaping:
        # Leaving a row out moves no other row between training and validation.
        place = np.full(shaping.source.n_rows, -1)
        place[shaping.rows] = rows
        train, val = (place[part][place[part] >= 0] for part in _rows(shaping.source, holdout))
        return (train, val) if len(train) > 1 else (rows, rows[:0])
    if holdout.kind == "column" and (marked := own_split(dataset)):
        return marked.train, marked.held_out
    if dataset.synthetic:
        return rows[: dataset.synthetic.rows], rows[dataset.synthetic.rows :]
    if holdout.kind == "random":
        return split_rows(dataset.n_rows, seed=holdout.seed)
    if dataset.time is not None:
        rows = np.argsort(dataset.time, kind="stable")
    earlier, later = split_rows(dataset.n_rows)
    return rows[earlier], rows[later]


def _values(
    dataset: Dataset, terms: Sequence[Term], train: IntVector, val: IntVector
) -> tuple[Matrix, Matrix]:
    X_train, X_val = (
        evaluate(terms, {feature: each.values[rows] for feature, each in dataset.variables.items()})
        for rows in (train, val)
    )
    return X_train, X_val
