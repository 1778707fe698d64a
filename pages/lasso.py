"""A penalty on the weights gives up some training score for a better validation score."""

from dataclasses import replace

from linreg_app import grids, link, verdicts
from linreg_app.captions import caption
from linreg_app.figures import data
from linreg_app.figures import lasso as figures
from linreg_app.figures import scores as score_figures
from linreg_app.notation import rounded
from linreg_app.results import cached, lasso
from linreg_app.stage import Button, Slider, Stage, Swept, log_stops
from linreg_app.ui import compare, controls, show, state, sweep_choice
from linreg_core import textbook

choice = sweep_choice.open_lesson("Lasso")
problem = choice.problem
scaling, truth = lasso.scaling(problem), problem.split.true_weights
n_rows = len(problem.train_rows)
with show.working(problem.dataset):
    validated = lasso.cross_validation(problem)
best_alpha = rounded(validated.alpha, 2)
usual_alpha = 0.001 if problem.dataset.recipe else best_alpha

views = {"path": "Weight path", "folds": "Cross-validation", "fit": "The fit"}
views["weights"] = "Weights" if truth is None else "True weights"


def build() -> Stage:
    view, tabs = controls.tabs(views | compare.TAB)
    alpha = state.get(link.ALPHA, usual_alpha)

    model = lasso.model(problem, alpha)
    plain, scores = choice.scores(scaling, 0.0), choice.scores(scaling, alpha)
    pinned = {other: choice.scores(scaling, other) for other in state.get(link.ALPHAS, ())}

    presets = [Button(f"{each:g}", {link.ALPHA: each}, each == alpha) for each in lasso.PRESETS]
    stage = Stage(
        caption(problem, f"{scaling} features", choice.description),
        verdicts.lasso(model, alpha, scores, plain, best_alpha),
        sliders=[Slider("Lasso alpha", link.ALPHA, alpha, log_stops(*lasso.slider_range(problem)))],
        buttons=[*presets, *choice.buttons(), *controls.pins(link.ALPHAS, alpha)],
        tabs=tabs,
        model=model,
        swept=Swept(problem, choice.fresh, len(problem.columns)),
        preview=lambda: [score_figures.lasso(None, plain, pinned, n_rows)],
    )
    if view == "compare":
        return compare.instead(stage, model)

    sweep = score_figures.lasso(scores, plain, pinned, n_rows)
    if view == "path":
        return replace(
            stage, panels=[sweep, figures.path(lasso.path(problem, alpha), model, alpha)]
        )
    if view == "folds":
        use_it = Button(f"Use {best_alpha:g}", {link.ALPHA: best_alpha})
        panels = [sweep, figures.cross_validation(validated, alpha)]
        return replace(stage, panels=panels, buttons=[*stage.buttons, use_it])
    if view == "fit":
        return replace(stage, panels=[sweep, data.fitted(model, choice.plain, "The Lasso's fit")])
    exact = cached.exact_weights(problem)
    if truth is None:
        return replace(stage, panels=[sweep, grids.lasso_weights(model, exact)])
    recovered = figures.found_against_true(model.weights[1:], exact[1:], truth)
    return replace(stage, panels=[sweep, recovered])


show.stage(problem.dataset, build, with_progress=True)
show.lesson("lasso", problem.dataset, textbook.lasso)
