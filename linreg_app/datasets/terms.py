"""The columns of X. Each term can work out its values, name itself and write itself as code."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np

from linreg_app.datasets.transforms import Transform
from linreg_core import Matrix, Vector

# For each category, the names of the levels that the training rows hold, by their codes.
type Levels = Mapping[Feature, Mapping[int, str]]


class Term(ABC):
    """A function of other terms, its `parts`. A `Feature` has none: its values are the data."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def parts(self) -> tuple[Term, ...]: ...

    @abstractmethod
    def compute(self, *parts: Vector) -> Vector:
        """Its values, from those of its parts."""

    @abstractmethod
    def code(self, *parts: str) -> str:
        """The same as a numpy expression, from the names of its parts' variables."""

    @property
    def detail(self) -> str:
        """Its unit, or whatever else is needed to read its weight."""
        return ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.detail})" if self.detail else self.name

    @property
    def inputs(self) -> tuple[Term, ...]:
        """The columns of an exported data file that it is made from."""
        return distinct([part.inputs for part in self.parts])

    @property
    def features(self) -> tuple[Feature, ...]:
        return distinct([part.features for part in self.parts])

    def encoded(self, levels: Levels) -> tuple[Term, ...]:
        """The columns that stand for it, of which a category needs several."""
        return (self,)


@dataclass(frozen=True)
class Feature(Term):
    """The dataset's feature at this position."""

    position: int
    title: str
    unit: str = ""

    @property
    def name(self) -> str:
        return self.title

    @property
    def detail(self) -> str:
        return self.unit

    @property
    def parts(self) -> tuple[Term, ...]:
        return ()

    @property
    def inputs(self) -> tuple[Term, ...]:
        return (self,)

    @property
    def features(self) -> tuple[Feature, ...]:
        return (self,)

    def compute(self, *parts: Vector) -> Vector:
        raise LookupError(f"No values were given for {self.name}.")

    def code(self, *parts: str) -> str:
        raise LookupError(f"A script reads {self.name} from its data.")

    def encoded(self, levels: Levels) -> tuple[Term, ...]:
        present = list(levels.get(self, {}).items())
        return tuple(Level(self, *level, present[0][1]) for level in present[1:]) or (self,)


@dataclass(frozen=True)
class Level(Term):
    """1 where a category is at this level, and otherwise 0. The reference level has no column."""

    category: Feature
    number: int
    level: str
    reference: str

    @property
    def name(self) -> str:
        return f"{self.category.name}: {self.level}"

    @property
    def detail(self) -> str:
        return f"against {self.reference}"

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.category,)

    @property
    def inputs(self) -> tuple[Term, ...]:
        return (self,)

    def compute(self, *parts: Vector) -> Vector:
        return np.equal(parts[0], self.number).astype(float)

    def code(self, *parts: str) -> str:
        return f"1.0 * ({parts[0]} == {self.number})"


@dataclass(frozen=True)
class Mapped(Term):
    """u: x with its training range mapped to -1…1, where high powers stay well behaved."""

    x: Term
    low: float
    high: float

    @property
    def name(self) -> str:
        return "u"

    @property
    def detail(self) -> str:
        return f"{self.x.name} mapped to -1…1"

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.x,)

    def compute(self, *parts: Vector) -> Vector:
        return (2 * parts[0] - self.low - self.high) / (self.high - self.low)

    def code(self, *parts: str) -> str:
        low, high = (f"({end!r})" if end < 0 else repr(end) for end in (self.low, self.high))
        return f"(2 * {parts[0]} - {low} - {high}) / ({high} - {low})"


@dataclass(frozen=True)
class Power(Term):
    base: Term
    exponent: int

    @property
    def name(self) -> str:
        return f"{self.base.name}^{self.exponent}"

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.base,)

    def compute(self, *parts: Vector) -> Vector:
        # Multiplying is several times as quick as numpy's ** on negative numbers.
        return reduce(np.multiply, parts * self.exponent)

    def code(self, *parts: str) -> str:
        return f"{parts[0]} ** {self.exponent}"


@dataclass(frozen=True)
class Transformed(Term):
    base: Term
    transform: Transform

    @property
    def name(self) -> str:
        return self.transform.name(self.base.name)

    @property
    def detail(self) -> str:
        return self.transform.unit(self.base.name, self.base.detail)

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.base,)

    def compute(self, *parts: Vector) -> Vector:
        return self.transform.apply(parts[0])

    def code(self, *parts: str) -> str:
        return self.transform.code.format(parts[0])


@dataclass(frozen=True)
class Wave(Term):
    """A sine or cosine that goes round once or twice a year."""

    years: Term
    turns: int
    is_sine: bool

    @property
    def name(self) -> str:
        return f"{'half-' * (self.turns == 2)}yearly {'sine' if self.is_sine else 'cosine'}"

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.years,)

    def compute(self, *parts: Vector) -> Vector:
        angle = 2 * self.turns * np.pi * (parts[0] % 1)
        wave: Vector = np.sin(angle) if self.is_sine else np.cos(angle)
        return wave

    def code(self, *parts: str) -> str:
        return f"np.{'sin' if self.is_sine else 'cos'}({2 * self.turns} * np.pi * ({parts[0]} % 1))"


@dataclass(frozen=True)
class Product(Term):
    """An interaction: it lets the weight of one term depend on the other."""

    left: Term
    right: Term

    @property
    def name(self) -> str:
        return f"{self.left.name} × {self.right.name}"

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.left, self.right)

    def compute(self, *parts: Vector) -> Vector:
        return parts[0] * parts[1]

    def code(self, *parts: str) -> str:
        return " * ".join(parts)

    def encoded(self, levels: Levels) -> tuple[Term, ...]:
        pairs = product(self.left.encoded(levels), self.right.encoded(levels))
        return tuple(Product(*pair) for pair in pairs)


def distinct[T: Term](groups: Sequence[Sequence[T]]) -> tuple[T, ...]:
    """The terms of all the groups, each once, in the order in which they first occur."""
    return tuple(dict.fromkeys(term for group in groups for term in group))


def evaluate(terms: Sequence[Term], given: Mapping[Term, Vector]) -> Matrix:
    """A column for each term, from the values of their features or of any terms on the way."""
    known = dict(given)

    def values(term: Term) -> Vector:
        if term in known:
            return known[term]
        for part in term.parts:
            known[part] = values(part)
        return term.compute(*(known[part] for part in term.parts))

    X = np.empty((len(next(iter(known.values()))), len(terms)))
    for at, term in enumerate(terms):
        X[:, at] = values(term)
    return X
