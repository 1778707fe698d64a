"""What each tab of the Lasso's page shows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from linreg_app import link
from linreg_app.datasets import cached
from linreg_app.lessons.lasso import ALPHA, ALPHAS, charts, results, words
from linreg_app.lessons.lasso.results import Fit, Outcome
from linreg_app.lessons.overfitting.results import N_DRAWS, Scores
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.notation import rounded
from linreg_app.pieces import in_turn
from linreg_app.stage import Button, Grid, Stage, Swept
from linreg_app.stage.chart import GREY, Chart
from linreg_app.stage.controls import pins
from linreg_app.views import data, scores, weights


def judged(*draw: Callable[[Fit], Chart | Grid]) -> Callable[[Stage, Fit], Stage]:
    """These panels, over the verdict on how the fit validates."""

    def show(stage: Stage, fit: Fit) -> Stage:
        stage = replace(stage, panels=[each(fit) for each in draw])
        if not fit.setup.many:
            return _with_outcome(stage, fit, results.outcome(fit))

        def of_draws(draws: list[Outcome]) -> Stage:
            return _with_outcome(stage, fit, results.median(draws))

        pieces = [partial(results.outcome, fit, draw) for draw in range(N_DRAWS)]
        return of_draws(in_turn(pieces, f"Fitting {N_DRAWS} draws…", of_draws))

    return show


def _with_outcome(stage: Stage, fit: Fit, found: Outcome) -> Stage:
    facts = {"validation_r2": float(found.here), "gain": float(found.here - found.plain)}
    return replace(stage, verdict=words.verdict(fit, found), facts={**stage.facts, **facts})


def bars(fit: Fit) -> Chart:
    return charts.bars(results.path(fit.model, fit.method), fit.model)


def path(fit: Fit) -> Chart:
    return charts.weight_path(results.path(fit.model, fit.method), fit.model, fit.method)


def fitted(fit: Fit) -> Chart:
    """A curve is drawn over that of least squares."""
    plain, chart = fit.setup.plain, data.fitted(fit.model, fit.setup.plain, "The fit")
    if not plain.has_line:
        return chart
    *rows, penalised = chart.traces
    exact = data.curve(LeastSquares().fit(fit.model.problem), plain, "").traces[-1]
    exact |= {
        "name": "Least squares",
        "line": exact["line"] | {"color": GREY, "dash": "dash", "width": 2},
    }
    return replace(chart, traces=[*rows, exact, penalised | {"name": fit.method.name}])


def found_weights(fit: Fit) -> Chart | Grid:
    """Against the true ones where those are known. In a table, those that are kept come first."""
    problem, found = fit.model.problem, fit.model.weights
    exact, truth = cached.exact_weights(problem), problem.split.true_weights
    if truth is not None:
        return charts.found_against_true(fit.method.name, found[1:], exact[1:], truth)
    columns, digits = (
        {fit.method.name: found, "Least squares": exact},
        cached.extent(problem).digits,
    )
    table = weights.table(problem, "Weights, in the data's own units", columns, digits + 1)
    bias, *rows = table.rows
    return replace(table, rows=[bias, *sorted(rows, key=lambda row: row[1] == "0")])


def score_table(fit: Fit) -> Grid:
    models = {fit.method.name: fit.model, "Least squares": LeastSquares().fit(fit.model.problem)}
    return scores.table(models, digits=5)


def folds(stage: Stage, fit: Fit) -> Stage:
    result = results.cross_validation(fit.model.problem, fit.model.scaling, type(fit.method))
    best, found = rounded(result.alpha, 2), results.outcome(fit)
    return replace(
        _with_outcome(stage, fit, found),
        asks="Can the training rows alone choose alpha?",
        verdict=words.chosen(result, fit),
        panels=[charts.cross_validation(result, fit.method), charts.validation(found, fit.method)],
        buttons=[*stage.buttons, Button(f"Use {best:g}", {ALPHA: best}, best == fit.alpha)],
    )


def sweep(stage: Stage, fit: Fit) -> Stage:
    """The only view that fits every count of features, which is dear on wide data."""
    setup, pinned = fit.setup, fit.settings.get(ALPHAS, ())
    methods = [fit.method, LeastSquares(), *map(type(fit.method), pinned)]
    # A link with pins opens on this view, and it must stay open when they are gone.
    pin_buttons = [
        replace(button, changes={**button.changes, link.VIEW: "sweep"})
        if isinstance(button.changes, dict) and button.changes
        else button
        for button in pins(ALPHAS, fit.alpha, fit.settings)
    ]
    stage = replace(
        stage,
        asks="With how many features does the penalty start to pay?",
        buttons=[*stage.buttons, *([] if setup.many else setup.buttons), *pin_buttons],
        swept=Swept(setup.problem, setup.fresh, len(setup.problem.columns), methods[:2]),
    )

    def staged(swept: list[Scores]) -> Stage:
        own, exact, others = swept[0], swept[1], dict(zip(pinned, swept[2:], strict=True))
        draw = partial(charts.sweep, fit.method.name, n_rows=setup.n_rows)
        # A pin at the current alpha would give a hidden result away.
        unlike = {alpha: each for alpha, each in others.items() if alpha != fit.alpha}
        found = Outcome(
            own.validation[-1], exact.validation[-1], np.empty(0), np.empty(0), setup.many
        )
        return replace(
            _with_outcome(stage, fit, found),
            panels=[draw(own, exact, others), bars(fit)],
            preview=lambda: [draw(None, exact, unlike)],
        )

    return staged(setup.scores(fit.model.scaling, methods, so_far=staged))


def preview(fit: Fit) -> list[Chart]:
    """What the penalty is compared with."""
    return [data.fitted(LeastSquares().fit(fit.model.problem), fit.setup.plain, "With no penalty")]
