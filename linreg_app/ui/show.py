"""Puts a lesson on the screen."""

import inspect
import textwrap
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import cache
from time import monotonic
from typing import Any

import streamlit as st
from streamlit.runtime import Runtime

from linreg_app import link, message
from linreg_app.datasets.dataset import Dataset
from linreg_app.paths import PACKAGE
from linreg_app.results.sweeps import Progress
from linreg_app.server import assets_folder
from linreg_app.stage import Button, Stage, Verdict
from linreg_app.ui import controls, share, state


@cache
def _read(name: str) -> str:
    return (PACKAGE / name).read_text(encoding="utf-8")


def frame() -> None:
    sheets = ["frame", "stage", *(["projector"] if state.get(link.PROJECTOR) else [])]
    st.html(f"<style>{''.join(_read(f'browser/{name}.css') for name in sheets)}</style>")


@contextmanager
def heading(title: str) -> Iterator[None]:
    """The title row. What the caller draws stands between the title and Share."""
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(title, anchor=False, width="stretch")
        yield
        if st.button("Share"):
            share.dialog()
        controls.switch("Projector", link.PROJECTOR, False)


def title(text: str) -> None:
    """The title row of a page with no choice of dataset."""
    with heading(text):
        pass


def working(dataset: Dataset) -> AbstractContextManager[Any]:
    """A spinner for data that may be large. Each one starts a thread, so small data has none."""
    return st.spinner("Fitting…") if dataset.is_large else nullcontext()


def stage(dataset: Dataset, build: Callable[[], Stage], with_progress: bool = False) -> None:
    """Show the stage that `build` makes. A gesture on it reruns `build`, and nothing else."""

    @st.fragment
    def rerun() -> None:
        if with_progress:
            st.session_state["progress slot"] = st.empty()
        with working(dataset):
            built = build()
        _mount(_with_question(built))

    rerun()


def progress(text: str) -> Progress:
    """A callback that shows a bar over the stage, once the work has taken long enough to notice.

    It needs a stage that is shown `with_progress`.
    """
    slot, shown_at = st.session_state["progress slot"], monotonic()

    def report(fraction: float) -> None:
        nonlocal shown_at
        if fraction >= 1:
            slot.empty()
        elif monotonic() - shown_at > 0.15:
            shown_at = monotonic()
            slot.progress(fraction, text)

    return report


def _with_question(built: Stage) -> Stage:
    built = replace(built, question=state.get(link.QUESTION, ""))
    if not state.get(link.HIDE):
        return built
    return Stage(
        built.caption,
        Verdict("The result is hidden. Make your prediction, then reveal it."),
        panels=built.preview(),
        sliders=built.sliders,
        buttons=[Button("Reveal the result", {link.HIDE: None})],
        question=built.question,
    )


@cache
def _component(_: Runtime) -> Callable[..., Any]:
    """A component is registered once for each runtime."""
    script = _read("browser/mount.js").replace("ASSETS", assets_folder())
    return st.components.v2.component("stage", js=script, isolate_styles=False)


def _mount(shown: Stage) -> None:
    session = st.session_state
    key = f"stage-{session['page']}"

    def respond() -> None:
        gesture = session[key]["gesture"]
        session["gesture"] = gesture
        try:
            changes = session["stage"].respond(gesture)
        except ValueError as error:
            session["notice"] = str(error)
            return
        state.update(changes, held=bool(gesture.get("held")))
        # The dataset and the lesson's text are outside the stage, and need the whole page rerun.
        if not changes.keys().isdisjoint((*link.SHAPING_DATA, link.HIDE)):
            st.rerun()

    session["stage"] = shown
    gesture = session.get("gesture", {})
    data = message.encode(
        shown,
        answers=gesture.get("number", 0),
        dragging=bool(gesture.pop("held", False)),
        notice=session.pop("notice", ""),
        projector=state.get(link.PROJECTOR, False),
    )
    _component(Runtime.instance())(key=key, data=data, on_gesture_change=respond)


def lesson(name: str, dataset: Dataset, *source: Any) -> None:
    """The text of lessons/NAME.md, a tab for each of its sections, and the core's real `source`."""
    if state.get(link.HIDE):
        return  # it would give the answer away
    heading, *sections = _read(f"lessons/{name}.md").split("\n## ")
    parts = [section.partition("\n") for section in sections]
    with st.container(key="lesson"):
        if st.button("Take it away"):
            # The exports load when they are first asked for.
            from linreg_app.ui import take_away

            take_away.dialog(heading.strip("# \n"))
        # Only the open tab is drawn, so equations and highlighting load when they are asked for.
        tabs = st.tabs([title for title, _, _ in parts], key=f"tab-{name}", on_change="rerun")
        for tab, (title, _, text) in zip(tabs, parts, strict=True):
            if tab.open:
                tab.markdown(text, unsafe_allow_html="<svg" in text)
                for code in source if title == "The code" else ():
                    tab.code(textwrap.dedent(inspect.getsource(code)))
        if dataset.credit:
            st.caption(f"Data: {dataset.credit}.")
