"""The parts that every chart is made of."""

import html
import math
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linreg_app.notation import shortened, tick
from linreg_app.settings import Changes
from linreg_core import IntVector, Vector

type Trace = dict[str, Any]

# Each holds its contrast on white and on near-black. A colour always comes with its own dash or
# symbol, so that nothing is told by colour alone.
BLUE, ORANGE, GREEN, RED, PURPLE, GREY = (
    "#2f7fd9",
    "#d97400",
    "#0f9d6b",
    "#dc3c6b",
    "#9467e0",
    "#878c94",
)
TEAL, OLIVE = "#1596ad", "#8c8a12"
COMPARED = ((PURPLE, "dash"), (OLIVE, "dashdot"), (TEAL, "longdash"), (GREY, "longdashdot"))
MOST_POINTS = 800


def plain(text: str) -> str:
    """Users' text for a Plotly label, which would otherwise read tags, %{…} and $…$ in it."""
    return html.escape(text, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def packed(values: ArrayLike, dtype: str = "") -> dict[str, str]:
    """An array in Plotly's binary form. By default, in four bytes a value where that is enough."""
    array = np.asarray(values)
    if not dtype:
        finite = array[np.isfinite(array)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
        size = max(-low, high)
        dtype = "f4" if 1e-30 < size < 1e30 and high - low > 1e-3 * size else "f8"
    return {"dtype": dtype, "bdata": b64encode(array.astype(f"<{dtype}").tobytes()).decode()}


def sample(n_rows: int, most: int = MOST_POINTS) -> IntVector:
    """The rows to draw. Random, as every k-th row could fall in step with a cycle in the data."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))


def _log_ticks(low: float, high: float) -> dict[str, Any]:
    """Plotly's own crowd each other, and read "2" and "5" whatever the power of ten."""
    if high - low < 1:
        return {}
    step = math.ceil((high - low) / 6)
    powers = range(math.floor(low / step) * step, math.ceil(high), step)
    digits = (1, 2, 5) if high - low < 2 else (1, 3) if high - low < 3 else (1,)
    values = [digit * 10.0**power for power in powers for digit in digits]
    return {"tickvals": values, "ticktext": list(map(tick, values))}


@dataclass(frozen=True)
class Axis:
    """A fixed range. On a log axis, `low` and `high` are powers of ten."""

    title: str
    low: float
    high: float
    log: bool = False
    options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def around(cls, title: str, *values: ArrayLike, margin: float = 0.05) -> Axis:
        arrays = [array for array in map(np.asarray, values) if array.size]
        low, high = min(float(a.min()) for a in arrays), max(float(a.max()) for a in arrays)
        size = max(-low, high)
        pad = margin * (high - low) if high - low > 1e-13 * size else (0.1 * size or 1.0)
        return cls(title, low - pad, high + pad)

    @classmethod
    def log_around(cls, title: str, low: float, high: float) -> Axis:
        low, high = math.log10(low), math.log10(high)
        pad = max(0.05 * (high - low), 0.02)
        return cls(title, low - pad, high + pad, True, _log_ticks(low - pad, high + pad))

    def fraction(self, values: ArrayLike) -> Vector:
        """How far along the axis each value lies: 0 at its start and 1 at its end."""
        places = np.log10(np.maximum(values, 1e-300)) if self.log else np.asarray(values, float)
        fractions: Vector = (places - self.low) / (self.high - self.low)
        return fractions

    def value(self, fraction: float) -> float:
        """The value under the pointer, with no more digits than a pixel can tell."""
        span = self.high - self.low
        return round(self.low + fraction * span, 3 - math.floor(math.log10(span)))

    def near(self, values: ArrayLike) -> Vector:
        """Far-off values brought to just beyond the axis, where a browser can still draw them."""
        span = self.high - self.low
        return np.clip(values, self.low - span, self.high + span)

    def layout(self) -> dict[str, Any]:
        return {
            "title": {"text": plain(shortened(self.title))},
            "range": [self.low, self.high],
            "type": "log" if self.log else "linear",
            **self.options,
        }


@dataclass(frozen=True)
class Mark:
    """Something light drawn over the figure. With a row of x for each frame, it plays.

    A "line" joins its points, "dots" and "diamonds" do not, "sticks" joins each pair of points, an
    "arrow" goes from its first point to its second, and "squares" stands a square on each pair.
    `width` is a line's, or half a point's.
    """

    kind: str
    x: ArrayLike
    y: ArrayLike
    colour: str
    width: float = 2

    @property
    def plays(self) -> bool:
        return np.ndim(self.x) == 2


@dataclass(frozen=True)
class Handles:
    """Places that the user can drag. The `ringed` ones are drawn, and take the keyboard."""

    x: ArrayLike
    y: ArrayLike
    ringed: dict[int, str]
    drag: Callable[[int, float, float], Changes]
    tap: Callable[[float, float], Changes] | None = None
    select: Callable[[int], Changes] | None = None
    remove: Callable[[int], Changes] | None = None


@dataclass(frozen=True)
class Chart:
    """`summary` says in words what the chart shows, for a screen reader."""

    title: str
    summary: str
    x: Axis
    y: Axis
    traces: list[Trace]
    marks: tuple[Mark, ...] = ()
    handles: Handles | None = None
    layout: dict[str, Any] = field(default_factory=dict)
    # What can be done to it. It follows the title on the screen, and stays out of a saved picture.
    hint: str = ""

    def figure(self) -> dict[str, Any]:
        # A saved picture has room for the whole of each axis's title.
        titles = {"x": self.x.title, "y": self.y.title}
        layout = {"xaxis": self.x.layout(), "yaxis": self.y.layout(), "meta": titles, **self.layout}
        return {"data": self.traces, "layout": layout}


def line(
    name: str, x: ArrayLike, y: ArrayLike, colour: str, dash: str = "solid", width: float = 3
) -> Trace:
    """Without a name it stays out of the legend. A NaN makes a gap."""
    style = {"color": colour, "dash": dash, "width": width, "simplify": False}
    return _trace(name, x, y) | {"mode": "lines", "line": style}


def points(
    name: str, x: ArrayLike, y: ArrayLike, colour: str, symbol: str = "circle", size: float = 7
) -> Trace:
    # A see-through colour paints much faster than an opacity, which makes a layer of each point.
    red, green, blue = bytes.fromhex(colour[1:])
    style = {"color": f"rgba({red},{green},{blue},0.8)", "symbol": symbol, "size": size}
    if symbol.endswith("open"):
        style["line"] = {"width": 2}
    return _trace(name, x, y) | {"mode": "markers", "marker": style}


def _trace(name: str, x: ArrayLike, y: ArrayLike) -> Trace:
    return {
        "type": "scatter",
        "name": plain(name),
        "showlegend": bool(name),
        "x": packed(x),
        "y": packed(y),
    }


def legend_only(trace: Trace) -> Trace:
    """The legend's entry for a mark. A change to it redraws no figure."""
    return trace | {"x": [None], "y": [None], "meta": "legend"}


def segment(x: Axis, y: Axis, bias: ArrayLike, weight: ArrayLike) -> tuple[Vector, Vector]:
    """The two ends of the part of each line that is in view, however steep it is."""
    bias, weight = np.asarray(bias)[..., None], np.asarray(weight)[..., None]
    with np.errstate(all="ignore"):
        crossings = np.sort((np.array([y.low, y.high]) - bias) / weight)
        ends = np.clip(np.where(weight == 0, [x.low, x.high], crossings), x.low, x.high)
        return ends, y.near(bias + weight * ends)


def note(text: str) -> dict[str, Any]:
    """Layout for a remark inside the chart's top left corner."""
    corner = {"xref": "paper", "yref": "paper", "x": 0.02, "y": 0.98, "showarrow": False}
    return {"annotations": [{"text": text, **corner}]}
