"""Dragging, playback and live sliders, checked by the numbers that result."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from linreg_app.datasets import builtin

CO2 = builtin.co2()
X, Y = CO2.features[0].values, CO2.target.values
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


def numbers(text):
    return [float(each) for each in re.findall(r"-?\d+\.?\d*", text.replace("−", "-"))]


def pixel(student, x, y, chart=0):
    """Where Plotly itself draws a point of the data."""
    return (
        student.page.locator(".figure")
        .nth(chart)
        .evaluate(
            """(plot, [x, y]) => {
            const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
            return [box.x + xaxis._offset + xaxis.d2p(x), box.y + yaxis._offset + yaxis.d2p(y)];
        }""",
            [x, y],
        )
    )


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(student, start, end):
    student.page.mouse.move(*start)
    student.page.mouse.down()
    student.page.mouse.move(*end, steps=8)
    student.page.mouse.up()
    student.settle()


def swipe(student, start, end):
    session = student.page.context.new_cdp_session(student.page)
    for at, (x, y) in enumerate(np.linspace(start, end, 8)):
        kind = "touchMove" if at else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    student.settle()


def ring(student, name):
    return student.page.get_by_role("button", name=name)


def hand_loss(student):
    bias, weight = float(student.query["bias"]), float(student.query["weight"])
    return np.mean((Y - bias - weight * X) ** 2)


@pytest.mark.parametrize(("options", "move"), [({}, drag), (PHONE, swipe)], ids=["mouse", "touch"])
def test_dragging_both_ends_lays_the_line_through_the_points(new_student, options, move):
    student = new_student(**options).open()
    for name, height in (("Left end", 1.0), ("Right end", 22.0)):
        start = centre(ring(student, name))
        move(student, start, (start[0], pixel(student, 0, height)[1]))
    assert float(student.query["weight"]) == pytest.approx(2.4, abs=0.08)
    assert numbers(student.verdict)[0] == pytest.approx(hand_loss(student), rel=1e-3)
    assert hand_loss(student) < 5.6


def test_the_loss_follows_the_line_before_it_is_let_go(student):
    before = student.open().verdict
    x, y = centre(ring(student, "Middle"))
    student.page.mouse.move(x + 40, y)
    student.page.mouse.down()
    student.page.mouse.move(x + 40, y - 60, steps=5)
    expect(student.page.locator(".verdict")).not_to_have_text(before)
    assert student.settle().query == {}
    student.page.mouse.up()
    assert student.settle().query["weight"] == "0"


def test_the_keyboard_moves_the_line(student):
    student.open()
    for _ in range(3):
        ring(student, "Right end").press("Shift+ArrowUp")
        student.settle()
    assert float(student.query["weight"]) > 1
    assert numbers(student.verdict)[0] == pytest.approx(hand_loss(student), rel=1e-3)


def test_one_dragged_outlier_moves_the_exact_line_and_reset_brings_it_back(student):
    untouched = student.open("?view=points").verdict
    drag(student, pixel(student, X[112], Y[112]), pixel(student, 9.9, -7))
    number, x, y = map(float, student.query["edits"].split("_"))
    assert (number, x, y) == pytest.approx((113, 9.9, -7), abs=0.2)
    weight, bias = np.polyfit(np.r_[X[:112], x, X[113:]], np.r_[Y[:112], y, Y[113:]], 1)
    assert numbers(student.verdict)[1] == pytest.approx(weight, rel=1e-3)
    assert numbers(student.page.locator(".equations").inner_text())[0] == pytest.approx(bias, 1e-3)
    assert student.press("Reset the points").verdict == untouched


@pytest.mark.parametrize("options", [{}, PHONE], ids=["mouse", "touch"])
def test_points_are_added_and_removed(new_student, options):
    student = new_student(**options).open("?view=points")
    tap = student.page.touchscreen.tap if options else student.page.mouse.click
    tap(*pixel(student, 1, 28))
    assert "all 121 rows" in student.settle().caption
    tap(*pixel(student, X[112], Y[112]))
    assert abs(int(student.settle().query["point"]) - 113) <= 1
    assert "all 120 rows" in student.press("Remove this point").caption
    assert "all 121 rows" in student.press("Add a point").caption
    ring(student, "Point 122").press("Delete")
    assert "all 120 rows" in student.settle().caption


@pytest.mark.parametrize(
    ("page", "label", "name"),
    [("descent", "Learning rate", "rate"), ("lasso", "Lasso alpha", "alpha")],
)
def test_a_live_slider_redraws_while_held_never_blanks_and_ends_on_the_newest_value(
    student, page, label, name
):
    frames = []
    student.page.on("websocket", lambda socket: socket.on("framesent", frames.append))
    before = student.open(page).drawing
    student.page.evaluate(
        """() => { window.blanks = 0; const look = () => {
            const drawn = [...document.querySelectorAll(".figure")].filter((plot) =>
                plot.querySelector(".trace path")?.checkVisibility({ opacityProperty: true }));
            window.blanks += drawn.length < 2; requestAnimationFrame(look); }; look(); }"""
    )
    box = student.slider(label).bounding_box()
    student.page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 10)
    student.page.mouse.down()
    student.page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 10, steps=10)
    assert student.settle().drawing != before
    sent = len(frames)
    student.slider(label).evaluate(
        """(range) => { for (let at = 0; at <= 100; at++) {
            range.value = at; range.dispatchEvent(new Event("input")); } }"""
    )
    student.page.mouse.up()
    student.settle()
    assert len(frames) - sent <= 3
    assert student.slider(label).input_value() == "100"
    assert student.query[name] == student.slider(label).get_attribute("aria-valuetext")
    assert student.page.evaluate("window.blanks") == 0


def test_a_finger_moves_a_slider(new_student):
    student = new_student(**PHONE).open("descent")
    box = student.slider("Learning rate").bounding_box()
    y = box["y"] + box["height"] / 2
    swipe(student, (box["x"] + 0.66 * box["width"], y), (box["x"] + 0.9 * box["width"], y))
    assert student.verdict.startswith("Diverged") and float(student.query["rate"]) > 0.1


def test_a_bad_typed_value_is_explained_and_changes_nothing(student):
    student.open("descent?rate=0.02").type("Learning rate", "fast")
    assert student.verdict.startswith("Learning rate must be a positive number")
    assert student.query == {"rate": "0.02"}


def test_axes_catch_up_with_a_slider_that_is_held_still(student):
    page = student.open("overfitting?count=50").page
    box = student.slider("Number of features").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2, steps=5)
    expect(student.slider("Number of features")).to_have_attribute("aria-valuetext", "1")
    page.wait_for_function(
        """() => [...document.querySelectorAll(".chart")].every(({ view }) =>
            `${view.plot.layout.yaxis.range}` === `${view.chart.figure.layout.yaxis.range}`)"""
    )
    page.mouse.up()


def test_a_sliders_box_shows_all_of_a_long_number(student):
    box = student.open("lasso?penalty=ridge&alpha=123456789012").page.get_by_label("Type a value")
    assert box.input_value() == "123456789012"
    assert box.evaluate("(box) => box.scrollWidth <= box.clientWidth")
