"""Lines of text over the charts that follow the hand, such as a line's equation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from linreg_app.stage.extras import Extra


@dataclass(frozen=True)
class Readout(Extra):
    """Each line is a name and what it says."""

    lines: Sequence[tuple[str, str]]
    name = "readout"
    place = "view"

    def message(self) -> dict[str, Any]:
        return {"lines": self.lines}
