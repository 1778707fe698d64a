"""The course, as a student follows it on a phone."""

from playwright.sync_api import expect

from tests.browser.driver import serve

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}


def tap(student, link, count):
    student.page.get_by_role("link", name=link, exact=True).tap()
    expect(student.page.locator(".guide .count")).to_have_text(count)
    student.settle()


def test_a_student_starts_meets_a_goal_predicts_and_goes_on_to_another_page(new_student):
    student = new_student(**PHONE).open()
    page, goal = student.page, student.page.locator(".guide .goal")
    tap(student, "Start the course", "1 of 7")
    expect(goal).to_have_text("Goal: not yet")
    student.type("Weight", 2.4).type("Bias", 0)
    expect(goal).to_have_text("✓ Goal met")

    for step in (2, 3, 4):
        tap(student, "Next", f"{step} of 7")
    assert "2.385" not in page.locator("body").inner_text()
    page.get_by_role("textbox", name="Your answer").fill("2.5")
    student.press("Reveal the result")
    expect(page.locator(".prediction")).to_contain_text("You said: 2.5")
    expect(page.locator(".guide")).to_contain_text("2.385")

    student.open("?plan=line&part=7")
    expect(page.locator(".guide .count")).to_have_text("7 of 7")
    tap(student, "Next lesson", "1 of 8")
    expect(page.get_by_role("heading", level=1)).to_have_text("Gradient descent")
    page.go_back()
    expect(page.locator(".guide .count")).to_have_text("7 of 7")
    student.follow("descent?plan=descent&part=5")
    for step in (4, 3):
        tap(student, "Back", f"{step} of 8")

    page.reload()
    expect(page.locator(".guide .count")).to_have_text("3 of 8")
    # The step names the second slider, which therefore comes first.
    for part in (student.settle().slider("Epochs"), page.locator(".chart.main")):
        expect(part).to_be_in_viewport(ratio=1)
    student.press("Leave the course")
    expect(student.slider("Learning rate")).to_be_in_viewport(ratio=1)
    assert "plan" not in student.query


def test_an_instructors_words_stay_text(new_student, tmp_path):
    words = "<img src=x onerror=alert(1)> **$a$**"
    plan = f"# {words}\n{words}\n## [{words}](/)\n{words}\n- Predict: {words}\n"
    (tmp_path / "mine.md").write_text(f"{plan}- Answers: {words} | No\n- Show: {words}")
    (tmp_path / "faulty.md").write_text(f"## [A step](/)\n- Goal: {words}\n")
    with serve(env={"LINREG_COURSE_FOLDER": str(tmp_path)}) as server:
        student = new_student(server.url, **PHONE).open("course")
        page = student.page
        expect(page.get_by_role("alert")).to_contain_text("faulty.md cannot be used: line 2")
        assert page.locator(".contents").text_content().count(words) == 3
        tap(student, f"Start: {words}", "1 of 1")
        assert page.locator(".stage").text_content().count(words) == 4
        expect(page.locator(".stage img")).to_have_count(0)
