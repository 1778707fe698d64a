"""Every student's line on the teacher's chart."""

from dataclasses import replace

import numpy as np

from linreg_app.lessons.fit.charts import against_one_feature
from linreg_app.lessons.fit.results import Attempt
from linreg_app.methods.descent import surface
from linreg_app.notation import counted, number
from linreg_app.stage import Stage, Verdict
from linreg_app.stage.chart import (
    GREEN,
    GREY,
    PURPLE,
    Axis,
    Chart,
    Mark,
    legend_only,
    line,
    segment,
)
from linreg_app.stage.parts import Crowd
from linreg_app.stage.readout import Readout
from linreg_app.views.dots import stacked
from linreg_core import Matrix, Vector

FAINT_GREY = f"{GREY}70"


def crowd(attempt: Attempt) -> Crowd | None:
    """A line on an upload would tell of its numbers, so it goes nowhere."""
    problem = against_one_feature(attempt).problem
    if problem.dataset.private or attempt.absolute:
        return None
    bias, weight = attempt.yours.weights[[0, 1 + attempt.column]].tolist()
    key = problem.dataset.key, problem.key
    return Crowd(
        key, (bias, weight) if attempt.is_set else None, lambda *shown: _draw(attempt, *shown)
    )


def _draw(attempt: Attempt, stage: Stage, lines: Matrix) -> Stage:
    (chart, *_), ground = stage.panels, surface(against_one_feature(attempt).problem, "raw")
    assert isinstance(chart, Chart)
    losses = ground.loss_at(lines)
    across, up = segment(chart.x, chart.y, lines[:, 0], lines[:, 1])
    best = int(losses.argmin())
    marks = [
        Mark("sticks", across.ravel(), up.ravel(), FAINT_GREY, 1.5),
        Mark("line", across[best], up[best], PURPLE, 3),
    ]
    own = ("Your line", "Exact line")
    traces = [each for each in chart.traces if not each["name"].startswith(own)]
    if attempt.revealed:
        traces.append(legend_only(line("Exact line", [], [], GREEN, width=5)))
        exact = attempt.exact.weights[[0, 1 + attempt.column]]
        marks.append(Mark("line", *segment(chart.x, chart.y, *exact), GREEN, 6))
    traces += [
        legend_only(line("The class", [], [], GREY, width=1.5)),
        legend_only(line("Best so far", [], [], PURPLE)),
    ]
    lines_chart = replace(
        chart, title="Everyone's line", traces=traces, marks=tuple(marks), handles=None, hint=""
    )
    told = (
        f"The best loss in the class is {number(losses[best])}, "
        f"and the best possible is {number(ground.best_loss)}."
    )
    flat = float(np.var(against_one_feature(attempt).problem.split.y_train))
    return replace(
        stage,
        panels=[lines_chart, _losses(losses, ground.best_loss, flat)],
        main_share=2,
        # The teacher's own line and its controls make room for the class's.
        sliders=(),
        extras=[each for each in stage.extras if not isinstance(each, Readout)],
        buttons=[each for each in stage.buttons if each.label.startswith("Reveal")],
        verdict=stage.verdict if attempt.revealed else Verdict(told),
    )


def _losses(losses: Vector, least: float, flat: float) -> Chart:
    """From the least loss to a few times a flat line's. The data sets the axis, and no student."""
    highest = 4 * flat or 1.0
    x = Axis.log_around("loss (log scale)", max(least, 1e-3 * highest), highest)
    across, up = stacked(x, losses, n_piles=20)
    y = Axis("students", 0, max(10, 2.0 ** np.ceil(np.log2(up.max() + 1))))
    n_off = np.count_nonzero(losses > 10**x.high)
    traces = [line("Best possible", [max(least, 10**x.low)] * 2, [0, y.high], GREEN, "dot", 2)]
    traces += [legend_only(line(f"{n_off} off the chart", [], [], GREY, width=0))] * bool(n_off)
    median = number(float(np.median(losses)))
    summary = f"The losses of {counted(len(losses), 'line')}, with median {median}."
    return Chart("Their losses", summary, x, y, traces, (Mark("dots", across, up, PURPLE, 5),))
