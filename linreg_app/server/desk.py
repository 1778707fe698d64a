"""One student's open lesson. Streamlit's reruns and the gesture socket both work at it."""

import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from threading import RLock
from time import monotonic
from typing import Any
from urllib.parse import urlencode
from weakref import WeakValueDictionary

from linreg_app import link, progress
from linreg_app.lessons.work import Work
from linreg_app.settings import Changes, Settings
from linreg_app.stage import Stage, Verdict, gestures, message
from linreg_app.stage.extras import Gesture
from linreg_app.stage.parts import BLANK

KEPT = "settings by dataset"
ATTENDED_SECONDS = 8
FIRST_SLICE_SECONDS = 0.05
LATER_SLICE_SECONDS = 0.2
# However many students ask for long work, the rest of the class competes with only one of them.
LONG_WORK = ThreadPoolExecutor(1, "long work")

# By token. A desk goes when its session does.
DESKS: WeakValueDictionary[str, Desk] = WeakValueDictionary()


@dataclass(frozen=True)
class Answer:
    """`outside` stands for all that Streamlit draws around this stage."""

    stage: Stage
    outside: object
    header: dict[str, Any]

    def encoded(self, **more: Any) -> bytes:
        return message.encode(self.stage, **self.header, **more)


# Gives the stage for these settings, and whatever else than its side bar is drawn around it.
type Maker = Callable[[Settings], tuple[Stage, object]]


class Desk:
    def __init__(self, work: Work) -> None:
        # Whoever knows it can work at this desk, so it goes only to the session's own page.
        self.token = secrets.token_urlsafe()
        DESKS[self.token] = self
        self.lock = RLock()
        self.work = work
        # What the browser tab keeps over a reload.
        self.kept: dict[str, Any] = {}
        # Counts the changes, so that an answer that has been overtaken is known.
        self.version = 0
        self.make: Maker | None = None
        self.drawn_outside: object = None
        # While a socket is open: has the browser ask for a fresh stage. Any thread may call it.
        self.ring: Callable[[], object] | None = None
        self.is_unfinished = False
        self._has_rung, self._last_answer = False, monotonic()
        self._stage: Stage | None = None
        self._around: object = None
        self._gesture: Gesture = {}
        self._notice = ""
        self._reached, self._slice = 0.0, LATER_SLICE_SECONDS

    def keep(self, work: Work) -> None:
        with self.lock:
            if work.page != self.work.page:
                self.clear()
            if work is not self.work:
                self.version, self._notice = self.version + 1, ""
                self._reached, self._slice = 0.0, LATER_SLICE_SECONDS
            self.work = self.kept[KEPT] = work

    def change(self, changes: Changes) -> None:
        with self.lock:
            self.keep(self.work.changed(changes) if changes else self.work)

    def clear(self) -> None:
        """Let go of the open lesson, and of the data that it holds."""
        self.make = self._stage = None

    def wake(self) -> None:
        """Something that the stage shows has changed elsewhere. Many changes ring once."""
        if (ring := self.ring) and not self._has_rung:
            self._has_rung = True
            ring()

    @property
    def is_attended(self) -> bool:
        """A browser with no socket asks every few seconds while it is in a class."""
        return self.ring is not None or monotonic() - self._last_answer < ATTENDED_SECONDS

    def put_away(self) -> None:
        """Let go of the stage's arrays while the lesson stays open. They can be made again."""
        self._stage = None

    @property
    def stage(self) -> Stage | None:
        stage, make = self._stage, self.make
        return stage or (self.answer(make).stage if make else None)

    def take(self, gesture: Gesture) -> None:
        stage = None if gesture["kind"] in ("continue", "refresh") else self.stage
        with self.lock:
            # After a lost connection the browser sends again what it got no answer to.
            if gesture["number"] == self._gesture.get("number"):
                return
            self._gesture = gesture
            if stage and gesture.get("page", self.work.page) == self.work.page:
                try:
                    self._notice = ""
                    self.change(gestures.respond(stage, self.work.settings, gesture))
                except ValueError as error:
                    self._notice = str(error)

    @property
    def is_held(self) -> bool:
        return bool(self._gesture.get("held"))

    def answer(self, make: Maker, seconds: float = FIRST_SLICE_SECONDS) -> Answer:
        """If the work takes longer, the answer says how far it is, and the browser asks again."""
        with self.lock:
            work, version, gesture = self.work, self.version, self._gesture
            notice = self._notice
            self._has_rung, self._last_answer = False, monotonic()
        settings, unfinished = work.settings, None
        try:
            with progress.time_slice(seconds):
                stage, around = make(settings)
        except progress.Unfinished as cut:
            stage, around = self._so_far(cut), self._around
            unfinished = {"fraction": cut.fraction, "text": cut.text, "is_old": not stage.panels}
        with self.lock:
            if version == self.version:
                self._stage, self._around, self.is_unfinished = stage, around, bool(unfinished)
        header = {
            "desk": self.token,
            "version": version,
            "page": work.page,
            "answers": gesture.get("number", 0),
            "dragging": bool(gesture.get("held")),
            "notice": notice,
            "projector": settings.get(link.PROJECTOR, False),
            "query": urlencode(link.write_link(settings)),
            "unfinished": unfinished,
        }
        return Answer(stage, (around, stage.side_bar), header)

    def carry_on(self, make: Maker, version: int) -> Answer | None:
        """A later slice, for LONG_WORK to run. It is dropped if the student has moved on."""
        if version != self.version:
            return None
        answer = self.answer(make, self._slice)
        if unfinished := answer.header["unfinished"]:
            # The cache may have let finished pieces go, and the work must still get through.
            self._slice *= 1 if unfinished["fraction"] > self._reached else 2
            self._reached = unfinished["fraction"]
        return answer

    def _so_far(self, cut: progress.Unfinished) -> Stage:
        if cut.so_far:
            return cut.so_far()
        # The last stage still tells what gestures mean, but its result is no longer the page's.
        return replace(self._stage or BLANK, verdict=Verdict(cut.text), panels=(), model=None)
