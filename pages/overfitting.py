"""More features always help in training, and not always after it."""

from dataclasses import replace
from random import randint

from linreg_app import link
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.overfitting import COUNT, DEGREE, charts, words
from linreg_app.lessons.overfitting.setup import Setup, set_up, stopped
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.methods.method import Model
from linreg_app.notation import counted
from linreg_app.settings import Changes, Settings
from linreg_app.stage import Button, Slider, Stage, Swept, View, open_view
from linreg_app.ui import show
from linreg_app.views import compare, data
from linreg_app.views.captions import caption


def build(settings: Settings, plain: Problem) -> Stage:
    if stage := stopped(plain):
        return stage
    setup = set_up(settings, plain)
    problem, n_rows = setup.problem, len(plain.train_rows)
    most = len(problem.columns)
    most = most if plain.dataset.synthetic else min(most, n_rows - 1)

    label, setting = ("Degree", DEGREE) if setup.has_powers else ("Number of features", COUNT)
    stops = range(1, most - setup.n_seasons + 1)
    size = min(settings.get(setting, stops[-1]), stops[-1])
    count = size + setup.n_seasons
    title = f"The fit with {counted(count, 'feature')}"
    title = f"The curve of degree {size}" if setup.has_powers else title

    scores = setup.scores("raw", LeastSquares()).first(most)
    model = LeastSquares().fit(problem.first(count, setup.fresh))
    stage = Stage(
        caption(model.problem, setup.description),
        words.verdict(scores, count, setup),
        sliders=[Slider(label, setting, size, stops, bounded=True)] if len(stops) > 1 else [],
        buttons=setup.buttons + draw_buttons(settings, setup),
        side_bar=setup.side_bar,
        model=model,
        swept=Swept(problem, setup.fresh, most, [LeastSquares()]),
        preview=lambda: data.preview(plain),
    )
    drawn = charts.overfitting(scores, count, n_rows), data.fitted(model, plain, title)
    views: dict[str, View[Model]] = {
        "scores": View("Scores and fit", lambda stage, _: replace(stage, panels=drawn)),
        "compare": compare.view(lambda _: model),
    }
    return open_view(stage, views, settings, model)


def draw_buttons(settings: Settings, setup: Setup) -> list[Button]:
    spec = setup.plain.dataset.synthetic
    if spec is None:
        return []
    buttons = [Button("New draw", lambda: {link.SEED: randint(0, int(link.SEED.high))})]
    if setup.has_powers or spec.rows >= link.FEATURES.high:
        return buttons
    is_wide = spec.features > spec.rows
    changes: Changes = {link.WIDE: not is_wide or None, COUNT: None}
    if is_wide and settings.get(link.FEATURES, 99) > spec.rows:
        changes[link.FEATURES] = spec.rows - 1
    return [*buttons, Button("More features than rows", changes, is_wide)]


if __name__ == "__main__":
    show.lesson("overfitting", build)
