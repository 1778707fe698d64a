"""A column of dates, or of times on a clock."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linreg_app.tables.cells import (
    BEFORE_CLOCK,
    CALENDAR_DAY,
    CLOCK,
    MONTHS,
    WEEKDAY,
    ZONE,
    characters,
    cut_before,
    is_filled,
    matches,
    spread,
)
from linreg_app.tables.table import Mask, Vector

type Moments = NDArray[np.datetime64]

COMPACT_DAY = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])?"  # Or a month.
# Spellings are first reduced to numbers and three-letter months, with a space between them.
_WORD_REWRITES = [
    (r"^(Q\d).(\d{4})$", r"\2\1"),
    *((f"[Qq]{quarter + 1}", f" {3 * quarter + 1}") for quarter in range(4)),
    (r"(\d)(?:st|nd|rd|th|[Mm])(\d|[-/., ])", r"\1 \2"),
    (" de ", " "),
    *((rf"(^|\PL)(?i:{names})(\PL|$)", rf"\1 {month} \2") for month, names in MONTHS.items()),
]
_REWRITES = [(r"^(\d{4})(\d\d)(\d\d)?$", r"\1 \2 \3"), (r"[-/., 年月日]+", " ")]
_IN_ONE_ORDER = ["%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y"]
_IN_ONE_ORDER += ["%Y %m", "%m %Y", "%b %Y", "%Y %b", "%b %y"]
CENTURIES = (1930, 1950, 1900, 2000)  # Where the hundred two-digit years may start.
_ORDERS = {"day": ["%d %m %Y", "%d %m %y"], "month": ["%m %d %Y", "%m %d %y"], "year": ["%y %m %d"]}


@dataclass(frozen=True, eq=False)
class Dates:
    values: Moments
    order: str | None = None  # Which part comes first; None if the spelling leaves no choice.
    doubt: bool = False
    century: int | None = None  # Where two-digit years start, if another start is as likely.


def parse_dates(cells: pa.Array, order: str | None, century: int | None) -> Dates:
    """NaT for a cell that is no date. Times with an offset are moved to UTC."""
    try:
        spread(cells, 20).cast(pa.timestamp("us"))  # A cast is slow to fail.
        return Dates(np.array(cells.cast(pa.timestamp("us"))))
    except pa.ArrowInvalid:
        pass
    # Days and times repeat, so each distinct one is parsed once.
    parts = cut_before(cells, f"{BEFORE_CLOCK}{CLOCK}{ZONE}$")
    days, times = (part.dictionary_encode() for part in parts)
    (spellings,) = _groups(days.dictionary, f"(?:{WEEKDAY})?(?P<day>{CALENDAR_DAY}|{COMPACT_DAY})")
    clocks, zones = _groups(times.dictionary, f"{BEFORE_CLOCK}(?P<clock>{CLOCK})(?P<zone>{ZONE})")
    dates = _parse_days(spellings, order, century)
    seconds = clock_seconds(clocks) - _offset_seconds(zones)
    seconds = np.where(is_filled(times.dictionary), seconds, 0)[times.indices]
    values = dates.values[days.indices] + (seconds * 1e6).round().astype("timedelta64[us]")
    return replace(dates, values=values)


def _groups(cells: pa.Array, pattern: str) -> list[pa.Array]:
    return [part.fill_null("") for part in pc.extract_regex(cells, f"^{pattern}$").flatten()]


def _parse_days(spellings: pa.Array, order: str | None, century: int | None) -> Dates:
    dotted_or_padded = matches(spellings, r"\d+\..*|\d\d.\d\d.\d+|").all()
    if _lack_a_year(spellings):
        return Dates(np.full(len(spellings), np.datetime64("NaT", "us")))
    has_words = re.search(b"[A-Za-z]", characters(spellings))
    for pattern, replacement in [*(_WORD_REWRITES if has_words else []), *_REWRITES]:
        spellings = pc.replace_substring_regex(spellings, pattern, replacement)
    words = pc.ascii_trim_whitespace(spellings)
    plain = _try_formats(words, _IN_ONE_ORDER, np.full(len(words), np.datetime64("NaT", "us")))
    is_short = ~matches(words, r".*\d{4}.*")
    by_order, centuries = {}, {}
    for name, formats in _ORDERS.items():
        values = _try_formats(words, formats, plain)
        by_order[name], centuries[name] = _settle_century(values, is_short, century)
    n_unread = {name: np.isnat(values).sum() for name, values in by_order.items()}
    if min(n_unread.values()) == np.isnat(plain).sum():
        return Dates(by_order["day"], century=centuries["day"])
    if order in by_order:
        return Dates(by_order[order], order, century=centuries[order])
    # 24-01-31 is rare, so the year goes first only if that makes a much closer run of dates.
    lengths = {name: _length_if_sorted(values) for name, values in by_order.items()}
    is_run = len(words) > 3 and lengths["year"] < 100 * len(words)
    if not is_run or lengths["year"] > min(lengths["day"], lengths["month"]) / 2:
        del by_order["year"]
    # Of the orders that fit, the one that steps most evenly is likeliest, and then the local habit.
    habit = "day" if dotted_or_padded else "month"
    fitting = [name for name in by_order if n_unread[name] == min(n_unread[n] for n in by_order)]
    order = min(
        fitting, key=lambda name: (name != "year", _unevenness(by_order[name]), name != habit)
    )
    same = (np.array_equal(by_order[name], by_order[order], equal_nan=True) for name in fitting)
    return Dates(by_order[order], order, not all(same), centuries[order])


def _lack_a_year(spellings: pa.Array) -> bool:
    """Jan 15, Jan 16, Jan 17 count days, whereas in Jan 15, Feb 15, Mar 15 the 15 is a year."""
    months = spellings.filter(matches(spellings, r"\pL+\.? [0-3]\d")).to_pylist()
    n_repeats = sum(this[:-2] == following[:-2] for this, following in pairwise(months))
    return 2 * n_repeats >= len(spellings) - 1 > 0


def _steps(values: Moments) -> Vector:
    """In days."""
    return np.diff(values[~np.isnat(values)]).astype("timedelta64[D]").astype(float)


def _length_if_sorted(values: Moments) -> float:
    steps = _steps(values)
    is_sorted = steps.any() and not (steps.min() < 0 < steps.max())
    return abs(steps.sum()) if is_sorted else np.inf


def _try_formats(words: pa.Array, formats: list[str], known: Moments) -> Moments:
    values = known.copy()
    for spelling in formats:
        unread = np.isnat(values) & matches(words, _outline(spelling))
        if unread.any():
            parsed = pd.to_datetime(
                pd.Series(words.filter(unread), dtype="str"), format=spelling, errors="coerce"
            )
            values[unread] = parsed.to_numpy("datetime64[us]")
    return values


def _settle_century(
    values: Moments, is_short: Mask, chosen: int | None
) -> tuple[Moments, int | None]:
    """65 is 1965 and 24 is 2024. With 30 to 49 in doubt, the years keep as close as they can."""
    rows = is_short & ~np.isnat(values)
    months = values[rows].astype("datetime64[M]")
    years = months.astype(int) // 12 + 1970
    if chosen is None and np.any((years % 100 >= 30) & (years % 100 < 50)):
        chosen = min(CENTURIES, key=lambda start: np.ptp((years - start) % 100))
    start, moved = chosen or 1950, values.copy()
    shift = 12 * (start + (years - start) % 100 - years)
    moved[rows] = months + shift.astype("timedelta64[M]") + (values[rows] - months)
    return moved, chosen


def are_seasons(cells: pa.Array) -> bool:
    """Whether the cells are seasons or financial years, such as 2011-12 and 2012-13."""
    if len(cells) < 2 or not matches(cells, r"\d{4}[-/]\d\d").all():
        return False
    ends = _to_float(pc.utf8_slice_codeunits(cells, 5))
    return bool(np.all((first_years(cells) + 1) % 100 == ends))


def first_years(seasons: pa.Array) -> Vector:
    years = pc.utf8_slice_codeunits(seasons, 0, 4)
    return _to_float(pc.if_else(matches(years, r"\d{4}"), years, None))


def _outline(spelling: str) -> str:
    fields = {"%Y": r"\d{4}", "%b": "[A-Za-z]{3}", "%y": r"\d\d"}
    return " ".join(fields.get(field, r"\d\d?") for field in spelling.split())


def _unevenness(values: Moments) -> int:
    steps = np.abs(_steps(values))
    return round(steps.std() / steps.mean()) if steps.any() else 0


def from_day_numbers(days: Vector) -> Moments:
    """Spreadsheets count days from the end of 1899."""
    seconds = np.where((days > 0) & (days < 100_000), days, np.nan) * 86_400
    return np.asarray(np.datetime64("1899-12-30", "us") + seconds.round().astype("timedelta64[s]"))


def clock_seconds(cells: pa.Array) -> Vector:
    """h:mm or h:mm:ss as seconds since midnight, and NaN for anything else."""
    pattern = r"^(?P<h>\d{1,5}):(?P<m>[0-5]\d(?:[.,]\d+)?)(?::(?P<s>\d\d(?:[.,]\d+)?))?"
    *fields, half = pc.extract_regex(cells, pattern + r"\W?(?P<half>[AaPp]?)\.?[Mm]?\.?$").flatten()
    hours, minutes, seconds = (_to_float(pc.replace_substring(part, ",", ".")) for part in fields)
    half = np.array(pc.ascii_lower(half).fill_null(""))
    hours = np.where(half == "", hours, hours % 12 + 12 * (half == "p"))
    return 3600 * hours + 60 * minutes + seconds


def _offset_seconds(zones: pa.Array) -> Vector:
    parts = pc.extract_regex(zones, r"(?P<sign>[-+])(?P<h>\d\d?):?(?P<m>\d*)").flatten()
    sign = np.where(np.array(parts[0].fill_null("")) == "-", -1, 1)
    return np.nan_to_num(sign * (3600 * _to_float(parts[1]) + 60 * _to_float(parts[2])))


def _to_float(digits: pa.Array) -> Vector:
    return np.array(pc.ascii_lpad(digits, 1, "0").cast(pa.float64()), dtype=float)
