"""What Bikeshare says."""

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.builtin import RIDER_COUNTS
from linreg_app.lessons.bikeshare.results import Days
from linreg_app.methods.method import Model
from linreg_app.notation import counted, score
from linreg_app.stage import Verdict

PHRASES = {
    "weather": "Each step from clear to mist to rain",
    "working day": "A working day, against a day off",
    "year": "2012, against 2011",
    "temperature": "Each degree warmer",
    "humidity": "Each point of humidity",
    "wind": "Each unit of wind speed",
    "holiday": "A holiday, against other days",
    "registered": "Each registered rider",
    "total": "Each rider of any kind",
}


def phrases(model: Model) -> dict[str, str]:
    if {"working day", "holiday"} <= {column.name for column in model.problem.columns}:
        # With both, the day that has neither is a weekend.
        return PHRASES | {
            "working day": "A working day, against a weekend",
            "holiday": "A holiday, against a weekend",
        }
    return PHRASES


def verdict(days: Days, view: str) -> Verdict:
    model, problem = days.model, days.model.problem
    names = [column.name for column in problem.columns]
    train, validation = score(model.training_r2), score(model.validation_r2)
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
