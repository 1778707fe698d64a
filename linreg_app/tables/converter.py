"""A script: a workbook, Parquet, Stata or SPSS file on standard input, CSV on standard output.

It runs as a process of its own. A damaged file, or one stray cell in a sheet's far corner, can make
a library ask for more memory than there is, which ends the process that asked. Some also turn
every cell into a Python object, which would hold up the other sessions of the server.

The first line in is the request as JSON. The first line out describes the table, so that one that
is too large can be refused before it is converted. A library is imported only if it is needed.
"""

import csv
import io
import json
import os
import posixpath
import re
import sys
import threading
import time
import zipfile
from contextlib import suppress
from datetime import timedelta
from typing import Any
from xml.etree import ElementTree

import psutil
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)
lazy import pyarrow as pa
lazy import pyarrow.compute as pc
lazy import pyreadstat
lazy import xlrd
lazy from pyarrow import csv as arrow_csv
lazy from pyarrow import parquet

MAX_MEMORY = 2 * 2**30
# Calamine fills the whole rectangle around a sheet's cells. A workbook that needs far more memory
# than its size explains is therefore nearly all blank, up to some stray cell.
WORKBOOK_MEMORY, MEMORY_PER_BYTE = 256 * 2**20, 40
ENOUGH_NUMBERS = 6  # A sheet with fewer is taken for a cover or notes, if another has more.
MOST_LABELLED_CELLS = 20_000_000  # A table with more is about to be refused.
HIDDEN_ROW = rb'<(?:\w+:)?row(?=[^>]* hidden="[1t])[^>]* r="(\d+)"'
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# Calamine leaves an .ods duration as this text unless it could be a time of day.
ODS_DURATION = re.compile(r"(-?)PT(\d+)H(\d\d)M(\d\d(?:\.\d+)?)S")


def open_sheet(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, bool]:
    """The sheet, and whether its format tells of merged cells."""
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True), True
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), False


def first_with_numbers(book: CalamineWorkbook, names: list[str]) -> tuple[CalamineSheet, bool]:
    best, most = None, -1
    for name in names:
        opened = open_sheet(book, name)
        cells = (cell for row in opened[0].to_python(nrows=200) for cell in row if cell != "")
        n_numbers = sum(bool(re.fullmatch(r"\W{0,2}\d[\d\W]*", str(cell))) for cell in cells)
        if n_numbers > most:
            best, most = opened, n_numbers
        if most >= ENOUGH_NUMBERS:
            break
    assert best is not None
    return best


def hidden_rows(content: bytes, sheet: CalamineSheet) -> list[int]:
    """The rows that are hidden or filtered out. Calamine cannot tell."""
    if not content.startswith(b"PK"):
        return hidden_in_xls(content, sheet.name)
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "content.xml" in archive.namelist():
            return hidden_in_ods(archive.read("content.xml"), sheet)
        return hidden_in_xlsx(archive, sheet.name)
    return []


def hidden_in_xls(content: bytes, sheet: str) -> list[int]:
    with suppress(Exception):  # xlrd is stricter than calamine, which has already read the cells.
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, on_demand=True, logfile=sys.stderr
        )
        return [row + 1 for row, own in book.sheet_by_name(sheet).rowinfo_map.items() if own.hidden]
    return []


def hidden_in_xlsx(archive: zipfile.ZipFile, sheet: str) -> list[int]:
    sheets = ElementTree.XML(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    links = ElementTree.XML(archive.read("xl/_rels/workbook.xml.rels"))
    own = {entry.get("name"): entry.attrib for entry in sheets}[sheet]
    paths = {link.get("Id"): link.attrib["Target"] for link in links}
    path = paths[next(own[key] for key in own if key.endswith("}id"))]
    xml = archive.read(posixpath.join("/xl", path)[1:])
    return [int(row) for row in re.findall(HIDDEN_ROW, xml)] if b' hidden="' in xml else []


def hidden_in_ods(xml: bytes, sheet: CalamineSheet) -> list[int]:
    if not sheet.end or not re.search(rb"-row [^>]*:visibility=", xml):
        return []
    hidden: list[int] = []
    line = 1
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag == f"{ODS}table-row":
            after = line + int(element.get(f"{ODS}number-rows-repeated", 1))
            if element.get(f"{ODS}visibility", "visible") != "visible":
                hidden += range(line, min(after, sheet.end[0] + 2))
            line = after
            element.clear()
        elif element.tag == f"{ODS}table":
            if element.get(f"{ODS}name") == sheet.name:
                break
            hidden, line = [], 1
    return hidden


def as_text(cell: object) -> str:
    text = str(cell)
    if isinstance(cell, timedelta):  # Python would count the days apart from the hours.
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    if type(cell) is not float:
        duration = ODS_DURATION.fullmatch(text)
        return duration.expand(r"\1\2:\3:\4") if duration else text
    # A fourth decimal keeps 1.234 from being mistaken for a number with a thousands point.
    return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")


def describe(**about: object) -> None:
    print(json.dumps(about), flush=True)


def convert_workbook(content: bytes, wanted: str | None) -> None:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError:
        describe(locked=True)
        return
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    sheet, has_merges = first_with_numbers(book, [wanted] if wanted in names else visible or names)
    top, left = sheet.start or (0, 0)
    size = {"first_line": top + 1, "height": sheet.height, "width": sheet.width}
    describe(sheets=names, sheet=sheet.name, hidden=hidden_rows(content, sheet), **size)

    rows = sheet.to_python()
    # A cell merged downwards holds for each of its rows.
    for (first, column), (last, _) in sheet.merged_cell_ranges if has_merges else []:
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    csv.writer(sys.stdout).writerows(map(as_text, row) for row in rows)


def convert_parquet(content: bytes) -> None:
    file = parquet.ParquetFile(io.BytesIO(content))
    describe(first_line=0, height=file.metadata.num_rows, width=len(file.schema_arrow))
    table = file.read(use_threads=False)
    # This is what pandas calls an index that has no name.
    write_columns(
        [re.sub(r"__index_level_\d+__", "", n) for n in table.column_names], table.columns
    )


def convert_statistics(content: bytes, kind: str, use_labels: bool) -> None:
    """Codes that the file declares missing are gaps. Labels count only if every code has one."""
    read = pyreadstat.read_dta if kind == "Stata" else pyreadstat.read_sav
    _, about = read(io.BytesIO(content), metadataonly=True)
    height, width = about.number_rows or 0, len(about.column_names)
    labels, labelled = about.variable_value_labels, []
    if labels and height * len(labels) <= MOST_LABELLED_CELLS:
        codes, _ = read(io.BytesIO(content), usecols=[*labels])
        labelled = [name for name in labels if codes[name].dropna().isin(labels[name]).all()]
    describe(first_line=0, height=height, width=width, labelled=labelled)
    frame, _ = read(io.BytesIO(content))
    for name in labelled if use_labels else []:
        frame[name] = frame[name].map(labels[name])
    write_columns([*frame], [pa.array(frame[name]) for name in frame])


def write_columns(names: list[str], columns: list[Any]) -> None:
    def as_cells(column: Any) -> Any:
        if any(
            test(column.type)
            for test in (pa.types.is_duration, pa.types.is_nested, pa.types.is_binary)
        ):
            return pa.array([None if v is None else as_text(v) for v in column.to_pylist()])
        if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
            # The fourth decimal of `as_text`. To match and choose is quicker than to replace.
            cells = column.cast(pa.string())
            longer = pc.binary_replace_slice(cells, sys.maxsize, sys.maxsize, "0")
            return pc.if_else(pc.match_substring_regex(cells, r"\.\d{3}$"), longer, cells)
        return column.cast(pa.string())

    arrow_csv.write_csv(pa.table([*map(as_cells, columns)], names), sys.stdout.buffer)


def memory_for_workbook(content: bytes) -> int:
    size = len(content)
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    return min(WORKBOOK_MEMORY + MEMORY_PER_BYTE * size, MAX_MEMORY)


def exit_above(most_bytes: int) -> None:
    """For a thread, which runs while calamine and Arrow work. Only Linux has a limit to set."""
    process = psutil.Process()
    while process.memory_info().rss <= most_bytes:
        time.sleep(0.01)
    os._exit(1)


def main() -> None:
    # The server's other students need the cores, and each thread would take memory of its own.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.update(ARROW_DEFAULT_MEMORY_POOL="system")
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="")
    request, content = json.loads(sys.stdin.buffer.readline()), sys.stdin.buffer.read()
    is_workbook = request["format"] == "workbook"
    most_bytes = memory_for_workbook(content) if is_workbook else MAX_MEMORY
    threading.Thread(target=exit_above, args=[most_bytes], daemon=True).start()
    if is_workbook:
        convert_workbook(content, request["sheet"])
    elif request["format"] == "Parquet":
        convert_parquet(content)
    else:
        convert_statistics(content, request["format"], request["value_labels"])
    sys.stdout.flush()


if __name__ == "__main__":
    main()
