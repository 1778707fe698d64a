"""Students upload files: one large one, a steady stream, and a whole class at once."""

import asyncio
import io
from collections.abc import Sequence
from contextlib import suppress
from time import perf_counter

import numpy as np

from benchmarks.classroom.server import Rows, watching_memory
from benchmarks.classroom.students import CLASS_SIZE, LESSONS, Student, Waits, everyone, seated
from benchmarks.classroom.tab import Message, PageError, Tab
from linreg_app.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MEGABYTE
from tests.browser.driver import serve

BUDGET_MB = 1024
BOUND = f"all served, within 300 MB and twice a budget of {BUDGET_MB:,}"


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
    """It runs 30 times as long as the others, because a session outlives its tab for a while."""
    rows = table(104_000, 10, 5 * MEGABYTE)
    waits, visits, end = Waits(), 0, perf_counter() + 30 * seconds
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
        f"For {seconds / 2:.0f} minutes, a student uploads 5 MB, fits it and leaves every 3 s",
        "memory levels off",
        f"most MB in each tenth: {peaks}; {refused} of {visits} told that there is no room; "
        f"the others' visits: {waits}",
    )


async def all_at_once(
    files: Sequence[bytes], pages: Sequence[str], gestures: Sequence[Message] = ()
) -> str:
    """The gestures are made on the last page. Nobody leaves until all are done."""

    async def visit(tab: Tab, content: bytes) -> None:
        await upload_and_use(tab, content, pages)
        for gesture in gestures:
            await tab.gesture(**{"target": tab.stage["panels"][0]["title"]} | gesture)

    with serve(env={"LINREG_UPLOAD_MEMORY_MB": str(BUDGET_MB)}) as server:
        tabs, start = [Tab(server.url) for _ in files], perf_counter()
        with watching_memory(server) as memory:
            outcomes = await asyncio.gather(
                *map(visit, tabs, files, strict=True), return_exceptions=True
            )
        took = perf_counter() - start
        await asyncio.gather(*(tab.close() for tab in tabs))
    served = outcomes.count(None)
    refused = sum(isinstance(outcome, NoRoom) for outcome in outcomes)
    errors = [each for each in outcomes if each and not isinstance(each, NoRoom)]
    return (
        f"{served} served, {refused} told that there is no room, errors: {errors[:1] or 'none'}, "
        f"in {took:.0f} s; peak {max(memory):,.0f} MB"
    )


async def together(_: float) -> Rows:
    for n_rows, n_columns in (436_000, 2), (104_000, 10):
        yield (
            f"30 students upload 5 MB in {n_columns} columns at once, and fit a line",
            BOUND,
            await all_at_once([table(n_rows, n_columns, 5 * MEGABYTE)] * 30, ["fit"]),
        )
    levels = "".join(f"g{n % 900},{n * 7919 % 100}\n" for n in range(20_700))
    yield (
        "6 students upload 157 kB with 900 categories at once, and fit a line",
        BOUND,
        await all_at_once([f"group,y\n{levels}".encode()] * 6, ["fit"]),
    )


async def tour(_: float) -> Rows:
    """One feature is the worst case, because Overfitting and the Lasso make 15 powers of it."""
    yield (
        "30 students upload 5 MB in 2 columns at once, and open four lessons",
        BOUND,
        await all_at_once([table(436_000, 2, 5 * MEGABYTE)] * 30, LESSONS[:4]),
    )


async def changes(_: float) -> Rows:
    """Each change makes another dataset."""
    chip = {"kind": "chip", "target": "chips", "action": "times", "value": 6}
    chips = [chip | {"column": column} for column in range(1, 6)]
    yield (
        "30 students upload 5 MB in 10 columns at once, and add five terms to their model",
        BOUND,
        await all_at_once([table(104_000, 10, 5 * MEGABYTE)] * 30, ["model"], chips),
    )
    moves = [{"kind": "press", "target": "Move the points"}]
    moves += [{"kind": "drag", "index": 3, "x": step / 6, "y": 0.5} for step in range(1, 6)]
    yield (
        "30 students upload 5 MB in 2 columns at once, and move a point five times",
        BOUND,
        await all_at_once([table(436_000, 2, 5 * MEGABYTE)] * 30, ["fit"], moves),
    )
