"""What every way of fitting states about itself, and the model that it gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from linreg_app.datasets.problem import Problem
from linreg_app.methods.steps import Step, Tool
from linreg_core import Matrix, Vector, loss, r2_score


@dataclass(frozen=True)
class Peer:
    """A class of sklearn.linear_model, and the arguments to make it with."""

    name: str
    arguments: Mapping[str, Any]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(f'{k}={v!r}' for k, v in self.arguments.items())})"


@dataclass(frozen=True)
class Sheet:
    """A CSV file that only this method has. Its rows come in blocks, when they are asked for."""

    label: str
    file_name: str
    header: Sequence[str]
    blocks: Callable[[], Iterable[Matrix]]
    # The method's steps read it, so it comes with the script.
    for_script: bool = False


class Method(ABC):
    """A frozen dataclass of the method's own settings, so that it can be a key of the cache."""

    @property
    @abstractmethod
    def label(self) -> str:
        """Its name in a report."""

    @abstractmethod
    def weights(self, problem: Problem, scaling: str) -> Vector:
        """Fitted to the scaled features, and given bias first in the data's own units."""

    @abstractmethod
    def objective(self, model: Model) -> tuple[str, float]:
        """What it minimises, by name, and its value for any model."""

    @abstractmethod
    def peer(self) -> Peer:
        """The estimator that minimises the same."""

    @abstractmethod
    def tools(self, problem: Problem) -> list[Tool]:
        """The functions that an exported script copies, which may use only numpy and each other."""

    @abstractmethod
    def steps(self, model: Model) -> list[Step]:
        """The script's way from the scaled `X` and `y` to `weights`, bias first."""

    def details(self) -> dict[str, str]:
        """Those of its settings that no slider shows, for a report."""
        return {}

    def sheets(self, model: Model) -> list[Sheet]:
        return []

    def shortfall(self, model: Model) -> str:
        """Why its weights do not minimise its objective, if it can stop short of that."""
        return ""

    def fit(self, problem: Problem, scaling: str = "raw") -> Model:
        return Model(problem, self, self.weights(problem, scaling), scaling)


class Solver(Method):
    """A method that is one call in a script, and can be scored against the number of features."""

    @abstractmethod
    def call(self, problem: Problem) -> str:
        """The expression in `X`, `y` and its tools that gives the weights."""

    @abstractmethod
    def penalty(self) -> dict[str, Any]:
        """The keywords that make `Sweep.scores` and `score_bands` use this method."""

    def steps(self, model: Model) -> list[Step]:
        return [Step(f"The fit. Method: {self.label}.", f"weights = {self.call(model.problem)}")]


@dataclass(frozen=True, eq=False)
class Model:
    """`method` saw the features after `scaling`. `weights`, bias first, are in original units."""

    problem: Problem
    method: Method
    weights: Vector
    scaling: str = "raw"

    def predict(self, X: Matrix) -> Vector:
        predictions: Vector = self.weights[0] + X @ self.weights[1:]
        return predictions

    @cached_property
    def training_loss(self) -> float:
        return loss(self.problem.split.y_train, self.predict(self.problem.split.X_train))

    @cached_property
    def training_r2(self) -> float:
        return r2_or_nan(self.problem.split.y_train, self.predict(self.problem.split.X_train))

    @cached_property
    def validation_r2(self) -> float:
        return r2_or_nan(self.problem.split.y_val, self.predict(self.problem.split.X_val))


def r2_or_nan(y: Vector, y_hat: Vector) -> float:
    """R² is undefined for a target that does not vary, which a page says and does not fail on."""
    try:
        return r2_score(y, y_hat)
    except ValueError:
        return float("nan")
