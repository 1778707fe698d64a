"""Set a line by hand, then see the exact one."""

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.data import chosen_column
from linreg_app.lessons.fit import ALONE, BIAS, EXACT, WEIGHT, results, views, words
from linreg_app.link import EDITS
from linreg_app.settings import Settings
from linreg_app.stage import Button, Slider, Stage, View, open_view
from linreg_app.stage.controls import clearing, even_stops, switch
from linreg_app.ui import show
from linreg_app.views import compare, data
from linreg_app.views.captions import caption

# scikit-learn finds the least absolute error by a linear program, which crawls on more rows.
MOST_ROWS_FOR_PEER = 3000


def build(settings: Settings, problem: Problem) -> Stage:
    column, lists = chosen_column(settings, problem, "Feature", clearing(WEIGHT, BIAS, EDITS))
    is_alone = bool(lists) and settings.get(ALONE, False)
    alone = Button("On its own", {ALONE: not is_alone or None, WEIGHT: None, BIAS: None}, is_alone)
    if is_alone:
        problem, column = results.alone(problem, column), 0

    attempt = results.attempt(settings, problem, column)
    edited, is_line = attempt.points.problem, problem.has_line
    sliders = zip(
        ("Weight (slope)", "Bias (intercept)"),
        (WEIGHT, BIAS),
        attempt.yours.weights[[1 + column, 0]],
        (even_stops(*ends) for ends in results.hand_ranges(problem, column)[::-1]),
        strict=True,
    )
    reveal = switch(f"Reveal the exact {'line' if is_line else 'fit'}", EXACT, settings)
    stage = Stage(
        caption(edited, "" if is_line else "the other weights are held at their best"),
        words.by_hand(attempt),
        asks="Which line fits these points best?"
        if is_line
        else "With the other features' part taken away, which line fits best?",
        notes=words.notes(attempt),
        sliders=[Slider(*slider, is_result=True) for slider in sliders],
        lists=lists,
        buttons=[
            *([alone] if lists else []),
            *([] if attempt.absolute else [reveal]),
            Button("Reset", {WEIGHT: None, BIAS: None, EXACT: None}),
            *views.absolute_switch(attempt),
        ],
        model=attempt.best if attempt.revealed or attempt.absolute else attempt.yours,
        facts={"loss": attempt.loss(attempt.yours), "slope": attempt.exact.weights[1 + column]},
        preview=lambda: data.preview(edited),
    )
    compared = attempt.best if len(edited.train_rows) <= MOST_ROWS_FOR_PEER else attempt.exact
    tabs = {
        "line": View("Move the line", views.line),
        "points": View("Move the points", views.points, lambda _: is_line),
        "weights": View("Exact weights", views.exact_weights, lambda _: not is_line),
        "scores": View("Scores", views.with_scores),
        "split": View("Training and validation", views.split, lambda _: len(edited.val_rows) > 0),
        "compare": compare.view(lambda _: compared),
    }
    return open_view(stage, tabs, settings, attempt)


if __name__ == "__main__":
    show.lesson("fit", build)
