"""Students work at the built-in lessons, each alone."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from time import perf_counter

from benchmarks.classroom.server import Rows, processor_seconds, watching_memory
from benchmarks.classroom.students import (
    CLASS_SIZE,
    FRAME_SECONDS,
    LESSONS,
    SECONDS_BETWEEN_CHANGES,
    WITH_SLIDERS,
    Student,
    Waits,
    everyone,
    seated,
)
from benchmarks.classroom.tab import PageError
from tests.browser import driver
from tests.browser.driver import ROOT, Server, serve

CHANGES = 150
MOST_STEPS = 20
DEAREST_LINK = (
    "lasso?rows=180&features=200&draws=1&mode=added&truth=dense&noise=2&alpha=1e-7"
    "&alphas=1e-6_1e-5_1e-4_1e-8&seed={n}"
)


async def processor_ms(server: Server, page: str, by_socket: bool) -> float:
    """For each change, in a tab that has made one already."""
    async with seated(server.url, [page], 1, by_socket=by_socket) as (student,):
        await student.change_a_control()
        before = processor_seconds(server)
        for _ in range(CHANGES):
            await student.change_a_control()
        return 1000 * (processor_seconds(server) - before) / CHANGES


async def cost(_: float) -> Rows:
    """Each way has its own server, so that neither finds the other's results in the cache."""
    with serve() as one, serve() as other:
        for page in LESSONS:
            socket = await processor_ms(one, page, by_socket=True)
            rerun = await processor_ms(other, page, by_socket=False)
            yield (
                f"Processor time for a change on /{page}",
                "by the socket, half of that through Streamlit",
                f"{socket:.1f} ms against {rerun:.1f} ms, {socket / rerun:.2f}×",
            )


async def lesson(seconds: float) -> Rows:
    with serve() as server, watching_memory(server) as memory:
        async with seated(server.url, LESSONS, CLASS_SIZE) as students:
            before = processor_seconds(server)
            waits = await everyone(students, Student.work, seconds)
            each = (processor_seconds(server) - before) / len(waits.seconds)
    yield (
        f"{CLASS_SIZE} students on all lessons, an unseen value every 3 s",
        "p95 under 150 ms, no errors, under 500 MB",
        f"{waits}, {max(memory):.0f} MB, {1000 * each:.1f} ms of processor a change",
    )


def files_of_pages() -> dict[str, list[str]]:
    """What Chromium really downloads for each lesson, starting with an empty cache."""
    files: dict[str, list[str]] = {page: [] for page in LESSONS}
    with serve() as server, driver.launch_chromium() as browser:
        for page, paths in files.items():
            student = driver.Student.in_new_profile(browser, server.url)
            responses = []
            student.page.on("response", responses.append)
            student.open(Student(server.url, page, 0).link).page.context.close()
            urls = [each.url for each in responses if each.status == 200]
            # A blob: address is answered by the browser itself.
            paths += [url.removeprefix(server.url) for url in urls if url.startswith(server.url)]
    return files


async def join(_: float) -> Rows:
    files, waits = await asyncio.to_thread(files_of_pages), Waits()

    async def arrive(student: Student, delay: float) -> None:
        due = perf_counter() + delay
        await asyncio.sleep(delay)
        with waits.timing(due):
            await student.tab.fetch(files[student.page])
            await student.tab.open(student.link)
            if not student.tab.stage:
                raise PageError(f"{student.page} has no stage")

    with serve() as server:
        students = [Student(server.url, LESSONS[n % len(LESSONS)], n) for n in range(CLASS_SIZE)]
        await asyncio.gather(*(arrive(each, each.random.uniform(0, 10)) for each in students))
        await asyncio.gather(*(student.tab.close() for student in students))
    yield (
        f"{CLASS_SIZE} students join a fresh server within 10 s, and download every file",
        "all served",
        f"{len(waits.seconds)} served, {waits}",
    )


async def most_held(server: Server, pages: Sequence[str], size: int, seconds: float) -> int:
    """The class grows by a tenth at a time, until its p95 is 0.5 s or more. 0 if `size` fails."""
    students: list[Student] = []
    async with AsyncExitStack() as stack:
        for _ in range(MOST_STEPS):
            held = len(students)
            more = seated(server.url, pages, size - held, first=held)
            students += await stack.enter_async_context(more)
            waits = await everyone(students, Student.work, seconds)
            if waits.percentile(95) >= 0.5 or waits.errors:
                return held
            size = round(1.1 * size)
    return len(students)


async def capacity(seconds: float) -> Rows:
    with serve(script=ROOT / "benchmarks" / "baselines" / "tutorial.py") as server:
        tutorial = await most_held(server, ["tutorial"], 6, seconds)
    yield "Students held at p95 under 0.5 s: the tutorial-style page", "", str(tutorial)
    for name, pages in {"the same lesson, /descent": ["descent"], "all lessons": LESSONS}.items():
        with serve() as server:
            held = await most_held(server, pages, 400, seconds)
        ratio = f", {held / tutorial:.0f}×" if tutorial else ""
        yield f"Students held: {name}", "70× the tutorial-style page", f"{held}{ratio}"


async def drag(seconds: float) -> Rows:
    with serve() as server:
        async with seated(server.url, WITH_SLIDERS, 30) as students:
            waits = await everyone(students, Student.drag, seconds / 2)
    yield "30 students drag a slider, on five lessons", "p95 under 0.4 s", str(waits)


async def hurry(student: Student, pause: float) -> None:
    """Give a new alpha after each pause, or at each answer, however far the work has come."""
    tab, answered = student.tab, asyncio.Event()
    tab.on_stage = lambda: tab.stage["sliders"] and answered.set()
    work = asyncio.create_task(tab.finish())
    try:
        await asyncio.sleep(student.random.uniform(0, min(pause, SECONDS_BETWEEN_CHANGES)))
        while tab.stage["sliders"] or await answered.wait():
            work.cancel()
            answered.clear()
            alpha = f"{10 ** student.random.uniform(-7, -6):.3g}"
            change = tab.gesture(kind="type", target="Lasso alpha", text=alpha, held=not pause)
            work = asyncio.create_task(change)
            await asyncio.gather(asyncio.sleep(pause or FRAME_SECONDS), answered.wait())
    finally:
        work.cancel()


async def dearest(seconds: float) -> Rows:
    """Each of the 15 has a seed of their own, so that they share no work."""
    with serve() as server:
        async with seated(server.url, LESSONS, CLASS_SIZE) as others:
            await everyone(others, Student.work, SECONDS_BETWEEN_CHANGES)
            alone = await everyone(others, Student.work, seconds / 2)
            yield f"{CLASS_SIZE} students by themselves", "", str(alone)
            pauses = {"wait": seconds, "change alpha every 3 s": 3, "drag alpha": 0}
            async with seated(server.url, ["lasso"], 15, DEAREST_LINK) as dear:
                for name, pause in pauses.items():
                    hurrying = [asyncio.create_task(hurry(each, pause)) for each in dear]
                    waits = await everyone(others, Student.work, seconds / 2)
                    for task in hurrying:
                        task.cancel()
                    ratio = waits.percentile(95) / alone.percentile(95)
                    n_shown = sum(bool(each.tab.stage["sliders"]) for each in dear)
                    yield (
                        f"The same, while 15 on the dearest link {name}",
                        "p95 within 3× of that",
                        f"{ratio:.1f}×: {waits}; {n_shown} of the 15 have a first result",
                    )
