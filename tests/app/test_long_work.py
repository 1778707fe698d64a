"""Long work gets further in each slice, and keeps no other student waiting."""

import asyncio
import json
from itertools import count
from threading import Event

import numpy as np
import pytest

from linreg_app import progress
from linreg_app.lessons.variance.samples import N_SAMPLES
from linreg_app.lessons.work import Work
from linreg_app.server import gesture_socket
from linreg_app.server.desk import Desk
from linreg_app.stage.parts import BLANK
from tests.app.harness import open_link, table
from tests.browser.driver import run


@pytest.mark.parametrize("view", ["samples", "rows"])
def test_many_fits_get_further_in_each_slice(view, monkeypatch):
    """A sample that lacks an outlier is fitted from its own rows, as a piece of its own."""
    random = np.random.default_rng(0)
    x = np.r_[2, 3, 4, random.random(300)]
    y, link = random.normal(size=len(x)), f"variance?view={view}&degree=2"
    expected = open_link(link, table(y, x=x)).verdict
    # By this clock, a slice ends at its second report.
    monkeypatch.setattr(progress, "thread_time", count().__next__)
    upload, fractions = table(y, x=x), []
    for _ in range(N_SAMPLES + 1):
        try:
            with progress.time_slice(1):
                assert open_link(link, upload).verdict == expected
            break
        except progress.Unfinished as cut:
            fractions.append(cut.fraction)
    assert fractions == sorted(set(fractions))
    assert 3 < len(fractions) <= N_SAMPLES


def test_an_answer_that_is_stuck_gives_up_its_turn():
    freed, stuck, quick = Event(), Desk(Work("fit")), Desk(Work("fit"))
    stuck.make, quick.make = lambda _: (BLANK, freed.wait(30)), lambda _: (BLANK, None)

    async def ask_both():
        gesture = {"kind": "refresh", "number": 7}
        first, second = (
            asyncio.create_task(gesture_socket.answer_in_turn(desk, gesture))
            for desk in (stuck, quick)
        )
        assert json.loads((await second).message)["answers"] == 7 and not first.done()
        freed.set()
        assert json.loads((await first).message)["answers"] == 7

    run(ask_both())


def test_a_change_during_long_work_gets_only_a_brief_slice_out_of_turn(monkeypatch):
    monkeypatch.setattr(progress, "thread_time", count(step=0.001).__next__)
    desk = Desk(Work("fit"))

    def second_of_work(_):
        for millisecond in range(1000):
            progress.report(millisecond / 1000, "Fitting…")

    def seconds_given(number):
        reply = run(gesture_socket.answer_in_turn(desk, {"kind": "refresh", "number": number}))
        return json.loads(reply.message)["unfinished"]["fraction"]

    desk.make = second_of_work
    assert seconds_given(1) == pytest.approx(0.05, abs=0.002)
    assert seconds_given(2) < 0.005


def test_at_a_reveal_no_rerun_begins_until_the_whole_class_has_its_answer(monkeypatch):
    monkeypatch.setattr(gesture_socket, "TURN_SECONDS", 30)
    desks, made = [Desk(Work("fit")) for _ in range(20)], []
    for desk in desks:
        desk.make = lambda settings: (BLANK, made.append(settings))

    async def made_when_answered(desk):
        reply = await gesture_socket.answer_in_turn(desk, {"kind": "refresh", "number": 1})
        assert reply.causes_rerun
        return len(made)

    async def ask_all():
        return await asyncio.gather(*map(made_when_answered, desks))

    assert run(ask_all()) == [20] * 20
