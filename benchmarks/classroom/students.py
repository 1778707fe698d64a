"""What students do in their tabs, and how long they wait."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from random import Random
from time import perf_counter

import numpy as np
from websockets.exceptions import WebSocketException

from benchmarks.classroom.tab import PageError, Tab

LESSONS = ("fit", "descent", "overfitting", "lasso", "variance", "bikeshare", "model")
WITH_SLIDERS = LESSONS[:5]
CLASS_SIZE = 200
SECONDS_BETWEEN_CHANGES = 3
FRAME_SECONDS = 1 / 60


@dataclass
class Waits:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @contextmanager
    def timing(self, since: float) -> Iterator[None]:
        try:
            yield
        except (PageError, OSError, EOFError, WebSocketException) as error:
            self.errors.append(repr(error))
        else:
            self.seconds.append(perf_counter() - since)

    def percentile(self, rank: float) -> float:
        return float(np.percentile(self.seconds or [np.inf], rank))

    def __str__(self) -> str:
        median, p95, worst = (1000 * self.percentile(rank) for rank in (50, 95, 100))
        errors = (
            f"{len(self.errors)} errors, first {self.errors[0]}" if self.errors else "no errors"
        )
        return (
            f"p95 {p95:,.0f} ms (median {median:,.0f}, worst {worst:,.0f}, "
            f"of {len(self.seconds):,}), {errors}"
        )


class Student:
    """`page` is a lesson, or "tutorial" for the tutorial-style page."""

    def __init__(self, url: str, page: str, number: int, by_socket: bool = True) -> None:
        self.tab, self.page, self.random = Tab(url, by_socket), page, Random(number)
        # These sliders have few stops. On a draw of the student's own, each is still unseen.
        links = {name: f"{name}?seed={number}" for name in ("overfitting", "variance")}
        links |= {"fit": "", "tutorial": "", "model": "model?data=bikeshare"}
        self.link = links.get(page, page)

    async def change_a_control(self) -> None:
        uniform = self.random.uniform
        match self.page:
            case "fit":
                await self.type(uniform(0, 4))
            case "descent":
                await self.type(uniform(0.0001, 0.029))
            case "tutorial":
                await self.tab.move_slider(uniform(0.0001, 0.029))
            case "overfitting" | "variance":
                slider = self.tab.stage["sliders"][0]
                others = [at for at in range(slider["last"] + 1) if at != slider["position"]]
                await self.type(1 + self.random.choice(others))
            case "lasso":
                await self.type(10 ** uniform(-4, -1))
            case "bikeshare" | "model":
                # Their controls are switches, so some choices of features do come up twice.
                switch = {"action": "switch", "column": self.random.randint(2, 8), "value": ""}
                await self.tab.gesture(kind="chip", target="chips", **switch)

    async def type(self, value: float) -> None:
        """Into the page's first slider."""
        label, text = self.tab.stage["sliders"][0]["label"], f"{value:.8g}"
        await self.tab.gesture(kind="type", target=label, text=text)
        if float(self.tab.stage["sliders"][0]["text"]) != float(text):
            raise PageError(f"{label} did not take {text}")

    async def work(self, waits: Waits, going_on: Callable[[], bool]) -> None:
        """A wait counts from when the change was due, so a slow server cannot thin out its load."""
        due = perf_counter() + self.random.uniform(0, SECONDS_BETWEEN_CHANGES)
        await asyncio.sleep(due - perf_counter())
        while going_on():
            with waits.timing(due):
                await self.change_a_control()
            due += SECONDS_BETWEEN_CHANGES
            await asyncio.sleep(due - perf_counter())

    async def drag(self, waits: Waits, going_on: Callable[[], bool]) -> None:
        """The hand crosses the slider in 3 s. Each answer lets the newest position go out."""
        slider, phase = self.tab.stage["sliders"][0], self.random.uniform(0, 2)
        while going_on():
            now = perf_counter()
            position = round(abs((now / 3 + phase) % 2 - 1) * slider["last"])
            with waits.timing(now):
                await self.tab.gesture(
                    kind="slide", target=slider["label"], position=position, held=True
                )
            await asyncio.sleep(now + FRAME_SECONDS - perf_counter())


type Activity = Callable[[Student, Waits, Callable[[], bool]], Awaitable[None]]


@asynccontextmanager
async def seated(
    url: str,
    pages: Sequence[str],
    size: int,
    link: str = "",
    by_socket: bool = True,
    first: int = 0,
) -> AsyncIterator[list[Student]]:
    """A class spread evenly over these pages. In a `link` for all, {n} is a student's number."""
    students = [
        Student(url, pages[n % len(pages)], n, by_socket) for n in range(first, first + size)
    ]
    try:
        for n, student in enumerate(students):
            await student.tab.open(link.format(n=n) or student.link)
        yield students
    finally:
        await asyncio.gather(*(student.tab.close() for student in students))


async def everyone(
    students: Sequence[Student],
    activity: Activity,
    seconds: float,
    unless: Callable[[], bool] = bool,
) -> Waits:
    """Keep the class at an activity for this long, or until `unless` comes true."""
    waits, end = Waits(), perf_counter() + seconds

    def going_on() -> bool:
        return perf_counter() < end and not unless()

    await asyncio.gather(*(activity(student, waits, going_on) for student in students))
    return waits
