"""A stage in the browser: it is sent, and each gesture on it is answered with the next."""

from collections.abc import Callable
from time import monotonic

import streamlit as st

from linreg_app import link, progress
from linreg_app.paths import browser_file
from linreg_app.server import assets_folder, internals
from linreg_app.stage import Stage, gestures, message
from linreg_app.ui import state


def current() -> Stage:
    stage: Stage = st.session_state["stage"]
    return stage


def with_progress(build: Callable[[], Stage]) -> Stage:
    """Shows a bar over the stage, once work that reports its progress has taken long enough."""
    slot, shown_at = st.empty(), monotonic()

    def report(fraction: float, text: str, _: progress.SoFar | None) -> None:
        nonlocal shown_at
        if fraction >= 1:
            slot.empty()
        elif monotonic() - shown_at > 0.15:
            shown_at = monotonic()
            slot.progress(fraction, text)

    with progress.told_to(report):
        return build()


def mount(stage: Stage) -> None:
    session, key = st.session_state, f"stage-{state.page()}"

    def respond() -> None:
        gesture, last = session[key]["gesture"], session.get("gesture", {})
        # After a lost connection the browser sends again what it got no answer to.
        if gesture["number"] == last.get("number"):
            return
        session["gesture"] = gesture
        try:
            changes = gestures.respond(current(), state.settings(), gesture)
        except ValueError as error:
            session["notice"] = str(error)
        else:
            state.update(changes, held=bool(gesture.get("held")))

    session["stage"] = stage
    gesture = session.get("gesture", {})
    data = message.encode(
        stage,
        answers=gesture.get("number", 0),
        dragging=bool(gesture.pop("held", False)),
        notice=session.pop("notice", ""),
        explained=not (state.get(link.HIDE) or st.context.is_embedded),
        projector=state.get(link.PROJECTOR, False),
    )
    script = browser_file("mount.js").replace("ASSETS", assets_folder())
    internals.component("stage", script)(key=key, data=data, on_gesture_change=respond)
