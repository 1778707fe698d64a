"""A teacher and three students, one on a phone."""

import re

import pytest
from playwright.sync_api import expect

from linreg_app.stage.chart import GREEN
from tests.browser.driver import free_port, serve
from tests.browser.test_gestures import PHONE
from tests.browser.test_socket import DEAREST


def bar(person):
    return person.page.locator(".classroom > p")


def start_class(teacher):
    teacher.press("Share").press("Start a class")
    dialog = teacher.page.get_by_role("dialog", name="Join the class")
    expect(dialog.get_by_alt_text("QR code that joins the class")).to_be_visible()
    address = dialog.locator(".address").inner_text()
    teacher.press("Close")
    return address


def join(student, address):
    student.page.goto(address)
    expect(bar(student)).to_contain_text("with no name")
    return student.settle()


def follow(student):
    student.page.get_by_role("link", name="Open", exact=True).click()
    expect(bar(student)).to_contain_text("You are in the class")
    return student.settle()


def reload(person, words):
    person.page.reload()
    expect(bar(person)).to_contain_text(words)
    person.settle()


def n_lines(teacher):
    return teacher.page.locator(".figure").nth(1)


def test_a_class_draws_its_lines_and_answers_a_question(new_student):
    teacher = new_student().open("?projector=1")
    address = start_class(teacher)
    students = [join(new_student(**options), address) for options in ({}, {}, PHONE)]
    expect(bar(teacher)).to_contain_text("3 students here")

    for student, weight in zip(students, (2.4, 1, 1e80), strict=True):
        student.type("Weight", weight).type("Bias", 0)
    expect(teacher.page.locator(".verdict")).to_contain_text("best loss in the class is 5.4")
    reload(students[0], "You are in the class")
    reload(teacher, "3 students here")
    expect(n_lines(teacher)).to_have_attribute("aria-label", re.compile("of 3 lines"))
    expect(teacher.page.locator(".legend").nth(1)).to_contain_text("1 off the chart")
    teacher.press("Reveal the exact line")
    expect(teacher.page.locator(".marks.still").first.locator("path").last).to_have_attribute(
        "stroke", GREEN
    )

    asked = "descent?rate=0.03&hide=1&question=And+now%3F&choices=Settles~Diverges"
    teacher.open(f"{asked}&class={teacher.query['class']}")
    teacher.press("Send this page")
    for student, answer in zip(students, ("Settles", "Diverges", "Diverges"), strict=True):
        expect(bar(student)).to_contain_text("sent: a question")
        expect(student.page.get_by_role("heading", level=1)).to_have_text("Fit a line")
        assert "counted" in follow(student).press(answer).verdict
        expect(student.page.get_by_role("button", name="Reveal the result")).to_be_hidden()
    students[1].press("Settles")
    reload(students[2], "You are in the class")
    reload(teacher, "3 answered")
    teacher.press("Show the answers")
    expect(teacher.page.locator(".figure")).to_have_attribute(
        "aria-label", "3 answers: 2 Settles, 1 Diverges"
    )
    teacher.press("Reveal the result")
    for student, answer in zip(students, ("Settles", "Settles", "Diverges"), strict=True):
        expect(student.page.locator(".verdict")).to_contain_text("Diverged")
        expect(student.page.locator(".prediction")).to_contain_text(f"You said: {answer}")

    teacher.press("QR code").press("End the class")
    expect(bar(students[0])).to_contain_text("No class has this code")
    assert "class" not in students[0].press("Close").query


def test_the_progress_of_long_work_leaves_the_classs_buttons_free(student):
    start_class(student.open("lasso"))
    student.page.goto(f"{student.url}/{DEAREST}&seed=51&class={student.query['class']}")
    expect(progress := student.page.locator(".stage .progress")).to_be_in_viewport(ratio=1)
    buttons = student.page.locator(".classroom").bounding_box()
    assert progress.bounding_box()["y"] >= buttons["y"] + buttons["height"]


def test_the_teachers_own_address_only_makes_a_student(new_student):
    teacher = new_student().open("descent")
    start_class(teacher)
    other = join(new_student(), teacher.page.url)
    expect(other.page.get_by_role("button", name="Send this page")).to_be_hidden()


@pytest.mark.parametrize("has_socket", [True, False])
def test_a_typed_code_joins_and_what_is_sent_arrives(new_student, has_socket):
    teacher, student = new_student().open("lasso"), new_student(**PHONE)
    for person in () if has_socket else (teacher, student):
        person.page.route_web_socket("**/gestures", lambda socket: socket.close())
    code = start_class(teacher).rpartition("=")[2]
    student.open().press("Share").page.get_by_label("Joining a class?").fill(code)
    student.page.get_by_role("button", name="Join").click()
    expect(bar(teacher)).to_contain_text("1 student here")
    teacher.press("Send this page")
    assert follow(student).verdict == teacher.verdict


def test_a_link_with_no_code_leaves_the_teacher_in_charge(new_student):
    teacher = new_student().open("descent")
    code = start_class(teacher).rpartition("=")[2]
    teacher.follow("variance?degree=3")
    expect(bar(teacher)).to_contain_text(f"Class {code}")
    teacher.open("lasso?alpha=0.01")
    expect(bar(teacher)).to_contain_text(f"Class {code}")
    teacher.press("QR code").press("End the class")
    expect(bar(teacher)).to_have_count(0)


def test_after_a_restart_each_is_told_and_the_lesson_goes_on(new_student):
    port = free_port()
    with serve(port=port) as server:
        teacher = new_student(server.url).open("variance")
        student = join(new_student(server.url, **PHONE), start_class(teacher)).type("Weight", 2)
    with serve(port=port):
        for person in teacher, student:
            expect(bar(person)).to_contain_text("the server may have restarted", timeout=90_000)
        assert student.query["weight"] == "2"
        assert "loss is 5.4" in student.type("Weight", 2.4).type("Bias", 0).verdict
