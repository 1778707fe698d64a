"""A column of a table as the numbers that a fit sees."""

import calendar
import re

import pandas as pd

from linreg_app.datasets.dataset import Variable, is_workable
from linreg_app.tables import TableError
from linreg_app.tables.table import Vector
from linreg_app.tables.wording import quoted

CALENDAR_NAMES = [
    *calendar.month_name,
    *calendar.month_abbr,
    *calendar.day_name,
    *calendar.day_abbr,
]
CALENDAR_ORDER = {name.lower(): place for place, name in enumerate(CALENDAR_NAMES) if name}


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
        return Variable(name, *_elapsed(column))
    codes, found = pd.factorize(column)
    in_calendar = all(level.lower() in CALENDAR_ORDER for level in found)
    levels = sorted(found, key=_calendar_place if in_calendar else _natural_place)
    return Variable(name, pd.Index(levels).get_indexer(found)[codes].astype(float), "", (*levels,))


def _calendar_place(level: str) -> list[tuple[int, str]]:
    # "May" is both a full and a short name, so places are counted within the year or the week.
    place = CALENDAR_ORDER[level.lower()]
    return [(place % 13 if place < 26 else (place - 26) % 7, level)]


def _natural_place(level: str) -> list[tuple[int, str]]:
    """Alphabetical, but with "site 2" before "site 10"."""
    parts = re.findall(r"\d+|\D+", level.casefold())
    return [(len(part) if part.isdigit() else 0, part) for part in parts]


def _elapsed(moments: pd.Series) -> tuple[Vector, str]:
    """Time since the earliest moment, in a unit that suits how long the record lasts."""
    start = moments.min()
    length = (moments.max() - start).total_seconds()
    has_clock = bool((moments != moments.dt.normalize()).any())
    unit = "days"
    if has_clock and length < 3 * 86_400:
        unit = "hours" if length >= 3 * 3_600 else "seconds"
    since = start.isoformat(sep=" ") if has_clock else start.date().isoformat()
    return ((moments - start) / pd.Timedelta(f"1 {unit}")).to_numpy(), f"{unit} since {since}"
