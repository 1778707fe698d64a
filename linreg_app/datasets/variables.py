"""The columns of a table as the numbers that a fit sees, and as the names of its rows."""

import calendar
import re
from contextlib import suppress

import numpy as np
import pandas as pd

from linreg_app.datasets.dataset import Clock, RowLabels, Variable, is_workable
from linreg_app.tables import Table, TableError
from linreg_app.tables.table import Indices
from linreg_app.tables.wording import quoted

CALENDAR_NAMES = [
    *calendar.month_name,
    *calendar.month_abbr,
    *calendar.day_name,
    *calendar.day_abbr,
]
CALENDAR_ORDER = {name.lower(): place for place, name in enumerate(CALENDAR_NAMES) if name}
MOST_LEVELS = 20  # Of a category that is offered without being asked for.
MOST_NAMED_ROWS = 20_000  # Each name takes as much memory as ten numbers.


def variable_of(column: pd.Series, unit: str = "") -> Variable:
    name = str(column.name)
    if column.dtype == float:
        largest = column.abs().max()
        if not is_workable(largest):
            raise TableError(
                f"{quoted(name)} holds numbers of about {largest:.0e}, which is beyond the "
                "lessons' arithmetic. Write the column in another unit, or leave it out."
            )
        return Variable(name, column.to_numpy(), unit)
    if column.dtype.kind == "M":
        return _elapsed(column)
    codes, found = pd.factorize(column)
    in_calendar = all(level.lower() in CALENDAR_ORDER for level in found)
    levels = sorted(found, key=_calendar_place if in_calendar else _natural_place)
    positions = np.append(pd.Index(levels).get_indexer(found), np.nan)  # A gap has the code -1.
    return Variable(name, positions[codes], "", (*levels,))


def spare_variables(table: Table, rows: pd.DataFrame) -> tuple[Variable, ...]:
    """Those of these columns that could join a fit, with their gaps."""
    spare = []
    for name in rows.columns:
        column = rows[name]
        if column.notna().any() and (column.dtype != "str" or column.nunique() <= MOST_LEVELS):
            with suppress(TableError):
                spare.append(variable_of(column, table.columns[name].unit))
    return tuple(spare)


def row_labels(rows: pd.DataFrame, lines: Indices) -> RowLabels:
    """The first column of names that tells the rows apart, or of dates, or else their lines."""
    texts = list(rows.columns[rows.dtypes == "str"]) if len(rows) <= MOST_NAMED_ROWS else []
    for name in *texts, *rows.select_dtypes("datetime").columns:
        if rows[name].notna().all() and rows[name].is_unique:
            return RowLabels(name, rows[name].to_numpy())
    return RowLabels("line", lines)


def _calendar_place(level: str) -> list[tuple[int, str]]:
    # "May" is both a full and a short name, so places are counted within the year or the week.
    place = CALENDAR_ORDER[level.lower()]
    return [(place % 13 if place < 26 else (place - 26) % 7, level)]


def _natural_place(level: str) -> list[tuple[int, str]]:
    """Alphabetical, but with "site 2" before "site 10"."""
    parts = re.findall(r"\d+|\D+", level.casefold())
    return [(len(part) if part.isdigit() else 0, part) for part in parts]


def _elapsed(moments: pd.Series) -> Variable:
    """Time since the earliest moment, in a unit that suits how long the record lasts."""
    start = moments.min()
    length = (moments.max() - start).total_seconds()
    has_clock = bool((moments > moments.dt.normalize()).any())
    unit = "days"
    if has_clock and length < 3 * 86_400:
        unit = "hours" if length >= 3 * 3_600 else "seconds"
    since = start.isoformat(sep=" ") if has_clock else start.date().isoformat()
    step = pd.Timedelta(f"1 {unit}")
    values, clock = (moments - start) / step, Clock(start.to_pydatetime(), step.to_pytimedelta())
    return Variable(str(moments.name), values.to_numpy(), f"{unit} since {since}", clock=clock)
