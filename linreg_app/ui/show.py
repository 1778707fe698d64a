"""Puts a page on the screen."""

import inspect
import textwrap
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import streamlit as st

from linreg_app import link
from linreg_app.classroom.bar import with_class
from linreg_app.datasets.dataset import Dataset
from linreg_app.lessons import all_lessons
from linreg_app.lessons.course.guide import with_guide
from linreg_app.lessons.lesson import Build, staged
from linreg_app.memory import BUDGET
from linreg_app.paths import PACKAGE, browser_file, stage_style
from linreg_app.progress import Unfinished
from linreg_app.settings import Settings
from linreg_app.stage import Option, Stage
from linreg_app.stage.parts import BLANK
from linreg_app.stage.question import with_question
from linreg_app.ui import classroom, controls, data_choice, live, share, state
from linreg_app.views import compare
lazy from linreg_app.ui import take_away

NAME = "Regression Lab"


def frame(page_title: str) -> None:
    icon = PACKAGE / "browser" / "icon.svg"
    st.set_page_config(f"{page_title} · {NAME}", icon)
    sheets = [browser_file("frame.css"), stage_style()]
    modes = {"projector.css": state.get(link.PROJECTOR), "embedded.css": st.context.is_embedded}
    sheets += [browser_file(name) for name, is_on in modes.items() if is_on]
    picture = b64encode(browser_file(icon.name).encode()).decode()
    brand = f':root {{ --name: "{NAME}"; --icon: url(data:image/svg+xml;base64,{picture}); }}'
    st.html(f"<style>{brand}{''.join(sheets)}</style>")


@contextmanager
def heading(title: str) -> Iterator[None]:
    """The title row. What the caller draws stands between the title and Share."""
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(title, anchor=False, width="stretch")
        yield
        if st.button("Share"):
            share.dialog()
        controls.draw(Option("Projector", link.PROJECTOR, state.get(link.PROJECTOR, False)))


def title(text: str, build: Callable[[Settings], Stage] = lambda _: BLANK) -> None:
    """The title row of a page that fits nothing, and any step of the course that is on it."""
    with heading(text):
        pass
    framed = _framing()

    def make(settings: Settings) -> tuple[Stage, object]:
        return framed(build(settings), settings), None

    if make(state.settings())[0].extras:
        live.show(make, nullcontext)


def _framing() -> Callable[[Stage, Settings], Stage]:
    """Adds the step of the course and the class's bar to a stage of the open page."""
    page, secret, desk = state.page(), classroom.secret(), state.desk()

    def framed(stage: Stage, settings: Settings) -> Stage:
        return with_class(with_guide(stage, page, settings), page, settings, secret, desk)

    return framed


def lesson(name: str, build: Build) -> None:
    """The whole page of lessons/NAME. A page with widgets of its own calls the three parts."""
    own = open_lesson(name)
    stage(name, own, build)
    text(name, own)


def open_lesson(name: str) -> Dataset | None:
    """The title row and the data's settings. Gives the upload or course file, if one is in use."""
    declared = all_lessons()[name]
    with heading(declared.title):
        data_choice.pick(declared.data)
        st.button("Take it away", key="take-away", disabled=state.get(link.HIDE, False))
    own = data_choice.own_dataset(declared.data)
    controls.side_bar("Data settings", declared.data.open(state.settings(), own).options)
    return own


def working(dataset: Dataset) -> AbstractContextManager[Any]:
    """A spinner for data that may be large. Each one starts a thread, so small data has none."""
    return st.spinner("Fitting…") if dataset.is_large else nullcontext()


def stage(name: str, own: Dataset | None, build: Build) -> None:
    use, framed = all_lessons()[name].data, _framing()

    def make(settings: Settings) -> tuple[Stage, object]:
        data = use.open(settings, own)
        around = use.source(settings), data.options, settings.get(link.HIDE)
        try:
            # Not the class's bar, which may wait for a student who is waiting for a turn.
            with BUDGET.one_job():
                built = staged(build, settings, data.pose())
            return framed(built, settings), around
        except Unfinished as cut:
            if so_far := cut.so_far:
                cut.so_far = lambda: framed(with_question(so_far(), settings), settings)
            raise

    live.show(make, partial(working, use.open(state.settings(), own).dataset))
    for group, options in live.current().side_bar.items():
        controls.side_bar(group, options)


def text(name: str, own: Dataset | None) -> None:
    """A tab for each section of the lesson's text, with the core's real source under The code."""
    # It would give a hidden answer away.
    if state.get(link.HIDE) or st.context.is_embedded:
        return
    declared = all_lessons()[name]
    if st.session_state["take-away"]:
        take_away.dialog(declared.title)
    written = (PACKAGE / "lessons" / name / "lesson.md").read_text(encoding="utf-8")
    parts = [section.partition("\n") for section in written.split("\n## ")[1:]]
    with st.container(key="lesson"):
        # Only the open tab is drawn, so equations and highlighting load when they are asked for.
        tabs = st.tabs([title for title, _, _ in parts], key=f"tab-{name}", on_change="rerun")
        for tab, (title, _, words) in zip(tabs, parts, strict=True):
            if tab.open:
                tab.markdown(words, unsafe_allow_html="<svg" in words)
                if title == "The code":
                    with tab:
                        _code(declared.code)
        if credit := declared.data.open(state.settings(), own).dataset.credit:
            st.caption(f"Data: {credit}.")


def _code(source: Sequence[Any]) -> None:
    if "compare" in live.current().unlisted_views:
        st.button(
            compare.LABEL, key="compare", on_click=state.update, args=[{link.VIEW: "compare"}]
        )
    for code in source:
        st.code(textwrap.dedent(inspect.getsource(code)))
