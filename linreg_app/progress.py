"""How long work tells whoever waits for it how far it has come, without knowing who that is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float, str], object]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(fraction: float, text: str) -> None:
    if listener := _listener.get():
        listener(fraction, text)


@contextmanager
def told_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
