"""Pinned runs: how a link keeps them, and the name and colour of each run on a chart."""

from collections.abc import Sequence
from dataclasses import dataclass

from linreg_app import link
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.descent import PINNED, RATE, RATES, RUNS, START, results
from linreg_app.lessons.descent.results import Race, Run
from linreg_app.lessons.descent.setup import set_up
from linreg_app.notation import counted
from linreg_app.settings import Settings
from linreg_app.stage import Button
from linreg_app.stage.chart import COMPARED, RED
from linreg_app.stage.controls import MOST_PINS

# The page's own run has the colour of the next pin, so it keeps that when it is pinned.
COLOURS = (RED, *(colour for colour, _ in COMPARED))
DASHES = tuple(dash for _, dash in COMPARED)


@dataclass(frozen=True)
class Runner:
    run: Run
    name: str
    colour: str
    dash: str


def _pin(settings: Settings, column: int, rate: float) -> Settings:
    """A start is the weight of one column, so it is kept with that column's number."""
    kept = Settings({each: settings.values[each] for each in PINNED if each in settings.values})
    return kept.changed({RATE: rate, link.FEATURE: column + 1 if kept.get(START) else None})


def pinned(settings: Settings, problem: Problem, column: int) -> list[Run]:
    """One of `rates` keeps only its rate, and follows the page's other settings."""
    rates = [_pin(settings, column, rate) for rate in settings.get(RATES, ())]
    runs = []
    for pin in [*rates, *settings.get(RUNS, ())][:MOST_PINS]:
        its_column = min(pin.get(link.FEATURE, 1), len(problem.columns)) - 1
        setup = set_up(pin, problem, its_column, pin.get(START))
        runs.append(results.run(problem, setup.scaling, setup.method))
    return runs


def buttons(settings: Settings, race: Race) -> list[Button]:
    pin = _pin(settings, race.column, race.run.method.learning_rate)
    can_pin = len(race.pinned) < MOST_PINS and not any(_is_same(race.run, r) for r in race.pinned)
    add = Button("Pin", {RUNS: (*settings.get(RUNS, ()), pin)} if can_pin else {})
    return [add, Button("Unpin all", {RUNS: None, RATES: None})] if race.pinned else [add]


def _is_same(one: Run, other: Run) -> bool:
    return (one.method, one.model.scaling) == (other.method, other.model.scaling)


def runners(race: Race) -> list[Runner]:
    """Each run once. The page's own comes last, and is the only solid line."""
    runs = [*race.pinned, race.run]
    names = _names(runs)
    own = next(at for at, run in enumerate(runs) if _is_same(run, race.run))
    others = [
        Runner(run, names[at], COLOURS[at], DASHES[at])
        for at, run in enumerate(race.pinned)
        if not _is_same(run, race.run)
    ]
    return [*others, Runner(race.run, names[-1], COLOURS[own], "solid")]


def _names(runs: Sequence[Run]) -> list[str]:
    """The rate, and whatever else tells the runs apart."""
    starts = list(dict.fromkeys(run.method.start for run in runs))
    traits = []
    for run in runs:
        method = run.method
        optimizers = {"plain": "plain", "momentum": f"momentum {method.momentum:g}", "adam": "Adam"}
        traits.append(
            [
                optimizers[method.optimizer],
                f"rate {method.learning_rate:.10g}",
                f"batch {method.batch_size:,}" if method.batch_size else "all rows",
                counted(method.epochs, "epoch"),
                run.model.scaling,
                f"{method.gradient} gradient",
                f"start {starts.index(method.start) + 1}",
            ]
        )
    telling = [
        at
        for at, values in enumerate(zip(*traits, strict=True))
        if len(set(values)) > 1 or values[0].startswith("rate")
    ]
    names = (", ".join(each[at] for at in telling) for each in traits)
    return [name[0].upper() + name[1:] for name in names]
