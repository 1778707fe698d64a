"""A stage and its parts, as plain values."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from linreg_app.datasets.problem import Problem
from linreg_app.methods.method import Model, Solver
from linreg_app.stage.chart import Chart
from linreg_app.stage.controls import Button, Option, Slider
from linreg_app.stage.extras import Extra
from linreg_app.stage.player import Player
from linreg_core import Matrix

type Tone = Literal["plain", "good", "warning", "bad"]


@dataclass(frozen=True)
class Grid:
    """A table of text. The first cell of a row is its heading."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    narrow: bool = False
    # The last column holds sentences, which are set to the left.
    ends_in_words: bool = False


@dataclass(frozen=True)
class Verdict:
    """One claim, with at most two numbers. `more` has the rest, for whoever asks."""

    text: str
    tone: Tone = "plain"
    more: str = ""


@dataclass(frozen=True)
class Swept:
    """A page scores these methods on the first 1, 2, … `most` columns. See `Problem.first`."""

    problem: Problem
    fresh: bool
    most: int
    methods: Sequence[Solver]


@dataclass(frozen=True)
class Crowd:
    """How a class's lines meet on the teacher's stage. One `key` stands for one set of points."""

    key: Hashable
    # This student's bias and weight, once they have set them.
    line: tuple[float, float] | None
    draw: Callable[[Stage, Matrix], Stage]


@dataclass(frozen=True)
class Stage:
    """`asks` is the page's question in plain words, and `caption` its data and settings."""

    caption: str
    verdict: Verdict
    panels: Sequence[Chart | Grid] = ()
    asks: str = ""
    # What a student must know about the data. Unlike the caption, these are never folded away.
    notes: Sequence[str] = ()
    # The panel that a phone shows first, beside the first slider.
    main_panel: int = 0
    # Its width on a wide screen, as a multiple of each other panel's.
    main_share: float = 1
    sliders: Sequence[Slider] = ()
    buttons: Sequence[Button] = ()
    lists: Sequence[Option] = ()
    extras: Sequence[Extra] = ()
    tabs: Sequence[Button] = ()
    unlisted_views: Sequence[str] = ()
    player: Player | None = None
    # Under the title of each folded group. Those under "" are always in view.
    side_bar: Mapping[str, Sequence[Option]] = field(default_factory=dict)
    # What the exports take away.
    model: Model | None = None
    swept: Swept | None = None
    # A report's panels, where they are more than those on the screen.
    report: Callable[[], Sequence[Chart | Grid]] | None = None
    # The results that a step of the course can set a goal on, such as "loss".
    facts: Mapping[str, float | str] = field(default_factory=dict)
    crowd: Crowd | None = None
    question: str = ""
    is_hidden: bool = False
    # What a class may see while it predicts the result.
    preview: Callable[[], Sequence[Chart]] = tuple


BLANK = Stage("", Verdict(""))
