"""Each result in one sentence, decided from the numbers on the screen."""

import numpy as np

from linreg_app.datasets.builtin import RIDER_COUNTS
from linreg_app.datasets.problem import Powers, Problem
from linreg_app.notation import counted, number, rounded_down, score, shortened
from linreg_app.results import cached
from linreg_app.results.bikeshare import Days
from linreg_app.results.by_hand import Points
from linreg_app.results.descent import Run
from linreg_app.results.model import Descent, Model, Penalised, r2_or_nan
from linreg_app.results.peer import Comparison
from linreg_app.results.sweeps import Scores
from linreg_app.stage import Verdict
from linreg_core import loss

MOST_TERMS = 3
# Scores that differ by less than this are not worth a verdict.
CLEAR_DIFFERENCE = 0.02


def equation(model: Model) -> str:
    """In the data's own names and units. Of many terms, those that matter most."""
    problem, (bias, *weights) = model.problem, model.weights
    digits = cached.extent(problem).digits
    sizes = np.abs(weights) * cached.scaling(problem, "standardised").scale
    shown = np.sort(np.argsort(-sizes)[:MOST_TERMS])
    terms = "".join(
        f" {'−' if weights[j] < 0 else '+'} {number(abs(weights[j]), digits)} × "
        f"{problem.columns[j].label}"
        for j in shown
    )
    rest = (
        f" + {counted(len(weights) - len(shown), 'more term')}" if len(shown) < len(weights) else ""
    )
    return f"{problem.dataset.target.label} = {number(bias, digits)}{terms}{rest}"


def _training_loss(model: Model) -> float:
    split = model.problem.split
    return loss(split.y_train, model.predict(split.X_train))


def by_hand(yours: Model, exact: Model, revealed: bool) -> Verdict:
    mine, best = _training_loss(yours), _training_loss(exact)
    close = mine <= 1.02 * best + 1e-9 * np.var(exact.problem.split.y_train)
    losses = f"Your loss is {number(mine)} and the best possible is {number(best)}"
    if revealed:
        return Verdict(f"{losses}, reached by {equation(exact)}.", "good" if close else "plain")
    if close:
        return Verdict(f"{losses}: you have all but found the exact fit.", "good")
    move = "drag the line" if yours.problem.has_line else "move the weight and the bias"
    return Verdict(f"{losses}: {move} to shrink the squares.")


def moved_points(edited: Points, exact: Model) -> Verdict:
    if not edited.edits:
        return Verdict(f"The exact line is {equation(exact)}; drag one point far off to move it.")
    digits = cached.extent(edited.original).digits
    (bias, weight), (new_bias, new_weight) = (
        [number(value, digits) for value in weights]
        for weights in (cached.exact_weights(edited.original), exact.weights)
    )
    return Verdict(
        f"Changing {counted(len(edited.edits), 'point')} took the exact weight from {weight} to "
        f"{new_weight}, and the bias from {bias} to {new_bias}."
    )


def descent(run: Run) -> Verdict:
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


def _size(count: int, powers: Powers | None) -> str:
    features = counted(count, "feature")
    if powers and count > powers.n_seasons:
        return f"degree {count - powers.n_seasons}" + f" ({features})" * (powers.n_seasons > 0)
    return features


def overfitting(scores: Scores, count: int, problem: Problem, fresh: bool) -> Verdict:
    train, validation = scores.train[count - 1], scores.validation[count - 1]
    peak = int(scores.validation.argmax()) + 1
    best = scores.validation[peak - 1]
    median = "" if scores.band is None else "median "
    here = (
        f"with {_size(count, problem.powers)}, {median}training R² is {score(train)} and "
        f"validation R² is {score(validation)}"
    )
    at_peak = f"validation is best, {score(best)}, with {_size(peak, problem.powers)}"
    if count >= len(problem.train_rows):
        many = "Many fits are perfect here, and this is the one with the smallest weights"
        return Verdict(f"{many}: {here}; {at_peak}.", "warning")
    if best - validation <= CLEAR_DIFFERENCE:
        return Verdict(f"About as good as it gets: {here}; {at_peak}.", "good")
    if count > peak:
        return Verdict(f"Overfitting: {here}; {at_peak}.", "bad")
    # A new problem with fewer features has less signal in it, and no model could do better.
    cause = "Noise is much of this problem" if fresh else "Underfitting"
    return Verdict(f"{cause}: {here}; {at_peak}.", "warning")


def lasso(model: Model, alpha: float, scores: Scores, plain: Scores, chosen: float) -> Verdict:
    weights, gain = model.weights[1:], scores.validation[-1] - plain.validation[-1]
    loses = gain < -CLEAR_DIFFERENCE or scores.validation[-1] < 0
    median = "" if scores.band is None else "median "
    runs_wild = model.problem.powers and model.problem.holdout.kind == "time"
    why = " (high powers run wild past the training rows)" if runs_wild and loses else ""
    return Verdict(
        f"At alpha {alpha:g} the Lasso sets {np.count_nonzero(weights == 0)} of "
        f"{counted(len(weights), 'weight')} to zero, and its {median}validation R² is "
        f"{score(scores.validation[-1])} against {score(plain.validation[-1])} for least squares"
        f"{why}; "
        f"cross-validation picks alpha {chosen:g}.",
        "warning" if loses else "plain",
    )


def bikeshare(model: Model, days: Days, view: str) -> Verdict:
    problem, split = model.problem, model.problem.split
    names = [column.name for column in problem.columns]
    train = score(r2_or_nan(split.y_train, model.predict(split.X_train)))
    validation = score(r2_or_nan(split.y_val, model.predict(split.X_val)))
    scores = f"R² is {train} in training and {validation} in validation"
    if set(RIDER_COUNTS) <= set(names):
        leak = "casual = total − registered, so these features contain the answer"
        return Verdict(f"A leak, not a prediction: {scores}, because {leak}.", "bad")
    if view == "weights":
        order = np.argsort(-np.abs(model.weights[1:])).tolist()
        spread = cached.scaling(problem, "standardised").scale
        leaders = np.argsort(-np.abs(model.weights[1:] * spread)).tolist()
        risen = max(leaders[:3], key=lambda j: order.index(j) - leaders.index(j))
        return Verdict(
            f"A raw weight depends on its feature's units, so it is no measure of importance: "
            f"{names[risen]} is number {order.index(risen) + 1} of {len(names)} by raw weight, "
            f"and number {leaders.index(risen) + 1} once standardised."
        )
    if view == "words":
        return Verdict(f"Each weight changes one feature and holds the others still; {scores}.")
    if days.n_negative:
        below = f"the model predicts fewer than zero riders on {counted(days.n_negative, 'day')}"
        return Verdict(f"{scores}, yet {below}.")
    return Verdict(f"{scores}.")


def comparison(compared: Comparison) -> Verdict:
    ours, theirs = compared.ours.weights, compared.theirs.weights
    gap = float(np.abs(ours - theirs).max())
    differ = f"the largest difference in a weight is {number(gap, 2)}"
    if gap <= 1e-6 * np.abs(ours).max():
        return Verdict(f"The two agree: {differ}.", "good")
    mine, peers = compared.objectives
    method, problem = compared.ours.method, compared.ours.problem
    tied = abs(mine - peers) <= 1e-9 * np.var(problem.split.y_train)
    if tied and cached.exact(problem).rank < len(problem.columns):
        cause = "More than one set of weights is best here"
    elif isinstance(method, Descent) and mine > peers:
        cause = "scikit-learn solves for the least loss at once, and descent is not there yet"
    elif tied or mine > peers:
        cause = "The two fit equally well"
    else:
        cause = "At its default tolerance scikit-learn stops short of the minimum"
    goal = "penalised loss" if isinstance(method, Penalised) else "loss"
    values = f"our {goal} is {number(mine, 8)} and theirs is {number(peers, 8)}"
    return Verdict(f"{cause}: {values}, and {differ}.")
