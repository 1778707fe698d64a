"""What pasted numbers may stand for: which epochs, which kind of loss, which order of weights."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_app.checker import findings
from linreg_app.checker.findings import Finding, Findings
from linreg_app.checker.printed import Numbers
from linreg_app.notation import counted
from linreg_core import IntVector, Vector

MEASURES = ("mean", "half mean", "root", "sum", "half sum")


@dataclass(frozen=True, eq=False)
class Timing:
    """Each loss was taken after this many updates."""

    epochs: IntVector
    findings: Findings


@dataclass(frozen=True, eq=False)
class Order:
    """Pasted number k is weight `places[k]`, counting the bias as 0, after `epochs` updates."""

    places: IntVector
    epochs: int
    in_own_units: bool
    findings: Findings


@np.errstate(over="ignore")
def as_mean(values: Vector, measure: str, n_rows: int) -> Vector:
    """Losses of this measure as mean squared errors."""
    if measure == "root":
        return values * np.abs(values)
    return values * {"mean": 1, "half mean": 2, "sum": 1 / n_rows, "half sum": 2 / n_rows}[measure]


def orders(weights: Numbers, n_weights: int, epochs: int) -> list[Order]:
    places = np.arange(n_weights)
    layouts: list[tuple[IntVector, set[Finding]]] = [(places[1:], {findings.BIAS_LEFT_OUT})]
    if len(weights) == n_weights:
        layouts = [(places, set()), (np.roll(places, -1), {findings.BIAS_LAST})]
    counts = {epochs: set(), epochs + 1: {findings.ONE_MORE}, epochs - 1: {findings.ONE_FEWER}}
    if weights.epochs is not None:
        # A log counts from 0 or from 1, and prints before or after the update.
        logged = int(weights.epochs[0])
        counts = {
            count: set() if count == epochs else {_covering(count, epochs)}
            for count in (logged, logged + 1, max(logged - 1, 0))
        }
    return [
        Order(layout, count, bool(units), frozenset(laid | ran | units))
        for layout, laid in layouts
        for count, ran in counts.items()
        for units in (set(), {findings.OWN_UNITS})
    ]


def _covering(count: int, epochs: int) -> Finding:
    return Finding("remark", f"They cover {counted(count, 'epoch')}; the page runs {epochs:,}.")


def timings(losses: Numbers, epochs: int) -> list[Timing]:
    """The first is the likeliest."""
    return [Timing(at, frozenset(found)) for at, found in _timings(losses, epochs) if at.min() >= 0]


def _timings(losses: Numbers, epochs: int) -> Iterator[tuple[IntVector, set[Finding]]]:
    after, more, fewer = findings.LOSS_AFTER, findings.ONE_MORE, findings.ONE_FEWER
    if losses.epochs is not None:
        # Epochs are counted from 0 by some, and from 1 by others.
        yield from (
            (losses.epochs, set()),
            (losses.epochs - 1, set()),
            (losses.epochs + 1, {after}),
        )
        return

    n, steps = len(losses), np.arange(len(losses))
    whole_runs: dict[tuple[int, int], set[Finding]] = {
        (0, epochs - 1): set(),
        (1, epochs): {after},
        (0, epochs): {findings.EXTRA_LOSS},
        (0, epochs - 2): {fewer},
        (1, epochs - 1): {after, fewer},
        (1, epochs + 1): {after, more},
        (0, epochs + 1): {more},
    }
    is_whole = False
    for (first, last), found in whole_runs.items():
        left_out = last - first + 1 - n
        if left_out == 0 or (losses.gap is not None and left_out > 0):
            is_whole = True
            yield first + steps + left_out * (steps >= (losses.gap or 0)), found
    if is_whole and n > 2:
        return

    if n < epochs:
        # One final loss says nothing of when a loop records it.
        late = {after} if n > 1 else set()
        for last, found in ((-1, set()), (0, late), (1, late | {more}), (-2, {fewer})):
            yield steps + epochs + last + 1 - n, found
    if n > 1:
        remark = _covering(n, epochs)
        yield from ((steps, {remark}), (steps + 1, {remark, after}))
        for stride in {round(epochs / n), round(epochs / (n - 1))} - {0, 1}:
            remark = Finding("remark", f"They are {stride:,} epochs apart.")
            for first, found in ((0, set()), (1, {after}), (stride - 1, set()), (stride, {after})):
                yield first + stride * steps, found | {remark}
    else:
        yield steps, {Finding("remark", "It is the loss at the start.")}
