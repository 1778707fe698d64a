"""The sweep that the settings ask for, and its controls. The Lasso's page shares them."""

from dataclasses import dataclass

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.terms import Wave
from linreg_app.lessons.overfitting import DRAWS, MODE, SEASONS, results
from linreg_app.methods.method import Solver
from linreg_app.settings import Settings
from linreg_app.stage import Button, Option, Stage, Verdict
from linreg_app.stage.controls import switch
from linreg_app.views import data
from linreg_app.views.captions import caption

MODES = {"fresh": "A new problem at each count", "added": "One problem, features added in turn"}


@dataclass(frozen=True)
class Setup:
    """`problem` is the `plain` one, or its powers if that has a single feature."""

    plain: Problem
    problem: Problem
    fresh: bool
    many: bool
    buttons: list[Button]
    side_bar: dict[str, list[Option]]

    @property
    def has_powers(self) -> bool:
        return self.problem.key != self.plain.key

    @property
    def n_seasons(self) -> int:
        return sum(isinstance(column, Wave) for column in self.problem.columns)

    @property
    def description(self) -> str:
        if self.has_powers:
            return f"powers and {self.n_seasons} seasonal features" if self.n_seasons else "powers"
        return "a new problem at each count" if self.fresh else "features added in turn"

    def scores(self, scaling: str, method: Solver) -> results.Scores:
        if self.many:
            return results.median_scores(self.problem, self.fresh, method)
        return results.scores(self.problem, scaling, self.fresh, method)


def stopped(problem: Problem) -> Stage | None:
    """The stage that says why this data cannot be scored, if it cannot."""
    reason = results.obstacle(problem)
    return (
        Stage(caption(problem), Verdict(reason, "warning"), data.preview(problem))
        if reason
        else None
    )


def set_up(settings: Settings, plain: Problem) -> Setup:
    is_synthetic, is_seasonal = plain.dataset.synthetic is not None, plain.dataset.seasonal
    many = is_synthetic and settings.get(DRAWS, False)
    buttons = [switch(f"{results.N_DRAWS} draws", DRAWS, settings)] if is_synthetic else []
    if plain.has_line:
        seasons = is_seasonal and settings.get(SEASONS, True)
        side_bar = {"": [Option("Seasons", SEASONS, seasons)] if is_seasonal else []}
        return Setup(plain, cached.with_powers(plain, seasons), False, many, buttons, side_bar)
    mode = settings.get(MODE, "fresh") if is_synthetic else "added"
    options = [Option("As features are added", MODE, mode, MODES)] if is_synthetic else []
    return Setup(plain, plain, mode == "fresh", many, buttons, {"Sweep settings": options})
