"""Compare the numbers from your own gradient descent with ours."""

from dataclasses import replace
from functools import cache

import streamlit as st

from linreg_app.checker import arrays, lesson, printed
from linreg_app.checker.search import Task
from linreg_app.results import descent
from linreg_app.stage import Stage
from linreg_app.ui import descent_choice, show, take_away
from linreg_core import textbook

choice = descent_choice.open_lesson("Check my code", follows_a_weight=False)
problem, scaling = choice.problem, choice.scaling

inputs, result = st.columns([2, 5])
with inputs:
    take_away.download("Download the data", "data.csv", lambda: arrays.as_csv(problem, scaling))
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
    st.button("Check", type="primary")

# A slider reruns only `build`, and need not read a long paste again.
read = cache(printed.read)


def build() -> Stage:
    method = choice.method()
    return replace(
        lesson.build(Task(problem, scaling, method), pasted, own_start, read),
        caption=choice.caption,
        sliders=descent_choice.sliders(descent.run(problem, scaling, method)),
    )


with result:
    show.stage(problem.dataset, build)
show.lesson("check", problem.dataset, textbook.LinearModel)
