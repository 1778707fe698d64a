"""A stage in the browser. Gestures that do not go by the socket come back through here."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import streamlit as st

from linreg_app.paths import browser_file
from linreg_app.server import assets_folder, internals
from linreg_app.server.desk import FIRST_SLICE_SECONDS, LONG_WORK, Answer, Maker
from linreg_app.stage import Stage
from linreg_app.stage.parts import BLANK
from linreg_app.ui import state


def current() -> Stage:
    return state.desk().stage or BLANK


def show(make: Maker, waiting: Callable[[], AbstractContextManager[Any]]) -> None:
    """A gesture reruns only `make`, unless it changes what stands outside the stage."""
    desk, key, is_first = state.desk(), f"stage-{state.page()}", True

    def take_gesture() -> None:
        gesture = st.session_state[key]["gesture"]
        desk.take(gesture)
        st.session_state["continues"] = gesture["kind"] == "continue"
        if not desk.is_held:
            state.write_address()

    def answer() -> Answer:
        if st.session_state.pop("continues", False):
            later = LONG_WORK.submit(desk.carry_on, make, desk.version).result()
            return later or desk.answer(make)
        # With no browser, nobody would ask for the next slice.
        return desk.answer(make, FIRST_SLICE_SECONDS if st.context.url else math.inf)

    @st.fragment
    def rerun() -> None:
        nonlocal is_first
        with waiting():
            answered = answer()
        if is_first:
            desk.make, desk.drawn_outside, is_first = make, answered.outside, False
        if answered.outside != desk.drawn_outside:
            st.rerun()
        script = browser_file("mount.js").replace("ASSETS", assets_folder())
        data = answered.encoded()
        internals.component("stage", script)(key=key, data=data, on_gesture_change=take_gesture)

    rerun()
