"""What Gradient descent says."""

import numpy as np

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.descent.results import Run
from linreg_app.notation import counted, number, rounded_down, shortened
from linreg_app.stage import Verdict


def verdict(run: Run) -> Verdict:
    trace, best = run.trace, run.surface.best_loss
    units = "" if run.model.scaling == "raw" else f"{run.model.scaling} "
    distance = number(trace.distance, 3)
    after = (
        f"after {counted(int(trace.epochs[-1]), 'epoch')} the {units}weights' distance from the "
        "exact solution is"
    )
    limit = f"the largest stable rate is {number(rounded_down(run.stability_limit, 4))}"
    if trace.status == "diverged":
        why = "each step overshoots by more than the last"
        return Verdict(f"Diverged: {why}, and {after} {distance}; {limit}.", "bad")
    if trace.status == "oscillating":
        why = "each step overshoots the valley"
        return Verdict(f"Oscillating: {why}, and {after} still {distance}; {limit}.", "warning")
    if trace.status == "converged":
        return Verdict(f"Converged: {after} {distance}; {limit}.", "good")
    looks_flat = trace.losses[-1] - best < 0.02 * (trace.losses[0] - best)
    plateau = "most of the loss is gone, yet " if looks_flat else ""
    at = int(np.abs(trace.weights[-1] - run.goal).argmax())
    name = _weight_name(run.model.problem, at - 1) if at else "bias"
    furthest = f"{name} is {number(trace.weights[-1, at])} and should be {number(run.goal[at])}"
    return Verdict(f"Crawling: {plateau}{after} still {distance} ({furthest}); {limit}.", "warning")


def _weight_name(problem: Problem, column: int) -> str:
    return "weight" if problem.has_line else shortened(problem.columns[column].name, 14)


def readouts(run: Run, column: int) -> list[str]:
    """The numbers of each frame of playback, in the data's own units."""
    frames = np.column_stack([run.trace.losses, run.original[:, [0, 1 + column]]]).tolist()
    name = _weight_name(run.model.problem, column)
    return [f"loss {number(e)} · bias {number(b)} · {name} {number(w)}" for e, b, w in frames]


def arithmetic(run: Run, epoch: int | None, column: int) -> list[str]:
    """The step from `epoch`, with enough digits to check by hand."""
    epochs = run.trace.epochs.tolist()
    if epoch is None or epoch not in epochs[:-1]:
        return []
    row = epochs.index(epoch)
    old, gradient, rate = run.trace.weights[row], run.gradient(row), run.method.learning_rate
    new = old - rate * gradient
    units = "" if run.model.scaling == "raw" else f" ({run.model.scaling})"
    weight = _weight_name(run.model.problem, column)
    weight = weight if run.model.problem.has_line else f"weight of {weight}"
    return [
        f"New {name}{units} = old − rate × gradient = {number(old[at], 6)} − {rate:g} × "
        f"({number(gradient[at], 6)}) = {number(new[at], 6)}"
        for name, at in (("bias", 0), (weight, 1 + column))
    ]
