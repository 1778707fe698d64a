"""One run of gradient descent, at the epochs that the page shows."""

from dataclasses import dataclass

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.descent import Descent, surface
from linreg_app.methods.method import Model
from linreg_core import IntVector, LossSurface, Matrix, Trace, Vector

EVERY_EPOCH_UNTIL = 100
LATER_EPOCHS = 150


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


@dataclass(frozen=True)
class Race:
    """A run beside the pinned ones. The contours and the playback follow one `column`."""

    run: Run
    pinned: list[Run]
    column: int
    paused_at: int | None

    @property
    def model(self) -> Model:
        return self.run.model


def run(problem: Problem, scaling: str, method: Descent, paused_at: int | None = None) -> Run:
    ground = surface(problem, scaling)
    trace = method.trace(problem, scaling, shown_epochs(method.epochs, paused_at))
    original = cached.scaling(problem, scaling).to_original(trace.weights)
    model = Model(problem, method, original[-1], scaling)
    goal = ground.destination(np.array(method.start))
    return Run(model, method, ground, trace, original, goal, method.gradient_factor(problem))


def shown_epochs(epochs: int, paused_at: int | None) -> IntVector:
    """Every early epoch, later ones evenly on a log scale, and the step that is paused at."""
    shown = np.arange(min(epochs, EVERY_EPOCH_UNTIL) + 1)
    if epochs > EVERY_EPOCH_UNTIL:
        later = np.geomspace(EVERY_EPOCH_UNTIL, epochs, LATER_EPOCHS).round().astype(int)
        shown = np.union1d(shown, later)
    if paused_at is not None:
        shown = np.union1d(shown, np.minimum([paused_at, paused_at + 1], epochs))
    return shown
