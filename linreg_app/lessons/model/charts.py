"""The charts of the weights' intervals, and of the checks."""

from dataclasses import replace
from typing import Any

import numpy as np

from linreg_app.lessons.model import chances, checks, words
from linreg_app.lessons.model.results import Result
from linreg_app.methods.with_errors import stated_errors
from linreg_app.notation import number, shortened
from linreg_app.stage.chart import (
    BLUE,
    GREY,
    MOST_POINTS,
    RED,
    Axis,
    Chart,
    Trace,
    line,
    note,
    plain,
    points,
    sample,
)
from linreg_app.views import data, residuals
from linreg_core import IntVector, Vector, least_squares

MOST_INTERVALS, MOST_LABELLED = 25, 7


def intervals(result: Result) -> Chart:
    """Weights have different units, so each has its own scale, and they share only the zero."""
    shown = result.in_reading_order[:MOST_INTERVALS]
    ends = np.array([[each.low, each.value, each.high] for each in shown])
    size = np.nanmax(np.abs(ends), axis=1, keepdims=True)
    low, middle, high = (ends / np.where(size > 0, size, 1)).T
    at, gaps = -np.arange(len(shown), dtype=float), np.full(len(shown), np.nan)
    traces = [line("", [0, 0], [1, -len(shown)], GREY, "dash", 2)]
    is_clear = (low > 0) | (high < 0)
    for name, rows, colour, symbol in (
        ("clear of zero", is_clear, BLUE, "circle"),
        ("may be zero", ~is_clear & ~np.isnan(low), GREY, "diamond-open"),
        ("no interval", np.isnan(low), RED, "square-open"),
    ):
        if rows.any():
            x, y = (np.c_[a, b, gaps][rows].ravel() for a, b in ((low, high), (at, at)))
            traces += [
                line("", x, y, colour, width=4),
                points(name, middle[rows], at[rows], colour, symbol, 10),
            ]
    traces = [trace | {"hoverinfo": "skip"} for trace in traces]
    told = [" to ".join(words.between(e.low, e.high)) if e.error > 0 else "" for e in shown]
    labels = [
        {"x": float(np.sign(x)) * 1.1, "y": y, "text": text, "showarrow": False, "yshift": 17}
        | {"xanchor": "left" if x < 0 else "right"}
        for x, y, text in zip(middle.tolist(), at.tolist(), told, strict=True)
        if text and len(shown) <= MOST_LABELLED
    ]
    names = {"tickvals": at.tolist(), "ticktext": [plain(shortened(e.name, 18)) for e in shown]}
    names |= {"tickfont": {"size": 12}} if len(shown) > 14 else {}
    first = f" (the first {len(shown)})" if len(shown) < len(result.estimates) else ""
    return Chart(
        f"95% intervals{first}",
        "; ".join(f"{e.name}: {text or 'none'}" for e, text in zip(shown, told, strict=True)),
        Axis("each on its own scale", -1.15, 1.15, options={"tickvals": [0]}),
        Axis("", 0.4 - len(shown), 0.8, options=names | {"zeroline": False}),
        traces,
        layout={"annotations": labels},
    )


def against_predictions(result: Result) -> Chart:
    chart = residuals.against_predictions(result.model)
    predicted = result.problem.split.y_train - result.fit.residuals
    if result.fit.has_stated_errors:
        chart = replace(chart, **_misses_against(result, predicted))
    return _marked(result, chart, predicted, None)


def against_column(result: Result, at: int) -> Chart:
    column, x = result.problem.columns[at], result.problem.split.X_train[:, at]
    title = f"Residuals against {column.name}"
    chart = Chart(title, f"{title}.", Axis.around(column.label, x), **_misses_against(result, x))
    return _marked(result, chart, x, at)


def _misses(result: Result) -> Vector:
    """With stated uncertainties, a residual is only large or small beside its own."""
    sigma = stated_errors(result.problem)
    return result.fit.residuals if sigma is None else result.fit.residuals / sigma


def _misses_against(result: Result, x: Vector) -> dict[str, Any]:
    misses, rows = _misses(result), sample(len(x))
    y = Axis.around("actual − predicted", misses)
    if result.fit.has_stated_errors:
        y = Axis.around("residual ÷ uncertainty", misses, [-1, 1])
    return {"y": y, "traces": [_dots(x[rows], misses[rows])]}


def _marked(result: Result, chart: Chart, x: Vector, along: int | None) -> Chart:
    """With the curve or the row that the checks blame."""
    misses = _misses(result)
    if any((first.kind, first.along) == ("curve", along) for first in result.findings[:1]):
        places = np.linspace(x.min(), x.max(), 50)
        seen, drawn = (np.c_[u, u**2] for u in map(chart.x.fraction, (x, places)))
        bend = least_squares(seen, misses).predict(drawn)
        chart = replace(chart, traces=[*chart.traces, line("Their curve", places, bend, RED)])
    return _naming(result, chart, x, misses, _blamed(result))


def in_time(result: Result, order: IntVector) -> Chart:
    """Neighbours must be seen together, so of many rows it draws the first and not a sample."""
    shown = order[:MOST_POINTS]
    x, y = np.arange(1, len(shown) + 1), result.fit.residuals[shown]
    which = "rows" if len(shown) == len(order) else f"the first {len(shown)} rows"
    return Chart(
        "Residuals in time",
        f"The residuals of {which}, in the order in which they were observed.",
        Axis.around(f"{which} in time order", x),
        Axis.around("actual − predicted", y),
        [line("", x, y, BLUE, width=1.5), points("", x, y, BLUE, size=4)],
    )


def quantiles(result: Result) -> Chart:
    ordered = np.sort(result.fit.studentised[np.isfinite(result.fit.studentised)])
    # Of many rows, evenly spaced ranks from the lowest to the highest.
    ranks = np.unique(np.linspace(0, len(ordered) - 1, MOST_POINTS // 2).round().astype(int))
    normal = chances.normal_quantiles((ranks + 0.5) / len(ordered))
    x = Axis.around("if the noise were normal", normal)
    return Chart(
        "Q-Q plot",
        "The studentised residuals in order. Normal noise would put them on the line. They run "
        f"from {number(ordered[0], 3)} to {number(ordered[-1], 3)}.",
        x,
        Axis.around("studentised residual", ordered, normal),
        [
            line("", [x.low, x.high], [x.low, x.high], GREY, "dash", 2),
            _dots(normal, ordered[ranks]),
        ],
    )


def influence(result: Result) -> Chart:
    """A row of leverage 1 has no bound to its distance, and is drawn at the top."""
    leverage, cooks = result.fit.leverage, checks.influence(result.fit)
    top = 1.25 * max(checks.LEAST_COOK, float(cooks[np.isfinite(cooks)].max(initial=0)))
    cooks, rows = np.minimum(cooks, top), sample(len(leverage), MOST_POINTS // 2)
    rows = np.union1d(rows, [*result.worst_rows, leverage.argmax()])
    x = Axis.around("leverage", leverage, 0)
    limit = line("", [x.low, x.high], [checks.LEAST_COOK] * 2, GREY, "dash", 2)
    chart = Chart(
        "Influence",
        f"Cook's distance against leverage. {result.row_name(result.worst_rows[0])} matters most.",
        x,
        Axis.around("Cook's distance", [0, top]),
        [limit, _dots(leverage[rows], cooks[rows])],
    )
    chart = _naming(result, chart, leverage, cooks, _blamed(result))
    return replace(chart, layout=note("at leverage 1: no bound")) if leverage.max() == 1 else chart


def _dots(x: Vector, y: Vector) -> Trace:
    return data.row_traces((x, y), (x[:0], y[:0]))[0]


def _blamed(result: Result) -> list[int]:
    return [each.at for each in result.findings if each.kind in checks.BLAME_A_ROW][:1]


def _naming(result: Result, chart: Chart, x: Vector, y: Vector, rows: list[int]) -> Chart:
    """With these training rows marked, and in view even where the others are a sample."""
    for row in rows:
        mark = points(
            shortened(result.row_name(row), 24), x[[row]], y[[row]], RED, "square-open", 14
        )
        x_axis, y_axis = (
            axis if axis.low < v < axis.high else Axis.around(axis.title, [axis.low, axis.high, v])
            for axis, v in ((chart.x, x[row]), (chart.y, y[row]))
        )
        chart = replace(chart, x=x_axis, y=y_axis, traces=[*chart.traces, mark])
    return chart
