"""What each gesture that the browser reports means."""

import numpy as np

from linreg_app.settings import Changes, Settings
from linreg_app.stage.chart import Chart
from linreg_app.stage.extras import Gesture
from linreg_app.stage.parts import Stage


def respond(stage: Stage, settings: Settings, gesture: Gesture) -> Changes:
    """The settings that a gesture changes. Raises ValueError, with the cause, to refuse it."""
    kind, target = gesture["kind"], gesture.get("target")
    sliders = {slider.label: slider for slider in stage.sliders}
    buttons = {button.label: button for button in (*stage.buttons, *stage.tabs)}
    lists = {option.label: option for option in stage.lists}
    extras = {extra.name: extra for extra in stage.extras}
    charts = {panel.title: panel for panel in stage.panels if isinstance(panel, Chart)}
    if kind == "slide" and target in sliders:
        return sliders[target].slide(int(gesture["position"]))
    if kind == "type" and target in sliders:
        return sliders[target].type(str(gesture["text"]))
    if kind == "press" and target in buttons:
        changes = buttons[target].changes
        return changes() if callable(changes) else changes
    if kind == "pick" and target in lists:
        values = dict(enumerate(lists[target].labels))
        at = gesture["position"]
        return lists[target].choose(values[at], settings) if at in values else {}
    if kind == "step" and stage.player:
        return stage.player.respond(gesture)
    if target in extras:
        return extras[target].respond(settings, gesture)
    if target in charts:
        return _touch(charts[target], gesture)
    return {}


def _touch(chart: Chart, gesture: Gesture) -> Changes:
    handles, kind = chart.handles, gesture["kind"]
    if handles is None:
        return {}
    if kind == "tap":
        x, y = chart.x.value(gesture["x"]), chart.y.value(gesture["y"])
        return handles.tap(x, y) if handles.tap else {}
    index = int(gesture["index"])
    if not 0 <= index < np.size(handles.x):
        return {}
    if kind == "drag":
        return handles.drag(index, chart.x.value(gesture["x"]), chart.y.value(gesture["y"]))
    action = handles.select if kind == "select" else handles.remove
    return action(index) if action else {}
