"""The controls that Gradient descent and Check my code share."""

from dataclasses import dataclass

import streamlit as st

from linreg_app import link
from linreg_app.captions import caption
from linreg_app.datasets.problem import Problem
from linreg_app.results import descent
from linreg_app.results.model import Descent
from linreg_app.stage import Slider, log_stops
from linreg_app.ui import controls, data_choice, show, state

SCALINGS = {"raw": "Raw", "centred": "Centred", "standardised": "Standardised"}
GRADIENTS = {"mean": "Mean: −2/N (y − ŷ)ᵀX", "sum": "Sum: Xᵀ(Xw − y)"}
EPOCH_STOPS = sorted({round(stop) for stop in log_stops(1, link.MOST_EPOCHS)})


@dataclass(frozen=True)
class DescentChoice:
    """`column` is the weight that the contours and the playback follow."""

    problem: Problem
    scaling: str
    gradient: str
    column: int
    usual_rate: float
    usual_epochs: int

    @property
    def caption(self) -> str:
        return caption(self.problem, f"{self.scaling} features", f"{self.gradient} gradient")

    def method(self, chosen_start: tuple[float, ...] | None = None) -> Descent:
        return Descent(
            state.get(link.RATE, self.usual_rate),
            state.get(link.EPOCHS, self.usual_epochs),
            descent.start_at(self.problem, self.column, chosen_start),
            self.gradient,
        )


def open_lesson(title: str, follows_a_weight: bool) -> DescentChoice:
    problem = data_choice.open_lesson(title, default="co2")
    with show.working(problem.dataset):
        rate, epochs, usual_scaling = descent.opening(problem)
    with st.sidebar.expander("Descent settings"):
        scaling = controls.pick("Features", link.SCALING, SCALINGS, usual_scaling, [link.START])
        gradient = controls.pick("Gradient", link.GRADIENT, GRADIENTS, "mean")
        column = (
            data_choice.chosen_column(problem, "The weight to follow") if follows_a_weight else 0
        )
    return DescentChoice(problem, scaling, gradient, column, rate, epochs)


def sliders(run: descent.Run) -> list[Slider]:
    rate_stops = log_stops(min(1e-8, run.stability_limit / 100), 10)
    return [
        Slider("Learning rate", link.RATE, run.method.learning_rate, rate_stops, (link.STEP,)),
        Slider("Epochs", link.EPOCHS, run.method.epochs, EPOCH_STOPS, (link.STEP,)),
    ]
