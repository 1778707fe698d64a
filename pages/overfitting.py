"""More features always help in training, and not always after it."""

from dataclasses import replace
from random import randint

from linreg_app import link
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.overfitting import COUNT, DEGREE, PAIRS, TRAIN_ROWS, charts, words
from linreg_app.lessons.overfitting.results import Scores
from linreg_app.lessons.overfitting.setup import Setup, set_up, stopped
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.methods.method import Model
from linreg_app.notation import counted, shortened
from linreg_app.settings import Changes, Settings
from linreg_app.stage import Button, Slider, Stage, Swept, View, open_view
from linreg_app.stage.controls import log_stops
from linreg_app.ui import show
from linreg_app.views import compare, data
from linreg_app.views.captions import caption


def build(settings: Settings, whole: Problem) -> Stage:
    if stage := stopped(whole):
        return stage
    setup = set_up(settings, whole)
    problem, most = setup.problem, len(setup.problem.columns)
    most = min(most, setup.n_rows - 1) if setup.is_real else most

    label, setting = ("Degree", DEGREE) if setup.has_powers else ("Number of features", COUNT)
    stops = range(1, most - setup.n_seasons + 1)
    size = min(settings.get(setting, stops[-1]), stops[-1])
    count = size + setup.n_seasons
    sliders = [Slider(label, setting, size, stops, bounded=True)] if len(stops) > 1 else []

    model = LeastSquares().fit(problem.first(count, setup.fresh))
    title = (
        f"curve of degree {size}" if setup.has_powers else f"fit with {counted(count, 'feature')}"
    )
    fit = charts.fit(model, setup, f"The {title}")
    # The seasons come with degree 1, whose own feature is the first.
    newest = problem.columns[count - 1 if size > 1 else 0]
    added = shortened(newest.name, 50) + "".join(f" ({told})" for told in words.definitions(newest))

    def staged(swept: list[Scores]) -> Stage:
        scores = swept[0].first(most)
        stage = Stage(
            caption(model.problem, setup.description),
            words.verdict(scores, count, setup),
            asks=f"Do more features predict better? Just added: {added}.",
            notes=setup.notes,
            sliders=sliders + row_sliders(setup),
            buttons=setup.buttons + buttons(settings, setup),
            side_bar=setup.side_bar,
            model=model,
            swept=Swept(problem, setup.fresh, most, [LeastSquares()]),
            facts={
                "count": count,
                "degree": size if setup.has_powers else 1,
                "training_rows": setup.n_rows,
                "training_r2": float(scores.train[count - 1]),
                "validation_r2": float(scores.validation[count - 1]),
            },
            preview=lambda: data.preview(setup.plain),
        )
        drawn = charts.overfitting(scores, count, setup.n_rows), fit
        views: dict[str, View[Model]] = {
            "scores": View("Scores and fit", lambda stage, _: replace(stage, panels=drawn)),
            "compare": compare.view(lambda _: model),
        }
        return setup.told_apart(open_view(stage, views, settings, model))

    return staged(setup.scores("raw", [LeastSquares()], so_far=staged))


def row_sliders(setup: Setup) -> list[Slider]:
    """Synthetic data has its rows among the data's settings."""
    least, most = int(TRAIN_ROWS.low), len(setup.whole.train_rows)
    if not setup.is_real or most <= least:
        return []
    stops = sorted({min(round(stop), most) for stop in log_stops(least, most)})
    return [Slider("Training rows", TRAIN_ROWS, setup.n_rows, stops, bounded=True)]


def buttons(settings: Settings, setup: Setup) -> list[Button]:
    spec = setup.plain.dataset.synthetic
    if spec is None:
        is_on = settings.get(PAIRS, False)
        products = Button("Add products", {PAIRS: not is_on or None, COUNT: None}, is_on)
        return [products] if setup.can_pair else []
    new_draw = Button("New draw", lambda: {link.SEED: randint(0, int(link.SEED.high))})
    if setup.has_powers or spec.rows >= link.FEATURES.high:
        return [new_draw]
    is_wide = spec.features > spec.rows
    changes: Changes = {link.WIDE: not is_wide or None, COUNT: None}
    if is_wide and settings.get(link.FEATURES, 99) > spec.rows:
        changes[link.FEATURES] = spec.rows - 1
    return [new_draw, Button("More features than rows", changes, is_wide)]


if __name__ == "__main__":
    show.lesson("overfitting", build)
