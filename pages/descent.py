"""Watch gradient descent look for the line."""

from dataclasses import replace

import numpy as np

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.data import chosen_column
from linreg_app.lessons.descent import RATES, START, STEP, charts, results, views, words
from linreg_app.lessons.descent.setup import set_up, sliders
from linreg_app.settings import Settings
from linreg_app.stage import Stage, View, open_view
from linreg_app.stage.controls import clearing, pins, reset
from linreg_app.ui import show
from linreg_app.views import compare, data

VIEWS: dict[str, View[results.Race]] = {
    "loss": View("Loss", views.loss),
    "r2": View("R²", views.r2, lambda race: bool(np.ptp(race.model.problem.split.y_train))),
    "contours": View("Contours", views.contours),
    "weights": View("Weights", views.weight_table),
    "compare": compare.view(lambda race: race.model),
}


def build(settings: Settings, problem: Problem) -> Stage:
    column, options = chosen_column(settings, problem, "The weight to follow", clearing(START))
    setup = set_up(settings, problem, column, settings.get(START))
    method, paused_at = setup.method, settings.get(STEP)

    run = results.run(problem, setup.scaling, method, paused_at)
    pinned = [
        results.run(problem, setup.scaling, replace(method, learning_rate=rate))
        for rate in settings.get(RATES, ())
    ]
    others = [each for each in pinned if each.method != method]
    stage = Stage(
        setup.caption,
        words.verdict(run),
        sliders=sliders(run),
        buttons=pins(RATES, method.learning_rate, settings) + reset("Usual start", START, settings),
        side_bar={"Descent settings": setup.options + options},
        model=run.model,
        preview=lambda: data.preview(problem) + [charts.loss(r, others[1:]) for r in others[:1]],
    )
    return open_view(stage, VIEWS, settings, results.Race(run, pinned, column, paused_at))


if __name__ == "__main__":
    show.lesson("descent", build)
