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

LESSONS = ("fit", "descent", "overfitting", "lasso", "bikeshare")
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

    def __init__(self, url: str, page: str, number: int) -> None:
        self.tab, self.page, self.random = Tab(url), page, Random(number)
        # There are only 99 counts of features. On a draw of their own, each is still unseen.
        links = {"fit": "", "tutorial": "", "overfitting": f"overfitting?seed={number}"}
        self.link = links.get(page, page)
        self._counts = self.random.sample(range(1, 99), 98)

    async def change_a_control(self) -> None:
        uniform = self.random.uniform
        match self.page:
            case "fit":
                await self._type("Weight", uniform(0, 4))
            case "descent":
                await self._type("Learning rate", uniform(0.0001, 0.029))
            case "tutorial":
                await self.tab.move_slider(uniform(0.0001, 0.029))
            case "overfitting":
                self._counts.append(self._counts.pop(0))
                await self._type("Number of features", self._counts[-1])
            case "lasso":
                await self._type("Lasso alpha", 10 ** uniform(-4, -1))
            case "bikeshare":
                # Its only controls are switches, so a few choices of features do come up twice.
                switches = [each for each in self.tab.stage["buttons"] if not each["disabled"]]
                await self.tab.gesture(kind="press", target=self.random.choice(switches)["label"])

    async def _type(self, label: str, value: float) -> None:
        await self.tab.gesture(kind="type", target=label, text=f"{value:.8g}")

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


@asynccontextmanager
async def seated(url: str, pages: Sequence[str], size: int) -> AsyncIterator[list[Student]]:
    """A class that has its pages open, spread evenly over them."""
    students = [Student(url, pages[number % len(pages)], number) for number in range(size)]
    try:
        for student in students:
            await student.tab.open(student.link)
        yield students
    finally:
        await asyncio.gather(*(student.tab.close() for student in students))


async def everyone(
    students: Sequence[Student],
    activity: Callable[[Student, Waits, Callable[[], bool]], Awaitable[None]],
    seconds: float,
    unless: Callable[[], bool] = bool,
) -> Waits:
    """Keep the class at an activity for this long, or until `unless` comes true."""
    waits, end = Waits(), perf_counter() + seconds

    def going_on() -> bool:
        return perf_counter() < end and not unless()

    await asyncio.gather(*(activity(student, waits, going_on) for student in students))
    return waits
