"""The tabs that Bikeshare adds to those of Your model."""

from dataclasses import replace

import numpy as np

from linreg_app.datasets import cached
from linreg_app.lessons.bikeshare import charts, words
from linreg_app.lessons.bikeshare.results import Days, Riders
from linreg_app.lessons.model.charts import against_predictions
from linreg_app.lessons.model.fit_chart import fit_chart
from linreg_app.notation import number
from linreg_app.stage import Grid, Stage
from linreg_app.stage.chart import GREY, line
from linreg_app.views import weights


def predictions(stage: Stage, result: Riders) -> Stage:
    return replace(
        stage,
        asks="Can the calendar and the weather predict a day's riders?",
        panels=[fit_chart(result), charts.over_time(result.days)],
        verdict=words.scores(result),
    )


def raw_and_standardised(stage: Stage, result: Riders) -> Stage:
    model = result.model
    raw = model.weights[1:]
    standardised = raw * cached.scaling(model.problem, "standardised").scale
    unit = "change" if result.shaping.formula.transform else "riders"
    return replace(
        stage,
        asks="Does a larger weight mean that a feature matters more?",
        panels=[
            weights.bars(model, raw, "Raw weights", f"{unit} per unit"),
            weights.bars(model, standardised, "Standardised weights", f"{unit} per s.d."),
        ],
        verdict=words.ranks(result, raw, standardised),
    )


def errors(stage: Stage, result: Riders) -> Stage:
    chart, each_day = against_predictions(result), result.days
    if each_day.n_negative:
        zero = line("Zero riders", [0, 0], [chart.y.low, chart.y.high], GREY, "dash", 2)
        chart = replace(chart, traces=[*chart.traces, zero])
    return replace(
        stage,
        asks="On which days is the model most wrong?",
        panels=[chart, _worst_days(each_day)],
        verdict=words.scores(result),
    )


def _worst_days(days: Days) -> Grid:
    misses = np.abs(days.actual - days.predicted)
    worst = np.argsort(-misses)[: min(7, np.isfinite(misses).sum())]
    dates = days.time[worst].astype("datetime64[D]").tolist()
    rows = [
        [f"{date:%a} {date.day} {date:%b %Y}", f"{actual:,.0f}", number(round(predicted, 0))]
        for date, actual, predicted in zip(
            dates, days.actual[worst], days.predicted[worst], strict=True
        )
    ]
    return Grid("The largest misses", ["Day", "Actual", "Predicted"], rows, narrow=True)
