"""What being in a class adds to a stage, for the teacher and for a student."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
lazy import segno

from linreg_app import link
from linreg_app.classroom import charts, rooms
from linreg_app.classroom.rooms import Line, Person, Poll, Room, Sent
from linreg_app.lessons import all_lessons
from linreg_app.lessons.course import CLASS
from linreg_app.notation import counted
from linreg_app.server.desk import Desk
from linreg_app.settings import Changes, Scope, Settings
from linreg_app.stage import Stage, Verdict, question
from linreg_app.stage.extras import Extra, Gesture

NO_CLASS = (
    "No class has this code. It may be mistyped, the class may have ended, or the server may have "
    "restarted. The lesson goes on without it."
)
NO_UPLOADS = (
    "An upload cannot be sent to the class. Put the file in the server's course folder, "
    "and send that dataset."
)
SHARED = "Only your line and your answers are shared, with no name."

type Action = Callable[[], Changes | None]


@dataclass(frozen=True)
class ClassBar(Extra):
    """`actions` are its buttons, by label. An `offer` is a label and an address within the app."""

    text: str
    actions: dict[str, Action] = field(default_factory=dict)
    offer: tuple[str, str] | None = None
    # For the projector: the code, the link and its QR code.
    invitation: tuple[str, str, str] | None = None
    is_live: bool = True
    # The class has just started, so the invitation opens by itself.
    is_new: bool = False
    name = "classroom"
    place = "top"

    def message(self) -> dict[str, Any]:
        return vars(self) | {"actions": list(self.actions)}

    def respond(self, settings: Settings, gesture: Gesture) -> Changes:
        action = self.actions.get(gesture["action"])
        return (action and action()) or {}


def with_class(stage: Stage, page: str, settings: Settings, secret: str, desk: Desk) -> Stage:
    """Also tells the class what this person's screen now holds."""
    code = settings.get(CLASS)
    if code is None:
        return stage
    try:
        if (room := rooms.find(code)) is None:
            raise ValueError(NO_CLASS)
        person = room.enter(secret, desk)
    except ValueError as error:
        return _with_bar(stage, ClassBar(str(error), {"Close": _leave}, is_live=False))
    if person is room.teacher:
        return _for_teacher(stage, page, settings, room)
    return _for_student(stage, page, settings, room, secret, person)


def _leave() -> Changes:
    return {CLASS: None}


def _with_bar(stage: Stage, bar: ClassBar) -> Stage:
    return replace(stage, extras=[bar, *stage.extras])


def shareable(settings: Settings) -> Settings:
    """Without what belongs to one person's screen, for anything that others will open."""
    return settings.changed({link.PROJECTOR: None, CLASS: None, question.GUESS: None})


def _as_sent(page: str, settings: Settings) -> Settings:
    """A page with data of its own can be sent while an upload is open elsewhere."""
    lesson = all_lessons().get(page)
    has_own_data = lesson and lesson.data.fixed and settings.get(link.DATA) == "upload"
    return shareable(settings.changed({link.DATA: None}) if has_own_data else settings)


def _question_key(page: str, settings: Settings) -> Hashable:
    answers = settings.get(question.CHOICES), settings.get(question.WANTS_NUMBER)
    return page, settings.get(link.QUESTION), answers


def _poll_on(page: str, settings: Settings, room: Room) -> Poll | None:
    poll = room.poll
    return poll if poll and poll.key == _question_key(page, settings) else None


def _with_prediction(stage: Stage, **changes: Any) -> Stage:
    extras = [
        replace(each, **changes) if isinstance(each, question.Prediction) else each
        for each in stage.extras
    ]
    return replace(stage, extras=extras)


def _for_student(
    stage: Stage, page: str, settings: Settings, room: Room, secret: str, student: Person
) -> Stage:
    sent, offer = room.sent, None
    if stage.crowd:
        # A line that came with the teacher's page is not yet the student's own.
        line = None if sent and _line_on(stage) == sent.line else _line_on(stage)
        if line != student.line:
            student.line = line
            room.teacher.wake()

    text, poll = "You are in the class.", _poll_on(page, settings, room)
    if poll and stage.is_hidden and not poll.is_revealed:
        waiting = Verdict("The result is hidden until your teacher reveals it.")
        # Back takes an answer out of the address, and it still counts.
        if (guess := question.Prediction.of(settings).guess) is None:
            guess = poll.answers.get(secret)
        if guess is not None and room.answer(secret, poll, guess):
            waiting = Verdict(
                "Your answer is counted. You can change it until the result is revealed."
            )
        elif guess is not None:
            waiting = Verdict(
                "That is too many changes at once. Wait, and answer again.", "warning"
            )
        stage = replace(_with_prediction(stage, can_reveal=False, guess=guess), verdict=waiting)

    if sent and (sent.page, sent.settings) == (page, _as_sent(page, settings)):
        student.has_opened = sent
    if sent and student.has_opened is not sent:
        own = settings.only(Scope.STUDENT).values
        there = sent.settings.changed({each: own.get(each) for each in (CLASS, link.PROJECTOR)})
        text = f"Your teacher has sent: {sent.title}."
        offer = "Open", link.page_link(sent.page, there)

    def leave() -> Changes:
        room.leave(secret)
        return _leave()

    return _with_bar(stage, ClassBar(f"{text} {SHARED}", {"Leave": leave}, offer))


def _line_on(stage: Stage) -> Line | None:
    crowd = stage.crowd
    return (crowd.key, *crowd.line) if crowd and crowd.line else None


def _for_teacher(stage: Stage, page: str, settings: Settings, room: Room) -> Stage:
    students, poll = room.everyone(), _poll_on(page, settings, room)
    text = f"Class {room.code} · {counted(sum(each.is_here for each in students), 'student')} here"
    actions: dict[str, Action] = {}
    own_line = _line_on(stage)
    if poll:
        prediction, answers = question.Prediction.of(settings), np.array(room.answers(poll))
        if prediction.choices or prediction.wants_number:
            text += f" · {len(answers):,} answered"
        if not stage.is_hidden:
            _reveal(room, poll)
            text += charts.tally(prediction.choices, answers)
        elif len(answers) and poll.is_shown:
            # The chart names the answers, so it takes the room of the buttons that did.
            stage = _with_prediction(stage, choices=(), wants_number=False, guess=None)
            stage = replace(stage, panels=[charts.answers(prediction.choices, answers)], sliders=())
        elif len(answers):
            actions["Show the answers"] = lambda: setattr(poll, "is_shown", True)
    if crowd := stage.crowd:
        lines = [line[1:] for each in students if (line := each.line) and line[0] == crowd.key]
        if lines:
            label = "My line" if room.shows_lines else "Everyone's line"
            actions[label] = lambda: setattr(room, "shows_lines", not room.shows_lines)
            stage = crowd.draw(stage, np.array(lines)) if room.shows_lines else stage

    is_sent = room.sent and (room.sent.page, room.sent.settings) == (page, _as_sent(page, settings))
    if is_sent and not (poll and poll.is_revealed and stage.is_hidden):
        text += " · sent"
    else:
        actions["Send this page"] = lambda: _send(room, page, settings, own_line)

    def end() -> Changes:
        rooms.end(room)
        return _leave()

    invitation = room.code, room.address, qr_code(room.address)
    actions["Close the invitation"] = lambda: setattr(room, "is_new", False)
    bar = ClassBar(
        text, actions | {"End the class": end}, invitation=invitation, is_new=room.is_new
    )
    return _with_bar(stage, bar)


def _send(room: Room, page: str, settings: Settings, line: Line | None) -> None:
    lesson = all_lessons().get(page)
    if (settings := _as_sent(page, settings)).get(link.DATA) == "upload":
        raise ValueError(NO_UPLOADS)
    poll = _poll_on(page, settings, room)
    if settings.get(link.HIDE) and (poll is None or poll.is_revealed):
        room.poll = Poll(_question_key(page, settings))
    title = "a question" if settings.get(link.HIDE) else lesson.title if lesson else "Your data"
    room.sent = Sent(title, page, settings, line)
    for student in room.everyone():
        student.wake()


def _reveal(room: Room, poll: Poll) -> None:
    """On every screen that is waiting on this question, and on no other."""
    if poll.is_revealed:
        return
    poll.is_revealed = True
    with room.lock:
        answered = [(each, poll.answers.get(secret)) for secret, each in room.students.items()]
    for student, answer in answered:
        if desk := student.at():
            with desk.lock:
                if _question_key(desk.work.page, desk.work.settings) == poll.key:
                    desk.change({link.HIDE: None, question.GUESS: answer})
            desk.wake()


@lru_cache(maxsize=rooms.MOST_CLASSES)
def qr_code(address: str) -> str:
    """As an image's address. Raises ValueError if the text is too long for one."""
    return segno.make(address, error="l", micro=False).png_data_uri(scale=12, border=4)
