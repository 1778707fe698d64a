"""Workbooks made in memory, from rows of cells by sheet."""

import io
import struct
import zipfile
from xml.sax.saxutils import escape

import openpyxl


def xlsx(sheets, edit=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return buffer.getvalue()


def tall_xlsx(n_rows):
    """A header and a column of ones, written far faster than a library would."""
    with zipfile.ZipFile(io.BytesIO(xlsx({"S": [[1]]}))) as small:
        members = {name: small.read(name) for name in small.namelist()}
    header = '<row><c t="inlineStr"><is><t>x</t></is></c></row>'
    rows = header + "<row><c><v>1</v></c></row>" * n_rows
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return archive(members | {"xl/worksheets/sheet1.xml": sheet})


def ods(sheets):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'  # noqa: E501
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:spreadsheet>{tables}</office:spreadsheet>",
        }
    )


def xls(sheets):
    """The fewest BIFF8 records that make a workbook, in the smallest compound file."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def start(part):
        return record(0x809, struct.pack("<HH12x", 0x600, part))

    def cell(row, column, value):
        if isinstance(value, str):
            head = struct.pack("<HHHHB", row, column, 0, len(value), 1)
            return record(0x204, head + value.encode("utf-16-le"))
        return record(0x203, struct.pack("<HHHd", row, column, 0, value))

    end = record(0x0A)
    offset = len(start(5) + end) + sum(12 + len(name) for name in sheets)
    listing = bodies = b""
    for name, rows in sheets.items():
        entry = struct.pack("<IHBB", offset + len(bodies), 0, len(name), 0) + name.encode()
        listing += record(0x85, entry)
        cells = (cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row))
        bodies += start(0x10) + b"".join(cells) + end
    stream = (start(5) + listing + end + bodies).ljust(4096, b"\0")

    def directory_entry(name, kind, child, sector, size):
        label = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBxiii36xiQ", label, len(label), kind, -1, -1, child, sector, size)

    head = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x2i4x6i", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 4096, -2, 0, -2, 0, 0
    )
    chains = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = directory_entry("Root Entry", 5, 1, -2, 0) + directory_entry(
        "Workbook", 2, -1, 2, 4096
    )
    return (
        head.ljust(512, b"\xff") + chains.ljust(512, b"\xff") + directory.ljust(512, b"\0") + stream
    )
