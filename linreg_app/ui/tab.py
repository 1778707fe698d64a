"""What a browser tab keeps when it is reloaded, or loses its connection for a while.

Either starts a new Streamlit session. The tab holds the last session's token in its
sessionStorage, never in its address, and browser/inline/tab.js hands it over.
"""

from typing import Any

import streamlit as st

from linreg_app.paths import browser_file
from linreg_app.server import internals, tabs

UNSEEN = """
[class*="st-key-browser-tab"] {
  display: none;
}
"""


def _this_tab() -> tabs.Tab:
    if "browser tab" not in st.session_state:
        # With no address there is no browser, and nobody to wait for.
        st.session_state["browser tab"] = tabs.Tab(
            internals.session_id(), settled=not st.context.url
        )
    tab: tabs.Tab = st.session_state["browser tab"]
    return tab


def kept() -> dict[str, Any]:
    """Replace its values, and never change one: a duplicate of the tab may share them."""
    return _this_tab().kept


def is_settled() -> bool:
    """Whether `kept` has all that an earlier session left. A new tab says so only when asked."""
    return _this_tab().settled


def watch() -> None:
    """Call it in each run, before anything reads `kept`."""
    tabs.note_visit(_this_tab())
    _listen("browser-tab", must_answer=False)


def wait_until_settled() -> None:
    """Stops the run until the browser has said whether it had an earlier session."""
    if not is_settled():
        _listen("browser-tab-asked", must_answer=True)
        st.stop()


def note() -> str:
    """What was last left with the browser. Unlike `kept`, it survives a restart of the server."""
    return _this_tab().note


def leave_note(text: str) -> None:
    _this_tab().note = text
    _listen("browser-tab-note", must_answer=False, note=text)


def _listen(key: str, must_answer: bool, note: str | None = None) -> None:
    tab = _this_tab()

    def take_answer() -> None:
        match st.session_state.get(key):
            # After a lost connection, the browser still repeats its answer to the last session.
            case {"answer": {"to": tab.token, "earlier": str(earlier), "note": str(left)}}:
                if not tab.settled:
                    tab.note = tab.note or left
                    tabs.adopt(tab, earlier)

    take_answer()
    internals.component("tab", browser_file("inline/tab.js"), UNSEEN)(
        key=key,
        data={
            "token": tab.token,
            "home": st.get_option("server.baseUrlPath"),
            "settled": tab.settled,
            "mustAnswer": must_answer,
            "note": note,
        },
        on_answer_change=take_answer,
    )
