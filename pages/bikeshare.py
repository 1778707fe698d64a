"""A real case: how many casual riders will a day bring?"""

from linreg_app.datasets import builtin, cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.bikeshare import OFFERED, USE, charts, results, views, words
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.notation import counted
from linreg_app.settings import Settings
from linreg_app.stage import Button, Stage, View, open_view
from linreg_app.ui import show
from linreg_app.views import compare
from linreg_app.views.captions import caption

VIEWS: dict[str, View[results.Days]] = {
    "predictions": View("Predictions", views.predictions),
    "words": View("Weights in words", views.in_words),
    "weights": View("Raw and standardised", views.raw_and_standardised),
    "errors": View("What it gets wrong", views.errors),
    "compare": compare.view(lambda days: days.model),
}


def toggle(name: str, used: tuple[str, ...]) -> Button:
    """The last feature cannot be taken away."""
    after = tuple(other for other in OFFERED if (other in used) != (other == name))
    return Button(name, {USE: after} if after else {}, name in used)


def build(settings: Settings, usual: Problem) -> Stage:
    used = tuple(name for name in OFFERED if name in settings.get(USE, builtin.RIDER_FEATURES))
    problem = cached.pose(builtin.bikeshare(used), usual.holdout)
    days = results.days(LeastSquares().fit(problem))
    stage = Stage(
        caption(problem, f"{counted(len(used), 'feature')} chosen"),
        words.verdict(days, "predictions"),
        buttons=[toggle(name, used) for name in OFFERED],
        model=days.model,
        preview=lambda: [charts.actual(days)],
    )
    return open_view(stage, VIEWS, settings, days)


if __name__ == "__main__":
    show.lesson("bikeshare", build)
