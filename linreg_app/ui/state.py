"""A student's work, kept in step with the address bar."""

from typing import TypeVar, overload

import streamlit as st

from linreg_app import link
from linreg_app.lessons import all_settings, read_link
from linreg_app.lessons.work import Work
from linreg_app.server import internals
from linreg_app.settings import Changes, Setting, Settings
from linreg_app.ui import tab

T = TypeVar("T")
KEPT = "settings by dataset"


def _work() -> Work:
    work: Work = st.session_state["work"]
    return work


def page() -> str:
    return _work().page


def settings() -> Settings:
    return _work().settings


@overload
def get(setting: Setting[T]) -> T | None: ...
@overload
def get(setting: Setting[T], default: T) -> T: ...
def get(setting: Setting[T], default: T | None = None) -> T | None:
    value: T | None = settings().values.get(setting, default)
    return value


def update(changes: Changes, held: bool = False) -> None:
    """While a control is `held`, the address waits: each write is a step of the Back button."""
    _keep(_work().changed(changes), in_address=not held)


def start_afresh(source: str) -> None:
    """Make it the lessons' dataset, with no settings left from what it held before."""
    # The last lesson's stage would keep the data that this replaces.
    st.session_state.pop("stage", None)
    _keep(_work().without(source).changed({link.DATA: source}))


def open_page(name: str) -> None:
    """Streamlit empties the address on a change of page, so the session carries the settings."""
    is_new = "work" not in st.session_state
    work = tab.kept().get(KEPT, Work(name))
    if is_new or internals.is_history_navigation():
        _keep(work.at_link(name, _read_address()), in_address=False)
        return
    if work is not _work():
        # The tab has just handed over what it had before it was reloaded.
        work = work.at_link(page(), settings())
    _keep(work if name == work.page else work.on_page(name))


def _read_address() -> Settings:
    parameters = st.query_params.to_dict()
    linked, known = read_link(parameters), all_settings()
    if bad := [name for name in parameters if name in known and known[name] not in linked.values]:
        st.toast(f"This link has no valid value for {', '.join(bad)}, so the default is used.")
    return linked


def _keep(work: Work, in_address: bool = True) -> None:
    st.session_state["work"] = tab.kept()[KEPT] = work
    parameters = link.write_link(work.settings)
    if in_address and parameters != st.query_params.to_dict():
        st.query_params.from_dict(parameters)
