"""Least absolute error, for one feature: an outlier counts by its distance, not its square."""

from dataclasses import dataclass

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.method import Method, Model, Peer
from linreg_app.methods.steps import Step, Tool, array, lines
from linreg_core import LeastAbsoluteFit, Matrix, Vector, least_absolute


@dataclass(frozen=True)
class LeastAbsolute(Method):
    label = "Least absolute error"

    def weights(self, problem: Problem, scaling: str) -> Vector:
        fit = solve(problem)
        return np.append(fit.bias, fit.weights)

    def objective(self, model: Model) -> tuple[str, float]:
        split = model.problem.split
        errors = split.y_train - model.predict(split.X_train)
        return "mean absolute error", float(np.abs(errors).mean())

    def peer(self) -> Peer:
        return Peer("QuantileRegressor", {"alpha": 0})

    def tools(self, problem: Problem) -> list[Tool]:
        return [median_line]

    def steps(self, model: Model) -> list[Step]:
        found = Step("The line of least absolute error.", "weights = median_line(X, y)")
        if solve(model.problem).is_unique:
            return [found]
        code = lines(
            "found, " + array("weights", model.weights).replace(" = ", " = weights, ", 1),
            "for w in found, weights:",
            '    print("Mean absolute error:", np.mean(np.abs(y - w[0] - X @ w[1:])))',
        )
        return [found, Step("Several lines tie. The page shows this one, which is as good.", code)]


@cached.cached
def solve(problem: Problem) -> LeastAbsoluteFit:
    return least_absolute(problem.split.X_train, problem.split.y_train)


def median_line(X: Matrix, y: Vector) -> Vector:
    """The bias and weight that minimise Σ |y - ŷ|, by bisection on the weight.

    For any weight, the best bias has half of the points above the line and half below. The error
    then falls with a larger weight if the points above lie further right than those below.
    """
    x, half = X[:, 0] - X[0, 0], len(y) // 2
    steepest = np.ptp(y) / np.diff(np.unique(x)).min(initial=np.inf)
    low, high = -steepest, steepest
    for _ in range(200):
        weight = (low + high) / 2
        order = np.argsort(y - weight * x)
        if x[order[-half:]].sum() > x[order[:half]].sum():
            low = weight
        else:
            high = weight
    return np.array([np.median(y - weight * X[:, 0]), weight])
