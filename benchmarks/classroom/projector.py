"""A teacher and a class that has joined by its code: a question, and everyone's line."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from time import perf_counter

import numpy as np

from benchmarks.classroom.lessons import processor_ms
from benchmarks.classroom.server import Rows
from benchmarks.classroom.students import CLASS_SIZE, Student, Waits, everyone, seated
from benchmarks.classroom.tab import PATIENCE_SECONDS, Tab
from tests.browser.driver import Server, serve

QUESTION = "question=Will+it+converge%3F&choices=Yes~No~Slowly&hide=1"
SECONDS_TO_ANSWER = 5


@asynccontextmanager
async def in_class(
    server: Server, page: str, link: str
) -> AsyncIterator[tuple[Tab, list[Student]]]:
    """The teacher has sent this link, and everyone has it open."""
    teacher = Tab(server.url)
    try:
        await teacher.open(link)
        await teacher.click("Share")
        await teacher.click("Start a class")
        await act(teacher, "Send this page")
        code = teacher.extra("classroom")["invitation"][0]
        async with seated(server.url, [page], CLASS_SIZE, f"{link}&class={code}") as students:
            yield teacher, students
    finally:
        await teacher.close()


async def act(teacher: Tab, action: str) -> None:
    await teacher.gesture(kind="class", target="classroom", action=action)


def counted(teacher: Tab) -> int:
    found = re.search(r"(\d+) answered", teacher.extra("classroom")["text"])
    return int(found[1]) if found else 0


async def when(tab: Tab, holds: Callable[[], bool]) -> float:
    """The time at which the tab first gets a stage for which this holds."""
    moment: asyncio.Future[float] = asyncio.get_running_loop().create_future()
    tab.on_stage = lambda: holds() and not moment.done() and moment.set_result(perf_counter())
    return await asyncio.wait_for(moment, PATIENCE_SECONDS)


async def question(_: float) -> Rows:
    """One student in five changes their answer. The teacher's bars are on show throughout."""
    waits, given, shown = Waits(), [], []

    async def answer(student: Student, delay: float, changes: bool) -> None:
        await asyncio.sleep(delay)
        given.append(perf_counter())
        for choice in student.random.sample((1, 2, 3), 1 + changes):
            with waits.timing(perf_counter()):
                await student.tab.gesture(kind="guess", target="prediction", text=choice)

    with serve() as server:
        async with in_class(server, "descent", f"descent?{QUESTION}") as (teacher, students):
            teacher.on_stage = lambda: shown.append((perf_counter(), counted(teacher)))
            await answer(students[0], 0, False)
            await teacher.gesture(kind="refresh")
            await act(teacher, "Show the answers")
            await asyncio.gather(
                *(
                    answer(each, each.random.uniform(0, SECONDS_TO_ANSWER), n % 5 == 0)
                    for n, each in enumerate(students[1:])
                )
            )
            await asyncio.sleep(1)
            behind = max(
                next((at for at, count in shown if count > n), np.inf) - since
                for n, since in enumerate(given)
            )
            yield (
                f"{CLASS_SIZE} students answer within {SECONDS_TO_ANSWER} s",
                "each counted once, and the teacher's chart at most 1 s behind",
                f"{counted(teacher)} counted, at most {behind:.2f} s behind; {waits}",
            )

            tabs, start = [student.tab for student in students], perf_counter()
            *seen, _ = await asyncio.gather(
                *(when(tab, lambda tab=tab: not tab.stage["is_hidden"]) for tab in tabs),
                teacher.gesture(kind="reveal", target="prediction"),
            )
            yield (
                "The teacher reveals the result",
                "it reaches all",
                f"{len(seen)} have it after {max(seen) - start:.2f} s",
            )


async def lines(seconds: float) -> Rows:
    with serve() as server:
        alone = await processor_ms(server, "fit", by_socket=True)
        async with in_class(server, "fit", "?data=co2") as (teacher, students):
            beside = await processor_ms(server, "fit", by_socket=True)
            yield (
                "Processor time for a change by a student who is in no class",
                "the same beside a class as without one",
                f"{beside:.1f} ms beside a class of {CLASS_SIZE}, and {alone:.1f} ms without",
            )
            drawn = [perf_counter()]
            teacher.on_stage = lambda: drawn.append(perf_counter())
            waits = await everyone(students, Student.drag, seconds / 2)
            await asyncio.sleep(1)
            chart = teacher.stage["panels"][-1]["summary"]
    yield (
        f"{CLASS_SIZE} students drag their lines without a pause",
        "the teacher's chart at most 1 s behind",
        f"redrawn every {np.diff(drawn).max():.2f} s at worst; {waits}. {chart}",
    )
