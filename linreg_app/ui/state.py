"""A student's work, kept in step with the address bar."""

from typing import TypeVar, overload

import streamlit as st

from linreg_app import link
from linreg_app.lessons import all_settings, read_link
from linreg_app.lessons.work import Work
from linreg_app.server import internals
from linreg_app.server.desk import KEPT, Desk
from linreg_app.settings import Changes, Setting, Settings
from linreg_app.ui import tab

T = TypeVar("T")


def desk() -> Desk:
    found: Desk = st.session_state["desk"]
    return found


def page() -> str:
    return desk().work.page


def settings() -> Settings:
    return desk().work.settings


@overload
def get(setting: Setting[T]) -> T | None: ...
@overload
def get(setting: Setting[T], default: T) -> T: ...
def get(setting: Setting[T], default: T | None = None) -> T | None:
    value: T | None = settings().values.get(setting, default)
    return value


def update(changes: Changes) -> None:
    desk().change(changes)
    write_address()


def start_afresh(source: str) -> None:
    """Make it the lessons' dataset, with no settings left from what it held before."""
    # The last lesson's stage would keep the data that this replaces.
    desk().clear()
    desk().keep(desk().work.without(source))
    update({link.DATA: source})


def open_page(name: str) -> None:
    """Streamlit empties the address on a change of page, so the session carries the settings."""
    is_new = "desk" not in st.session_state
    if is_new:
        st.session_state["desk"] = Desk(Work(name))
    own = desk()
    with own.lock:
        # Until the page has been drawn, the socket could answer from the data that it had before.
        own.kept, own.make = tab.kept(), None
        work = own.kept.get(KEPT, own.work)
        if is_new or internals.is_history_navigation():
            own.keep(work.at_link(name, _read_address()))
            return
        if work is not own.work:
            # The tab has just handed over what it had before it was reloaded.
            work = work.at_link(page(), settings())
        own.keep(work if name == work.page else work.on_page(name))
    write_address()


def _read_address() -> Settings:
    parameters = st.query_params.to_dict()
    linked, known = read_link(parameters), all_settings()
    if bad := [name for name in parameters if name in known and known[name] not in linked.values]:
        st.toast(f"This link has no valid value for {', '.join(bad)}, so the default is used.")
    return linked


def write_address() -> None:
    parameters = link.write_link(settings())
    if parameters != st.query_params.to_dict():
        st.query_params.from_dict(parameters)
