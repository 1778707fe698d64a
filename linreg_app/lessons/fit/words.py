"""What Fit a line says."""

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.edits import Points
from linreg_app.lessons.fit.results import Attempt
from linreg_app.methods.method import Model
from linreg_app.notation import counted, number
from linreg_app.stage import Verdict
from linreg_app.views.weights import equation


def by_hand(attempt: Attempt) -> Verdict:
    yours, exact = attempt.yours, attempt.exact
    mine, best = yours.training_loss, exact.training_loss
    close = mine <= 1.02 * best + 1e-9 * np.var(exact.problem.split.y_train)
    losses = f"Your loss is {number(mine)} and the best possible is {number(best)}"
    if attempt.revealed:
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
