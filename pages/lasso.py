"""A penalty on the weights gives up some training score for a better validation score."""

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.lasso import ALPHA, ALPHAS, results, views, words
from linreg_app.lessons.overfitting.setup import set_up, stopped
from linreg_app.methods.lasso import Lasso
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.settings import Settings
from linreg_app.stage import Button, Slider, Stage, Swept, View, open_view, panels
from linreg_app.stage.controls import log_stops, pins
from linreg_app.ui import show
from linreg_app.views import compare
from linreg_app.views.captions import caption


def build(settings: Settings, plain: Problem) -> Stage:
    if stage := stopped(plain):
        return stage
    setup = set_up(settings, plain)
    fit, problem = results.fit(settings, setup), setup.problem

    stops = log_stops(*results.slider_range(problem))
    presets = [Button(f"{each:g}", {ALPHA: each}, each == fit.alpha) for each in results.PRESETS]
    stage = Stage(
        caption(problem, f"{fit.model.scaling} features", setup.description),
        words.verdict(fit),
        sliders=[Slider("Lasso alpha", ALPHA, fit.alpha, stops)],
        buttons=[*presets, *setup.buttons, *pins(ALPHAS, fit.alpha, settings)],
        side_bar=setup.side_bar,
        model=fit.model,
        swept=Swept(problem, setup.fresh, len(problem.columns), [Lasso(fit.alpha), LeastSquares()]),
        preview=lambda: views.preview(fit),
    )
    weights = "Weights" if problem.split.true_weights is None else "True weights"
    tabs = {
        "path": View("Weight path", panels(views.sweep, views.path)),
        "folds": View("Cross-validation", views.folds),
        "fit": View("The fit", panels(views.sweep, views.fitted)),
        "weights": View(weights, panels(views.sweep, views.found_weights)),
        "compare": compare.view(lambda _: fit.model),
    }
    return open_view(stage, tabs, settings, fit)


if __name__ == "__main__":
    show.lesson("lasso", build)
