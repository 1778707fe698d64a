"""Compare the numbers from your own gradient descent with ours."""

from functools import cache, partial

import streamlit as st

from linreg_app.checker import arrays, printed
from linreg_app.lessons.check import LESSON
from linreg_app.lessons.check.stage import build
from linreg_app.lessons.descent.setup import set_up
from linreg_app.ui import show, state, take_away

own = show.open_lesson("check")
settings = state.settings()


def data_file() -> bytes:
    problem = LESSON.data.open(settings, own).pose()
    return arrays.as_csv(problem, set_up(settings, problem).scaling)


inputs, result = st.columns([2, 5])
with inputs:
    take_away.download("Download the data", "data.csv", data_file)
    pasted = st.text_area(
        "Your weights or losses",
        height=250,
        placeholder="Paste what your code printed: a list, array([…]), a column, or lines "
        "such as\nEpoch 10: loss 5.4",
        key="pasted",
        persist_state="session",
    )
    own_start = st.text_input(
        "Your starting weights",
        placeholder="If they are not ours",
        key="own start",
        persist_state="session",
    )
    # Leaving a box sends its text, so the button has nothing more to do.
    st.button("Check", key="check", type="primary")

with result:
    # A slider reruns only the stage, and need not read a long paste again.
    read = cache(printed.read)
    show.stage("check", own, partial(build, pasted=pasted, own_start=own_start, read=read))
show.text("check", own)
