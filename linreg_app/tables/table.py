"""What the reader is told, and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

type ColumnType = Literal["number", "date", "text"]
type Setting = str | int | bool
type Indices = NDArray[np.intp]
type Mask = NDArray[np.bool_]
type Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Overrides:
    """The keywords of `read_table`. Whatever is not given is worked out from the file."""

    member: str | None = None  # Of a zip archive.
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # One character; " " stands for any run of spaces and tabs.
    first_line: int | None = None  # Of the data, below the header.
    last_line: int | None = None
    header_line: int | None = None  # On which the header starts; 0 for no header.
    header_rows: int | None = None
    row_names: bool | None = None  # Whether the header leaves out a first column.
    keep_odd_rows: bool | None = None  # Totals, comments and rows with too many or too few cells.
    keep_hidden_rows: bool | None = None
    value_labels: bool = True  # Whether Stata's and SPSS's codes are read as their labels.
    # By column name:
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    decimal: Mapping[str, str] = field(default_factory=dict)
    date_order: Mapping[str, str] = field(default_factory=dict)  # "day", "month" or "year" first.
    century: Mapping[str, int] = field(default_factory=dict)  # Where two-digit years start.
    multiples: Mapping[str, bool] = field(default_factory=dict)  # Whether 5K is 5,000.
    codes_missing: Mapping[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Decision:
    """One thing that the reader settled, and the field of `Overrides` that changes it."""

    text: str
    option: str
    value: Setting
    columns: tuple[str, ...] = ()
    doubt: bool = False
    # Values of the option that are worth offering, each with a short label.
    readings: Mapping[Any, str] = field(default_factory=dict, hash=False)

    @property
    def label(self) -> str:
        return self.readings.get(self.value, str(self.value))

    @property
    def others(self) -> dict[Setting, str]:
        """The readings that were not taken."""
        return {value: label for value, label in self.readings.items() if value != self.value}

    def changed(self, overrides: Mapping[str, Any], value: Setting) -> dict[str, Any]:
        """The keywords of `read_table` that read the file as before, but for this decision."""
        if self.columns:
            by_column = {**overrides.get(self.option, {}), **dict.fromkeys(self.columns, value)}
            return {**overrides, self.option: by_column}
        # Another sheet is another table, to which the earlier changes do not apply.
        stay = {"member": (), "sheet": ("member",)}.get(self.option, overrides)
        return {key: overrides[key] for key in overrides if key in stay} | {self.option: value}


@dataclass(frozen=True, eq=False)
class ColumnInfo:
    type: ColumnType
    unit: str
    unreadable: Indices  # Rows whose cell is neither a value of this type nor a sign for missing.
    coded: Indices  # Rows whose number, such as -999, was read as missing.


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has float, datetime and text columns with distinct names. Gaps are NaN or NaT."""

    frame: pd.DataFrame
    columns: Mapping[str, ColumnInfo]
    lines: Indices  # Where each row starts in the file, counted from 1.
    skipped: Mapping[str, Indices]  # Lines inside the table that are not data, by reason.
    decisions: tuple[Decision, ...]
    sheets: tuple[str, ...] = ()

    @property
    def notes(self) -> list[str]:
        return [decision.text for decision in self.decisions]

    @property
    def doubts(self) -> list[str]:
        """The notes that the user is asked to check."""
        return [decision.text for decision in self.decisions if decision.doubt]

    @property
    def n_data_rows(self) -> int:
        """Every filled row from the table's first to its last: those read, and those skipped."""
        return len(self.frame) + sum(map(len, self.skipped.values()))
