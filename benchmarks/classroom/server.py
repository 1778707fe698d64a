"""What a scenario costs the server."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from threading import Event, Thread

import psutil

from linreg_app.memory import MEGABYTE
from tests.browser.driver import Server

# A scenario starts a fresh server, and yields what was done, its target and what was measured.
type Rows = AsyncIterator[tuple[str, str, str]]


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
