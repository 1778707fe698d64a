"""Gradient descent, with its whole history in closed form.

Along one axis of the bowl, with curvature λ, the update w ← w - rate · ∂L/∂w multiplies the
distance to the bottom by 1 - rate · λ. After t epochs, (1 - rate · λ)ᵗ of it is left. So any
epoch can be had directly, and is the same as running `textbook.LinearModel` that far.
"""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import (
    IntVector,
    Matrix,
    Vector,
    as_vector,
    check_count,
    check_not_negative,
    row_blocks,
)
from .surface import LossSurface

Status: TypeAlias = Literal["converged", "crawling", "oscillating", "diverged"]

# A diverging trace stops before the error, the square root of the loss, can pass this.
LARGEST_ERROR = 1e74
# A difference below this share of the whole does not show on a chart.
VISIBLE = 0.01
# Below this stretch an axis is level, and has no bottom to go to.
LEVEL = 1e-150
# Below this share of the way in an epoch, an axis is slow.
SLOW_STEP = 0.001


@dataclass(frozen=True)
class Trace:
    """`weights` (k, p + 1), bias first, and `losses` (k,) after each of `epochs` (k,) updates.

    `status` and `distance`, from the weights to their destination, describe the last epoch run.
    """

    weights: Matrix
    losses: Vector
    status: Status
    epochs: IntVector
    distance: float


def starting_weights(n_features: int, seed: int | None = 1) -> Vector:
    """Small random weights (p + 1,), bias first."""
    check_count(n_features, "n_features", least=0)
    return np.random.RandomState(seed).normal(0, 0.01, n_features + 1)


def descend(
    surface: LossSurface,
    learning_rate: float,
    epochs: int,
    start: ArrayLike | None = None,
    keep: ArrayLike | None = None,
) -> Trace:
    """Run w ← w - learning_rate · ∂L/∂w for `epochs` epochs, keeping them all or those in `keep`.

    A diverging trace ends early, at the last epoch that is safely finite, and keeps that epoch.
    """
    check_not_negative(learning_rate, "learning_rate")
    check_count(epochs, "epochs", least=0)
    n_weights = len(surface.best_weights)
    start = starting_weights(n_weights - 1) if start is None else start
    start = as_vector(start, "start", length=n_weights)

    # Exactly at the limit descent swings for ever, whichever way the limit was rounded.
    diverges = learning_rate > surface.stability_limit * (1 + 1e-12)
    last = min(epochs, _last_safe_epoch(surface, learning_rate, start)) if diverges else epochs
    kept = np.arange(last + 1) if keep is None else _as_epochs(keep, epochs)
    if kept[-1] > last:
        kept = np.append(kept[kept < last], last)

    # The last epoch is worked out too, kept or not, because the verdict is about it.
    weights, losses = _history(surface, learning_rate, start, np.append(kept, last))
    destination = surface.destination(start)
    gap = weights[-1] - destination
    status = "diverged" if diverges else _status(surface, learning_rate, start, destination, gap)
    return Trace(weights[:-1], losses[:-1], status, kept, math.hypot(*gap))


def _history(
    surface: LossSurface, learning_rate: float, start: Vector, epochs: IntVector
) -> tuple[Matrix, Vector]:
    """The weights (k, p + 1) and losses (k,) after each of these numbers of epochs."""
    axes, stretch = surface.axes, surface.stretch
    position = axes @ start
    squared_errors = (stretch * position - surface.aim) ** 2
    bottom = np.divide(surface.aim, stretch, out=position.copy(), where=stretch > LEVEL)

    # A rate above the cap gets no further than epoch 0, and would only overflow.
    steps = min(learning_rate, LARGEST_ERROR) * 2 * stretch**2
    # |1 - step| = 1 - shrink. Its powers go through log1p, which does not lose a tiny step.
    shrink = np.minimum(steps, 2 - steps)
    log_factors = np.log1p(-np.minimum(shrink, 1 - 1e-16))[:, None]
    n_overshooting = np.count_nonzero(steps > 1)

    # Along an axis, the weights are at bottom + left · gap. A short way towards a far bottom,
    # that would cancel, so there they are at position + (left - 1) · gap.
    gaps = (position - bottom)[:, None]
    is_far = (steps < SLOW_STEP) & (np.abs(bottom) > np.abs(position))
    anchors = np.where(is_far, position, bottom)[:, None]

    weights, losses = np.empty((len(epochs), len(start))), np.empty(len(epochs))
    # Each run reads all the axes, so with many of them it must be long enough to be worth that.
    for rows in row_blocks(len(epochs), len(start), least=len(start) // 8):
        exponents = log_factors.dot(epochs[None, rows])
        # The bounds keep clear of the tiniest floats, on which processors are very slow.
        exponents.clip(-300.0, 300.0, out=exponents)
        left_less_one = np.expm1(exponents[is_far])
        left = np.exp(exponents, out=exponents)
        losses[rows] = squared_errors @ left**2 + surface.floor
        if n_overshooting:
            # The steepest axes come first, and are on the far side after each odd epoch.
            left[:n_overshooting] *= 1 - 2 * (epochs[rows] & 1)
        left[is_far] = left_less_one
        positions = np.multiply(left, gaps, out=left)
        positions += anchors
        np.matmul(positions.T, axes, out=weights[rows])
    if len(axes) < len(start):
        # With more weights than rows, part of the start lies along no axis, and never moves.
        weights += start - position @ axes
    weights[epochs == 0] = start
    return weights, losses


def _last_safe_epoch(surface: LossSurface, learning_rate: float, start: Vector) -> int:
    """The steepest axis grows fastest, by a factor of 2 · rate / limit - 1 each epoch."""
    growth = 2 * float(learning_rate) / surface.stability_limit - 1
    first_error = math.sqrt(max(float(surface.loss_at(start)), 1))
    return int(max(math.log(LARGEST_ERROR / first_error), 0) / math.log(growth))


def _status(
    surface: LossSurface, learning_rate: float, start: Vector, destination: Vector, gap: Vector
) -> Status:
    """Converged means that both the predictions and every weight are visibly at the destination."""
    summary = surface.summary
    # A constant target has no spread to compare with, so the first error stands in.
    scale = math.hypot(*summary.z) or math.sqrt(surface.loss_at(start))
    errors = surface.stretch * (surface.axes @ gap)
    error = math.hypot(*errors)

    # A weight near zero is never within 1% of itself, but is there once the rest has no effect.
    column_sizes = np.concatenate([[1], np.hypot(summary.x_mean, summary.spread)])
    effects = (np.abs(gap) - VISIBLE * np.abs(destination)) * column_sizes
    if error <= VISIBLE * scale and effects.max() <= VISIBLE * scale / 5:
        return "converged"
    swing = math.hypot(*errors[learning_rate * 2 * surface.stretch**2 > 1])
    return "oscillating" if swing > min(VISIBLE * scale, error / 2) else "crawling"


def _as_epochs(keep: ArrayLike, epochs: int) -> IntVector:
    keep = as_vector(keep, "keep")
    is_increasing = len(keep) > 0 and (keep[1:] > keep[:-1]).all()
    if not (is_increasing and keep[0] >= 0 and keep[-1] <= epochs and (keep % 1 == 0).all()):
        raise ValueError(f"keep must hold increasing whole numbers from 0 to {epochs}.")
    return keep.astype(np.intp)
