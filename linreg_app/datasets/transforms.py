"""The closed list of functions that a column can be put through."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linreg_core import Vector


@dataclass(frozen=True)
class Transform:
    """`written` is a pattern for a name, and the two codes for numpy expressions."""

    label: str
    written: str
    code: str
    apply: Callable[[Vector], Vector]
    derivative: Callable[[Vector], Vector]
    # For a column with no negative values. What none of them could give comes back as NaN.
    inverse: Callable[[Vector], Vector]
    inverse_code: str
    # The values that it cannot take, in words.
    refuses: str = ""

    def __repr__(self) -> str:
        return self.label

    def takes(self, values: Vector) -> NDArray[np.bool_]:
        with np.errstate(all="ignore"):
            return np.isfinite(self.apply(values))

    def name(self, name: str) -> str:
        return self.written.format(name if re.fullmatch(r"[\w.]+", name) else f"({name})")

    def unit(self, name: str, unit: str) -> str:
        """A logarithm has no unit, but its zero depends on the one that was used."""
        return unit and (f"{name} in {unit}" if self is LOG else self.name(unit))


def _unless_negative(values: Vector) -> Vector:
    return np.where(values < 0, np.nan, values)


LOG = Transform(
    "log", "ln {}", "np.log({})", np.log, np.reciprocal, np.exp, "np.exp({0})", "zero or less"
)
# By their names in a link.
TRANSFORMS = {
    "log": LOG,
    "sqrt": Transform(
        "square root",
        "√{}",
        "np.sqrt({})",
        np.sqrt,
        lambda x: 0.5 / np.sqrt(x),
        lambda x: _unless_negative(x) ** 2,
        "np.where({0} < 0, np.nan, {0}) ** 2",
        "negative",
    ),
    "square": Transform(
        "square", "{}²", "{} ** 2", np.square, lambda x: 2 * x, np.sqrt, "np.sqrt({0})"
    ),
    "inverse": Transform(
        "reciprocal",
        "1/{}",
        "1 / {}",
        np.reciprocal,
        lambda x: -1 / x**2,
        lambda x: 1 / _unless_negative(x),
        "1 / np.where({0} < 0, np.nan, {0})",
        "zero",
    ),
}
