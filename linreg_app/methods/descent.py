"""Gradient descent: small steps down the slope of the loss."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.methods.method import Method, Model, Peer, Sheet
from linreg_app.methods.steps import Step, Tool, array, lines
from linreg_app.notation import counted, number
from linreg_core import (
    History,
    IntVector,
    LossSurface,
    Matrix,
    Trace,
    Vector,
    descend,
    loss_surface,
    train,
    training_loop,
    updates_per_epoch,
)

MOST_EPOCHS = 100_000
# Past this many products, a script's loop over every row would run for minutes.
MOST_LOOP_WORK = 10**10
# The loss of one epoch takes a product for each pair of weights, and a file gets this many.
MOST_HISTORY_WORK = 2 * 10**10
BLOCK_CELLS = 500_000
FORMS = {"mean": "the mean form", "sum": "the sum form", "half": "half the mean squared error"}


@dataclass(frozen=True)
class Descent(Method):
    """`start` is bias first, for the scaled features. `gradient` is one of `FORMS`.

    With no `batch_size`, each update uses all the rows. Adam has a momentum of its own.
    """

    learning_rate: float
    epochs: int
    start: tuple[float, ...]
    gradient: str
    batch_size: int | None = None
    momentum: float = 0.0
    is_adam: bool = False

    @property
    def optimizer(self) -> str:
        return "adam" if self.is_adam else "momentum" if self.momentum else "plain"

    @property
    def has_closed_form(self) -> bool:
        return self.optimizer == "plain" and self.batch_size is None

    @property
    def label(self) -> str:
        """It names the epoch, since playback may be paused at another."""
        name = "Adam" if self.is_adam else "Gradient descent"
        name += f" with momentum {self.momentum:g}" if self.momentum else ""
        name += f" on batches of {self.batch_size:,}" if self.batch_size else ""
        return f"{name}, at the end of its run of {counted(self.epochs, 'epoch')}"

    def gradient_factor(self, problem: Problem) -> float:
        """The chosen form of the gradient, as a multiple of the mean squared error's.

        Adam divides by the gradient's size, so to it all forms are the same.
        """
        factors = {"mean": 1.0, "half": 0.5, "sum": len(problem.split.y_train) / 2}
        return 1.0 if self.is_adam else factors[self.gradient]

    def updates_per_epoch(self, problem: Problem) -> int:
        return updates_per_epoch(len(problem.split.y_train), self.batch_size)

    def stability_limit(self, problem: Problem, scaling: str) -> float | None:
        """Adam and mini-batches have no one rate that parts the stable runs from the rest."""
        if self.is_adam or self.batch_size:
            return None
        limit = surface(problem, scaling).stability_limit_with(self.momentum)
        return limit / self.gradient_factor(problem)

    def _keywords(self) -> dict[str, Any]:
        """Those of `training_loop` that are not at their defaults."""
        chosen = {"batch_size": self.batch_size, "momentum": self.momentum}
        chosen_adam = {"optimizer": "adam"} if self.is_adam else {}
        return {name: value for name, value in chosen.items() if value} | chosen_adam

    def trace(self, problem: Problem, scaling: str, keep: IntVector | None = None) -> Trace:
        """After the updates in `keep`, or else the first and last. The loop gives a `History`."""
        rate, start = self.learning_rate * self.gradient_factor(problem), np.array(self.start)
        if keep is None:
            keep = np.array([0, self.epochs * self.updates_per_epoch(problem)])
        ground = surface(problem, scaling)
        if self.has_closed_form:
            return descend(ground, rate, self.epochs, start, keep)
        X, y = cached.scaled(problem, scaling).X_train, problem.split.y_train
        return train(X, y, rate, self.epochs, start, keep=keep, surface=ground, **self._keywords())

    def weights(self, problem: Problem, scaling: str) -> Vector:
        return cached.scaling(problem, scaling).to_original(
            _ends(problem, scaling, self).weights[-1]
        )

    def objective(self, model: Model) -> tuple[str, float]:
        return "loss", model.training_loss

    def peer(self) -> Peer:
        return LeastSquares().peer()

    def shortfall(self, model: Model) -> str:
        status = _ends(model.problem, model.scaling, self).status
        return {
            "diverged": "Diverged, where scikit-learn solves for the least loss at once",
            "hovering": "Mini-batches hover above the least loss that scikit-learn solves for",
            "converged": "Descent is close to the least loss that scikit-learn solves for",
        }.get(
            status, "scikit-learn solves for the least loss at once, and descent is not there yet"
        )

    def details(self) -> dict[str, str]:
        start = ", ".join(number(value) for value in self.start[:3])
        return {
            "Gradient": FORMS[self.gradient],
            "Start, bias first": start + ", …" * (len(self.start) > 3),
        }

    def sheets(self, model: Model) -> list[Sheet]:
        """The loss after each epoch from 0, the start. A diverging run ends before it overflows.

        A long run of a wide model has every early epoch, and then evenly spaced ones.
        """
        problem, scaling, n_weights = model.problem, model.scaling, len(self.start)
        surfaces = {"training loss": surface}
        if len(problem.split.y_val):
            surfaces["validation loss"] = validation_surface
        last, most = (
            int(_ends(problem, scaling, self).epochs[-1]),
            MOST_HISTORY_WORK // n_weights**2,
        )
        early, stride = (0, 1) if last <= most else (most // 4, math.ceil(4 * last / most))

        def blocks() -> Iterator[Matrix]:
            epochs = np.unique(np.r_[:early, :last:stride, last])
            # The weights of every epoch of a wide model would fill the memory.
            for block in np.array_split(epochs, 1 + len(epochs) * n_weights // BLOCK_CELLS):
                kept = self.trace(problem, scaling, block * self.updates_per_epoch(problem))
                losses = (
                    each(problem, scaling).loss_at(kept.weights) for each in surfaces.values()
                )
                yield np.column_stack([block, *losses])

        label = "Loss history" + f" (one epoch in {stride:,} after {early:,})" * (stride > 1)
        return [Sheet(label, "loss.csv", ["epoch", *surfaces], blocks)]

    def tools(self, problem: Problem) -> list[Tool]:
        return [training_loop]

    def steps(self, model: Model) -> list[Step]:
        problem, n_rows = model.problem, len(model.problem.split.y_train)
        updates = int(updates_of(_ends(problem, model.scaling, self))[-1])
        about, rate = f"{self.label}.", "learning_rate"
        keywords = "".join(f", {name}={value!r}" for name, value in self._keywords().items())
        loop = f"training_loop(A, target, weights, rate, epochs{keywords})"
        factor = {"sum": " * N / 2", "half": " / 2"}.get("" if self.is_adam else self.gradient, "")
        if factor:
            rate += f"{factor}  # The same steps as the gradient of {FORMS[self.gradient]} takes."
        if updates < self.epochs * self.updates_per_epoch(problem):
            about += f" It diverges, and stops at update {updates:,}, before the numbers overflow."
            loop = f"(update for _, update in zip(range({updates}), {loop}))"
        shortcut = """
# The few rows of the R factor have the same mean squared error, and make the loop far quicker.
R = np.linalg.qr(np.column_stack([A, target]), "r")
R *= np.sqrt(len(R) / N)
A, target = R[:, :-1], R[:, -1]"""
        is_long = not self.batch_size and updates * n_rows * len(self.start) > MOST_LOOP_WORK
        limit = f"""
steepest = np.linalg.eigvalsh(2 / len(A) * A.T @ A).max()
print("Largest stable rate:", 2 * (1 + {self.momentum!r}) / steepest * learning_rate / rate)"""
        code = lines(
            f"N, learning_rate, epochs = len(y), {self.learning_rate!r}, {self.epochs}",
            f"rate = {rate}",
            array("weights", self.start),
            "A, target = np.column_stack([np.ones(N), X]), y  # The ones carry the bias.",
            shortcut if is_long else "",
            "path = [weights]",
            f"for *_, weights in {loop}:",
            "    path.append(weights)",
            limit if self.stability_limit(problem, model.scaling) else "",
        )
        return [Step(about, code)]


def updates_of(trace: Trace) -> IntVector:
    """In the closed form, each epoch is one update."""
    return trace.updates if isinstance(trace, History) else trace.epochs


@cached.cached
def _ends(problem: Problem, scaling: str, method: Descent) -> Trace:
    return method.trace(problem, scaling)


@cached.cached
def surface(problem: Problem, scaling: str) -> LossSurface:
    split = cached.scaled(problem, scaling)
    return loss_surface(split.X_train, split.y_train)


@cached.cached
def validation_surface(problem: Problem, scaling: str) -> LossSurface:
    split = cached.scaled(problem, scaling)
    return loss_surface(split.X_val, split.y_val)
