"""A student's work, kept in step with the address bar."""

from typing import overload

import streamlit as st

from linreg_app import link
from linreg_app.lessons import all_settings, read_link
from linreg_app.lessons.work import Work
from linreg_app.server import internals
from linreg_app.server.desk import KEPT, Desk
from linreg_app.settings import Changes, Setting, Settings
from linreg_app.ui import tab


def desk() -> Desk:
    found: Desk = st.session_state["desk"]
    return found


def page() -> str:
    return desk().work.page


def settings() -> Settings:
    return desk().work.settings


@overload
def get[T](setting: Setting[T]) -> T | None: ...
@overload
def get[T](setting: Setting[T], default: T) -> T: ...
def get[T](setting: Setting[T], default: T | None = None) -> T | None:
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
    # Streamlit may stop a run at any call to it, so all is read before anything is changed.
    found, kept, parameters = st.session_state.get("desk"), tab.kept(), st.query_params.to_dict()
    follows_address = found is None or internals.is_history_navigation()
    own = found or Desk(Work(name))
    with own.lock:
        # Until the page has been drawn, the socket could answer from the data that it had before.
        own.kept, own.make = kept, None
        work = kept.get(KEPT, own.work)
        if follows_address:
            work = work.at_link(name, read_link(parameters))
        elif work is not own.work:
            # The tab has just handed over what it had before it was reloaded.
            work = work.at_link(own.work.page, own.work.settings)
        own.keep(work if name == work.page else work.on_page(name))
    st.session_state["desk"] = own
    if follows_address:
        _report_bad_values(parameters)
    else:
        write_address()


def _report_bad_values(parameters: dict[str, str]) -> None:
    linked, known = read_link(parameters), all_settings()
    if bad := [name for name in parameters if name in known and known[name] not in linked.values]:
        st.toast(f"This link has no valid value for {', '.join(bad)}, so the default is used.")


def write_address() -> None:
    parameters = link.write_link(settings())
    if parameters != st.query_params.to_dict():
        st.query_params.from_dict(parameters)
