"""The sliders of a descent, and the switch that unfolds batches and optimisers."""

import math
from dataclasses import replace

from linreg_app.datasets.problem import Problem
from linreg_app.lessons.descent import BATCH, EPOCHS, MOMENTUM, OPTIMIZER, RATE, STEP
from linreg_app.lessons.descent.setup import (
    USUAL_MOMENTUM,
    RunSetup,
    opening,
    optimizer,
    smallest_batch,
)
from linreg_app.methods.descent import MOST_EPOCHS, Descent, surface
from linreg_app.notation import rounded, rounded_down
from linreg_app.settings import Changes, Settings
from linreg_app.stage import Button, Option, Slider, Stage
from linreg_app.stage.controls import clearing, log_stops

OPTIMIZERS = {"plain": "Plain", "momentum": "Momentum", "adam": "Adam"}
EPOCH_STOPS = sorted({round(stop) for stop in log_stops(1, MOST_EPOCHS)})
UNFOLDED = (BATCH, OPTIMIZER, MOMENTUM)


def sliders(problem: Problem, setup: RunSetup) -> list[Slider]:
    method = setup.method
    return [
        Slider("Learning rate", RATE, method.learning_rate, _rate_stops(problem, setup), (STEP,)),
        Slider("Epochs", EPOCHS, setup.asked_epochs, EPOCH_STOPS, (STEP,)),
    ]


def _rate_stops(problem: Problem, setup: RunSetup) -> list[float]:
    """Whole decades from a crawl to divergence, few enough that a hand can stop on each."""
    method, ground = setup.method, surface(problem, setup.scaling)
    plain = ground.stability_limit / method.gradient_factor(problem)
    # Each of Adam's steps is about as long as its rate, whatever the curvature.
    far = float(abs(ground.best_weights).max()) if method.is_adam else 0
    ends = plain / 1000, max(10 * plain, opening(problem)[0], far)
    low, high = (min(max(end, RATE.low), RATE.high) for end in ends)
    stops = log_stops(10.0 ** math.floor(math.log10(low)), 10.0 ** math.ceil(math.log10(high)))
    limit = method.stability_limit(problem, setup.scaling)
    return sorted({*stops, *(_just_below(limit, method) if limit else ())})


def _just_below(limit: float, method: Descent) -> list[float]:
    """Only this close to the limit do the swings outlast the run, and round numbers miss it."""
    closest = 0.2 * (1 - method.momentum) / method.epochs
    gaps = {digit * 10.0**-power: power for power in range(1, 10) for digit in (1, 3)}
    # Each has the digits that it needs to stay near its place, and no more.
    return [
        rounded(rounded_down(limit * (1 - gap), power + 2), power + 2)
        for gap, power in gaps.items()
        if closest / 3 < gap < 0.1
    ]


def with_optimizers(stage: Stage, settings: Settings, problem: Problem, method: Descent) -> Stage:
    """Lesson 1 needs none of these, so they wait behind one switch."""
    is_open = any(settings.get(each) is not None for each in UNFOLDED)
    changes: Changes = dict.fromkeys([*UNFOLDED, STEP]) if is_open else {OPTIMIZER: "plain"}
    stage = replace(stage, buttons=[Button("Batches, Adam…", changes, is_open), *stage.buttons])
    if not is_open:
        return stage
    n_rows, chosen = len(problem.split.y_train), optimizer(settings)
    sizes = {*map(round, log_stops(1, n_rows)), *(2**power for power in range(12)), n_rows}
    stops = sorted(size for size in sizes if smallest_batch(problem) <= size <= n_rows)
    batch = Slider("Batch size", BATCH, method.batch_size or n_rows, stops, (STEP,), bounded=True)
    share = Option("Momentum", MOMENTUM, settings.get(MOMENTUM, USUAL_MOMENTUM), step=0.05)
    return replace(
        stage,
        sliders=[*stage.sliders, batch],
        lists=[Option("Optimiser", OPTIMIZER, chosen, OPTIMIZERS, also=clearing(STEP))],
        side_bar={**stage.side_bar, "": [share] if chosen == "momentum" else []},
    )
