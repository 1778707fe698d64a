"""The loss as a bowl over all possible weights."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_matrix, as_rows, as_vector, as_weights
from .basis import span
from .dependence import Dependence, find_dependence
from .shortest import ROUNDS, busy_directions, shortest_weights
from .summary import SAFE_INFLATION, Summary, summarise


@dataclass(frozen=True)
class LossSurface:
    """L(w) = ‖A w - t‖², the mean squared error. Weights are (p + 1,), bias first.

    The bowl has perpendicular `axes` (rows), steepest first, and along each it is a parabola of
    its own. At position v along them, L = Σ (stretch · v - aim)² + floor.

    With dependent columns the bottom is a flat valley. `uphill` then holds orthonormal rows that
    span every direction out of it; otherwise it is None.
    """

    summary: Summary
    best_weights: Vector
    axes: Matrix
    stretch: Vector
    aim: Vector
    floor: float
    uphill: Matrix | None

    @property
    def best_loss(self) -> float:
        return float(self.loss_at(self.best_weights))

    @property
    def hessian(self) -> Matrix:
        """2/N · XᵀX, with the column of ones first."""
        A, _ = _small_problem(self.summary)
        return 2 * A.T @ A

    @property
    def curvatures(self) -> Vector:
        """The p + 1 eigenvalues of the Hessian, smallest first."""
        n_flat = len(self.best_weights) - len(self.axes)
        return np.concatenate([np.zeros(n_flat), 2 * self.stretch[::-1] ** 2])

    @property
    def stability_limit(self) -> float:
        """2 / the largest curvature. Above this learning rate, each step overshoots by more."""
        return 1 / float(self.stretch[0]) ** 2

    def loss_at(self, W: ArrayLike) -> Vector:
        """The loss of one set of weights (p + 1,), or of each row of a stack (k, p + 1)."""
        W = as_weights(W, len(self.summary.x_mean))
        return self.summary.loss(W[..., 0], W[..., 1:])

    def gradient_at(self, w: ArrayLike) -> Vector:
        """∂L/∂w = 2 Aᵀ(A w - t)."""
        A, t = _small_problem(self.summary)
        return 2 * (A @ as_vector(w, "w", length=len(self.best_weights)) - t) @ A

    def destination(self, start: ArrayLike) -> Vector:
        """The exact solution nearest to `start`, which is where stable descent ends up."""
        start = as_vector(start, "start", length=len(self.best_weights))
        if self.uphill is None:
            return self.best_weights.copy()
        nearest = start.copy()
        # The start can be far larger than the solution, so later rounds make up for its rounding.
        for _ in range(ROUNDS):
            nearest += (self.uphill @ (self.best_weights - nearest)) @ self.uphill
        return nearest


def loss_surface(X: ArrayLike, y: ArrayLike) -> LossSurface:
    """Do all the work that depends on the number of rows. X is (N, p), with no column of ones."""
    summary = summarise(*as_rows(X, y))
    A, t = _small_problem(summary)
    U, stretch, axes = np.linalg.svd(A, full_matrices=False)
    aim = t @ U
    missed = t - U @ aim

    # The bias has a stretch of 1 of its own, which must not vanish beside the steepest either.
    is_well_conditioned = stretch[0] ** 2 < SAFE_INFLATION * min(stretch[-1], 1) ** 2
    if is_well_conditioned:
        weights = _bottom_from_axes(summary.z, U, stretch, axes)
        uphill = axes if len(axes) < len(axes.T) else None
    else:
        del U  # It can be as large as the data.
        weights, uphill = _bottom_from_columns(summary)
    best_weights = np.concatenate([[summary.bias_for(weights)], weights])
    return LossSurface(summary, best_weights, axes, stretch, aim, float(missed @ missed), uphill)


def stability_limit(X: ArrayLike) -> float:
    """The largest learning rate at which descent on these features does not diverge."""
    X = as_matrix(X)
    return loss_surface(X, np.zeros(len(X))).stability_limit


def _small_problem(summary: Summary) -> tuple[Matrix, Vector]:
    """A = [[1, x̄], [0, R]] and t = [ȳ, z]: a few rows with the loss of all the real ones."""
    return summary.table[:, :-1], summary.table[:, -1]


def _bottom_from_axes(z: Vector, U: Matrix, stretch: Vector, axes: Matrix) -> Vector:
    """The shortest best weights (p,), where no axis is too flat to divide by its stretch.

    The shortest solution for t = [c, z] is for_z + c · for_mean. The bias can make up for any c, so
    choose the c that needs no bias. Then only the weights are kept short, and ȳ costs no digits.
    """
    for_z, for_mean = (np.array([z @ U[1:], U[0]]) / stretch) @ axes
    weights: Vector = for_z[1:] - for_z[0] / for_mean[0] * for_mean[1:]
    return weights


def _bottom_from_columns(summary: Summary) -> tuple[Vector, Matrix | None]:
    """The shortest best weights (p,) and, if they lie in a valley, the directions out of it."""
    dependence = find_dependence(summary)
    weights = dependence.solve(dependence.fit(summary.z))
    if len(dependence.others) == 0:
        return weights, None
    return shortest_weights(dependence, summary.z, weights), _uphill(summary, dependence)


def _uphill(summary: Summary, dependence: Dependence) -> Matrix:
    """Span the busy directions, counting the column of ones among the kept columns."""
    kept, others, mean = dependence.kept, dependence.others, summary.x_mean
    of_ones = np.zeros(len(mean) + 1)
    of_ones[0], of_ones[1 + others] = 1, mean[others] - mean[kept] @ dependence.recipes
    of_features = (np.append(0, amounts) for amounts in busy_directions(dependence))
    return span(chain([of_ones], of_features), len(kept) + 1, len(of_ones)).Q
