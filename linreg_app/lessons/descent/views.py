"""What each tab of Gradient descent shows."""

from dataclasses import replace

from linreg_app.datasets import cached
from linreg_app.lessons.descent import STEP, ZOOM, charts, pins, surface, words
from linreg_app.lessons.descent.results import Race
from linreg_app.stage import Button, Player, Stage
from linreg_app.stage.chart import Chart
from linreg_app.views import data, weights


def _played(stage: Stage, race: Race, chart: Chart) -> Stage:
    player = Player(
        STEP,
        race.run.updates.tolist(),
        "Update" if race.run.method.batch_size else "Epoch",
        words.readouts(race),
        words.units(race.run),
        race.paused_at,
        words.arithmetic(race),
    )
    return replace(stage, panels=[charts.fit(race), chart], main_panel=1, player=player)


def contours(stage: Stage, race: Race) -> Stage:
    zoom = {ZOOM: not race.is_zoomed or None} if surface.can_zoom(race) else {}
    buttons = [*stage.buttons, Button("Zoom", zoom, race.is_zoomed and bool(zoom))]
    return _played(replace(stage, main_share=1.75, buttons=buttons), race, surface.chart(race))


def loss(stage: Stage, race: Race) -> Stage:
    stage = replace(stage, asks="When the loss looks flat, is descent done?")
    return _played(stage, race, charts.loss(pins.runners(race)))


def r2(stage: Stage, race: Race) -> Stage:
    stage = replace(stage, asks="How soon does the model explain the data?")
    return _played(stage, race, charts.r2(race))


def weight_table(stage: Stage, race: Race) -> Stage:
    run, problem, kind = race.run, race.model.problem, race.model.scaling
    exact = cached.scaling(problem, kind).to_original(run.goal)
    columns = {"Untrained": run.original[0], "Descent": run.original[-1], "Exact": exact}
    if kind != "raw":
        columns |= {f"Descent, {kind}": run.trace.weights[-1], f"Exact, {kind}": run.goal}
    table = weights.table(problem, "Weights, in the data's own units unless marked", columns)
    return replace(stage, panels=[table], asks="How close did descent come to the exact weights?")


def report(race: Race) -> list[Chart]:
    """A report holds the finished run, wherever playback is paused."""
    race = replace(race, paused_at=None, is_played=False)
    return [charts.fit(race), surface.chart(race), charts.loss(pins.runners(race))]


def preview(race: Race) -> list[Chart]:
    """The data and the pinned runs, but nothing of the page's own."""
    *others, _ = pins.runners(race)
    return data.preview(race.model.problem) + ([charts.loss(others)] if others else [])
