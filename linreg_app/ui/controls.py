"""Streamlit's widgets, each tied to a setting of the link."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from linreg_app.stage import Option
from linreg_app.ui import state

MOST_RADIO_BUTTONS = 3


def tie(option: Option) -> dict[str, Any]:
    """Arguments that make a widget show the option's value, and store the user's change."""
    key = f"setting-{option.setting.name}"
    st.session_state[key] = option.value

    def store() -> None:
        # After a lost connection the browser repeats a label that the new session may not know.
        if (value := st.session_state[key]) in option.labels or not option.labels:
            state.update(option.choose(value, state.settings()))

    return {"label": option.label, "key": key, "on_change": store}


def draw(option: Option) -> None:
    value, labels = option.value, option.labels
    if labels:
        # Only a list shows its labels as plain text, and a numbered choice holds columns' names.
        is_own_words = isinstance(value, str) and len(labels) <= MOST_RADIO_BUTTONS
        widget: Any = st.radio if is_own_words else st.selectbox
        widget(options=list(labels), format_func=labels.__getitem__, **tie(option))
    elif isinstance(value, bool):
        st.toggle(**tie(option))
    elif option.limits:
        st.slider(min_value=option.limits[0], max_value=option.limits[1], **tie(option))
    else:
        low, high, step = map(type(value), (option.setting.low, option.setting.high, option.step))
        st.number_input(min_value=low, max_value=high, step=step, required=True, **tie(option))


def side_bar(title: str, options: Sequence[Option]) -> None:
    """Folded under the title, if there is one."""
    if options:
        with st.sidebar.expander(title) if title else st.sidebar:
            for option in options:
                draw(option)
