"""The datasets that come from a file: the student's upload, and the course's.

Tables bring pandas, which the built-in lessons start faster without, so they are imported lazily.
"""

import json
from contextlib import suppress
from typing import Any, NoReturn

import streamlit as st

from linreg_app import link
from linreg_app.datasets.course import course_files, files_named
from linreg_app.datasets.dataset import Dataset
from linreg_app.notation import listed
from linreg_app.paths import ROOT
from linreg_app.ui import state, tab
from linreg_app.ui.text import literal
from linreg_app.ui.upload_text import as_markdown
lazy from linreg_app.datasets.course_table import course_table
lazy from linreg_app.datasets.own_table import Choice, OwnTable
lazy from linreg_app.tables import TableError
lazy from linreg_app.ui import upload, upload_report


def use_upload(dataset: Dataset, keep_settings: bool = False) -> None:
    """Make it this tab's own data, and the data of the lessons."""
    tab.kept()["upload"] = dataset
    if keep_settings:
        state.update({link.DATA: "upload"})
    else:
        state.start_afresh("upload")


def _uploaded() -> Dataset | None:
    own: Dataset | None = tab.kept().get("upload")
    return own


def last_upload() -> dict[str, Any]:
    """What the browser remembers of this tab's last file, even if the server has lost it."""
    with suppress(ValueError):
        if isinstance(about := json.loads(tab.note()), dict):
            return about
    return {}


def options() -> dict[str, str]:
    """For the list of datasets: each value of `data`, and its label."""
    labels = {f"course:{name}": name for name in course_files()}
    if (request := tab.kept().get("upload request")) and request.new_file:
        labels["upload"] = request.new_file.name
    elif own := _uploaded():
        labels["upload"] = own.name
    return labels


def open_dataset(source: str) -> Dataset:
    """`source` is "upload" or "course:NAME". Stops the page, with the reason, if it is unusable."""
    if source == "upload" and tab.kept().keys().isdisjoint(("upload table", "upload request")):
        return _uploaded() or _ask_for_the_file()

    own = open_table(source)
    upload_report.in_a_lesson(own)
    if own.dataset.private:
        own.dataset.results.when_cleared(state.desk().put_away)
    return own.dataset


def open_table(source: str) -> OwnTable:
    """All that stands behind the dataset: its `table`, and the `selection` from it."""
    if source != "upload":
        return _course_table(source.removeprefix("course:"))

    upload.catch_up()
    own = upload.current()
    if (refused := upload.refusal()) and upload.is_refusal_unseen():
        st.error(upload_report.refusal(refused, has_earlier=own is not None))
        if own is None:
            to_your_data("Choose another file")
            st.stop()
    return own or _ask_for_the_file()


def to_your_data(label: str, **look: Any) -> None:
    if st.button(label, **look):
        st.switch_page(ROOT / "pages" / "data.py")


def to_your_model(source: str) -> None:
    """It opens on its first tab, whichever was open for the data before."""
    desk = state.desk()
    desk.keep(desk.work.on_page("model").changed({link.DATA: source, link.VIEW: None}))
    st.switch_page(ROOT / "pages" / "model.py")


def why_no_upload() -> str:
    """For a tab whose lessons are set to an upload that the server does not hold."""
    tab.wait_until_settled()
    if name := last_upload().get("name"):
        return (
            f"The server no longer holds {literal(str(name))}: it was restarted, or this tab was "
            "away for too long. Your settings are kept. Add the same file again to carry on."
        )
    return (
        "This link is for an uploaded file, and a file stays in the tab that it was added to. "
        "The link's settings are kept. Add the file to carry on."
    )


def _ask_for_the_file() -> NoReturn:
    st.error(why_no_upload())
    to_your_data("Add the file", type="primary")
    st.stop()


def _course_table(name: str) -> OwnTable:
    paths = files_named(name)
    if not paths:
        others = listed([*map(literal, course_files())], most=8)
        st.error(
            f"The course file {literal(name)} was not found on this server. "
            + (f"It has {others}." if others else "It has no course files.")
        )
        st.stop()
    if len(paths) > 1:
        st.error(f"{len(paths)} course files are called {literal(name)}. Which one is meant?")
        for path in paths:
            meant = {**state.settings().values, link.DATA: f"course:{path.name}"}
            st.button(literal(path.name), on_click=state.update, args=(meant,))
        st.stop()
    asked = Choice(state.get(link.TARGET), state.get(link.COLUMNS))
    try:
        return course_table(paths[0], asked)
    except TableError as error:
        st.error(f"The course file {literal(name)} cannot be used. {as_markdown(str(error))}")
        if asked != Choice():
            st.button(
                "Use its usual columns", on_click=state.start_afresh, args=(f"course:{name}",)
            )
        st.stop()
