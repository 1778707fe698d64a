"""What became of a descent, judged by how far its predictions and weights are from the bottom.

    converged     they are within 1% of it, too little to see
    crawling      they are still on their way
    oscillating   they still overshoot it, from side to side
    hovering      mini-batches keep them jittering about it
    diverged      they move away without end

W holds a set of weights in each row. The axes are those of the bowl in `surface.py`.
"""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .arrays import Matrix, Vector, lengths
from .surface import LossSurface

type Status = Literal["converged", "crawling", "oscillating", "hovering", "diverged"]

# A difference below this share of the whole does not show on a chart.
VISIBLE = 0.01
# Momentum can carry the weights through the bottom, so they must stay for this many updates.
SETTLED = 5


def judged_updates(last: int) -> list[int]:
    """A sample of the second half of a run, with all of its last few updates."""
    sample = {*np.linspace(last // 2, last, 200).astype(int).tolist(), *range(last - SETTLED, last)}
    return sorted(update for update in sample if update >= last // 2)


class Convergence:
    """The ways to judge a descent from `start`. `is_unstable`: full batches would diverge."""

    def __init__(self, surface: LossSurface, start: Vector) -> None:
        self.surface, self.destination = surface, surface.destination(start)
        self.first_loss = float(surface.loss_at(start))
        # A constant target has no spread to compare with, so the first error stands in.
        self.scale = math.hypot(*surface.factor.z) or math.sqrt(self.first_loss)

    def distance(self, w: Vector) -> float:
        return math.hypot(*(w - self.destination))

    def of_plain_descent(self, w: Vector, learning_rate: float) -> Status:
        """An axis swings if each update overshoots its bottom."""
        swings = learning_rate * 2 * self.surface.singular_values**2 > 1
        return self._of_last_updates(w[None, :], swings)

    def of_full_batches(self, W: Matrix, is_unstable: bool) -> Status:
        """W samples the second half of the run. An axis swings if that crosses its bottom."""
        if is_unstable:
            return "diverged"
        errors = self._errors(W)
        swings = (errors.max(axis=0) > 0) & (errors.min(axis=0) < 0)
        return self._of_last_updates(W[-SETTLED:], swings)

    def of_mini_batches(self, W: Matrix, is_unstable: bool, can_diverge: bool) -> Status:
        """W samples the second half of the run. It hovers if its error is mostly jitter."""
        # Mini-batches have no exact limit, so go by how far the loss has risen.
        tolerated = max(self.first_loss, self.scale**2) * (1 if is_unstable else 1000)
        if can_diverge and self.surface.loss_at(W[-1]) > tolerated:
            return "diverged"
        if self._has_arrived(W[len(W) // 2 :]):
            return "converged"
        errors = self._errors(W)
        offset, jitter = lengths(errors.mean(axis=0)), lengths(errors.std(axis=0))
        # A swing that keeps its size, but for rounding, is no progress either.
        rises = np.count_nonzero(np.diff(lengths(errors)) > -1e-12 * jitter)
        if offset > 2 * jitter or rises < len(W) / 5:
            return "crawling"
        return "hovering" if lengths(errors).max() < self.scale else "oscillating"

    def _of_last_updates(self, W: Matrix, swings: NDArray[np.bool_]) -> Status:
        if self._has_arrived(W):
            return "converged"
        errors = np.abs(self._errors(W)).max(axis=0)
        visible = min(VISIBLE * self.scale, math.hypot(*errors) / 2)
        return "oscillating" if math.hypot(*errors[swings]) > visible else "crawling"

    def _has_arrived(self, W: Matrix) -> bool:
        """Whether the predictions and every weight are visibly at the destination, in every row."""
        factor, tolerance = self.surface.factor, VISIBLE * self.scale
        # A weight near zero is never within 1% of itself, but is there once the rest has no effect.
        gaps = np.abs(W - self.destination) - VISIBLE * np.abs(self.destination)
        effects = gaps * np.append(1, np.hypot(factor.x_mean, factor.spread))
        return bool(lengths(self._errors(W)).max() <= tolerance and effects.max() <= tolerance / 5)

    def _errors(self, W: Matrix) -> Matrix:
        """The error of the predictions along each axis of the bowl."""
        return (W - self.destination) @ self.surface.axes.T * self.surface.singular_values
