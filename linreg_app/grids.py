"""Results as small tables of text."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from linreg_app.datasets.problem import Problem
from linreg_app.notation import number, score
from linreg_app.results import cached
from linreg_app.results.bikeshare import Days
from linreg_app.results.descent import Run
from linreg_app.results.model import Model, r2_or_nan
from linreg_app.results.peer import Comparison
from linreg_app.stage import Grid
from linreg_core import Vector, loss, rmse

MOST_WEIGHTS = 300
RIDER_PHRASES = {
    "weather": "Each step from clear to mist to rain",
    "working day": "A working day, against a day off",
    "year": "2012, against 2011",
    "temperature": "Each degree warmer",
    "humidity": "Each point of humidity",
    "wind": "Each unit of wind speed",
    "holiday": "A holiday, against other days",
    "registered": "Each registered rider",
    "total": "Each rider of any kind",
}


def scores(models: Mapping[str, Model]) -> Grid:
    """Loss, RMSE and R² of each named model, for training beside validation."""
    split = next(iter(models.values())).problem.split
    parts = {"Training": (split.X_train, split.y_train), "Validation": (split.X_val, split.y_val)}
    predictions = {
        name: [(y, model.predict(X)) for X, y in parts.values() if len(y)]
        for name, model in models.items()
    }
    measures = (("loss", loss, number), ("RMSE", rmse, number), ("R²", r2_or_nan, score))
    rows = [
        [f"{name} {measure}", *(show(compute(*pair)) for pair in pairs)]
        for measure, compute, show in measures
        for name, pairs in predictions.items()
    ]
    return Grid("Scores", ["", *(parts if len(split.y_val) else ["All rows"])], rows, narrow=True)


def weights(problem: Problem, title: str, columns: Mapping[str, Vector], digits: int = 0) -> Grid:
    """Each of `columns` is a set of weights, bias first."""
    digits = digits or cached.extent(problem).digits
    names = ["bias", *(column.label for column in problem.columns[:MOST_WEIGHTS])]
    if len(problem.columns) > MOST_WEIGHTS:
        title += f" (the first {MOST_WEIGHTS}; Take it away has them all)"
    rows = [
        [name, *(number(values[at], digits) for values in columns.values())]
        for at, name in enumerate(names)
    ]
    return Grid(title, ["", *columns], rows)


def descent_weights(run: Run) -> Grid:
    problem, kind = run.model.problem, run.model.scaling
    exact = cached.scaling(problem, kind).to_original(run.goal)
    columns = {"Untrained": run.original[0], "Descent": run.original[-1], "Exact": exact}
    if kind != "raw":
        columns |= {f"Descent, {kind}": run.trace.weights[-1], f"Exact, {kind}": run.goal}
    return weights(problem, "Weights, in the data's own units unless marked", columns)


def lasso_weights(model: Model, exact: Vector) -> Grid:
    """The features that the Lasso keeps come first."""
    columns = {"Lasso": model.weights, "Least squares": exact}
    table = weights(model.problem, "Weights, in the data's own units", columns)
    bias, *rows = table.rows
    return replace(table, rows=[bias, *sorted(rows, key=lambda row: row[1] == "0")])


def comparison(compared: Comparison) -> Grid:
    columns = {"Ours": compared.ours.weights, "scikit-learn": compared.theirs.weights}
    title = f"Our weights beside those of scikit-learn's {compared.call}"
    return weights(compared.ours.problem, title, columns, digits=8)


def rider_weights(model: Model) -> list[Grid]:
    """The months apart from the rest, so that both fit on one screen."""
    months, others, phrases = [], [], RIDER_PHRASES
    if {"working day", "holiday"} <= {column.name for column in model.problem.columns}:
        # With both, the day that has neither is a weekend.
        phrases = phrases | {
            "working day": "A working day, against a weekend",
            "holiday": "A holiday, against a weekend",
        }
    for column, weight in zip(model.problem.columns, model.weights[1:], strict=True):
        effect = f"{number(abs(round(weight, 6)), 3)} {'fewer' if weight < -1e-6 else 'more'}"
        if column.reference:
            months.append([column.name.removeprefix("month: "), effect])
        else:
            others.append([phrases[column.name], effect])
    half = (len(months) + 1) // 2
    grids = [
        Grid("With all else equal", ["", "Riders a day"], others),
        Grid("Against January", ["", "Riders"], months[:half], narrow=True),
        Grid("Against January", ["", "Riders"], months[half:], narrow=True),
    ]
    return [grid for grid in grids if grid.rows]


def worst_days(days: Days) -> Grid:
    worst = np.argsort(-np.abs(days.actual - days.predicted))[:7]
    dates = days.time[worst].astype("datetime64[D]").tolist()
    rows = [
        [f"{date:%a} {date.day} {date:%b %Y}", f"{actual:,.0f}", number(round(predicted))]
        for date, actual, predicted in zip(
            dates, days.actual[worst], days.predicted[worst], strict=True
        )
    ]
    return Grid("The largest misses", ["Day", "Actual", "Predicted"], rows, narrow=True)
