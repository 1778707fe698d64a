"""An instructor's plans, from the course folder."""

import os
import re

import pytest

from linreg_app.lessons.course.plans import MOST_BYTES, MOST_STEPS, all_plans
from linreg_app.paths import ROOT
from tests.app.harness import LESSONS
from tests.app.plans import guide, visit

MANUAL = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
START = "# Mine\n\n<!-- two\nlines -->\n## [A step](/descent)\n"


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.setenv("LINREG_COURSE_FOLDER", str(tmp_path))

    def write(text, encoding="utf-8"):
        (tmp_path / "mine.md").write_bytes(text.encode(encoding))
        return all_plans()["course:mine"]

    return write


def test_the_manuals_example_works_as_it_says(save):
    plan = save(re.search("```markdown\n(.*?)```", MANUAL, re.S)[1])
    assert plan.fault == "" and len(plan.steps) == 2
    label, first = guide(visit("?plan=course:mine")).forward
    assert label == "Start" and visit(first).is_hidden
    assert visit(f"{first}&hide=0").facts["status"] == "diverged"
    second = guide(visit(first)).forward[1]
    assert guide(visit(second)).goal == "open"
    assert guide(visit(f"{second}&epochs=400")).goal == "met"


def test_the_manual_lists_the_facts_that_each_page_has():
    rows = dict(re.findall(r"^\| `/(\w*)` \|(.*)\|$", MANUAL, re.M))
    assert {page or "fit" for page in rows} == {*LESSONS, "check"}
    for page, row in rows.items():
        views = [tab.changes for tab in visit(page).tabs]
        links = [f"{page}?view={view}" for changes in views for view in changes.values()]
        found = {fact for each in (page, *links) for fact in visit(each).facts}
        listed = set(re.findall(r"`(\w+)`", row + rows["model"] * (page == "bikeshare")))
        # The test error is a fact only while the test set is open.
        assert found == listed - {"test_error"}, page


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("## A step", "must be a link"),
        ("## [A step](/nowhere)", "no page named nowhere"),
        ("## [A step](/descent?rat=1)", "no parameter named rat"),
        ("## [A step](/descent?rate=fast)", "fast is no value of rate"),
        ("## [A step](/descent?rate=)", "is no value of rate"),
        ("## [A step](http://[x/descent)", "URL"),
        ("- Gaol: loss < 6", "gaol is none of"),
        ("- Goal: a low loss", "written like"),
        ("- Goal: loss <= 6", "written like"),
        ("- Goal: loss < six", "needs a number"),
        ("- Predict:", "a question has"),
        (f"- Predict: {'Why? ' * 70}", "a question has"),
        ("- Answers: Yes | No", "must follow Predict"),
        ("- Keep: maybe", "yes or no"),
    ],
)
def test_a_faulty_line_is_reported_by_its_number(save, line, cause):
    plan = save(f"{START}{line}\n")
    assert plan.fault.startswith("mine.md cannot be used: line 6, ") and cause in plan.fault
    assert guide(visit("descent?plan=course:mine&part=1")).text == plan.fault


@pytest.mark.parametrize(
    ("text", "encoding", "says"),
    [
        (f"{START}- Predict: Why?\n- Answers: Yes", "utf-8", "line 7, answers are"),
        ("# Only a title", "utf-8", "line 1 is followed by no step"),
        (f"{START}Café", "cp1252", "line 6 is not UTF-8"),
        ("## [A step](/)\n" * (MOST_STEPS + 1), "utf-8", f"line {MOST_STEPS + 1}, a plan may"),
        (START + "x" * MOST_BYTES, "utf-8", "over 200 kB"),
    ],
    ids=["one answer", "no step", "encoding", "too many steps", "too large"],
)
def test_a_faulty_file_is_reported_and_spoils_no_other_plan(save, text, encoding, says):
    assert says in save(text, encoding).fault
    assert guide(visit("model?plan=own&part=7")).forward == ("Finish", "course")


def test_a_goal_on_a_fact_that_the_page_lacks_names_those_that_it_has(save):
    save("## [A step](/)\nDrag.\n- Goal: los < 6")
    told = guide(visit("?plan=course:mine&part=1")).text
    assert told == "Drag. (Its goal is on los, but this page has loss, slope.)"


def test_a_file_from_windows_with_a_link_from_share_is_read_and_then_read_again(save, tmp_path):
    text = "# Mine\r\n## [A step](https://example.org/stats/descent?rate=0.02)\r\nOne\r\ntwo.\r\n"
    plan = save(text, "utf-8-sig")
    assert (plan.title, plan.steps[0].text) == ("Mine", "One two.")
    assert guide(visit("?plan=course:mine")).forward[1].startswith("descent?part=1&")
    os.utime(tmp_path / "mine.md", (0, 0))
    all_plans()
    assert save(text.replace("Mine", "Ours")).title == "Ours"


def test_a_plan_that_is_not_there_is_named(save):
    assert "no lesson named course:gone" in guide(visit("?plan=course:gone&part=1")).text
