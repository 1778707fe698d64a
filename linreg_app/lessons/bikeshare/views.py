"""What each tab of Bikeshare shows."""

from dataclasses import replace

import numpy as np

from linreg_app.datasets import cached
from linreg_app.lessons.bikeshare import charts, words
from linreg_app.lessons.bikeshare.results import Days
from linreg_app.notation import number
from linreg_app.stage import Grid, Stage
from linreg_app.stage.chart import GREY, line
from linreg_app.views import data, residuals, weights


def predictions(stage: Stage, days: Days) -> Stage:
    return replace(stage, panels=[data.predicted(days.model), charts.over_time(days)])


def in_words(stage: Stage, days: Days) -> Stage:
    grids = weights.in_words(days.model, words.phrases(days.model), "Riders a day")
    return replace(stage, panels=grids, verdict=words.verdict(days, "words"))


def raw_and_standardised(stage: Stage, days: Days) -> Stage:
    model = days.model
    standardised = cached.scaling(model.problem, "standardised").from_original(model.weights)
    bars = [
        weights.bars(model, model.weights[1:], "Raw weights", "riders per unit"),
        weights.bars(model, standardised[1:], "Standardised weights", "riders per s.d."),
    ]
    return replace(stage, panels=bars, verdict=words.verdict(days, "weights"))


def errors(stage: Stage, days: Days) -> Stage:
    chart = residuals.against_predictions(days.model)
    zero = line("Zero riders", [0, 0], [chart.y.low, chart.y.high], GREY, "dash", 2)
    return replace(stage, panels=[replace(chart, traces=[*chart.traces, zero]), _worst_days(days)])


def _worst_days(days: Days) -> Grid:
    worst = np.argsort(-np.abs(days.actual - days.predicted))[:7]
    dates = days.time[worst].astype("datetime64[D]").tolist()
    rows = [
        [f"{date:%a} {date.day} {date:%b %Y}", f"{actual:,.0f}", number(round(predicted))]
        for date, actual, predicted in zip(
            dates, days.actual[worst], days.predicted[worst], strict=True
        )
    ]
    return Grid("The largest misses", ["Day", "Actual", "Predicted"], rows, narrow=True)
