"""A pass through the lessons, an upload and the report in Debian's Firefox."""

import pytest
from playwright.sync_api import expect

from tests.app.harness import open_link
from tests.browser.driver import Student, installed
from tests.browser.test_gestures import centre, drag, pixel, ring
from tests.browser.test_homework import download
from tests.browser.test_pages import CONTROLS, PAGES
from tests.browser.test_upload import upload


@pytest.fixture
def student(playwright, server):
    with playwright.firefox.launch(
        # This channel speaks WebDriver BiDi, so it needs no patched build of Firefox.
        channel="moz-firefox",
        executable_path=installed("firefox-esr"),
        firefox_user_prefs={"network.dns.disabled": True},
    ) as firefox:
        student = Student.in_new_profile(firefox, server.url)
        with student.watching_for_faults():
            yield student
    assert student.faults == []


def test_a_student_goes_through_the_lessons_and_takes_their_own_data_to_a_report(student, tmp_path):
    page = student.page
    for lesson in PAGES:
        opening = student.follow(lesson).drawing
        assert opening and student.verdict == open_link(lesson).verdict.text
        if lesson in CONTROLS:
            student.nudge(*CONTROLS[lesson][1:])
        else:
            student.press("temperature")
        assert student.drawing != opening

    upload(student.go_to("Your data"), "x,y / 1,3 / 2,5 / 3,7 / 4,9")
    assert student.go_to("Your model").drawing
    student.go_to("Fit a line")
    start = centre(ring(student, "Right end"))
    drag(student, start, (start[0], pixel(student, 4, 9)[1]))
    assert centre(ring(student, "Right end"))[1] == pytest.approx(pixel(student, 4, 9)[1], abs=2)
    verdict = student.press("Reveal the exact line").verdict
    assert "y = 1 + 2" in verdict

    page.goto(download(student.press("Take it away"), "Report", tmp_path).as_uri())
    expect(page.locator(".figure .trace .point")).to_have_count(4)
    assert student.verdict == verdict
