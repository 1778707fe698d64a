"""The Share dialog: this screen's link, and its QR code."""

from typing import Any

import streamlit as st

from linreg_app import link
from linreg_app.address import home_addresses
from linreg_app.classroom import rooms
from linreg_app.classroom.bar import qr_code
from linreg_app.lessons.course import CLASS
from linreg_app.paths import browser_file
from linreg_app.server import internals
from linreg_app.settings import Changes, Scope, Settings
from linreg_app.stage import question
from linreg_app.ui import classroom, state


def _homes() -> tuple[list[str], str]:
    page = link.page_link(state.page(), Settings())
    return home_addresses(st.context.url or "", page, st.get_option("server.address"))


def page_address() -> tuple[str, str]:
    """At which others can reach the open page, and what limits that."""
    homes, caveat = _homes()
    chosen = st.session_state.get("home")
    return (chosen if chosen in homes else homes[0]) + link.page_link(
        state.page(), Settings()
    ), caveat


def _asked(**typed: Any) -> Changes:
    asked: Changes = {
        link.QUESTION: typed["question"].strip() or None,
        link.HIDE: typed["hide"] or None,
    }
    asked |= {question.CHOICES: None, question.WANTS_NUMBER: None}
    try:
        return asked | question.answers(typed["answers"]) if typed["answers"].strip() else asked
    except ValueError as error:
        st.warning(f"The {error}.")
        return asked


@st.dialog("Share this screen", width="large")
def dialog() -> None:
    picture, words = st.columns(2, gap="medium")
    with words:
        # Students open it on their own screens, and an upload stays with its owner.
        own = (link.PROJECTOR, link.QUESTION, link.HIDE, CLASS, *question.SETTINGS)
        settings = state.settings().changed(dict.fromkeys(own))
        if state.get(link.DATA) == "upload":
            settings = settings.only(Scope.PAGE)
            st.warning(
                "Uploaded data cannot travel with a link, so this one opens on built-in data. "
                "Send the file separately."
            )
        homes, _ = _homes()
        if len(homes) > 1:
            st.selectbox("This computer's address", homes, key="home", persist_state="session")
        address, caveat = page_address()
        typed = {
            "question": state.get(link.QUESTION, ""),
            "answers": question.written_answers(state.settings()),
            "hide": state.get(link.HIDE, False),
        }
        # The question and Copy are one component, so that Copy never waits for the server.
        data = {"link": link.full_link(address, settings), "longest": link.MOST_QUESTION_LENGTH}
        typed = internals.component("share", browser_file("share.js"), browser_file("share.css"))(
            key="share", data=data | typed, default={"typed": typed}, on_typed_change=lambda: None
        )["typed"]
        asked = _asked(**typed)
        settings = settings.changed(asked)
        if st.button("Ask it on this screen, with the result hidden"):
            state.update(asked | {link.HIDE: True, question.GUESS: None})
            st.rerun()
        if caveat:
            st.info(caveat)
    if not rooms.find(state.get(CLASS, "")):
        with picture.container(horizontal=True, vertical_alignment="center"):
            if st.button("Start a class", type="primary"):
                _start_class(address.removesuffix(link.page_link(state.page(), Settings())))
            st.text("to see everyone's line and answers")
    try:
        image = qr_code(link.full_link(address, settings))
    except ValueError:
        picture.warning("This link is too long for a QR code. Shorten the question.")
    else:
        picture.html(f'<img class="qr" alt="QR code of the link" src="{image}">')


def _start_class(home: str) -> None:
    try:
        classroom.start(home)
    except ValueError as error:
        st.error(str(error))
    else:
        st.rerun()
