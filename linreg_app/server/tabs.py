"""What the server keeps for each browser tab. It outlives the tab's connection and its session."""

import secrets
from dataclasses import dataclass, field
from threading import Lock
from time import monotonic
from typing import Any

from linreg_app.server import internals

MINUTES_KEPT = 60
# A tab with no upload keeps a few kilobytes of settings, which no budget counts.
MOST_ABSENT = 10_000
# For a Streamlit that cannot say who is connected.
IDLE_SECONDS = 300


@dataclass(eq=False)
class Tab:
    session: str
    # Whoever knows this can have a copy of `kept`, so it goes only to the tab's own storage.
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    kept: dict[str, Any] = field(default_factory=dict, repr=False)
    note: str = field(default="", repr=False)
    settled: bool = False
    last_seen: float = field(default_factory=monotonic)

    def is_present(self) -> bool:
        connected = internals.is_connected(self.session)
        return monotonic() - self.last_seen < IDLE_SECONDS if connected is None else connected


_tabs: dict[str, Tab] = {}
_lock = Lock()


def note_visit(tab: Tab) -> None:
    tab.last_seen = monotonic()
    with _lock:
        _tabs[tab.token] = tab


def adopt(tab: Tab, token: str) -> None:
    """Take over what that token kept. As a copy, since a duplicated tab brings the same token."""
    if earlier := _tabs.get(token):
        tab.kept = tab.kept | earlier.kept
    tab.settled = True


def everyone() -> list[Tab]:
    """Those seen longest ago come first."""
    with _lock:
        return sorted(_tabs.values(), key=lambda tab: tab.last_seen)


def forget_the_long_absent() -> None:
    absent = []
    for tab in everyone():
        if internals.is_connected(tab.session):
            tab.last_seen = monotonic()
        else:
            absent.append(tab)
    with _lock:
        for n_later, tab in enumerate(reversed(absent)):
            if n_later >= MOST_ABSENT or monotonic() - tab.last_seen > 60 * MINUTES_KEPT:
                del _tabs[tab.token]
