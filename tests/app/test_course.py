"""The built-in course says only what its pages show. docs/teaching.md describes the comments."""

import json
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pytest

from linreg_app import link
from linreg_app.datasets.own_table import choose
from linreg_app.datasets.samples import SAMPLES
from linreg_app.lessons import all_lessons, read_link
from linreg_app.lessons.course.guide import address
from linreg_app.lessons.course.plans import BUILT_IN, CourseStep, built_in_plans
from linreg_app.settings import Settings
from linreg_app.stage import Grid
from linreg_app.stage.gestures import respond
from tests.app.harness import charts, parse, run_link
from tests.app.plans import guide, visit

PLANS = built_in_plans()
NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?")


@dataclass
class Case:
    step: CourseStep
    link: str
    comments: list[tuple[str, str]]

    def noted(self, kind):
        found = (text for name, text in self.comments if name == kind)
        return [each.strip() for text in found for each in text.split("|")]

    @cached_property
    def arrival(self):
        return visit(self.link)

    @cached_property
    def ends(self):
        """The page once the step has been done, in each of the ways that its comments give."""
        revealed = f"{self.link}&hide=0"
        changes = self.noted("reached by")
        changes += [self.after("press", label) for label in self.noted("pressed")]
        ends = [visit(f"{revealed}&{change}") for change in changes]
        return ends + [visit(revealed, text) for text in self.noted("pasted")] or [visit(revealed)]

    def after(self, kind, target, **gesture):
        gesture |= {"kind": kind, "target": target}
        changes = respond(self.arrival, read_link(parse(self.link)[1]), gesture)
        return link.full_link("", Settings().changed(changes))[1:]

    def elsewhere(self):
        """Other pages that the step speaks of, with what each says."""
        for name in dict(self.comments):
            if name.startswith("says with "):
                yield visit(f"{self.link}&hide=0&{name.split()[-1]}"), self.noted(name)


def read_cases():
    for plan, path in zip(PLANS, sorted(BUILT_IN.glob("*.md")), strict=True):
        sections = path.read_text(encoding="utf-8").split("\n## ")[1:]
        for at, (step, text) in enumerate(zip(plan.steps, sections, strict=True)):
            comments = re.findall(r"<!-- ([a-z].*?): (.*?) -->", text)
            yield f"{plan.name} {at + 1}", Case(step, address(plan, at, Settings()), comments)


CASES = dict(read_cases())


def each_step(when=lambda step: True):
    cases = {name: case for name, case in CASES.items() if when(case.step)}
    return pytest.mark.parametrize("case", cases.values(), ids=cases)


def words_on(stage):
    """All that the page says, but for the step's own words."""
    words = [stage.asks, stage.caption, stage.verdict.text, stage.verdict.more, *stage.notes]
    words += [panel.title for panel in stage.panels]
    words += [trace["name"] for chart in charts(stage) for trace in chart.traces]
    grids = [panel for panel in stage.panels if isinstance(panel, Grid)]
    words += [cell for grid in grids for row in grid.rows for cell in row]
    return " ".join([*words, *(stage.player.arithmetic if stage.player else ())])


def numbers(text):
    return [float(each.replace(",", "")) for each in NUMBER.findall(text)]


def test_the_course_is_short_lessons_that_cover_every_page():
    assert len(PLANS) == 6 and all(5 <= len(plan.steps) <= 8 for plan in PLANS)
    assert {case.step.page for case in CASES.values()} == {*all_lessons(), "data"} - {"course"}
    assert CASES["line 1"].link == "?part=1&plan=line"


@each_step()
def test_a_step_opens_with_its_words_and_they_fit_a_phone(case):
    assert guide(case.arrival).text == case.step.text
    assert 0 < len(case.step.text) <= 150 and len(case.step.then) <= 130


@pytest.mark.parametrize("name", ["line 1", "descent 8", "bikes 2", "own 1"])
def test_the_whole_page_shows_the_step(name):
    stage = run_link(CASES[name].link).session_state["desk"].stage
    assert guide(stage).text == CASES[name].step.text


@each_step()
def test_the_page_says_what_the_step_claims(case):
    kinds = {name.partition(" with ")[0] for name, _ in case.comments}
    assert kinds <= {"says", "reached by", "pressed", "pasted", "worked out"}
    for stage, quotes in [(case.ends[0], case.noted("says")), *case.elsewhere()]:
        assert [quote for quote in quotes if quote not in words_on(stage)] == [], words_on(stage)


@each_step(lambda step: not step.carries_on)
def test_every_number_in_a_step_is_on_its_page_or_in_its_link_or_goal(case):
    step, stages = case.step, [case.arrival, *case.ends, *(s for s, _ in case.elsewhere())]
    given = [case.link.partition("question=")[0], *case.noted("worked out"), *map(words_on, stages)]
    known = [0, 1, *numbers(" ".join([*given, *case.noted("reached by")]))]
    known += [goal.value for goal in step.goals if not isinstance(goal.value, str)]
    known += [value for value in step.settings.values.values() if isinstance(value, int | float)]
    for written in NUMBER.findall(f"{step.text} {step.settings.get(link.QUESTION)} {step.then}"):
        digits = len(written.partition(".")[2])
        assert numbers(written)[0] in np.round(known, digits), written


def test_the_numbers_that_are_worked_out_are_right():
    mean_line, (goal,) = visit("").facts["loss"], CASES["line 7"].step.goals
    assert 1 - goal.value / mean_line == pytest.approx(0.85, abs=1e-4)
    overfit = CASES["curves 2"].ends[0].facts
    assert overfit["validation_error"] > 100 * overfit["training_error"]
    sums = [numbers(line)[:3] for line in visit("descent?step=0").player.arithmetic]
    told = np.reshape(numbers(CASES["descent 8"].step.text), (2, 3))
    assert told == pytest.approx(np.array(sums), rel=1e-3, abs=5e-4)


@each_step(lambda step: step.goals)
def test_a_goal_is_open_on_arrival_and_can_be_met(case):
    assert guide(case.arrival).goal == "open" and not guide(case.arrival).is_done
    for stage in case.ends:
        assert (guide(stage).goal, guide(stage).text) == ("met", case.step.then)


@each_step(lambda step: step.shows)
def test_what_a_step_points_at_is_there_and_a_slider_can_meet_its_goal(case):
    stage = case.ends[0] if case.arrival.is_hidden else case.arrival
    names = [each.label for each in (*stage.sliders, *stage.buttons, *stage.tabs)]
    names += [panel.title.split(". ")[0] for panel in stage.panels]
    names += ["Play", "Pause", "+1"] * bool(stage.player)
    chips = [extra.message() for extra in stage.extras if extra.name == "chips"]
    names += [each.get("label", each["name"]) for row in chips for each in row["columns"]]
    assert set(case.step.shows) <= set(names)
    for slider in stage.sliders:
        if slider.label in case.step.shows and case.step.goals:
            (wanted,) = (each.value for each in case.ends[0].sliders if each.label == slider.label)
            nearest = np.abs(np.array(slider.stops) - wanted).argmin()
            slid = case.after("slide", slider.label, position=nearest)
            assert guide(visit(f"{case.link}&{slid}")).goal == "met"


@each_step(lambda step: step.settings.get(link.QUESTION))
def test_a_hidden_step_gives_nothing_away(case):
    hidden, revealed = case.arrival, case.ends[0]
    assert hidden.is_hidden and not guide(hidden).is_done
    assert not (hidden.model or hidden.facts or hidden.player or hidden.sliders or hidden.buttons)
    extras = json.dumps([extra.message() for extra in hidden.extras], ensure_ascii=False)
    answers = [case.step.then, revealed.verdict.text, *case.noted("says")]
    assert case.noted("says") and guide(revealed).text == case.step.then
    assert [answer for answer in answers if answer in words_on(hidden) + extras] == []


def test_next_leads_through_every_step_in_projector_mode_and_back_leads_back():
    here, before = address(PLANS[0], 0, Settings({link.PROJECTOR: True})), None
    for name, case in CASES.items():
        shown = guide(visit(here))
        assert shown.text == case.step.text and "projector=1" in here
        if not name.endswith(" 1") and not case.step.carries_on:
            assert shown.back == ("Back", before)
        before, here = here, shown.forward[1]
    assert shown.forward == ("Finish", "course?projector=1")


@pytest.mark.parametrize("name", SAMPLES)
def test_the_last_lesson_carries_the_students_data_and_terms_to_a_report(name):
    file = SAMPLES[name].file()
    mine = choose(file, file.read(), SAMPLES[name].choice).dataset
    here = guide(visit(f"{CASES['own 1'].link}&data=upload")).forward[1] + "&transform=log"
    for step in PLANS[-1].steps[1:]:
        assert parse(here)[1].items() >= {"data": "upload", "transform": "log"}.items()
        assert parse(here)[1].get("view") == step.settings.get(link.VIEW)
        stage = visit(here, upload=mine)
        here = guide(stage).forward[1]
    titles = " ".join(panel.title.lower() for panel in stage.report())
    assert all(word in titles for word in ("weights", "residuals", "checks"))


def test_a_step_leaves_the_last_steps_settings_behind():
    forward = guide(visit(f"{CASES['line 1'].link}&weight=2.4&exact=1&years=2000_2019")).forward
    assert forward == ("Next", CASES["line 2"].link)


@pytest.mark.parametrize("away", ["descent?plan=line&part=1", "?plan=line&part=1&data=synthetic"])
def test_another_page_or_dataset_meets_no_goal_and_offers_the_way_back(away):
    shown = guide(visit(away))
    assert (shown.text, shown.goal) == ("", "")
    assert shown.forward == ("Back to step 1 of 7", CASES["line 1"].link)


def test_a_link_without_the_steps_question_does_not_give_its_answer():
    shown = guide(visit("?plan=line&part=4"))
    assert (shown.text, shown.forward[1]) == ("", CASES["line 4"].link)


def test_a_pages_own_way_on_counts_as_next():
    assert guide(visit("model?plan=own&part=1")).text == CASES["own 2"].step.text


def test_a_tab_without_the_goals_fact_keeps_the_steps_words():
    case = CASES["penalty 3"]
    assert guide(visit(f"{case.link}&view=zeros")).text == case.step.text
