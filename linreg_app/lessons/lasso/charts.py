"""What a penalty does to the weights and to the scores."""

import math

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.lasso.results import Outcome, Path
from linreg_app.lessons.overfitting.charts import against_features, band, curve
from linreg_app.lessons.overfitting.results import Scores
from linreg_app.lessons.overfitting.words import definitions
from linreg_app.methods.method import Model
from linreg_app.methods.penalised import Penalised
from linreg_app.notation import counted, number, score, shortened, tick
from linreg_app.stage.chart import (
    BLUE,
    COMPARED,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    Axis,
    Chart,
    Mark,
    legend_only,
    line,
    packed,
    plain,
    points,
)
from linreg_app.views.scores import SCORE_AXIS, below_axis
from linreg_core import CrossValidation, IntVector, Matrix, Vector

MOST_PATHS = 100
# More names than this would overlap on a phone or a projector.
MOST_BARS = 9
# For the features that matter most, in the bars and the path alike.
NAMED = ((BLUE, "solid"), (ORANGE, "dash"), (GREEN, "dashdot"), (PURPLE, "longdash"))
FAINT = "rgba(135,140,148,0.28)"


def _weight_axis(path: Path, model: Model, columns: IntVector) -> Axis:
    """Huge weights that cancel each other run off it, or they would flatten all the rest."""
    units = "" if model.scaling == "raw" else " (standardised)"
    reach = 3 * _plausible_weights(model.problem, model.scaling)[columns]
    return Axis.around(f"weight{units}", np.clip(path.weights[:, columns], -reach, reach), 0)


@cached.cached
def _plausible_weights(problem: Problem, scaling: str) -> Vector:
    """The largest weight that each feature could have alone: the target's spread over its own."""
    spreads = cached.scaling(problem, "standardised").scale / cached.scaling(problem, scaling).scale
    return np.asarray(problem.split.y_train.std() / spreads)


def _apart(lines: Matrix) -> Vector:
    """Each row and then a gap, so that one trace draws them all."""
    return np.column_stack([lines, np.full(len(lines), np.nan)]).ravel()


def _name(model: Model, column: int) -> str:
    return shortened(model.problem.columns[column].name, 22)


def bars(path: Path, model: Model) -> Chart:
    """The bars are marks. Of too many, it shows the first few and an even spread of the rest."""
    weights, n_named = Penalised.scaled_weights(model), len(NAMED)
    shown = path.order
    if len(shown) > MOST_BARS:
        spread = np.linspace(n_named, len(shown) - 1, MOST_BARS - n_named).round().astype(int)
        shown = np.append(shown[:n_named], shown[spread])
    rows, names = np.arange(len(shown))[::-1], [_name(model, j) for j in shown]
    ticks = {"tickvals": rows.tolist(), "ticktext": list(map(plain, names)), "showgrid": False}
    x = _weight_axis(path, model, shown)
    y = Axis("", -0.6, len(shown) - 0.4, options=ticks | {"zeroline": False})

    exact = cached.exact(model.problem).weights * cached.scaling(model.problem, model.scaling).scale
    unshrunk = {"type": "bar", "orientation": "h", "name": "", "showlegend": False}
    unshrunk_bars = {
        "x": packed(x.near(exact[shown])),
        "y": packed(rows),
        "marker": {"color": FAINT},
    }
    colours = [colour for colour, _ in NAMED] + [GREY] * len(shown)
    width, is_zero = min(120 / len(shown), 26), weights[shown] == 0
    marks = [
        Mark("line", [0, weights[j]], [row, row], colour, width)
        for j, row, colour in zip(shown, rows, colours, strict=False)
    ]
    zeros = f"{np.count_nonzero(weights == 0)} of {len(weights)} exactly zero"
    return Chart(
        f"{len(shown)} of the {len(weights)} weights"
        if len(shown) < len(weights)
        else "The weights",
        f"{zeros}. The weight of {names[0]} is {number(weights[shown[0]])}.",
        x,
        y,
        [
            unshrunk | unshrunk_bars | {"hoverinfo": "skip"},
            legend_only(
                line("With no penalty", [], [], GREY) | {"fill": "toself", "fillcolor": FAINT}
            ),
            legend_only(points(zeros, [], [], RED)),
            *(
                legend_only(line(told, [], [], GREY, width=0))
                for told in definitions(model.problem.columns[0])
            ),
        ],
        marks=(*marks, Mark("dots", 0 * rows[is_zero], rows[is_zero], RED, 4)),
    )


def weight_path(path: Path, model: Model, method: Penalised) -> Chart:
    """Only the mark moves with alpha, so the browser has nothing else to redraw."""
    alphas, weights = path.alphas, path.weights
    # The axis counts the path's evenly spaced points, which takes a byte each to send.
    steps = np.arange(len(alphas))
    first, last = math.log10(alphas[0]), math.log10(alphas[-1])

    def step(power: float) -> float:
        return (power - first) / (last - first) * (len(steps) - 1)

    powers = range(round(first), math.floor(last) + 1, math.ceil((last - first) / 6))
    ticks = {"tickvals": list(map(step, powers)), "ticktext": [tick(10.0**p) for p in powers]}
    x = Axis(f"{method.name} alpha (log scale)", -0.5, steps[-1] + 1.5, options=ticks)
    y = _weight_axis(path, model, path.order[:MOST_PATHS])

    named, others = np.split(path.order[:MOST_PATHS], [len(NAMED)])
    together = line("", [], _apart(weights.T[others]), GREY, width=1)
    together["x"] = packed(np.tile(np.append(steps, 0), len(others)), "u1")
    traces = [
        together | {"opacity": 0.3 if len(others) > 30 else 0.6, "hoverinfo": "skip"},
        *(
            line(_name(model, j), steps, weights[:, j], *style) | {"hoverinfo": "y+name"}
            for j, style in zip(named, NAMED, strict=False)
        ),
    ]
    here = np.minimum(step(math.log10(method.alpha)), steps[-1] + 1)
    n_columns = weights.shape[1]
    return Chart(
        "The weights at every alpha" + f" ({MOST_PATHS} shown)" * (n_columns > MOST_PATHS),
        f"The paths of {counted(n_columns, 'weight')}, which shrink as alpha grows to "
        f"{number(alphas[-1])}. The current alpha, {method.alpha:g}, is marked.",
        x,
        y,
        traces,
        marks=(Mark("line", [here, here], [y.low, y.high], RED),),
    )


def _alpha_axis(alphas: Vector, method: Penalised) -> tuple[Axis, list[float]]:
    """With the place of the current alpha, for each end of a line."""
    axis = Axis.log_around(f"{method.name} alpha (log scale)", alphas.min(), alphas.max())
    return axis, [float(np.clip(method.alpha, alphas.min(), alphas.max()))] * 2


def cross_validation(result: CrossValidation, method: Penalised) -> Chart:
    alphas, best = result.alphas, int(np.argmax(result.alphas == result.alpha))
    floor = max(1e-12 * result.losses.max(), 1e-300)
    losses, of_folds = np.maximum(result.losses, floor), np.maximum(result.fold_losses, floor)
    x, here = _alpha_axis(alphas, method)
    y = Axis.log_around("loss on the held-out fold", of_folds.min(), of_folds.max())

    barred = slice(best % 4, None, 4)
    at, middle, error = alphas[barred], losses[barred], result.standard_errors[barred]
    error_bars = (
        _apart(np.c_[at, at]),
        _apart(np.c_[np.maximum(middle - error, floor), middle + error]),
    )
    each_fold = _apart(np.broadcast_to(alphas, of_folds.shape)), _apart(of_folds)
    return Chart(
        "Cross-validation on the training rows",
        f"The mean loss on held-out folds is lowest, {number(losses[best])}, at alpha "
        f"{number(result.alpha, 2)}. The current alpha, {method.alpha:g}, is marked.",
        x,
        y,
        [
            line("Each fold", *each_fold, GREY, width=1),
            line("", *error_bars, BLUE, width=2),
            line("Mean ± standard error", alphas, losses, BLUE),
            points("Lowest", alphas[[best]], losses[[best]], GREEN, "star", 18),
        ],
        marks=(Mark("line", here, [10**y.low, 10**y.high], RED),),
    )


def validation(found: Outcome, method: Penalised) -> Chart:
    x, here = _alpha_axis(found.alphas, method)
    ends, level = found.alphas[[0, -1]], SCORE_AXIS.near([found.plain] * 2)
    return Chart(
        "The score on the validation rows",
        f"Validation R² is {score(found.here)} at alpha {method.alpha:g}, and at best "
        f"{score(found.curve.max())}.",
        x,
        SCORE_AXIS,
        [
            line(method.name, found.alphas, SCORE_AXIS.near(found.curve), GREEN, width=4),
            line(f"Least squares, {score(found.plain)}", ends, level, ORANGE, "dash", 2),
            *below_axis([(found.alphas[::3], found.curve[::3])]),
        ],
        marks=(Mark("line", here, [SCORE_AXIS.low, SCORE_AXIS.high], RED),),
    )


def sweep(
    name: str, scores: Scores | None, exact: Scores, pinned: dict[float, Scores], n_rows: int
) -> Chart:
    """Without `scores`, only what the penalty is compared with."""
    at, compared = exact.counts, [exact, *pinned.values()]
    traces = [
        curve("Least squares", at, exact.validation, ORANGE, "dash", 2),
        *(
            curve(f"Alpha {alpha:g}", at, each.validation, *style, 2)
            for (alpha, each), style in zip(pinned.items(), COMPARED, strict=False)
        ),
    ]
    if scores:
        compared.append(scores)
        traces[:0] = [
            *band(scores, GREEN),
            curve(name, at, scores.validation, GREEN, "solid", 4),
            curve(f"{name}, training", at, scores.train, BLUE, "dot", 2),
        ]
    traces += below_axis([(at, each.validation) for each in compared])
    return against_features("Validation R² against features", scores or exact, n_rows, traces)


def found_against_true(name: str, found: Vector, exact: Vector, truth: Vector) -> Chart:
    x = Axis.around("true weight", truth, 0, margin=0.08)
    y = Axis.around("weight found", truth, 0, margin=0.8)
    hidden = np.count_nonzero((exact < y.low) | (exact > y.high))
    label = f"Least squares ({hidden} off the chart)" if hidden else "Least squares"
    errors = [number(np.abs(weights - truth).mean(), 3) for weights in (found, exact)]
    return Chart(
        "Found against true weights",
        f"On average the {name} weights are {errors[0]} from the truth, "
        f"and those of least squares {errors[1]}.",
        x,
        y,
        [
            line("", [x.low, x.high], [x.low, x.high], GREY, "dash", 2),
            points(label, truth, y.near(exact), ORANGE, "square-open"),
            points(name, truth, y.near(found), GREEN, size=9),
        ],
    )
