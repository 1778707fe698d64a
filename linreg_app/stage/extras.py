"""A part of the stage that a lesson brings with it, drawn by a script of its own."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Literal

from linreg_app.settings import Changes, Settings

type Gesture = dict[str, Any]


class Extra(ABC):
    """browser/NAME.js exports by default `(outbox) => ({ root, update(message) })`.

    It posts gestures with `target: NAME`, of kinds that the stage does not use itself.
    """

    name: ClassVar[str]
    # Above everything, beside the page's question, among the controls, or above the panels.
    place: ClassVar[Literal["top", "lead", "controls", "view"]] = "controls"

    @abstractmethod
    def message(self) -> dict[str, Any]: ...

    def respond(self, settings: Settings, gesture: Gesture) -> Changes:
        """Raises ValueError, with the cause, to refuse the gesture."""
        return {}
