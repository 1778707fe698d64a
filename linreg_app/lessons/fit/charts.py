"""The charts of Fit a line, and what dragging on them does."""

import math
from dataclasses import replace

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.edits import Points
from linreg_app.lessons.fit import BIAS, POINT, WEIGHT
from linreg_app.lessons.fit.results import Attempt, partial_residuals
from linreg_app.link import MOST_EDITS
from linreg_app.methods.method import r2_or_nan
from linreg_app.notation import number, rounded, score
from linreg_app.settings import Changes
from linreg_app.stage.chart import (
    GREEN,
    GREY,
    PURPLE,
    RED,
    Axis,
    Chart,
    Handles,
    Mark,
    legend_only,
    line,
    sample,
    segment,
)
from linreg_app.views import data
from linreg_core import IntVector

# More squares than this overlap into a tangle.
MOST_SQUARES = 12
MOST_STICKS = 150
# Places along the line that can be gripped, and the three of them that are ringed.
GRIPS = np.linspace(0, 1, 41)
LEFT, MIDDLE, RIGHT = 4, 20, 36


def your_line(attempt: Attempt) -> Chart:
    edited, pair = against_one_feature(attempt), [0, 1 + attempt.column]
    split, (bias, weight) = edited.problem.split, attempt.yours.weights[pair]
    n_rows, shapes = len(split.y_train), "sticks" if attempt.absolute else "squares"
    rows = sample(n_rows, MOST_STICKS)
    rows = rows[np.argsort(split.X_train[rows, 0], kind="stable")]
    rows = rows if attempt.absolute else rows[_spread_out(len(rows), MOST_SQUARES)]
    x, y = split.X_train[rows, 0], split.y_train[rows]
    ends = np.repeat(x, 2), np.column_stack([y, bias + weight * x]).ravel()
    marks = [Mark(kind, *ends, RED, width=1.5) for kind in dict.fromkeys([shapes, "sticks"])]
    name = "Your line" + f", with {len(rows)} of its {n_rows:,} {shapes}" * (len(rows) < n_rows)

    title = f"Loss: the {shapes}' mean {'length' if attempt.absolute else 'area'}"
    chart = _scatter(edited, title)
    if not attempt.yours.problem.has_line:
        target = attempt.yours.problem.dataset.target
        chart = replace(chart, y=replace(chart.y, title=f"{target.name} − the rest"))
    if attempt.revealed or attempt.absolute:
        chart = _with_best_lines(chart, attempt)
    return replace(
        chart,
        summary=f"{chart.summary} Your line: bias {number(bias)}, weight {number(weight)}.",
        traces=[*chart.traces, legend_only(line(name, [], [], RED))],
        marks=(*marks, Mark("line", *segment(chart.x, chart.y, bias, weight), RED, 3.5)),
        handles=_line_handles(chart.x, chart.y, bias, weight),
        hint="drag the line",
    )


def against_one_feature(attempt: Attempt) -> Points:
    if attempt.yours.problem.has_line:
        return attempt.points
    problem = partial_residuals(attempt.yours.problem, attempt.column)
    return Points(problem, problem, {})


def _spread_out(count: int, most: int) -> IntVector:
    """Evenly, but for a seeded nudge that keeps them out of step with any cycle in the data."""
    if count <= most:
        return np.arange(count)
    edges = np.linspace(0, count, most + 1).astype(int)
    return np.random.default_rng(1).integers(edges[:-1], edges[1:])


def _with_best_lines(chart: Chart, attempt: Attempt) -> Chart:
    exact = attempt.exact.weights[[0, 1 + attempt.column]]
    if not attempt.absolute:
        return data.with_line(chart, "Exact line", exact, GREEN, "dash")
    chart = data.with_line(chart, "Least squares", exact, GREEN, "dash")
    return data.with_line(
        chart, "Least absolute error", attempt.absolute.weights, PURPLE, "dashdot"
    )


def _line_handles(x_axis: Axis, y_axis: Axis, bias: float, weight: float) -> Handles:
    """The middle third slides the line. Either end turns it about the ring at the other end."""
    span = x_axis.high - x_axis.low
    x = x_axis.low + GRIPS * span
    # A line that has left the chart can still be fetched back from the edge.
    y = np.clip(bias + weight * x, y_axis.low, y_axis.high)
    bias_digits = 3 - math.floor(math.log10(y_axis.high - y_axis.low))

    def drag(grip: int, _: float, to: float) -> Changes:
        slope, through = weight, (x[grip], to)
        if abs(GRIPS[grip] - 0.5) > 1 / 6:
            pivot = RIGHT if grip < MIDDLE else LEFT
            slope = rounded((to - y[pivot]) / (x[grip] - x[pivot]), 4)
            through = (x[pivot], y[pivot])
        return {WEIGHT: slope, BIAS: round(float(through[1] - slope * through[0]), bias_digits)}

    ends = {LEFT: "Left end of your line", MIDDLE: "Middle of your line"}
    return Handles(x, y, ends | {RIGHT: "Right end of your line"}, drag)


def _drawn(edited: Points) -> tuple[IntVector, IntVector]:
    """Of the training and validation rows, those drawn before the edits, and all the edited."""
    before, after = edited.original, edited.problem
    train, val = data.drawn_rows(before)
    rows = [*before.train_rows[train], *before.val_rows[val], *edited.edits]
    train, val = (
        np.flatnonzero(np.isin(each, rows)) for each in (after.train_rows, after.val_rows)
    )
    return train, val


def point_numbers(edited: Points) -> list[int]:
    """Of the points that can be moved. Each keeps the number of its row, counted from 1."""
    numbers: list[int] = (edited.problem.train_rows[_drawn(edited)[0]] + 1).tolist()
    return numbers


def moved(edited: Points, number: int, x: float, y: float) -> Changes:
    return edited.move(number - 1, x, y) | {POINT: number}


def _scatter(edited: Points, title: str) -> Chart:
    """The axes are those of the original points, so that they stay still during a drag."""
    chart = data.scatter(edited.original, title, margin=0.2)
    if not edited.edits:
        return chart
    split, (train, val) = edited.problem.split, _drawn(edited)
    traces = data.row_traces(
        (chart.x.near(split.X_train[train, 0]), chart.y.near(split.y_train[train])),
        (chart.x.near(split.X_val[val, 0]), chart.y.near(split.y_val[val])),
    )
    return replace(chart, traces=traces)


def your_points(attempt: Attempt, selected: int) -> Chart:
    edited = attempt.points
    chart = _scatter(edited, "The points and their best line" + "s" * bool(attempt.absolute))
    if edited.edits:
        before = cached.exact_weights(edited.original)
        chart = data.with_line(chart, "Before your changes", before, GREY, "dot")
    chart = _with_best_lines(chart, attempt)

    rows, numbers = _drawn(edited)[0], point_numbers(edited)
    x, y = edited.problem.split.X_train[rows, 0], edited.problem.split.y_train[rows]
    at = numbers.index(selected)
    handles = Handles(
        x,
        y,
        {at: f"Point {selected}, at {number(x[at])}, {number(y[at])}"},
        drag=lambda index, *place: moved(edited, numbers[index], *place),
        tap=lambda x, y: moved(edited, edited.next_row + 1, x, y),
        select=lambda index: {POINT: numbers[index]},
        remove=lambda index: edited.remove(numbers[index] - 1),
    )
    if attempt.absolute:
        bias, weight = attempt.absolute.weights
        ends = np.repeat(x, 2), np.column_stack([y, bias + weight * x]).ravel()
        chart = replace(chart, marks=(Mark("sticks", *ends, PURPLE, width=1),))
    return replace(chart, handles=handles, hint="drag a point, or click to add one")


def free_place(edited: Points, chart: Chart) -> tuple[float, float]:
    """For a point that is added by the button: along the top, where no edited one stands."""
    across = (chart.x.value((0.5 + 0.03 * step) % 0.96) for step in range(MOST_EDITS + 1))
    places = [(x, chart.y.value(0.9)) for x in across]
    return next((place for place in places if place not in edited.edits.values()), places[0])


def side_by_side(attempt: Attempt) -> list[Chart]:
    """The same model against the training rows, and against rows that it has never seen."""
    whole, split = your_line(attempt), attempt.yours.problem.split
    model, whose = attempt.yours, "your"
    if attempt.revealed or attempt.absolute:
        model, whose = attempt.exact, "the least-squares"
    return [
        replace(
            whole,
            title=f"{shown}: {whose} R² is {score(r2_or_nan(y, model.predict(X)))}",
            traces=[trace for trace in whole.traces if trace["name"] != hidden],
            marks=tuple(mark for mark in whole.marks if mark.kind == "line"),
            handles=None,
            hint="",
        )
        for shown, hidden, X, y in (
            ("Training", "Validation", split.X_train, split.y_train),
            ("Validation", "Training", split.X_val, split.y_val),
        )
    ]
