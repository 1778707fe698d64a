"""The datasets that come from a file: the student's upload, and the course's."""

import streamlit as st

from linreg_app.datasets.course import course_dataset, course_files
from linreg_app.datasets.dataset import Dataset
from linreg_app.ui import state, tab
from linreg_app.ui.text import literal


def use_upload(dataset: Dataset) -> None:
    """Make it this session's own data, and the data of the lessons."""
    tab.kept()["upload"] = dataset
    state.start_afresh("upload")


def _uploaded() -> Dataset | None:
    own: Dataset | None = tab.kept().get("upload") or st.session_state.get("uploaded dataset")
    return own


def options() -> dict[str, str]:
    """For the list of datasets: each value of `data`, and its label."""
    labels = {f"course:{name}": path.stem for name, path in course_files().items()}
    if own := _uploaded():
        labels["upload"] = own.name
    return labels


def open_dataset(source: str) -> Dataset:
    """`source` is "upload" or "course:NAME". Stops the page, with the reason, if it is unusable."""
    if source == "upload":
        if own := _uploaded():
            return own
        tab.wait_until_settled()
    if source not in options():
        st.error(f"The dataset {literal(source)} is not on this server.")
        st.stop()
    try:
        return course_dataset(course_files()[source.removeprefix("course:")])
    except ValueError as error:
        st.error(f"This course dataset cannot be used: {literal(str(error))}")
        st.stop()
