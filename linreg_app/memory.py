"""Bounds on memory: a cache of results, and a budget for all that students' files take."""

import os
import sys
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from threading import Condition, Lock, RLock, get_ident
from time import monotonic
from typing import Any, cast
from weakref import WeakKeyDictionary, WeakMethod, WeakSet, WeakValueDictionary

import numpy as np
import psutil
from cachetools import LRUCache

MEGABYTE = 2**20
# What the process holds before any upload: its libraries, a class's sessions and shared results.
BASE_BYTES = 300 * MEGABYTE
# Work that needs less than this never waits for its turn.
LIGHT_WORK_BYTES = 32 * MEGABYTE


def size_of(value: object) -> int:
    """The bytes that a result keeps alive."""
    if isinstance(value, np.ndarray):
        return value.nbytes + 128
    if isinstance(value, str | int | float | None):
        return sys.getsizeof(value)
    parts: Iterable[object]
    if isinstance(value, tuple | list):
        parts = value
    elif isinstance(value, dict):
        parts = value.values()
    else:
        parts = [getattr(value, name) for name in getattr(value, "__dataclass_fields__", ())]
    n_bytes = sys.getsizeof(value)
    for part in parts:
        # A dataset keeps its results alive, not the other way round.
        if not hasattr(type(part), "results"):
            n_bytes += size_of(part)
    return n_bytes


def container_limits(root: Path = Path("/")) -> Iterator[int]:
    """The memory limits of this process's control groups and of those above them, on Linux."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers in ("", "memory"):  # Version 2 names none.
                name = "memory.limit_in_bytes" if controllers else "memory.max"
                for folder in (own := Path(group.lstrip("/")), *own.parents):
                    with suppress(OSError, ValueError):  # No limit is written "max".
                        yield int(
                            (root / "sys/fs/cgroup" / controllers / folder / name).read_text()
                        )


def default_budget(root: Path = Path("/")) -> int:
    """Half of what is free for uploads. Reading and fitting them takes the other half."""
    memory = min(psutil.virtual_memory().total, *container_limits(root), sys.maxsize)
    return max((memory - BASE_BYTES) // 2, 64 * MEGABYTE)


class Budget:
    """Claims come first, and cached results have the room that they leave.

    It holds each owner weakly, so a claim ends only when its memory is really free.
    """

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self._claims: WeakKeyDictionary[object, int] = WeakKeyDictionary()
        self._caches: WeakSet[ResultCache] = WeakSet()
        self._lock = RLock()
        self._jobs: dict[int, int] = {}  # By thread.
        self._begun: set[int] = set()
        self._job_ended = Condition()
        self._queue = Lock()

    def claimed(self, without: Collection[object] = ()) -> int:
        with self._lock:
            return sum(size for owner, size in self._claims.items() if owner not in without)

    def try_claim(self, owner: object, n_bytes: int, replacing: Collection[object] = ()) -> bool:
        """Drops cached results to make room. What the claim replaces is not in its way."""
        with self._lock:
            self._drop_results(self.most_bytes - self.claimed(replacing) - n_bytes)
            # Results refer back to their dataset, so dropping them may have ended claims.
            fits = self.claimed(replacing) + n_bytes <= self.most_bytes
            if fits:
                self._claims[owner] = n_bytes
            return fits

    def note_growth(self, cache: ResultCache) -> None:
        """The cache in use stays, or a full server would redo everything for each gesture."""
        with self._lock:
            self._caches.add(cache)
            self._drop_results(self.most_bytes - self.claimed(), but=cache)

    def _drop_results(self, room: int, but: ResultCache | None = None) -> None:
        caches = sorted(self._caches, key=lambda cache: cache.last_used)
        excess = sum(cache.n_bytes for cache in caches) - room
        for cache in caches:
            if excess > 0 and cache is not but:
                excess -= cache.n_bytes
                cache.clear()

    @contextmanager
    def turn(self, n_bytes: int) -> Iterator[None]:
        """For work that needs this much for a moment. It waits, in order, for room and a core."""
        thread = get_ident()
        if n_bytes < LIGHT_WORK_BYTES or thread in self._jobs:
            yield
            return

        def has_room() -> bool:
            fits = sum(self._jobs.values()) + n_bytes <= self.most_bytes // 2
            return not self._jobs or (fits and len(self._jobs) < max(2, os.cpu_count() or 1))

        with self._queue, self._job_ended:
            self._job_ended.wait_for(has_room)
            self._jobs[thread] = n_bytes
        with self.one_job():
            yield

    @contextmanager
    def one_job(self) -> Iterator[None]:
        """A turn that is taken in here lasts to the end.

        Whoever queued again between two steps would hold the first one's arrays while waiting.
        """
        thread = get_ident()
        if thread in self._begun:
            yield
            return
        self._begun.add(thread)
        try:
            yield
        finally:
            self._begun.remove(thread)
            with self._job_ended:
                if self._jobs.pop(thread, None):
                    self._job_ended.notify()


BUDGET = Budget(int(os.environ.get("LINREG_UPLOAD_MEMORY_MB", 0)) * MEGABYTE or default_budget())


class ResultCache:
    """Forgets the least recently used results first. It is safe to share between threads."""

    # A key and its bookkeeping, so that a flood of tiny results is bounded too.
    ENTRY_BYTES = 1024

    def __init__(self, most_bytes: int, budget: Budget | None = BUDGET) -> None:
        """`most_bytes` is also the estimate of what computing one result may take."""
        self._results: LRUCache[Hashable, Any] = LRUCache(
            most_bytes, getsizeof=lambda value: size_of(value) + self.ENTRY_BYTES
        )
        self._budget = budget
        self._lock = Lock()
        self._computing: WeakValueDictionary[Hashable, Lock] = WeakValueDictionary()
        # An open page may still hold what was forgotten, and computing it again would double it.
        self._in_use: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._holders: set[WeakMethod[Callable[[], None]]] = set()
        self.last_used = monotonic()

    @property
    def n_bytes(self) -> int:
        return int(self._results.currsize)

    def when_cleared(self, let_go: Callable[[], None]) -> None:
        """For a method of something that holds results, which would otherwise stay in memory."""
        with self._lock:
            self._holders.add(WeakMethod(let_go))

    def clear(self) -> None:
        with self._lock:
            self._results.clear()
            holders = [holder() for holder in self._holders]
        for let_go in filter(None, holders):
            let_go()

    def get[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """When a whole class asks at once, one student computes and the others wait for it."""
        self.last_used = monotonic()
        with self._lock:
            if key in self._results:
                return cast(T, self._results[key])
            if (held := self._in_use.get(key)) is not None:
                return cast(T, held)
            computing = self._computing.setdefault(key, Lock())
        budget = self._budget
        # The turn comes first, so that nobody who has one waits for somebody who has none.
        with budget.turn(int(self._results.maxsize)) if budget else nullcontext(), computing:
            with self._lock:
                if key in self._results:
                    return cast(T, self._results[key])
            value = compute()
            with self._lock:
                with suppress(ValueError):  # It is too large to keep.
                    self._results[key] = value
                with suppress(TypeError):  # A number or a tuple has no weak reference.
                    self._in_use[key] = value
        if budget:
            budget.note_growth(self)
        return value


SHARED = ResultCache(96 * MEGABYTE, budget=None)
