"""Weights that the student set."""

from dataclasses import dataclass

import numpy as np

from linreg_app.datasets.problem import Problem
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.methods.method import Method, Model, Peer
from linreg_app.methods.steps import Step, Tool, array, lines
from linreg_core import Vector


@dataclass(frozen=True)
class ByHand(Method):
    """`chosen` is bias first."""

    chosen: tuple[float, ...]
    label = "Set by hand"

    def weights(self, problem: Problem, scaling: str) -> Vector:
        return np.array(self.chosen)

    def objective(self, model: Model) -> tuple[str, float]:
        return "loss", model.training_loss

    def peer(self) -> Peer:
        return LeastSquares().peer()

    def tools(self, problem: Problem) -> list[Tool]:
        return LeastSquares().tools(problem)

    def steps(self, model: Model) -> list[Step]:
        code = lines(
            array("weights", self.chosen),
            f"exact = {LeastSquares().call(model.problem)}",
            'print("Best possible loss:", scores(exact, X, y)[0])',
        )
        return [Step("The bias and weights that were set by hand, and the best possible.", code)]

    def shortfall(self, model: Model) -> str:
        return "These weights were set by hand"
