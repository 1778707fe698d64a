"""Each page in a real browser: deep links, what fits the screen, and the address bar."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import serve

CONTROLS = {
    "fit": ("Fit a line", "Weight", "ArrowRight"),
    "descent": ("Gradient descent", "Learning rate", "ArrowRight"),
    "variance": ("Bias and variance", "Degree", "End"),
    "overfitting": ("Overfitting", "Number of features", "Home"),
    "lasso": ("Lasso", "Lasso alpha", "PageUp"),
}
PAGES = [*CONTROLS, "bikeshare"]
SMALLEST_TEXT = """(selector) => Math.min(...[...document.querySelectorAll(selector)]
    .filter((node) => node.checkVisibility() && node.getBoundingClientRect().width > 1)
    .filter((node) => [...node.childNodes].some((part) => part.nodeType === 3 && part.data.trim()))
    .map((node) => parseFloat(getComputedStyle(node).fontSize)))"""


def assert_on_screen(student, selector):
    size = student.page.viewport_size
    boxes = [each.bounding_box() for each in student.page.locator(selector).all()]
    assert boxes
    for box in boxes:
        assert box["x"] >= 0 and box["x"] + box["width"] <= size["width"] + 1
        assert box["y"] >= 0 and box["y"] + box["height"] <= size["height"] + 1


@pytest.mark.parametrize("page", PAGES)
def test_a_deep_link_on_a_fresh_server_opens_a_page_whose_charts_follow_its_controls(
    new_student, page
):
    with serve() as fresh:
        student = new_student(fresh.url, reduced_motion="reduce").open(page)
        expect(student.page.get_by_test_id("stSidebarNav")).to_contain_text("Gradient descent")
        before = student.drawing
        if page in CONTROLS:
            title, slider, key = CONTROLS[page]
            expect(student.page.get_by_role("heading", level=1)).to_contain_text(title)
            student.nudge(slider, key)
        else:
            student.press("temperature")
        assert before and student.drawing != before
        student.page.goto("about:blank")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768), (1920, 1080)])
def test_projector_mode_fills_the_screen_and_stays_in_the_link(new_student, width, height):
    student = new_student(viewport={"width": width, "height": height}).open("descent")
    student.page.get_by_text("Projector").click()
    expect(student.page.get_by_test_id("stSidebar")).to_be_hidden()
    student.settle().page.reload()
    student.settle()
    assert student.query == {"projector": "1"}
    expect(student.page.get_by_role("tab", name="Lesson")).to_be_hidden()
    assert_on_screen(student, "h1, .stage .chart, .stage .player, .stage .verdict")
    verdict = student.page.locator(".verdict").bounding_box()
    assert verdict["y"] + verdict["height"] > 0.95 * height and verdict["width"] > 0.93 * width
    assert student.page.evaluate(SMALLEST_TEXT, ".frame text") > 19


def test_charts_follow_the_window_and_the_theme(new_student):
    student = new_student(color_scheme="dark").open("descent?view=contours&step=3")
    tick = student.page.locator(".xtick text").first
    pale = re.compile(r"rgb\(2\d\d,")
    expect(tick).to_have_css("fill", pale)
    student.page.set_viewport_size({"width": 390, "height": 800})
    student.page.wait_for_function(
        """() => [...document.querySelectorAll(".frame")].every((frame) => {
            const [plot, marks] = [".nsewdrag", ".marks"].map((part) =>
                frame.querySelector(part).getBoundingClientRect());
            return plot.width > 240 && plot.right < 390
                && ["x", "y", "width", "height"].every((side) =>
                    Math.abs(plot[side] - marks[side]) < 1.5);
        })"""
    )
    student.page.emulate_media(color_scheme="light")
    expect(tick).not_to_have_css("fill", pale)


def test_each_lesson_opens_on_its_own_data_until_one_is_picked(student):
    assert "CO₂" in student.open().caption
    assert "Synthetic" in student.go_to("Overfitting").caption
    student.pick_dataset("Bikeshare")
    for title in ("Lasso", "Fit a line", "Gradient descent"):
        assert "Bikeshare" in student.go_to(title).caption
        assert student.query == {"data": "bikeshare"}


def test_settings_survive_a_change_of_page_a_reload_and_the_back_button(student):
    student.open("descent").type("Learning rate", "0.02")
    earlier = student.verdict
    later = student.type("Epochs", "900").verdict
    assert student.query == {"rate": "0.02", "epochs": "900"}
    student.page.go_back()
    expect(student.page.locator(".verdict")).to_have_text(earlier)
    student.page.go_forward()
    expect(student.page.locator(".verdict")).to_have_text(later)
    assert student.go_to("Lasso").go_to("Gradient descent").verdict == later
    student.page.go_back()
    expect(student.page.get_by_role("heading", level=1)).to_contain_text("Lasso")
    assert student.settle().query == {}
    student.go_to("Gradient descent")
    student.page.reload()
    assert student.settle().verdict == later


def test_the_side_bar_changes_the_data_and_the_link(student):
    student.open("descent")
    student.page.locator("summary", has_text="Descent settings").click()
    student.page.get_by_text("Standardised", exact=True).click()
    expect(student.page.locator(".more")).to_contain_text("largest stable rate is 1.")
    student.settle().page.locator("summary", has_text="Data settings").click()
    student.page.get_by_text("Hold out validation rows").click()
    expect(student.page.locator(".stage .caption")).to_contain_text("24 validate by time")
    assert student.settle().query == {"holdout": "1", "scaling": "standardised"}


def test_buttons_that_change_the_data_redraw_it(student):
    before = student.open("overfitting").verdict
    student.press("New draw")
    expect(student.page.locator(".verdict")).not_to_have_text(before)
    student.press("More features than rows")
    expect(student.page.locator("figcaption").last).to_contain_text("200 features")
    assert "median" in student.press("30 draws").verdict


def test_a_question_hides_the_result_until_it_is_revealed(student):
    student.open("descent?rate=0.03&hide=1&question=<b>It</b>+![x](//a.example/x)?")
    expect(student.page.locator(".question")).to_have_text("<b>It</b> ![x](//a.example/x)?")
    assert "Diverged" not in student.page.locator(".stage").inner_text()
    assert student.press("Reveal the result").verdict.startswith("Diverged")


def test_share_gives_a_link_that_opens_the_same_numbers_elsewhere(new_student):
    teacher = new_student().open("lasso?projector=1&view=sweep").type("Lasso alpha", "0.0042")
    teacher.press("Pin").press("0.01").press("Share")
    dialog = teacher.page.get_by_role("dialog")
    expect(dialog.get_by_alt_text("QR code of the link")).to_be_visible()
    teacher.page.wait_for_timeout(500)
    assert dialog.get_by_alt_text("QR code of the link").bounding_box()["height"] > 450
    assert_on_screen(teacher, ".qr")
    expect(dialog).to_contain_text("answers only this computer")
    dialog.get_by_text("Open with the result hidden").click()
    expect(dialog.locator("code")).to_contain_text("hide=1")

    pupil = new_student()
    pupil.page.goto(dialog.locator("code").inner_text())
    assert pupil.settle().press("Reveal the result").verdict == teacher.verdict
    expect(pupil.page.locator(".legend").first).to_contain_text("Alpha 0.0042")


def test_thirty_slow_draws_show_their_progress_over_the_charts(student):
    student.open("lasso?view=sweep&rows=150&features=200&mode=added&truth=dense&alpha=0.00002")
    student.page.get_by_role("button", name="30 draws").click()
    expect(student.page.get_by_text("Fitting 30 draws…")).to_be_visible()
    assert_on_screen(student, ".stage .progress, .stage .chart")
    assert "median" in student.settle().verdict
