"""The left chart of each tab: fits over the data. What a slider moves is a mark."""

from dataclasses import replace

import numpy as np

from linreg_app.lessons.variance.errors import Errors, Tested
from linreg_app.lessons.variance.learning import Learning
from linreg_app.lessons.variance.samples import N_SAMPLES, Samples, SlopeErrors
from linreg_app.lessons.variance.study import Study
from linreg_app.lessons.variance.validation import HeldOut, Scheme, points_in_order
from linreg_app.notation import counted, number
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

CURVE_POINTS = 300
# The last two digits are an opacity, so that the colour deepens where curves run together.
FAINT_RED, FAINT_PURPLE = f"{RED}55", f"{PURPLE}70"
TEST = PURPLE


def legend_key(name: str, colour: str, width: float = 3) -> Trace:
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
    return replace(chart, traces=[*chart.traces, legend_key("Fit", RED)], marks=(*marks, curve))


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
        traces=[*chart.traces, legend_key("One fit", RED, 1), legend_key("Their mean", PURPLE)],
        marks=(*marks, Mark("line", x, mean, PURPLE, 3.5)),
    )


def with_slope_errors(chart: Chart, samples: Samples, errors: SlopeErrors) -> Chart:
    """In the top corner that the lines leave free."""
    spread, formula = number(errors.spread, 3), number(errors.formula, 3)
    layout = note(f"Slopes' spread: {spread}<br>Standard error: {formula}")
    if samples.slopes.mean() < 0:
        layout["annotations"][0]["x"] = 0.98
    return replace(chart, layout=layout)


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
