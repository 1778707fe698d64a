"""The student's numbers drawn over ours."""

from dataclasses import replace

import numpy as np

from linreg_app.checker.diagnosis import Diagnosis, Losses
from linreg_app.checker.tokens import Token
from linreg_app.checker.verdict import shown
from linreg_app.datasets import cached
from linreg_app.lessons.descent.charts import epoch_axis, epoch_places
from linreg_app.lessons.descent.results import Run
from linreg_app.notation import counted, shortened
from linreg_app.stage import Grid
from linreg_app.stage.chart import (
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
from linreg_app.views import data
from linreg_core import Vector

DIGITS = 6
N_LISTED = 5
LARGEST_DRAWN = 1e150


def before_an_attempt(run: Run) -> list[Chart | Grid]:
    """What the student needs in order to begin, and nothing of the answer."""
    rows = [
        [name, shown(weight, DIGITS)]
        for name, weight in zip(_weight_names(run), run.trace.weights[0], strict=True)
    ]
    return [*data.preview(run.model.problem), Grid("Start", ["", "Weight"], rows, narrow=True)]


def panels(run: Run, diagnosis: Diagnosis) -> list[Chart | Grid]:
    """A chart, and a table of which numbers were taken as what."""
    losses, weights = diagnosis.losses, diagnosis.weights
    charts, rows = [], []
    if weights is not None:
        can_draw_line = run.model.problem.has_line and np.all(np.abs(weights) < LARGEST_DRAWN)
        charts.append(_lines(run, weights) if can_draw_line else _weight_chart(run, weights))
        rows += _weight_rows(run, weights)
    if losses is not None:
        # One loss says less than a line does.
        charts.insert(len(losses.epochs) == 1, _loss_chart(run, losses))
        rows += _loss_rows(losses)
    rows += [_unused_row(each) for each in diagnosis.paste.unused[:N_LISTED]]
    scaled = "" if run.model.scaling == "raw" else f", {run.model.scaling}"
    header = ["Taken as", "Yours", "Ours"]
    return [charts[0], Grid(f"Your numbers{scaled}", header, rows, narrow=True)]


def _loss_chart(run: Run, losses: Losses) -> Chart:
    epochs, ours = run.trace.epochs, run.trace.losses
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
    both = np.append(ours, theirs)
    x = epoch_axis(int(their_epochs.max(initial=epochs[-1])))
    our_x, their_x = epoch_places(epochs, x), epoch_places(their_epochs, x)
    y = Axis.log_around("loss (log scale)", both.min(), both.max())
    name = "Yours" if losses.measure == "mean" else "Yours, as the MSE"
    traces = [
        line("Ours", our_x, ours, GREEN),
        points(name, their_x, theirs, RED, "diamond-open", 8),
    ]
    summary = f"Our loss ends at {shown(ours[-1], 4)}, and yours at {shown(losses.theirs[-1], 4)}."
    chart = Chart("Your loss over ours", summary, x, y, traces)
    if losses.parts is None:
        return chart
    epoch = int(losses.epochs[losses.parts])
    parting = Mark("line", [max(epoch, our_x[0])] * 2, [10**y.low, 10**y.high], GREY)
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


def _weight_names(run: Run) -> list[str]:
    problem = run.model.problem
    names = [shortened(column.name, 18) for column in problem.columns]
    return ["bias", *(["weight"] if problem.has_line else names)]


def _weight_rows(run: Run, theirs: Vector) -> list[list[str]]:
    return [
        [name, "none" if np.isnan(value) else shown(value, DIGITS), shown(ours, DIGITS)]
        for name, value, ours in zip(_weight_names(run), theirs, run.trace.weights[-1], strict=True)
    ]


def _loss_rows(losses: Losses) -> list[list[str]]:
    """The losses around the place where the two part, and the last."""
    n, name = len(losses.epochs), "loss" if losses.measure == "mean" else "MSE"
    first = max(0, min((losses.parts or 0) - 2, n - N_LISTED))
    return [
        [
            f"{name}, epoch {losses.epochs[at]:,}",
            shown(losses.theirs[at], DIGITS),
            shown(losses.ours[at], DIGITS),
        ]
        for at in sorted({*range(first, min(first + N_LISTED - 1, n)), n - 1})
    ]


def _unused_row(numbers: list[Token]) -> list[str]:
    name = shortened(numbers[0].label.text, 18) or "no label"
    return [name, shortened(", ".join(token.text for token in numbers[:6]), 10), "not used"]
