"""Gradient descent: w ← w - learning_rate · ∂L/∂w, again and again.

`textbook.LinearModel` is that loop. The loss is a bowl, so where each update uses every row the
loop's result has a closed form, and `descend` takes that shortcut to the same weights.
"""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import IntVector, Matrix, Vector, as_vector, check_count, check_not_negative
from .numerics.closed_form import descent_history
from .surface import LossSurface

Status: TypeAlias = Literal["converged", "crawling", "oscillating", "diverged"]

# A diverging trace stops before the error, the square root of the loss, can pass this.
LARGEST_ERROR = 1e74
# A difference below this share of the whole does not show on a chart.
VISIBLE = 0.01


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

    # A rate above the cap gets no further than epoch 0, and would only overflow.
    rate = min(learning_rate, LARGEST_ERROR)
    # The last epoch is worked out too, kept or not, because the verdict is about it.
    weights, losses = descent_history(
        surface.axes, surface.singular_values, surface.Ut, rate, start, np.append(kept, last)
    )
    destination = surface.destination(start)
    gap = weights[-1] - destination
    status = "diverged" if diverges else _status(surface, learning_rate, start, destination, gap)
    return Trace(weights[:-1], losses[:-1] + surface.floor, status, kept, math.hypot(*gap))


def _last_safe_epoch(surface: LossSurface, learning_rate: float, start: Vector) -> int:
    """The steepest axis grows fastest, by a factor of 2 · rate / limit - 1 each epoch."""
    growth = 2 * float(learning_rate) / surface.stability_limit - 1
    first_error = math.sqrt(max(float(surface.loss_at(start)), 1))
    return int(max(math.log(LARGEST_ERROR / first_error), 0) / math.log(growth))


def _status(
    surface: LossSurface, learning_rate: float, start: Vector, destination: Vector, gap: Vector
) -> Status:
    """Converged means that both the predictions and every weight are visibly at the destination."""
    factor = surface.factor
    # A constant target has no spread to compare with, so the first error stands in.
    scale = math.hypot(*factor.z) or math.sqrt(surface.loss_at(start))
    errors = surface.singular_values * (surface.axes @ gap)
    error = math.hypot(*errors)

    # A weight near zero is never within 1% of itself, but is there once the rest has no effect.
    column_sizes = np.concatenate([[1], np.hypot(factor.x_mean, factor.spread)])
    effects = (np.abs(gap) - VISIBLE * np.abs(destination)) * column_sizes
    if error <= VISIBLE * scale and effects.max() <= VISIBLE * scale / 5:
        return "converged"
    swing = math.hypot(*errors[learning_rate * 2 * surface.singular_values**2 > 1])
    return "oscillating" if swing > min(VISIBLE * scale, error / 2) else "crawling"


def _as_epochs(keep: ArrayLike, epochs: int) -> IntVector:
    keep = as_vector(keep, "keep")
    is_increasing = len(keep) > 0 and (keep[1:] > keep[:-1]).all()
    if not (is_increasing and keep[0] >= 0 and keep[-1] <= epochs and (keep % 1 == 0).all()):
        raise ValueError(f"keep must hold increasing whole numbers from 0 to {epochs}.")
    return keep.astype(np.intp)
