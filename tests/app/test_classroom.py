"""What a class shares, with whom, and within what limits."""

import html

import numpy as np
import pytest

from linreg_app.classroom import charts, rooms
from linreg_app.classroom.bar import with_class
from linreg_app.lessons import read_link
from linreg_app.lessons.work import Work
from linreg_app.server.desk import Desk
from linreg_app.stage import message
from tests.app.harness import build, parse, table, trace


@pytest.fixture(autouse=True)
def no_classes(monkeypatch):
    monkeypatch.setattr(rooms, "_rooms", {})


class Person:
    def __init__(self, secret, code=None):
        self.secret, self.desk = secret, Desk(Work("fit"))
        self.code = code or rooms.start(secret, self.desk, "http://host/").code

    def open(self, address, upload=None):
        page, parameters = parse(address)
        self.desk.keep(Work(page).at_link(page, read_link(parameters | {"class": self.code})))
        self.upload = upload
        return self.stage

    @property
    def stage(self):
        page, settings = self.desk.work.page, self.desk.work.settings
        return with_class(
            build(page, settings, self.upload), page, settings, self.secret, self.desk
        )

    def do(self, action):
        return self.stage.extras[0].respond(self.desk.work.settings, {"action": action})


ASKED = "descent?hide=1&question=How+much%3F&numeric=1"


def test_the_teacher_sees_the_losses_of_lines_on_the_same_data_in_the_same_class():
    teacher, other = Person("t"), Person("u")
    people = [Person("a", teacher.code), Person("b", teacher.code), Person("c", other.code)]
    links = ("fit?weight=2&bias=1", "fit?weight=2.4&years=1990_1999", "fit?weight=2.4&bias=0")
    own, *_ = (person.open(address) for person, address in zip(people, links, strict=True))
    stage = teacher.open("fit")
    assert "of 1 line" in stage.panels[1].summary
    assert stage.panels[1].marks[0].x == pytest.approx([own.facts["loss"]])


def test_nothing_of_an_upload_goes_either_way():
    teacher, upload = Person("t"), table([1, 2, 4], x=[1, 2, 3])
    Person("a", teacher.code).open("fit?data=upload&weight=3", upload)
    assert rooms.find(teacher.code).students["a"].line is None
    teacher.open("fit?data=upload", upload)
    with pytest.raises(ValueError, match="course folder"):
        teacher.do("Send this page")


def test_no_screen_holds_a_secret_and_a_student_cannot_act_as_the_teacher():
    teacher = Person("the teacher's secret")
    student = Person("a student's secret", teacher.code)
    for person in teacher, student:
        assert b"secret" not in message.encode(person.open("fit?weight=1"), dragging=False)
    student.do("Send this page"), student.do("End the class")
    assert rooms.find(teacher.code).sent is None


def test_a_reveal_reaches_only_those_who_wait_on_that_question_and_ends_the_answers():
    teacher = Person("t")
    waiting, elsewhere = Person("a", teacher.code), Person("b", teacher.code)
    teacher.open(ASKED)
    teacher.do("Send this page")
    (
        waiting.open(f"{ASKED}&guess=3"),
        elsewhere.open("descent?hide=1&question=Mine&numeric=1&guess=9"),
    )
    assert "1 answered, median 3" in teacher.open(ASKED.replace("hide=1", "hide=0")).extras[0].text
    assert not waiting.stage.is_hidden and elsewhere.stage.is_hidden
    waiting.open(f"{ASKED}&guess=5")
    assert "median 3" in teacher.stage.extras[0].text


def test_a_flood_of_answers_from_one_student_is_refused_and_counts_once():
    teacher = Person("t")
    teacher.open(ASKED)
    teacher.do("Send this page")
    student = Person("a", teacher.code)
    told = [student.open(f"{ASKED}&guess={n}").verdict.text for n in range(rooms.MOST_ANSWERS + 1)]
    assert "counted" in told[-2] and "too many" in told[-1]
    assert "1 answered" in teacher.stage.extras[0].text


def test_each_limit_has_a_plain_message_and_the_lesson_goes_on(monkeypatch):
    monkeypatch.setattr(rooms, "MOST_STUDENTS", 1)
    monkeypatch.setattr(rooms, "MOST_CLASSES", 1)
    teacher = Person("t")
    first = Person("a", teacher.code)
    first.open("fit")
    turned_away = Person("b", teacher.code).open("fit")
    assert "full" in turned_away.extras[0].text and turned_away.panels
    with pytest.raises(ValueError, match="already has"):
        Person("u")
    monkeypatch.setattr(rooms, "IDLE_HOURS", 0)
    assert "No class has this code" in first.stage.extras[0].text and first.stage.panels


@pytest.mark.parametrize("sensible", [[2.0], [2, 3], [2, 2.2, 2.5, 3, 1.8], [0, 0, 1]])
@pytest.mark.parametrize("absurd", [1e99, -1e6])
def test_one_absurd_answer_leaves_the_axis_to_the_others(sensible, absurd):
    chart = charts.answers((), np.array([*sensible, absurd]))
    assert -2 < chart.x.low < min(sensible) and max(sensible) < chart.x.high < 5
    assert len(trace(chart, "1 off the chart")[0]) == 1


def test_a_line_that_came_with_the_teachers_page_counts_only_once_it_is_moved():
    teacher = Person("t")
    student = Person("a", teacher.code)
    teacher.open("fit?weight=1&bias=2")
    teacher.do("Send this page")
    student.open("fit?weight=1&bias=2")
    assert len(teacher.stage.panels) == 1
    student.open("fit?weight=2&bias=2")
    assert "of 1 line" in teacher.stage.panels[1].summary


def test_the_teacher_can_have_their_own_line_back():
    teacher = Person("t")
    Person("a", teacher.code).open("fit?weight=2")
    assert not teacher.open("fit").sliders
    teacher.do("My line")
    assert teacher.stage.sliders
    teacher.do("Everyone's line")
    assert teacher.stage.panels[0].title == "Everyone's line"


def test_one_who_joins_late_is_told_what_is_shared_and_takes_their_answer_when_they_leave():
    teacher = Person("t")
    teacher.open(ASKED)
    teacher.do("Send this page")
    late = Person("a", teacher.code)
    bar = late.open("fit").extras[0]
    assert bar.offer and "with no name" in bar.text and "Leave" in bar.actions
    late.open(f"{ASKED}&guess=3")
    assert "1 answered" in teacher.stage.extras[0].text
    late.do("Leave")
    assert "0 answered" in teacher.stage.extras[0].text


def test_an_answer_that_back_took_from_the_address_is_still_shown_as_counted():
    teacher = Person("t")
    teacher.open(ASKED)
    teacher.do("Send this page")
    student = Person("a", teacher.code)
    student.open(f"{ASKED}&guess=3")
    stage = student.open(ASKED)
    assert "counted" in stage.verdict.text and stage.extras[1].said == "3"
    teacher.open(ASKED.replace("hide=1", "hide=0"))
    assert not student.stage.is_hidden and student.stage.extras[1].said == "3"


def test_one_absurd_answer_of_two_is_left_out_of_the_median():
    assert charts.tally((), np.array([2.5, 1e9])) == ", median 2.5 without 1 far off"
    assert charts.tally((), np.array([2.0, 3.0])) == ", median 2.5"


def test_bikeshare_is_sent_without_the_upload_that_the_teacher_has_open_elsewhere():
    teacher = Person("t")
    teacher.open("bikeshare?data=upload")
    teacher.do("Send this page")
    assert teacher.stage.extras[0].text.endswith("sent")
    assert "upload" not in Person("a", teacher.code).open("fit").extras[0].offer[1]


def test_long_choices_are_named_in_full_on_short_lines():
    choices = [f"Choice {n} settles at the very <b>bottom of the bowl" for n in range(5)]
    lines = charts.answers(choices, np.array([1.0])).x.options["ticktext"][0].split("<br>")
    assert len(lines) == 3 and html.unescape(" ".join(lines)) == choices[0]
    assert "<b>" not in "".join(lines)
