"""The ways in to the Your data page: a file, pasted cells, or a sample."""

import streamlit as st

from linreg_app.datasets.own_table import Choice, File
from linreg_app.datasets.samples import SAMPLES, Sample
from linreg_app.memory import MEGABYTE
from linreg_app.paths import browser_file
from linreg_app.server import internals
from linreg_app.tables.limits import MAX_BYTES
from linreg_app.ui import upload


def _take(file: File, asked: Choice | None = None) -> None:
    upload.ask_to_take(file, asked)
    _empty_the_boxes()


def _empty_the_boxes() -> None:
    """They start afresh after each use, so that the session holds one copy of the data."""
    st.session_state["upload turn"] += 1


def file_or_paste() -> None:
    turn = st.session_state.setdefault("upload turn", 0)
    file_key, paste_key = f"upload-file-{turn}", f"upload-paste-{turn}"

    def take_file() -> None:
        sent = st.session_state.get(file_key)
        # A click during the reading names the file again, and finds only a record of its release.
        if sent and hasattr(sent, "getvalue"):
            _take(File(sent.name, sent.getvalue()))
            internals.release_file(sent.file_id)

    def take_paste() -> None:
        _take(File("Pasted cells", st.session_state[paste_key].encode(errors="replace")))

    with st.container(horizontal=True, vertical_alignment="center", key="upload-sources"):
        label = "A CSV, text or spreadsheet file"
        st.file_uploader(label, key=file_key, on_change=take_file, label_visibility="collapsed")
        with (
            st.popover("Paste cells", key=f"upload-popover-{turn}"),
            st.form("paste", border=False),
        ):
            st.text_area("Copy the cells with their header, and paste them here", key=paste_key)
            st.form_submit_button("Read these cells", on_click=take_paste, type="primary")
        with st.popover("Samples", key=f"upload-samples-{turn}"):
            samples("list")
    _refuse_large_files()


def samples(key: str) -> None:
    def take(sample: Sample) -> None:
        _take(sample.file(), sample.choice)

    for name, sample in SAMPLES.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(name, f"upload-{key}-{name}", on_click=take, args=(sample,), width=130)
            st.text(sample.about)


def _refuse_large_files() -> None:
    most = min(MAX_BYTES, st.get_option("server.maxUploadSize") * 10**6)

    def refuse() -> None:
        match st.session_state["upload-size"]:
            case {"refused": {"name": str(name)}}:
                message = (
                    f"It is larger than {most // MEGABYTE} MB, which is the limit. "
                    "Save the rows and columns that you need as a new file."
                )
                upload.refuse(upload.Refusal(message, name))
                _empty_the_boxes()

    internals.component("size", browser_file("inline/size.js"))(
        key="upload-size", data={"most": most}, on_refused_change=refuse
    )
