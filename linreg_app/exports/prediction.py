"""What a model predicts for values that the user types."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem, levels_in
from linreg_app.datasets.terms import Feature, Term, distinct, evaluate
from linreg_app.link import ANY_NUMBER
from linreg_app.methods.method import Model
from linreg_app.notation import as_python, number, rounded
from linreg_core import Vector


@dataclass(frozen=True)
class Question:
    """One feature to give a value for. `levels` are those that the training rows hold."""

    feature: Feature
    levels: dict[str, int]
    low: float
    high: float
    usual: str

    def read(self, text: str) -> float:
        if self.levels:
            return self.levels[text]
        try:
            return ANY_NUMBER.parse(as_python(text))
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
    asked, present = [], levels_in(problem.dataset, problem.train_rows)
    for feature in distinct([column.features for column in problem.columns]):
        values, names = (
            problem.dataset.variables[feature].values[problem.train_rows],
            present.get(feature, {}),
        )
        low, high = float(values.min()), float(values.max())
        if names:
            usual = names[int(np.bincount(values.astype(int)).argmax())]
        else:
            digits = 3 + int(math.log10(max(abs(low) / (high - low or math.inf), 1)))
            median = float(np.quantile(values, 0.5, method="lower"))
            usual = ANY_NUMBER.format(min(max(rounded(median, digits), low), high))
        levels = {name: code for code, name in names.items()}
        asked.append(Question(feature, levels, low, high, usual))
    return asked


def predict(model: Model, typed: Mapping[int, str]) -> Prediction:
    """`typed` is by position among the questions. Raises ValueError for text that is no value."""
    values: dict[Term, Vector] = {}
    outside = []
    for at, question in enumerate(questions(model.problem)):
        value = question.read(typed.get(at, question.usual))
        values[question.feature] = np.array([value])
        if not question.low <= value <= question.high:
            digits = max(4, len(question.usual))
            low, high = number(question.low, digits), number(question.high, digits)
            outside.append(f"{question.feature.name} runs from {low} to {high}")
    with np.errstate(all="ignore"):
        X = evaluate(model.problem.columns, values)
        (value,) = model.predict(X)
    if not math.isfinite(value):
        raise ValueError("These values are so far from the data that the prediction overflows.")
    return Prediction(float(value), outside)
