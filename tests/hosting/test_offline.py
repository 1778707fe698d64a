"""A student's browser refuses every other host, and its fixture fails on any request to one."""

import pytest
from playwright.sync_api import expect

from benchmarks.classroom.students import LESSONS
from tests.browser.driver import ROOT

FONTS = """async () => [...await document.fonts.ready]
    .filter((font) => font.status !== "unloaded").map((font) => [font.family, font.status])"""


@pytest.mark.parametrize("page", sorted(path.stem for path in ROOT.glob("pages/*.py")))
def test_a_page_and_all_its_tabs_work_with_this_server_alone(student, page):
    failed = []
    student.page.on("response", lambda answer: answer.status >= 400 and failed.append(answer.url))
    student.open(page)
    for view in student.page.locator(".stage [role=tab]").all_inner_texts():
        assert student.view(view).verdict
    if page in LESSONS:
        lesson = student.page.locator(".st-key-lesson")
        for tab, content in {"The code": "code .token", "The maths": ".katex-html"}.items():
            student.view(tab)
            expect(lesson.locator(f"{content}:visible").first).to_be_visible()
        expect(lesson.locator(".katex-error")).to_have_count(0)
        student.page.wait_for_function(
            "[...document.fonts].some((f) => f.family.includes('KaTeX') && f.status === 'loaded')"
        )

    fonts = student.page.evaluate(FONTS)
    assert any("Source Sans" in family for family, _ in fonts)
    assert [family for family, status in fonts if status == "error"] == []
    # On a deep link, Streamlit first looks for its server under the page's own name.
    assert [url for url in failed if f"/{page}/_stcore/" not in url] == []
