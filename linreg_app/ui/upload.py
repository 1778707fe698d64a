"""A session's upload. A change takes effect whole, or leaves everything as it was."""

import logging
import traceback
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from threading import BoundedSemaphore
from typing import Any

import streamlit as st

from linreg_app.datasets.advice import advise
from linreg_app.datasets.selection import (
    Selection,
    possible_targets,
    select,
    suggest,
    suggest_features,
)
from linreg_app.tables import Table, TableError, read_table
from linreg_app.tables.limits import offering
from linreg_app.ui import own_data
from linreg_app.ui.upload_budget import BUDGET

# Reading takes many times a file's size for a moment, so large files wait their turn.
LARGE_FILE_BYTES = 250_000
_large_reads = BoundedSemaphore(2)
# The lessons keep about this many copies of the encoded features, among their results.
COPIES_IN_LESSONS = 4
UNFORESEEN = "The app failed on this table. Copy the cells that you need, and paste them instead."


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes = field(repr=False)
    overrides: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Upload:
    file: File
    table: Table
    target: str
    features: tuple[str, ...]
    # Of the last choice that could be used. `fault` says why the present one cannot.
    selection: Selection
    advice: list[str]
    fault: str = ""


@dataclass(frozen=True, eq=False)
class Refusal:
    """`file` is kept if it was new, so that it can be tried with other settings."""

    message: str
    file: File | None = None
    sheets: tuple[str, ...] = ()


def current() -> Upload | None:
    upload: Upload | None = st.session_state.get("upload")
    return upload


def refusal() -> Refusal | None:
    refused: Refusal | None = st.session_state.get("upload refusal")
    return refused


def ask_to_read(file: File) -> None:
    """For a widget's callback. The work waits for `catch_up`, where it can show progress."""
    st.session_state["upload request"] = file


def ask_to_choose(shown: Upload, target: str, features: Sequence[str] | None = None) -> None:
    st.session_state["upload request"] = shown, target, features


def catch_up() -> None:
    """Do what was last asked. If a rerun cuts this short, the request is still there."""
    request = st.session_state.get("upload request")
    if request is None:
        return
    previous = current()
    st.session_state["upload refusal"] = None
    is_file = isinstance(request, File)
    with st.spinner("Reading the table…" if is_file else "Checking the columns…", show_time=True):
        try:
            upload = _read(request, previous) if is_file else _choose(*request)
            BUDGET.claim(upload, _bytes_held(upload), replacing=previous)
        except TableError as error:
            st.session_state["upload refusal"] = _refuse(error, request, previous)
        except Exception as error:
            # A library's message may quote a cell, so only the kind and the place are logged.
            place = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger(__name__).error("%s in an upload:\n%s", type(error).__name__, place)
            st.session_state["upload refusal"] = Refusal(UNFORESEEN)
        else:
            st.session_state["upload"] = upload
            own_data.use_upload(upload.selection.dataset)
    del st.session_state["upload request"]


def _refuse(error: TableError, request: object, previous: Upload | None) -> Refusal:
    if isinstance(request, File) and not _is_reread(request, previous):
        with suppress(TableError):
            refused = Refusal(str(error), request, error.sheets)
            BUDGET.claim(refused, len(request.content))
            return refused
    return Refusal(str(error))


def _is_reread(file: File, previous: Upload | None) -> bool:
    return previous is not None and file.content is previous.file.content


def _read(file: File, previous: Upload | None) -> Upload:
    """The same file, read in another way, keeps its target and features if they are still there."""
    BUDGET.check(len(file.content), replacing=previous)
    with _large_reads if len(file.content) > LARGE_FILE_BYTES else nullcontext():
        table = read_table(file.content, file.name, **file.overrides)
        with offering(table.sheets):
            if previous and _is_reread(file, previous) and _still_fits(previous, table):
                return _chosen(file, table, previous.target, previous.features)
            return _chosen(file, table, *suggest(table))


def _still_fits(previous: Upload, table: Table) -> bool:
    has_columns = table.columns.keys() == previous.table.columns.keys()
    return has_columns and not previous.fault and previous.target in possible_targets(table)


def _chosen(file: File, table: Table, target: str, features: Sequence[str]) -> Upload:
    selection = select(table, file.name, target, features)
    return Upload(file, table, target, tuple(features), selection, advise(selection.dataset))


def _choose(previous: Upload, target: str, features: Sequence[str] | None) -> Upload:
    """A choice that cannot be used stays on screen, as it may be halfway to one that can."""
    if features is None:
        features = suggest_features(previous.table, target)
    try:
        return _chosen(previous.file, previous.table, target, features)
    except TableError as error:
        return replace(previous, target=target, features=tuple(features), fault=str(error))


def _bytes_held(upload: Upload) -> int:
    dataset = upload.selection.dataset
    n_columns = 1 + len(dataset.features) + COPIES_IN_LESSONS * dataset.n_columns
    table_bytes = int(upload.table.frame.memory_usage().sum()) + upload.table.lines.nbytes
    return len(upload.file.content) + table_bytes + 8 * dataset.n_rows * n_columns
