"""Gradient descent: small steps down the slope of the loss."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.methods.method import Method, Model, Peer, Sheet
from linreg_app.methods.steps import Step, Tool, array, lines
from linreg_app.notation import number
from linreg_core import IntVector, LossSurface, Matrix, Trace, Vector, descend, loss_surface

# Past this many products, the plain loop over every row would run for minutes.
MOST_LOOP_WORK = 10**10
BLOCK_CELLS = 500_000


@dataclass(frozen=True)
class Descent(Method):
    """`start` is bias first, for the scaled features. `gradient` is "mean" or "sum"."""

    learning_rate: float
    epochs: int
    start: tuple[float, ...]
    gradient: str

    @property
    def label(self) -> str:
        return f"Gradient descent, {self.gradient} form"

    def gradient_factor(self, problem: Problem) -> float:
        """Xᵀ(Xw - y) is N/2 times the gradient of the mean squared error."""
        return len(problem.split.y_train) / 2 if self.gradient == "sum" else 1.0

    def trace(self, problem: Problem, scaling: str, keep: IntVector | None = None) -> Trace:
        """At the epochs in `keep`, or else the first and the last."""
        rate = self.learning_rate * self.gradient_factor(problem)
        keep = np.array([0, self.epochs]) if keep is None else keep
        return descend(surface(problem, scaling), rate, self.epochs, np.array(self.start), keep)

    def weights(self, problem: Problem, scaling: str) -> Vector:
        return cached.scaling(problem, scaling).to_original(
            self.trace(problem, scaling).weights[-1]
        )

    def objective(self, model: Model) -> tuple[str, float]:
        return "loss", model.training_loss

    def peer(self) -> Peer:
        return LeastSquares().peer()

    def shortfall(self, model: Model) -> str:
        if self.trace(model.problem, model.scaling).status == "diverged":
            return (
                "Diverged: descent has moved away from the least loss that scikit-learn solves for"
            )
        return "scikit-learn solves for the least loss at once, and descent is not there yet"

    def details(self) -> dict[str, str]:
        start = ", ".join(number(value) for value in self.start[:3])
        return {"Start, bias first": start + ", …" * (len(self.start) > 3)}

    def sheets(self, model: Model) -> list[Sheet]:
        """The loss at every epoch from 0, the start. A diverging run ends before it overflows."""
        problem, scaling = model.problem, model.scaling
        surfaces = {"training loss": surface}
        if len(problem.split.y_val):
            surfaces["validation loss"] = validation_surface

        def blocks() -> Iterator[Matrix]:
            epochs = np.arange(self.trace(problem, scaling).epochs[-1] + 1)
            # The weights of every epoch of a wide model would fill the memory.
            for block in np.array_split(epochs, 1 + len(epochs) * len(self.start) // BLOCK_CELLS):
                weights = self.trace(problem, scaling, block).weights
                losses = (each(problem, scaling).loss_at(weights) for each in surfaces.values())
                yield np.column_stack([block, *losses])

        return [Sheet("Loss history", "loss.csv", ["epoch", *surfaces], blocks)]

    def tools(self, problem: Problem) -> list[Tool]:
        return []

    def steps(self, model: Model) -> list[Step]:
        epochs = int(self.trace(model.problem, model.scaling).epochs[-1])
        about = f"Gradient descent, with the {self.gradient} form of the gradient."
        if epochs < self.epochs:
            about += f" It diverges, and stops at epoch {epochs:,}, before the numbers overflow."
        gradient, limit = "-2 / N * (target - y_hat) @ A", "N"
        if self.gradient == "sum":
            gradient, limit = "A.T @ (y_hat - target)", "2"
        shortcut = """
# The few rows of the R factor have the same squared error as all N, and make the loop far quicker.
R = np.linalg.qr(np.column_stack([A, target]), "r")
A, target = R[:, :-1], R[:, -1]"""
        is_long = epochs * len(model.problem.split.y_train) * len(self.start) > MOST_LOOP_WORK
        code = lines(
            f"learning_rate, epochs = {self.learning_rate!r}, {epochs}",
            array("weights", self.start),
            "N = len(y)",
            "A, target = np.column_stack([np.ones(N), X]), y  # The ones carry the bias.",
            shortcut if is_long else "",
        )
        loop = f"""

losses = []
for epoch in range(epochs):
    y_hat = A @ weights
    losses.append(np.sum((target - y_hat) ** 2) / N)
    gradient = {gradient}
    weights = weights - learning_rate * gradient

print("Largest stable rate:", {limit} / np.linalg.eigvalsh(A.T @ A).max())"""
        return [Step(about, code + loop)]


@cached.cached
def surface(problem: Problem, scaling: str) -> LossSurface:
    split = cached.scaled(problem, scaling)
    return loss_surface(split.X_train, split.y_train)


@cached.cached
def validation_surface(problem: Problem, scaling: str) -> LossSurface:
    split = cached.scaled(problem, scaling)
    return loss_surface(split.X_val, split.y_val)
