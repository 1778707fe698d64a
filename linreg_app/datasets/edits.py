"""Points that the student has moved, added or removed."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets.cached import cached
from linreg_app.datasets.dataset import RowLabels, Variable, is_workable
from linreg_app.datasets.problem import Problem, pose_rows
from linreg_app.link import ALL_ROWS, EDITS, MOST_EDITS
from linreg_app.settings import Changes, Settings

# A new x and y, or () for a point that is removed, by row. Added points follow the last row.
type Edits = dict[int, tuple[float, ...]]
MOST_ADDED = 1000


@dataclass(frozen=True)
class Points:
    """A problem of one column before and after the edits."""

    original: Problem
    problem: Problem
    edits: Edits

    def move(self, row: int, x: float, y: float) -> Changes:
        return self._with(self.edits | {row: (x, y)})

    @property
    def next_row(self) -> int:
        return max([self.original.dataset.n_rows - 1, *self.edits]) + 1

    def remove(self, row: int) -> Changes:
        if len(self.problem.train_rows) <= 2:
            raise ValueError("A line needs two points, so this one stays.")
        edits = self.edits | {row: ()}
        if row >= self.original.dataset.n_rows:
            del edits[row]
        return self._with(edits)

    def _with(self, edits: Edits) -> Changes:
        if len(edits) > MOST_EDITS:
            raise ValueError(f"Up to {MOST_EDITS} points can be changed. Reset them to go on.")
        return written(edits, all_rows=len(self.original.val_rows) > 0)


def written(edits: Edits, all_rows: bool) -> Changes:
    listed = tuple((row + 1, *place) for row, place in edits.items())
    return {EDITS: listed or None, ALL_ROWS: (all_rows and bool(listed)) or None}


def read_edits(settings: Settings, problem: Problem) -> Edits:
    """A link counts the training points from 1, unless it says that it counts all rows."""
    n_rows = problem.dataset.n_rows
    counted = range(n_rows) if settings.get(ALL_ROWS) else problem.train_rows

    def row(at: int) -> int:
        return int(counted[at]) if at < len(counted) else n_rows + at - len(counted)

    return {
        row(int(number) - 1): tuple(place)
        for number, *place in settings.get(EDITS, ())
        if 1 <= number <= len(counted) + MOST_ADDED
        if len(place) in (0, 2) and all(map(is_workable, place))
    }


def edit_points(settings: Settings, problem: Problem) -> Points:
    edits = read_edits(settings, problem) if problem.has_line else {}
    return _edited(problem, *edits.items()) if edits else Points(problem, problem, {})


@cached
def _edited(problem: Problem, *listed: tuple[int, tuple[float, ...]]) -> Points:
    """It copies the rows, and the memory budget knows only of what is cached."""
    edits = dict(listed)
    dataset, split, (column,) = problem.dataset, problem.split, problem.columns
    places = np.full((max(dataset.n_rows, 1 + max(edits)), 2), np.nan)
    places[problem.train_rows] = np.column_stack([split.X_train, split.y_train])
    places[problem.val_rows] = np.column_stack([split.X_val, split.y_val])
    for row, place in edits.items():
        places[row] = place or np.nan
    is_kept = ~np.isnan(places[:, 0])
    train = np.r_[problem.train_rows, dataset.n_rows : len(places)]
    train, val = train[is_kept[train]], problem.val_rows[is_kept[problem.val_rows]]
    if len(train) == 0:
        return Points(problem, problem, {})

    edited = replace(
        dataset,
        target=replace(dataset.target, values=places[:, 1]),
        features=(Variable(column.name, places[:, 0], column.detail),),
        terms=(),
        labels=_with_added(dataset.row_labels, len(places)),
        spare=(),
        uncertainty=None,
        shaping=None,
        key=repr((dataset.key, problem.key, edits)),
    )
    return Points(problem, pose_rows(edited, problem.holdout, train, val), edits)


def _with_added(labels: RowLabels, n_rows: int) -> RowLabels:
    if n_rows == len(labels.values):
        return labels
    texts = labels.texts(np.arange(len(labels.values)))
    return RowLabels(labels.heading, np.array(texts + ["added"] * (n_rows - len(texts)), object))
