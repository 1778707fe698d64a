"""What can be said about a student's numbers, and how surely."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_app.checker import findings, readings, variations
from linreg_app.checker.printed import Numbers, Paste
from linreg_app.checker.search import (
    Explanation,
    Starts,
    Task,
    explain,
    gradient_findings,
    history,
    loss_misfit,
)
from linreg_app.checker.variations import Variation
from linreg_app.methods.descent import MOST_EPOCHS, Descent, surface
from linreg_core import IntVector, Vector

MOST_COLUMNS = 300
# Losses times weights: each loss is worked out from all the weights of its epoch.
MOST_WORK = 600_000
# The shares by which right answers differ: in 64 bits, in 32, and in 32 after many epochs.
DOUBLE, SINGLE, DRIFT = 1e-9, 2e-6, 1e-4
# Another release of the CO₂ record stays within this share of ours.
NEAR = 0.06
N_OTHER_STARTS = 400
MOST_AXES = 6
USUAL_RATES = tuple(float(f"{digit}e-{power}") for power in range(1, 6) for digit in (1, 2, 3, 5))
USUAL_EPOCHS = (10, 20, 30, 50, 100, 200, 300, 500, 1000, 1500, 2000, 5000, 10_000)


@dataclass(frozen=True)
class Losses:
    """The student's as mean squared errors, beside ours. They first differ at position `parts`."""

    epochs: IntVector
    theirs: Vector
    ours: Vector
    measure: str
    parts: int | None


@dataclass(frozen=True)
class OtherSettings:
    """Not the page's, but a right descent with them prints this reading of the paste."""

    method: Descent
    paste: Paste


@dataclass(frozen=True)
class Diagnosis:
    """`explanations` are simplest first. `weights` are in our order and scaling, with NaN for
    one that was not given. `method` is ours, with any valid conventions of theirs."""

    paste: Paste
    method: Descent
    explanations: list[Explanation]
    weights: Vector | None
    losses: Losses | None
    # A right descent from some other start could have printed the same.
    other_start_fits: bool = False
    is_near: bool = False
    # The exact solution prints the same, as would any gradient that leads to it.
    is_converged: bool = False
    other_settings: OtherSettings | None = None


def diagnose(task: Task, pastes: list[Paste], knows_start: bool = False) -> Diagnosis:
    """`pastes` are the ways to read one text. Raises ValueError if the job is too large."""
    n_weights = len(task.method.start)
    if n_weights - 1 > MOST_COLUMNS:
        raise ValueError(
            f"Up to {MOST_COLUMNS} features can be checked, and this data has {n_weights - 1:,}."
        )
    if any(len(paste.losses or ()) > MOST_WORK // n_weights for paste in pastes):
        raise ValueError(
            f"With {n_weights - 1} features, up to {MOST_WORK // n_weights:,} losses can be "
            "checked. Paste fewer epochs, such as every 100th."
        )
    runs = variations.variations(task.problem, task.scaling, task.method.learning_rate)
    right = [run for run in runs if run.finding in (None, findings.EXACT)]
    (ours,) = (run for run in right if run.gradient == task.method.gradient)
    starts = _starts(task.method.start)

    def agreeing(slack: float) -> list[Explanation]:
        return [each for each in explain(task, pastes, right, starts, slack) if not each.causes]

    slack = SINGLE if all(each.may_be_single for each in pastes[0].given.values()) else DOUBLE
    found = explain(task, pastes, runs, starts, slack) or agreeing(DRIFT)
    slack = max([slack, *(2 * each.misfit for each in found[:1])])
    near = agreeing(NEAR) if task.problem.dataset.seasonal and not found else []

    best = next(iter(found + near), None)
    other = None
    if not found or not (found[0].is_right or found[0].findings & findings.OF_EPOCH_COUNT):
        other = _other_settings(task, pastes, ours, starts, slack)
    paste = best.paste if best else other.paste if other else pastes[0]
    is_agreed = bool(found) and not found[0].causes
    is_converged = is_agreed and any(
        each.paste is paste for each in explain(task, [paste], right[-1:], starts, slack)
    )
    method = task.method
    if best and found and is_adopted(best):
        rate = method.learning_rate * best.run.size
        epochs = min(max(best.order.epochs, 1), MOST_EPOCHS) if best.order else method.epochs
        ours, method = best.run, Descent(rate, epochs, best.start, "mean")
    # What the student calls a loss is compared with ours, even if only the weights fit.
    if (losses := pastes[0].losses) and losses.label.role == "losses":
        paste = replace(paste, losses=losses)
    diagnosis = Diagnosis(
        paste,
        method,
        found,
        _weights(task, paste.weights, best) if paste.weights else None,
        _losses(task, paste.losses, best, ours, method.start, slack) if paste.losses else None,
        is_near=bool(near),
        is_converged=is_converged,
        other_settings=other,
    )
    if knows_start or is_agreed or other:
        return diagnosis
    if found:
        return replace(diagnosis, other_start_fits=_fits_by_chance(task, found[0], right, slack))
    if paste.losses and not paste.weights:
        decaying = _from_any_start(task, paste.losses, right, slack)
        if decaying:
            compared = _losses(task, paste.losses, decaying, ours, method.start, slack)
            return Diagnosis(paste, method, [decaying], None, compared)
    return diagnosis


def is_adopted(best: Explanation) -> bool:
    """Whether their way is plainly right, so that ours is shown with their conventions."""
    unsure = {findings.HALF_GRADIENT, findings.SUMMED_GRADIENT, findings.OTHER_START}
    return not (best.causes or best.run.finding or best.findings & unsure)


def _starts(start: tuple[float, ...]) -> Starts:
    # With the bias last, the same random numbers go to different weights. Later entries win.
    rolled = (start[-1], *start[:-1])
    return {rolled: findings.BIAS_LAST, (0.0,) * len(start): findings.ZERO_START, start: None}


def _other_settings(
    task: Task, pastes: list[Paste], ours: Variation, starts: Starts, slack: float
) -> OtherSettings | None:
    """The commonest slip of all is to leave the page's sliders where they were."""
    page, losses = task.method, pastes[0].losses
    if len(page.start) > 30:
        return None
    rates = {
        replace(ours, step=ours.step * (rate / page.learning_rate)): rate
        for rate in (page.learning_rate, *USUAL_RATES)
    }
    counts = [page.epochs, *USUAL_EPOCHS]
    if losses:
        # Their run is at least as long as what it printed.
        printed = len(losses) - 1 if losses.epochs is None else int(losses.epochs.max())
        if printed > page.epochs + 1:
            longer = [count for count in USUAL_EPOCHS if count >= printed][:3]
            counts = [printed + 1, printed] if losses.epochs is None else [*longer, printed + 1]
    for epochs in dict.fromkeys(counts):
        asked = replace(task, method=replace(page, epochs=epochs))
        for each in explain(asked, pastes, list(rates), starts, slack):
            # Among so many settings, some would fit a few digits by chance.
            if each.is_right and each.paste.n_digits >= 7:
                other = replace(asked.method, learning_rate=rates[each.run])
                return None if other == page else OtherSettings(other, each.paste)
    return None


def _fits_by_chance(task: Task, best: Explanation, right: list[Variation], slack: float) -> bool:
    """Tries small random starts like ours, and some as large as np.random.randn gives."""
    paste = best.paste
    # There are so many variations that some fit any few digits, and pairs of them fit more.
    if paste.n_digits < 2 + 2 * len(best.causes):
        return True
    if paste.losses and len(paste.losses) == 1 and not paste.weights:
        # Some start leads to any one loss that is above the least.
        return paste.losses.may_be_single
    if all(np.all(each.rounding < 1e-7 * np.abs(each.values)) for each in paste.given.values()):
        return False
    draws = np.random.default_rng(0).normal(size=(N_OTHER_STARTS, len(task.method.start)))
    draws[N_OTHER_STARTS // 4 :] *= 0.01
    starts = dict.fromkeys(map(tuple, draws.tolist()), findings.OTHER_START)
    # So few starts would miss a narrow fit, so a near miss counts too.
    loose = {name: replace(each, rounding=3 * each.rounding) for name, each in paste.given.items()}
    near = Paste(loose.get("weights"), loose.get("losses"))
    found = explain(task, [near], right[:-1], starts, slack)
    return any(each.paste is near and not each.causes for each in found)


@np.errstate(all="ignore")
def _from_any_start(
    task: Task, losses: Numbers, right: list[Variation], slack: float
) -> Explanation | None:
    """Wherever it starts, a right descent has L = L* + Σ cₖ (1 - rate · λₖ)²ᵗ with each cₖ ≥ 0.

    With many axes k such a sum could follow nearly any curve, and would prove nothing.
    """
    n_axes = len(task.method.start)
    if n_axes > MOST_AXES or len(losses) < 2 * n_axes + 2:
        return None
    best_loss = surface(task.problem, task.scaling).best_loss
    timing = readings.timings(losses, task.method.epochs)[0]
    for run in right[:-1]:
        decays = (1 + np.linalg.eigvalsh(run.step[:-1, :-1])) ** (2 * timing.epochs[:, None])
        for measure in readings.MEASURES:
            found = gradient_findings(task, run, losses, measure)
            theirs = readings.as_mean(losses.values, measure, task.n_rows)
            room = readings.as_mean(losses.rounding, measure, task.n_rows) + slack * theirs
            terms, aim = decays / room[:, None], (theirs - best_loss) / room
            if findings.of_kind(found, "cause") or not np.isfinite(np.c_[terms, aim]).all():
                continue
            sizes = np.abs(terms).max(axis=0) + 1e-300
            amounts = np.maximum(np.linalg.lstsq(terms / sizes, aim)[0], 0)
            if np.abs(terms / sizes @ amounts - aim).max() <= 2:
                found |= {findings.OTHER_START}
                return Explanation(found, 0, Paste(losses=losses), run, (), None, timing, measure)
    return None


def _weights(task: Task, weights: Numbers, best: Explanation | None) -> Vector:
    n_weights = len(task.method.start)
    theirs = np.full(n_weights, np.nan)
    if best is None or best.order is None:
        theirs[-len(weights) :] = weights.values
        return theirs
    theirs[0] = 0 if findings.NO_BIAS in best.findings else np.nan
    theirs[best.order.places] = weights.values
    seen_as = "raw" if best.order.in_own_units else best.run.scaling
    if seen_as == task.scaling or not np.all(np.abs(theirs) < 1e100):
        return theirs
    own_units = variations.scaling(task.problem, seen_as).to_original(theirs)
    return variations.scaling(task.problem, task.scaling).from_original(own_units)


def _losses(
    task: Task,
    losses: Numbers,
    best: Explanation | None,
    ours: Variation,
    start: tuple[float, ...],
    slack: float,
) -> Losses:
    """With no explanation, the reading is the one that keeps to our losses for longest."""
    tried = [(best.timing, best.measure)] if best and best.timing and best.measure else []
    if not tried:
        timings = readings.timings(losses, task.method.epochs)
        # Nothing says that a few numbers are the end of a run, so from the start is likelier.
        timings.sort(key=lambda timing: len(losses) > 1 and timing.epochs[0] > 1)
        tried = [(timing, measure) for measure in readings.MEASURES for timing in timings]
    histories = {timing: history(ours, start, timing) for timing in dict(tried)}

    compared = []
    for timing, measure in tried:
        (differ,) = np.nonzero(loss_misfit(task, histories[timing], losses, measure) > slack)
        theirs = readings.as_mean(losses.values, measure, task.n_rows)
        parts = int(differ[0]) if len(differ) else None
        compared.append(Losses(timing.epochs, theirs, histories[timing], measure, parts))
    return max(compared, key=lambda each: len(losses) if each.parts is None else each.parts)
