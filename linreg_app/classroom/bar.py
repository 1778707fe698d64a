"""What being in a class adds to a stage, for the teacher and for a student."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from linreg_app import link
from linreg_app.classroom import charts, rooms
from linreg_app.classroom.rooms import Person, Poll, Room, Sent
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

Action = Callable[[], Changes | None]


@dataclass(frozen=True)
class ClassBar(Extra):
    """`actions` are its buttons, by label. An `offer` is a label and an address within the app."""

    text: str
    actions: dict[str, Action] = field(default_factory=dict)
    offer: tuple[str, str] | None = None
    # For the projector: the code, the link and its QR code.
    invitation: tuple[str, str, str] | None = None
    is_live: bool = True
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


def _shareable(settings: Settings) -> Settings:
    return settings.changed({link.PROJECTOR: None, CLASS: None, question.GUESS: None})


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
    if (crowd := stage.crowd) and (line := crowd.line and (crowd.key, *crowd.line)) != student.line:
        student.line = line
        room.teacher.wake()

    text, poll = f"You are in the class. {SHARED}", _poll_on(page, settings, room)
    if poll and stage.is_hidden and not poll.is_revealed:
        waiting = Verdict("The result is hidden until your teacher reveals it.")
        guess = question.Prediction.of(settings).guess
        if guess is not None and room.answer(secret, poll, guess):
            waiting = Verdict(
                "Your answer is counted. You can change it until the result is revealed."
            )
        elif guess is not None:
            waiting = Verdict(
                "That is too many changes at once. Wait, and answer again.", "warning"
            )
        stage = replace(_with_prediction(stage, can_reveal=False), verdict=waiting)

    sent, offer = room.sent, None
    if sent and (sent.page, sent.settings) == (page, _shareable(settings)):
        student.has_opened = sent
    if sent and student.has_opened is not sent:
        own = settings.only(Scope.STUDENT).values
        there = sent.settings.changed({each: own.get(each) for each in (CLASS, link.PROJECTOR)})
        text, offer = (
            f"Your teacher has sent: {sent.title}",
            ("Open", link.page_link(sent.page, there)),
        )

    def leave() -> Changes:
        with room.lock:
            room.students.pop(secret, None)
        room.teacher.wake()
        return _leave()

    return _with_bar(stage, ClassBar(text, {} if offer else {"Leave": leave}, offer))


def _for_teacher(stage: Stage, page: str, settings: Settings, room: Room) -> Stage:
    students, poll = room.everyone(), _poll_on(page, settings, room)
    text = f"Class {room.code} · {counted(sum(each.is_here for each in students), 'student')} here"
    actions: dict[str, Action] = {}
    if poll:
        prediction, answers = question.Prediction.of(settings), np.array(room.answers(poll))
        if prediction.choices or prediction.wants_number:
            text += f" · {len(answers):,} answered"
        if not stage.is_hidden:
            _reveal(room, poll)
            text += charts.tally(prediction.choices, answers)
        elif len(answers) and poll.is_shown:
            stage = replace(stage, panels=[charts.answers(prediction.choices, answers)], sliders=())
        elif len(answers):
            actions["Show the answers"] = lambda: setattr(poll, "is_shown", True)
    if crowd := stage.crowd:
        lines = [line[1:] for each in students if (line := each.line) and line[0] == crowd.key]
        stage = crowd.draw(stage, np.array(lines)) if lines else stage

    is_sent = room.sent and (room.sent.page, room.sent.settings) == (page, _shareable(settings))
    if is_sent and not (poll and poll.is_revealed and stage.is_hidden):
        text += " · sent"
    else:
        actions["Send this page"] = lambda: _send(room, page, settings)

    def end() -> Changes:
        rooms.end(room)
        return _leave()

    invitation = room.code, room.address, qr_code(room.address)
    return _with_bar(stage, ClassBar(text, actions | {"End the class": end}, None, invitation))


def _send(room: Room, page: str, settings: Settings) -> None:
    lesson = all_lessons().get(page)
    if (lesson.data.source(settings) if lesson else settings.get(link.DATA)) == "upload":
        raise ValueError(NO_UPLOADS)
    poll = _poll_on(page, settings, room)
    if settings.get(link.HIDE) and (poll is None or poll.is_revealed):
        room.poll = Poll(_question_key(page, settings))
    title = "a question" if settings.get(link.HIDE) else lesson.title if lesson else "Your data"
    room.sent = Sent(title, page, _shareable(settings))
    for student in room.everyone():
        student.wake()


def _reveal(room: Room, poll: Poll) -> None:
    """On every screen that is waiting on this question, and on no other."""
    if poll.is_revealed:
        return
    poll.is_revealed = True
    for student in room.everyone():
        if desk := student.at():
            with desk.lock:
                if _question_key(desk.work.page, desk.work.settings) == poll.key:
                    desk.change({link.HIDE: None})
            desk.wake()


@lru_cache(maxsize=rooms.MOST_CLASSES)
def qr_code(address: str) -> str:
    """As an image's address. Raises ValueError if the text is too long for one."""
    # Only sharing needs it.
    import segno

    return segno.make(address, error="l", micro=False).png_data_uri(scale=12, border=4)
