"""A model's weights: as an equation, in a table, in words and as bars."""

from collections.abc import Mapping

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.terms import Level, Term
from linreg_app.methods.method import Model
from linreg_app.notation import counted, number, shortened
from linreg_app.stage import Grid
from linreg_app.stage.chart import BLUE, Axis, Chart, packed, plain
from linreg_core import Vector

MOST_TERMS = 3
MOST_WEIGHTS = 300


def equation(model: Model, most_terms: int = MOST_TERMS) -> str:
    """In the data's own names and units. Of many terms, those that matter most."""
    problem, (bias, *weights) = model.problem, model.weights
    digits = cached.extent(problem).digits
    sizes = np.abs(weights) * cached.scaling(problem, "standardised").scale
    shown = np.sort(np.argsort(-sizes)[:most_terms])
    terms = "".join(
        f" {'−' if weights[j] < 0 else '+'} {number(abs(weights[j]), digits)} × "
        f"{problem.columns[j].label}"
        for j in shown
    )
    rest = (
        f" + {counted(len(weights) - len(shown), 'more term')}" if len(shown) < len(weights) else ""
    )
    return f"{problem.dataset.target.label} = {number(bias, digits)}{terms}{rest}"


def table(problem: Problem, title: str, columns: Mapping[str, Vector], digits: int = 0) -> Grid:
    """Each of `columns` is a set of weights, bias first."""
    digits = digits or cached.extent(problem).digits
    names = ["bias", *(column.label for column in problem.columns[:MOST_WEIGHTS])]
    if len(problem.columns) > MOST_WEIGHTS:
        title += f" (the first {MOST_WEIGHTS}; Take it away has them all)"
    rows = [
        [name, *(number(values[at], digits) for values in columns.values())]
        for at, name in enumerate(names)
    ]
    return Grid(title, ["", *columns], rows)


def _short_name(column: Term) -> str:
    return shortened(column.level if isinstance(column, Level) else column.name, 14)


def bars(model: Model, values: Vector, title: str, axis_title: str) -> Chart:
    """Upright bars, because many names do not fit one above another."""
    names = list(map(_short_name, model.problem.columns))
    at = list(range(len(names)))
    ticks = {
        "tickvals": at,
        "ticktext": list(map(plain, names)),
        "tickangle": -90,
        "showgrid": False,
    }
    bars = {"type": "bar", "x": at, "y": packed(values), "marker": {"color": BLUE}, "name": ""}
    largest = int(np.abs(values).argmax())
    return Chart(
        title,
        f"{title}. The largest is that of {names[largest]}, {number(values[largest])}.",
        Axis("", -0.6, len(names) - 0.4, options=ticks | {"zeroline": False}),
        Axis.around(axis_title, values, 0),
        [bars | {"showlegend": False}],
    )
