"""The loss over the bias and one weight, seen from above, with each run's path across it."""

from dataclasses import replace

import numpy as np

from linreg_app.lessons.descent import START, STEP
from linreg_app.lessons.descent.charts import counts, legend_key
from linreg_app.lessons.descent.pins import Runner, runners
from linreg_app.lessons.descent.results import Race
from linreg_app.notation import number
from linreg_app.settings import Changes
from linreg_app.stage.chart import (
    GREEN,
    ORANGE,
    Axis,
    Chart,
    Handles,
    Mark,
    Trace,
    legend_only,
    line,
    points,
)
from linreg_app.stage.marks import Lights, Trail
from linreg_core import Matrix, Vector

N_CONTOURS = 11
# Each contour is this share as high above the least loss as the one outside it.
CONTOUR_RATIO = 0.4
# The bands are see-through and lie on each other, so the lowest ground is the bluest.
BAND, BAND_EDGE = "rgba(47,127,217,0.075)", "rgba(47,127,217,0.3)"
# As a share of the chart. The arrow gives the gradient's direction, and the arithmetic its size.
ARROW_LENGTH = 0.2


def chart(race: Race) -> Chart:
    """With more features than one, the ground is drawn with the other weights at their best."""
    run, pair, racing = race.run, [0, 1 + race.column], runners(race)
    paths = [each.run.scaled_as(run)[:, pair] for each in racing]
    path, goal = paths[-1], run.goal[pair]
    square = run.surface.hessian[np.ix_(pair, pair)] / 2
    x, y = _axes(race, goal, square, np.array([each[0] for each in paths]))
    is_zoomed = race.is_zoomed and can_zoom(race)
    if is_zoomed:
        x, y = (_close_up(axis, path[:, at], goal[at]) for at, axis in enumerate((x, y)))

    star = points("Least loss", goal[:1], goal[1:], GREEN, "star", 22)
    traces = [*_bands(square, goal, x, y), star, *map(legend_key, racing)]
    if run.updates[-1] >= len(path):
        traces.append(legend_only(points("Some later steps", [], [], racing[-1].colour)))
    marks = [mark for each in zip(racing, paths, strict=True) for mark in _steps(*each, race)]
    hint = "" if is_zoomed else "drag the start"
    if not _is_in_view(path[-1], x, y):
        hint = "the run ends off the chart"
    if (frame := race.paused_frame) is not None:
        marks += _arrow(path, frame, -run.gradient(frame)[pair], x, y)
        hint = "the arrow is −gradient"

    def start_from(bias: float, weight: float) -> Changes:
        # On the very edge it would widen the axes, and the ground would slide under the hand.
        return {START: (_inside(x, bias), _inside(y, weight)), STEP: None}

    start = Handles(
        path[:1, 0],
        path[:1, 1],
        {0: "Where descent starts"},
        drag=lambda _, bias, weight: start_from(bias, weight),
        tap=start_from,
    )
    return Chart(
        "The loss surface"
        + ("" if race.model.problem.has_line else ", other weights at their best"),
        f"The path goes from bias {number(path[0, 0])} and weight {number(path[0, 1])} to "
        f"{number(path[-1, 0])} and {number(path[-1, 1])}. "
        f"The least loss is at {number(goal[0])} and {number(goal[1])}.",
        x,
        y,
        traces,
        tuple(marks),
        None if is_zoomed else start,
        hint=hint,
    )


def can_zoom(race: Race) -> bool:
    return race.run.trace.status != "diverged"


def _axes(race: Race, goal: Vector, square: Matrix, starts: Matrix) -> tuple[Axis, Axis]:
    """They do not follow the path, so neither a slider nor a dragged start moves the ground."""
    problem = race.model.problem
    name = "weight" if problem.has_line else problem.columns[race.column].name
    # The upright axis has no room for more than a name.
    bias = "bias" if race.model.scaling == "raw" else f"bias (both axes {race.model.scaling})"
    spread = float(np.std(problem.split.y_train)) or 1.0
    reach = np.maximum(np.abs(goal), [spread / 8, spread / (np.sqrt(square[1, 1]) or 1.0) / 2])
    low, high = goal - reach, goal + reach
    if any(run.method.is_adam for run in (race.run, *race.pinned)):
        # Adam sets off at the same speed in every weight, so the bias goes as far as the other.
        furthest = 1.1 * reach[1] * np.sign(problem.split.y_train.mean())
        low[0], high[0] = min(low[0], furthest), max(high[0], furthest)
    axes = []
    for at, (title, begun) in enumerate(zip((bias, name), starts.T, strict=True)):
        axis = Axis.around(title, low[at], high[at], margin=0.08)
        if begun.min() < axis.low or begun.max() > axis.high:
            axis = Axis.around(axis.title, axis.low, axis.high, begun)
        axes.append(replace(axis, options={"showgrid": False, "zeroline": False}))
    return axes[0], axes[1]


def _inside(axis: Axis, value: float) -> float:
    return min(max(value, axis.value(0.005)), axis.value(0.995))


def _is_in_view(point: Vector, x: Axis, y: Axis) -> bool:
    return bool(x.low <= point[0] <= x.high and y.low <= point[1] <= y.high)


def _close_up(axis: Axis, path: Vector, goal: float) -> Axis:
    """The bottom, and the path from a quarter of the way on."""
    least = 1e-4 * (axis.high - axis.low)
    near = Axis.around(axis.title, path[len(path) // 4 :], goal - least, goal + least, margin=0.15)
    return replace(near, options=axis.options)


def _steps(runner: Runner, path: Matrix, race: Race) -> list[Mark]:
    """A dot for each update that is shown. Only those that follow each other are joined."""
    n_joined = np.count_nonzero(runner.run.updates == np.arange(len(path)))
    shown, colour = counts(runner, race.run), runner.colour
    (x, y), (joined_x, joined_y) = path.T, path[:n_joined].T
    upto = np.minimum(shown, n_joined)
    return [
        Trail("line", joined_x, joined_y, colour, 1, counts=upto, dash=runner.dash, has_head=False),
        Trail("dots", x, y, colour, 2.5 if runner.dash == "solid" else 2, counts=shown),
    ]


def _arrow(path: Matrix, frame: int, downhill: Vector, x: Axis, y: Axis) -> list[Mark]:
    """It is there in one frame alone, and only if its tail is in view."""
    tail, length = path[frame], np.hypot(*(downhill / [x.high - x.low, y.high - y.low]))
    if not (length and _is_in_view(tail, x, y)):
        return []
    ends = tail[:, None] + np.outer(downhill / length, [0, ARROW_LENGTH])
    lit = np.repeat(np.arange(len(path))[:, None] == frame, 2, axis=1)
    return [Lights("arrow", ends[0], ends[1], ORANGE, 4, lit=lit)]


def _bands(square: Matrix, goal: Vector, x: Axis, y: Axis) -> list[Trace]:
    """The ground inside each curve of equal loss. `square` is XᵀX / N for the two columns.

    At v from the best bias and u from the best weight, the loss is above its least by
    (v + m·u)² + s·u², where m and s are the feature's mean and variance. That is solved for v.
    """
    mean = square[0, 1]
    variance = max(square[1, 1] - mean**2, 0.0)
    corners_v, corners_u = np.meshgrid([x.low, x.high] - goal[0], [y.low, y.high] - goal[1])
    highest = np.max((corners_v + mean * corners_u) ** 2 + variance * corners_u**2)
    levels = (highest * CONTOUR_RATIO ** np.arange(0.5, N_CONTOURS))[:, None]
    with np.errstate(divide="ignore"):
        widest = np.minimum(np.sqrt(levels / variance), 1.2 * np.abs(corners_u).max())
    # Each half has both its ends, so that a band which is cut short closes outside the chart.
    half = np.cos(np.linspace(0, np.pi, 24))
    u, side = widest * np.r_[half, -half], np.repeat([1, -1], len(half))
    v = side * np.sqrt(np.maximum(levels - variance * u**2, 0)) - mean * u
    shading = {"fill": "toself", "fillcolor": BAND, "hoverinfo": "skip"}
    return [
        line("", goal[0] + across, goal[1] + up, BAND_EDGE, width=1) | shading
        for across, up in zip(v, u, strict=True)
    ]
