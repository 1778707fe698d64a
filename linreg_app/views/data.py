"""The data, and a model against it: a line, a curve, or predicted against actual."""

from dataclasses import replace

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.terms import evaluate
from linreg_app.methods.method import Model, r2_or_nan
from linreg_app.notation import counted, number, score
from linreg_app.stage.chart import (
    BLUE,
    GREY,
    MOST_POINTS,
    ORANGE,
    RED,
    Axis,
    Chart,
    Mark,
    Trace,
    legend_only,
    line,
    points,
    sample,
    segment,
)
from linreg_core import IntVector, Matrix, Vector

# Plotly takes longer than a frame to move more points than this, so more are drawn as marks.
MOST_MOVING_POINTS = 300


def drawn_rows(problem: Problem) -> tuple[IntVector, IntVector]:
    """The training and validation rows to draw, in the proportion in which they occur."""
    n_train, n_val = len(problem.split.y_train), len(problem.split.y_val)
    if n_train + n_val <= MOST_POINTS:
        return np.arange(n_train), np.arange(n_val)
    return _thinned(problem, MOST_POINTS / (n_train + n_val))


@cached.cached
def _thinned(problem: Problem, share: float) -> tuple[IntVector, IntVector]:
    """The outermost rows set the axes, so without them an outlier would leave only empty space."""

    def drawn(X: Matrix, y: Vector) -> IntVector:
        ends = [end(each) for each in (X[:, 0], y) if len(y) for end in (np.argmin, np.argmax)]
        return np.union1d(sample(len(y), round(len(y) * share)), np.array(ends, int))

    split = problem.split
    return drawn(split.X_train, split.y_train), drawn(split.X_val, split.y_val)


def row_traces(train: tuple[Vector, Vector], validation: tuple[Vector, Vector]) -> list[Trace]:
    size = 7 if len(train[0]) <= 200 else 5
    if len(validation[0]) == 0:
        return [points("", *train, BLUE, size=size)]
    return [
        points("Training", *train, BLUE, size=size),
        points("Validation", *validation, ORANGE, "diamond-open", size),
    ]


def scatter(problem: Problem, title: str, margin: float = 0.08) -> Chart:
    """The target against the first column."""
    split, extent = problem.split, cached.extent(problem)
    train, val = drawn_rows(problem)
    feature, target = problem.columns[0], problem.dataset.target
    return Chart(
        title,
        f"{target.name} against {feature.name}, {counted(problem.dataset.n_rows, 'row')}.",
        Axis.around(feature.label, extent.x[:, 0]),
        Axis.around(target.label, extent.y, margin=margin),
        row_traces(
            (split.X_train[train, 0], split.y_train[train]),
            (split.X_val[val, 0], split.y_val[val]),
        ),
    )


def with_line(chart: Chart, name: str, weights: Vector, colour: str, dash: str = "solid") -> Chart:
    trace = line(name, *segment(chart.x, chart.y, *weights), colour, dash)
    told = f" {name or 'The line'}: bias {number(weights[0])}, weight {number(weights[1])}."
    return replace(chart, traces=[*chart.traces, trace], summary=chart.summary + told)


def predicted(
    model: Model, title: str = "Predicted against actual", x: Axis | None = None
) -> Chart:
    """Points on the diagonal are predicted exactly. The axes do not move with the model.

    Given an axis that holds still under a slider, all else is a mark, so a drag redraws no figure.
    """
    problem, split, target = model.problem, model.problem.split, model.problem.dataset.target
    train, val = drawn_rows(problem)
    are_marks = x is not None or len(train) + len(val) > MOST_MOVING_POINTS
    if x is None:
        best = cached.exact(problem).predict(split.X_train[train])
        x = Axis.around("", cached.extent(problem).y, best, margin=0.08)
    x, y = (replace(x, title=f"{side} {target.label}") for side in ("predicted", "actual"))
    seen, unseen = (
        (model.predict(split.X_train[train]), split.y_train[train]),
        (model.predict(split.X_val[val]), split.y_val[val]),
    )
    dots, diamonds = ((x.near(y_hat), actual) for y_hat, actual in (seen, unseen))
    rows = row_traces(dots, diamonds)
    radius = 3 if len(train) <= 200 else 2
    marks = [Mark("dots", *dots, BLUE, radius), Mark("diamonds", *diamonds, ORANGE, radius + 1.5)]
    y_hat, actual = np.hstack([seen, unseen])
    if (is_off := (y_hat < x.low) | (y_hat > x.high)).any():
        edge = 0.015 * (x.high - x.low)
        off = np.clip(y_hat[is_off], x.low + edge, x.high - edge), actual[is_off]
        rows.append(points(f"{is_off.sum()} off the chart", *off, RED, "diamond-open"))
        marks.append(Mark("diamonds", *off, RED, 4))
    rows, marks = (list(map(legend_only, rows)), marks) if are_marks else (rows, [])
    diagonal = line("", [x.low, x.high], [x.low, x.high], GREY, "dash", 2)
    fit = r2_or_nan(seen[1], seen[0])
    summary = f"Actual against predicted {target.name}. R² of the training points is {score(fit)}."
    return Chart(title, summary, x, y, [diagonal, *rows], tuple(marks))


def curve(model: Model, plain: Problem, title: str) -> Chart:
    """A model of powers, against the one feature of the `plain` problem that they came from."""
    chart = scatter(plain, title, margin=0.3)
    x = np.linspace(chart.x.low, chart.x.high, 600)
    X = evaluate(model.problem.columns, {plain.columns[0]: x})
    trace = line("Fit", x, chart.y.near(model.predict(X)), RED)
    summary = f"{chart.summary} The fitted curve has {counted(X.shape[1], 'weight')}."
    return replace(chart, traces=[*chart.traces, trace], summary=summary)


def fitted(model: Model, plain: Problem, title: str) -> Chart:
    return curve(model, plain, title) if plain.has_line else predicted(model, title)


def preview(problem: Problem) -> list[Chart]:
    """The data with no model, for a class to predict from."""
    return [scatter(problem, "The data" if problem.has_line else "The data's first feature")]
