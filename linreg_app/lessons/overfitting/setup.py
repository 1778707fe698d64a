"""The sweep that the settings ask for, and its controls. The Lasso's page shares them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import comb

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.terms import Wave
from linreg_app.lessons.overfitting import DRAWS, MODE, PAIRS, SEASONS, TRAIN_ROWS, harder, results
from linreg_app.lessons.overfitting.results import N_DRAWS, Scores
from linreg_app.methods.method import Solver
from linreg_app.pieces import in_turn
from linreg_app.settings import Settings
from linreg_app.stage import Button, Option, Stage, Verdict
from linreg_app.stage.controls import switch
from linreg_app.views import data
from linreg_app.views.captions import caption

MODES = {"fresh": "A new problem at each count", "added": "One problem, features added in turn"}


@dataclass(frozen=True)
class Setup:
    """`plain` is the `whole` problem on the training rows in use. `problem` adds features to it."""

    whole: Problem
    plain: Problem
    problem: Problem
    fresh: bool
    many: bool
    buttons: list[Button]
    side_bar: dict[str, list[Option]]

    @property
    def is_real(self) -> bool:
        return self.plain.dataset.synthetic is None

    @property
    def n_rows(self) -> int:
        return len(self.plain.train_rows)

    @property
    def has_powers(self) -> bool:
        return self.plain.has_line and len(self.problem.columns) > 1

    @property
    def can_pair(self) -> bool:
        return self.is_real and len(self.plain.dataset.features) > 1 and not self.plain.has_line

    @property
    def n_products(self) -> int:
        return len(self.problem.columns) - len(self.plain.columns) if self.can_pair else 0

    @cached_property
    def n_seasons(self) -> int:
        return sum(isinstance(column, Wave) for column in self.problem.columns)

    @property
    def description(self) -> str:
        if self.has_powers:
            return f"powers and {self.n_seasons} seasonal features" if self.n_seasons else "powers"
        if self.n_products:
            return "features and their products"
        return "a new problem at each count" if self.fresh else "features added in turn"

    @property
    def notes(self) -> list[str]:
        n_pairs = comb(len(self.plain.dataset.features), 2)
        is_cut = self.n_products > 0 and n_pairs > harder.most_products(self.plain)
        return [f"Only the first {self.n_products} products are made."] * is_cut

    def told_apart(self, stage: Stage) -> Stage:
        """Beside medians, each panel that shows a single draw says so."""
        if not self.many:
            return stage
        panels = [
            panel if "Median" in panel.title else replace(panel, title=f"{panel.title} (one draw)")
            for panel in stage.panels
        ]
        return replace(stage, panels=panels)

    def scores(
        self,
        scaling: str,
        methods: Sequence[Solver],
        so_far: Callable[[list[Scores]], Stage] | None = None,
    ) -> list[Scores]:
        """For each method. `so_far` makes a stage of the medians of the draws that are done."""
        sweep = partial(results.scores, self.problem, scaling, self.fresh)

        def of_draw(draw: int) -> list[Scores]:
            return in_turn([partial(sweep, method, draw) for method in methods], "Fitting…")

        def medians(draws: list[list[Scores]]) -> list[Scores]:
            return list(map(results.median, zip(*draws, strict=True)))

        if not self.many:
            return of_draw(0)
        pieces = [partial(of_draw, draw) for draw in range(N_DRAWS)]
        show = (lambda draws: so_far(medians(draws))) if so_far else None
        return medians(in_turn(pieces, f"Fitting {N_DRAWS} draws…", show))


def stopped(problem: Problem) -> Stage | None:
    """The stage that says why this data cannot be scored, if it cannot."""
    reason = results.obstacle(problem)
    return (
        Stage(caption(problem), Verdict(reason, "warning"), data.preview(problem))
        if reason
        else None
    )


def set_up(settings: Settings, whole: Problem) -> Setup:
    is_synthetic, is_seasonal = whole.dataset.synthetic is not None, whole.dataset.seasonal
    many = is_synthetic and settings.get(DRAWS, False)
    buttons = [switch(f"{N_DRAWS} draws", DRAWS, settings)] if is_synthetic else []
    n_rows = None if is_synthetic else settings.get(TRAIN_ROWS)
    plain = harder.with_fewer_rows(whole, n_rows) if n_rows else whole
    if plain.has_line:
        seasons = is_seasonal and settings.get(SEASONS, True)
        side_bar = {"": [Option("Seasons", SEASONS, seasons)] if is_seasonal else []}
        powers = cached.with_powers(plain, seasons)
        return Setup(whole, plain, powers, False, many, buttons, side_bar)
    if not is_synthetic:
        problem = harder.with_products(plain) if settings.get(PAIRS) else plain
        return Setup(whole, plain, problem, False, many, buttons, {})
    mode = settings.get(MODE, "fresh")
    side_bar = {"Sweep settings": [Option("As features are added", MODE, mode, MODES)]}
    return Setup(whole, plain, plain, mode == "fresh", many, buttons, side_bar)
