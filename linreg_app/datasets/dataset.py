"""What every source of data becomes: a target and its features, with no gaps."""

from dataclasses import dataclass, field
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Variable:
    """One column, before any encoding. A category holds positions in `levels` as its values."""

    name: str
    values: NDArray[np.float64]
    unit: str = ""
    levels: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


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

    @property
    def n_rows(self) -> int:
        return len(self.target.values)
