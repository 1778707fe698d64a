"""A course file's table, read once for the whole class."""

import json
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import Lock

from linreg_app.datasets.course import reading_file
from linreg_app.datasets.own_table import Choice, File, OwnTable, choose
from linreg_app.datasets.selection import possible_targets
from linreg_app.notation import listed
from linreg_app.tables import Table, TableError
from linreg_app.tables.wording import quoted

_reading: defaultdict[Path, Lock] = defaultdict(Lock)


def course_table(path: Path, asked: Choice) -> OwnTable:
    """Raises TableError, with the cause, for a file or a choice that cannot be used."""
    settled = reading_file(path)
    try:
        version = path.stat().st_mtime_ns, settled.read_bytes() if settled.exists() else b"{}"
        # When a class arrives at once, one student reads the file and the others wait for that.
        with _reading[path]:
            return _choose(path, *version, asked)
    except OSError as error:
        raise TableError(f"The server cannot open it: {error.strerror}.") from None


@lru_cache(maxsize=16)
def _choose(path: Path, modified: int, overrides: bytes, asked: Choice) -> OwnTable:
    file, table = _read(path, modified, overrides)
    target = asked.target or possible_targets(table)[-1]
    if absent := [name for name in (target, *(asked.features or ())) if name not in table.columns]:
        raise TableError(
            f"The link names {listed([*map(quoted, absent)])}, and the file's columns are "
            f"{listed([*map(quoted, table.columns)], most=12)}."
        )
    features = asked.features and tuple(dict.fromkeys(asked.features))
    own = choose(file, table, Choice(target, features))
    key = repr((str(path), modified, overrides, own.target, own.features))
    shared = replace(own.dataset, name=path.stem, private=False, key=key)
    return replace(own, selection=replace(own.selection, dataset=shared))


@lru_cache(maxsize=8)
def _read(path: Path, modified: int, overrides: bytes) -> tuple[File, Table]:
    try:
        file = File(path.name, path.read_bytes(), json.loads(overrides), "Course data")
        return replace(file, content=b""), file.read()
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        if isinstance(error, TableError) or overrides == b"{}":
            raise
        raise TableError(
            f"{quoted(reading_file(path).name)} is not a valid reading: {quoted(str(error))}."
        ) from None
