"""The arrays that the student's own code is to fit."""

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.exports import sheets


def as_csv(problem: Problem, scaling: str) -> bytes:
    """The training rows just as our descent sees them: encoded, scaled, and the target last."""
    split = cached.scaled(problem, scaling)
    suffix = "" if scaling == "raw" else f", {scaling}"
    names = [column.label + suffix for column in problem.columns]
    return sheets.table([*names, problem.dataset.target.label], split.X_train, split.y_train)
