"""Set a line by hand, then see the exact one."""

from dataclasses import replace

import streamlit as st

from linreg_app import grids, link, verdicts
from linreg_app.captions import caption
from linreg_app.figures import by_hand as figures
from linreg_app.figures import data
from linreg_app.results import by_hand
from linreg_app.stage import Button, Slider, Stage, even_stops
from linreg_app.ui import compare, controls, data_choice, show, state
from linreg_core import loss, textbook

original = data_choice.open_lesson("Fit a line", default="co2")
with st.sidebar:
    column = data_choice.chosen_column(original, "The weight that you set")

noun = "line" if original.has_line else "fit"
views = {"line": "Move the line", "points": "Move the points"}
if not original.has_line:
    views = {"line": "Set one weight", "weights": "Exact weights"}
if len(original.val_rows):
    views["split"] = "Training and validation"


def build() -> Stage:
    view, tabs = controls.tabs(views | compare.TAB)
    revealed = state.get(link.EXACT, False)
    points = by_hand.edit_points(original, state.get(link.EDITS, ()))
    problem = points.problem

    exact = by_hand.exact_model(problem)
    yours = by_hand.hand_model(original, column, state.get(link.BIAS), state.get(link.WEIGHT))
    yours = replace(yours, problem=problem)
    bias_range, weight_range = by_hand.hand_ranges(original, column)

    shown = exact if revealed else None
    weight_label = "Weight" if problem.has_line else f"Weight of {problem.columns[column].name}"
    stage = Stage(
        caption(problem, "" if problem.has_line else "the other weights are held at their best"),
        verdicts.by_hand(yours, exact, revealed),
        panels=[
            figures.your_line(points, yours, shown),
            grids.scores({"Your": yours, "Exact fit's": exact}),
        ],
        sliders=[
            Slider(weight_label, link.WEIGHT, yours.weights[1 + column], even_stops(*weight_range)),
            Slider("Bias", link.BIAS, yours.weights[0], even_stops(*bias_range)),
        ],
        buttons=[
            Button(f"Reveal the exact {noun}", {link.EXACT: not revealed or None}, revealed),
            Button("Reset", dict.fromkeys((link.WEIGHT, link.BIAS, link.EXACT))),
        ],
        tabs=tabs,
        model=exact if revealed or view not in ("line", "split") else yours,
        preview=lambda: data.preview(problem),
    )
    if view == "points":
        return with_movable_points(stage, points)
    if view == "split":
        return replace(stage, panels=figures.side_by_side(points, yours, shown))
    if view == "line" and revealed and not problem.has_line:
        yours_drawn, scores = stage.panels
        return replace(stage, panels=[yours_drawn, data.predicted(exact, "The exact fit"), scores])
    if view == "weights":
        table = grids.weights(problem, "Weights, in the data's own units", {"Exact": exact.weights})
        return replace(stage, panels=[data.predicted(exact, "The exact fit"), table])
    return compare.instead(stage, exact) if view == "compare" else stage


def with_movable_points(stage: Stage, points: by_hand.Points) -> Stage:
    exact = by_hand.exact_model(points.problem)
    numbers = points.numbers[figures.movable_rows(points)].tolist()
    wanted = state.get(link.POINT, numbers[-1])
    selected = min(numbers, key=lambda number: abs(number - wanted))
    chart = figures.your_points(points, exact, selected)
    return replace(
        stage,
        verdict=verdicts.moved_points(points, exact),
        panels=[chart, grids.scores({"Exact fit's": exact})],
        sliders=[Slider("Point", link.POINT, selected, numbers, bounded=True)],
        buttons=[
            Button("Add a point", lambda: points.add(chart.x.value(0.5), chart.y.value(0.9))),
            Button("Remove this point", lambda: points.remove(selected)),
            Button(
                "Reset the points", {link.EDITS: None, link.POINT: None} if points.edits else {}
            ),
        ],
    )


show.stage(original.dataset, build)
show.lesson("fit", original.dataset, loss, textbook.normal_equation)
