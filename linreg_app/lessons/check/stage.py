"""The stage of Check my code, from the settings and what was pasted."""

from collections.abc import Callable
from dataclasses import replace

from linreg_app.checker import overlay, printed, verdict
from linreg_app.checker.diagnosis import diagnose
from linreg_app.checker.search import Task
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.descent import results as descent
from linreg_app.lessons.descent.controls import UNFOLDED, sliders
from linreg_app.lessons.descent.setup import set_up
from linreg_app.settings import Settings
from linreg_app.stage import Stage, Verdict
from linreg_app.views import data

type Reader = Callable[[str, int], list[printed.Paste]]
ONLY_PLAIN = "Only plain full-batch descent is checked, not this link's batch size or optimiser."


def build(
    settings: Settings, problem: Problem, pasted: str, own_start: str, read: Reader = printed.read
) -> Stage:
    setup = set_up(settings.changed(dict.fromkeys(UNFOLDED)), problem)
    is_plain = set_up(settings, problem).method.has_closed_form
    task = Task(problem, setup.scaling, setup.method)
    diagnosis, told, knows_start = None, verdict.WAITING, bool(own_start.strip())
    n_weights = len(task.method.start)
    try:
        if knows_start:
            start = printed.read_start(own_start, n_weights)
            task = replace(task, method=replace(task.method, start=start))
        if pasted.strip():
            diagnosis = diagnose(task, read(pasted, n_weights), knows_start)
            told = verdict.verdict(task, diagnosis, knows_start)
    except ValueError as error:
        told = Verdict(str(error), "warning")

    run = descent.run(task.problem, task.scaling, task.method)
    if diagnosis:
        drawn = descent.run(task.problem, task.scaling, diagnosis.method)
        panels = overlay.panels(drawn, diagnosis)
    else:
        panels = overlay.before_an_attempt(run)
    return Stage(
        setup.caption(problem),
        told,
        panels,
        asks="Does your descent give the same numbers as ours?",
        notes=setup.notes if is_plain else [ONLY_PLAIN, *setup.notes],
        sliders=sliders(problem, setup),
        side_bar={"Descent settings": setup.options},
        model=run.model,
        facts={"agrees": "yes" if told.tone == "good" else "no"},
        preview=lambda: data.preview(problem),
    )
