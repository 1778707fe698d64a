"""Watch gradient descent look for the line."""

from typing import Any

from linreg_app.lessons.lesson import Lesson
from linreg_app.link import ANY_NUMBER, FEATURE
from linreg_app.methods.descent import MOST_EPOCHS
from linreg_app.settings import (
    HUGE,
    Scope,
    Setting,
    Settings,
    choice,
    flag,
    number,
    several,
    whole,
)
from linreg_app.stage.controls import MOST_PINS
from linreg_core import training_loop

RATE = number("rate", 1 / HUGE, 1000)
EPOCHS = whole("epochs", 1, MOST_EPOCHS)
SCALING = choice("scaling", "raw", "centred", "standardised")
GRADIENT = choice("gradient", "mean", "sum", "half")
OPTIMIZER = choice("optimizer", "plain", "momentum", "adam")
MOMENTUM = number("momentum", 0, 0.999)
BATCH = whole("batch", 1, 10**8)
START = several("start", ANY_NUMBER, 2, 2).of(Scope.ROWS)
STEP = whole("step", 0, MOST_EPOCHS)
ZOOM = flag("zoom")
RATES = several("rates", RATE, 1, MOST_PINS)

# What a pin keeps, in the order of a link. The start has two parts, so it comes last.
PINNED: tuple[Setting[Any], ...] = (
    *(RATE, EPOCHS, SCALING, GRADIENT, OPTIMIZER, MOMENTUM, BATCH),
    *(FEATURE, START),
)


def _read_pin(text: str) -> Settings:
    parts = zip(PINNED, text.split("_", len(PINNED) - 1), strict=False)
    pin = Settings({setting: setting.parse(part) for setting, part in parts if part})
    if not pin.values:
        raise ValueError("the settings of a run")
    return pin


def _write_pin(pin: Settings) -> str:
    parts = (each.format(pin.values[each]) if each in pin.values else "" for each in PINNED)
    return "_".join(parts).rstrip("_")


RUNS = several("runs", Setting("run", _read_pin, _write_pin), 1, MOST_PINS, "~").of(Scope.ROWS)

LESSON = Lesson(
    "Gradient descent",
    (RATE, EPOCHS, SCALING, GRADIENT, OPTIMIZER, MOMENTUM, BATCH, START, STEP, ZOOM, RATES, RUNS),
    code=(training_loop,),
)
