"""What the Lasso does to the weights."""

import math

import numpy as np

from linreg_app.lessons.overfitting.charts import against_features, band, curve
from linreg_app.lessons.overfitting.results import Scores
from linreg_app.methods.method import Model
from linreg_app.notation import counted, number, shortened, tick
from linreg_app.stage.chart import (
    BLUE,
    COMPARED,
    GREEN,
    GREY,
    ORANGE,
    RED,
    Axis,
    Chart,
    Mark,
    line,
    packed,
    points,
)
from linreg_app.views.scores import below_axis
from linreg_core import CrossValidation, LassoPath, Vector

MOST_PATHS = 120
NAMED_PATHS = 3


def sweep(scores: Scores | None, plain: Scores, pinned: dict[float, Scores], n_rows: int) -> Chart:
    """Without `scores`, only what the Lasso is compared with."""
    at, compared = plain.counts, [plain, *pinned.values()]
    traces = [
        curve("Least squares", at, plain.validation, ORANGE, "dash", 2),
        *(
            curve(f"Alpha {alpha:g}", at, each.validation, *style, 2)
            for (alpha, each), style in zip(pinned.items(), COMPARED, strict=False)
        ),
    ]
    if scores:
        compared.append(scores)
        traces[:0] = [
            *band(scores, GREEN),
            curve("Lasso", at, scores.validation, GREEN, "solid", 4),
            curve("Lasso, training", at, scores.train, BLUE, "dot", 2),
        ]
    traces += below_axis([(at, each.validation) for each in compared])
    return against_features("Validation R² against features", scores or plain, n_rows, traces)


def path(lasso_path: LassoPath, model: Model, alpha: float) -> Chart:
    """Only the mark moves with alpha, so the browser has nothing else to redraw."""
    alphas, weights = lasso_path.alphas, lasso_path.weights
    # The axis counts the path's evenly spaced points, which takes a byte each to send.
    steps = np.arange(len(alphas))
    first, last = math.log10(alphas[0]), math.log10(alphas[-1])

    def step(power: float) -> float:
        return (power - first) / (last - first) * (len(steps) - 1)

    powers = range(round(first), math.floor(last) + 1, math.ceil((last - first) / 6))
    ticks = {"tickvals": list(map(step, powers)), "ticktext": [tick(10.0**p) for p in powers]}
    x = Axis("Lasso alpha (log scale)", -0.5, steps[-1] + 1.5, options=ticks)
    units = "" if model.scaling == "raw" else " (standardised)"
    y = Axis.around(f"weight{units}", weights, 0)

    # The last weights to reach zero come first.
    order = np.lexsort((-np.abs(weights[0]), -np.count_nonzero(weights, axis=0)))[:MOST_PATHS]
    named = order[:0] if model.problem.dataset.synthetic else order[:NAMED_PATHS]
    others = order[len(named) :]
    gaps = np.vstack([weights[:, others], np.full(len(others), np.nan)])
    together = line("", [], gaps.T.ravel(), GREY if len(named) else BLUE, width=1)
    together["x"] = packed(np.tile(np.append(steps, 0), len(others)), "u1")
    traces = [
        together | {"opacity": 0.6, "hoverinfo": "skip"},
        *(
            line(shortened(model.problem.columns[j].name), steps, weights[:, j], *style)
            | {"hoverinfo": "y+name"}
            for j, style in zip(named, COMPARED, strict=False)
        ),
    ]
    here = min(step(math.log10(alpha)), steps[-1] + 1)
    n_columns = weights.shape[1]
    return Chart(
        "Each weight shrinks to zero"
        + (f" ({MOST_PATHS} shown)" if n_columns > MOST_PATHS else ""),
        f"The paths of {counted(n_columns, 'weight')}. "
        f"All are zero from alpha {number(alphas[-1])}. The current alpha, {alpha:g}, is marked.",
        x,
        y,
        traces,
        marks=(Mark("line", [here, here], [y.low, y.high], RED),),
    )


def cross_validation(result: CrossValidation, alpha: float) -> Chart:
    alphas, best = result.alphas, int(result.losses.argmin())
    losses = np.maximum(result.losses, 1e-12 * result.losses.max())
    x = Axis.log_around("Lasso alpha (log scale)", alphas.min(), alphas.max())
    y = Axis.log_around("loss on the held-out fold", losses.min(), losses.max())
    here = np.clip(alpha, alphas.min(), alphas.max())
    return Chart(
        "Cross-validation on the training rows",
        f"The loss on held-out folds is lowest, {number(losses[best])}, at alpha "
        f"{number(result.alpha, 2)}. The current alpha, {alpha:g}, is marked.",
        x,
        y,
        [
            line("", alphas, losses, BLUE),
            points("Lowest", alphas[[best]], losses[[best]], GREEN, "star", 16),
        ],
        marks=(Mark("line", [here, here], [10**y.low, 10**y.high], RED),),
    )


def found_against_true(found: Vector, plain: Vector, truth: Vector) -> Chart:
    x = Axis.around("true weight", truth, 0, margin=0.08)
    y = Axis.around("weight found", truth, 0, margin=0.8)
    hidden = np.count_nonzero((plain < y.low) | (plain > y.high))
    label = f"Least squares ({hidden} off the chart)" if hidden else "Least squares"
    errors = [number(np.abs(weights - truth).mean(), 3) for weights in (found, plain)]
    return Chart(
        "Found against true weights",
        f"On average the Lasso's weights are {errors[0]} from the truth, "
        f"and those of least squares {errors[1]}.",
        x,
        y,
        [
            line("", [x.low, x.high], [x.low, x.high], GREY, "dash", 2),
            points(label, truth, y.near(plain), ORANGE, "square-open"),
            points("Lasso", truth, y.near(found), GREEN, size=9),
        ],
    )
