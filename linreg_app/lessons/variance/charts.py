"""Curves over the data on the left, and errors on the right. What a slider moves is a mark."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from linreg_app.lessons.variance.errors import Errors, Tested
from linreg_app.lessons.variance.learning import Learning
from linreg_app.lessons.variance.samples import N_SAMPLES, Samples, SlopeErrors
from linreg_app.lessons.variance.study import Study
from linreg_app.lessons.variance.validation import HeldOut, Scheme, Validated, points_in_order
from linreg_app.notation import counted, number, shortened
from linreg_app.stage.chart import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    Axis,
    Chart,
    Mark,
    Trace,
    legend_only,
    line,
    note,
    points,
    sample,
)
from linreg_app.views import data
from linreg_core import Vector

ERROR = "mean squared error"
CURVE_POINTS = 300
# The last two digits are an opacity, so that the colour deepens where curves run together.
FAINT_RED, FAINT_PURPLE = f"{RED}55", f"{PURPLE}70"
TEST = PURPLE


def _key(name: str, colour: str, width: float = 3) -> Trace:
    return legend_only(line(name, [], [], colour, width=width))


def _far_out_rows(study: Study) -> list[Trace]:
    """Those past Tukey's outer fences. They stretch the axes, whichever rows a view draws."""
    split, (train, val) = study.line.split, data.drawn_rows(study.line)
    x = np.r_[split.X_train[train, 0], split.X_val[val, 0]]
    y = np.r_[split.y_train[train], split.y_val[val]]
    low, high = np.percentile([x, y], [25, 75], axis=1, keepdims=True)
    reach = 3 * (high - low)
    is_far = (([x, y] < low - reach) | ([x, y] > high + reach)).any(axis=0)
    return [points("Far from the rest", x[is_far], y[is_far], GREY, "x", 9)] * bool(is_far.any())


def _over_data(study: Study, title: str, has_rows: bool = True) -> Chart:
    """The axes of the data, with the truth if that is known."""
    chart = data.scatter(study.line, title, margin=0.2)
    traces = chart.traces if has_rows else _far_out_rows(study)
    if has_rows and len(study.line.train_rows) <= 30:
        # So few stand out from the validation rows only if they are larger.
        traces = [traces[0] | {"marker": traces[0]["marker"] | {"size": 12}}, *traces[1:]]
    if study.truth:
        x = np.linspace(chart.x.low, chart.x.high, CURVE_POINTS)
        traces = [*traces, line("Truth", x, study.truth.function(x), GREEN, "dash")]
    return replace(chart, traces=traces)


def _with_fit(chart: Chart, study: Study, weights: Vector, *marks: Mark) -> Chart:
    x = np.linspace(chart.x.low, chart.x.high, CURVE_POINTS)
    with np.errstate(all="ignore"):
        y = np.nan_to_num(study.curve(weights, x))
    curve = Mark("line", x, chart.y.near(y), RED, 3.5)
    return replace(chart, traces=[*chart.traces, _key("Fit", RED)], marks=(*marks, curve))


def _fitted_rows(x: Vector, y: Vector) -> Mark:
    drawn = sample(len(x))
    return Mark("dots", x[drawn], y[drawn], BLUE, 4.5 if len(x) <= 60 else 2.5)


def rows(study: Study) -> Chart:
    return data.scatter(study.line, "The data", margin=0.2)


def fit(study: Study, errors: Errors, tested: Tested | None = None) -> Chart:
    chart = _over_data(study, f"The fit of degree {study.degree}")
    if tested:
        drawn = sample(len(tested.x), data.MOST_MOVING_POINTS)
        x, y = tested.x[drawn], tested.y[drawn]
        chart = replace(
            chart,
            x=Axis.around(chart.x.title, [chart.x.low, chart.x.high], x, margin=0.02),
            y=Axis.around(chart.y.title, [chart.y.low, chart.y.high], y, margin=0.02),
            traces=[*chart.traces, points("Test", x, y, TEST, "square-open", 8)],
        )
    return _with_fit(chart, study, errors.fit(study.degree))


def _error_axis(reference: float, title: str = ERROR) -> Axis:
    """With room above the `reference`. A wild fit's error goes off the top."""
    top = 1.5 * reference or 1.0
    return Axis(title, -0.03 * top, top)


def _against_degree(
    study: Study, title: str, summary: str, y: Axis, traces: list[Trace], *marks: Mark
) -> Chart:
    last = study.degrees[-1]
    x = Axis("degree", 0.4, last + 0.6, options={"dtick": 1 if last < 9 else 2, "tick0": 1})
    here = Mark("line", [study.degree] * 2, [y.low, y.high], GREY)
    return Chart(title, summary, x, y, traces, (here, *marks))


def _curve(
    name: str, x: ArrayLike, errors: Vector, y: Axis, colour: str, dash: str = "solid"
) -> list[Trace]:
    joined = {"mode": "lines+markers", "marker": {"size": 7}}
    return [line(name, x, y.near(errors), colour, dash) | joined, *_above(x, errors, y, colour)]


def _above(x: ArrayLike, errors: Vector, y: Axis, colour: str) -> list[Trace]:
    """Arrows where errors are too large to draw."""
    off = np.asarray(x)[errors > y.high]
    top = np.full(len(off), y.high - 0.025 * (y.high - y.low))
    arrows = points("", off, top, colour, "triangle-up", 12) | {"hoverinfo": "skip"}
    return [arrows] if len(off) else []


def _dot(x: float, error: float, y: Axis, colour: str) -> Mark:
    return Mark("dots", [x], y.near([error]), colour, 7)


def by_degree(study: Study, errors: Errors, tested: Tested | None = None) -> Chart:
    at, degree = study.degree - 1, study.degree
    heights = errors.train[0], errors.validation[0], tested.error if tested else 0
    y = _error_axis(min(max(heights), 1e300))
    traces = [
        *_curve("Training", study.degrees, errors.train, y, BLUE, "dash"),
        *_curve("Validation", study.degrees, errors.validation, y, ORANGE),
    ]
    if tested:
        traces.append(points("Test", [degree], y.near([tested.error]), TEST, "square-open", 18))
    dots = _dot(degree, errors.train[at], y, BLUE), _dot(degree, errors.validation[at], y, ORANGE)
    summary = (
        f"Validation error is lowest, {number(errors.validation.min())}, at degree {errors.best}."
    )
    return _against_degree(study, "Error against degree", summary, y, traces, *dots)


def many_fits(study: Study, samples: Samples) -> Chart:
    """Purple hatching fills the gap between the mean and the truth, which is the bias."""
    title = f"{N_SAMPLES} fits of degree {study.degree}"
    chart, x = _over_data(study, title, has_rows=False), samples.x
    fits = samples.fits[study.degree - 1]
    mean = chart.y.near(fits.mean(axis=0))
    marks = [Mark("line", x, each, FAINT_RED, 1.3) for each in chart.y.near(fits)]
    if study.truth:
        ends = np.column_stack([mean, study.truth.function(x)])
        ends[1::2] = ends[1::2, ::-1]
        marks.insert(0, Mark("line", np.repeat(x, 2), ends.ravel(), FAINT_PURPLE, 1))
    else:
        train, split = data.drawn_rows(study.line)[0], study.line.split
        training = points("Training", split.X_train[train, 0], split.y_train[train], BLUE, size=5)
        chart = replace(chart, traces=[training, *chart.traces])
    return replace(
        chart,
        traces=[*chart.traces, _key("One fit", RED, 1), _key("Their mean", PURPLE)],
        marks=(*marks, Mark("line", x, mean, PURPLE, 3.5)),
    )


def with_slope_errors(chart: Chart, samples: Samples, errors: SlopeErrors) -> Chart:
    """In the top corner that the lines leave free."""
    spread, formula = number(errors.spread, 3), number(errors.formula, 3)
    layout = note(f"Slopes' spread: {spread}<br>Standard error: {formula}")
    if samples.slopes.mean() < 0:
        layout["annotations"][0]["x"] = 0.98
    return replace(chart, layout=layout)


def _bars(
    name: str, degrees: range, low: Vector, high: Vector, y: Axis, colour: str
) -> list[Trace]:
    """Each is an outline that is filled, and a NaN parts it from the next."""
    x = np.add.outer(degrees, [-0.38, -0.38, 0.38, 0.38, np.nan])
    heights = y.near(np.column_stack([low, high, high, low, low]))
    filled = {"fill": "toself", "fillcolor": colour, "showlegend": False, "hoverinfo": "skip"}
    return [line(name, x.ravel(), heights.ravel(), colour, width=0) | filled, _key(name, colour, 9)]


def stacked(study: Study, samples: Samples) -> Chart:
    degrees, variance, parts = study.degrees, samples.variance, samples.parts
    zero = np.zeros_like(variance)
    if parts is None:
        y = _error_axis(min(variance.max(), 8 * variance[0]), "variance of the fits")
        traces = [
            *_bars("Variance", degrees, zero, variance, y, RED),
            *_above(degrees, variance, y, GREY),
        ]
        summary = f"Variance is {number(variance[0])} at first, and {number(variance[-1])} at last."
        return _against_degree(study, "Variance against degree", summary, y, traces)
    y, noise = _error_axis(parts.expected[0]), zero + parts.noise
    traces = [
        *_bars("Noise", degrees, zero, noise, y, GREY),
        *_bars("Bias²", degrees, noise, noise + parts.bias2, y, PURPLE),
        *_bars("Variance", degrees, noise + parts.bias2, noise + parts.bias2 + variance, y, RED),
        *_curve("Expected error", degrees, parts.expected, y, ORANGE),
    ]
    summary = f"Expected error is lowest at degree {parts.expected.argmin() + 1}."
    dot = _dot(study.degree, parts.expected[study.degree - 1], y, ORANGE)
    return _against_degree(study, "What the error is made of", summary, y, traces, dot)


def slopes(study: Study, samples: Samples, errors: SlopeErrors) -> Chart:
    """The two bars reach that far to each side of the slopes' mean."""
    each, sides = samples.slopes, np.array([-1, 1])
    spread, formula = (each.mean() + sides * size for size in (errors.spread, errors.formula))
    traces = [
        points("One fit", each, np.arange(3, 3 + N_SAMPLES), RED, size=9),
        line("± their spread", spread, [0, 0], PURPLE, width=6),
        line("± the formula's standard error", formula, [-3, -3], ORANGE, "dot", 6),
    ]
    return Chart(
        f"The slopes of the {N_SAMPLES} lines",
        f"They spread by {number(errors.spread)}, and the formula gives {number(errors.formula)}.",
        Axis.around(f"weight of {shortened(study.feature.name, 28)}", each, spread, formula),
        Axis(
            "sample",
            -5,
            N_SAMPLES + 4,
            options={"showticklabels": False, "showgrid": False, "zeroline": False},
        ),
        traces,
    )


def one_fold(study: Study, scheme: Scheme, fold: HeldOut, number_of_fold: int) -> Chart:
    part = "row" if scheme.leaves_one_out else "fold"
    title = f"Degree {study.degree}, without {part} {number_of_fold:,}"
    chart, (X, y) = (
        _over_data(study, title, has_rows=False),
        points_in_order(study.line, scheme.seed),
    )
    held = fold.validation[sample(len(fold.validation), data.MOST_MOVING_POINTS)]
    keys = points("Training", [], [], BLUE), points("Held out", [], [], ORANGE, "diamond-open")
    weights = fold.weights[study.degree - 1, : study.degree + 1]
    marks = [
        _fitted_rows(X[fold.train, 0], y[fold.train]),
        Mark("diamonds", X[held, 0], y[held], ORANGE, 8 if len(held) <= 20 else 4.5),
    ]
    if scheme.leaves_one_out:
        # A single row would be lost among the others, so its residual is drawn.
        ends = np.r_[y[held], chart.y.near(study.curve(weights, X[held, 0]))]
        marks.append(Mark("line", X[held, 0].repeat(2), ends, ORANGE, 4))
    chart = replace(chart, traces=[*map(legend_only, keys), *chart.traces])
    return _with_fit(chart, study, weights, *marks)


def cross_validated(study: Study, result: Validated) -> Chart:
    errors, degrees = result.errors, study.degrees
    low, high = errors - result.standard_errors, errors + result.standard_errors
    # The line, the best and the next degree up are in view, unless that one has run wild.
    beyond = min(errors[result.best - 1 : result.best + 1].max(), 3 * result.limit)
    y = Axis.around(ERROR, low[result.best - 1], high[0], result.limit, beyond, margin=0.3)
    y = replace(y, low=max(y.low, -0.03 * y.high))
    in_view = errors <= y.high
    bars = y.near(np.column_stack([low, high, np.full(len(low), np.nan)])[in_view]).ravel()
    traces = [
        line("Best + 1 standard error", [0, degrees[-1] + 1], [result.limit] * 2, GREY, "dot", 2),
        line("Error bars", np.repeat(np.array(degrees)[in_view], 3), bars, ORANGE, width=2)
        | {"showlegend": False},
        *_curve("Held-out error", degrees, errors, y, ORANGE),
        points("Chosen", [result.chosen], [errors[result.chosen - 1]], GREEN, "star", 22),
    ]
    summary = f"The error is lowest at degree {result.best}, and degree {result.chosen} is chosen."
    return _against_degree(study, "Error against degree, ± a standard error", summary, y, traces)


def some_rows(study: Study, curve: Learning, at: int) -> Chart:
    size, split = curve.sizes[at], study.line.split
    chart = _over_data(study, f"Degree {study.degree}, on {counted(size, 'row')}", has_rows=False)
    picked = curve.order[: min(size, 800)]
    return _with_fit(
        replace(chart, traces=[legend_only(points("Training", [], [], BLUE)), *chart.traces]),
        study,
        curve.weights[at, study.degree - 1, : study.degree + 1],
        _fitted_rows(split.X_train[picked, 0], split.y_train[picked]),
    )


def learning_curve(study: Study, curve: Learning, at: int) -> Chart:
    sizes, size = curve.sizes, curve.sizes[at]
    train, validation = curve.train[:, study.degree - 1], curve.validation[:, study.degree - 1]
    x = Axis.log_around("training rows", sizes[0], sizes[-1])
    y = _error_axis(1.2 * max(curve.train[-1, 0], curve.validation[-1, 0]))
    traces = [
        *_curve("Training", sizes, train, y, BLUE, "dash"),
        *_curve("Validation", sizes, validation, y, ORANGE),
    ]
    if study.truth:
        traces.append(
            line("Noise", [sizes[0], sizes[-1]], [study.truth.noise**2] * 2, GREY, "dot", 2)
        )
    here = Mark("line", [size] * 2, [y.low, y.high], GREY)
    marks = here, _dot(size, train[at], y, BLUE), _dot(size, validation[at], y, ORANGE)
    summary = f"Validation error goes from {number(validation[0])} to {number(validation[-1])}."
    return Chart("The learning curve", summary, x, y, traces, marks)
