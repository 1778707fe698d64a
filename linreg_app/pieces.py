"""Long work as pieces that are each cached, so that it can be dropped and taken up again."""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from linreg_app import progress
from linreg_app.stage import Stage

T = TypeVar("T")


def in_turn(
    pieces: Sequence[Callable[[], T]], text: str, so_far: Callable[[list[T]], Stage] | None = None
) -> list[T]:
    """Each piece reports its own progress, which is passed on as a share of the whole.

    A piece that is already cached reports nothing, and so nobody hears of work that took no time.
    """
    outside, has_reported = copy_context(), False
    done: list[T] = []

    def pass_on(fraction: float, *_: object) -> None:
        nonlocal has_reported
        has_reported = True
        show = partial(so_far, done.copy()) if so_far and done else None
        outside.run(progress.report, (len(done) + fraction) / len(pieces), text, show)

    with progress.told_to(pass_on):
        for piece in pieces:
            done.append(piece())
    if has_reported:
        progress.report(1, text)
    return done
