"""A bound on the memory that the uploads of all sessions hold together."""

import os
from threading import RLock
from weakref import WeakKeyDictionary

from linreg_app.memory import MEGABYTE
from linreg_app.tables import TableError


class Budget:
    """Holds only sizes, and each owner weakly: a claim ends when its session lets the owner go."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._claims: WeakKeyDictionary[object, int] = WeakKeyDictionary()
        self._lock = RLock()

    def check(self, n_bytes: int, replacing: object = None) -> None:
        """Raises TableError if there is no room, even without the claim that would be replaced."""
        if n_bytes > self._most_bytes:
            raise TableError(
                f"This data needs about {n_bytes // MEGABYTE + 1:,} MB, and this server keeps "
                f"{self._most_bytes // MEGABYTE:,} MB for uploads. Use fewer rows or columns."
            )
        with self._lock:
            held = sum(size for owner, size in self._claims.items() if owner is not replacing)
        if held + n_bytes > self._most_bytes:
            raise TableError(
                "The server has no room for this data just now, because of other uploads. "
                "Try again in a few minutes, or use a smaller file."
            )

    def claim(self, owner: object, n_bytes: int, replacing: object = None) -> None:
        with self._lock:
            self.check(n_bytes, replacing)
            if replacing in self._claims:
                del self._claims[replacing]
            self._claims[owner] = n_bytes


BUDGET = Budget(int(os.environ.get("LINREG_UPLOAD_MEMORY_MB", "1024")) * MEGABYTE)
