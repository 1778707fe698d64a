"""The exact fit of any dataset, with its errors, its checks and its predictions."""

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.model import results, views
from linreg_app.settings import Settings
from linreg_app.stage import Stage, View, open_view
from linreg_app.ui import show

VIEWS: dict[str, View[results.Result]] = {
    "fit": View("Fit", views.fit),
    "weights": View("Weights", views.weights),
    **views.LAST_VIEWS,
}


def build(settings: Settings, problem: Problem) -> Stage:
    result = results.Result(settings, problem)
    return open_view(views.start(result), VIEWS, settings, result)


if __name__ == "__main__":
    show.lesson("model", build)
