"""The bikeshare model over time, its weights, and its errors."""

from dataclasses import replace

import numpy as np

from linreg_app.figures import data
from linreg_app.figures.chart import (
    BLUE,
    GREY,
    RED,
    Axis,
    Chart,
    Mark,
    legend_only,
    line,
    packed,
    points,
)
from linreg_app.notation import number
from linreg_app.results.bikeshare import Days
from linreg_app.results.model import Model
from linreg_core import Vector


def over_time(days: Days) -> Chart:
    half_years = np.arange("2011-01", "2013-01", 6, dtype="datetime64[M]")
    ticks = {
        "tickvals": half_years.astype("datetime64[D]").astype(int).tolist(),
        "ticktext": [f"{month:%b %Y}" for month in half_years.tolist()],
    }
    x = replace(Axis.around("day", days.time, margin=0.02), options=ticks)
    # The predictions are a mark on fixed axes, so a change of features redraws none of the points.
    y = Axis.around("casual riders", days.actual, -0.25 * days.actual.max())
    traces = [
        legend_only(line("Predicted", [], [], RED, width=1)),
        points("Actual", days.time, days.actual, BLUE, size=4),
    ]
    if days.validation_starts is not None:
        starts = [days.validation_starts] * 2
        traces.append(line("Validation starts", starts, [y.low, y.high], GREY, "dash", 2))
    summary = "Actual and predicted casual riders on each day of 2011 and 2012."
    traces = [trace | {"hoverinfo": "y+name"} for trace in traces]
    predictions = Mark("line", days.time, days.predicted, RED, width=0.8)
    return Chart("Day by day", summary, x, y, traces, marks=(predictions,))


def actual(days: Days) -> Chart:
    """The riders with no model, for a class to predict from."""
    chart = over_time(days)
    traces = [trace for trace in chart.traces if trace["name"] != "Predicted"]
    return replace(chart, summary="Casual riders on each day.", traces=traces, marks=())


def weights(model: Model, values: Vector, title: str, axis_title: str) -> Chart:
    """Upright bars, because 18 names do not fit one above another."""
    names = [column.name.removeprefix("month: ") for column in model.problem.columns]
    short = [
        name[:3] if column.reference else name
        for name, column in zip(names, model.problem.columns, strict=True)
    ]
    at = list(range(len(names)))
    ticks = {"tickvals": at, "ticktext": short, "tickangle": -90, "showgrid": False}
    bars = {"type": "bar", "x": at, "y": packed(values), "marker": {"color": BLUE}, "name": ""}
    largest = int(np.abs(values).argmax())
    return Chart(
        title,
        f"{title}. The largest is that of {names[largest]}, {number(values[largest])}.",
        Axis("", -0.6, len(names) - 0.4, options=ticks | {"zeroline": False}),
        Axis.around(axis_title, values, 0),
        [bars | {"showlegend": False}],
    )


def residuals(model: Model) -> Chart:
    split = model.problem.split
    train, val = model.predict(split.X_train), model.predict(split.X_val)
    errors = split.y_train - train, split.y_val - val
    x = Axis.around("predicted casual riders", train, val, 0)
    y = Axis.around("actual − predicted", *errors, [-1, 1])
    return Chart(
        "Residuals",
        f"Residuals against predictions, from {number(y.low)} to {number(y.high)} riders.",
        x,
        y,
        [
            *data.row_traces((train, errors[0]), (val, errors[1])),
            line("Zero riders", [0, 0], [y.low, y.high], GREY, "dash", 2),
        ],
    )
