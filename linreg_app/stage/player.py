"""Playback: frames that the browser steps through by itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from linreg_app.settings import Changes, Setting
from linreg_app.stage.extras import Gesture


@dataclass(frozen=True)
class Player:
    """The frames of a descent, each after a number of `steps`, which are called `step_name`.

    `units` follows every readout. `arithmetic` explains the update that follows `paused_at`.
    """

    setting: Setting[int]
    steps: Sequence[int]
    step_name: str
    readouts: Sequence[str]
    units: str
    paused_at: int | None
    arithmetic: Sequence[str]

    def message(self, dragging: bool) -> dict[str, Any]:
        # Nobody can press play in the middle of a drag, so only the last frame goes with one.
        frames = slice(-1 if dragging else 0, None)
        sent = {"setting": None, "steps": self.steps[frames], "readouts": self.readouts[frames]}
        return vars(self) | sent

    def respond(self, gesture: Gesture) -> Changes:
        return {self.setting: gesture["step"]}
