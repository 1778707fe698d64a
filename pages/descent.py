"""Watch gradient descent look for the line."""

from dataclasses import replace

import numpy as np
import streamlit as st

from linreg_app import grids, link, verdicts
from linreg_app.captions import caption
from linreg_app.figures import data
from linreg_app.figures import descent as figures
from linreg_app.results import descent
from linreg_app.results.model import Descent
from linreg_app.stage import Player, Slider, Stage, log_stops
from linreg_app.ui import compare, controls, data_choice, show, state
from linreg_core import forward, loss, loss_gradient, textbook

SCALINGS = {"raw": "Raw", "centred": "Centred", "standardised": "Standardised"}
GRADIENTS = {"mean": "Mean: −2/N (y − ŷ)ᵀX", "sum": "Sum: Xᵀ(Xw − y)"}
EPOCH_STOPS = sorted({round(stop) for stop in log_stops(1, link.MOST_EPOCHS)})

problem = data_choice.open_lesson("Gradient descent", default="co2")
with show.working(problem.dataset):
    usual_rate, usual_epochs, usual_scaling = descent.opening(problem)
with st.sidebar.expander("Descent settings"):
    scaling = controls.pick("Features", link.SCALING, SCALINGS, usual_scaling, [link.START])
    gradient = controls.pick("Gradient", link.GRADIENT, GRADIENTS, "mean")
    column = data_choice.chosen_column(problem, "The weight to follow")

views = {"loss": "Loss", "r2": "R²", "contours": "Contours", "weights": "Weights"}
if np.ptp(problem.split.y_train) == 0:
    del views["r2"]


def build() -> Stage:
    view, tabs = controls.tabs(views | compare.TAB)
    rate, epochs = state.get(link.RATE, usual_rate), state.get(link.EPOCHS, usual_epochs)
    start = descent.start_at(problem, column, state.get(link.START))
    paused_at = state.get(link.STEP)

    method = Descent(rate, epochs, start, gradient)
    run = descent.run(problem, scaling, method, paused_at)
    pinned = [
        descent.run(problem, scaling, replace(method, learning_rate=other))
        for other in state.get(link.RATES, ())
    ]

    rate_stops = log_stops(min(1e-8, run.stability_limit / 100), 10)
    stage = Stage(
        caption(problem, f"{scaling} features", f"{gradient} gradient"),
        verdicts.descent(run),
        sliders=[
            Slider("Learning rate", link.RATE, rate, rate_stops, clears=(link.STEP,)),
            Slider("Epochs", link.EPOCHS, epochs, EPOCH_STOPS, clears=(link.STEP,)),
        ],
        buttons=controls.pins(link.RATES, rate) + controls.reset("Usual start", link.START),
        tabs=tabs,
        model=run.model,
        preview=lambda: data.preview(problem),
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
show.lesson("descent", problem.dataset, forward, loss, loss_gradient, textbook.LinearModel)
