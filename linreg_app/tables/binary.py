"""A workbook's sheet, or a Parquet, Stata or SPSS file, to a grid."""

import json
import re
import subprocess
import sys
import threading
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from linreg_app.notation import listed
from linreg_app.tables.formats import SAVE_AS_TABLE, opened_zip
from linreg_app.tables.grid import CellGrid, grid_of_sheet
from linreg_app.tables.limits import (
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    SPARE_LINES,
    TableError,
    check_size,
    offering,
)
from linreg_app.tables.table import Decision, Overrides
from linreg_app.tables.wording import quoted

MAX_SECONDS = 120
ROW_END, NUMBER_CELL = b"</c></row>", re.compile(rb'<c(?![^<>]* t="[si])[^<>]*><[vf]')
TOO_LARGE = (
    f"The file unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB, which is the limit. "
    "Save the part that you need as CSV."
)
DAMAGED_WORKBOOK = (
    "The file cannot be opened as a workbook: it is another kind of document, is damaged, or has "
    "a stray cell far from its table. Copy the table into a new workbook, or save it as CSV."
)


def read_binary(
    content: bytes, kind: str, chosen: Overrides
) -> tuple[CellGrid, list[Decision], tuple[str, ...]]:
    """The grid, what was decided, and the names of a workbook's sheets."""
    if content.startswith(b"PK"):
        _check_archive(content)
    request = {"format": kind, "sheet": chosen.sheet, "value_labels": chosen.value_labels}
    about, text = _convert(content, request)
    sheets, name = tuple(about.get("sheets", ())), about.get("sheet", "")
    with offering(sheets):
        if sheets and chosen.sheet not in (None, name):
            raise TableError(
                f"There is no such sheet. Choose from {listed([*map(quoted, sheets)])}."
            )
        if not text:
            what = f"Sheet {quoted(name)}" if sheets else "The file"
            raise TableError(f"{what} is empty. Choose one that holds a table.")
    grid = grid_of_sheet(text, about["width"], about["first_line"])
    decisions = []
    if len(sheets) > 1:
        sentence = f"Read sheet {quoted(name)}, one of {len(sheets)}."
        decisions.append(Decision(sentence, "sheet", name, readings={s: quoted(s) for s in sheets}))
    if labelled := about.get("labelled"):
        readings = {True: "Read the labels", False: "Read the codes"}
        sentence = f"{readings[chosen.value_labels]} of {listed([*map(quoted, labelled)])}."
        decisions.append(Decision(sentence, "value_labels", chosen.value_labels, readings=readings))
    return replace(grid, hidden=tuple(about.get("hidden", ()))), decisions, sheets


def _check_archive(content: bytes) -> None:
    """Refuse what is too large before the library spends seconds on it."""
    with opened_zip(content) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise TableError(TOO_LARGE)
        for member in members:
            if member.filename.startswith("xl/worksheets/") and member.file_size > MEGABYTE:
                _check_sheet(archive, member)


def _check_sheet(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Count the rows that end in a filled cell, less the titles and notes at either end."""
    with archive.open(member) as sheet:
        head = tail = sheet.read(MEGABYTE)
        check_size(1, max(row.count(b"</c>") for row in head.split(b"</row>")))
        n_rows = head.count(ROW_END)
        while chunk := sheet.read(MEGABYTE):
            # The end of a row may lie across two chunks.
            n_rows += (tail[1 - len(ROW_END) :] + chunk).count(ROW_END)
            tail = tail[-MEGABYTE // 10 :] + chunk
    rows = head.split(ROW_END)[:-1] + tail.split(ROW_END)[1:-1]
    check_size(n_rows - sum(not NUMBER_CELL.search(row) for row in rows), 1)


def _convert(content: bytes, request: dict[str, Any]) -> tuple[dict[str, Any], bytes]:
    script = Path(__file__).with_name("converter.py")
    pipe = subprocess.PIPE
    # The library's own messages may quote cells, so they are kept out of the server's log.
    with subprocess.Popen(
        [sys.executable, "-P", script], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdin and process.stdout
        deadline = threading.Timer(MAX_SECONDS, process.kill)
        deadline.start()
        try:
            with suppress(BrokenPipeError), process.stdin:
                process.stdin.writelines([json.dumps(request).encode(), b"\n", content])
            about = json.loads(process.stdout.readline() or "{}")
            if "locked" in about:
                raise TableError("The workbook has a password. Save a copy without one.")
            with offering(tuple(about.get("sheets", ()))):
                check_size(about.get("height", 0), about.get("width", 0), SPARE_LINES)
            text = process.stdout.read(MAX_UNPACKED_BYTES)
            if process.stdout.read(1):
                raise TableError(TOO_LARGE)
            if process.wait():
                kind = request["format"]
                damaged = f"The {kind} file is damaged, or too large to open. {SAVE_AS_TABLE}"
                raise TableError(DAMAGED_WORKBOOK if kind == "workbook" else damaged)
            return about, text
        finally:
            deadline.cancel()
            process.kill()
