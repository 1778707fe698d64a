"""From a table to a dataset: which columns to offer, and which rows they leave."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linreg_app.datasets.advice import parts_of_target
from linreg_app.datasets.dataset import Dataset
from linreg_app.datasets.headings import is_uncertainty
from linreg_app.datasets.roles import (
    DURATION,
    GROUP,
    PLACE,
    TARGET,
    TIME,
    are_years,
    is_identifier,
    is_split,
    time_column,
)
from linreg_app.datasets.variables import MOST_LEVELS, row_labels, spare_variables, variable_of
from linreg_app.notation import counted, listed
from linreg_app.tables import Table, TableError
from linreg_app.tables.limits import MAX_CELLS, MAX_COLUMNS
from linreg_app.tables.table import Indices, Mask, Vector
from linreg_app.tables.wording import quoted

SAMPLE_ROWS = 2_000  # Enough to suggest by. Fits always use every row.


@dataclass(frozen=True, eq=False)
class Selection:
    dataset: Dataset
    rows: Indices  # Where each of the dataset's rows stands in the table's frame.
    # The lines of all the file's other data rows, by reason. Each has one reason.
    left_out: dict[str, Indices]

    @property
    def n_left_out(self) -> int:
        return sum(map(len, self.left_out.values()))


def possible_targets(table: Table) -> list[str]:
    """The columns that hold a number. Raises TableError if there is none."""
    numbers = (name for name, column in table.columns.items() if column.type == "number")
    if names := [name for name in numbers if table.frame[name].notna().any()]:
        return names
    raise TableError("No column holds numbers, and the target of a regression has to.")


def suggest(table: Table) -> tuple[str, list[str]]:
    """A first choice of target and features. Raises TableError if the table allows none."""
    target = _suggest_target(table)
    return target, suggest_features(table, target)


def _sample(frame: pd.DataFrame) -> pd.DataFrame:
    if len(frame) <= SAMPLE_ROWS:
        return frame
    return frame.iloc[np.sort(np.random.default_rng(0).choice(len(frame), SAMPLE_ROWS, False))]


def _suggest_target(table: Table) -> str:
    """By name, or else the last well-filled measurement, as tables usually end with the result."""
    sample = _sample(table.frame)[possible_targets(table)]
    filled, distinct, error_bars = sample.count(), sample.nunique(), _error_bars(table)
    time = time_column(table)

    def is_when(name: str) -> bool:
        """A time in no order, such as a runner's, is a result."""
        return bool(TIME.fullmatch(name)) and bool(time or not DURATION.fullmatch(name))

    fullest = max((filled[name] for name in sample.columns if not is_when(name)), default=0)

    def may_be_rating(name: str) -> bool:
        """Few values can be a result, though beside a time series they are flags and counts."""
        is_label = GROUP.fullmatch(name) or are_years(sample[name].dropna())
        return distinct[name] > 2 and not (time or is_label)

    def merit(name: str) -> tuple[bool, ...]:
        return (
            not is_identifier(table, name),
            name not in error_bars,
            bool(TARGET.fullmatch(name)),
            distinct[name] > 1,
            not (is_when(name) or PLACE.fullmatch(name)),
            fullest - filled[name] <= max(0.05 * fullest, min(2, fullest / 3)),
            distinct[name] > min(40, len(sample) / 3) or may_be_rating(name),
        )

    target = max(reversed(sample.columns), key=merit)
    if TARGET.fullmatch(target) or not time:
        return target
    # A time series often comes with smoothed and adjusted versions, after the measured one.
    return next((name for name in _versions_of(sample, target) if name not in error_bars), target)


def _error_bars(table: Table) -> set[str]:
    """Uncertainties need a feature and a target to belong to: in "epoch, error" there are none."""
    named = set(filter(is_uncertainty, table.columns))
    return named if len(table.columns) - len(named) >= 2 else set()


def _versions_of(sample: pd.DataFrame, target: str) -> list[str]:
    numbers = sample.select_dtypes("number")
    with np.errstate(all="ignore"):
        gaps = numbers.sub(numbers[target], axis=0).abs().mean()
        return list(gaps.index[gaps < 0.15 * numbers[target].std()])


def suggest_features(table: Table, target: str) -> list[str]:
    """The columns that vary, name no row, cost few rows, and do not add up to the target."""
    others = [name for name in table.columns if name != target and table.frame[name].notna().any()]
    if not others:
        raise TableError(
            f"The table has one column with values, {quoted(target)}. A regression needs a target "
            "and at least one feature, so check how the columns are separated."
        )
    sample, all_rows = _sample(table.frame[table.frame[target].notna()]), _sample(table.frame)
    aside = _error_bars(table) | {name for name in others if is_split(all_rows[name])}
    others = [name for name in others if name not in aside] or others
    time = time_column(table)
    same_again = set()
    if time and sample[time].is_unique:
        same_again = {*filter(TIME.fullmatch, others), *_versions_of(sample, target)} - {time}

    features: list[str] = []
    complete = np.ones(len(sample), dtype=bool)
    room = min(MAX_COLUMNS, MAX_CELLS // len(table.frame), max(len(sample) - 2, 5))
    for name in others:
        column, width = sample[name], 1
        distinct, with_it = column.nunique(), complete & column.notna().to_numpy()
        if table.columns[name].type == "text":
            width = table.frame[name].nunique() - 1
            is_lopsided = column.value_counts().max() > 0.98 * len(sample)
            if is_lopsided or width >= min(MOST_LEVELS, 0.6 * len(sample)):
                continue
        is_useful = distinct > 1 and name not in same_again and not is_identifier(table, name)
        if is_useful and width <= room and (~with_it).sum() <= max(2, len(sample) / 10):
            features.append(name)
            complete, room = with_it, room - width
    if not features:

        def merit(name: str) -> tuple[bool, int]:
            return table.columns[name].type != "text", int(sample[name].count())

        return [max(others, key=merit)]

    rows = sample[complete]
    numbers = [name for name in features if table.columns[name].type == "number"]
    with suppress(TableError):  # `select` will say what is wrong, once the columns are on show.
        parts = parts_of_target(variable_of(rows[target]), [variable_of(rows[n]) for n in numbers])
        return [name for name in features if name not in parts] or features
    return features


def select(table: Table, name: str, target: str, features: Sequence[str]) -> Selection:
    """The rows that have a value in each of these columns. Raises TableError past a limit."""
    if table.columns[target].type != "number":
        raise TableError(f"The target has to hold numbers, and {quoted(target)} does not.")
    if not features or target in features:
        raise TableError("Choose at least one feature, other than the target.")
    complete, left_out = _complete_rows(table, [target, *features])
    if not complete.any():
        reasons = [f"{counted(len(lines), 'row')} with {why}" for why, lines in left_out.items()]
        raise TableError(f"No row is complete: {listed(reasons)}. Choose columns with fewer gaps.")

    rows = table.frame if complete.all() else table.frame[complete]
    texts = [feature for feature in features if table.columns[feature].type == "text"]
    n_levels = {feature: rows[feature].nunique() for feature in texts}
    _check_encoded_size(int(complete.sum()), len(features), n_levels)

    variables = [variable_of(rows[n], table.columns[n].unit) for n in (target, *features)]
    time: Vector | None = None
    if (time_name := time_column(table)) and rows[time_name].notna().all():
        time = variable_of(rows[time_name]).values
    spare = spare_variables(table, rows.drop(columns=[target, *features]))
    labels = row_labels(rows, table.lines[complete])
    left_out |= table.skipped
    dataset = Dataset(
        name, variables[0], (*variables[1:],), time, labels=labels, spare=spare, left_out=left_out
    )
    return Selection(dataset, np.flatnonzero(complete), left_out)


def _complete_rows(table: Table, names: list[str]) -> tuple[Mask, dict[str, Indices]]:
    complete = np.ones(len(table.frame), dtype=bool)
    left_out = {}
    for name in names:
        column, gaps = table.columns[name], table.frame[name].isna().to_numpy()
        unreadable, coded = np.zeros((2, len(gaps)), dtype=bool)
        unreadable[column.unreadable] = coded[column.coded] = True
        for reason, rows in (
            (f"something other than a {column.type}", unreadable),
            ("a number that was read as missing", coded),
            ("no value", gaps),
        ):
            if (rows & complete).any():
                left_out[f"{reason} in {quoted(name)}"] = table.lines[rows & complete]
                complete &= ~rows
    return complete, left_out


def _check_encoded_size(n_rows: int, n_features: int, n_levels: dict[str, int]) -> None:
    """A text column becomes one column for each level but the reference."""
    width = n_features + sum(levels - 2 for levels in n_levels.values())
    if width <= MAX_COLUMNS and n_rows * width <= MAX_CELLS:
        return
    cure = "Choose fewer features."
    if n_levels:
        widest = max(n_levels, key=n_levels.__getitem__)
        cure = f"Leave out {quoted(widest)}, which has {counted(n_levels[widest], 'level')}."
    raise TableError(
        f"These features would make {counted(width, 'column')} and {n_rows * width:,} cells, "
        f"and the limits are {MAX_COLUMNS:,} and {MAX_CELLS:,}. {cure}"
    )
