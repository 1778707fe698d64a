"""Long work that loses nothing when its slice of time ends: cached pieces, and paused solves."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from linreg_app import progress
from linreg_app.datasets.problem import Problem
from linreg_app.memory import MEGABYTE, ResultCache
from linreg_app.stage import Stage
from linreg_core import Steps

MOST_PAUSED_BYTES = 96 * MEGABYTE

# Solves that were stopped part of the way, with their sizes. They go when their dataset does.
_paused: WeakKeyDictionary[ResultCache, LRUCache[Hashable, tuple[Steps[Any], int]]]
_paused, _lock = WeakKeyDictionary(), Lock()


def in_turn[T](
    pieces: Sequence[Callable[[], T]], text: str, so_far: Callable[[list[T]], Stage] | None = None
) -> list[T]:
    """Each piece is cached and reports its own progress, which becomes a share of the whole."""
    done: list[T] = []
    try:
        for piece in pieces:
            done.append(piece())
    except progress.Unfinished as piece_so_far:
        fraction = (len(done) + piece_so_far.fraction) / len(pieces)
        show = partial(so_far, done) if so_far and done else None
        raise progress.Unfinished(fraction, text, show) from None
    return done


def resumed[T](problem: Problem, name: Hashable, start: Callable[[], Steps[T]]) -> T:
    """Run a solve to its end, from wherever it was last stopped. The caller caches the result."""
    key = problem.dataset.key, problem.key, name
    with _lock:
        shelf = _paused.setdefault(
            problem.dataset.results, LRUCache(MOST_PAUSED_BYTES, lambda entry: entry[1])
        )
        paused = shelf.pop(key, None)
    if paused is None:
        progress.report(0, "Fitting…")
    steps: Steps[T] = paused[0] if paused else start()
    try:
        while True:
            progress.report(next(steps), "Fitting…")
    except StopIteration as end:
        result: T = end.value
        return result
    except progress.Unfinished:
        # A solve holds a few square tables, each as wide as the data.
        n_bytes = min(MEGABYTE + 32 * len(problem.columns) ** 2, MOST_PAUSED_BYTES)
        with _lock:
            shelf[key] = steps, n_bytes
        raise
