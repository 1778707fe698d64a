"""Gradient descent as students write it, rightly and wrongly, all run at once.

The loss is quadratic, so one epoch of any of them is w ← w + D w, once w has a 1 on its end. Two
epochs are then w ← w + (2D + D²) w, and so 100,000 take 17 squarings, whatever the number of rows.
"""

from dataclasses import dataclass

import numpy as np

from linreg_app.checker import findings
from linreg_app.checker.findings import Finding
from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.methods.descent import surface
from linreg_core import IntVector, Matrix, Scaling
from linreg_core.arrays import row_blocks

# Large steps are squared one run at a time, so that they stay in the processor's cache.
MOST_AT_ONCE = 2**18
OTHER_FAULTS = (findings.WRONG_SIGN, findings.NO_BIAS, findings.FROZEN_BIAS)
LOOP_FAULTS = (findings.BIAS_EARLY, findings.WEIGHTS_EARLY, *OTHER_FAULTS)


@dataclass(frozen=True, eq=False)
class Variation:
    """`errors` turns the weights, with their 1, into a vector whose squared length is the loss."""

    gradient: str
    # The gradient is this many times the mean form's.
    size: float
    scaling: str
    finding: Finding | None
    step: Matrix
    errors: Matrix


@cached.cached
def scaling(problem: Problem, kind: str) -> Scaling:
    if kind not in ("sample", "range"):
        return cached.scaling(problem, kind)
    usual, X = cached.scaling(problem, "standardised"), problem.split.X_train
    if kind == "sample":
        correction = np.sqrt(len(X) / max(len(X) - 1, 1))
        return Scaling(usual.shift, usual.scale * correction, usual.rounding)
    width = np.ptp(X, axis=0)
    return Scaling(X.min(axis=0), np.where(width > usual.rounding, width, 1), usual.rounding)


@cached.cached
def _errors(problem: Problem, kind: str) -> Matrix:
    """[[1, x̄, -ȳ], [0, R, -z]], from the core's R factor of the rows, for scaled features."""
    table, scaled = surface(problem, "raw").factor.table.copy(), scaling(problem, kind)
    table[0, 1:-1] -= scaled.shift
    table /= np.r_[1, scaled.scale, -1]
    return table


def variations(problem: Problem, kind: str, learning_rate: float) -> list[Variation]:
    """Each size of gradient with each fault in the loop, and with each other scaling."""
    n_rows = len(problem.split.y_train)
    sizes = {"mean": 1, "half": 0.5, "twice mean": 2, "sum": n_rows / 2, "twice sum": n_rows}
    # With centred features, the order in which the bias and weights are updated changes nothing.
    faults = LOOP_FAULTS if kind == "raw" else OTHER_FAULTS
    found = []
    for other, scaled in findings.SCALED.items():
        errors = _errors(problem, other)
        slope = 2 * errors.T @ errors
        slope[-1] = 0
        for gradient, size in sizes.items():
            step = -learning_rate * size * slope
            found += [
                Variation(gradient, size, other, finding, _with_fault(step, finding), errors)
                for finding in ((None, *faults) if other == kind else (scaled,))
            ]

    # The exact solution is a descent that gets there in one step.
    errors = _errors(problem, kind)
    jump = -np.eye(errors.shape[1])
    jump[:, -1] = np.append(surface(problem, kind).best_weights, 0)
    return [*found, Variation("exact", 0, kind, findings.EXACT, jump, errors)]


def _with_fault(step: Matrix, fault: Finding | None) -> Matrix:
    if fault not in LOOP_FAULTS:
        return step
    if fault is findings.WRONG_SIGN:
        return -step
    changed = step.copy()
    if fault is findings.BIAS_EARLY:
        changed[1:] += np.outer(step[1:, 0], step[0])
    elif fault is findings.WEIGHTS_EARLY:
        changed[0] += step[0, 1:] @ step[1:]
    else:
        changed[0] = 0
    return changed


@np.errstate(all="ignore")
def weights_at(runs: list[Variation], starts: Matrix, epochs: IntVector) -> Matrix:
    """(runs, epochs, starts, p + 2): the weights, with their 1, after these numbers of epochs."""
    if len(runs) > 1 and len(runs) * runs[0].step.size > MOST_AT_ONCE:
        return np.concatenate([weights_at([run], starts, epochs) for run in runs])
    steps = np.array([run.step.T for run in runs])
    weights = np.ones((len(runs), len(epochs), len(starts), steps.shape[1]))
    weights[..., :-1] = starts
    weights[[run.finding is findings.NO_BIAS for run in runs], ..., 0] = 0
    for bit in range(int(epochs.max()).bit_length()):
        if bit:
            steps = 2 * steps + steps @ steps
        is_due = epochs >> bit & 1 == 1
        due = weights[:, is_due]
        weights[:, is_due] = due + (due.reshape(len(runs), -1, len(steps[0])) @ steps).reshape(
            due.shape
        )
    return weights


@np.errstate(all="ignore")
def losses_at(runs: list[Variation], starts: Matrix, epochs: IntVector) -> Matrix:
    """(runs, epochs, starts): the mean squared error after these numbers of epochs."""
    to_errors = np.array([run.errors.T for run in runs])
    losses = np.empty((len(runs), len(epochs), len(starts)))
    for block in row_blocks(len(epochs), starts.shape[1], least=2 * starts.shape[1]):
        weights = weights_at(runs, starts, epochs[block])
        errors = weights.reshape(len(runs), -1, weights.shape[-1]) @ to_errors
        losses[:, block] = np.vecdot(errors, errors).reshape(weights.shape[:-1])
    return losses
