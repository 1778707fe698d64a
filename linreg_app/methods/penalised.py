"""What the Lasso and Ridge share: one solve gives the fit at every alpha on a slider."""

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.method import Model, Solver
from linreg_app.pieces import resumed
from linreg_core import LassoKnots, RidgeSVD, Steps, Vector
from linreg_core.numerics.qr import RFactor, r_factor

type Fits = LassoKnots | RidgeSVD


@dataclass(frozen=True)
class Penalised(Solver):
    alpha: float
    name: ClassVar[str]

    @staticmethod
    @abstractmethod
    def alpha_range(problem: Problem, scaling: str) -> tuple[float, float]:
        """From a power of ten at which the penalty hardly counts, to where no weight is left."""

    @abstractmethod
    def reach(self, problem: Problem, scaling: str) -> float:
        """The alpha to solve down to: no larger than this one, and the same for its neighbours."""

    @abstractmethod
    def solve(self, factor: RFactor) -> Steps[Fits]:
        """The fits at this alpha and at all larger ones."""

    def widest(self, problem: Problem, scaling: str) -> Penalised:
        return replace(self, alpha=self.reach(problem, scaling))

    def fits(self, problem: Problem, scaling: str) -> Fits:
        """For the scaled features."""
        return _fits(problem, scaling, self.widest(problem, scaling))

    def weights(self, problem: Problem, scaling: str) -> Vector:
        fit = self.fits(problem, scaling).at(self.alpha)
        return cached.scaling(problem, scaling).to_original(np.r_[fit.bias, fit.weights])

    def penalty(self) -> dict[str, Any]:
        return {"alpha": self.alpha, "penalty": self.name.lower()}

    @staticmethod
    def scaled_weights(model: Model) -> Vector:
        """Those that the penalty is charged on."""
        return model.weights[1:] * cached.scaling(model.problem, model.scaling).scale


@cached.cached
def training_factor(problem: Problem, scaling: str) -> RFactor:
    split = cached.scaled(problem, scaling)
    return r_factor(split.X_train, split.y_train)


@cached.cached
def _fits(problem: Problem, scaling: str, method: Penalised) -> Fits:
    def start() -> Steps[Fits]:
        return method.solve(training_factor(problem, scaling))

    return resumed(problem, (_fits, scaling, method), start)


def power_of_ten_below(value: float) -> float:
    return min(10.0 ** math.floor(math.log10(value)), value)
