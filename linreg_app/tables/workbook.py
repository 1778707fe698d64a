"""One sheet of an .xlsx, .xls or .ods workbook to a grid."""

import io
import json
import re
import subprocess
import sys
import threading
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from linreg_app.notation import listed
from linreg_app.tables.grid import CellGrid, grid_of_sheet
from linreg_app.tables.limits import (
    MAX_UNPACKED_BYTES,
    MEGABYTE,
    SPARE_LINES,
    TableError,
    check_size,
    offering,
)
from linreg_app.tables.table import Decision
from linreg_app.tables.wording import quoted

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_SECONDS = 120
ROW_END, NUMBER_CELL = b"</c></row>", re.compile(rb'<c(?![^<>]* t="[si])[^<>]*><[vf]')
DAMAGED = (
    "The file cannot be opened as a workbook: it is damaged, or has a stray cell far from its "
    "table. Copy the table into a new workbook, or save it as CSV."
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


def read_workbook(
    content: bytes, sheet: str | None
) -> tuple[CellGrid, list[Decision], tuple[str, ...]]:
    if content.startswith(ZIP):
        _check_archive(content)
    about, text = _convert(content, sheet)
    sheets, name = tuple(about["sheets"]), about["sheet"]
    with offering(sheets):
        if sheet not in (None, name):
            raise TableError(
                f"There is no such sheet. Choose from {listed([*map(quoted, sheets)])}."
            )
        if not text:
            raise TableError(f"Sheet {quoted(name)} is empty. Choose a sheet that holds a table.")
    grid = grid_of_sheet(text, about["width"], about["top"] + 1)
    decision = Decision(f"Read sheet {quoted(name)}, one of {len(sheets)}.", "sheet", name)
    return grid, [decision] if len(sheets) > 1 else [], sheets


def _check_archive(content: bytes) -> None:
    """Refuse what is too large before the library spends seconds on it."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                raise TableError(
                    f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB, "
                    "which is the limit. Save the sheet that you need as CSV."
                )
            if not any(m.filename.startswith(("xl/", "content.xml")) for m in members):
                raise TableError(
                    "This is an archive or a document, and not a workbook. Unzip it and choose "
                    "the table inside, or export the table as CSV or .xlsx."
                )
            for member in members:
                if member.filename.startswith("xl/worksheets/") and member.file_size > MEGABYTE:
                    _check_sheet(archive, member)
    except TableError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise TableError(DAMAGED) from None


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


def _convert(content: bytes, sheet: str | None) -> tuple[dict[str, Any], bytes]:
    script = Path(__file__).with_name("workbook_process.py")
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
                process.stdin.writelines([json.dumps(sheet).encode(), b"\n", content])
            about = json.loads(process.stdout.readline() or "{}")
            if "locked" in about:
                raise TableError("The workbook has a password. Save a copy without one.")
            with offering(tuple(about.get("sheets", ()))):
                check_size(about.get("height", 0), about.get("width", 0), SPARE_LINES)
            text = process.stdout.read(MAX_UNPACKED_BYTES)
            if process.stdout.read(1) or process.wait():
                raise TableError(DAMAGED)
            return about, text
        finally:
            deadline.cancel()
            process.kill()
