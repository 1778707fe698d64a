"""The charts of a descent. Each is still, with marks that play over it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linreg_app.lessons.descent import START, STEP
from linreg_app.lessons.descent.results import Run
from linreg_app.methods.descent import validation_surface
from linreg_app.notation import number, score
from linreg_app.settings import Changes
from linreg_app.stage.chart import (
    BLUE,
    COMPARED,
    GREEN,
    GREY,
    ORANGE,
    RED,
    Axis,
    Chart,
    Handles,
    Mark,
    Trace,
    legend_only,
    line,
    note,
    points,
    sample,
    segment,
)
from linreg_app.views import data
from linreg_app.views.scores import SCORE_AXIS, below_axis
from linreg_core import LossSurface, Vector

# How many predictions playback may carry, over all its frames.
MOST_PLAYED_VALUES = 5500
LOG_EPOCHS_FROM = 2000


def _finished(trace: Trace, name: str = "") -> Trace:
    """The style sheet fades these while the run is played back."""
    return trace | {"uid": f"finished{name}"}


def fit(run: Run) -> Chart:
    problem, weights = run.model.problem, run.original
    if not problem.has_line:
        chart = data.predicted(run.model)
        rows = sample(len(problem.split.y_train), min(150, MOST_PLAYED_VALUES // len(weights)))
        y_hat = weights[:, :1] + weights[:, 1:] @ problem.split.X_train[rows].T
        diagonal, *drawn = chart.traces
        return replace(
            chart,
            traces=[diagonal, *(_finished(trace, str(at)) for at, trace in enumerate(drawn))],
            marks=(*chart.marks, Mark("dots", y_hat, problem.split.y_train[rows], RED, width=4)),
        )

    chart = data.scatter(problem, "The line, before and after", margin=0.12)
    first = weights[0, 0] + weights[0, 1] * np.array([chart.x.low, chart.x.high])
    wider = Axis.around(chart.y.title, chart.y.low, chart.y.high, first, margin=0.03)
    # Room is made for the untrained line, unless that would squash the points.
    if wider.high - wider.low < 3 * (chart.y.high - chart.y.low):
        chart = replace(chart, y=wider)
    ends = segment(chart.x, chart.y, weights[:, 0], weights[:, 1])
    untrained, trained = (
        line(f"{name}: bias {number(w[0])}, weight {number(w[1])}", *xy, colour, dash)
        for name, w, xy, colour, dash in (
            ("Untrained", weights[0], (ends[0][0], ends[1][0]), GREY, "dot"),
            ("Trained", weights[-1], (ends[0][-1], ends[1][-1]), RED, "solid"),
        )
    )
    in_view = (ends[0][:, 0] < ends[0][:, 1]) & (
        abs(chart.y.fraction(ends[1].mean(1)) - 0.5) <= 0.5
    )
    missing = "trained" if not in_view[-1] else "" if in_view[0] else "untrained"
    return replace(
        chart,
        summary=f"{chart.summary} {untrained['name']}. {trained['name']}.",
        traces=[*chart.traces, untrained, legend_only(trained)],
        marks=(Mark("line", ends[0][-1], ends[1][-1], RED, 3), Mark("line", *ends, RED, 4)),
        layout=note(f"The {missing} line is off the chart") if missing else {},
    )


def epoch_axis(runs: Sequence[Run]) -> Axis:
    last = max(1, *(int(run.trace.epochs[-1]) for run in runs))
    if last >= LOG_EPOCHS_FROM:
        return Axis.log_around("epoch (log scale)", 1, last)
    return Axis("epoch", -0.03 * last, 1.03 * last, options={"dtick": 1} if last < 7 else {})


def epoch_places(run: Run, axis: Axis) -> Vector:
    """A log axis has no zero, so there the start stands at the left edge."""
    return np.maximum(run.trace.epochs, 10**axis.low if axis.log else 0.0)


def _pinned(pinned: Sequence[Run]) -> list[tuple[Run, str, str, str]]:
    return [
        (run, f"Rate {run.method.learning_rate:g}", *style)
        for run, style in zip(pinned, COMPARED, strict=False)
    ]


def loss(run: Run, pinned: Sequence[Run]) -> Chart:
    runs, best = [run, *pinned], run.surface.best_loss
    highest = max(float(each.trace.losses.max()) for each in runs) or 1.0
    # A perfect fit has a loss of zero, which a log axis cannot show.
    floor = max(best, 1e-12 * (float(run.trace.losses[0]) or 1.0))
    if pinned and run.trace.status != "diverged":
        highest = min(highest, 1000 * float(run.trace.losses[0]) or 1.0)
    x, y = epoch_axis(runs), Axis.log_around("loss (log scale)", floor, max(highest, floor))

    def curve(each: Run) -> tuple[Vector, Vector]:
        return epoch_places(each, x), np.clip(each.trace.losses, floor, 10 ** (y.high + 3))

    ends = 10 ** np.array([x.low, x.high]) if x.log else [x.low, x.high]
    epochs, losses = curve(run)
    return Chart(
        "Loss by epoch",
        f"The loss goes from {number(run.trace.losses[0])} to {number(run.trace.losses[-1])} "
        f"in {run.trace.epochs[-1]:,} epochs. The best possible is {number(best)}.",
        x,
        y,
        [
            line("Best possible", ends, [floor, floor], GREEN, "dot", 2),
            *(line(name, *curve(each), hue, dash, 2) for each, name, hue, dash in _pinned(pinned)),
            _finished(line(f"Rate {run.method.learning_rate:g}", epochs, losses, RED)),
        ],
        marks=(Mark("trail", epochs[:, None], losses[:, None], RED),),
    )


def r2(run: Run, pinned: Sequence[Run]) -> Chart:
    """Needs a target that varies over the training rows."""
    split, x = run.model.problem.split, epoch_axis([run, *pinned])
    epochs, variance = epoch_places(run, x), np.var(split.y_train)
    train = 1 - run.trace.losses / variance
    curves = [("Training", epochs, train, BLUE, "solid")]
    if len(split.y_val) > 1 and np.ptp(split.y_val) > 0:
        held_out = validation_surface(run.model.problem, run.model.scaling)
        validation = 1 - held_out.loss_at(run.trace.weights) / np.var(split.y_val)
        curves.append(("Validation", epochs, validation, ORANGE, "dash"))
    curves += [
        (name, epoch_places(each, x), 1 - each.trace.losses / variance, hue, dash)
        for each, name, hue, dash in _pinned(pinned)
    ]
    traces = [
        line(name, at, SCORE_AXIS.near(r2s), hue, dash) for name, at, r2s, hue, dash in curves
    ]
    return Chart(
        "R² by epoch",
        f"Training R² goes from {score(train[0])} to {score(train[-1])}.",
        x,
        SCORE_AXIS,
        [*traces, *below_axis([(at, r2s) for _, at, r2s, *_ in curves])],
        marks=(Mark("trail", epochs[:, None], np.maximum(train, SCORE_AXIS.low)[:, None], RED),),
    )


def contours(run: Run, pinned: Sequence[Run], column: int) -> Chart:
    """The bias against one weight. With more features, the others are held at their best."""
    pair = [1 + column, 0]
    path, goal = run.trace.weights[:, pair], run.goal[pair]
    units = "" if run.model.scaling == "raw" else f" ({run.model.scaling})"
    name = "weight" if run.model.problem.has_line else run.model.problem.columns[column].name
    # The view depends on the data alone, so that it stays still as the rate or the start changes.
    spread = float(np.std(run.model.problem.split.y_train)) or 1.0
    size = np.sqrt(run.surface.hessian[pair[0], pair[0]] / 2) or 1.0
    reach = np.maximum(np.abs(goal), [spread / size / 2, spread / 4])
    x, y = (
        Axis.around(title + units, goal[at] - reach[at], goal[at] + reach[at], 0, margin=0.15)
        for at, title in enumerate((name, "bias"))
    )
    if not (x.low <= path[0, 0] <= x.high and y.low <= path[0, 1] <= y.high):
        x, y = (Axis.around(a.title, a.low, a.high, path[0, at]) for at, a in enumerate((x, y)))

    def walked(each: Run) -> tuple[Vector, Vector]:
        """Up to where it is far out of view, since clipping would bend the steps."""
        weights = each.trace.weights[:, pair]
        far = np.maximum(abs(x.fraction(weights[:, 0])), abs(y.fraction(weights[:, 1]))) > 1000
        return weights[~far, 0], weights[~far, 1]

    def start_from(weight: float, bias: float) -> Changes:
        return {START: (bias, weight), STEP: None}

    return Chart(
        "Contours: click a start",
        f"The path goes from weight {number(path[0, 0])} and bias {number(path[0, 1])} to "
        f"{number(path[-1, 0])} and {number(path[-1, 1])}. "
        f"The lowest loss is at {number(goal[0])} and {number(goal[1])}.",
        x,
        y,
        [
            line("", *_ellipses(run.surface, pair, goal, x, y), GREY, width=1),
            *(line("", *walked(each), hue, dash, 2) for each, _, hue, dash in _pinned(pinned)),
            _finished(line("Path", *walked(run), RED, width=1)),
            _finished(points("", *walked(run), RED, size=5), "steps"),
            points("Exact", goal[:1], goal[1:], GREEN, "star", 16),
        ],
        marks=(Mark("trail", path[:, :1], path[:, 1:], RED),),
        handles=Handles(
            path[:1, 0],
            path[:1, 1],
            {0: "Where descent starts"},
            drag=lambda _, weight, bias: start_from(weight, bias),
            tap=start_from,
        ),
    )


def _ellipses(
    surface: LossSurface, pair: list[int], goal: Vector, x: Axis, y: Axis
) -> tuple[Vector, Vector]:
    """Curves of equal loss.

    At u from the best weight and v from the best bias, the loss is above its least by
    (v + m·u)² + s·u², where m and s are the feature's mean and variance. That is solved for v.
    """
    (square, mean), _ = surface.hessian[np.ix_(pair, pair)] / 2
    variance = max(square - mean**2, 0.0)
    corners_u, corners_v = np.meshgrid([x.low, x.high] - goal[0], [y.low, y.high] - goal[1])
    highest = np.max((corners_v + mean * corners_u) ** 2 + variance * corners_u**2)
    levels = (highest * 0.33 ** np.arange(1, 9))[:, None]
    with np.errstate(divide="ignore"):
        widest = np.minimum(np.sqrt(levels / variance), 1.2 * np.abs(corners_u).max())
    turn = np.append(np.linspace(0, 2 * np.pi, 49), np.nan)
    u = widest * np.cos(turn)
    v = np.sign(np.sin(turn)) * np.sqrt(np.maximum(levels - variance * u**2, 0)) - mean * u
    return (goal[0] + u).ravel(), (goal[1] + v).ravel()
