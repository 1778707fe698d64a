"""A real case: how many casual riders will a day bring?"""

from dataclasses import replace

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.bikeshare import USE, charts, results, views, words
from linreg_app.lessons.model import views as model_views
from linreg_app.settings import Settings
from linreg_app.stage import Facts, Stage, View, open_view
from linreg_app.ui import show

VIEWS: dict[str, View[results.Riders]] = {
    "predictions": View("Predictions", views.predictions),
    "words": View("Weights in words", model_views.weights),
    "weights": View("Raw and standardised", views.raw_and_standardised),
    "errors": View("What it gets wrong", views.errors),
    **model_views.LAST_VIEWS,
}


def build(settings: Settings, problem: Problem) -> Stage:
    result = results.riders(settings, problem)
    stage = model_views.start(result, in_place_of=USE)
    stage = replace(
        stage,
        facts=Facts(stage.facts, n_negative=result.days.n_negative, leak=words.leaked(result)),
        report=lambda: [charts.over_time(result.days), *model_views.report(result)],
        preview=lambda: [charts.actual(result.days)],
    )
    stage = open_view(stage, VIEWS, settings, result)
    return replace(stage, verdict=words.leak(result) or stage.verdict)


if __name__ == "__main__":
    show.lesson("bikeshare", build)
