"""The Take it away dialog: the result on the screen as files, and a prediction from it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from linreg_app import link
from linreg_app.datasets import cached
from linreg_app.exports import bundle, prediction, report, sheets
from linreg_app.methods.method import Model
from linreg_app.notation import number, shortened
from linreg_app.stage import Stage
from linreg_app.ui import live, share, state
from linreg_app.ui.text import literal

MOST_BOXES = 12


@st.dialog("Take it away", width="large")
def dialog(title: str) -> None:
    stage = live.current()
    if stage.model is None:
        st.info("There is no result on the screen to take away.")
        return
    _downloads(title, stage, stage.model)
    _prediction(stage.model)


def download(label: str, file_name: str, make: Callable[[], bytes]) -> None:
    """The file is made only when the button is pressed."""
    st.download_button(label, make, file_name, on_click="ignore", icon=":material/download:")


def _downloads(title: str, stage: Stage, model: Model) -> None:
    url = link.full_link(share.page_address()[0], state.settings().changed({link.PROJECTOR: None}))
    name = state.page()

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


def _prediction(model: Model) -> None:
    st.subheader("Predict", anchor=False)
    answer, questions = st.container(), prediction.questions(model.problem)
    chosen = list(range(len(questions)))
    if len(questions) > MOST_BOXES:
        chosen = st.multiselect(
            "Features to set. The others stay at their training median, or commonest level.",
            chosen,
            chosen[:3],
            format_func=lambda at: questions[at].feature.name,
            max_selections=4 * MOST_BOXES,
        )
    typed = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for at in chosen:
            question = questions[at]
            label, levels = literal(shortened(question.feature.label)), list(question.levels)
            key = f"predict {model.problem.dataset.key} {at}"
            if levels:
                usual = levels.index(question.usual)
                typed[at] = st.selectbox(label, levels, usual, key=key, width=250)
            else:
                typed[at] = st.text_input(label, question.usual, key=key, live=True, width=250)
    try:
        result = prediction.predict(model, typed)
    except ValueError as error:
        answer.error(literal(str(error)))
        return
    value = number(result.value, 1 + cached.extent(model.problem).digits)
    answer.markdown(f"Predicted {literal(model.problem.dataset.target.label)}: **{value}**")
    if result.outside:
        ranges = ", and ".join(map(literal, result.outside))
        st.warning(f"This is an extrapolation, so trust it less. In training, {ranges}.")
