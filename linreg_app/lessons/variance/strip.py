"""The rows as a strip, cut into stretches by what each is used for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from linreg_app.settings import Changes, Settings
from linreg_app.stage.extras import Extra, Gesture

# More rows than this are too narrow to tell apart.
MOST_CELLS = 120


@dataclass(frozen=True)
class Stretch:
    label: str
    n_rows: int
    colour: str


@dataclass(frozen=True)
class Strip(Extra):
    name = "strip"
    place = "view"

    stretches: Sequence[Stretch]

    def message(self) -> dict[str, Any]:
        return {
            "has_cells": sum(stretch.n_rows for stretch in self.stretches) <= MOST_CELLS,
            "stretches": [
                {
                    "text": f"{each.label} {each.n_rows:,}",
                    "rows": each.n_rows,
                    "colour": each.colour,
                }
                for each in self.stretches
                if each.n_rows
            ],
        }

    def respond(self, settings: Settings, gesture: Gesture) -> Changes:
        return {}
