"""A strip above a view's charts: a line of text, readouts, boxes to type in, and buttons."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from linreg_app.settings import Changes, Settings
from linreg_app.stage.controls import Button
from linreg_app.stage.extras import Extra, Gesture


@dataclass(frozen=True)
class Box:
    """With `options` it is a list. `enter` raises ValueError, with the cause, for bad text."""

    label: str
    text: str
    enter: Callable[[str], Changes]
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Form(Extra):
    name = "form"
    place = "view"

    text: str = ""
    warning: str = ""
    readouts: Mapping[str, str] = field(default_factory=dict)
    boxes: Sequence[Box] = ()
    buttons: Sequence[Button] = ()

    def message(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "warning": self.warning,
            "readouts": list(self.readouts.items()),
            "boxes": [[box.label, box.text, box.options] for box in self.boxes],
            "buttons": [button.label for button in self.buttons],
        }

    def respond(self, settings: Settings, gesture: Gesture) -> Changes:
        if gesture["kind"] == "enter":
            box = dict(enumerate(self.boxes)).get(gesture["position"])
            return box.enter(str(gesture["text"])) if box else {}
        # By label, so that a late second click does not land on the button that took its place.
        changes = next((each.changes for each in self.buttons if each.label == gesture["text"]), {})
        return changes() if callable(changes) else changes
