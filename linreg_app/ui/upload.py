"""A tab's upload. A change takes effect whole, or leaves everything as it was."""

import json
import logging
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Lock

import streamlit as st

from linreg_app import link
from linreg_app.datasets.own_table import Choice, File, OwnTable, choose, choose_again
from linreg_app.server import internals
from linreg_app.tables import TableError
from linreg_app.tables.limits import offering
from linreg_app.ui import own_data, state, tab
from linreg_app.ui.upload_budget import NoRoom, claim, selection_bytes, table_bytes

UNFORESEEN = "The app failed on this table. Copy the cells that you need, and paste them instead."


@dataclass(frozen=True, eq=False)
class Refusal:
    """It is shown beside `control`. A new `file` is kept, to be tried with other settings."""

    message: str
    file_name: str = ""
    file: File | None = None
    sheets: tuple[str, ...] = ()
    control: str = ""

    @property
    def parts(self) -> tuple[object, ...]:
        return (self.file,)


class Request:
    """Work that any click may cut short. The next run, on any page, gets the same outcome."""

    def __init__(
        self, work: Callable[[], OwnTable], new_file: File | None = None, control: str = ""
    ) -> None:
        self.new_file = new_file
        self._work, self._control, self._lock = work, control, Lock()
        self._outcome: OwnTable | Refusal | None = None

    @property
    def parts(self) -> tuple[object, ...]:
        return self._outcome.parts if self._outcome else ()

    def outcome(self) -> OwnTable | Refusal:
        with self._lock:
            self._outcome = self._outcome or self._attempt()
            return self._outcome

    def _attempt(self) -> OwnTable | Refusal:
        refused = Refusal(UNFORESEEN, self.new_file.name if self.new_file else "")
        try:
            return self._work()
        except TableError as error:
            refused = replace(refused, message=str(error), sheets=error.sheets)
            if self.new_file and not isinstance(error, NoRoom):
                refused = replace(refused, file=self.new_file)
        except Exception as error:
            # A library's message may quote a cell, so only the kind and the place are logged.
            place = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger(__name__).error("%s in an upload:\n%s", type(error).__name__, place)
        return replace(refused, control=self._control)


def current() -> OwnTable | None:
    upload: OwnTable | None = tab.kept().get("upload table")
    return upload


def refusal() -> Refusal | None:
    refused: Refusal | None = tab.kept().get("upload refusal")
    return refused


def refuse(refused: Refusal | None) -> None:
    tab.kept()["upload refusal"] = refused


def ask_to_take(file: File, asked: Choice | None = None) -> None:
    """For a widget's callback. The work waits for `catch_up`, where it can show progress."""
    previous = current()
    match own_data.last_upload():
        case {"digest": digest} if digest != file.digest:
            keeps_settings = False
        case {"overrides": dict(overrides), "target": target, "features": features}:
            keeps_settings = True
            file = replace(file, overrides=file.overrides or overrides)
            asked = Choice(target, features and tuple(features))
        case _:  # Settings that wait for a file came with a link, and are meant for this one.
            keeps_settings = previous is None
    kept = tab.kept()
    kept["upload request"] = Request(lambda: _read(file, previous, asked or Choice()), file)
    kept["upload keeps settings"] = keeps_settings
    # From now on, a lesson waits for this file and shows no other data in its place.
    kept.setdefault("data before upload", state.get(link.DATA))
    state.update({link.DATA: "upload"})


def ask_to_reread(shown: OwnTable, file: File, control: str = "") -> None:
    # The target on the screen stays, whoever chose it, unless this is another table altogether.
    same_table = all(
        file.overrides.get(part) == shown.file.overrides.get(part) for part in ("sheet", "member")
    )
    asked = replace(shown.asked, target=shown.target) if same_table else Choice()
    tab.kept()["upload request"] = Request(lambda: _read(file, shown, asked), control=control)


def ask_to_choose(shown: OwnTable, asked: Choice) -> None:
    tab.kept()["upload request"] = Request(lambda: _claimed(choose_again(shown, asked), shown))


def catch_up() -> None:
    """Do what was last asked."""
    request: Request | None = tab.kept().get("upload request")
    if request is None:
        return
    internals.forget_old_widgets()
    with st.spinner("Reading the table…", show_time=True):
        outcome = request.outcome()
    kept = tab.kept()
    if isinstance(outcome, Refusal):
        refuse(outcome)
    else:
        refuse(None)
        kept["upload table"] = outcome
        keeps_settings = request.new_file is not None and kept["upload keeps settings"]
        own_data.use_upload(outcome.dataset, keeps_settings)
        kept.pop("data before upload", None)
    kept.pop("upload request", None)


def is_refusal_unseen() -> bool:
    """Whether the student left the Your data page before it could refuse the last file."""
    return "data before upload" in tab.kept()


def restore_the_lessons_data() -> None:
    """Once the student has seen that a file was refused, the lessons go back to what they had."""
    if is_refusal_unseen():
        before = tab.kept().pop("data before upload")
        if state.get(link.DATA) == "upload":
            state.update({link.DATA: before})


def leave_note(upload: OwnTable) -> None:
    """Enough to know the file if it has to be given again, and to read it as before."""
    file = upload.file
    about = {"name": file.name, "digest": file.digest, "overrides": dict(file.overrides)}
    tab.leave_note(json.dumps(about | vars(upload.asked)))


def _read(file: File, previous: OwnTable | None, asked: Choice) -> OwnTable:
    replaced = previous.parts if previous else ()
    claim(file, len(file.content), replaced)
    table = file.read()
    claim(table, table_bytes(table), replaced)
    is_reread = previous is not None and previous.file.content is file.content
    with offering(table.sheets):
        asked = asked.carried_over(
            [*previous.table.columns] if previous and is_reread else [], table
        )
        return _claimed(choose(file, table, asked), previous)


def _claimed(upload: OwnTable, previous: OwnTable | None) -> OwnTable:
    """Choosing columns takes little. Encoding them may take a thousand times the file's size."""
    replaced = {*previous.parts} - {*upload.parts} if previous else set()
    claim(upload.dataset, selection_bytes(upload), {upload.dataset, *replaced})
    upload.advise()  # Now, while the spinner shows and a failure still leaves things as they were.
    return upload
