"""One run of gradient descent, at the epochs that the page shows."""

from dataclasses import dataclass

import numpy as np

from linreg_app.datasets.problem import Problem
from linreg_app.notation import rounded
from linreg_app.results import cached
from linreg_app.results.model import Descent, Model
from linreg_core import (
    IntVector,
    LossSurface,
    Matrix,
    Trace,
    Vector,
    descend,
    loss_surface,
    starting_weights,
)

EVERY_EPOCH_UNTIL = 100
LATER_EPOCHS = 150


@cached.cached
def surface(problem: Problem, scaling: str) -> LossSurface:
    split = cached.scaled(problem, scaling)
    return loss_surface(split.X_train, split.y_train)


@cached.cached
def validation_surface(problem: Problem, scaling: str) -> LossSurface:
    split = cached.scaled(problem, scaling)
    return loss_surface(split.X_val, split.y_val)


@cached.cached
def _usual_start(problem: Problem) -> Vector:
    return starting_weights(len(problem.columns))


def opening(problem: Problem) -> tuple[float, int, str]:
    """The learning rate, epochs and scaling that make the lesson's point on this data."""
    if problem.dataset.seasonal:
        return 0.01, 50, "raw"
    if problem.dataset.recipe and problem.has_line:
        return 0.5, 100, "raw"
    return rounded(surface(problem, "standardised").stability_limit / 2, 3), 100, "standardised"


def start_at(problem: Problem, column: int, chosen: tuple[float, ...] | None) -> tuple[float, ...]:
    """Lesson 1's small random weights, but for a `chosen` bias and weight of one column."""
    start = _usual_start(problem).tolist()
    if chosen:
        start[0], start[1 + column] = chosen
    return tuple(start)


@dataclass(frozen=True)
class Run:
    """`trace`, `surface` and `goal` are for scaled features; `original` is in the data's units."""

    model: Model
    method: Descent
    surface: LossSurface
    trace: Trace
    original: Matrix
    goal: Vector
    # The gradient in the chosen form is this many times the mean form's.
    gradient_factor: float

    @property
    def stability_limit(self) -> float:
        return self.surface.stability_limit / self.gradient_factor

    def gradient(self, row: int) -> Vector:
        return self.gradient_factor * self.surface.gradient_at(self.trace.weights[row])


def run(problem: Problem, scaling: str, method: Descent, paused_at: int | None = None) -> Run:
    ground, start = surface(problem, scaling), np.array(method.start)
    # Xᵀ(Xw - y) is N/2 times the gradient of the mean squared error.
    factor = len(problem.split.y_train) / 2 if method.gradient == "sum" else 1.0
    keep = shown_epochs(method.epochs, paused_at)
    trace = descend(ground, method.learning_rate * factor, method.epochs, start, keep)
    original = cached.scaling(problem, scaling).to_original(trace.weights)
    model = Model(problem, method, original[-1], scaling)
    return Run(model, method, ground, trace, original, ground.destination(start), factor)


def shown_epochs(epochs: int, paused_at: int | None) -> IntVector:
    """Every early epoch, later ones evenly on a log scale, and the step that is paused at."""
    shown = np.arange(min(epochs, EVERY_EPOCH_UNTIL) + 1)
    if epochs > EVERY_EPOCH_UNTIL:
        later = np.geomspace(EVERY_EPOCH_UNTIL, epochs, LATER_EPOCHS).round().astype(int)
        shown = np.union1d(shown, later)
    if paused_at is not None:
        shown = np.union1d(shown, np.minimum([paused_at, paused_at + 1], epochs))
    return shown
