"""Gradient descent: w ← w - learning_rate · ∂L/∂w, again and again.

`training_loop` is the whole method. An update takes the gradient on a batch of rows, and an epoch
is one pass through them all. Momentum steps along a running sum of the gradients, the velocity.
Adam steps along their running mean, divided by their typical size. Both follow PyTorch.

`train` runs the loop and keeps its history. With every row in the batch and no momentum, the loop's
result has a closed form, and `descend` takes that shortcut to the same weights: along an axis of
the loss with curvature λ (see `surface.py`), t updates leave (1 - learning_rate · λ)ᵗ of the way.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from .arrays import (
    CACHED_VALUES,
    IntVector,
    Matrix,
    Vector,
    as_rows,
    as_vector,
    check_choice,
    check_count,
    check_not_negative,
)
from .convergence import Convergence, Status, judged_updates
from .model import with_ones
from .numerics.closed_form import descent_history
from .surface import LossSurface, loss_surface

type Optimizer = Literal["sgd", "adam"]
# A batch's rows, their gradient, the velocity, and the weights that the update leads to.
type Updates = Iterator[tuple[IntVector, Vector, Vector, Vector]]

# A diverging run stops before the error, the square root of the loss, can pass this.
LARGEST_ERROR = 1e74


def training_loop(
    X: Matrix,
    y: Vector,
    w: Vector,
    learning_rate: float,
    epochs: int,
    batch_size: int | None = None,
    shuffle: bool = True,
    momentum: float = 0.0,
    optimizer: str = "sgd",
    seed: int | None = 1,
) -> Updates:
    """Yield each update's rows, gradient, velocity and new w. X has the column of ones first."""
    N, random = len(y), np.random.default_rng(seed)
    size = batch_size or N
    velocity, mean_square, t = 0 * w, 0 * w, 0
    for _ in range(epochs):
        order = random.permutation(N) if shuffle and size < N else np.arange(N)
        for first in range(0, N, size):
            rows = order[first : first + size]
            batch, t = X[rows], t + 1
            gradient = -2 / len(rows) * (y[rows] - batch @ w) @ batch
            if optimizer == "adam":
                velocity = 0.9 * velocity + 0.1 * gradient
                mean_square = 0.999 * mean_square + 0.001 * gradient**2
                # Both means start at 0, which the divisions by 1 - βᵗ make up for.
                typical = np.sqrt(mean_square / (1 - 0.999**t)) + 1e-8
                w = w - learning_rate * velocity / (1 - 0.9**t) / typical
            else:
                velocity = momentum * velocity + gradient
                w = w - learning_rate * velocity
            yield rows, gradient, velocity, w


@dataclass(frozen=True)
class Trace:
    """`weights` (k, p + 1), bias first, and `losses` (k,) after each of `epochs` (k,) whole epochs.

    `status` and `distance`, from the weights to their destination, describe the end of the run.
    """

    weights: Matrix
    losses: Vector
    status: Status
    epochs: IntVector
    distance: float


@dataclass(frozen=True)
class History(Trace):
    """A trace whose row i stands after updates[i] updates, with the update that leaves it.

    That one takes gradients[i] on the rows batches[i], and adds steps[i] to the weights.
    """

    updates: IntVector
    batches: tuple[IntVector, ...]
    gradients: Matrix
    velocities: Matrix
    steps: Matrix


def starting_weights(n_features: int, seed: int | None = 1) -> Vector:
    """Small random weights (p + 1,), bias first."""
    check_count(n_features, "n_features", least=0)
    return np.random.RandomState(seed).normal(0, 0.01, n_features + 1)


def updates_per_epoch(n_rows: int, batch_size: int | None) -> int:
    """The last batch of an epoch may be short."""
    if batch_size is not None:
        check_count(batch_size, "batch_size", least=1)
    return math.ceil(n_rows / (batch_size or n_rows))


def train(
    X: ArrayLike,
    y: ArrayLike,
    learning_rate: float,
    epochs: int,
    start: ArrayLike | None = None,
    *,
    batch_size: int | None = None,
    shuffle: bool = True,
    momentum: float = 0.0,
    optimizer: Optimizer = "sgd",
    seed: int | None = 1,
    keep: ArrayLike | None = None,
    surface: LossSurface | None = None,
) -> History:
    """Run `training_loop` on X (N, p) and y (N,), keeping every update or those in `keep`.

    A diverging run ends early, at the last update that is safely finite, and keeps that one.
    """
    X, y = as_rows(X, y)
    surface = surface or loss_surface(X, y)
    start, rate = _checked_start(surface, learning_rate, epochs, start)
    check_choice(optimizer, "optimizer", get_args(Optimizer.__value__))
    is_unstable = optimizer == "sgd" and _is_unstable(surface, learning_rate, momentum)
    per_epoch, all_rows = updates_per_epoch(len(y), batch_size), np.arange(len(y))
    if per_epoch == 1 and momentum == 0 and optimizer == "sgd":
        trace = descend(surface, learning_rate, epochs, start, keep)
        slopes, batches = surface.gradient_at(trace.weights), (all_rows,) * len(trace.epochs)
        return History(
            **vars(trace),
            updates=trace.epochs,
            batches=batches,
            gradients=slopes,
            velocities=slopes,
            steps=-rate * slopes,
        )

    # On a large table, a few rows with the same gradient make a full batch far quicker.
    is_shortened = per_epoch == 1 and X.size > CACHED_VALUES
    A, target = surface.few_rows() if is_shortened else (with_ones(X), y)
    # The loop runs past the last update that is asked for, to show the one that leaves it.
    loop = training_loop(
        A, target, start, rate, epochs + 1, batch_size, shuffle, momentum, optimizer, seed
    )
    planned = epochs * per_epoch
    judged = judged_updates(planned)
    wanted = {*_kept(keep, planned, planned).tolist(), *judged}
    records = _record(loop, start, wanted, surface, all_rows if per_epoch == 1 else None)

    convergence, last = Convergence(surface, start), max(records)
    W = np.array([records[update].weights for update in judged if update in records])
    if last < planned:
        status: Status = "diverged"
    elif per_epoch == 1:
        status = convergence.of_full_batches(W, is_unstable)
    else:
        status = convergence.of_mini_batches(W, is_unstable, can_diverge=optimizer == "sgd")

    kept = _kept(keep, planned, last)
    weights, batches, *arithmetic = zip(*(records[update] for update in kept.tolist()), strict=True)
    W, distance = np.array(weights), convergence.distance(records[last].weights)
    return History(
        W,
        surface.loss_at(W),
        status,
        kept // per_epoch,
        distance,
        kept,
        batches,
        *map(np.array, arithmetic),
    )


class _Record(NamedTuple):
    weights: Vector
    batch: IntVector
    gradient: Vector
    velocity: Vector
    step: Vector


@np.errstate(over="ignore", invalid="ignore")
def _record(
    loop: Updates, w: Vector, wanted: set[int], surface: LossSurface, all_rows: IntVector | None
) -> dict[int, _Record]:
    """Run the loop to the last wanted update, or else to the last that is safely finite."""
    records, planned, largest = {}, max(wanted), LARGEST_ERROR**2 * surface.stability_limit
    for update, (rows, gradient, velocity, next_w) in enumerate(loop):
        stops = update == planned or not next_w.dot(next_w) < largest
        if stops or update in wanted:
            # A view would keep its whole epoch's order in memory.
            batch = rows.copy() if all_rows is None else all_rows
            records[update] = _Record(w, batch, gradient, velocity, next_w - w)
        if stops:
            break
        w = next_w
    return records


def descend(
    surface: LossSurface,
    learning_rate: float,
    epochs: int,
    start: ArrayLike | None = None,
    keep: ArrayLike | None = None,
) -> Trace:
    """Plain full-batch descent in closed form, keeping every epoch or those in `keep`.

    A diverging trace ends early, at the last epoch that is safely finite, and keeps that epoch.
    """
    start, rate = _checked_start(surface, learning_rate, epochs, start)
    diverges = _is_unstable(surface, learning_rate)
    last = min(epochs, _last_safe_epoch(surface, learning_rate, start)) if diverges else epochs
    kept = _kept(keep, epochs, last)
    # The last epoch is worked out too, kept or not, because the verdict is about it.
    weights, losses = descent_history(
        surface.axes, surface.singular_values, surface.Ut, rate, start, np.append(kept, last)
    )
    convergence, w = Convergence(surface, start), weights[-1]
    status = "diverged" if diverges else convergence.of_plain_descent(w, rate)
    return Trace(weights[:-1], losses[:-1] + surface.floor, status, kept, convergence.distance(w))


def _checked_start(
    surface: LossSurface, learning_rate: float, epochs: int, start: ArrayLike | None
) -> tuple[Vector, float]:
    """The start and the rate. A huge rate is capped: it diverges at once, and would overflow."""
    check_not_negative(learning_rate, "learning_rate")
    check_count(epochs, "epochs", least=0)
    n_weights = len(surface.best_weights)
    start = starting_weights(n_weights - 1) if start is None else start
    return as_vector(start, "start", length=n_weights), min(learning_rate, LARGEST_ERROR)


def _is_unstable(surface: LossSurface, learning_rate: float, momentum: float = 0.0) -> bool:
    # Exactly at the limit descent swings for ever, whichever way the limit was rounded.
    return learning_rate > surface.stability_limit_with(momentum) * (1 + 1e-12)


def _last_safe_epoch(surface: LossSurface, learning_rate: float, start: Vector) -> int:
    """The steepest axis grows fastest, by a factor of 2 · rate / limit - 1 each epoch."""
    growth = 2 * float(learning_rate) / surface.stability_limit - 1
    first_error = math.sqrt(max(float(surface.loss_at(start)), 1))
    return int(max(math.log(LARGEST_ERROR / first_error), 0) / math.log(growth))


def _kept(keep: ArrayLike | None, planned: int, reached: int) -> IntVector:
    """The updates to keep. Any that a diverging run did not reach give way to its last."""
    if keep is None:
        return np.arange(reached + 1)
    keep = as_vector(keep, "keep")
    is_increasing = len(keep) > 0 and (keep[1:] > keep[:-1]).all()
    if not (is_increasing and keep[0] >= 0 and keep[-1] <= planned and (keep % 1 == 0).all()):
        raise ValueError(f"keep must hold increasing whole numbers from 0 to {planned}.")
    return np.unique(np.minimum(keep, reached).astype(np.intp))
