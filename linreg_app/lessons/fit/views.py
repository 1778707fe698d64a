"""What each tab of Fit a line shows."""

from dataclasses import replace

from linreg_app import link
from linreg_app.lessons.fit import POINT, charts, words
from linreg_app.lessons.fit.results import Attempt
from linreg_app.settings import Changes
from linreg_app.stage import Button, Slider, Stage
from linreg_app.views import data, scores, weights


def line(stage: Stage, attempt: Attempt) -> Stage:
    drawn = [charts.your_line(attempt)]
    if attempt.revealed and not attempt.exact.problem.has_line:
        drawn.append(data.predicted(attempt.exact, "The exact fit"))
    table = scores.table({"Your": attempt.yours, "Exact fit's": attempt.exact})
    return replace(stage, panels=[*drawn, table])


def points(stage: Stage, attempt: Attempt) -> Stage:
    edited, exact = attempt.points, attempt.exact
    numbers = charts.point_numbers(edited)
    wanted = attempt.selected or numbers[-1]
    selected = min(numbers, key=lambda number: abs(number - wanted))
    chart = charts.your_points(edited, exact, selected)
    place = charts.free_place(edited, chart)
    reset: Changes = {link.EDITS: None, link.ALL_ROWS: None, POINT: None} if edited.edits else {}
    return replace(
        stage,
        verdict=words.moved_points(edited, exact),
        panels=[chart, scores.table({"Exact fit's": exact})],
        sliders=[Slider("Point", POINT, selected, sorted(numbers), bounded=True)],
        buttons=[
            Button("Add a point", lambda: charts.moved(edited, edited.next_row + 1, *place)),
            Button("Remove this point", lambda: edited.remove(selected - 1)),
            Button("Reset the points", reset),
        ],
        model=exact,
    )


def exact_weights(stage: Stage, attempt: Attempt) -> Stage:
    exact, title = attempt.exact, "Weights, in the data's own units"
    table = weights.table(exact.problem, title, {"Exact": exact.weights})
    return replace(stage, panels=[data.predicted(exact, "The exact fit"), table], model=exact)


def split(stage: Stage, attempt: Attempt) -> Stage:
    return replace(stage, panels=charts.side_by_side(attempt))
