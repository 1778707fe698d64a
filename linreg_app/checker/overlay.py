"""The student's numbers drawn over ours."""

from dataclasses import replace

import numpy as np

from linreg_app.checker.diagnosis import Diagnosis, Losses
from linreg_app.checker.verdict import shown
from linreg_app.figures import data
from linreg_app.figures.chart import (
    GREEN,
    GREY,
    MOST_POINTS,
    RED,
    Axis,
    Chart,
    Mark,
    line,
    note,
    points,
)
from linreg_app.notation import counted, shortened
from linreg_app.results import cached
from linreg_app.results.descent import Run
from linreg_app.stage import Grid
from linreg_core import Vector

DIGITS = 6
N_LISTED = 7
LARGEST_DRAWN = 1e150


def panels(run: Run, diagnosis: Diagnosis | None) -> list[Chart | Grid]:
    losses, weights = (diagnosis.losses, diagnosis.weights) if diagnosis else (None, None)
    if losses is not None:
        return [_loss_chart(run, losses), _loss_grid(losses)]
    if weights is None:
        return [_loss_chart(run, None), _weight_grid(run, "Start", run.trace.weights[0])]
    can_draw_line = run.model.problem.has_line and np.all(np.abs(weights) < LARGEST_DRAWN)
    chart = _lines(run, weights) if can_draw_line else _weight_chart(run, weights)
    return [chart, _weight_grid(run, "Yours", weights)]


def _loss_chart(run: Run, losses: Losses | None) -> Chart:
    epochs, ours = run.trace.epochs, run.trace.losses
    their_epochs, theirs = epochs[:0], ours[:0]
    if losses is not None:
        spread = np.geomspace(1, len(losses.epochs), MOST_POINTS).round().astype(int) - 1
        drawn = np.unique(spread) if len(losses.epochs) > MOST_POINTS else slice(None)
        their_epochs, theirs = losses.epochs[drawn], losses.theirs[drawn]
        if their_epochs.max() > epochs[-1] + 1 and losses.ours.max() < LARGEST_DRAWN:
            epochs, first = np.unique(np.append(epochs, their_epochs), return_index=True)
            ours = np.append(ours, losses.ours[drawn])[first]
        their_epochs, theirs = their_epochs[theirs < LARGEST_DRAWN], theirs[theirs < LARGEST_DRAWN]

    # A perfect fit has a loss of zero, which a log axis cannot show.
    floor = 1e-12 * (float(ours[0]) or 1.0)
    ours, theirs = np.maximum(ours, floor), np.maximum(theirs, floor)
    both, last = np.append(ours, theirs), max(1, np.append(epochs, their_epochs).max())
    x = Axis("epoch", -0.03 * last, 1.03 * last, options={"dtick": 1} if last < 7 else {})
    y = Axis.log_around("loss (log scale)", both.min(), both.max())
    traces, summary = [line("Ours", epochs, ours, GREEN)], f"Our loss ends at {shown(ours[-1], 4)}."
    if losses is None:
        return Chart("Our loss by epoch", summary, x, y, traces)

    name = "Yours" if losses.measure == "mean" else "Yours, as the MSE"
    traces.append(points(name, their_epochs, theirs, RED, "diamond-open", 8))
    summary += f" Yours ends at {shown(losses.theirs[-1], 4)}."
    chart = Chart("Your loss over ours", summary, x, y, traces)
    if losses.parts is None:
        return chart
    epoch = int(losses.epochs[losses.parts])
    parting = Mark("line", [epoch, epoch], [10**y.low, 10**y.high], GREY)
    return replace(chart, title=f"The losses part at epoch {epoch:,}", marks=(parting,))


def _lines(run: Run, theirs: Vector) -> Chart:
    problem = run.model.problem
    own_units = cached.scaling(problem, run.model.scaling).to_original(theirs)
    chart = data.scatter(problem, "Your line over ours", margin=0.12)
    chart = data.with_line(chart, "Ours", run.model.weights, GREEN)
    chart = data.with_line(chart, "Yours", own_units, RED, "dash")
    ends = own_units[0] + own_units[1] * np.array([chart.x.low, chart.x.high])
    in_view = ends.min() < chart.y.high and ends.max() > chart.y.low
    return chart if in_view else replace(chart, layout=note("Your line is off the chart"))


def _weight_chart(run: Run, theirs: Vector) -> Chart:
    ours, places = run.trace.weights[-1], np.arange(len(theirs))
    drawn = np.abs(theirs) < LARGEST_DRAWN
    ticks = {"dtick": 1} if len(places) < 8 else {}
    return Chart(
        "Your weights over ours",
        f"The bias and {counted(len(ours) - 1, 'weight')}, ours and yours. The table lists them.",
        Axis("position (0 is the bias)", -0.5, len(places) - 0.5, options=ticks),
        Axis.around("weight", ours, theirs[drawn], margin=0.1),
        [
            points("Ours", places, ours, GREEN),
            points("Yours", places[drawn], theirs[drawn], RED, "diamond-open", 13),
        ],
    )


def _weight_grid(run: Run, name: str, other: Vector) -> Grid:
    names = ["bias", *(shortened(column.name, 18) for column in run.model.problem.columns)]
    if run.model.problem.has_line:
        names[1] = "weight"
    rows = [
        [label, "none" if np.isnan(value) else shown(value, DIGITS), shown(ours, DIGITS)]
        for label, value, ours in zip(names, other, run.trace.weights[-1], strict=True)
    ]
    title = "Weights" if run.model.scaling == "raw" else f"Weights, {run.model.scaling}"
    return Grid(title, ["", name, "Ours"], rows, narrow=True)


def _loss_grid(losses: Losses) -> Grid:
    """The losses around the place where the two part, and the last."""
    n = len(losses.epochs)
    first = max(0, min((losses.parts or 0) - 2, n - N_LISTED))
    rows = [
        [f"{losses.epochs[at]:,}", shown(losses.theirs[at], DIGITS), shown(losses.ours[at], DIGITS)]
        for at in sorted({*range(first, min(first + N_LISTED - 1, n)), n - 1})
    ]
    title = "Losses" if losses.measure == "mean" else "Losses, as the MSE"
    return Grid(title, ["Epoch", "Yours", "Ours"], rows, narrow=True)
