"""Streamlit's widgets, each tied to a setting of the link."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from linreg_app.link import MOST_PINS, VIEW, Setting
from linreg_app.stage import Button
from linreg_app.ui import state

T = TypeVar("T")
Number = TypeVar("Number", int, float)
Cleared = Sequence[Setting[Any]]


def _tie(setting: Setting[T], value: T, clears: Cleared) -> dict[str, Any]:
    """Arguments that make a widget show `value` and store the user's change."""
    key = f"setting-{setting.name}"
    st.session_state[key] = value

    def store() -> None:
        state.update({**dict.fromkeys(clears), setting: st.session_state[key]})

    return {"key": key, "on_change": store}


def switch(label: str, setting: Setting[bool], default: bool, clears: Cleared = ()) -> bool:
    return st.toggle(label, **_tie(setting, state.get(setting, default), clears))


def pick(
    label: str,
    setting: Setting[T],
    options: Mapping[T, str],
    default: T,
    clears: Cleared = (),
    widget: Callable[..., Any] = st.radio,
    **look: Any,
) -> T:
    """`options` gives each value's label. Only st.selectbox shows a label as plain text."""
    value = state.get(setting, default)
    value = value if value in options else default
    widget(label, list(options), format_func=options.get, **_tie(setting, value, clears), **look)
    return value


def amount(
    label: str, setting: Setting[Number], default: Number, step: Number, clears: Cleared = ()
) -> Number:
    value = state.get(setting, default)
    low, high = type(step)(setting.low), type(step)(setting.high)
    st.number_input(label, low, high, step=step, required=True, **_tie(setting, value, clears))
    return value


def span(
    label: str,
    setting: Setting[tuple[int, ...]],
    limits: tuple[int, int],
    default: tuple[int, int],
    clears: Cleared = (),
) -> tuple[int, int]:
    first, last = sorted(state.get(setting, default))
    st.slider(label, *limits, **_tie(setting, (first, last), clears))
    return first, last


def tabs(labels: Mapping[str, str]) -> tuple[str, list[Button]]:
    """The open view, and the stage's tabs. The first is the default."""
    view = state.get(VIEW, "")
    view = view if view in labels else next(iter(labels))
    return view, [Button(label, {VIEW: name}, name == view) for name, label in labels.items()]


def pins(setting: Setting[tuple[float, ...]], value: float) -> list[Button]:
    pinned = state.get(setting, ())
    can_pin = value not in pinned and len(pinned) < MOST_PINS
    buttons = [Button("Pin", {setting: (*pinned, value)} if can_pin else {})]
    return [*buttons, Button("Unpin all", {setting: None})] if pinned else buttons


def reset(label: str, setting: Setting[Any]) -> list[Button]:
    """A button that is there only while the setting is not at its default."""
    return [] if state.get(setting) is None else [Button(label, {setting: None})]
