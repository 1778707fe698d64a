"""What a student asks to have fitted. It knows columns and rows only by number, from 1."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from linreg_app.datasets.transforms import TRANSFORMS

# Among the names, this number stands for the target.
TARGET_NUMBER = 0
FACTOR = re.compile(rf"({'|'.join(TRANSFORMS)}|)([1-9][0-9]{{0,3}})")


class Factor(NamedTuple):
    """A column, as it is or through a transform. A link writes it `3` or `log3`."""

    column: int
    transform: str = ""

    def __str__(self) -> str:
        return f"{self.transform}{self.column}"

    @classmethod
    def parse(cls, text: str) -> Factor:
        if not (found := FACTOR.fullmatch(text)):
            raise ValueError("a column's number, after any transform")
        return cls(int(found[2]), found[1])


# One factor, or the product of two.
type Factors = tuple[Factor, ...]


@dataclass(frozen=True)
class Formula:
    """With no `terms`, the model is each feature as it stands."""

    terms: tuple[Factors, ...] = ()
    # Of the target.
    transform: str = ""
    # The column that holds the target's uncertainties, or 0.
    uncertainty: int = 0
    # A category and one of its levels, if only the rows of that level are wanted.
    only: tuple[int, ...] = ()
    omitted: tuple[int, ...] = ()
    # A column's number, new name and new unit.
    names: tuple[tuple[int, str, str], ...] = ()

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def columns(self) -> list[int]:
        return sorted({factor.column for factor in self.factors})
