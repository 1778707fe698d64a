"""A dataset as the arrays that the core fits: split first, then encoded from the training rows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets.dataset import LARGEST_VALUE, Dataset
from linreg_core import (
    IntVector,
    Matrix,
    Split,
    Vector,
    one_hot,
    polynomial,
    seasonal,
    split_rows,
)

MOST_DEGREE = 15
SEASON_NAMES = ("yearly sine", "yearly cosine", "half-yearly sine", "half-yearly cosine")


@dataclass(frozen=True)
class Holdout:
    """Which rows validate: "none", the last fifth in "time", or a fifth at "random"."""

    kind: str = "none"
    seed: int = 1


@dataclass(frozen=True)
class Column:
    """One column of X. A category's column stands for one level, against the reference level."""

    name: str
    unit: str = ""
    reference: str = ""

    @property
    def label(self) -> str:
        detail = f"against {self.reference}" if self.reference else self.unit
        return f"{self.name} ({detail})" if detail else self.name


@dataclass(frozen=True)
class Powers:
    """One feature x as the columns u, the seasons, u², u³, …, where u is x mapped to [-1, 1]."""

    low: float
    high: float
    degree: int
    n_seasons: int

    def apply(self, x: Vector) -> Matrix:
        powers = polynomial((2 * x - self.low - self.high) / (self.high - self.low), self.degree)
        return np.hstack([powers[:, :1], seasonal(x, self.n_seasons // 2), powers[:, 1:]])

    def columns(self, name: str) -> tuple[Column, ...]:
        higher = (f"u^{power}" for power in range(2, self.degree + 1))
        first = Column("u", f"{name} mapped to -1…1")
        return (first, *map(Column, (*SEASON_NAMES[: self.n_seasons], *higher)))


@dataclass(frozen=True, eq=False)
class Problem:
    """Training and validation arrays, and what each row and column of them stands for."""

    dataset: Dataset
    holdout: Holdout
    split: Split
    columns: tuple[Column, ...]
    train_rows: IntVector
    val_rows: IntVector
    # For each feature, the levels that the training rows hold, reference first; () for a number.
    levels: tuple[tuple[int, ...], ...]
    # Problems of one dataset with the same key hold the same numbers.
    key: Hashable
    powers: Powers | None = None

    @property
    def has_line(self) -> bool:
        """Whether the model can be drawn against a single feature."""
        return len(self.columns) == 1 and self.powers is None

    def encode(self, values: Sequence[Vector]) -> Matrix:
        """X for new rows, from the values of each of the dataset's features."""
        X = _encode(values, self.levels)
        return (self.powers.apply(X[:, 0]) if self.powers else X)[:, : len(self.columns)]

    def first(self, count: int, fresh: bool = False) -> "Problem":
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
    train, val = _rows(dataset, holdout)
    levels = tuple(
        tuple(np.unique(feature.values[train]).astype(int).tolist()) if feature.levels else ()
        for feature in dataset.features
    )
    columns: list[Column] = []
    for feature, present in zip(dataset.features, levels, strict=True):
        names = [feature.levels[level] for level in present]
        columns += [Column(f"{feature.name}: {name}", reference=names[0]) for name in names[1:]]
        if len(present) < 2:
            columns.append(Column(feature.name, feature.unit))

    X_train, X_val = (
        _encode([feature.values[rows] for feature in dataset.features], levels)
        for rows in (train, val)
    )
    y, truth = dataset.target.values, dataset.true_weights
    split = Split(X_train, y[train], X_val, y[val])
    if truth is not None:
        split = replace(split, true_weights=truth[1:], true_bias=float(truth[0]))
    return Problem(dataset, holdout, split, tuple(columns), train, val, levels, key=holdout)


def with_powers(problem: Problem, seasons: bool) -> Problem:
    """More columns for a problem that has one: as many powers as its training rows can fix."""
    split = problem.split
    x = split.X_train[:, 0]
    n_distinct = len(np.unique(x))
    if n_distinct < 3:
        return problem
    n_seasons = len(SEASON_NAMES) if seasons and n_distinct > 2 + len(SEASON_NAMES) else 0
    degree = min(MOST_DEGREE, n_distinct - 1 - n_seasons)
    low, high = float(x.min()), float(x.max())
    # The powers of a validation row far outside the training range could overflow.
    furthest = np.abs(2 * split.X_val - low - high).max(initial=2 * (high - low)) / (high - low)
    degree = min(degree, int(np.log(LARGEST_VALUE) / np.log(furthest)))
    if degree < 2:
        return problem
    powers = Powers(low, high, degree, n_seasons)
    return replace(
        problem,
        split=Split(powers.apply(x), split.y_train, powers.apply(split.X_val[:, 0]), split.y_val),
        columns=powers.columns(problem.columns[0].name),
        key=(problem.key, powers),
        powers=powers,
    )


def _rows(dataset: Dataset, holdout: Holdout) -> tuple[IntVector, IntVector]:
    rows = np.arange(dataset.n_rows)
    if holdout.kind == "none" or dataset.n_rows < 3:
        return rows, rows[:0]
    if dataset.recipe:
        return rows[: dataset.recipe.rows], rows[dataset.recipe.rows :]
    if holdout.kind == "random":
        return split_rows(dataset.n_rows, seed=holdout.seed)
    if dataset.time is not None:
        rows = np.argsort(dataset.time, kind="stable")
    earlier, later = split_rows(dataset.n_rows)
    return rows[earlier], rows[later]


def _encode(values: Sequence[Vector], levels: Sequence[tuple[int, ...]]) -> Matrix:
    return np.column_stack(
        [
            one_hot(column, present) if len(present) > 1 else column
            for column, present in zip(values, levels, strict=True)
        ]
    )
