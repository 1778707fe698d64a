"""The steps of a numpy script that works out a page's numbers again."""

import inspect
from collections.abc import Iterator

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.terms import Level, Term
from linreg_app.datasets.transforms import TRANSFORMS
from linreg_app.methods.method import Model
from linreg_app.methods.steps import Step, lines, mean_and_spread, scores
from linreg_app.stage import Swept

# The files of a sweep's own problem, where it has more columns than the page's model.
SWEEP_PREFIX = "sweep_"
# The script runs on the student's Python, which may be older than ours and evaluate annotations.
OPENING = """from __future__ import annotations

import csv
import sys

import numpy as np

Matrix = Vector = np.ndarray
if hasattr(sys.stdout, "reconfigure"):
    sys.stdout.reconfigure(errors="backslashreplace")  # A console may lack some name's letters.


def load(path):
    with open(path, encoding="utf-8-sig") as file:
        header = next(csv.reader(file))
        table = np.loadtxt(file, delimiter=",", ndmin=2)
    return header[:-1], table[:, :-1], table[:, -1]"""


def steps(model: Model, swept: Swept | None) -> list[Step]:
    tools = [mean_and_spread] * (model.scaling != "raw") + model.method.tools(model.problem)
    if swept:
        tools += [tool for method in swept.methods for tool in method.tools(swept.problem)]
    source = "\n\n".join(map(inspect.getsource, dict.fromkeys([*tools, scores])))
    return [
        Step("The tools.", f"{OPENING}\n\n\n{source}"),
        *_data(model.problem, model.scaling),
        *model.method.steps(model),
        _report(model),
        *(_sweep(model, swept) if swept else []),
    ]


def _data(problem: Problem, scaling: str, prefix: str = "") -> Iterator[Step]:
    has_validation, inputs = len(problem.split.y_val) > 0, problem.inputs
    about = "The data. The last column is the target."
    if any(isinstance(column, Level) for column in inputs):
        about += " A category has a column of 0s and 1s for each level but its first."
    yield Step(
        about,
        lines(
            f'names, X, y = load("{prefix}training.csv")',
            f'_, X_val, y_val = load("{prefix}validation.csv")' * has_validation,
        ),
    )
    if inputs != problem.columns:
        yield Step(
            "The features, made from the columns of the data.",
            f"{_features(problem)}\n\n\n"
            + lines(
                "X, X_val = features(X), features(X_val)" if has_validation else "X = features(X)",
                f'with open("{prefix}features.csv", encoding="utf-8-sig") as file:',
                "    names = next(csv.reader(file))",
            ),
        )
    shaping = problem.dataset.shaping
    if shaping and (transform := TRANSFORMS.get(shaping.formula.transform)):
        targets = ["y", "y_val"] if has_validation else ["y"]
        code = lines(*(f"{y} = {transform.code.format(y)}" for y in targets))
        yield Step(f"The model predicts the {transform.label} of the target.", code)
    if scaling != "raw":
        constant = list(cached.exact(problem).constant)
        code = lines(
            "mean, spread = mean_and_spread(X)",
            "spread[:] = 1" if scaling == "centred" else "",
            "X = (X - mean) / spread",
            f"X[:, {constant}] = 0  # These do not vary, but for rounding." if constant else "",
            "X_val = (X_val - mean) / spread" * has_validation,
        )
        yield Step(f"The features are {scaling}, by the training rows alone.", code)


def _features(problem: Problem) -> str:
    """A term that others are made from gets a variable, and the rest are written in place."""
    names = {term: f"X[:, {at}]" for at, term in enumerate(problem.inputs)}
    assignments: list[str] = []

    def variable(term: Term) -> str:
        if term not in names:
            code = term.code(*map(variable, term.parts))
            names[term] = f"u{len(assignments) + 1}"
            assignments.append(f"    {names[term]} = {code}\n")
        return names[term]

    for column in problem.columns:
        for part in () if column in names else column.parts:
            variable(part)
    columns = "".join(
        f"        {names.get(column) or column.code(*map(variable, column.parts))},\n"
        for column in problem.columns
    )
    return f"def features(X):\n{''.join(assignments)}    return np.column_stack([\n{columns}    ])"


def _report(model: Model) -> Step:
    own_units = """
own_units = weights[1:] / spread
weights = np.append(weights[0] - mean @ own_units, own_units)"""
    shown = '"Training": scores(weights, X, y)'
    if len(model.problem.split.y_val):
        shown += ', "Validation": scores(weights, X_val, y_val)'
    code = lines(
        f"results = {{{shown}}}",
        """
for rows, (loss, rmse, r2) in results.items():
    print(f"{rows}: loss {loss:.10g}, RMSE {rmse:.10g}, R² {r2:.10g}")""",
        own_units if model.scaling != "raw" else "",
        """
for name, weight in zip(["bias", *names], weights):
    print(f"{weight:20.12g}  {name}")""",
    )
    return Step("The scores, and the weights in the data's own units.", code)


def _sweep(model: Model, swept: Swept) -> Iterator[Step]:
    if swept.problem.key != model.problem.key:
        yield from _data(swept.problem, model.scaling, SWEEP_PREFIX)
    about, truth, target = "The problem with only the first k features.", "", "y"
    if swept.fresh:
        about += " Each k is a new problem, whose target owes nothing to the later features."
        truth = 'true_weights = np.loadtxt("true_weights.csv", skiprows=1, ndmin=1)\n\n\n'
        target = "y - X[:, k:] @ true_weights[k:]"
    yield Step(about, f"{truth}def first(k, X, y):\n    return X[:, :k], {target}")

    calls = ", ".join(method.call(swept.problem) for method in swept.methods)
    labels = ", then ".join(method.label for method in swept.methods)
    yield Step(
        "R² against the number of features.",
        f"""def fits(X, y):
    return [{calls}]


print("Features, training R², validation R². Method: {labels}")
curve = []
for k in range(1, {swept.most} + 1):
    training, validation = first(k, X, y), first(k, X_val, y_val)
    curve.append([scores(w, *rows)[2] for w in fits(*training) for rows in (training, validation)])
    print(f"{{k:4}}", *(f"{{r2:12.6f}}" for r2 in curve[-1]))""",
    )
