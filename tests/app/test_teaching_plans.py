"""docs/teaching.md says only what its links show."""

import re

import pytest

from linreg_app.paths import ROOT
from linreg_app.stage import Grid
from tests.app.harness import open_link

PLANS = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8").split("\n## ")[1:]
STEP = re.compile(r"^\| (\d+) \| \[.*?\]\(http://localhost:8501/(\S*)\)(.*?)\|.*\|(.*)\|$", re.M)
STEPS = [step for plan in PLANS for step in STEP.findall(plan)]


def test_there_are_three_plans_of_fifty_minutes():
    assert [sum(int(step[0]) for step in STEP.findall(plan)) for plan in PLANS] == [50, 50, 50]


@pytest.mark.parametrize(("minutes", "link", "marked", "says"), STEPS, ids=[s[1] for s in STEPS])
def test_a_link_shows_what_the_plan_says(minutes, link, marked, says):
    if "predict" in marked:
        hidden = open_link(link)
        assert hidden.question and hidden.model is None and "hidden" in hidden.verdict.text
    stage = open_link(link.replace("hide=1", "hide=0"))
    rows = [row for panel in stage.panels if isinstance(panel, Grid) for row in panel.rows]
    arithmetic = stage.player.arithmetic if stage.player else []
    shown = " ".join([stage.caption, stage.verdict.text, *arithmetic, *map(" ".join, rows)])
    quotes = re.findall("“(.*?)”", says)
    assert quotes and [quote for quote in quotes if quote not in shown] == [], shown
