"""One function for each target. Each starts a fresh server and yields (what, target, measured)."""

import asyncio
import io
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import product
from threading import Event, Thread
from time import perf_counter

import numpy as np
import psutil

from benchmarks.classroom.students import LESSONS, Student, Waits, everyone, seated
from benchmarks.classroom.tab import PageError, Tab
from linreg_app.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MEGABYTE
from tests.browser import driver
from tests.browser.driver import ROOT, Server, serve

Rows = AsyncIterator[tuple[str, str, str]]
CLASS_SIZE = 200
CLASS_SIZES = (
    4,
    6,
    8,
    10,
    12,
    15,
    20,
    25,
    30,
    40,
    60,
    100,
    150,
    200,
    300,
    400,
    500,
    600,
    800,
    1000,
)


@contextmanager
def watching_memory(server: Server) -> Iterator[list[float]]:
    """The server's resident megabytes, ten times a second."""
    process, samples, done = psutil.Process(server.process.pid), [], Event()

    def watch() -> None:
        while not done.wait(0.1):
            samples.append(process.memory_info().rss / MEGABYTE)

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def processor_seconds(server: Server) -> float:
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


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
            student = driver.Student(browser, server.url)
            responses = []
            student.page.on("response", responses.append)
            student.open(Student(server.url, page, 0).link).page.context.close()
            paths += [each.url.removeprefix(server.url) for each in responses if each.status == 200]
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


async def most_held(server: Server, pages: Sequence[str], least: int, seconds: float) -> int:
    """The last of CLASS_SIZES with p95 under 0.5 s, before two in a row miss it."""
    held = misses = 0
    for size in (size for size in CLASS_SIZES if size >= least):
        async with seated(server.url, pages, size) as students:
            waits = await everyone(students, Student.work, seconds)
        if waits.percentile(95) < 0.5 and not waits.errors:
            held, misses = size, 0
        elif (misses := misses + 1) == 2:
            break
    return held


async def capacity(seconds: float) -> Rows:
    with serve(script=ROOT / "benchmarks" / "baselines" / "tutorial.py") as server:
        tutorial = await most_held(server, ["tutorial"], 4, seconds / 2)
    yield "Students held at p95 under 0.5 s: the tutorial-style page", "", str(tutorial)
    for name, pages in {
        "Gradient descent, the same lesson": ["descent"],
        "all lessons": LESSONS,
    }.items():
        with serve() as server:
            held = await most_held(server, pages, 100, seconds / 2)
        ratio = f", {held / tutorial:.0f}×" if tutorial else ""
        yield f"Students held: {name}", "10× the tutorial-style page", f"{held}{ratio}"


async def drag(seconds: float) -> Rows:
    for name, pages in {
        "spread over four lessons": LESSONS[:4],
        "all on Lasso alpha": ["lasso"],
    }.items():
        with serve() as server:
            async with seated(server.url, pages, 30) as students:
                waits = await everyone(students, Student.drag, seconds / 2)
        yield f"30 students drag a slider: {name}", "p95 under 0.4 s", str(waits)


def table(n_rows: int, n_columns: int, most_bytes: int, seed: int = 0) -> bytes:
    """A CSV file with as many digits in each cell as the size allows. y is the last column."""
    digits = most_bytes // (n_rows + 2) // n_columns - 1
    random = np.random.default_rng(seed)
    X = random.random((n_rows, n_columns - 1))
    y = X @ random.random(n_columns - 1) + random.normal(0, 0.3, n_rows)
    cells = np.column_stack([X, (y - y.min()) / np.ptp(y)]) * (0.9 * 10**digits - 1)
    header = ",".join([*(f"x{column}" for column in range(1, n_columns)), "y"])
    file = io.BytesIO()
    np.savetxt(file, cells + 10 ** (digits - 1), "%d", ",", header=header, comments="")
    return file.getvalue()


class NoRoom(Exception):
    """The server said that other uploads fill its memory."""


async def upload_and_use(tab: Tab, content: bytes, pages: Sequence[str]) -> dict[str, float]:
    """Upload a file and open these lessons on it. Returns the seconds that each step took."""
    await tab.open("data")
    start = perf_counter()
    await tab.upload("measurements.csv", content)
    steps, alerts = {"upload": perf_counter() - start}, tab.alerts
    if any("no room" in alert for alert in alerts):
        raise NoRoom
    for page in pages:
        start = perf_counter()
        await tab.go_to("" if page == "fit" else page)
        steps[page] = perf_counter() - start
        if "measurements" not in tab.stage.get("caption", ""):
            raise PageError(f"{page} does not show the upload: {alerts + tab.alerts}")
    return steps


async def fit_upload(url: str, content: bytes, pages: Sequence[str]) -> dict[str, float]:
    """The same, in a tab that then closes."""
    tab = Tab(url)
    try:
        return await upload_and_use(tab, content, pages)
    finally:
        await tab.close()


async def upload(_: float) -> Rows:
    for n_rows, n_columns in (MAX_ROWS, 10), (17_000, MAX_COLUMNS):
        content = table(n_rows, n_columns, MAX_BYTES)
        with serve() as server, watching_memory(server) as memory:
            async with seated(server.url, LESSONS, CLASS_SIZE) as students:
                fitting = asyncio.create_task(fit_upload(server.url, content, LESSONS[:4]))
                waits = await everyone(students, Student.work, 600, unless=fitting.done)
                steps = ", ".join(f"{step} {took:.1f} s" for step, took in (await fitting).items())
        yield (
            f"One student fits {n_rows:,} × {n_columns:,} ({len(content) / MEGABYTE:.0f} MB) "
            f"beside {CLASS_SIZE} others",
            "the others' p95 under 1 s",
            f"{waits}, {max(memory):,.0f} MB; {steps}",
        )


async def memory(seconds: float) -> Rows:
    """It runs ten times as long as the others, because a session outlives its tab for a while."""
    rows = table(104_000, 10, 5 * MEGABYTE)
    waits, visits, end = Waits(), 0, perf_counter() + 10 * seconds
    with serve() as server, watching_memory(server) as samples:
        while (start := perf_counter()) < end:
            # A row of its own, so that no cache can know the file.
            content = rows + b"1,2,3,4,5,6,7,8,9,%d\n" % (visits := visits + 1)
            with suppress(NoRoom), waits.timing(start):
                await fit_upload(server.url, content, ["fit"])
            await asyncio.sleep(start + 3 - perf_counter())
    refused = visits - len(waits.seconds) - len(waits.errors)
    peaks = ", ".join(f"{part.max():.0f}" for part in np.array_split(samples, 10))
    yield (
        f"For {seconds / 6:.0f} minutes, a student uploads 5 MB, fits it and leaves every 3 s",
        "memory levels off",
        f"most MB in each tenth: {peaks}; {refused} of {visits} told that there is no room; "
        f"the others' visits: {waits}",
    )


async def all_at_once(server: Server, files: Sequence[bytes], pages: Sequence[str]) -> str:
    """Nobody leaves until all are done."""
    tabs, start = [Tab(server.url) for _ in files], perf_counter()
    with watching_memory(server) as memory:
        visits = map(partial(upload_and_use, pages=pages), tabs, files)
        outcomes = await asyncio.gather(*visits, return_exceptions=True)
    took = perf_counter() - start
    await asyncio.gather(*(tab.close() for tab in tabs))
    served = sum(isinstance(outcome, dict) for outcome in outcomes)
    refused = sum(isinstance(outcome, NoRoom) for outcome in outcomes)
    return (
        f"{served} served, {refused} told that there is no room, {len(files) - served - refused} "
        f"errors, in {took:.0f} s; peak {max(memory):,.0f} MB"
    )


async def together(_: float) -> Rows:
    """Each case runs with the default budget, and with that of a host that has about 2.3 GB."""
    levels = "".join(f"g{n % 900},{n * 7919 % 100}\n" for n in range(20_700))
    narrow, wide = table(436_000, 2, 5 * MEGABYTE), table(104_000, 10, 5 * MEGABYTE)
    grouped = f"group,y\n{levels}".encode()
    cases = {
        "30 students upload 5 MB in 2 columns and fit a line": ([narrow] * 30, ["fit"]),
        "30 students upload 5 MB in 10 columns and fit a line": ([wide] * 30, ["fit"]),
        "30 students upload 5 MB in 2 columns and open four lessons": ([narrow] * 30, LESSONS[:4]),
        "6 students upload 157 kB with 900 categories": ([grouped] * 6, []),
        "6 students upload the same and fit a line": ([grouped] * 6, ["fit"]),
    }
    budgets = {"the default budget": "0", "1,024 MB": "1024"}
    for (case, visit), (name, megabytes) in product(cases.items(), budgets.items()):
        with serve(env={"LINREG_UPLOAD_MEMORY_MB": megabytes}) as server:
            measured = await all_at_once(server, *visit)
        yield f"{case}, all at once, with {name}", "all served", measured


SCENARIOS: dict[str, Callable[[float], Rows]] = {
    scenario.__name__: scenario
    for scenario in (lesson, join, capacity, drag, upload, memory, together)
}
