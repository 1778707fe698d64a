"""The descent in a browser."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from linreg_core import textbook, with_ones
from tests.browser.test_gestures import X, Y, numbers, pixel, ring


def test_a_click_on_the_contours_starts_descent_there(student):
    student.open("descent?step=50")
    student.page.mouse.click(*pixel(student, 0.5, 4.0, chart=1))
    bias, weight = map(float, student.settle().query["start"].split("_"))
    assert (bias, weight) == pytest.approx((0.5, 4), abs=0.1)
    model = textbook.LinearModel(1)
    model.w = np.array([bias, weight])
    model.train(with_ones(X[:, None]), Y, 0.01, 50)
    assert numbers(student.page.locator(".readout").inner_text())[2:] == pytest.approx(
        model.w, 1e-3
    )
    ring(student, "Where descent starts").press("Shift+ArrowDown")
    assert float(student.settle().query["start"].split("_")[1]) < weight - 0.3
    assert "start" not in student.press("Usual start").query


@pytest.mark.parametrize("settings", ["", "&data=bikeshare", "&rate=0.03", "&batch=8&rates=0.002"])
def test_playback_moves_everything_together_without_the_server(student, settings):
    frames = []
    student.page.on("websocket", lambda socket: socket.on("framesent", frames.append))
    student.open(f"descent?step=0{settings}")
    ranges = "[...document.querySelectorAll('.figure')].map((plot) => plot.layout.yaxis.range)"
    axes = student.page.evaluate(ranges)
    student.page.get_by_label("Speed").select_option("0.5")
    student.press("Play")
    marks = "[...document.querySelectorAll('.marks.playing')].map((svg) => svg.innerHTML)"
    expect(student.page.locator(".readout")).to_contain_text(re.compile(r"^\w+ [0-3] "))
    first = student.page.evaluate(marks)
    expect(student.page.locator(".readout")).to_contain_text(re.compile(r"^\w+ (9|1\d) "))
    assert all(a != b for a, b in zip(first, student.page.evaluate(marks), strict=True))
    # Streamlit's socket has asked for the page, and ours has given its token.
    assert len(frames) == 2 and student.page.evaluate(ranges) == axes
    assert student.press("Pause").verdict.startswith("New ")


def test_each_step_shows_the_arithmetic_of_the_plain_loop(student):
    student.open("descent?epochs=5000&step=0").press("+1: step forward")
    assert student.query["step"] == "1"
    student.slider("Playhead").fill("150")
    epoch = int(student.settle().query["step"])
    assert student.press("−1: step back").query["step"] == str(epoch - 1)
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
            .observe(document.querySelector(".readout"),
                { characterData: true, subtree: true }); }"""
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
    assert "runs" not in student.press("Unpin all").query


FRAMES_SEEN = """window.seen = new Set(); new MutationObserver(() => {
    const told = document.querySelector(".readout")?.textContent;
    if (told) window.seen.add(told);
}).observe(document, { subtree: true, characterData: true })"""


@pytest.mark.parametrize(
    ("settings", "motion", "plays"),
    [
        ("", "no-preference", True),
        ("", "reduce", False),
        ("&step=3", "no-preference", False),
        ("&hide=1", "no-preference", False),
    ],
)
def test_the_run_plays_once_on_arrival(new_student, settings, motion, plays):
    student = new_student(reduced_motion=motion)
    student.page.add_init_script(FRAMES_SEEN)
    student.open(f"descent?epochs=8{settings}")
    if "hide" in settings:
        student.press("Reveal the result")
    play = student.page.get_by_role("button", name="Play", exact=True)
    student.page.wait_for_timeout(300)
    expect(play).to_be_visible()
    assert (student.page.evaluate("window.seen.size") > 4) == plays
    student.type("Epochs", 90).view("Loss")
    assert play.is_visible() and ("step" not in student.query)


def test_a_diverging_path_is_drawn_only_along_the_steps_that_it_took(new_student):
    student = new_student(reduced_motion="reduce").open("descent?rate=0.033")
    path = student.page.locator(".chart.main .marks.still path").first.get_attribute("d")
    corners = re.findall(r"([ML])(-?[\d.]+),(-?[\d.]+)", path)
    spots = np.array([corner[1:] for corner in corners], float)
    moves = np.diff(spots, axis=0)[[corner[0] == "L" for corner in corners[1:]]]
    moves = moves[np.hypot(*moves.T) > 50]
    # Every step crosses the valley along its steepest axis, so they all have nearly one slope.
    assert len(moves) == 50 and np.ptp(np.arctan(moves[:, 1] / moves[:, 0])) < 0.02


@pytest.mark.parametrize("width", [390, 800, 1280])
def test_no_number_of_the_readout_is_clipped(new_student, width):
    student = new_student(viewport={"width": width, "height": 720})
    readout = student.open("descent?data=bikeshare&rate=0.6&step=100").page.locator(".readout")
    assert readout.evaluate(
        """(node) => { const range = new Range(); range.selectNodeContents(node.firstChild);
            const [text, room] = [range, node].map((each) => each.getBoundingClientRect());
            return text.right <= Math.min(room.right + 1, innerWidth)
                && text.bottom <= room.bottom + 2; }"""
    )
    assert re.search(r"×10[⁰¹²³⁴⁵⁶⁷⁸⁹]+ \(standardised\)$", readout.inner_text())


def test_three_optimisers_race_and_a_link_replays_them(student):
    student.open("descent?step=0").press("Pin").press("Batches, Adam…")
    student.page.get_by_label("Optimiser").select_option("Momentum")
    student.settle().press("Pin").page.get_by_label("Optimiser").select_option("Adam")
    student.settle().type("Batch size", 8).press("+1: step forward")
    legend, told = student.page.locator(".legend").nth(1).inner_text(), student.verdict
    assert all(name in legend for name in ("Plain", "Momentum 0.9", "Adam", "batch 8"))
    assert told.startswith("Velocity")
    lit = student.page.locator(".marks.playing").first.locator("path").last.get_attribute("d")
    assert lit.count("M") == 8
    student.page.reload()
    assert student.settle().verdict == told


def test_a_link_that_pauses_the_same_run_stops_its_playback(new_student):
    student = new_student(reduced_motion="reduce").open("descent?step=3")
    student.press("End: show the finished run").page.get_by_label("Speed").select_option("0.2")
    student.press("Play").page.go_back()
    expect(student.page.locator(".verdict")).to_contain_text("New bias", timeout=15_000)
    expect(student.page.locator(".readout")).to_contain_text("Epoch 3 ")


def test_a_third_slider_takes_no_height_from_the_surface(student):
    student.open("descent?step=0&batch=8")
    pin, tab = (student.page.get_by_text(name, exact=True) for name in ("Pin", "Surface"))
    assert abs(pin.bounding_box()["y"] - tab.bounding_box()["y"]) < 15
