"""The values that a student types, and what the model predicts for them."""

import math
import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.dataset import Variable, is_workable
from linreg_app.datasets.problem import Problem, levels_in
from linreg_app.datasets.shaping import shaping_of
from linreg_app.datasets.terms import Feature, distinct, evaluate
from linreg_app.datasets.transforms import TRANSFORMS
from linreg_app.lessons.model import AT
from linreg_app.link import ANY_NUMBER
from linreg_app.notation import as_python, number, rounded
from linreg_app.settings import Settings
from linreg_core import Vector


@dataclass(frozen=True)
class Input:
    """A feature to give a value for. `levels`, `low` and `high` are those of the training rows."""

    column: int
    feature: Feature
    variable: Variable
    levels: dict[int, str]
    low: float
    high: float
    usual: float

    @property
    def label(self) -> str:
        if self.variable.first_year is not None:
            return f"{self.variable.label}, or a date"
        return self.variable.name if self.variable.clock else self.variable.label

    def allows(self, value: float) -> bool:
        return value in self.levels if self.levels else is_workable(value)

    def write(self, value: float) -> str:
        if self.levels:
            return self.levels[int(value)]
        if clock := self.variable.clock:
            try:
                moment = clock.start + value * clock.step
            except OverflowError:
                return number(value)
            return moment.date().isoformat() if moment.time() == time() else moment.isoformat(" ")
        return ANY_NUMBER.format(value)

    def brief(self, value: float) -> str:
        digits = max(4, len(self.write(self.usual)))
        return self.write(value) if self.variable.clock else number(value, digits)

    def read(self, text: str) -> float:
        """Raises ValueError for text that is no value."""
        allowed = "one of its levels"
        try:
            if self.levels:
                return list(self.levels)[list(self.levels.values()).index(text)]
            if clock := self.variable.clock:
                allowed = f"a date, written like {self.write(self.usual)}"
                moment = datetime.fromisoformat(text.strip()).replace(tzinfo=clock.start.tzinfo)
                return (moment - clock.start) / clock.step
            allowed = ""
            if (first_year := self.variable.first_year) is not None:
                allowed = "a number, or a date written like 2030-06-15"
                if re.fullmatch(r"\d{4}-\d\d(-\d\d)?", text := text.strip()):
                    return round(_in_years(text) - first_year, 4)
            if self.allows(value := ANY_NUMBER.parse(as_python(text))):
                return value
            raise ValueError("nearer to the data")
        except ValueError as error:
            raise ValueError(f"{self.variable.name} must be {allowed or error}.") from None


def _in_years(text: str) -> float:
    """The middle of that day, or for a month of its 15th."""
    day = date.fromisoformat(f"{text}-15"[:10])
    start, end = date(day.year, 1, 1), date(day.year, 12, 31)
    return day.year + ((day - start).days + 0.5) / ((end - start).days + 1)


@dataclass(frozen=True)
class NewRow:
    """`x` has a value for each column of X, unless there is a `refusal`."""

    values: list[tuple[Input, float]]
    x: Vector
    refusal: str

    @property
    def outside(self) -> list[Input]:
        return [each for each, value in self.values if not each.low <= value <= each.high]


@cached.cached
def inputs(problem: Problem) -> list[Input]:
    """Each opens on its median, or its commonest level."""
    dataset, found = problem.dataset, []
    numbers, present = shaping_of(dataset).formula.columns, levels_in(dataset, problem.train_rows)
    for feature in distinct([column.features for column in problem.columns]):
        variable = dataset.variables[feature]
        values = variable.values[problem.train_rows]
        low, high = float(values.min()), float(values.max())
        if variable.levels:
            usual = float(np.bincount(values.astype(int)).argmax())
        else:
            usual = float(np.quantile(values, 0.5, method="lower"))
            digits = 3 + int(math.log10(max(abs(low) / (high - low or math.inf), 1)))
            usual = usual if variable.clock else min(max(rounded(usual, digits), low), high)
        # A cached result should not hold the values again.
        about = replace(variable, values=values[:0].copy(), levels=())
        levels = dict(present.get(feature, {}))
        found.append(Input(numbers[feature.position], feature, about, levels, low, high, usual))
    return found


def new_row(settings: Settings, problem: Problem) -> NewRow:
    typed = {pair[0]: pair[1] for pair in settings.get(AT, ())}
    values = [
        (each, value if each.allows(value := typed.get(each.column, math.nan)) else each.usual)
        for each in inputs(problem)
    ]
    by_column = {each.column: (each, np.array([value])) for each, value in values}
    for column, name in shaping_of(problem.dataset).formula.factors:
        if (transform := TRANSFORMS.get(name)) and column in by_column:
            each, given = by_column[column]
            if not transform.takes(given).all():
                refusal = f"{each.variable.name} is {transform.refuses}, so it has no "
                return NewRow(values, np.empty(0), f"{refusal}{transform.label}.")
    x = evaluate(problem.columns, {each.feature: value for each, value in by_column.values()})[0]
    if not all(abs(value) < 1e100 for value in x):
        return NewRow(values, np.empty(0), "These values are too far from the data to work with.")
    return NewRow(values, x, "")
