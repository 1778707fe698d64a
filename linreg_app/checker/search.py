"""Finds the variations of descent that print a student's numbers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np

from linreg_app.checker import findings, readings, variations
from linreg_app.checker.findings import Finding, Findings
from linreg_app.checker.printed import MOST_STRAYS, Numbers, Paste
from linreg_app.checker.readings import MEASURES, Order, Timing
from linreg_app.checker.variations import Variation
from linreg_app.datasets.problem import Problem
from linreg_app.methods.descent import Descent, surface
from linreg_core import IntVector, Matrix, Vector

# Most variations fail on a few of the losses, and only the rest are tried on them all.
N_PROBES = 7

type Starts = Mapping[tuple[float, ...], Finding | None]


@dataclass(frozen=True)
class Task:
    """The descent that the student was asked for."""

    problem: Problem
    scaling: str
    method: Descent

    @property
    def n_rows(self) -> int:
        return len(self.problem.split.y_train)


@dataclass(frozen=True)
class Explanation:
    """A variation and a reading of the paste that fit each other, to within a share `misfit`."""

    findings: Findings
    misfit: float
    paste: Paste
    run: Variation
    start: tuple[float, ...]
    order: Order | None
    timing: Timing | None
    measure: str | None

    @property
    def causes(self) -> Findings:
        return frozenset(finding for finding in self.findings if finding.kind == "cause")

    @property
    def is_right(self) -> bool:
        return all(finding.kind in ("convention", "remark") for finding in self.findings)

    @property
    def rank(self) -> tuple[int, int, int]:
        """First come those with fewer causes, then those that explain more, then the simpler."""
        n_findings = sum(finding.kind != "remark" for finding in self.findings)
        return len(self.causes), -len(self.paste.given), n_findings


@np.errstate(all="ignore")
def _misfit(ours: Matrix, low: Vector, high: Vector, scale: Matrix, overflow: float) -> Matrix:
    """How far ours lie outside the printed bounds, as a share of `scale`."""
    outside = np.maximum(np.maximum(low - ours, ours - high), 0) / (scale + 1e-300)
    both_overflow = ~np.isfinite(low) & ~(np.abs(ours) < overflow)
    return np.where(both_overflow, 0, np.where(np.isnan(outside), np.inf, outside))


def _overflow(numbers: Numbers) -> float:
    """A sum over the rows overflows some way before its result would."""
    return 1e30 if numbers.may_be_single else 1e295


@np.errstate(all="ignore")
def loss_misfit(
    task: Task, ours: Matrix, losses: Numbers, measure: str, at: IntVector | slice = slice(None)
) -> Matrix:
    """The last axis of `ours` goes with the pasted losses `at` these positions."""
    values, rounding = losses.values[at], losses.rounding[at]
    low, high = (readings.as_mean(values + way * rounding, measure, task.n_rows) for way in (-1, 1))
    # Predictions are rounded in proportion to the target, however small the loss has become.
    factor = surface(task.problem, "raw").factor
    square = factor.y_mean**2 + factor.z @ factor.z
    scale = ours + np.sqrt(ours) * np.sqrt(square) / 4 + 1e-6 * square
    return _misfit(ours, low, high, scale, _overflow(losses))


def _probe_losses(
    task: Task, runs: list[Variation], starts: Matrix, losses: Numbers, timings: list[Timing]
) -> Matrix:
    """The misfit at a few epochs: (runs, starts, timings, measures)."""
    probes = np.unique(np.geomspace(1, len(losses), N_PROBES).round().astype(int)) - 1
    epochs, places = np.unique([timing.epochs[probes] for timing in timings], return_inverse=True)
    ours = np.moveaxis(variations.losses_at(runs, starts, epochs), 2, 1)[:, :, places]
    misfits = [loss_misfit(task, ours, losses, measure, probes) for measure in MEASURES]
    worst: Matrix = np.stack(misfits, axis=-1).max(axis=-2)
    return worst


@np.errstate(all="ignore")
def _weight_misfit(
    task: Task, runs: list[Variation], starts: Matrix, weights: Numbers, orders: list[Order]
) -> Matrix:
    """(runs, starts, orders)."""
    counts = sorted({order.epochs for order in orders})
    scaled = variations.weights_at(runs, starts, np.array(counts))[..., :-1]
    scalings = [variations.scaling(task.problem, run.scaling) for run in runs]
    shift, scale = np.array([(each.shift, each.scale) for each in scalings]).swapaxes(0, 1)
    own = scaled.copy()
    own[..., 1:] /= scale[:, None, None]
    own[..., 0] -= np.vecdot(own[..., 1:], shift[:, None, None])

    low, high = weights.values - weights.rounding, weights.values + weights.rounding
    misfits = []
    for order in orders:
        ours = (own if order.in_own_units else scaled)[:, counts.index(order.epochs)]
        # A weight that is near zero is still rounded in proportion to the others.
        sizes = np.abs(ours)
        size = np.minimum(sizes.max(axis=-1, keepdims=True), 100 * sizes)[..., order.places]
        misfit = _misfit(ours[..., order.places], low, high, size, _overflow(weights))
        misfits.append(misfit.max(axis=-1))
    return np.stack(misfits, axis=-1)


def gradient_findings(
    task: Task, run: Variation, losses: Numbers | None, measure: str | None
) -> Findings:
    """An RMSE that is labelled as one is a score, and does not say what their loss is."""
    is_score = losses is not None and measure == losses.label.measure
    loss = None if is_score else measure
    return findings.of_gradient_and_loss(run.gradient, loss, task.method.gradient)


def history(run: Variation, start: tuple[float, ...], timing: Timing) -> Vector:
    return variations.losses_at([run], np.array([start]), timing.epochs).ravel()


def explain(
    task: Task, pastes: list[Paste], runs: list[Variation], starts: Starts, slack: float
) -> list[Explanation]:
    """Those that fit to within `slack`, simplest first, and none that only adds to another.

    Numbers that cannot be placed as losses are left out, and never outvote the weights.
    """
    found = _fitting(task, pastes, runs, starts, slack)
    if found and not (found[0].causes and _is_guess(found[0].paste.losses)):
        return found
    weights_alone = [replace(paste, losses=None) for paste in pastes if len(paste.given) == 2]
    alone = _fitting(task, weights_alone, runs, starts, slack)
    return alone if alone and not (found and alone[0].causes) else found


def _is_guess(losses: Numbers | None) -> bool:
    return losses is not None and losses.label.role != "losses" and len(losses) <= MOST_STRAYS


def _fitting(
    task: Task, pastes: list[Paste], runs: list[Variation], starts: Starts, slack: float
) -> list[Explanation]:
    losses_of = lru_cache(maxsize=8)(history)
    # Where one variation fails, those like it do, so these places are tried first.
    failed_at: dict[int, list[int]] = defaultdict(list)
    found = [
        candidate for paste in pastes for candidate in _candidates(task, paste, runs, starts, slack)
    ]
    kept: list[Explanation] = []
    for explanation in sorted(found, key=lambda each: (each.rank, each.misfit)):
        causes, losses = explanation.causes, explanation.paste.losses
        if any(
            (frozenset() < other.causes < causes)
            or (other.causes == causes and other.rank < explanation.rank)
            or other.findings == explanation.findings
            for other in kept
        ):
            continue
        if losses and explanation.timing and explanation.measure:
            run, start, timing = explanation.run, explanation.start, explanation.timing
            if suspects := failed_at[id(losses)]:
                at = np.array(suspects)
                ours = history(run, start, replace(timing, epochs=timing.epochs[at]))
                if loss_misfit(task, ours, losses, explanation.measure, at).max() > slack:
                    continue
            misfit = loss_misfit(task, losses_of(run, start, timing), losses, explanation.measure)
            if misfit.max() > slack:
                suspects.append(int(misfit.argmax()))
                continue
        kept.append(explanation)
    return kept


def _candidates(
    task: Task, paste: Paste, runs: list[Variation], starts: Starts, slack: float
) -> Iterator[Explanation]:
    """Only some of the losses are checked."""
    stack, listed = np.array(list(starts)), list(starts)
    orders: list[Order | None] = [None]
    loss_readings: list[tuple[Timing | None, str | None]] = [(None, None)]
    of_weights: Matrix = np.zeros((len(runs), len(starts), 1))
    of_losses = of_weights
    if paste.weights:
        possible = readings.orders(paste.weights, stack.shape[1], task.method.epochs)
        of_weights, orders = _weight_misfit(task, runs, stack, paste.weights, possible), [*possible]
    if paste.losses:
        timings = readings.timings(paste.losses, task.method.epochs)
        of_losses = _probe_losses(task, runs, stack, paste.losses, timings)
        of_losses = of_losses.reshape(len(runs), len(starts), -1)
        loss_readings = list(product(timings, MEASURES))

    misfits = np.maximum(of_weights[..., None], of_losses[:, :, None])
    for at, s, o, reading in np.argwhere(misfits <= slack).tolist():
        run, start, order, (timing, measure) = (
            runs[at],
            listed[s],
            orders[o],
            loss_readings[reading],
        )
        found = {finding for finding in (run.finding, starts[start]) if finding}
        found |= gradient_findings(task, run, paste.losses, measure)
        found.update(*(each.findings for each in (order, timing) if each))
        if found & {findings.NO_BIAS, findings.BIAS_LEFT_OUT}:
            found.discard(findings.BIAS_LAST)
        if findings.NO_BIAS in found:
            found.discard(findings.BIAS_LEFT_OUT)
        elif findings.FROZEN_BIAS in found and findings.BIAS_LEFT_OUT in found:
            continue
        if order and timing:
            # The weights settle how many epochs there were.
            found.discard(findings.EXTRA_LOSS)
        misfit = misfits.item(at, s, o, reading)
        yield Explanation(frozenset(found), misfit, paste, run, start, order, timing, measure)
