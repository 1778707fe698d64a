"""What Bikeshare says, beside what Your model does.

Red is a leak: `total` is among the terms, and it counts the casual riders too. A warning marks
`registered`, which is not known before the day is over. All else is plain.
"""

import math

import numpy as np

from linreg_app.lessons.bikeshare import OFFERED
from linreg_app.lessons.bikeshare.results import Riders
from linreg_app.lessons.model import words
from linreg_app.notation import counted, score
from linreg_app.stage import Verdict
from linreg_core import Vector

LEAKS = {
    "both": "casual = total − registered, so these features contain the answer",
    "total": "the total counts the casual riders too, so it contains the answer",
    "registered": "the registered riders are not counted until the day is over",
}
NO_FORECAST = "A forecast can use only what is known before the day begins."


def leaked(result: Riders) -> str:
    used = {OFFERED[column - 1] for column in result.shaping.formula.columns} & LEAKS.keys()
    return "both" if len(used) == 2 else next(iter(used), "none")


def leak(result: Riders) -> Verdict | None:
    if (kind := leaked(result)) == "none":
        return None
    more = f"{words.fit(result).text} {NO_FORECAST}"
    claim = f"A leak, not a prediction: {LEAKS[kind]}."
    return Verdict(claim, "warning" if kind == "registered" else "bad", more)


def scores(result: Riders) -> Verdict:
    n_negative, r2 = result.days.n_negative, result.model.validation_r2
    if n_negative == 0 or math.isnan(r2):
        return words.fit(result)
    below = f"the model predicts fewer than zero riders on {counted(n_negative, 'day')}"
    cure = "Riders multiply: try the log of casual riders, or working day times temperature."
    return Verdict(
        f"R² is {score(r2)} in validation, and {below}.", more=f"{words.fit(result).text} {cure}"
    )


def ranks(result: Riders, raw: Vector, standardised: Vector) -> Verdict:
    """Of the three largest standardised weights, the one whose raw weight hides that most."""
    more = "A raw weight depends on its feature's units, so it is no measure of importance."
    names = [column.name for column in result.problem.columns]
    if len(names) == 1:
        return Verdict(
            "With one weight there is nothing to rank: switch on a second feature.", more=more
        )
    order, leaders = (np.argsort(-np.abs(each)).tolist() for each in (raw, standardised))
    risen = max(leaders[:3], key=lambda j: order.index(j) - leaders.index(j))
    before, after = order.index(risen) + 1, leaders.index(risen) + 1
    if before == after:
        return Verdict(f"Here {names[leaders[0]]} is the largest, raw or standardised.", more=more)
    moves = f"from number {before} by raw weight to number {after} once standardised"
    return Verdict(f"Units mislead: {names[risen]} rises {moves}.", more=more)
