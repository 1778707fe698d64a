"""Runs of gradient descent, at the updates that the page shows."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.descent import Descent, surface, updates_of
from linreg_app.methods.method import Model
from linreg_app.stage.chart import MOST_POINTS
from linreg_core import History, IntVector, LossSurface, Matrix, Trace, Vector

# Playback has a frame for each update up to here, and so many for all the rest.
EVERY_UPDATE_UNTIL, LATER_FRAMES = 100, 70
LOG_EPOCHS_FROM = 2000


@dataclass(frozen=True)
class Run:
    """`trace`, `surface` and `goal` are for scaled features; `original` is in the data's units."""

    model: Model
    method: Descent
    surface: LossSurface
    trace: Trace
    original: Matrix
    goal: Vector

    @property
    def updates(self) -> IntVector:
        return updates_of(self.trace)

    @property
    def epochs(self) -> Vector:
        """With mini-batches, each update is a part of an epoch."""
        return np.asarray(self.updates / self.method.updates_per_epoch(self.model.problem))

    @property
    def stability_limit(self) -> float | None:
        return self.method.stability_limit(self.model.problem, self.model.scaling)

    @property
    def batches(self) -> tuple[IntVector, ...]:
        """The rows that each frame's next update uses, up to as many as a chart draws."""
        trace = self.trace
        return trace.batches if isinstance(trace, History) and self.method.batch_size else ()

    def gradient(self, frame: int) -> Vector:
        """In the chosen form, and over the rows of the next update."""
        factor = self.method.gradient_factor(self.model.problem)
        if isinstance(self.trace, History):
            slope: Vector = self.trace.gradients[frame]
        else:
            slope = self.surface.gradient_at(self.trace.weights[frame])
        return factor * slope

    def scaled_as(self, other: Run) -> Matrix:
        """The same lines, as weights on the surface of another run."""
        if self.model.scaling == other.model.scaling:
            return self.trace.weights
        return cached.scaling(other.model.problem, other.model.scaling).from_original(self.original)


@dataclass(frozen=True)
class Race:
    """A run beside the pinned ones. The surface and the playback follow one `column`."""

    run: Run
    pinned: list[Run]
    column: int = 0
    paused_at: int | None = None
    is_zoomed: bool = False
    is_played: bool = True

    @property
    def model(self) -> Model:
        return self.run.model

    @property
    def paused_frame(self) -> int | None:
        """None unless an update follows it."""
        updates = self.run.updates[:-1].tolist()
        return updates.index(self.paused_at) if self.paused_at in updates else None


def run(problem: Problem, scaling: str, method: Descent, paused_at: int | None = None) -> Run:
    ground = surface(problem, scaling)
    shown = shown_updates(method.epochs, method.updates_per_epoch(problem), paused_at)
    if method.has_closed_form:
        trace = method.trace(problem, scaling, shown)
    else:
        trace = _looped(problem, scaling, method, tuple(shown.tolist()))
    original = cached.scaling(problem, scaling).to_original(trace.weights)
    model = Model(problem, method, original[-1], scaling)
    return Run(model, method, ground, trace, original, ground.destination(np.array(method.start)))


@cached.cached
def _looped(problem: Problem, scaling: str, method: Descent, shown: tuple[int, ...]) -> History:
    history = method.trace(problem, scaling, np.array(shown))
    assert isinstance(history, History)
    # Whole batches of a large table would fill the cache.
    return replace(history, batches=tuple(rows[:MOST_POINTS].copy() for rows in history.batches))


def shown_updates(epochs: int, per_epoch: int, paused_at: int | None) -> IntVector:
    """Every early update, later ones evenly along the epochs' axis, and those around a pause."""
    last = epochs * per_epoch
    shown = np.arange(min(last, EVERY_UPDATE_UNTIL) + 1)
    if last > EVERY_UPDATE_UNTIL:
        span = EVERY_UPDATE_UNTIL, last, LATER_FRAMES + 1
        later = np.geomspace(*span) if epochs >= LOG_EPOCHS_FROM else np.linspace(*span)
        shown = np.union1d(shown, later.round().astype(int))
    if paused_at is not None:
        shown = np.union1d(shown, np.clip([paused_at - 1, paused_at, paused_at + 1], 0, last))
    return shown
