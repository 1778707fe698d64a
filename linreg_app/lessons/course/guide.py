"""The step that a student is on, above the stage, and the list of all steps."""

from dataclasses import dataclass, replace
from typing import Any

from linreg_app import link
from linreg_app.lessons import all_lessons
from linreg_app.lessons.course import CLASS, PART, PLAN
from linreg_app.lessons.course.plans import CourseStep, Plan, all_plans, built_in_plans
from linreg_app.settings import Changes, Scope, Settings
from linreg_app.stage import Stage
from linreg_app.stage.extras import Extra, Gesture

# A label, and an address within the app.
type Link = tuple[str, str]


@dataclass(frozen=True)
class Guide(Extra):
    heading: str
    text: str
    forward: Link
    back: Link | None = None
    # "open" or "met", on a step that has a goal.
    goal: str = ""
    # Such as "2 of 7", on a step.
    count: str = ""
    shows: tuple[str, ...] = ()
    # No goal is open, and no result is hidden.
    is_done: bool = True
    name = "guide"
    place = "top"

    def message(self) -> dict[str, Any]:
        return vars(self) | {"is_step": bool(self.count)}

    def respond(self, settings: Settings, gesture: Gesture) -> Changes:
        return {PLAN: None, PART: None}


@dataclass(frozen=True)
class Invitation(Extra):
    address: str
    name = "invitation"
    place = "lead"

    def message(self) -> dict[str, Any]:
        return vars(self)


@dataclass(frozen=True)
class Contents(Extra):
    plans: list[Plan]
    settings: Settings
    name = "contents"
    place = "view"

    def message(self) -> dict[str, Any]:
        def entry(plan: Plan) -> dict[str, Any]:
            steps = [(s.title, address(plan, at, self.settings)) for at, s in enumerate(plan.steps)]
            return {"title": plan.title, "about": plan.about, "fault": plan.fault, "steps": steps}

        return {"plans": list(map(entry, self.plans))}


def address(plan: Plan, index: int, now: Settings) -> str:
    """Of a step, for a student whose settings are these. Projector mode stays as it is."""
    step = plan.steps[index]
    kept = now.only(*(set(Scope) - {Scope.PAGE})) if step.carries_on else Settings()
    return _address(step.page, now, {**kept.values, **step.settings.values}, plan.name, index + 1)


def _address(page: str, now: Settings, values: Changes, plan: str = "", at: int = 0) -> str:
    screen = now.only(Scope.STUDENT).changed({link.DATA: None}).values
    settings = Settings(values).changed({**screen, PLAN: plan or None, PART: at or None})
    return link.page_link(page, settings)


def with_guide(stage: Stage, page: str, settings: Settings) -> Stage:
    guide = _guide(stage, page, settings)
    if isinstance(guide, Guide) and guide.count and stage.is_hidden:
        # The step's question and its answer are about the settings in its link.
        stage = replace(stage, sliders=())
    return replace(stage, extras=[guide, *stage.extras]) if guide else stage


def _guide(stage: Stage, page: str, settings: Settings) -> Extra | None:
    name = settings.get(PLAN)
    if name is None:
        is_busy = (
            settings.get(link.PROJECTOR, False)
            or stage.is_hidden
            or bool(stage.question or settings.get(CLASS))
        )
        return _invitation(settings) if page == link.LANDING_PAGE and not is_busy else None
    plans, contents = all_plans(), ("All lessons", _address("course", settings, {}))
    plan, index = plans.get(name), settings.get(PART, 0) - 1
    if plan is None or plan.fault:
        return Guide("", plan.fault if plan else f"There is no lesson named {name} here.", contents)
    if not 0 <= index < len(plan.steps):
        return Guide(plan.title, plan.about, ("Start", address(plan, 0, settings)))
    if _has_walked_on(plan, index, page):
        index += 1
    step, count = plan.steps[index], f"{index + 1} of {len(plan.steps)}"
    if not _is_at(step, page, settings):
        return Guide(plan.title, "", (f"Back to step {count}", address(plan, index, settings)))

    later = [each for each in plans.values() if each.steps]
    later = later[later.index(plan) + 1 :]
    if index + 1 < len(plan.steps):
        forward = "Next", address(plan, index + 1, settings)
    elif later:
        forward = "Next lesson", address(later[0], 0, settings)
    else:
        forward = "Finish", contents[1]
    back = ("Back", address(plan, index - 1, settings)) if index else None
    goal = _goal(step, stage)
    is_done = not stage.is_hidden and goal != "open"
    words = (is_done and step.then) or step.text + _goal_fault(step, stage, settings)
    return Guide(plan.title, words, forward, back, goal, count, step.shows, is_done)


def _has_walked_on(plan: Plan, index: int, page: str) -> bool:
    """By the page's own links, to just where Next would have led."""
    step, *later = plan.steps[index:]
    return step.page != page and any(
        each.page == page and each.carries_on and not each.settings.values for each in later[:1]
    )


def _is_at(step: CourseStep, page: str, settings: Settings) -> bool:
    """A step's words and goals are about its own page, dataset and question."""
    if step.settings.get(link.QUESTION) not in (None, settings.get(link.QUESTION)):
        return False
    if step.page != page or step.carries_on or page not in all_lessons():
        return step.page == page
    source = all_lessons()[page].data.source
    return source(settings) == source(step.settings)


def _invitation(settings: Settings) -> Invitation:
    return Invitation(address(built_in_plans()[0], 0, settings))


def _goal(step: CourseStep, stage: Stage) -> str:
    if not step.goals or stage.is_hidden:
        return ""
    return "met" if all(goal.is_met(stage.facts) for goal in step.goals) else "open"


def _goal_fault(step: CourseStep, stage: Stage, settings: Settings) -> str:
    # Another tab has other facts, and that is no fault of the plan.
    if stage.facts and settings.get(link.VIEW) == step.settings.get(link.VIEW):
        for goal in step.goals:
            if goal.fact not in stage.facts:
                return f" (Its goal is on {goal.fact}, but this page has {', '.join(stage.facts)}.)"
    return ""
