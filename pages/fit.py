"""Set a line by hand, then see the exact one."""

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.data import chosen_column
from linreg_app.lessons.fit import BIAS, EXACT, WEIGHT, results, views, words
from linreg_app.settings import Settings
from linreg_app.stage import Button, Slider, Stage, View, open_view
from linreg_app.stage.controls import clearing, even_stops, switch
from linreg_app.ui import show
from linreg_app.views import compare, data
from linreg_app.views.captions import caption


def build(settings: Settings, problem: Problem) -> Stage:
    is_line = problem.has_line
    column, options = chosen_column(
        settings, problem, "The weight that you set", clearing(WEIGHT, BIAS)
    )
    attempt = results.attempt(settings, problem, column)
    edited, weights = attempt.points.problem, attempt.yours.weights
    bias_range, weight_range = results.hand_ranges(problem, column)
    weight_label = "Weight" if is_line else f"Weight of {problem.columns[column].name}"

    stage = Stage(
        caption(edited, "" if is_line else "the other weights are held at their best"),
        words.by_hand(attempt),
        sliders=[
            Slider(
                weight_label, WEIGHT, weights[1 + column], even_stops(*weight_range), is_result=True
            ),
            Slider("Bias", BIAS, weights[0], even_stops(*bias_range), is_result=True),
        ],
        buttons=[
            switch(f"Reveal the exact {'line' if is_line else 'fit'}", EXACT, settings),
            Button("Reset", {WEIGHT: None, BIAS: None, EXACT: None}),
        ],
        side_bar={"": options},
        model=attempt.exact if attempt.revealed else attempt.yours,
        preview=lambda: data.preview(edited),
    )
    tabs = {
        "line": View("Move the line" if is_line else "Set one weight", views.line),
        "points": View("Move the points", views.points, lambda _: is_line),
        "weights": View("Exact weights", views.exact_weights, lambda _: not is_line),
        "split": View("Training and validation", views.split, lambda _: len(edited.val_rows) > 0),
        "compare": compare.view(lambda _: attempt.exact),
    }
    return open_view(stage, tabs, settings, attempt)


if __name__ == "__main__":
    show.lesson("fit", build)
