"""The classes that are open, in this process's memory.

Only numbers ever pass from a student to the teacher.
"""

import secrets
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from threading import Lock
from time import monotonic
from weakref import ref

from linreg_app.server.desk import Desk
from linreg_app.settings import Settings

MOST_CLASSES = 100
MOST_STUDENTS = 500
MOST_ANSWERS, ANSWER_SECONDS = 15, 10
IDLE_HOURS = 3
# When there is no room, a class or a student who has been away this long makes way.
AWAY_SECONDS = 600
CODE_LENGTH = 7

# The data that a line is drawn on, then its bias and weight.
type Line = tuple[Hashable, float, float]


@dataclass(eq=False)
class Person:
    """One browser tab. A reload gives it a new desk, and it stays the same person."""

    at: ref[Desk]
    last_seen: float = field(default_factory=monotonic)
    line: Line | None = None
    has_opened: Sent | None = None
    answered_at: deque[float] = field(default_factory=lambda: deque(maxlen=MOST_ANSWERS))

    @property
    def is_here(self) -> bool:
        desk = self.at()
        return desk is not None and desk.is_attended

    @property
    def is_long_gone(self) -> bool:
        return not self.is_here and monotonic() - self.last_seen > AWAY_SECONDS

    def wake(self) -> None:
        if desk := self.at():
            desk.wake()


@dataclass(frozen=True, eq=False)
class Sent:
    title: str
    page: str
    settings: Settings
    line: Line | None


@dataclass(eq=False)
class Poll:
    """`key` tells this question from any other."""

    key: Hashable
    answers: dict[str, float] = field(default_factory=dict)
    is_shown: bool = False
    is_revealed: bool = False


@dataclass(eq=False)
class Room:
    """People go by a secret that only their tab holds. `address` is the link that joins."""

    code: str
    address: str
    teachers_secret: str = field(repr=False)
    teacher: Person
    students: dict[str, Person] = field(default_factory=dict, repr=False)
    is_new: bool = True
    sent: Sent | None = None
    poll: Poll | None = None
    shows_lines: bool = True
    lock: Lock = field(default_factory=Lock)

    def everyone(self) -> list[Person]:
        with self.lock:
            return list(self.students.values())

    def enter(self, secret: str, desk: Desk) -> Person:
        """Raises ValueError if the class is full."""
        with self.lock:
            person = self.teacher if secret == self.teachers_secret else self.students.get(secret)
            if person is None:
                if len(self.students) >= MOST_STUDENTS:
                    self.students = {s: p for s, p in self.students.items() if not p.is_long_gone}
                if len(self.students) >= MOST_STUDENTS:
                    raise ValueError(f"This class is full, with {MOST_STUDENTS} students.")
                person = self.students[secret] = Person(ref(desk))
                self.teacher.wake()
            person.at, person.last_seen = ref(desk), monotonic()
        return person

    def leave(self, secret: str) -> None:
        """The student's line and answer go with them."""
        with self.lock:
            self.students.pop(secret, None)
            if self.poll:
                self.poll.answers.pop(secret, None)
        self.teacher.wake()

    def answer(self, secret: str, poll: Poll, value: float) -> bool:
        """Whether it was counted. It replaces the student's earlier answer."""
        with self.lock:
            if poll.answers.get(secret) == value:
                return True
            # They may have left, in another thread, since this stage was begun.
            if secret not in self.students:
                return False
            times = self.students[secret].answered_at
            if len(times) == MOST_ANSWERS and monotonic() - times[0] < ANSWER_SECONDS:
                return False
            times.append(monotonic())
            poll.answers[secret] = value
        self.teacher.wake()
        return True

    def answers(self, poll: Poll) -> list[float]:
        with self.lock:
            return list(poll.answers.values())

    @property
    def is_idle(self) -> bool:
        return monotonic() - self.teacher.last_seen > 3600 * IDLE_HOURS


_rooms: dict[str, Room] = {}
_lock = Lock()


def start(secret: str, desk: Desk, home: str, replica: str = "") -> Room:
    """The code begins with `replica`, by which a proxy brings the students to this process.

    Raises ValueError if there is no room for another class.
    """
    with _lock:
        is_full = len(_rooms) >= MOST_CLASSES
        for room in list(_rooms.values()):
            is_abandoned = is_full and room.teacher.is_long_gone
            if room.is_idle or is_abandoned or room.teachers_secret == secret:
                end(room)
        if len(_rooms) >= MOST_CLASSES:
            raise ValueError(f"This server already has {MOST_CLASSES} classes. Try again later.")
        code = ""
        while not code or code in _rooms:
            digits = (secrets.choice("0123456789") for _ in range(CODE_LENGTH - len(replica)))
            code = replica + "".join(digits)
        room = _rooms[code] = Room(code, f"{home}?class={code}", secret, Person(ref(desk)))
    return room


def find(code: str) -> Room | None:
    room = _rooms.get(code)
    return None if room is None or room.is_idle else room


def taught_by(secret: str) -> Room | None:
    own = (room for room in list(_rooms.values()) if room.teachers_secret == secret)
    return next((room for room in own if not room.is_idle), None)


def end(room: Room) -> None:
    _rooms.pop(room.code, None)
    for student in room.everyone():
        student.wake()
