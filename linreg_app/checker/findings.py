"""The ways in which a student's descent can differ from ours, and what to call each."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, order=True)
class Finding:
    """A "convention" is as right as ours. A "cause" is why two results differ. A "doubt" is one or
    the other, depending on code that the numbers do not show. A "remark" is about the paste."""

    kind: Literal["convention", "cause", "doubt", "remark"]
    text: str


type Findings = frozenset[Finding]

SUM_FORM = Finding("convention", "the sum form of the gradient")
MEAN_FORM = Finding("convention", "the mean form of the gradient")
HALF_LOSS = Finding("convention", "half the MSE as the loss")
SUMMED_LOSS = Finding("convention", "a summed loss")
BIAS_LAST = Finding("convention", "the bias last")
ZERO_START = Finding("convention", "a start from zero")
OTHER_START = Finding("convention", "a start other than ours")
LOSS_AFTER = Finding("convention", "the loss recorded after each update")
OWN_UNITS = Finding("convention", "weights in the data's own units")
EXACT = Finding("convention", "the exact solution, or enough epochs to reach it")

HALF_GRADIENT = Finding(
    "doubt",
    "Your gradient is half of ours. That is right if your loss is half the MSE; with the MSE, "
    "it is a missing factor of 2.",
)
SUMMED_GRADIENT = Finding(
    "doubt",
    "Your gradient is N times ours. That is right if your loss is the summed error; with the MSE, "
    "it has a sum in place of the mean.",
)
BIAS_LEFT_OUT = Finding(
    "doubt",
    "There is no bias among them. That is right if you only left it out of the paste; "
    "otherwise your model has no bias.",
)
EXTRA_LOSS = Finding(
    "doubt",
    "You have one loss more than there are epochs. That is right if you record it at the start "
    "and after each update; otherwise your loop runs one epoch more.",
)

MISSING_TWO = Finding("cause", "a missing factor of 2 in the gradient")
EXTRA_TWO = Finding("cause", "an extra factor of 2 in the gradient")
SUM_FOR_MEAN = Finding("cause", "a sum in place of the mean in the gradient")
WRONG_SIGN = Finding("cause", "the wrong sign in the update")
NO_BIAS = Finding("cause", "no bias in the model")
FROZEN_BIAS = Finding("cause", "a bias that is never updated")
BIAS_EARLY = Finding("cause", "the bias updated before the weight's gradient is taken")
WEIGHTS_EARLY = Finding("cause", "the weights updated before the bias's gradient is taken")
ONE_MORE = Finding("cause", "one epoch more")
ONE_FEWER = Finding("cause", "one epoch fewer")
RMSE_LOSS = Finding("cause", "the RMSE reported as the loss")
SUM_REPORTED = Finding("cause", "the summed error reported as the loss")

OF_EPOCH_COUNT = frozenset({ONE_MORE, ONE_FEWER, EXTRA_LOSS})

SCALED = {
    "raw": Finding("cause", "features left raw"),
    "centred": Finding("cause", "features centred"),
    "standardised": Finding("cause", "features standardised"),
    "sample": Finding("cause", "features standardised with ddof=1 (as in pandas)"),
    "range": Finding("cause", "features scaled to run from 0 to 1"),
}


def of_kind(findings: Findings, kind: str) -> list[str]:
    return sorted(finding.text for finding in findings if finding.kind == kind)


def of_gradient_and_loss(gradient: str, measure: str | None, ours: str) -> Findings:
    """A gradient is right or wrong only for a loss. `measure` is None if no loss was pasted."""
    found = set()
    if gradient == ours:
        pass
    elif gradient in ("mean", "sum"):
        found.add(SUM_FORM if gradient == "sum" else MEAN_FORM)
    elif gradient == "half":
        found.add({None: HALF_GRADIENT, "half mean": HALF_LOSS}.get(measure, MISSING_TWO))
    elif gradient == "twice sum":
        found.add({None: SUMMED_GRADIENT, "sum": SUM_FORM}.get(measure, SUM_FOR_MEAN))
    elif gradient == "twice mean":
        found.add(EXTRA_TWO)

    if measure in ("sum", "half sum"):
        found.add(SUMMED_LOSS if gradient.endswith("sum") else SUM_REPORTED)
    elif measure in ("half mean", "root"):
        found.add(RMSE_LOSS if measure == "root" else HALF_LOSS)
    return frozenset(found)
