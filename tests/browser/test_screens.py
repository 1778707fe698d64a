"""The first screen on a laptop, a tablet and a phone, and what an accessibility check finds."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.test_pages import SMALLEST_TEXT, assert_on_screen

LESSONS = ("", "descent?step=0", "variance", "overfitting", "lasso", "bikeshare", "model")
TOUCH = {"has_touch": True}
SCREENS = {
    "laptop": {"viewport": {"width": 1280, "height": 720}},
    "tablet": {"viewport": {"width": 820, "height": 1180}, **TOUCH},
    "phone": {"viewport": {"width": 390, "height": 720}, **TOUCH},
}
IS_UNCOVERED = """(node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return [0.1, 0.5, 0.9].every((part) =>
        node.contains(document.elementFromPoint(x + part * width, y + part * height)));
}"""


@pytest.mark.parametrize("screen", SCREENS)
def test_each_lessons_main_chart_and_its_control_share_the_first_screen(new_student, screen):
    student = new_student(**SCREENS[screen])
    for link in LESSONS:
        page = student.follow(link).page
        control = page.locator(".stage .slider, .stage .controls .extras button").first
        assert_on_screen(student, ".stage .asks, .stage .chart.main .frame")
        expect(control).to_be_in_viewport(ratio=1)
        for part in control, page.locator(".chart.main .frame"):
            page.wait_for_function(IS_UNCOVERED, arg=part.element_handle())
        for frame in page.locator(".frame").all():
            box = frame.bounding_box()
            assert box["width"] > 280 and 200 < box["height"] < 1.6 * box["width"], (link, box)
        assert page.evaluate("document.querySelector('main').scrollWidth <= innerWidth"), link
        if screen == "laptop":
            assert_on_screen(student, "h1, .chart, .verdict, .lead > button, .st-key-take-away")
            for settings in page.get_by_test_id("stSidebar").locator("summary").all():
                settings.click()
            words = ".stApp *:not(.frame *, .legend *, [data-testid=stIconMaterial], style)"
            assert page.evaluate(SMALLEST_TEXT, words) >= 18, link
            assert page.evaluate(SMALLEST_TEXT, ".frame text, .legend span") >= 16, link
            for figure in page.locator(".figure").all():
                assert len(figure.get_attribute("aria-label")) > 20, link


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_an_accessibility_check_passes_on_each_page(new_student, theme):
    student, found = new_student(color_scheme=theme), []

    def check(where):
        rules = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
        options = {"runOnly": rules, "resultTypes": ["violations"]}
        for broken in Axe().run(student.page, options=options).response["violations"]:
            found.extend((where, broken["id"], node["html"][:150]) for node in broken["nodes"])

    asked = "?plan=line&part=1&hide=1&question=Why&choices=Up~Down&class=1"
    for link in (*LESSONS, asked, "course", "check", "data"):
        student.follow(link)
        check(link)
    student.page.get_by_role("button", name="Penguins").click()
    student.page.wait_for_url("**data=upload*")
    student.settle()
    check("an upload")
    assert found == []


def test_choosing_a_page_on_a_phone_closes_the_side_bar(new_student):
    student = new_student(**SCREENS["phone"]).open()
    student.page.get_by_test_id("stExpandSidebarButton").tap()
    student.go_to("Overfitting")
    expect(student.page.get_by_test_id("stSidebarNav")).not_to_be_in_viewport()


def test_the_explanation_is_one_press_away_and_compare_is_under_the_code(student):
    student.open().press("Explanation ↓")
    expect(student.page.get_by_role("tab", name="The code")).to_be_in_viewport()
    expect(student.page.locator(".stage .tabs")).not_to_contain_text("scikit-learn")
    student.view("The code").page.locator(".st-key-compare button").click()
    expect(student.page.locator(".verdict")).to_contain_text("agree")
    expect(student.page.locator(".verdict")).to_be_in_viewport()


def test_shares_frame_shows_only_the_stage_and_adds_nothing_to_its_hosts_history(student):
    student.open("descent?rate=0.02&step=0").press("Share").press(
        "Copy as a frame for a course page"
    )
    html, page = student.page.get_by_role("dialog").locator("code").inner_text(), student.page
    page.route("**/course-page", lambda route: route.fulfill(content_type="text/html", body=html))
    page.goto(f"{student.url}/course-page")
    app, entries = page.frame_locator("iframe"), page.evaluate("history.length")
    box = app.get_by_label("Type a value: learning rate")
    expect(box).to_have_value("0.02")
    expect(
        app.locator("h1, [data-testid=stSidebar], .st-key-lesson").filter(visible=True)
    ).to_have_count(0)
    box.fill("0.03")
    box.press("Enter")
    expect(app.locator(".verdict")).to_contain_text("Diverged")
    page.wait_for_function("frames[0].location.search.includes('rate=0.03')")
    assert page.evaluate("history.length") == entries
    assert page.evaluate("frames[0].location.search.includes('embed=true')")


def test_share_can_hide_the_result_on_the_teachers_own_screen(student):
    student.open("overfitting").press("Share")
    student.press("Ask it on this screen, with the result hidden")
    expect(student.page.locator(".verdict")).to_contain_text("hidden")
    assert student.query == {"hide": "1"}
