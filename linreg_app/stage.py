"""What a lesson shows above the fold, and what each gesture on it means."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from linreg_app.datasets.problem import Problem
from linreg_app.figures.chart import Chart
from linreg_app.link import STEP, Changes, Setting
from linreg_app.notation import as_python
from linreg_app.results.model import Model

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


@dataclass(frozen=True)
class Grid:
    """A table of text. The first cell of a row is its heading."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    narrow: bool = False


@dataclass(frozen=True)
class Verdict:
    text: str
    tone: str = "plain"  # or "good", "warning", "bad"


@dataclass(frozen=True)
class Player:
    """The frames of a descent. `arithmetic` explains the step from the epoch that is paused at."""

    epochs: Sequence[int]
    readouts: Sequence[str]
    paused_at: int | None
    arithmetic: Sequence[str]


@dataclass(frozen=True)
class Swept:
    """The problem whose first 1, 2, … `most` columns a page scores. See `Problem.first`."""

    problem: Problem
    fresh: bool
    most: int


@dataclass(frozen=True)
class Stage:
    caption: str
    verdict: Verdict
    panels: Sequence[Chart | Grid] = ()
    sliders: Sequence[Slider] = ()
    buttons: Sequence[Button] = ()
    tabs: Sequence[Button] = ()
    player: Player | None = None
    model: Model | None = None
    swept: Swept | None = None
    question: str = ""
    # What a class may see while it predicts the result.
    preview: Callable[[], Sequence[Chart]] = tuple

    def respond(self, gesture: dict[str, Any]) -> Changes:
        """The settings that a gesture changes. Raises ValueError for a bad typed value."""
        kind, target = gesture["kind"], gesture.get("target")
        sliders = {slider.label: slider for slider in self.sliders}
        buttons = {button.label: button for button in (*self.buttons, *self.tabs)}
        charts = {panel.title: panel for panel in self.panels if isinstance(panel, Chart)}
        if kind == "slide" and target in sliders:
            return sliders[target].slide(int(gesture["position"]))
        if kind == "type" and target in sliders:
            return sliders[target].type(str(gesture["text"]))
        if kind == "press" and target in buttons:
            changes = buttons[target].changes
            return changes() if callable(changes) else changes
        if kind == "step":
            return {STEP: gesture["epoch"]}
        if target in charts:
            return _touch(charts[target], gesture)
        return {}


def _touch(chart: Chart, gesture: dict[str, Any]) -> Changes:
    handles, kind = chart.handles, gesture["kind"]
    if handles is None:
        return {}
    if kind == "tap":
        x, y = chart.x.value(gesture["x"]), chart.y.value(gesture["y"])
        return handles.tap(x, y) if handles.tap else {}
    index = int(gesture["index"])
    if not 0 <= index < np.size(handles.x):
        return {}
    if kind == "drag":
        return handles.drag(index, chart.x.value(gesture["x"]), chart.y.value(gesture["y"]))
    action = handles.select if kind == "select" else handles.remove
    return action(index) if action else {}
