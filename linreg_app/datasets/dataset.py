"""What every source of data becomes: a target and its features, with no gaps."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from linreg_app.datasets.formula import Formula
from linreg_app.datasets.terms import Feature, Term
from linreg_app.memory import MEGABYTE, SHARED, ResultCache, size_of
from linreg_core import IntVector, Vector

# Within this range the lessons' squares and products all fit in a float.
SMALLEST_VALUE, LARGEST_VALUE = 1e-45, 1e45


def is_workable(value: float) -> bool:
    return value == 0 or SMALLEST_VALUE <= abs(value) <= LARGEST_VALUE


@dataclass(frozen=True)
class Clock:
    """How a column of dates became numbers: each counts the `step`s since `start`."""

    start: datetime
    step: timedelta


@dataclass(frozen=True, eq=False)
class RowLabels:
    """What tells the rows apart: a date, a name or the line in the file, for each of them."""

    heading: str
    values: NDArray[Any]

    def texts(self, rows: IntVector) -> list[str]:
        values = self.values[rows]
        if values.dtype.kind != "M":
            return list(map(str, values.tolist()))
        has_clock = bool((values != values.astype("datetime64[D]")).any())
        if np.datetime_data(values.dtype)[0] not in "YM":
            values = values.astype("datetime64[s]" if has_clock else "datetime64[D]")
        return [text.replace("T", " ") for text in np.datetime_as_string(values).tolist()]

    def names(self, rows: IntVector) -> list[str]:
        """For a sentence, in which a bare number would not say what it counts."""
        before = f"{self.heading} " if self.values.dtype.kind in "iu" else ""
        return [before + text for text in self.texts(rows)]


@dataclass(frozen=True, eq=False)
class Variable:
    """One column, before any encoding. A category holds positions in `levels` as its values."""

    name: str
    values: NDArray[np.float64]
    unit: str = ""
    levels: tuple[str, ...] = ()
    clock: Clock | None = None
    # If it counts calendar years, the one at whose start it is 0.
    first_year: int | None = None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def width(self) -> int:
        """The number of columns that it is encoded as."""
        return max(1, len(self.levels) - 1)


@dataclass(frozen=True)
class SyntheticSpec:
    """How synthetic data is drawn: `rows` for training, and as many again for validation."""

    rows: int = 100
    features: int = 1
    noise: float = 0.2
    # A typical draw: near the median of many, on every page that opens with it.
    seed: int = 7
    sparse: bool = False

    @property
    def n_useful(self) -> int:
        return max(1, min(10, self.features // 2)) if self.sparse else self.features


@dataclass(frozen=True, eq=False)
class Shaping:
    """How a dataset came from its `source`. All rows are counted as they are there."""

    source: Dataset
    formula: Formula
    rows: IntVector
    # The target before any transform.
    measured: Variable
    left_out: dict[str, IntVector] = field(default_factory=dict)
    # Why the formula that was asked for could not be used.
    refusal: str = ""

    @property
    def can_be_undone(self) -> bool:
        """With negative targets, a square or a reciprocal does not tell which side it came from."""
        return bool(self.measured.values.min() >= 0)


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that a lesson fits. Datasets with the same `key` hold the same numbers."""

    name: str
    target: Variable
    features: tuple[Variable, ...]
    # When each row was observed, in any increasing unit. A time series is split by it.
    time: NDArray[np.float64] | None = None
    credit: str = ""
    # A private dataset, and all that is computed from it, stays in one browser session.
    private: bool = True
    key: str = field(default_factory=lambda: uuid4().hex)
    # The only feature counts years, and the target has a yearly cycle.
    seasonal: bool = False
    synthetic: SyntheticSpec | None = None
    # Bias first. Only synthetic data has a known truth.
    true_weights: NDArray[np.float64] | None = None
    # What the model is made of. With none, it is each feature as it stands.
    terms: tuple[Term, ...] = ()
    labels: RowLabels | None = None
    # The source's other columns, for the same rows. These alone may have gaps, which are NaN.
    spare: tuple[Variable, ...] = ()
    # The stated standard deviation of each value of the target.
    uncertainty: Vector | None = None
    shaping: Shaping | None = None
    # The lines of a file's other data rows, by the reason that they are not here.
    left_out: dict[str, IntVector] = field(default_factory=dict)
    # The same numbers under the file's own headings. The two keep their results in one place.
    as_read: Dataset | None = None

    @property
    def row_labels(self) -> RowLabels:
        """Rows with nothing else to go by are counted from 1."""
        return self.labels or RowLabels("row", np.arange(1, self.n_rows + 1))

    @cached_property
    def variables(self) -> dict[Feature, Variable]:
        """Each feature under the term that stands for it."""
        return {Feature(at, each.name, each.unit): each for at, each in enumerate(self.features)}

    @property
    def n_rows(self) -> int:
        return len(self.target.values)

    @cached_property
    def n_columns(self) -> int:
        """After encoding. A single feature grows to about 20 through powers and seasons."""
        encoded = sum(
            math.prod(self.variables[feature].width for feature in term.features)
            for term in self.terms or self.variables
        )
        return 20 if encoded == 1 else encoded

    @property
    def is_large(self) -> bool:
        return self.n_rows * self.n_columns > 500_000 or self.n_columns > 300

    @cached_property
    def results(self) -> ResultCache:
        """Where its fits are kept. Large data has its own place, or it would evict all else."""
        if self.as_read:
            return self.as_read.results
        if self.private or self.is_large:
            encoded_bytes = 8 * self.n_rows * (self.n_columns + 3)
            # A result that refers to its dataset is counted with all that this holds.
            other_bytes = 2 * size_of((self.spare, self.shaping)) + 128 * self.n_columns**2
            return ResultCache(4 * MEGABYTE + 4 * encoded_bytes + other_bytes)
        return SHARED
