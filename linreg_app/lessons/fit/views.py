"""What each tab of Fit a line shows."""

from dataclasses import replace

from linreg_app import link
from linreg_app.lessons.fit import ABSOLUTE, POINT, charts, words
from linreg_app.lessons.fit.crowd import crowd
from linreg_app.lessons.fit.results import Attempt
from linreg_app.settings import Changes
from linreg_app.stage import Button, Slider, Stage
from linreg_app.stage.readout import Readout
from linreg_app.views import data, scores, weights


def absolute_switch(attempt: Attempt) -> list[Button]:
    is_on = attempt.absolute is not None
    button = Button("Absolute error", {ABSOLUTE: not is_on or None}, is_on)
    return [button] if attempt.exact.problem.has_line else []


def line(stage: Stage, attempt: Attempt) -> Stage:
    readout = Readout([("Your line", words.line_equation(attempt.yours, attempt.column))])
    return replace(
        stage, panels=[charts.your_line(attempt)], extras=[readout], crowd=crowd(attempt)
    )


def with_scores(stage: Stage, attempt: Attempt) -> Stage:
    stage = line(stage, attempt)
    table = scores.table({"Your": attempt.yours, "Exact fit's": attempt.exact})
    title = "Scores" if attempt.absolute is None else "Scores, by squared error"
    return replace(stage, panels=[*stage.panels, replace(table, title=title)], crowd=None)


def points(stage: Stage, attempt: Attempt) -> Stage:
    edited, lines = attempt.points, {"Exact line": attempt.exact}
    if attempt.absolute:
        lines = {"Least squares": attempt.exact, "Least absolute error": attempt.absolute}
    numbers = sorted(charts.point_numbers(edited))
    wanted = attempt.selected or numbers[-1]
    selected = min(numbers, key=lambda number: abs(number - wanted))
    chart = charts.your_points(attempt, selected)
    place = charts.free_place(edited, chart)
    reset: Changes = {link.EDITS: None, link.ALL_ROWS: None, POINT: None} if edited.edits else {}
    return replace(
        stage,
        asks="How far can one point move the line?",
        verdict=words.moved_points(attempt),
        panels=[chart],
        extras=[Readout([(name, words.line_equation(each, 0)) for name, each in lines.items()])],
        sliders=[Slider("Point", POINT, selected, numbers, bounded=True, makes_model=False)],
        buttons=[
            Button("Add a point", lambda: charts.moved(edited, edited.next_row + 1, *place)),
            Button("Remove this point", lambda: edited.remove(selected - 1)),
            Button("Reset the points", reset),
            *absolute_switch(attempt),
        ],
        model=attempt.best,
    )


def exact_weights(stage: Stage, attempt: Attempt) -> Stage:
    exact, title = attempt.exact, "Weights, in the data's own units"
    table = weights.table(exact.problem, title, {"Exact": exact.weights})
    return replace(stage, panels=[data.predicted(exact, "The exact fit"), table], model=exact)


def split(stage: Stage, attempt: Attempt) -> Stage:
    asks = "Does the line do as well on rows that it has never seen?"
    return replace(stage, asks=asks, panels=charts.side_by_side(attempt))
