"""What a lesson declares about itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.data import DataUse
from linreg_app.settings import Setting, Settings
from linreg_app.stage import Stage
from linreg_app.stage.question import with_question
from linreg_app.views.captions import left_out
from linreg_app.views.oddities import oddities

# A page's `build`. It reads nothing else, so a test, an export or a socket can call it.
type Build = Callable[[Settings, Problem], Stage]


@dataclass(frozen=True)
class Lesson:
    """`settings` are its own parameters of a link. The source of `code` is shown to students."""

    title: str
    settings: Sequence[Setting[Any]] = ()
    data: DataUse = field(default_factory=DataUse)
    code: Sequence[Any] = ()


def staged(build: Build, settings: Settings, problem: Problem) -> Stage:
    """A page's stage, with what every lesson adds to it."""
    stage = build(settings, problem)
    odd = oddities(stage.model.problem if stage.model else problem)
    return with_question(replace(stage, notes=[*left_out(problem), *odd, *stage.notes]), settings)
