"""The files that an instructor has put in the course folder, and their names in links."""

import os
from collections import Counter
from pathlib import Path

from linreg_app.paths import DATA_FOLDER

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".zip", ".gz", ".parquet", ".dta", ".sav", ".zsav"),
)


def course_folder() -> Path:
    return Path(os.environ.get("LINREG_COURSE_FOLDER", DATA_FOLDER / "course"))


def _files() -> list[Path]:
    # A spreadsheet program leaves a lock file, named ~$… or .~lock…, beside an open workbook.
    paths = sorted(course_folder().glob("[!.~]*"))
    return [path for path in paths if path.is_file() and path.suffix not in (".md", ".json")]


def _looks_like_a_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and path.stem.lower() != "readme"


def course_files() -> dict[str, Path]:
    """The tables to offer, by name. Files with the same stem go by their full names."""
    tables = list(filter(_looks_like_a_table, _files()))
    uses = Counter(name for path in tables for name in {path.stem, path.name})
    return {path.stem if uses[path.stem] == 1 else path.name: path for path in tables}


def files_named(name: str) -> list[Path]:
    """What a link may mean. It can also name a table whose suffix keeps it off the list."""
    files = _files()
    by_stem = [path for path in files if path.stem == name]
    by_name = [path for path in files if path.name == name]
    return by_name or list(filter(_looks_like_a_table, by_stem)) or by_stem


def reading_file(path: Path) -> Path:
    """Where a teacher says how to read it: the keywords of `read_table`, as JSON."""
    return path.with_name(f"{path.name}.json")
