"""A lesson's views, as a table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from linreg_app.link import VIEW
from linreg_app.settings import Settings
from linreg_app.stage.chart import Chart
from linreg_app.stage.controls import Button
from linreg_app.stage.parts import Grid, Stage


@dataclass(frozen=True)
class View[Shown]:
    """`show` completes the stage from the lesson's result. The tab is there `when` it can be."""

    label: str
    show: Callable[[Stage, Shown], Stage]
    when: Callable[[Shown], bool] = lambda _: True
    # One that is reached from elsewhere has a tab only while it is open.
    is_listed: bool = True


def panels[Result](*draw: Callable[[Result], Chart | Grid]) -> Callable[[Stage, Result], Stage]:
    """For a view that changes nothing but the panels."""
    return lambda stage, result: replace(stage, panels=[each(result) for each in draw])


def open_view[Result](
    stage: Stage, views: Mapping[str, View[Result]], settings: Settings, result: Result
) -> Stage:
    """The stage with its tabs, and what the open one shows. The first is the default."""
    names = [name for name, view in views.items() if view.when(result)]
    wanted = settings.get(VIEW, "")
    opened = wanted if wanted in names else names[0]
    unlisted = [name for name in names if not views[name].is_listed]
    names = [name for name in names if name == opened or name not in unlisted]
    tabs = [Button(views[name].label, {VIEW: name}, name == opened) for name in names]
    return views[opened].show(
        replace(stage, tabs=tabs if len(tabs) > 1 else [], unlisted_views=unlisted), result
    )
