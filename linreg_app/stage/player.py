"""Playback: frames that the browser steps through by itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from linreg_app.settings import Changes, Setting
from linreg_app.stage.extras import Gesture


@dataclass(frozen=True)
class Player:
    """The frames of a descent. `arithmetic` explains the step from the epoch that is paused at."""

    setting: Setting[int]
    epochs: Sequence[int]
    readouts: Sequence[str]
    paused_at: int | None
    arithmetic: Sequence[str]

    def message(self, dragging: bool) -> dict[str, Any]:
        # Nobody can press play in the middle of a drag, so the frames wait until it ends.
        return {
            "epochs": () if dragging else self.epochs,
            "readouts": () if dragging else self.readouts,
            "paused_at": self.paused_at,
            "arithmetic": self.arithmetic,
        }

    def respond(self, gesture: Gesture) -> Changes:
        return {self.setting: gesture["epoch"]}
