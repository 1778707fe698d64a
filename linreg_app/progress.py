"""Long work is done in slices, so that it can show what it has, take turns and be dropped.

Work that calls `report` is stopped there when its slice is over, and started again from the top.
It must therefore cache each piece that it finishes.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import thread_time

from linreg_app.stage import Stage

_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


@dataclass(eq=False)
class Unfinished(Exception):
    fraction: float
    text: str
    so_far: Callable[[], Stage] | None


def report(fraction: float, text: str, so_far: Callable[[], Stage] | None = None) -> None:
    """Call it often. `so_far` makes a stage of what is done."""
    if fraction < 1 and thread_time() > _deadline.get():
        raise Unfinished(fraction, text, so_far)


@contextmanager
def time_slice(seconds: float) -> Iterator[None]:
    """Of processor time, so that a busy server does not cut short work into slices."""
    token = _deadline.set(thread_time() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)
