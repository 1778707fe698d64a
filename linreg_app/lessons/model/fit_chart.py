"""The fit against the data: a line or curve with its bands, or predicted against actual."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from linreg_app.datasets.dataset import Variable
from linreg_app.datasets.problem import Problem, levels_in
from linreg_app.datasets.terms import Feature, Term, Transformed, distinct, evaluate
from linreg_app.lessons.model.results import Intervals, Result
from linreg_app.stage.chart import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    TEAL,
    Axis,
    Chart,
    Mark,
    Trace,
    legend_only,
    line,
    packed,
    points,
)
from linreg_app.views import data
from linreg_core import IntVector, Matrix, Vector

N_PLACES = 120
# More would hide the lines.
MOST_SOLID_POINTS = 300
GROUPS = (
    (BLUE, "circle", "solid"),
    (ORANGE, "square-open", "dash"),
    (GREEN, "triangle-down", "dashdot"),
    (TEAL, "star", "longdash"),
    (RED, "cross", "longdashdot"),
)


@dataclass(frozen=True)
class FlatModel:
    """A model that one term along the x axis, and perhaps a category, can show whole."""

    x: Term
    category: Feature | None
    levels: dict[int, str]


def plane(problem: Problem) -> FlatModel | None:
    features = distinct([column.features for column in problem.columns])
    present = dict(levels_in(problem.dataset, problem.train_rows))
    # Beside one other feature, one that is only ever 0 or 1 makes two groups.
    for feature in features if len(features) == 2 else ():
        values = problem.dataset.variables[feature].values
        if present.keys().isdisjoint(features) and np.isin(values, (0, 1)).all():
            present[feature] = {value: f"{feature.name} = {value}" for value in (0, 1)}
    numeric = [feature for feature in features if feature not in present]
    category = next((feature for feature in features if feature in present), None)
    levels = dict(present[category]) if category else {}
    if len(numeric) != 1 or len(features) > 2 or len(levels) > len(GROUPS):
        return None
    # Against the form in which the feature is used, a line that was made straight is straight.
    forms = distinct([_forms(column, numeric[0]) for column in problem.columns])
    return FlatModel(forms[0] if len(forms) == 1 else numeric[0], category, levels)


def _forms(term: Term, feature: Feature) -> tuple[Term, ...]:
    if term == feature or (isinstance(term, Transformed) and term.base == feature):
        return (term,)
    return distinct([_forms(part, feature) for part in term.parts])


def fit_chart(result: Result, with_new_row: bool = False) -> Chart:
    new_row = result.new_row.x[None] if with_new_row else None
    if flat := plane(result.problem):
        return _curves(result, flat, new_row)
    chart = data.predicted(result.model)
    if new_row is None:
        return chart
    found = result.intervals(new_row)
    seen = np.r_[found.predicted, found.of_new_row[:, 0], chart.x.low, chart.x.high]
    x = Axis.around(chart.x.title, seen[np.isfinite(seen)], margin=0.02)
    rows = [trace for trace in chart.traces if trace.get("name") or trace["mode"] == "markers"]
    diagonal = line("", [x.low, x.high], [x.low, x.high], GREY, "dash", 2)
    chart = replace(chart, x=x, y=replace(x, title=chart.y.title), traces=[diagonal, *rows])
    return _with_prediction(chart, float(found.predicted[0]), found)


def _curves(result: Result, flat: FlatModel, new_row: Matrix | None) -> Chart:
    problem, target = result.problem, result.problem.dataset.target
    train, val = data.drawn_rows(problem)
    rows = problem.train_rows[train], problem.val_rows[val]
    x = evaluate([flat.x], {f: problem.dataset.variables[f].values for f in flat.x.features})[:, 0]
    reach = [float(x.min()), float(x.max())]
    if new_row is not None:
        given: dict[Term, Vector] = {
            each.feature: np.array([value]) for each, value in result.new_row.values
        }
        reach.append(float(evaluate([flat.x], given)[0, 0]))
    has_origin = result.through_origin and flat.x in problem.columns
    places = np.linspace(min(reach + [0] * has_origin), max(reach + [0] * has_origin), N_PLACES)

    traces = _points(problem, flat, x, *rows)
    heights: list[Vector] = [target.values]
    if (sigma := problem.dataset.uncertainty) is not None:
        heights += [target.values - sigma, target.values + sigma]
    fits = []
    for at, level in enumerate(flat.levels or [0]):
        along, X = _design(problem, flat, places, level)
        found = result.intervals(X)
        fits.append((along, found, GROUPS[at] if flat.levels else (RED, "", "solid")))
        # A band or a curve may run far off, and the points must stay large enough to see.
        room = Axis.around("", target.values, margin=0.35)
        heights.append(np.clip([found.predicted, *found.of_new_row], room.low, room.high))
    if new_row is not None:
        found = result.intervals(new_row)
        heights += [found.predicted, found.of_new_row]
    y_axis = Axis.around(target.label, *(each[np.isfinite(each)] for each in heights))

    behind, in_front = [], []
    for along, found, (colour, _, dash) in fits:
        in_front.append(line("", along, y_axis.near(found.predicted), colour, dash))
        if np.isfinite(found.of_mean).all():
            low, high = y_axis.near(found.of_mean)
            behind.append(_filled("", np.r_[along, along[::-1]], np.r_[low, high[::-1]], colour))
            low, high = y_axis.near(found.of_new_row)
            edges = np.r_[along, np.nan, along], np.r_[low, np.nan, high]
            behind.append(line("", *edges, colour, "dot", 1.5))
    if behind:
        colour = GREY if flat.levels else RED
        in_front.append(legend_only(_filled("95% band of the mean", [], [], colour)))
        in_front.append(legend_only(line("of a new row", [], [], colour, "dot", 1.5)))
    title = f"{target.name} against {flat.x.name}"
    x_axis = Axis.around(flat.x.label, places)
    if isinstance(flat.x, Feature):
        x_axis = dated(x_axis, problem.dataset.variables[flat.x])
    summary = f"{title}, with the fit and its 95% bands." if behind else f"{title}, with the fit."
    chart = Chart(title, summary, x_axis, y_axis, [*behind, *traces, *in_front])
    if new_row is None:
        return chart
    return _with_prediction(chart, reach[-1], result.intervals(new_row))


def dated(axis: Axis, variable: Variable) -> Axis:
    """With dates at its ticks, if the variable counts days or hours."""
    if not (clock := variable.clock) or max(-axis.low, axis.high) > 1e5:
        return axis
    places = np.linspace(axis.low, axis.high, 9)[1::2].round()
    style = "%Y-%m-%d" if clock.step.days else "%m-%d %H:%M:%S"
    texts = [f"{clock.start + place * clock.step:{style}}" for place in places.tolist()]
    ticks = {"tickvals": places.tolist(), "ticktext": texts}
    return replace(axis, title=variable.name, options=ticks)


def _design(problem: Problem, flat: FlatModel, places: Vector, level: int) -> tuple[Vector, Matrix]:
    """The places that every term can take, and X there."""
    given: dict[Term, Vector] = {flat.x: places}
    if flat.category:
        given[flat.category] = np.full(len(places), level)
    with np.errstate(all="ignore"):
        X = evaluate(problem.columns, given)
    is_usable = (np.abs(X) < 1e100).all(axis=1)
    return places[is_usable], X[is_usable]


def _points(
    problem: Problem, flat: FlatModel, x: Vector, train: IntVector, val: IntVector
) -> list[Trace]:
    dataset, y = problem.dataset, problem.dataset.target.values
    parts = [train, val]
    traces = data.row_traces((x[train], y[train]), (x[val], y[val]))
    if flat.category:
        codes, size = dataset.variables[flat.category].values[train], traces[0]["marker"]["size"]
        parts = [*(train[codes == level] for level in flat.levels), val]
        traces = [
            points(name, x[rows], y[rows], colour, symbol, size)
            for name, rows, (colour, symbol, _) in zip(
                flat.levels.values(), parts, GROUPS, strict=False
            )
        ]
        traces += [points("Validation", x[val], y[val], GREY, "diamond-open")] * bool(len(val))
    if len(train) > MOST_SOLID_POINTS:
        traces = [trace | {"opacity": 0.55} for trace in traces]
    if dataset.uncertainty is not None:
        for trace, rows in zip(traces, parts, strict=False):
            bars = {"array": packed(dataset.uncertainty[rows]), "color": trace["marker"]["color"]}
            trace["error_y"] = {"type": "data", "thickness": 1.5, "width": 3, **bars}
    return traces


def _filled(name: str, x: ArrayLike, y: ArrayLike, colour: str) -> Trace:
    red, green, blue = bytes.fromhex(colour[1:])
    fill = {"fill": "toself", "fillcolor": f"rgba({red},{green},{blue},0.25)", "hoverinfo": "skip"}
    return line(name, x, y, colour, width=0) | fill


def _with_prediction(chart: Chart, x: float, found: Intervals) -> Chart:
    """As marks, which are drawn over any crowd of points."""
    marks = [Mark("dots", [x], found.predicted, PURPLE, width=7)]
    if np.isfinite(ends := found.of_new_row[:, 0]).all():
        marks.append(Mark("line", [x, x], ends, PURPLE, width=4))
    entry = legend_only(points("Prediction", [], [], PURPLE))
    return replace(chart, traces=[*chart.traces, entry], marks=(*chart.marks, *marks))
