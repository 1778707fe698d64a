"""The target against one feature, with far-out values marked, so that a wrong reading is seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linreg_app.datasets.dataset import Dataset, Variable
from linreg_core import Vector

# Tukey's outer fences stand this many interquartile ranges beyond the quartiles.
FENCE = 3
# With fewer, the quartiles are themselves pulled about by one wrong value.
FEWEST_ROWS = 5


def distance_out(variable: Variable) -> Vector:
    """How many interquartile ranges each value lies beyond the quartiles. 0 for a category."""
    values = variable.values
    if variable.levels or len(values) < FEWEST_ROWS or values.min() == values.max():
        return np.zeros(len(values))
    low, high = np.quantile(values, [0.25, 0.75])
    if low == high:
        # Most values are the same, as in a 0/1 column. The distinct ones still give a scale.
        low, *_, high = sorted([low, *np.quantile(np.unique(values), [0.25, 0.75])])
    distances: Vector = np.maximum(low - values, values - high).clip(min=0) / (high - low)
    return distances


@dataclass(frozen=True)
class FirstLook:
    """`far_out` holds each column's far-out rows, the farthest first, by the column's name."""

    far_out: dict[str, NDArray[np.intp]]
    # The feature to plot first: the one with the farthest value, or else the best predictor.
    feature: str


def first_look(dataset: Dataset) -> FirstLook:
    far_out, merits = {}, {}
    for variable in dataset.target, *dataset.features:
        distances = distance_out(variable)
        rows = np.flatnonzero(distances > FENCE)
        far_out[variable.name] = rows[np.argsort(-distances[rows], kind="stable")]
        if variable is not dataset.target:
            with np.errstate(all="ignore"):
                correlation = np.nan_to_num(_correlation(variable.values, dataset.target.values))
            merits[variable.name] = distances[rows].max(initial=0), not variable.levels, correlation
    return FirstLook(far_out, max(merits, key=merits.__getitem__))


def _correlation(x: Vector, y: Vector) -> float:
    return float(abs(np.mean((x - x.mean()) / x.std() * (y - y.mean()) / y.std())))
