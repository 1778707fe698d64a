"""The run that the settings ask for, within the page's limit. Check my code shares it."""

import math
from dataclasses import dataclass, replace

from linreg_app import link
from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.descent import (
    BATCH,
    EPOCHS,
    GRADIENT,
    MOMENTUM,
    OPTIMIZER,
    RATE,
    SCALING,
    START,
)
from linreg_app.methods.descent import FORMS, Descent, surface
from linreg_app.notation import counted, rounded
from linreg_app.settings import Settings
from linreg_app.stage import Option
from linreg_app.stage.controls import clearing
from linreg_app.views.captions import caption
from linreg_core import Vector, starting_weights

SCALINGS = {"raw": "Raw", "centred": "Centred", "standardised": "Standardised"}
GRADIENTS = {
    "mean": "Mean: −2/N (y − ŷ)ᵀX",
    "half": "Half the MSE: −1/N (y − ŷ)ᵀX",
    "sum": "Sum: Xᵀ(Xw − y)",
}
USUAL_MOMENTUM = 0.9

# A run with no closed form is worked out update by update, while a hand waits on a slider.
MOST_UPDATES = 10_000
# Large data meets this first: cells read in all, where to shuffle a row costs as much as 30.
MOST_CELLS, SHUFFLE_CELLS = 60_000_000, 30


@dataclass(frozen=True)
class RunSetup:
    """`method` is what runs. Where the limit made that less than was asked, `notes` say so."""

    scaling: str
    method: Descent
    asked_epochs: int
    notes: list[str]

    def caption(self, problem: Problem) -> str:
        gradient = f"gradient of {FORMS[self.method.gradient]}"
        return caption(problem, f"{self.scaling} features", gradient, self.method.label)

    @property
    def options(self) -> list[Option]:
        return [
            Option("Features", SCALING, self.scaling, SCALINGS, also=clearing(START)),
            Option("Gradient", GRADIENT, self.method.gradient, GRADIENTS),
        ]


def set_up(
    settings: Settings, problem: Problem, column: int = 0, start: tuple[float, ...] | None = None
) -> RunSetup:
    """`start` is the bias and the weight of one `column`, if the student has chosen them."""
    rate, epochs, scaling = opening(problem)
    n_rows, chosen = len(problem.split.y_train), optimizer(settings)
    batch = settings.get(BATCH, n_rows)
    asked = Descent(
        settings.get(RATE, rate),
        settings.get(EPOCHS, epochs),
        start_at(problem, column, start),
        settings.get(GRADIENT, "mean"),
        batch if batch < n_rows else None,
        settings.get(MOMENTUM, USUAL_MOMENTUM) if chosen == "momentum" else 0.0,
        chosen == "adam",
    )
    method, notes = _within_limit(problem, asked)
    if settings.get(link.EDITS):
        notes.append("Your moved points count only on Fit a line.")
    return RunSetup(settings.get(SCALING, scaling), method, asked.epochs, notes)


def optimizer(settings: Settings) -> str:
    return settings.get(OPTIMIZER, "momentum" if settings.get(MOMENTUM) else "plain")


def smallest_batch(problem: Problem) -> int:
    """That lets one epoch finish within the limit."""
    return math.ceil(len(problem.split.y_train) / MOST_UPDATES)


def _within_limit(problem: Problem, method: Descent) -> tuple[Descent, list[str]]:
    if method.has_closed_form:
        return method, []
    notes = []
    if method.batch_size and method.batch_size < smallest_batch(problem):
        method = replace(method, batch_size=smallest_batch(problem))
        notes.append(
            f"Batches have {method.batch_size:,} rows, since smaller ones would not finish an "
            f"epoch within the limit of {MOST_UPDATES:,} updates."
        )
    n_rows, n_weights = len(problem.split.y_train), len(method.start)
    # With all the rows in one batch, the few of their R factor stand in for them.
    cells = min(n_rows, n_weights) * n_weights
    if method.batch_size:
        cells = n_rows * (n_weights + SHUFFLE_CELLS)
    per_epoch = method.updates_per_epoch(problem)
    most = max(1, min(MOST_UPDATES // per_epoch, MOST_CELLS // cells))
    if method.epochs > most:
        limit = f"{MOST_UPDATES:,} updates"
        if most < MOST_UPDATES // per_epoch:
            limit = f"{counted(most * per_epoch, 'update')} for data of this size"
        notes.append(f"Cut to {most:,} of {method.epochs:,} epochs: the limit is {limit}.")
    return replace(method, epochs=min(method.epochs, most)), notes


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
