"""The pieces that exported scripts are made of.

No text of the user's enters the code: a script reads the columns' names from its data.
"""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from linreg_core import Matrix, Vector

# A function whose source is copied into a script. It is written to be read, and tests hold its
# results equal to those of the solver behind the page.
type Tool = Callable[..., object]


@dataclass(frozen=True)
class Step:
    about: str
    code: str


def lines(*parts: str) -> str:
    return "\n".join(part.strip("\n") for part in parts if part)


def array(name: str, values: Iterable[float]) -> str:
    numbers = ", ".join(repr(float(value)) for value in values)
    if len(numbers) > 70:
        wrapped = textwrap.fill(numbers, 96, break_on_hyphens=False)
        numbers = f"\n{textwrap.indent(wrapped, '    ')}\n"
    return f"{name} = np.array([{numbers}])"


def mean_and_spread(X: Matrix) -> tuple[Vector, Vector]:
    """Each column's mean and standard deviation. A column that does not vary gets a spread of 1."""
    offsets = X - X[0]  # Large, close values such as timestamps keep their digits this way.
    mean, spread = X[0] + offsets.mean(axis=0), offsets.std(axis=0)
    return mean, np.where(spread > np.spacing(np.abs(mean)), spread, 1.0)


def scores(weights: Vector, X: Matrix, y: Vector) -> tuple[float, float, float]:
    """The loss (the mean squared error), the RMSE and R². The bias is weights[0]."""
    loss = np.mean((y - weights[0] - X @ weights[1:]) ** 2)
    return loss, np.sqrt(loss), 1 - loss / np.var(y) if np.ptp(y) else np.nan
