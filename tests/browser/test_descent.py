"""The descent in a browser."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from linreg_core import textbook, with_ones
from tests.browser.test_gestures import X, Y, numbers, pixel, ring


def test_a_click_on_the_contours_starts_descent_there(student):
    student.open("descent?view=contours")
    student.page.mouse.click(*pixel(student, 4.0, 1.5, chart=2))
    bias, weight = map(float, student.settle().query["start"].split("_"))
    assert (bias, weight) == pytest.approx((1.5, 4), abs=0.1)
    model = textbook.LinearModel(1)
    model.w = np.array([bias, weight])
    model.train(with_ones(X[:, None]), Y, 0.01, 50)
    assert numbers(student.page.locator(".readout").inner_text())[2:] == pytest.approx(
        model.w, 1e-3
    )
    ring(student, "Where descent starts").press("Shift+ArrowDown")
    assert float(student.settle().query["start"].split("_")[0]) < bias - 0.3
    assert "start" not in student.press("Usual start").query


@pytest.mark.parametrize("settings", ["", "&data=bikeshare", "&rate=0.03"])
def test_playback_moves_everything_together_without_the_server(student, settings):
    frames = []
    student.page.on("websocket", lambda socket: socket.on("framesent", frames.append))
    student.open(f"descent?view=contours{settings}")
    ranges = "[...document.querySelectorAll('.figure')].map((plot) => plot.layout.yaxis.range)"
    axes, sent = student.page.evaluate(ranges), len(frames)
    student.page.get_by_label("Speed").select_option("0.5")
    student.press("Play")
    marks = "[...document.querySelectorAll('.marks.playing')].map((svg) => svg.innerHTML)"
    expect(student.page.locator(".readout")).to_contain_text(re.compile(r"Epoch [0-3] "))
    first = student.page.evaluate(marks)
    expect(student.page.locator(".readout")).to_contain_text(re.compile(r"Epoch (9|1\d) "))
    assert all(a != b for a, b in zip(first, student.page.evaluate(marks), strict=True))
    assert len(frames) == sent and student.page.evaluate(ranges) == axes
    assert student.press("Pause").verdict.startswith("New ")


def test_each_step_shows_the_arithmetic_of_the_plain_loop(student):
    student.open("descent?epochs=5000").press("Step forward").press("Step forward")
    assert student.query["step"] == "1"
    student.slider("Playhead").fill("200")
    epoch = int(student.settle().query["step"])
    assert student.press("Step back").query["step"] == str(epoch - 1)
    student.open("descent?step=7")
    model, rows = textbook.LinearModel(1), with_ones(X[:, None])
    model.train(rows, Y, 0.01, 7)
    gradient = model.gradient(rows, Y, model.forward(rows))
    for at, told in enumerate(student.verdict.splitlines()):
        expected = [model.w[at], 0.01, gradient[at], model.w[at] - 0.01 * gradient[at]]
        assert numbers(told) == pytest.approx(expected, rel=1e-5)
    assert student.press("End: show the finished run").verdict.startswith("Crawling")


def test_with_reduced_motion_playback_is_a_slide_show(new_student):
    student = new_student(reduced_motion="reduce").open("descent?epochs=20")
    student.page.evaluate(
        """() => { window.pictures = 0; new MutationObserver(() => window.pictures++)
            .observe(document.querySelector(".readout"), { childList: true }); }"""
    )
    student.press("Play")
    expect(student.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert 2 <= student.page.evaluate("window.pictures") <= 7


def test_up_to_four_runs_are_pinned(student):
    student.open("descent")
    for rate in ("0.001", "0.002", "0.003", "0.004"):
        student.type("Learning rate", rate).press("Pin")
    student.type("Learning rate", "0.02")
    expect(student.page.get_by_role("button", name="Pin", exact=True)).to_be_disabled()
    assert student.page.locator(".legend").nth(1).inner_text().count("Rate") == 5
    assert "rates" not in student.press("Unpin all").query
