"""A penalty on the weights gives up some training score for a better validation score."""

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.lasso import (
    ALPHA,
    ALPHAS,
    OTHER_ALPHA,
    OTHER_ALPHAS,
    PENALTY,
    STANDARDISE,
    extrapolation,
    results,
    views,
    zeros,
)
from linreg_app.lessons.lasso.results import Fit
from linreg_app.lessons.overfitting import PAIRS, TRAIN_ROWS
from linreg_app.lessons.overfitting.setup import set_up, stopped
from linreg_app.link import VIEW
from linreg_app.methods.ridge import Ridge
from linreg_app.settings import Changes, Settings
from linreg_app.stage import Button, Option, Slider, Stage, Verdict, View, open_view
from linreg_app.stage.controls import log_stops
from linreg_app.ui import show
from linreg_app.views import compare
from linreg_app.views.captions import caption


def build(settings: Settings, whole: Problem) -> Stage:
    if stage := stopped(whole):
        return stage
    setup = set_up(settings, whole)
    fit, problem = results.fit(settings, setup), setup.problem

    presets = () if setup.is_real else results.PRESETS[type(fit.method)]
    smallest, largest = fit.method.alpha_range(problem, fit.model.scaling)
    stops = log_stops(min([smallest, *presets]), largest)
    stage = Stage(
        caption(problem, f"{fit.model.scaling} features", setup.description),
        Verdict(""),
        asks="Can a price on large weights make better predictions?",
        notes=notes(fit),
        sliders=[Slider(f"{fit.method.name} alpha", ALPHA, fit.alpha, stops)],
        buttons=buttons(fit, presets),
        side_bar={**setup.side_bar, "Rows and features": options(fit)},
        model=fit.model,
        facts=results.facts(fit.method, fit.model),
        preview=lambda: views.preview(fit),
    )
    table = "Table" if problem.split.true_weights is None else "True weights"
    tabs = {
        "path": View("Weights", views.judged(views.bars, views.path)),
        "zeros": View("Why zeros?", zeros.view, zeros.has_two_features),
        "folds": View("Cross-validation", views.folds),
        "fit": View("The fit", views.judged(views.fitted, views.bars)),
        "weights": View(table, views.judged(views.found_weights, views.score_table)),
        "sweep": View("By features", views.sweep),
        "compare": compare.view(lambda _: fit.model),
    }
    opened = settings.changed({VIEW: settings.get(VIEW, usual_view(fit))})
    return setup.told_apart(open_view(stage, tabs, opened, fit))


def usual_view(fit: Fit) -> str:
    """Pins are curves of the sweep, and a model of one feature is best seen as its curve."""
    return "sweep" if fit.settings.get(ALPHAS) else "fit" if fit.setup.has_powers else "path"


def buttons(fit: Fit, presets: tuple[float, ...]) -> list[Button]:
    # An alpha of one penalty means something else to the other, so each keeps its own.
    get = fit.settings.get
    swapped: Changes = {ALPHA: get(OTHER_ALPHA), OTHER_ALPHA: get(ALPHA)}
    swapped |= {ALPHAS: get(OTHER_ALPHAS), OTHER_ALPHAS: get(ALPHAS)}
    # Pins decide which view opens, and a change of penalty must not leave it.
    if get(ALPHAS) or get(OTHER_ALPHAS):
        swapped[VIEW] = get(VIEW, usual_view(fit))
    found = []
    for name, kind in results.KINDS.items():
        is_on = isinstance(fit.method, kind)
        found.append(Button(kind.name, {PENALTY: name, **({} if is_on else swapped)}, is_on))
    found += [Button(f"{alpha:g}", {ALPHA: alpha}, alpha == fit.alpha) for alpha in presets]
    if extrapolation.extrapolates(fit):
        found.append(Button("Show where it helps", lambda: extrapolation.helpful_settings(fit)))
    return found + fit.setup.buttons if fit.setup.many else found


def options(fit: Fit) -> list[Option]:
    setup, n_rows = fit.setup, fit.setup.n_rows
    if not setup.is_real:
        return []
    rows = Option("Training rows", TRAIN_ROWS, n_rows, step=5)
    pairs = Option("Add products", PAIRS, fit.settings.get(PAIRS, False))
    standardise = Option("Standardise the features", STANDARDISE, fit.model.scaling != "raw")
    return [rows] * (n_rows >= TRAIN_ROWS.low) + [pairs] * setup.can_pair + [standardise]


def notes(fit: Fit) -> list[str]:
    setup, n_rows = fit.setup, len(fit.setup.whole.train_rows)
    cut = f"Only {setup.n_rows:,} of the {n_rows:,} training rows are used."
    scales = (
        "Ridge's alpha has its own scale: it is set against the sum of the "
        f"{setup.n_rows:,} squared errors, and the Lasso's against half their mean."
    )
    return setup.notes + [cut] * (setup.n_rows < n_rows) + [scales] * isinstance(fit.method, Ridge)


if __name__ == "__main__":
    show.lesson("lasso", build)
