"""A script: a workbook on standard input, one of its sheets as CSV on standard output.

It runs as a process of its own. A damaged workbook, or one stray cell in a far corner, can make
the library ask for more memory than there is, which ends the process that asked. It also turns
every cell into a Python object, which would hold up the other sessions of the server.

The first line in is the name of the sheet (or null) as JSON; the first line out describes it.
"""

import csv
import io
import json
import re
import sys
from contextlib import suppress

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

MAX_MEMORY = 2 * 2**30
ENOUGH_NUMBERS = 6  # A sheet with fewer is taken for a cover or notes, if another has more.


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


def as_text(cell: object) -> str:
    text = str(cell)
    if type(cell) is not float:
        return text
    # A fourth decimal keeps 1.234 from being mistaken for a number with a thousands point.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text.removesuffix(".0")


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # macOS does not let a process lower this limit.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="")
    wanted = json.loads(sys.stdin.buffer.readline())
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    except PasswordError:
        print(json.dumps({"locked": True}))
        return
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    sheet, has_merges = first_with_numbers(book, [wanted] if wanted in names else visible or names)
    top, left = sheet.start or (0, 0)
    about = {"sheets": names, "sheet": sheet.name, "top": top}
    print(json.dumps(about | {"height": sheet.height, "width": sheet.width}), flush=True)

    rows = sheet.to_python()
    # A cell merged downwards holds for each of its rows.
    for (first, column), (last, _) in sheet.merged_cell_ranges if has_merges else []:
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    csv.writer(sys.stdout).writerows(map(as_text, row) for row in rows)
    sys.stdout.flush()


if __name__ == "__main__":
    main()
