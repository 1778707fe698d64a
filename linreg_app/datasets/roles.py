"""What a column is for, as far as its name and its values tell."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from linreg_app.datasets.dataset import Dataset
from linreg_app.datasets.own_split import ROLES, own_split
from linreg_app.datasets.variables import variable_of
from linreg_app.tables import Table, TableError

IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?(id|identifier|uuid|zip|zipcode|postcode|phone)|index|idx|row ?names?|row|"
    r"no\.?|nr\.?|#|obs|record|serial|unnamed: \d+)|.*[a-z]I[dD]"
)
TIME = re.compile(
    r"(?i)(.*[ _.])?(date|year|yr|yyyy|month|mn|mm|mnth|day|week|quarter|time|timestamp)"
    r"( excel| ?[(\[].*)?|(?-i:t)"  # A capital T is a period or a temperature.
)
DURATION = re.compile(r"(?i)(.*[ _.])?time( ?[(\[].*)?")  # Unless the rows are sorted by it.
PLACE = re.compile(r"(?i)(.*[ _.])?(lat|latitude|lon|lng|longitude)")
TARGET = re.compile(
    r"(?i)y|(.*[ _.])?(target|response|outcome|(sale)?price|sales|salary|charges|cnt|mpg)([ _(].*)?"
)
COUNTER = re.compile(
    r"(?i)(trial|run|sample|subject|participant|student|patient|case|observation|measurement)"
    r"[ _]?(#|no\.?|number)?"
)
GROUP = re.compile(
    r"(?i)(.*[ _.])?(group|class|type|category|origin|region|site|treatment|condition|cluster|"
    r"block|batch|code|hour|size)"
)


def is_split(column: pd.Series) -> bool:
    """Whether a column only says which rows are for training, and which for validation or test."""
    labels = column.dropna().drop_duplicates()
    if not 1 < len(labels) <= len(ROLES):
        return False
    with suppress(TableError):
        variable = variable_of(labels)
        return own_split(Dataset("", variable, (variable,))) is not None
    return False


def is_identifier(table: Table, name: str) -> bool:
    """By its name, or because it stands first and only counts the rows."""
    if IDENTIFIER.fullmatch(name):
        return True
    column = table.frame[name]
    if name != table.frame.columns[0] or table.columns[name].type != "number":
        return False
    if name == "column 1" and table.frame.columns[-1] != f"column {len(table.columns)}":
        return not are_years(column) and column.is_unique and bool((column % 1 == 0).all())
    counts = column.iloc[0] in (0, 1) and bool((column.diff().iloc[1:] == 1).all())
    if COUNTER.fullmatch(name):
        return counts
    return counts and len(column) >= 30 and name != "x" and not TIME.fullmatch(name)


def are_years(column: pd.Series) -> bool:
    """Nearly all of them, since 0 may stand for an unknown year."""
    return column.dtype == float and bool(column.between(1500, 2200).mean() > 0.9)


def time_column(table: Table) -> str | None:
    """The finest column of times that the rows are sorted by."""
    merits = {}
    for name, about in table.columns.items():
        if about.type == "date" or (about.type == "number" and TIME.fullmatch(name)):
            column = table.frame[name].dropna()
            if column.is_monotonic_increasing or column.is_monotonic_decreasing:
                n_steps = np.count_nonzero(np.diff(column.to_numpy()))
                if n_steps > 1:
                    merits[name] = n_steps, about.type == "date", are_years(column)
    return max(merits, key=merits.__getitem__, default=None)
