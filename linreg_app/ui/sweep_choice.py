"""The controls that Overfitting and Lasso share."""

from dataclasses import dataclass

import streamlit as st

from linreg_app import link
from linreg_app.captions import caption
from linreg_app.datasets.dataset import Recipe
from linreg_app.datasets.problem import Problem
from linreg_app.figures import data
from linreg_app.results import cached, sweeps
from linreg_app.stage import Button, Stage, Verdict
from linreg_app.ui import controls, data_choice, show, state

MODES = {"fresh": "A new problem at each count", "added": "One problem, features added in turn"}


@dataclass(frozen=True)
class SweepChoice:
    """`problem` is the `plain` one, or its powers if that has a single feature."""

    plain: Problem
    problem: Problem
    fresh: bool

    @property
    def many(self) -> bool:
        return self.problem.dataset.recipe is not None and state.get(link.DRAWS, False)

    @property
    def description(self) -> str:
        if powers := self.problem.powers:
            return "powers and 4 seasonal features" if powers.n_seasons else "powers"
        return "a new problem at each count" if self.fresh else "features added in turn"

    def scores(self, scaling: str, alpha: float) -> sweeps.Scores:
        progress = show.progress(f"Fitting {sweeps.N_DRAWS} draws…")
        return sweeps.scores(self.problem, scaling, self.fresh, alpha, self.many, progress)

    def buttons(self) -> list[Button]:
        if self.problem.dataset.recipe is None:
            return []
        return [Button(f"{sweeps.N_DRAWS} draws", {link.DRAWS: not self.many or None}, self.many)]


def open_lesson(title: str) -> SweepChoice:
    """Stops the page, with the reason, if the data cannot be scored."""
    # With dense truth every added feature helps, so there would be no rise and fall to see.
    usual = Recipe(features=99, sparse=state.get(link.MODE) == "added")
    plain = data_choice.open_lesson(title, "synthetic", usual, must_validate=True)
    with show.working(plain.dataset):
        reason = sweeps.obstacle(plain)
    if reason:
        stopped = Stage(caption(plain), Verdict(reason, "warning"), data.preview(plain))
        show.stage(plain.dataset, lambda: stopped)
        st.stop()

    if plain.has_line:
        with st.sidebar:
            seasons = plain.dataset.seasonal and controls.switch("Seasons", link.SEASONS, True)
        return SweepChoice(plain, cached.with_powers(plain, seasons), fresh=False)
    if plain.dataset.recipe is None:
        return SweepChoice(plain, plain, fresh=False)
    with st.sidebar.expander("Sweep settings"):
        mode = controls.pick("As features are added", link.MODE, MODES, "fresh")
    return SweepChoice(plain, plain, fresh=mode == "fresh")
