"""Bytes to text, and the other code pages that a user can choose from."""

import codecs
import re
from itertools import chain, filterfalse, islice

import chardet

from linreg_app.tables.formats import SAVE_AS_TABLE
from linreg_app.tables.limits import TableError
from linreg_app.tables.table import Decision
from linreg_app.tables.wording import quoted

DETECTED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "mac-roman": "Old Macintosh",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
ENCODINGS = {"utf-8": "UTF-8", "utf-16": "UTF-16", "utf-16-le": "UTF-16, unmarked", **CODE_PAGES}
SAMPLE_BYTES = 2**16


def decode(content: bytes, chosen: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it had."""
    # Loggers pad their files, and DOS ended them with Ctrl-Z. UTF-16 needs an even length.
    length = len(content.rstrip(b"\0\x1a"))
    content = content[: length + length % 2].removesuffix(b"\x1a")
    found = (
        chosen
        or chardet.detect(
            content, max_bytes=len(content) or 1, prefer_superset=True, include_encodings=DETECTED
        )["encoding"]
    )
    try:
        encoding = codecs.lookup(found or "").name.removesuffix("-sig")
        # Every legacy code page is taken for Windows-1252, which lacks five of their bytes.
        text = content.decode(encoding, "replace" if encoding == "cp1252" else "strict").encode()
    except LookupError, ValueError:
        known = "that encoding" if chosen else "an encoding that the app knows"
        raise TableError(f"The file is not text in {known}. {SAVE_AS_TABLE}") from None
    return text.removeprefix(codecs.BOM_UTF8).rstrip(b"\0\x1a"), encoding


def about_encoding(content: bytes, encoding: str, is_chosen: bool, first_line: int) -> Decision:
    """No detector tells code pages apart from a few words, but whoever knows the language can."""
    if encoding in CODE_PAGES and content.isascii() and not is_chosen:
        encoding = "utf-8"  # ASCII reads the same in all of them, so it points to no language.
    text = f"Read the text as {ENCODINGS.get(encoding, encoding)}."
    if encoding not in CODE_PAGES or content.isascii():
        return Decision(text, "encoding", encoding, readings=ENCODINGS)
    lines = content.splitlines()
    # The header, or if that is the same in every code page, the nearest line that is not.
    telling = filterfalse(bytes.isascii, chain(lines[: first_line - 1][::-1], lines))
    nearest = next(telling)
    sample = b"\n".join([nearest, *islice(telling, SAMPLE_BYTES // len(nearest))])
    pages_by_text = {sample.decode(encoding, "replace"): encoding}
    for page in CODE_PAGES:
        if "\ufffd" not in (read := sample.decode(page, "replace")):
            pages_by_text.setdefault(read, page)
    readings = {
        page: f"{CODE_PAGES[page]}: {_telling_cells(read)}" for read, page in pages_by_text.items()
    }
    text = (
        f"Read the text as {readings[encoding]}. The file does not name its alphabet, so if that "
        "is garbled, choose another."
    )
    return Decision(text, "encoding", encoding, (), True, readings)


def _telling_cells(text: str) -> str:
    cells = re.split(r'[,;\t|"]', text.partition("\n")[0])
    return quoted(", ".join(cell.strip() for cell in cells if not cell.isascii()))
