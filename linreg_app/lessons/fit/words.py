"""What Fit a line says. Green means a loss within 2% of the best; nothing else has a colour."""

import numpy as np

from linreg_app.datasets import cached
from linreg_app.lessons.fit.results import Attempt
from linreg_app.methods.least_absolute import LeastAbsolute, solve
from linreg_app.methods.method import Model
from linreg_app.notation import number, shortened
from linreg_app.stage import Verdict
from linreg_app.views.weights import equation


def line_equation(model: Model, column: int) -> str:
    """With many features, only the weight that the student sets is written out."""
    problem, bias, weight = model.problem, model.weights[0], model.weights[1 + column]
    digits = cached.extent(problem).digits
    return (
        f"{shortened(problem.dataset.target.name)} = {number(bias, digits)} "
        f"{'−' if weight < 0 else '+'} {number(abs(weight), digits)} × "
        f"{shortened(problem.columns[column].name)}{'' if problem.has_line else ' + the rest'}"
    )


def notes(attempt: Attempt) -> list[str]:
    is_tied = attempt.absolute and not solve(attempt.absolute.problem).is_unique
    return ["Several lines have the least absolute error. This is one."] * bool(is_tied)


def by_hand(attempt: Attempt) -> Verdict:
    mine, best, exact = attempt.loss(attempt.yours), attempt.loss(attempt.best), attempt.exact
    losses = f"our loss is {number(mine)}, and the best possible is {number(best)}."
    if attempt.absolute:
        more = "\n".join(f"{m.method.label}: {equation(m)}." for m in (attempt.absolute, exact))
    elif attempt.revealed:
        claim = f"The exact line is {equation(exact)}."
        if not exact.problem.has_line:
            name, weight = (
                exact.problem.columns[attempt.column].name,
                exact.weights[1 + attempt.column],
            )
            claim = (
                f"With every feature in the fit, the exact weight of {name} is {number(weight)}."
            )
        return Verdict(claim, more=f"Y{losses}")
    else:
        more = ""
    y = exact.problem.split.y_train
    rounding = 1e-9 * (np.std(y) if attempt.absolute else np.var(y))
    if mine <= 1.02 * best + rounding:
        return Verdict(f"You have all but found the best line: y{losses}", "good", more)
    return Verdict(f"Y{losses}", more=more)


def moved_points(attempt: Attempt) -> Verdict:
    edited, exact, absolute = attempt.points, attempt.exact.weights, attempt.absolute
    digits = cached.extent(edited.original).digits
    before = cached.exact_weights(edited.original)
    (bias, weight), (new_bias, new_weight) = (
        [number(value, digits) for value in weights] for weights in (before, exact)
    )
    if not edited.edits:
        if absolute is None:
            return Verdict(f"The exact line has slope {weight} and intercept {bias}.")
        other = number(absolute.weights[1], digits)
        return Verdict(f"The slope is {weight} by least squares, and {other} by absolute error.")
    if not absolute:
        return Verdict(
            f"Your changes took the exact slope from {weight} to {new_weight}.",
            more=f"The intercept went from {bias} to {new_bias}.",
        )
    turn = absolute.weights[1] - LeastAbsolute().fit(edited.original).weights[1]
    return Verdict(
        f"Your changes moved the slope of least squares by {number(abs(exact[1] - before[1]), 3)}, "
        f"and that of least absolute error by {number(abs(turn), 3)}."
    )
