"""The fit and the learning curves. Each chart is still, with marks that play over it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from linreg_app.lessons.descent.pins import Runner, runners
from linreg_app.lessons.descent.results import LOG_EPOCHS_FROM, Race, Run
from linreg_app.methods.descent import validation_surface
from linreg_app.notation import counted, number, score
from linreg_app.stage.chart import (
    GREEN,
    GREY,
    ORANGE,
    Axis,
    Chart,
    Mark,
    Trace,
    legend_only,
    line,
    note,
    points,
    sample,
    segment,
)
from linreg_app.stage.marks import Lights, Trail
from linreg_app.views import data
from linreg_app.views.scores import SCORE_AXIS, below_axis
from linreg_core import IntVector, Vector

# How many coordinates playback may carry for the rows, over all its frames.
MOST_PLAYED_VALUES = 4200
# Up to this many rows, one bit for each in each frame lights a batch of any size.
MOST_LIGHTS = 256


def fit(race: Race) -> Chart:
    draw = _line_fit if race.model.problem.has_line else _predictions
    return draw(race, runners(race)[-1].colour)


def _line_fit(race: Race, colour: str) -> Chart:
    run, problem, weights = race.run, race.model.problem, race.run.original
    # In a pause, the bold line is that of the paused weights.
    finished = "Trained" if race.paused_frame is None else "Trained (faint)"
    chart = data.scatter(problem, "The line, before and after", margin=0.12)
    first = weights[0, 0] + weights[0, 1] * np.array([chart.x.low, chart.x.high])
    wider = Axis.around(chart.y.title, chart.y.low, chart.y.high, first, margin=0.03)
    # Room is made for the untrained line, unless that would squash the points.
    if wider.high - wider.low < 3 * (chart.y.high - chart.y.low):
        chart = replace(chart, y=wider)
    ends = segment(chart.x, chart.y, weights[:, 0], weights[:, 1])
    untrained, trained = (
        line(f"{name}: bias {number(w[0])}, weight {number(w[1])}", *xy, hue, dash)
        for name, w, xy, hue, dash in (
            ("Untrained", weights[0], (ends[0][0], ends[1][0]), GREY, "dot"),
            (finished, weights[-1], (ends[0][-1], ends[1][-1]), colour, "solid"),
        )
    )
    in_view = (ends[0][:, 0] < ends[0][:, 1]) & (
        abs(chart.y.fraction(ends[1].mean(1)) - 0.5) <= 0.5
    )
    missing = "trained" if not in_view[-1] else "" if in_view[0] else "untrained"
    chart = replace(
        chart,
        summary=f"{chart.summary} {untrained['name']}. {trained['name']}.",
        traces=[*chart.traces, untrained, legend_only(trained)],
        marks=(Mark("line", ends[0][-1], ends[1][-1], colour, 3), Mark("line", *ends, colour, 4)),
        layout=note(f"The {missing} line is off the chart") if missing else {},
    )
    if not (run.batches and race.is_played):
        return chart
    x, y = problem.split.X_train[:, 0], problem.split.y_train
    if len(y) > MOST_LIGHTS:
        rows = _first_rows(run.batches)
        return _with_batch(chart, run, Mark("dots", x[rows], y[rows], colour, 6), rows.shape[1])
    lit = np.zeros((len(weights), len(y)), bool)
    for frame, rows in zip(lit, run.batches, strict=True):
        frame[rows] = True
    return _with_batch(chart, run, Lights("dots", x, y, colour, 6, lit=lit), len(y))


def _predictions(race: Race, colour: str) -> Chart:
    """Playback moves the rows of the batch, or else a sample of all."""
    run = race.run
    split, weights, chart = run.model.problem.split, run.original, data.predicted(run.model)
    diagonal, *drawn = chart.traces
    # The style sheet fades these while the run is played back.
    finished = [trace | {"uid": f"finished{at}"} for at, trace in enumerate(drawn)]
    chart = replace(chart, traces=[diagonal, *finished])
    if not (run.batches and race.is_played):
        rows = sample(len(split.y_train), min(150, MOST_PLAYED_VALUES // len(weights)))
        y_hat = weights[:, :1] + weights[:, 1:] @ split.X_train[rows].T
        moving = Mark("dots", y_hat, split.y_train[rows], colour, 4)
        return replace(chart, marks=(*chart.marks, moving))
    rows = _first_rows(run.batches)
    y_hat = weights[:, :1] + np.vecdot(split.X_train[rows], weights[:, None, 1:])
    batch = Mark("dots", y_hat, split.y_train[rows], colour, 6)
    return _with_batch(chart, run, batch, rows.shape[1])


def _first_rows(batches: Sequence[IntVector]) -> IntVector:
    """As many of each batch as playback can carry. A short batch repeats its rows."""
    most = min(max(map(len, batches)), MOST_PLAYED_VALUES // (2 * len(batches)))
    return np.array([np.resize(rows, most) for rows in batches])


def _with_batch(chart: Chart, run: Run, batch: Mark, most: int) -> Chart:
    name = "The batch" if most >= (run.method.batch_size or 0) else f"{most} rows of the batch"
    key = legend_only(points(f"{name}, in playback", [], [], batch.colour))
    return replace(chart, traces=[*chart.traces, key], marks=(*chart.marks, batch))


def epoch_axis(last: float) -> Axis:
    last = max(last, 1)
    if last >= LOG_EPOCHS_FROM:
        return Axis.log_around("epoch (log scale)", 1, last)
    return Axis("epoch", -0.03 * last, 1.03 * last, options={"dtick": 1} if last < 7 else {})


def epoch_places(epochs: ArrayLike, axis: Axis) -> Vector:
    """A log axis has no zero, so there the start stands at the left edge."""
    return np.maximum(epochs, 10**axis.low if axis.log else 0.0)


def counts(runner: Runner, clock: Run) -> IntVector:
    """How many of a run's points each frame shows. All runs have then seen as many rows."""
    return np.searchsorted(runner.run.epochs, clock.epochs, side="right")


def legend_key(runner: Runner) -> Trace:
    return legend_only(line(runner.name, [], [], runner.colour, runner.dash))


def _curve(runner: Runner, x: Axis, values: Vector, clock: Run) -> Trail:
    places, width = epoch_places(runner.run.epochs, x), 3 if runner.dash == "solid" else 2
    shown = counts(runner, clock)
    return Trail("line", places, values, runner.colour, width, counts=shown, dash=runner.dash)


def loss(racing: Sequence[Runner]) -> Chart:
    """The last runner keeps the time."""
    run, runs = racing[-1].run, [each.run for each in racing]
    best, first = run.surface.best_loss, float(run.trace.losses[0]) or 1.0
    # A perfect fit has a loss of zero, which a log axis cannot show.
    floor = max(best, 1e-12 * first)
    # A pinned run that diverges leaves the chart, so that the others can still be told apart.
    highest = min(max(float(each.trace.losses.max()) for each in runs), 1000 * first)
    highest = max(highest, float(run.trace.losses.max()), floor)
    x = epoch_axis(max(float(each.epochs[-1]) for each in runs))
    ends = 10 ** np.array([x.low, x.high]) if x.log else [x.low, x.high]
    return Chart(
        "Loss by epoch",
        f"The loss goes from {number(run.trace.losses[0])} to {number(run.trace.losses[-1])} "
        f"in {counted(int(run.epochs[-1]), 'epoch')}. The best possible is {number(best)}.",
        x,
        Axis.log_around("loss (log scale)", floor, highest),
        [line("Best possible", ends, [floor, floor], GREEN, "dot", 2), *map(legend_key, racing)],
        tuple(_curve(each, x, np.maximum(each.run.trace.losses, floor), run) for each in racing),
    )


def r2(race: Race) -> Chart:
    """Needs a target that varies over the training rows."""
    run, split, racing = race.run, race.model.problem.split, runners(race)
    x = epoch_axis(max(float(each.run.epochs[-1]) for each in racing))
    if len(racing) == 1:
        racing = [replace(racing[0], name="Training")]
    scores = [1 - each.run.trace.losses / np.var(split.y_train) for each in racing]
    summary = f"Training R² goes from {score(scores[-1][0])} to {score(scores[-1][-1])}."
    if len(split.y_val) > 1 and np.ptp(split.y_val) > 0:
        held_out = validation_surface(run.model.problem, run.model.scaling)
        racing.append(Runner(run, "Validation", ORANGE, "dash"))
        scores.append(1 - held_out.loss_at(run.trace.weights) / np.var(split.y_val))
    curves = [_curve(each, x, r2s, run) for each, r2s in zip(racing, scores, strict=True)]
    too_low = below_axis([(np.asarray(each.x), np.asarray(each.y)) for each in curves])
    ends = 10 ** np.array([x.low, x.high]) if x.log else [x.low, x.high]
    best = 1 - run.surface.best_loss / np.var(split.y_train)
    ceiling = line("Best on training", ends, [best, best], GREEN, "dot", 2)
    traces = [ceiling, *map(legend_key, racing), *too_low]
    return Chart("R² by epoch", summary, x, SCORE_AXIS, traces, tuple(curves))
