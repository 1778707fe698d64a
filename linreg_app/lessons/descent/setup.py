"""The run that the settings ask for, and its controls. Check my code shares them."""

from dataclasses import dataclass

from linreg_app import link
from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.descent import EPOCHS, GRADIENT, MOST_EPOCHS, RATE, SCALING, START, STEP
from linreg_app.lessons.descent.results import Run
from linreg_app.methods.descent import Descent, surface
from linreg_app.notation import rounded
from linreg_app.settings import Settings
from linreg_app.stage import Option, Slider
from linreg_app.stage.controls import clearing, log_stops
from linreg_app.views.captions import caption
from linreg_core import Vector, starting_weights

SCALINGS = {"raw": "Raw", "centred": "Centred", "standardised": "Standardised"}
GRADIENTS = {"mean": "Mean: −2/N (y − ŷ)ᵀX", "sum": "Sum: Xᵀ(Xw − y)"}
EPOCH_STOPS = sorted({round(stop) for stop in log_stops(1, MOST_EPOCHS)})


@dataclass(frozen=True)
class Setup:
    scaling: str
    method: Descent
    caption: str
    options: list[Option]


def set_up(
    settings: Settings, problem: Problem, column: int = 0, start: tuple[float, ...] | None = None
) -> Setup:
    """`start` is the bias and the weight of one `column`, if the student has chosen them."""
    rate, epochs, usual_scaling = opening(problem)
    scaling, gradient = settings.get(SCALING, usual_scaling), settings.get(GRADIENT, "mean")
    method = Descent(
        settings.get(RATE, rate),
        settings.get(EPOCHS, epochs),
        start_at(problem, column, start),
        gradient,
    )
    unedited = "your moved points count only on Fit a line" if settings.get(link.EDITS) else ""
    return Setup(
        scaling,
        method,
        caption(problem, f"{scaling} features", f"{gradient} gradient", unedited),
        [
            Option("Features", SCALING, scaling, SCALINGS, also=clearing(START)),
            Option("Gradient", GRADIENT, gradient, GRADIENTS),
        ],
    )


def sliders(run: Run) -> list[Slider]:
    rate_stops = log_stops(min(1e-8, run.stability_limit / 100), 10)
    return [
        Slider("Learning rate", RATE, run.method.learning_rate, rate_stops, (STEP,)),
        Slider("Epochs", EPOCHS, run.method.epochs, EPOCH_STOPS, (STEP,)),
    ]


def opening(problem: Problem) -> tuple[float, int, str]:
    """The learning rate, epochs and scaling that make the lesson's point on this data."""
    if problem.dataset.seasonal:
        return 0.01, 50, "raw"
    if problem.dataset.synthetic and problem.has_line:
        return 0.5, 100, "raw"
    return rounded(surface(problem, "standardised").stability_limit / 2, 3), 100, "standardised"


@cached.cached
def _usual_start(problem: Problem) -> Vector:
    return starting_weights(len(problem.columns))


def start_at(problem: Problem, column: int, chosen: tuple[float, ...] | None) -> tuple[float, ...]:
    """Lesson 1's small random weights, but for a `chosen` bias and weight of one column."""
    start = _usual_start(problem).tolist()
    if chosen:
        start[0], start[1 + column] = chosen
    return tuple(start)
