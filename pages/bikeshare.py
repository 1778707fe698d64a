"""A real case: how many casual riders will a day bring?"""

from linreg_app import grids, link, verdicts
from linreg_app.captions import caption
from linreg_app.datasets import builtin
from linreg_app.datasets.problem import Holdout
from linreg_app.figures import bikeshare as figures
from linreg_app.figures import data
from linreg_app.figures.chart import Chart
from linreg_app.notation import counted
from linreg_app.results import bikeshare, by_hand, cached
from linreg_app.stage import Button, Grid, Stage
from linreg_app.ui import compare, controls, show, state
from linreg_core import one_hot, textbook

OFFERED = (*builtin.RIDER_FEATURES, *builtin.RIDER_COUNTS)
VIEWS = {
    "predictions": "Predictions",
    "words": "Weights in words",
    "weights": "Raw and standardised",
    "errors": "What it gets wrong",
}

show.title("Bikeshare")
riders = builtin.bikeshare()


def toggle(name: str, used: tuple[str, ...]) -> Button:
    """The last feature cannot be taken away."""
    after = tuple(other for other in OFFERED if (other in used) != (other == name))
    return Button(name, {link.USE: after} if after else {}, name in used)


def build() -> Stage:
    view, tabs = controls.tabs(VIEWS | compare.TAB)
    used = tuple(name for name in OFFERED if name in state.get(link.USE, builtin.RIDER_FEATURES))

    problem = cached.pose(builtin.bikeshare(used), Holdout("time"))
    model = by_hand.exact_model(problem)
    days = bikeshare.days(model)

    panels: list[Chart | Grid] = []
    if view == "predictions":
        panels += [data.predicted(model), figures.over_time(days)]
    elif view == "words":
        panels += grids.rider_weights(model)
    elif view == "weights":
        standardised = cached.scaling(problem, "standardised").from_original(model.weights)
        panels += [
            figures.weights(model, model.weights[1:], "Raw weights", "riders per unit"),
            figures.weights(model, standardised[1:], "Standardised weights", "riders per s.d."),
        ]
    elif view == "errors":
        panels += [figures.residuals(model), grids.worst_days(days)]
    stage = Stage(
        caption(problem, f"{counted(len(used), 'feature')} chosen"),
        verdicts.bikeshare(model, days, view),
        panels,
        buttons=[toggle(name, used) for name in OFFERED],
        tabs=tabs,
        model=model,
        preview=lambda: [figures.actual(days)],
    )
    return compare.instead(stage, model) if view == "compare" else stage


show.stage(riders, build)
show.lesson("bikeshare", riders, one_hot, textbook.normal_equation)
