"""The bikeshare model over time."""

from dataclasses import replace

import numpy as np

from linreg_app.lessons.bikeshare.results import Days
from linreg_app.stage.chart import (
    BLUE,
    GREY,
    RED,
    Axis,
    Chart,
    Mark,
    legend_only,
    line,
    points,
)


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
        line("Validation starts", [days.validation_starts] * 2, [y.low, y.high], GREY, "dash", 2),
    ]
    summary = "Actual and predicted casual riders on each day of 2011 and 2012."
    traces = [trace | {"hoverinfo": "y+name"} for trace in traces]
    is_known = ~np.isnan(days.predicted)
    predictions = Mark("line", days.time[is_known], days.predicted[is_known], RED, width=0.8)
    return Chart("Day by day", summary, x, y, traces, marks=(predictions,))


def actual(days: Days) -> Chart:
    """The riders with no model, for a class to predict from."""
    chart = over_time(days)
    traces = [trace for trace in chart.traces if trace["name"] != "Predicted"]
    return replace(chart, summary="Casual riders on each day.", traces=traces, marks=())
