"""Compare the numbers from your own gradient descent with ours."""

from dataclasses import replace
from functools import cache

import streamlit as st

from linreg_app.checker import arrays, overlay, printed, verdict
from linreg_app.checker.diagnosis import diagnose
from linreg_app.checker.search import Task
from linreg_app.figures import data
from linreg_app.results import descent
from linreg_app.stage import Stage, Verdict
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
    diagnosis, told, knows_start = None, verdict.WAITING, bool(own_start.strip())
    try:
        if knows_start:
            method = replace(method, start=printed.read_start(own_start, len(method.start)))
        if pasted.strip():
            task = Task(problem, scaling, method)
            diagnosis = diagnose(task, read(pasted, len(method.start)), knows_start)
            told = verdict.verdict(task, diagnosis, knows_start)
    except ValueError as error:
        told = Verdict(str(error), "warning")

    run = descent.run(problem, scaling, method)
    drawn = descent.run(problem, scaling, diagnosis.method) if diagnosis else run
    return Stage(
        choice.caption,
        told,
        overlay.panels(drawn, diagnosis),
        sliders=descent_choice.sliders(run),
        model=run.model,
        preview=lambda: data.preview(problem),
    )


with result:
    show.stage(problem.dataset, build)
show.lesson("check", problem.dataset, textbook.LinearModel)
