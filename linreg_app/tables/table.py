"""What the reader is told, and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ColumnType = Literal["number", "date", "text"]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Overrides:
    """The keywords of `read_table`. Whatever is not given is worked out from the file."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # One character; " " stands for any run of spaces and tabs.
    first_line: int | None = None  # Of the data, below the header.
    last_line: int | None = None
    header_rows: int | None = None
    row_names: bool | None = None  # Whether the header leaves out a first column.
    keep_odd_rows: bool = False  # Totals, comments and rows with too many or too few cells.
    # By column name:
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    decimal: Mapping[str, str] = field(default_factory=dict)
    date_order: Mapping[str, str] = field(default_factory=dict)  # "day", "month" or "year" first.
    codes_missing: Mapping[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Decision:
    """One thing that the reader settled, and the field of `Overrides` that changes it."""

    text: str
    option: str
    value: str | int | bool
    columns: tuple[str, ...] = ()
    doubt: bool = False


@dataclass(frozen=True, eq=False)
class Column:
    type: ColumnType
    unit: str
    unreadable: Indices  # Rows whose cell is neither a value of this type nor a sign for missing.


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has float, datetime and text columns with distinct names. Gaps are NaN or NaT."""

    frame: pd.DataFrame
    columns: Mapping[str, Column]
    lines: Indices  # Where each row starts in the file, counted from 1.
    skipped: Mapping[str, Indices]  # Lines inside the table that are not data, by reason.
    decisions: tuple[Decision, ...]
    sheets: tuple[str, ...] = ()

    @property
    def notes(self) -> list[str]:
        return [decision.text for decision in self.decisions]
