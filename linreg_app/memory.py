"""A cache that is bounded in bytes, and safe to share between threads."""

import sys
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

T = TypeVar("T")
MEGABYTE = 2**20


def size_of(value: object) -> int:
    """The bytes that a result keeps alive."""
    if isinstance(value, np.ndarray):
        return value.nbytes + 128
    parts: list[object] = []
    if is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, dict):
        parts = list(value.values())
    elif isinstance(value, tuple | list):
        parts = list(value)
    return sys.getsizeof(value) + sum(map(size_of, parts))


class ResultCache:
    """Forgets the least recently used results first."""

    # A key and its bookkeeping, so that a flood of tiny results is bounded too.
    ENTRY_BYTES = 1024

    def __init__(self, most_bytes: int) -> None:
        self._results: LRUCache[Hashable, Any] = LRUCache(
            most_bytes, getsizeof=lambda value: size_of(value) + self.ENTRY_BYTES
        )
        self._lock = Lock()
        self._computing: WeakValueDictionary[Hashable, Lock] = WeakValueDictionary()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """When a whole class asks at once, one student computes and the others wait for it."""
        with self._lock:
            turn = self._computing.setdefault(key, Lock())
        with turn:
            with self._lock:
                if key in self._results:
                    return cast(T, self._results[key])
            value = compute()
            with self._lock:
                if self._results.getsizeof(value) <= self._results.maxsize:
                    self._results[key] = value
            return value


SHARED = ResultCache(96 * MEGABYTE)
