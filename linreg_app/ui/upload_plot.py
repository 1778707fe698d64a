"""The plot on the Your data page."""

from dataclasses import replace

import numpy as np
import streamlit as st

from linreg_app.datasets.dataset import Variable
from linreg_app.datasets.first_look import FENCE, first_look
from linreg_app.datasets.own_table import OwnTable
from linreg_app.notation import counted, listed, number, shortened
from linreg_app.paths import browser_file
from linreg_app.server import assets_folder, internals
from linreg_app.stage.chart import BLUE, RED, Axis, Chart, packed, plain, points, sample
from linreg_app.tables.wording import quoted
from linreg_core import IntVector

MOST_MARKED = 200
MOST_NAMED_LEVELS = 12
HOVER = "line %{customdata}: %{x}, %{y}<extra></extra>"


def show(own: OwnTable) -> None:
    dataset = own.dataset
    look = dataset.results.get((first_look, dataset.key), lambda: first_look(dataset))
    features = {feature.name: feature for feature in dataset.features}
    name = look.feature
    if len(features) > 1:
        labels = {name: f"Plot against {name}" for name in features}
        for name in features:
            if n_far := len(look.far_out[name]):
                labels[name] += f" · {n_far:,} far out"
        name = st.selectbox(
            "Feature to plot",
            list(features),
            list(features).index(look.feature),
            labels.__getitem__,
            label_visibility="collapsed",
        )
    far_out = {each: look.far_out[each.name] for each in (dataset.target, features[name])}
    lines = own.table.lines[own.selection.rows]
    drawn = chart(features[name], dataset.target, lines, *far_out.values())
    internals.component("plot", browser_file("inline/plot.js").replace("ASSETS", assets_folder()))(
        key="own-plot",
        data={"title": drawn.title, "summary": drawn.summary, "figure": drawn.figure()},
    )
    if sentences := [_name_rows(each, rows, lines) for each, rows in far_out.items() if len(rows)]:
        rule = f"Far out is over {FENCE} interquartile ranges beyond a quartile."
        st.text(" ".join([*sentences, rule, "These rows stay in the fit."]))


def _name_rows(variable: Variable, rows: IntVector, lines: IntVector) -> str:
    named = [f"{number(variable.values[row], 7)} (line {lines[row]})" for row in rows[:3]]
    more = [f"{len(rows) - 3:,} more"] * (len(rows) > 3)
    return f"Far out in {quoted(variable.name)}: {listed(named + more)}."


def chart(x: Variable, y: Variable, lines: IntVector, *far_out: IntVector) -> Chart:
    """Of a long table it draws a sample, and the farthest values whether sampled or not."""
    every_far = np.unique(np.concatenate(far_out))
    marked = np.unique(np.concatenate([rows[:MOST_MARKED] for rows in far_out]))
    ordinary = np.setdiff1d(sample(len(lines)), every_far)
    n_ordinary = len(lines) - len(every_far)
    traces = [
        points(
            _some_of(len(rows), total, noun), x.values[rows], y.values[rows], colour, symbol, size
        )
        | {"customdata": packed(lines[rows], "i4"), "hovertemplate": HOVER}
        for rows, total, noun, colour, symbol, size in (
            (ordinary, n_ordinary, "other row" if len(marked) else "row", BLUE, "circle", 7),
            (marked, len(every_far), "far-out row", RED, "diamond-open", 11),
        )
        if len(rows)
    ]
    across = Axis.around(x.label, x.values)
    if x.levels:
        step = -(-len(x.levels) // MOST_NAMED_LEVELS)
        names = [plain(shortened(level, 14)) for level in x.levels[::step]]
        ticks = {"tickvals": list(range(0, len(x.levels), step)), "ticktext": names}
        across = replace(across, low=-0.5, high=len(x.levels) - 0.5, options=ticks)
    title = f"{y.name} against {x.name}"
    summary = f"{title}: {counted(len(lines), 'row')}, {len(every_far):,} far out."
    return Chart(title, summary, across, Axis.around(y.label, y.values), traces)


def _some_of(drawn: int, total: int, noun: str) -> str:
    return f"{drawn:,} of " * (drawn < total) + counted(total, noun)
