"""The right chart of each tab: errors, and the spread of slopes. What a slider moves is a mark."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from linreg_app.lessons.variance.errors import Errors, Tested
from linreg_app.lessons.variance.fit_charts import TEST, legend_key
from linreg_app.lessons.variance.learning import Learning
from linreg_app.lessons.variance.samples import N_SAMPLES, Samples, SlopeErrors
from linreg_app.lessons.variance.study import Study
from linreg_app.lessons.variance.validation import Validated
from linreg_app.notation import number, shortened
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
    line,
    points,
)
from linreg_core import Vector

ERROR = "mean squared error"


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


def _bars(
    name: str, degrees: range, low: Vector, high: Vector, y: Axis, colour: str
) -> list[Trace]:
    """Each is an outline that is filled, and a NaN parts it from the next."""
    x = np.add.outer(degrees, [-0.38, -0.38, 0.38, 0.38, np.nan])
    heights = y.near(np.column_stack([low, high, high, low, low]))
    filled = {"fill": "toself", "fillcolor": colour, "showlegend": False, "hoverinfo": "skip"}
    return [
        line(name, x.ravel(), heights.ravel(), colour, width=0) | filled,
        legend_key(name, colour, 9),
    ]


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
