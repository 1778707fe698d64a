"""Datasets that an instructor adds by putting a file in a folder."""

import os
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import Lock

from linreg_app.datasets.dataset import Dataset
from linreg_app.paths import DATA_FOLDER

_reading: defaultdict[Path, Lock] = defaultdict(Lock)


def course_files() -> dict[str, Path]:
    """The tables in the course folder, by name."""
    folder = Path(os.environ.get("LINREG_COURSE_FOLDER", DATA_FOLDER / "course"))
    # A spreadsheet program leaves a lock file, named ~$… or .~lock…, beside an open workbook.
    return {
        path.stem: path
        for path in sorted(folder.glob("[!.~]*"))
        if path.is_file() and path.suffix != ".md"
    }


def course_dataset(path: Path) -> Dataset:
    """Raises ValueError, with the cause, for a file that is not a usable table."""
    # When a class arrives at once, one student reads the file and the others wait for that.
    with _reading[path]:
        return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _read(path: Path, modified: int) -> Dataset:
    # These bring pandas, which the built-in lessons start faster without.
    from linreg_app.datasets.selection import select, suggest
    from linreg_app.tables import read_table

    table = read_table(path.read_bytes(), path.name)
    target, features = suggest(table)
    dataset = select(table, path.stem, target, features).dataset
    return replace(dataset, private=False, credit="Course data", key=f"{path} {modified}")
