"""The bikeshare model, and its predictions day by day."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_app import link
from linreg_app.datasets import cached
from linreg_app.datasets.formula import Factor
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.shaping import shaped, shaping_of
from linreg_app.lessons.bikeshare import OFFERED, USE
from linreg_app.lessons.model.results import Result
from linreg_app.settings import Settings
from linreg_core import Vector

PHRASES = {
    "weather": "for each step from clear to mist to rain",
    "working day": "on a working day than on a day off",
    "year": "in 2012 than in 2011",
    "temperature": "for each degree warmer",
    "humidity": "for each point of humidity",
    "wind": "for each unit of wind speed",
    "holiday": "on a holiday than on other days",
    "registered": "for each registered rider",
    "total": "for each rider of any kind",
}
# With both in the model, the day that has neither is a weekend.
AGAINST_WEEKENDS = {
    "working day": "on a working day than at a weekend",
    "holiday": "on a holiday than at a weekend",
}


@dataclass(frozen=True)
class Days:
    """In riders, whatever the model's target. Times are days since 1970."""

    time: Vector
    actual: Vector
    # NaN where the model's value stands for no number of riders.
    predicted: Vector
    validation_starts: float

    @property
    def n_negative(self) -> int:
        return int(np.count_nonzero(self.predicted < 0))


class Riders(Result):
    @cached_property
    def days(self) -> Days:
        model, problem, time = self.model, self.problem, self.problem.dataset.time
        if time is None:
            raise ValueError(f"{problem.dataset.name} is not a time series.")
        predicted = np.empty(len(time))
        predicted[problem.train_rows] = model.predict(problem.split.X_train)
        predicted[problem.val_rows] = model.predict(problem.split.X_val)
        starts = float(time[problem.val_rows].min(initial=time.max()))
        return Days(time, self.shaping.measured.values, self.as_measured(predicted), starts)


def riders(settings: Settings, problem: Problem) -> Riders:
    """A link may name its features in `use`, which `terms` overrules."""
    formula, used = link.read_formula(settings), settings.get(USE)
    if used and not formula.terms:
        terms = tuple((Factor(at + 1),) for at, name in enumerate(OFFERED) if name in used)
        dataset = shaped(shaping_of(problem.dataset).source, replace(formula, terms=terms))
        problem = cached.pose(dataset, problem.holdout)
    has_both = AGAINST_WEEKENDS.keys() <= {column.name for column in problem.columns}
    phrases = PHRASES | AGAINST_WEEKENDS if has_both else PHRASES
    return Riders(settings, problem, phrases)
