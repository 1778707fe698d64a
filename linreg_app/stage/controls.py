"""The controls of a lesson, as plain values. Each knows the changes that it makes."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from linreg_app.notation import as_python
from linreg_app.settings import Changes, Setting, Settings

MOST_PINS = 4
ROUND_NUMBERS = (*range(10, 16), *range(16, 30, 2), 30, 33, 36, *range(40, 80, 5), 80, 90)


@lru_cache(maxsize=64)
def log_stops(low: float, high: float) -> tuple[float, ...]:
    """Round numbers, about evenly spread on a log scale, from `low` to the first past `high`."""
    decades = range(math.floor(math.log10(low)) - 1, math.floor(math.log10(high)) + 1)
    stops = [float(f"{digits}e{power}") for power in decades for digits in ROUND_NUMBERS]
    last = next(stop for stop in stops if stop >= high)
    return tuple(stop for stop in stops if low <= stop <= last)


def even_stops(low: float, high: float) -> tuple[float, ...]:
    """A few hundred round numbers that cover the range."""
    digits = 2 - math.floor(math.log10((high - low) / 1.5))
    step = 10.0**-digits * (5 if (high - low) * 10.0**digits > 700 else 1)
    steps = np.arange(math.floor(low / step), math.ceil(high / step) + 1)
    return tuple(np.round(steps * step, digits).tolist())


@dataclass(frozen=True)
class Slider:
    """It slides over `stops`, and takes any typed value that its setting allows."""

    label: str
    setting: Setting[Any]
    value: float
    stops: Sequence[float]
    # Settings that stop making sense when this one moves.
    clears: tuple[Setting[Any], ...] = ()
    # A slider over a count has no values beyond its stops.
    bounded: bool = False
    # Its value is itself an answer, so it is hidden with the result.
    is_result: bool = False
    # One that only picks what is shown is no setting of the model in a report.
    makes_model: bool = True

    @property
    def position(self) -> int:
        return int(np.abs(np.subtract(self.stops, self.value)).argmin())

    def slide(self, position: int) -> Changes:
        return self.type(str(self.stops[min(max(position, 0), len(self.stops) - 1)]))

    def type(self, text: str) -> Changes:
        first, last = self.stops[0], self.stops[-1]
        try:
            value = self.setting.parse(as_python(text, isinstance(self.value, int)))
            if self.bounded and not first <= value <= last:
                raise ValueError
        except ValueError as error:
            allowed = f"a whole number from {first:,} to {last:,}" if self.bounded else error
            raise ValueError(f"{self.label} must be {allowed}.") from None
        return {self.setting: value, **dict.fromkeys(self.clears)}


@dataclass(frozen=True)
class Button:
    """With `pressed` it is a switch or a tab. With no changes it is disabled."""

    label: str
    # Changes that can be refused, with a ValueError, are worked out when it is pressed.
    changes: Changes | Callable[[], Changes]
    pressed: bool | None = None


def switch(label: str, setting: Setting[bool], settings: Settings) -> Button:
    """For a setting that is off by default."""
    is_on = settings.get(setting, False)
    return Button(label, {setting: not is_on or None}, is_on)


def reset(label: str, setting: Setting[Any], settings: Settings) -> list[Button]:
    """A button that is there only while the setting is not at its default."""
    return [] if settings.get(setting) is None else [Button(label, {setting: None})]


def pins(setting: Setting[tuple[Any, ...]], value: object, settings: Settings) -> list[Button]:
    pinned = settings.get(setting, ())
    can_pin = value not in pinned and len(pinned) < MOST_PINS
    buttons = [Button("Pin", {setting: (*pinned, value)} if can_pin else {})]
    return [*buttons, Button("Unpin all", {setting: None})] if pinned else buttons


@dataclass(frozen=True)
class Option:
    """A control of the side bar, or a list on the stage.

    With `labels`, by value, it is a choice among them. Otherwise the type of `value` makes it a
    switch, a number that moves by `step`, or a range within `limits`.
    """

    label: str
    setting: Setting[Any]
    value: Any
    labels: Mapping[Any, str] = field(default_factory=dict)
    step: float = 1
    limits: tuple[int, ...] = ()
    # What else changes when this does, given the settings before it.
    also: Callable[[Settings], Changes] = field(default=lambda _: {}, compare=False)

    def choose(self, value: object, settings: Settings) -> Changes:
        return self.also(settings) | {self.setting: value}


def clearing(*cleared: Setting[Any]) -> Callable[[Settings], Changes]:
    """For `Option.also`: settings that stop making sense when the option changes."""
    return lambda _: dict.fromkeys(cleared)
