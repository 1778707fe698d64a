"""A file, the table in it, and the columns chosen from it: an upload, a sample or a course file."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from linreg_app.datasets.advice import advise
from linreg_app.datasets.dataset import Dataset
from linreg_app.datasets.selection import (
    Selection,
    possible_targets,
    select,
    suggest,
    suggest_features,
)
from linreg_app.memory import BUDGET
from linreg_app.tables import Decision, Table, TableError, read_table
from linreg_app.tables.formats import format_of
from linreg_app.tables.limits import MAX_BYTES

# Reading holds about this many times a file's size, for a moment.
READING_COPIES = 20
# An archive or a workbook may unpack to this many times its size.
PACKING = 50


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes = field(repr=False)
    overrides: Mapping[str, Any] = field(default_factory=dict)
    credit: str = ""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def read(self) -> Table:
        size = len(self.content) * (1 if format_of(self.content) == "text" else PACKING)
        with BUDGET.turn(READING_COPIES * min(size, MAX_BYTES)):
            return read_table(self.content, self.name, **self.overrides)


@dataclass(frozen=True)
class Choice:
    """The columns that somebody asked for. Those that nobody did are suggested."""

    target: str | None = None
    features: tuple[str, ...] | None = None

    def carried_over(self, before: Sequence[str], table: Table) -> Choice:
        """For the same file read in another way. Another encoding renames every column in place."""
        now = list(table.columns)
        names = dict(zip(before, now, strict=True)) if len(before) == len(now) else {}
        names |= {name: name for name in now}
        target = names.get(self.target or "")
        features = dict.fromkeys(names[name] for name in self.features or () if name in names)
        return Choice(target if target in possible_targets(table) else None, (*features,) or None)


@dataclass(frozen=True, eq=False)
class OwnTable:
    file: File
    table: Table
    asked: Choice
    target: str
    features: tuple[str, ...]
    # Of the last choice that could be used. `fault` says why the present one cannot.
    selection: Selection
    fault: str = ""

    @property
    def dataset(self) -> Dataset:
        return self.selection.dataset

    @property
    def parts(self) -> tuple[object, ...]:
        """Those that hold memory. Another choice shares the table, another reading the file."""
        return self.file, self.table, self.dataset

    def advise(self) -> list[str]:
        return self.dataset.results.get((advise, self.dataset.key), lambda: advise(self.dataset))

    @property
    def doubts(self) -> list[Decision]:
        """Those that bear on the fit: on its rows, or on a column in use."""
        in_use = {self.target, *self.features}
        return [
            decision
            for decision in self.table.decisions
            if decision.doubt and (not decision.columns or in_use.intersection(decision.columns))
        ]


def columns_for(table: Table, asked: Choice) -> tuple[str, tuple[str, ...]]:
    """The target and the features. A feature that becomes the target stops being a feature."""
    target = asked.target or suggest(table)[0]
    if asked.features == ():
        return target, ()
    features = [name for name in asked.features or () if name != target]
    return target, tuple(features or suggest_features(table, target))


def choose(file: File, table: Table, asked: Choice) -> OwnTable:
    """Raises TableError if these columns cannot be fitted."""
    target, features = columns_for(table, asked)
    selection = select(table, file.name, target, features)
    selection = replace(selection, dataset=replace(selection.dataset, credit=file.credit))
    return OwnTable(file, table, asked, target, features, selection)


def choose_again(own: OwnTable, asked: Choice) -> OwnTable:
    """A choice that cannot be used stays on screen, as it may be halfway to one that can."""
    try:
        return choose(own.file, own.table, asked)
    except TableError as error:
        target, features = columns_for(own.table, asked)
        return replace(own, asked=asked, target=target, features=features, fault=str(error))
