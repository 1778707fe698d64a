"""How long work tells whoever waits for it how far it has come, without knowing who that is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from linreg_app.stage import Stage

SoFar = Callable[[], Stage]
Listener = Callable[[float, str, SoFar | None], object]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(fraction: float, text: str, so_far: SoFar | None = None) -> None:
    """Call it often. `so_far` makes a stage of what is done, and reports no progress itself."""
    if listener := _listener.get():
        listener(fraction, text, so_far)


@contextmanager
def told_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
