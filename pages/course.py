"""Every lesson of the course."""

from dataclasses import replace

from linreg_app.lessons.course.guide import Contents
from linreg_app.lessons.course.plans import all_plans
from linreg_app.settings import Settings
from linreg_app.stage import Stage
from linreg_app.stage.parts import BLANK
from linreg_app.ui import show


def build(settings: Settings) -> Stage:
    asks = "From dragging a line to reporting a model of your own. Take them in order, or dip in."
    return replace(BLANK, asks=asks, extras=[Contents([*all_plans().values()], settings)])


if __name__ == "__main__":
    show.title("The course", build)
