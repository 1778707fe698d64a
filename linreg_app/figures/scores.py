"""R² against the number of features."""

from collections.abc import Sequence

import numpy as np

from linreg_app.figures.chart import (
    BLUE,
    COMPARED,
    GREEN,
    GREY,
    ORANGE,
    RED,
    Axis,
    Chart,
    Mark,
    Trace,
    line,
    points,
)
from linreg_app.notation import counted, score
from linreg_app.results.sweeps import N_DRAWS, Scores
from linreg_core import IntVector, Vector

SCORE_AXIS = Axis("R²", -0.25, 1.05)


def below_axis(curves: Sequence[tuple[Vector | IntVector, Vector]]) -> list[Trace]:
    """A row of arrows where scores are too low to draw."""
    x, scores = map(np.concatenate, zip(*curves, strict=True))
    low = scores < SCORE_AXIS.low
    if not low.any():
        return []
    bottom = np.full(low.sum(), SCORE_AXIS.low + 0.03)
    return [
        points(f"Off the chart, to {score(scores.min())}", x[low], bottom, RED, "triangle-down", 11)
    ]


def _curve(name: str, at: IntVector, scores: Vector, colour: str, dash: str, width: int) -> Trace:
    trace = line(name, at, SCORE_AXIS.near(scores), colour, dash, width)
    return trace | {"mode": "lines+markers", "marker": {"size": 7}} if len(at) <= 20 else trace


def _band(scores: Scores, colour: str) -> list[Trace]:
    if scores.band is None:
        return []
    around = np.concatenate([scores.counts, scores.counts[::-1]])
    edges = SCORE_AXIS.near(np.concatenate([scores.band[0], scores.band[1, ::-1]]))
    filled = {"fill": "toself", "fillcolor": colour, "opacity": 0.22, "hoverinfo": "skip"}
    return [line("", around, edges, colour, width=0) | filled]


def _chart(title: str, main: Scores, n_rows: int, traces: list[Trace], *marks: Mark) -> Chart:
    last, peak = len(main.counts), int(main.validation.argmax())
    x = Axis("number of features", 0.5 - 0.02 * last, 0.5 + 1.02 * last)
    if last < 7:
        x = Axis(x.title, x.low, x.high, options={"dtick": 1})
    if last > n_rows:
        traces = [*traces, line("Features = rows", [n_rows] * 2, [-1, 2], GREY, "longdash", 1)]
    if main.band is not None:
        title = f"Median of {N_DRAWS} draws, and the middle 80%"
    summary = (
        f"Validation R² peaks at {score(main.validation[peak])} with "
        f"{counted(peak + 1, 'feature')}, and ends at {score(main.validation[-1])} with {last}."
    )
    return Chart(title, summary, x, SCORE_AXIS, traces, marks)


def overfitting(scores: Scores, count: int, n_rows: int) -> Chart:
    traces = [
        *_band(scores, ORANGE),
        _curve("Training", scores.counts, scores.train, BLUE, "dash", 3),
        _curve("Validation", scores.counts, scores.validation, ORANGE, "solid", 3),
        *below_axis([(scores.counts, scores.validation)]),
    ]
    chosen = Mark("line", [count, count], [SCORE_AXIS.low, SCORE_AXIS.high], GREY)
    return _chart("R² against the number of features", scores, n_rows, traces, chosen)


def lasso(scores: Scores | None, plain: Scores, pinned: dict[float, Scores], n_rows: int) -> Chart:
    """Without `scores`, only what the Lasso is compared with."""
    at, compared = plain.counts, [plain, *pinned.values()]
    traces = [
        _curve("Least squares", at, plain.validation, ORANGE, "dash", 2),
        *(
            _curve(f"Alpha {alpha:g}", at, each.validation, *style, 2)
            for (alpha, each), style in zip(pinned.items(), COMPARED, strict=False)
        ),
    ]
    if scores:
        compared.append(scores)
        traces[:0] = [
            *_band(scores, GREEN),
            _curve("Lasso", at, scores.validation, GREEN, "solid", 4),
            _curve("Lasso, training", at, scores.train, BLUE, "dot", 2),
        ]
    traces += below_axis([(at, each.validation) for each in compared])
    return _chart("Validation R² against features", scores or plain, n_rows, traces)
