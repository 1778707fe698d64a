"""A stage as the JSON that browser/stage.js draws."""

import json
from typing import Any

from linreg_app.stage import marks
from linreg_app.stage.chart import Chart
from linreg_app.stage.controls import Button
from linreg_app.stage.parts import Grid, Stage


def encode(stage: Stage, *, dragging: bool, **header: Any) -> bytes:
    """`header` is what server/desk.py adds, such as the number of the gesture that is answered."""
    message = {
        **header,
        "dragging": dragging,
        "parts": marks.PARTS,
        "question": stage.question,
        "asks": stage.asks,
        "main_panel": stage.main_panel,
        "main_share": stage.main_share,
        "notes": " ".join(stage.notes),
        "is_hidden": stage.is_hidden,
        "caption": stage.caption,
        "verdict": vars(stage.verdict),
        "sliders": [
            {
                "label": slider.label,
                "last": len(slider.stops) - 1,
                "position": slider.position,
                "text": slider.setting.format(slider.value),
            }
            for slider in stage.sliders
        ],
        "buttons": list(map(_button, stage.buttons)),
        "lists": [
            {
                "label": option.label,
                "labels": list(option.labels.values()),
                "position": list(option.labels).index(option.value),
            }
            for option in stage.lists
        ],
        "extras": [
            {"name": extra.name, "place": extra.place, "message": extra.message()}
            for extra in stage.extras
        ],
        "tabs": list(map(_button, stage.tabs)),
        "panels": [
            vars(panel) if isinstance(panel, Grid) else _chart(panel, dragging)
            for panel in stage.panels
        ],
        "player": stage.player and stage.player.message(dragging),
    }
    return json.dumps(message, ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode()


def _button(button: Button) -> dict[str, Any]:
    return {"label": button.label, "pressed": button.pressed, "disabled": not button.changes}


def _chart(chart: Chart, dragging: bool) -> dict[str, Any]:
    handles = chart.handles
    return {
        "title": chart.title,
        "hint": chart.hint,
        "summary": chart.summary,
        "figure": chart.figure(),
        "marks": [
            marks.encode(mark, chart.x, chart.y)
            for mark in chart.marks
            if not (dragging and mark.plays)
        ],
        "handles": handles
        and {
            "x": marks.places(chart.x, handles.x),
            "y": marks.places(chart.y, handles.y),
            "ringed": list(handles.ringed.items()),
            "taps": handles.tap is not None,
        },
    }
