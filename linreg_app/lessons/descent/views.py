"""What each tab of Gradient descent shows."""

from dataclasses import replace

from linreg_app.datasets import cached
from linreg_app.lessons.descent import STEP, charts, words
from linreg_app.lessons.descent.results import Race
from linreg_app.stage import Player, Stage
from linreg_app.stage.chart import Chart
from linreg_app.views import weights


def _played(stage: Stage, race: Race, *drawn: Chart) -> Stage:
    run, column = race.run, race.column
    player = Player(
        STEP,
        run.trace.epochs.tolist(),
        words.readouts(run, column),
        race.paused_at,
        words.arithmetic(run, race.paused_at, column),
    )
    return replace(stage, panels=[charts.fit(run), *drawn], player=player)


def loss(stage: Stage, race: Race) -> Stage:
    return _played(stage, race, charts.loss(race.run, race.pinned))


def r2(stage: Stage, race: Race) -> Stage:
    return _played(stage, race, charts.r2(race.run, race.pinned))


def contours(stage: Stage, race: Race) -> Stage:
    run, pinned = race.run, race.pinned
    return _played(stage, race, charts.loss(run, pinned), charts.contours(run, pinned, race.column))


def weight_table(stage: Stage, race: Race) -> Stage:
    run, problem, kind = race.run, race.model.problem, race.model.scaling
    exact = cached.scaling(problem, kind).to_original(run.goal)
    columns = {"Untrained": run.original[0], "Descent": run.original[-1], "Exact": exact}
    if kind != "raw":
        columns |= {f"Descent, {kind}": run.trace.weights[-1], f"Exact, {kind}": run.goal}
    title = "Weights, in the data's own units unless marked"
    return replace(stage, panels=[weights.table(problem, title, columns)])
