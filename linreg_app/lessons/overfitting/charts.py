"""R² against the number of features, and the fit at one number."""

import numpy as np

from linreg_app.datasets import cached
from linreg_app.lessons.overfitting.results import Scores
from linreg_app.lessons.overfitting.setup import Setup
from linreg_app.methods.method import Model
from linreg_app.notation import counted, score
from linreg_app.stage.chart import (
    BLUE,
    GREY,
    ORANGE,
    Axis,
    Chart,
    Mark,
    Trace,
    line,
)
from linreg_app.views import data
from linreg_app.views.scores import SCORE_AXIS, below_axis
from linreg_core import IntVector, Vector


def curve(name: str, at: IntVector, scores: Vector, colour: str, dash: str, width: int) -> Trace:
    trace = line(name, at, SCORE_AXIS.near(scores), colour, dash, width)
    return trace | {"mode": "lines+markers", "marker": {"size": 7}} if len(at) <= 20 else trace


def band(scores: Scores, colour: str) -> list[Trace]:
    if scores.band is None:
        return []
    around = np.concatenate([scores.counts, scores.counts[::-1]])
    edges = SCORE_AXIS.near(np.concatenate([scores.band[0], scores.band[1, ::-1]]))
    filled = {"fill": "toself", "fillcolor": colour, "opacity": 0.22, "hoverinfo": "skip"}
    return [line("", around, edges, colour, width=0) | filled]


def against_features(
    title: str, main: Scores, n_rows: int, traces: list[Trace], *marks: Mark
) -> Chart:
    last, peak = len(main.counts), int(main.validation.argmax())
    x = Axis("number of features", 0.5 - 0.02 * last, 0.5 + 1.02 * last)
    if last < 7:
        x = Axis(x.title, x.low, x.high, options={"dtick": 1})
    if last > n_rows:
        traces = [*traces, line("Features = rows", [n_rows] * 2, [-1, 2], GREY, "longdash", 1)]
    if main.band is not None:
        title = f"Median of {counted(main.n_draws, 'draw')}, and the middle 80%"
    summary = (
        f"Validation R² peaks at {score(main.validation[peak])} with "
        f"{counted(peak + 1, 'feature')}, and ends at {score(main.validation[-1])} with {last}."
    )
    return Chart(title, summary, x, SCORE_AXIS, traces, marks)


def overfitting(scores: Scores, count: int, n_rows: int) -> Chart:
    traces = [
        *band(scores, ORANGE),
        curve("Training", scores.counts, scores.train, BLUE, "dash", 3),
        curve("Validation", scores.counts, scores.validation, ORANGE, "solid", 3),
        *below_axis([(scores.counts, scores.validation)]),
    ]
    chosen = Mark("line", [count, count], [SCORE_AXIS.low, SCORE_AXIS.high], GREY)
    return against_features("R² against the number of features", scores, n_rows, traces, chosen)


def fit(model: Model, setup: Setup, title: str) -> Chart:
    if setup.plain.has_line:
        return data.curve(model, setup.plain, title)
    actual = cached.extent(model.problem).y
    if setup.fresh:
        # Each count has a target of its own, so the axes must follow, but they do so in steps.
        step = 2.0 ** np.round(np.log2(np.ptp(actual) / 2 or 1))
        actual = step * np.array([np.floor(actual.min() / step), np.ceil(actual.max() / step)])
    return data.predicted(
        model, title, Axis.around("", actual, margin=0.03 if setup.fresh else 0.15)
    )
