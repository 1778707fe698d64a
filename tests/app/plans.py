"""Follows a link of the course without a browser."""

from functools import partial

from linreg_app.lessons import all_lessons, read_link
from linreg_app.lessons.check.stage import build as check
from linreg_app.lessons.course.guide import Guide, with_guide
from linreg_app.lessons.lesson import staged
from linreg_app.stage.parts import BLANK
from tests.app.harness import build, parse


def visit(address, pasted="", upload=None):
    """The stage, with the guide above it. Of a parameter that is given twice, the last counts."""
    page, parameters = parse(address)
    settings = read_link(parameters)
    if page == "check":
        problem = all_lessons()[page].data.open(settings).pose()
        stage = staged(partial(check, pasted=pasted, own_start=""), settings, problem)
    elif page in ("data", "course"):
        stage = BLANK
    else:
        stage = build(page, settings, upload)
    return with_guide(stage, page, settings)


def guide(stage):
    (found,) = (extra for extra in stage.extras if isinstance(extra, Guide))
    return found
