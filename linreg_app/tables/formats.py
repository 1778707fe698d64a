"""Which format a file has, told from its first bytes, and the file inside an archive."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from linreg_app.tables.limits import MAX_BYTES, TableError, check_bytes
from linreg_app.tables.table import Decision
from linreg_app.tables.wording import quoted

SAVE_AS_TABLE = "Save the table as CSV or .xlsx, or copy its cells and paste them."
READ = {
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "gzip": rb"\x1f\x8b\x08",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1\x15",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "SPSS": rb"\$FL[23]@",
}
REFUSED = {
    "a PDF document": rb"%PDF",
    "an RTF document": rb"\{\\rtf",
    "a web page or XML": rb"(\xef\xbb\xbf)?\s*<[!?a-zA-Z][^\n]*>\s*[<\n]",
    "JSON": rb'(\xef\xbb\xbf)?\s*((\[\s*)?\{\s*"|\[\s*\[)',
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|(?s:RIFF....WEBP|....ftyphei)",
    "a 7z archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "a bzip2 archive": rb"BZh\d1AY",
    "an xz archive": rb"\xfd7zXZ",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "a tar archive": rb"(?s:.{257})ustar[\0 ][0 ]",
    "an SQLite database": rb"SQLite format 3",
    "an Access database": rb"\0\x01\0\0Standard ",
    "a Feather file": rb"ARROW1\0",
    "an HDF5 or NetCDF file": rb"\x89HDF|CDF[\x01\x02]",
    "a MATLAB file": rb"MATLAB \d\.\d MAT",
    "a NumPy file": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "an R data file": rb"RD[AX]\d\n|X\n\0\0\0",
    "a SAS file": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}",
}
# These are zip archives too, and each has a part that gives it away.
DOCUMENTS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "Index/Document.iwa": "an Apple Numbers or Pages document",
}
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
TABLE_SUFFIX = r"(?i)\.(csv|tsv|tab|data?|xls[xmb]?|ods|parquet|dta|z?sav)"
MOST_MEMBERS = 12  # That are offered. Any other can be asked for by name.


def format_of(content: bytes) -> str:
    """A key of READ, or "text". Raises TableError for a known format that is not read."""
    head = content[:1000]
    for name, signature in READ.items():
        if re.match(signature, head):
            return _format_of_zip(content) if name == "zip" else name
    for name, signature in REFUSED.items():
        if re.match(signature, head):
            raise _refusal(name)
    return "text"


def _refusal(what: str) -> TableError:
    cure = "Unpack it, and choose the table inside." if "archive" in what else SAVE_AS_TABLE
    return TableError(f"This is {what}, which is not a table that the app reads. {cure}")


def _format_of_zip(content: bytes) -> str:
    with opened_zip(content) as archive:
        parts = set(archive.namelist())
    for part in parts.intersection(DOCUMENTS):
        raise _refusal(DOCUMENTS[part])
    return "workbook" if parts & WORKBOOK_PARTS else "zip"


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except TableError:
        raise
    except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError:
        raise TableError(
            "The file cannot be unpacked: it is damaged or cut short. Save or download it again."
        ) from None


@contextmanager
def opened_zip(content: bytes) -> Iterator[zipfile.ZipFile]:
    with _unpacking(), zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise _refusal("a zip archive with a password")
            # With any other method, Python unpacks without limit however little is asked for.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise _refusal("a zip archive with a rare kind of compression")
        yield archive


def unpacked(content: bytes, member: str | None) -> tuple[bytes, str, list[Decision]]:
    """The file inside an archive, or else the file itself, and its format."""
    kind, decisions = format_of(content), []
    if kind not in ("gzip", "zip"):
        return content, kind, []
    # An archive can misstate its sizes, so it is the unpacking that stops at the limit.
    if kind == "gzip":
        with _unpacking(), gzip.open(io.BytesIO(content)) as packed:
            content = packed.read(MAX_BYTES + 1)
    else:
        with opened_zip(content) as archive:
            decisions.append(_choose_member(archive, member))
            with archive.open(str(decisions[0].value)) as inside:
                content = inside.read(MAX_BYTES + 1)
    check_bytes(len(content), "Unpacked, the file")
    if (kind := format_of(content)) in ("gzip", "zip"):
        raise _refusal("an archive inside an archive")
    return content, kind, decisions


def _choose_member(archive: zipfile.ZipFile, chosen: str | None) -> Decision:
    """The largest file that is named like a table, or failing that the largest of all."""
    by_size = sorted(archive.infolist(), key=lambda member: -member.file_size)
    paths = {m.filename: PurePosixPath(m.filename) for m in by_size if not m.is_dir()}
    files = [name for name, path in paths.items() if not path.name.startswith((".", "~$"))]
    tables = [name for name in files if re.fullmatch(TABLE_SUFFIX, paths[name].suffix)] or files
    if not files or chosen not in (None, *files):
        raise TableError(f"The archive holds no {'such ' * bool(files)}file.")
    name = chosen or tables[0]
    text = f"Read {quoted(name)} from the archive."
    if len(tables) > 1:
        text += f" It is one of {len(tables):,} files that may hold a table."
    offered = [*dict.fromkeys([name, *tables, *files])][:MOST_MEMBERS]
    readings = {file: f"Read {quoted(file)}" for file in offered}
    return Decision(text, "member", name, (), len(tables) > 1, readings)
