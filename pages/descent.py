"""Watch gradient descent look for the line."""

import numpy as np

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.data import chosen_column
from linreg_app.lessons.descent import START, STEP, ZOOM, controls, pins, results, views, words
from linreg_app.lessons.descent.setup import set_up
from linreg_app.settings import Settings
from linreg_app.stage import Stage, View, open_view
from linreg_app.stage.controls import clearing, reset
from linreg_app.ui import show
from linreg_app.views import compare

VIEWS: dict[str, View[results.Race]] = {
    "contours": View("Surface", views.contours),
    "loss": View("Loss", views.loss),
    "r2": View("R²", views.r2, lambda race: bool(np.ptp(race.model.problem.split.y_train))),
    "weights": View("Weights", views.weight_table),
    "compare": compare.view(lambda race: race.model),
}


def build(settings: Settings, problem: Problem) -> Stage:
    column, options = chosen_column(settings, problem, "The weight to follow", clearing(START))
    setup, paused_at = set_up(settings, problem, column, settings.get(START)), settings.get(STEP)
    run = results.run(problem, setup.scaling, setup.method, paused_at)
    pinned = pins.pinned(settings, problem, column)
    race = results.Race(run, pinned, column, paused_at, settings.get(ZOOM, False))
    stage = Stage(
        setup.caption(problem),
        words.verdict(run),
        asks="Will small steps downhill reach the best line?",
        notes=setup.notes,
        sliders=controls.sliders(problem, setup),
        buttons=pins.buttons(settings, race) + reset("Usual start", START, settings),
        side_bar={"Descent settings": setup.options + options},
        model=run.model,
        report=lambda: views.report(race),
        facts=words.facts(run),
        preview=lambda: views.preview(race),
    )
    stage = controls.with_optimizers(stage, settings, problem, setup.method)
    return open_view(stage, VIEWS, settings, race)


if __name__ == "__main__":
    show.lesson("descent", build)
