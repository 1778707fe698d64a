"""What Gradient descent says.

| Claim | Colour | Means |
| --- | --- | --- |
| Converged | green | The predictions are the exact ones, to 1% of the target's spread. |
| Crawling | orange | The run has not arrived, and the weight that it names is the furthest off. |
| Oscillating | orange | The same, and what is left of the way is mostly overshoot. |
| Hovering | plain | Mini-batches have come as near as their noise lets them. |
| Diverged | red | The rate is past the largest stable one, or mini-batches blew the loss up. |
"""

import numpy as np

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.descent.results import Race, Run
from linreg_app.notation import counted, number, rounded_down, shortened
from linreg_app.stage import Verdict
from linreg_core import History

# The share of the way down that is left when a loss curve looks flat.
LOOKS_FLAT = 0.02
ADAM_MOMENTUM = 0.9


def verdict(run: Run) -> Verdict:
    status, best = run.trace.status, run.surface.best_loss
    first, last = run.trace.losses[[0, -1]]
    more = _more(run)
    if status == "diverged":
        told = "the swings across the valley grow, though the loss does not show it yet"
        if last > first:
            told = "the steps overshoot, and the loss has grown from {} to {}".format(
                *_apart(first, last)
            )
        elif len(run.updates) == 1:
            told = "the very first step could overflow, so it was not taken"
        return Verdict(f"Diverged: {told}.", "bad", more)
    if status == "converged":
        told = f"the weights have reached the bottom, where the loss is {number(last, 3)}"
        return Verdict(f"Converged: {told}.", "good", more)
    if status == "hovering":
        told = "each batch pulls its own way, so the loss jitters at {} and does not settle at {}"
        return Verdict(f"Hovering: {told.format(*_apart(last, best))}.", "plain", more)
    if status == "oscillating":
        told = f"the steps overshoot the valley, and {_furthest(run)}"
        return Verdict(f"Oscillating: {told}.", "warning", more)
    looks_flat = last - best < LOOKS_FLAT * (first - best)
    told = "most of the loss is gone, yet" if looks_flat else "descent is still on its way, and"
    return Verdict(f"Crawling: {told} {_furthest(run)}.", "warning", more)


def _furthest(run: Run) -> str:
    at = int(np.abs(run.trace.weights[-1] - run.goal).argmax())
    now, goal = _apart(run.trace.weights[-1, at], run.goal[at])
    return f"the {_names(run, at - 1)[min(at, 1)]} is {now} and should be {goal}"


def _apart(one: float, other: float) -> tuple[str, str]:
    """With the digits that it takes to tell them apart."""
    digits = next((n for n in range(3, 12) if number(one, n) != number(other, n)), 12)
    return number(one, digits), number(other, digits)


def _more(run: Run) -> str:
    """To find the largest stable rate is the exercise, so it waits here until it is asked for."""
    trace = run.trace
    after = counted(int(run.updates[-1]), "update" if run.method.batch_size else "epoch")
    if run.stability_limit is not None:
        limit = f"The largest stable rate is {number(rounded_down(run.stability_limit, 4))}."
    elif run.method.is_adam:
        limit = "Adam's steps are never much longer than its rate, so no rate makes it blow up."
    else:
        limit = "Each batch has a valley of its own, so no one rate parts stable from unstable."
    return (
        f"After {after}, the loss is {number(trace.losses[-1])} against a least of "
        f"{number(run.surface.best_loss)}, and the weights{units(run)} are "
        f"{number(trace.distance, 3)} from the exact solution.\n{limit}"
    )


def facts(run: Run) -> dict[str, float | str]:
    method, limit = run.method, run.stability_limit
    return {
        "status": run.trace.status,
        "loss": float(run.trace.losses[-1]),
        "distance": run.trace.distance,
        "rate": method.learning_rate,
        "epochs": int(run.epochs[-1]),
        "scaling": run.model.scaling,
        "optimizer": method.optimizer,
        "batch": method.batch_size or len(run.model.problem.split.y_train),
        **({} if limit is None else {"share_of_limit": method.learning_rate / limit}),
    }


def units(run: Run) -> str:
    return "" if run.model.scaling == "raw" else f" ({run.model.scaling})"


def _weight_name(problem: Problem, column: int) -> str:
    return "weight" if problem.has_line else shortened(problem.columns[column].name, 14)


def _names(run: Run, column: int) -> tuple[str, str]:
    """Of the bias and one weight, with their units."""
    problem = run.model.problem
    weight = "weight" if problem.has_line else f"weight of {_weight_name(problem, column)}"
    return f"bias{units(run)}", f"{weight}{units(run)}"


def readouts(race: Race) -> list[str]:
    """The numbers of each frame of playback, in the units of the surface and the arithmetic."""
    trace, name = race.run.trace, _weight_name(race.model.problem, race.column)
    frames = np.column_stack([trace.losses, trace.weights[:, [0, 1 + race.column]]]).tolist()
    return [f"loss {number(e)} · bias {number(b)} · {name} {number(w)}" for e, b, w in frames]


def arithmetic(race: Race) -> list[str]:
    """The update that follows the pause, with enough digits to check by hand."""
    frame = race.paused_frame
    if frame is None:
        return []
    names = zip(_names(race.run, race.column), (0, 1 + race.column), strict=True)
    return [_update(race.run, frame, name, at) for name, at in names]


def _update(run: Run, frame: int, name: str, at: int) -> str:
    method, trace = run.method, run.trace
    old, new = (number(weight, 6) for weight in trace.weights[frame : frame + 2, at])
    gradient, rate = number(run.gradient(frame)[at], 6), f"{method.learning_rate:.10g}"
    if method.optimizer == "plain":
        slope = "the batch's gradient" if method.batch_size else "gradient"
        return f"New {name} = old − rate × {slope} = {old} − {rate} × ({gradient}) = {new}"

    assert isinstance(trace, History)
    velocities = method.gradient_factor(run.model.problem) * trace.velocities[:, at]
    before, velocity = number(velocities[frame - 1] if frame else 0, 6), velocities[frame]
    if method.is_adam:
        mixed = f"{ADAM_MOMENTUM:g} × ({before}) + {1 - ADAM_MOMENTUM:g} × ({gradient})"
        step = trace.steps[frame, at]
        scale = f" ÷ {number(-method.learning_rate * velocity / step, 6)}" if step else ""
    else:
        mixed, scale = f"{method.momentum:g} × ({before}) + ({gradient})", ""
    return (
        f"Velocity = {mixed} = {number(velocity, 6)}. "
        f"New {name} = {old} − {rate} × velocity{scale} = {new}"
    )
