"""Plans, read from Markdown files. docs/teaching.md describes the format."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from linreg_app import link
from linreg_app.datasets.course import course_folder
from linreg_app.lessons import all_lessons, all_settings, read_link
from linreg_app.lessons.course import MOST_STEPS
from linreg_app.settings import Changes, Settings
from linreg_app.stage import question

BUILT_IN = Path(__file__).with_name("plans")
MOST_BYTES = 200_000
# As in a browser, one that is never closed runs to the end.
COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.S)
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


@dataclass(frozen=True)
class Goal:
    """On one of `Stage.facts`."""

    fact: str
    comparison: str
    value: float | str

    def is_met(self, facts: Mapping[str, float | str]) -> bool:
        found = facts.get(self.fact)
        is_comparable = found is not None and isinstance(found, str) == isinstance(self.value, str)
        return is_comparable and bool(COMPARISONS[self.comparison](found, self.value))


@dataclass(frozen=True)
class CourseStep:
    """`then` is said once every goal is met, or the result revealed."""

    title: str
    page: str
    settings: Settings
    text: str = ""
    then: str = ""
    goals: tuple[Goal, ...] = ()
    # The labels of the controls, and titles of the panels, that the step points at.
    shows: tuple[str, ...] = ()
    # It changes only what its link names, and keeps the student's data and other settings.
    carries_on: bool = False


@dataclass(frozen=True)
class Plan:
    """A file with a `fault` has no steps."""

    name: str
    title: str
    about: str = ""
    steps: tuple[CourseStep, ...] = ()
    fault: str = ""


@cache
def built_in_plans() -> list[Plan]:
    """A file's name is its place in the course, a hyphen, and the plan's name in links."""
    paths = sorted(BUILT_IN.glob("*.md"))
    return [parse(path.stem.partition("-")[2], path.read_text(encoding="utf-8")) for path in paths]


def all_plans() -> dict[str, Plan]:
    """The built-in ones, and then the instructor's."""
    paths = [each for each in course_folder().glob("[!.~]*.md") if each.stem.lower() != "readme"]
    own = [_read(f"course:{path.stem}", path, path.stat().st_mtime_ns) for path in sorted(paths)]
    return {plan.name: plan for plan in (*built_in_plans(), *own)}


@lru_cache(maxsize=256)
def _read(name: str, path: Path, modified: int) -> Plan:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(f"it is over {MOST_BYTES // 1000} kB")
        return parse(name, path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        fault = f"line {error.object[: error.start].count(10) + 1} is not UTF-8"
    except (ValueError, OSError) as error:
        fault = str(error.strerror if isinstance(error, OSError) else error)
    return Plan(name, path.stem, fault=f"{path.name} cannot be used: {fault}.")


def parse(name: str, text: str) -> Plan:
    """Raises ValueError, naming the line."""
    title, about = "", ""
    steps: list[CourseStep] = []
    uncommented = COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    for number, line in enumerate(map(str.strip, uncommented.splitlines()), 1):
        try:
            if line.startswith("## "):
                steps.append(_step(line[3:].strip(), len(steps)))
            elif line.startswith("# ") and not title:
                title = line[2:].strip()
            elif steps and (field := re.fullmatch(r"[-*] +(\w+): *(.*)", line)):
                steps[-1] = _with_field(steps[-1], field[1].lower(), field[2])
            elif steps:
                steps[-1] = replace(steps[-1], text=f"{steps[-1].text} {line}".strip())
            else:
                about = f"{about} {line}".strip()
        except ValueError as error:
            raise ValueError(f"line {number}, {error}") from None
    if not steps:
        raise ValueError("line 1 is followed by no step, such as ## [Title](/descent?rate=0.02)")
    return Plan(name, title or name.removeprefix("course:"), about, tuple(steps))


def _step(heading: str, n_before: int) -> CourseStep:
    if n_before >= MOST_STEPS:
        raise ValueError(f"a plan may have {MOST_STEPS} steps")
    if not (found := re.fullmatch(r"\[([^][]+)\]\((\S+)\)", heading)):
        raise ValueError("a step's heading must be a link, such as [Title](/descent?rate=0.02)")
    # Only the page and the settings count, so that a link from Share can be pasted as it is.
    url = urlsplit(found[2])
    page = url.path.rpartition("/")[2] or link.LANDING_PAGE
    parameters = dict(parse_qsl(url.query, keep_blank_values=True))
    if page not in (*all_lessons(), "data"):
        raise ValueError(f"there is no page named {page}")
    settings = read_link(parameters)
    for name, value in parameters.items():
        if name not in all_settings():
            raise ValueError(f"links have no parameter named {name}")
        if all_settings()[name] not in settings.values:
            raise ValueError(f"{value or 'nothing'} is no value of {name}")
    return CourseStep(found[1], page, settings)


def _with_field(step: CourseStep, name: str, value: str) -> CourseStep:
    match name:
        case "then":
            return replace(step, then=value)
        case "keep" if value.lower() in ("yes", "no"):
            return replace(step, carries_on=value.lower() == "yes")
        case "keep":
            raise ValueError("Keep is yes or no")
        case "goal":
            return replace(step, goals=(*step.goals, _goal(value)))
        case "show":
            return replace(step, shows=tuple(map(str.strip, value.split("|"))))
        case "predict" if 0 < len(value) <= link.MOST_QUESTION_LENGTH:
            changes: Changes = {link.QUESTION: value, link.HIDE: True}
            return replace(step, settings=step.settings.changed(changes))
        case "predict":
            raise ValueError(f"a question has 1 to {link.MOST_QUESTION_LENGTH} characters")
        case "answers" if not step.settings.get(link.QUESTION):
            raise ValueError("Answers must follow Predict")
        case "answers":
            return replace(step, settings=step.settings.changed(question.answers(value)))
    raise ValueError(f"{name} is none of Goal, Predict, Answers, Then, Show and Keep")


def _goal(text: str) -> Goal:
    if not (found := re.fullmatch(r"(\w+) *([<>=]) *([\w.+-][\w .+-]*)", text)):
        raise ValueError("a goal is written like loss < 6 or status = converged")
    try:
        return Goal(found[1], found[2], float(found[3]))
    except ValueError:
        if found[2] != "=":
            raise ValueError(f"{found[2]} needs a number, and {found[3]} is none") from None
        return Goal(found[1], found[2], found[3])
