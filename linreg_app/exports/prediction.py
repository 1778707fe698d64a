"""What a model predicts for values that the user types."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linreg_app.datasets.dataset import Variable
from linreg_app.datasets.problem import Problem
from linreg_app.link import BIAS
from linreg_app.notation import as_python, number, rounded
from linreg_app.results import cached
from linreg_app.results.model import Model


@dataclass(frozen=True)
class Question:
    """One feature to give a value for. `levels` are those that the training rows hold."""

    feature: Variable
    levels: dict[str, int]
    low: float
    high: float
    usual: str

    def read(self, text: str) -> float:
        if self.levels:
            return self.levels[text]
        try:
            return BIAS.parse(as_python(text))
        except ValueError as error:
            raise ValueError(f"{self.feature.name} must be {error}.") from None


@dataclass(frozen=True)
class Prediction:
    """`outside` has a phrase for each value that is beyond the training rows."""

    value: float
    outside: list[str]


@cached.cached
def questions(problem: Problem) -> list[Question]:
    """For the features that the model uses. Each opens on its median, or its commonest level."""
    asked, n_columns = [], 0
    for feature, present in zip(problem.dataset.features, problem.levels, strict=True):
        if n_columns >= len(problem.columns):
            break
        n_columns += max(1, len(present) - 1)
        # Points that were moved by hand are in the split, and not in the dataset.
        is_movable = problem.has_line and not present
        values = problem.split.X_train[:, 0] if is_movable else feature.values[problem.train_rows]
        low, high = float(values.min()), float(values.max())
        if present:
            usual = feature.levels[np.bincount(values.astype(int)).argmax()]
        else:
            digits = 3 + int(math.log10(max(abs(low) / (high - low or math.inf), 1)))
            median = float(np.quantile(values, 0.5, method="lower"))
            usual = BIAS.format(min(max(rounded(median, digits), low), high))
        levels = {feature.levels[level]: level for level in present}
        asked.append(Question(feature, levels, low, high, usual))
    return asked


def predict(model: Model, typed: Mapping[int, str]) -> Prediction:
    """`typed` is by position among the questions. Raises ValueError for text that is no value."""
    values, outside = np.zeros((len(model.problem.dataset.features), 1)), []
    for at, question in enumerate(questions(model.problem)):
        values[at] = value = question.read(typed.get(at, question.usual))
        if not question.low <= value <= question.high:
            digits = max(4, len(question.usual))
            low, high = number(question.low, digits), number(question.high, digits)
            outside.append(f"{question.feature.name} runs from {low} to {high}")
    with np.errstate(all="ignore"):
        X = model.problem.encode(list(values))
        (value,) = model.predict(X)
    if not math.isfinite(value):
        raise ValueError("These values are so far from the data that the prediction overflows.")
    return Prediction(float(value), outside)
