"""The bikeshare model's predictions, day by day."""

from dataclasses import dataclass

import numpy as np

from linreg_app.methods.method import Model
from linreg_core import Vector


@dataclass(frozen=True)
class Days:
    """Times are days since 1970."""

    model: Model
    time: Vector
    actual: Vector
    predicted: Vector
    validation_starts: float

    @property
    def n_negative(self) -> int:
        return int(np.count_nonzero(self.predicted < 0))


def days(model: Model) -> Days:
    problem, dataset = model.problem, model.problem.dataset
    if dataset.time is None:
        raise ValueError(f"{dataset.name} is not a time series.")
    predicted = np.empty(dataset.n_rows)
    predicted[problem.train_rows] = model.predict(problem.split.X_train)
    predicted[problem.val_rows] = model.predict(problem.split.X_val)
    starts = float(dataset.time[problem.val_rows[0]])
    return Days(model, dataset.time, dataset.target.values, predicted, starts)
