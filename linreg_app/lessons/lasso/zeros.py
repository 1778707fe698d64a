"""Why zeros? For two features, the loss ellipse that just touches the diamond or the circle.

A penalised fit has the least loss of all weights that pay no more penalty than it does. Those
weights fill a diamond for the Lasso and a circle for Ridge.
"""

from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.lasso import ACROSS, ALPHA, UP, results
from linreg_app.lessons.lasso.results import KINDS, Fit, Kind
from linreg_app.methods.lasso import Lasso
from linreg_app.methods.penalised import Penalised
from linreg_app.notation import number, rounded, shortened
from linreg_app.stage import Option, Stage, Verdict
from linreg_app.stage.chart import BLUE, GREEN, GREY, ORANGE, RED, Axis, Chart, line, points
from linreg_app.stage.controls import log_stops
from linreg_app.views.captions import caption
from linreg_core import Matrix, Vector

TURN = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])
DIAMOND = CIRCLE[::30].round()
# The faint ellipses, by their size as a share of the one through the origin.
RINGS = (0.2, 0.4, 0.6, 0.8, 1.0)


@dataclass(frozen=True)
class Plane:
    """Two scaled features alone. Their loss is its least plus ‖(w - exact) @ whiten‖²."""

    problem: Problem
    scaling: str
    exact: Vector
    whiten: Matrix

    def excess(self, weights: Matrix) -> Vector:
        return np.asarray(np.sum(((weights - self.exact) @ self.whiten) ** 2, axis=-1))

    def ellipse(self, through: Vector) -> Matrix:
        """Of equal loss, from that point round to it again."""
        u, v = (through - self.exact) @ self.whiten
        ring: Matrix = self.exact + CIRCLE @ [[u, v], [-v, u]] @ np.linalg.inv(self.whiten)
        return ring

    def path(self, kind: Kind) -> tuple[Vector, Matrix]:
        return _path(self.problem, self.scaling, kind)

    def alpha_for(self, kind: Kind, excess: float) -> float:
        """About the alpha at which the loss is this much above its least."""
        alphas, weights = self.path(kind)
        rising = np.maximum.accumulate(self.excess(weights))
        return float(np.interp(excess, rising, alphas))

    def weights(self, method: Penalised) -> Vector:
        return method.fits(self.problem, self.scaling).at(method.alpha).weights


@cached.cached
def _plane(problem: Problem, scaling: str, across: int, up: int) -> Plane:
    pair = problem.with_columns([problem.columns[across], problem.columns[up]])
    variances, axes = np.linalg.eigh(np.cov(cached.scaled(pair, scaling).X_train.T, bias=True))
    # Features that repeat each other have a flat valley, which is drawn as a very long ellipse.
    whiten = axes * np.sqrt(np.maximum(variances, 1e-8 * variances.max()))
    return Plane(
        pair, scaling, cached.exact(pair).weights * cached.scaling(pair, scaling).scale, whiten
    )


@cached.cached
def _path(pair: Problem, scaling: str, kind: Kind) -> tuple[Vector, Matrix]:
    alphas = np.geomspace(*kind.alpha_range(pair, scaling), 240)
    return alphas, kind(alphas[0]).fits(pair, scaling).path(alphas).weights


@cached.cached
def _choices(problem: Problem) -> dict[int, str]:
    constant = set(cached.exact(problem).constant)
    named = enumerate(problem.columns)
    return {at + 1: shortened(column.name, 24) for at, column in named if at not in constant}


@cached.cached
def _usual_pair(problem: Problem) -> tuple[int, int]:
    """The feature that goes most with the target, and one with about half its weight."""
    X, y = cached.scaled(problem, "standardised").X_train, problem.split.y_train
    with_target = (y - y.mean()) @ X
    first = max(_choices(problem), key=lambda number: abs(with_target[number - 1]))
    with_first, strongest = X[:, first - 1] @ X / len(y), with_target[first - 1]
    # Each pair's two least-squares weights, but for a factor that they share.
    own, firsts = np.abs(
        [with_target - with_first * strongest, strongest - with_first * with_target]
    )
    misses = np.abs(np.arctan2(own, firsts) - np.arctan(0.5))
    others = (number for number in _choices(problem) if number != first)
    return first, min(others, key=lambda number: misses[number - 1])


def has_two_features(fit: Fit) -> bool:
    return len(_choices(fit.model.problem)) > 1


def view(stage: Stage, fit: Fit) -> Stage:
    """The page's penalty at the slider's alpha, beside the other penalty at the same loss."""
    problem, kind, settings = fit.model.problem, type(fit.method), fit.settings
    choices, usual = _choices(problem), _usual_pair(problem)
    across = next(n for n in (settings.get(ACROSS, 0), *usual) if n in choices)
    up = next(n for n in (settings.get(UP, 0), *usual[::-1]) if n in choices and n != across)
    plane = _plane(problem, fit.model.scaling, across - 1, up - 1)

    # Until the student sets alpha, it opens just inside the Lasso's corner.
    _, lasso_weights = plane.path(Lasso)
    corner = lasso_weights[np.argmin(lasso_weights.all(axis=1))]
    widest = float(plane.excess(np.zeros(2)))
    opening = plane.alpha_for(kind, 0.95 * float(plane.excess(corner)) + 0.05 * widest)
    method = kind(settings.get(ALPHA) or rounded(opening, 2))
    weights = plane.weights(method)
    (other,) = (each for each in KINDS.values() if each is not kind)
    matched = other(plane.alpha_for(other, float(plane.excess(weights))))

    largest = kind.alpha_range(plane.problem, plane.scaling)[1]
    stops = log_stops(min(plane.alpha_for(kind, 1e-3 * widest), largest / 10), largest)
    model = method.fit(plane.problem, plane.scaling)
    return replace(
        stage,
        caption=caption(plane.problem, f"two {plane.scaling} features alone"),
        asks="With just two features, why does the Lasso reach zero when Ridge does not?",
        verdict=_verdict(plane, method, weights),
        panels=[
            _chart(plane, method, f"{method.label} at this alpha"),
            _chart(plane, matched, f"{matched.label} at about the same loss"),
        ],
        sliders=[replace(stage.sliders[0], value=method.alpha, stops=stops)],
        buttons=stage.buttons[: len(KINDS)],
        lists=[Option("Across", ACROSS, across, choices), Option("Up", UP, up, choices)],
        model=model,
        facts={**stage.facts, **results.facts(method, model)},
    )


def _verdict(plane: Plane, method: Penalised, weights: Vector) -> Verdict:
    names = [column.name for column in plane.problem.columns]
    zero = [name for name, weight in zip(names, weights, strict=True) if weight == 0]
    if len(zero) == 2:
        text = "No room is left: both weights are zero."
    elif not isinstance(method, Lasso):
        text = "A circle has no corners, so nothing draws a weight to exactly zero."
    elif zero:
        text = f"The ellipse touches the diamond at a corner, so the weight of {zero[0]} is zero."
    else:
        text = "The ellipse touches a side of the diamond, so neither weight is zero yet."
    values = " and ".join(f"{number(w)} for {name}" for name, w in zip(names, weights, strict=True))
    more = (
        f"The model has only these two features, with weights {values}. The loss is the same all "
        "round an ellipse. The shaded weights pay no more penalty than the fit does."
    )
    return Verdict(text, more=more)


def _chart(plane: Plane, method: Penalised, title: str) -> Chart:
    weights, exact = plane.weights(method), plane.exact
    is_lasso = isinstance(method, Lasso)
    budget = DIAMOND * np.abs(weights).sum() if is_lasso else CIRCLE * np.hypot(*weights)
    reach, middle = 1.05 * np.abs(exact).max() or 1.0, 0.35 * exact
    # A circle is only round, and a corner only square, if both axes have one scale.
    axes = {"zerolinecolor": GREY, "zerolinewidth": 1, "showgrid": False}
    x, y = (
        Axis(f"weight of {column.name}", at - reach, at + reach, options=axes | more)
        for column, at, more in zip(
            plane.problem.columns, middle, ({}, {"scaleanchor": "x"}), strict=True
        )
    )
    rings = np.vstack(
        [np.vstack([plane.ellipse((1 - size) * exact), [np.nan] * 2]) for size in RINGS]
    )
    shaded = {"fill": "toself", "fillcolor": "rgba(15,157,107,0.25)", "hoverinfo": "skip"}
    touching, trail = plane.ellipse(weights), plane.path(type(method))[1]
    return Chart(
        title,
        f"An ellipse of equal loss touches a {'diamond' if is_lasso else 'circle'} at weights "
        f"{number(weights[0])} and {number(weights[1])}, for alpha {number(method.alpha, 2)}.",
        x,
        y,
        [
            line("", rings[:, 0], rings[:, 1], GREY, width=1)
            | {"opacity": 0.45, "hoverinfo": "skip"},
            line("Same penalty", budget[:, 0], budget[:, 1], GREEN) | shaded,
            line("Same loss", touching[:, 0], touching[:, 1], BLUE) | {"hoverinfo": "skip"},
            line("", trail[:, 0], trail[:, 1], RED, "dot", 2) | {"hoverinfo": "skip"},
            points("Least squares", exact[:1], exact[1:], ORANGE, "star", 16),
            points("The fit", weights[:1], weights[1:], RED, size=15),
        ],
    )
