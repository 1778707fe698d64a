"""A fit with everything that its views say about it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from linreg_app.datasets.dataset import Shaping
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.shaping import shaping_of
from linreg_app.datasets.terms import Level
from linreg_app.datasets.transforms import TRANSFORMS
from linreg_app.lessons.model import ORIGIN, chances, checks
from linreg_app.lessons.model.prediction import NewRow, new_row
from linreg_app.methods.method import Model
from linreg_app.methods.with_errors import WithErrors, inference, stated_errors
from linreg_app.settings import Settings
from linreg_core import Inference, IntVector, Matrix, Vector

MOST_WORST_ROWS = 3


@dataclass(frozen=True)
class Estimate:
    """A weight, or the bias if `column` is None. What the data cannot give is NaN."""

    column: int | None
    name: str
    value: float
    error: float
    low: float
    high: float
    t: float
    p: float
    is_determined: bool


@dataclass(frozen=True)
class Intervals:
    """Predictions (k,), and the 95% intervals (2, k) of their means and of new rows."""

    predicted: Vector
    of_mean: Matrix
    of_new_row: Matrix


@dataclass(frozen=True)
class Result:
    settings: Settings
    problem: Problem
    # By a feature's name, a case study's own words for one step of it.
    phrases: Mapping[str, str] = field(default_factory=dict)

    @property
    def through_origin(self) -> bool:
        return self.settings.get(ORIGIN, False)

    @cached_property
    def fit(self) -> Inference:
        return inference(self.problem, self.through_origin)

    @cached_property
    def model(self) -> Model:
        is_weighted, row = self.fit.has_stated_errors, partial(new_row, self.settings, self.problem)
        method = WithErrors(self.through_origin, is_weighted, lambda: row().x.tolist())
        return method.fit(self.problem)

    @cached_property
    def shaping(self) -> Shaping:
        return shaping_of(self.problem.dataset)

    @cached_property
    def new_row(self) -> NewRow:
        return new_row(self.settings, self.problem)

    @property
    def findings(self) -> list[checks.Symptom]:
        return checks.findings(self.problem, self.through_origin)

    @property
    def doubt(self) -> checks.Symptom | None:
        """The reason not to trust the errors, if there is one."""
        return next((each for each in self.findings if each.kind in checks.SPOIL_THE_ERRORS), None)

    @property
    def has_errors(self) -> bool:
        return self.fit.has_stated_errors or not self.fit.is_perfect

    @property
    def critical_t(self) -> float:
        return chances.critical_t(self.fit) if self.has_errors else math.nan

    @cached_property
    def estimates(self) -> list[Estimate]:
        fit, first = self.fit, int(self.through_origin)
        named = [(None, "bias"), *enumerate(column.name for column in self.problem.columns)]
        errors = fit.standard_errors * (1 if self.has_errors else math.nan)
        reach, p = self.critical_t * errors, chances.beyond_t(fit.t, chances.t_df(fit))
        numbers = [fit.estimates, errors, fit.estimates - reach, fit.estimates + reach, fit.t, p]
        return [
            Estimate(column, name, value, error, low, high, t, chance, bool(is_determined))
            for (column, name), (value, error, low, high, t, chance), is_determined in zip(
                named[first:], np.transpose(numbers).tolist(), fit.determined, strict=True
            )
        ]

    @property
    def weights(self) -> list[Estimate]:
        return [each for each in self.estimates if each.column is not None]

    @cached_property
    def in_reading_order(self) -> list[Estimate]:
        """A category's many levels come last, where they push no other weight out of view."""
        columns = self.problem.columns
        return sorted(
            self.estimates,
            key=lambda each: (
                each.column is not None
                and any(isinstance(part, Level) for part in columns[each.column].inputs)
            ),
        )

    def intervals(self, X: Matrix) -> Intervals:
        """A new row is taken to have the median of any stated uncertainties."""
        sigma, predicted = stated_errors(self.problem), self.model.predict(X)
        of_new_row = self.fit.prediction_error(X, None if sigma is None else np.median(sigma))
        sides = self.critical_t * np.array([[-1], [1]])
        return Intervals(
            predicted, predicted + sides * self.fit.mean_error(X), predicted + sides * of_new_row
        )

    def as_measured(self, values: Vector) -> Vector:
        """Values of the model's target in the units of the data's, or NaN where there is none."""
        name = self.shaping.formula.transform
        if not name:
            return values
        if not self.shaping.can_be_undone:
            return values * math.nan
        with np.errstate(all="ignore"):
            measured = TRANSFORMS[name].inverse(values)
        return np.where(np.isfinite(measured), measured, math.nan)

    @cached_property
    def worst_rows(self) -> IntVector:
        """Among the training rows: any that a finding blames, then those of most influence."""
        blamed = [f.at for f in self.findings if f.kind in checks.BLAME_A_ROW]
        influence = checks.influence(self.fit)
        count = min(MOST_WORST_ROWS, len(influence))
        rows = np.argpartition(-influence, count - 1)[:count]
        rows = rows[np.argsort(-influence[rows], kind="stable")]
        return np.array([*dict.fromkeys([*blamed, *rows.tolist()])][:count])

    def row_name(self, row: int) -> str:
        """Of a training row."""
        return self.problem.dataset.row_labels.names(self.problem.train_rows[[row]])[0]
