"""Watch gradient descent look for the line."""

from dataclasses import replace

import numpy as np

from linreg_app import grids, link, verdicts
from linreg_app.figures import data
from linreg_app.figures import descent as figures
from linreg_app.results import descent
from linreg_app.stage import Player, Stage
from linreg_app.ui import compare, controls, descent_choice, show, state
from linreg_core import textbook

choice = descent_choice.open_lesson("Gradient descent", follows_a_weight=True)
problem, scaling, column = choice.problem, choice.scaling, choice.column

views = {"loss": "Loss", "r2": "R²", "contours": "Contours", "weights": "Weights"}
if np.ptp(problem.split.y_train) == 0:
    del views["r2"]


def build() -> Stage:
    view, tabs = controls.tabs(views | compare.TAB)
    method, paused_at = choice.method(state.get(link.START)), state.get(link.STEP)

    run = descent.run(problem, scaling, method, paused_at)
    pinned = [
        descent.run(problem, scaling, replace(method, learning_rate=other))
        for other in state.get(link.RATES, ())
    ]

    pins = controls.pins(link.RATES, method.learning_rate)
    stage = Stage(
        choice.caption,
        verdicts.descent(run),
        sliders=descent_choice.sliders(run),
        buttons=pins + controls.reset("Usual start", link.START),
        tabs=tabs,
        model=run.model,
        preview=lambda: data.preview(problem) + [figures.loss(r, pinned[1:]) for r in pinned[:1]],
    )
    if view == "compare":
        return compare.instead(stage, run.model)
    if view == "weights":
        return replace(stage, panels=[grids.descent_weights(run)])

    panels = [figures.fit(run), (figures.r2 if view == "r2" else figures.loss)(run, pinned)]
    if view == "contours":
        panels.append(figures.contours(run, pinned, column))
    player = Player(
        run.trace.epochs.tolist(),
        verdicts.readouts(run, column),
        paused_at,
        verdicts.arithmetic(run, paused_at, column),
    )
    return replace(stage, panels=panels, player=player)


show.stage(problem.dataset, build)
show.lesson("descent", problem.dataset, textbook.LinearModel)
