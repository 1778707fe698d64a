"""A session's settings, kept in step with the address bar."""

from typing import TypeVar, overload

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from linreg_app.link import (
    DATA,
    PER_DATASET,
    PER_PAGE,
    SETTINGS,
    Changes,
    Setting,
    read_link,
    write_link,
)

T = TypeVar("T")


def settings() -> Changes:
    """Only those that the user or a link has set."""
    chosen: Changes = st.session_state["settings"]
    return chosen


@overload
def get(setting: Setting[T]) -> T | None: ...
@overload
def get(setting: Setting[T], default: T) -> T: ...
def get(setting: Setting[T], default: T | None = None) -> T | None:
    value: T | None = settings().get(setting, default)
    return value


def update(changes: Changes, held: bool = False) -> None:
    """While a control is `held`, the address waits: each write is a step of the Back button."""
    chosen = settings()
    for setting, value in changes.items():
        chosen.pop(setting, None)
        if value is not None:
            # Through its text, so that the page only ever shows what its link would.
            chosen.update(read_link({setting.name: setting.format(value)}))
    if not held:
        _write_address()


def start_afresh(source: str) -> None:
    """Make it the lessons' dataset, with no settings left from what it held before."""
    # The last lesson's stage would keep the data that this replaces.
    st.session_state.pop("stage", None)
    update({**dict.fromkeys(PER_DATASET), DATA: source})


def open_page(page: str) -> None:
    """Streamlit empties the address on a change of page, so the session carries the settings."""
    context = get_script_run_ctx()
    went_back = context is not None and context.is_history_navigation
    if "settings" not in st.session_state or went_back:
        parameters = st.query_params.to_dict()
        st.session_state["settings"] = read_link(parameters)
        bad = [name for name in parameters if name in SETTINGS and SETTINGS[name] not in settings()]
        if bad:
            st.toast(f"This link has no valid value for {', '.join(bad)}, so the default is used.")
    else:
        if page != st.session_state["page"]:
            update(dict.fromkeys(PER_PAGE), held=True)
        _write_address()
    st.session_state["page"] = page


def _write_address() -> None:
    parameters = write_link(settings())
    if parameters != st.query_params.to_dict():
        st.query_params.from_dict(parameters)
