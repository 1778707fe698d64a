"""The Take it away dialog: the result on the screen as files."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from linreg_app import link
from linreg_app.classroom.bar import shareable
from linreg_app.exports import bundle, report, sheets
from linreg_app.lessons import all_lessons
from linreg_app.methods.method import Model
from linreg_app.paths import ROOT, browser_file
from linreg_app.server import internals
from linreg_app.settings import Changes
from linreg_app.stage import Stage
from linreg_app.ui import live, share, state

PREDICT: Changes = {link.VIEW: "predict"}


@st.dialog("Take it away", width="medium")
def dialog(title: str) -> None:
    stage = live.current()
    if stage.model is None:
        st.info("There is no result on the screen to take away.")
        return
    _downloads(title, stage, stage.model)
    st.write("Each chart has its own **Save** button, for PNG or SVG, and each table a **Copy**.")
    if st.button("Predict a new row with least squares", icon=":material/arrow_forward:"):
        _open_predict(stage)
    internals.component("downloads", browser_file("inline/downloads.js"))(key="downloads")


def _open_predict(stage: Stage) -> None:
    """This page's own tab if it has one, and otherwise that of Your model, with the same data."""
    if not any(tab.changes == PREDICT for tab in stage.tabs):
        desk = state.desk()
        source = all_lessons()[state.page()].data.source(state.settings())
        desk.keep(desk.work.changed({link.DATA: source}).on_page("model"))
    state.update(PREDICT)
    st.switch_page(ROOT / "pages" / f"{state.page()}.py")


def download(label: str, file_name: str, make: Callable[[], bytes]) -> None:
    """The file is made only when the button is pressed."""
    st.download_button(label, make, file_name, on_click="ignore", icon=":material/download:")


def _downloads(title: str, stage: Stage, model: Model) -> None:
    url = link.full_link(share.page_address()[0], shareable(state.settings()))
    name = state.page()

    st.write(f"Method: {model.method.label}.")
    with st.container(horizontal=True):
        download("Script and notebook", f"{name}.zip", lambda: bundle.bundle(stage, model, url))
        download("Report", f"{name}.html", lambda: report.report(title, stage, model, url))
        download("Weights", f"{name}-weights.csv", lambda: sheets.weights(model))
        download("Predictions", f"{name}-predictions.csv", lambda: sheets.predictions(model))
        for sheet in model.method.sheets(model):
            download(sheet.label, f"{name}-{sheet.file_name}", partial(sheets.written, sheet))
    st.write(
        "The script comes with its data, and needs only numpy. "
        "The report is one web page that opens offline. The others are CSV files."
    )
