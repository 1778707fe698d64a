"""Each column takes the reading that fits nearly all its cells."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa

from linreg_app.notation import counted, listed
from linreg_app.tables.cells import CLOCK, CURRENCY, Kind, matches
from linreg_app.tables.dates import (
    CENTURIES,
    COMPACT_DAY,
    first_years,
    from_day_numbers,
)
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.numbers import (
    decimal_mark,
    likelier_mark,
)
from linreg_app.tables.readings import (
    DATE_NAME,
    ColumnNote,
    Reading,
    Source,
    as_clock,
    as_dates,
    as_numbers,
    as_text,
    blank_codes,
)
from linreg_app.tables.table import Decision, Mask, Overrides, Setting, Vector
from linreg_app.tables.wording import on_lines, quoted

DAY_NUMBERS = "a spreadsheet's day numbers, in which 45292 is 1 January 2024"
OPEN_CLASS = r"\d+ ?(\+|(or )?more|plus).*|[>≥]=? ?\d+"
MOST_LEVELS = 12
READINGS: dict[str, dict[Setting, str]] = {
    "types": {"number": "Read as numbers", "date": "Read as dates", "text": "Read as text"},
    "decimal": {".": "Decimal point: 1,234.5", ",": "Decimal comma: 1.234,5"},
    "date_order": {"day": "Day first", "month": "Month first", "year": "Year first"},
    "century": {start: f"{start} to {start + 99}" for start in sorted(CENTURIES)},
    "multiples": {True: "5K is 5,000", False: "The letter is a unit"},
    "codes_missing": {True: "Read as missing", False: "Keep as a value"},
}


def source_of(grid: CellGrid, column: int, name: str, kept: Mask) -> Source:
    start = int(kept.argmax())
    rows: slice | Mask = slice(start, start + np.count_nonzero(kept))
    if kept[rows].all():  # The usual case, in which nothing need be copied.
        cells = grid.columns[column][rows]
    else:
        rows, cells = kept, grid.columns[column].filter(kept)
    plain, kinds = grid.plain[column][rows], grid.kinds[:, column][rows]
    return Source(name, cells, plain, kinds, grid.lines[rows])


def read_columns(
    sources: list[Source], separator: str, overrides: Overrides, preamble: str = ""
) -> tuple[list[Reading], list[Decision]]:
    """`preamble` is the text above the data, which may say what stands for a missing value."""
    marks = [decimal_mark(source.cells, source.kinds) for source in sources]
    # Columns that cannot settle their own decimal mark follow the others, if those agree.
    settled = set(marks) & {".", ","}
    unsettled = [source.cells for source, mark in zip(sources, marks, strict=True) if mark == "?"]
    shared = (settled.pop(), False) if len(settled) == 1 else likelier_mark(unsettled, separator)
    readings = [
        _read_column(source, *(shared if mark == "?" else (mark, False)), overrides, preamble)
        for source, mark in zip(sources, marks, strict=True)
    ]
    columns: dict[ColumnNote, dict[str, str]] = defaultdict(dict)
    for source, reading in zip(sources, readings, strict=True):
        for note in reading.notes:
            columns[note][source.name] = quoted(source.name) + note.detail
    return readings, [
        Decision(
            listed([*named.values()]).join(note.sentence.rsplit("{}", 1)),
            note.option,
            note.value,
            tuple(named),
            note.doubt,
            _readings(note),
        )
        for note, named in columns.items()
    ]


def _readings(note: ColumnNote) -> dict[Setting, str]:
    readings = READINGS[note.option]
    if note.doubt and note.instead:
        return {value: readings[value] for value in (note.value, note.instead)}
    return readings


def _read_column(
    source: Source, mark: str, mark_in_doubt: bool, overrides: Overrides, preamble: str
) -> Reading:
    name, written = source.name, source.kinds >= Kind.TEXT
    cells, n_written = source.where(written), int(written.sum())
    n_dates = int((source.kinds == Kind.DATE).sum())
    plain = source.plain if n_written == len(written) else source.plain[written]
    forced = overrides.types.get(name)
    mostly_words = 2 * int((source.kinds == Kind.TEXT).sum()) > n_written
    only_signs = not n_written and matches(source.cells, r"\++").any()
    if forced == "text" or (not forced and (mostly_words or only_signs)):
        return as_text(source, overrides)

    if 2 * n_dates > n_written and matches(cells[:20], CLOCK).mean() > 0.5:
        reading = as_clock(cells, plain, bool(forced))
    elif not forced and n_dates == n_written > 1 and (years := first_years(cells)) is not None:
        sentence = "Read spans of years, such as 2011-12, as their first year in {}."
        reading = Reading("number", years, [ColumnNote(sentence, "types", "number")])
    elif forced == "date" and not n_dates and not _is_compact(cells):
        sentence = f"Read {{}} as {DAY_NUMBERS}."
        reading = Reading("date", from_day_numbers(plain), [ColumnNote(sentence, "types", "date")])
    elif forced == "date" or (not forced and (2 * n_dates > n_written or _is_compact(cells))):
        reading = as_dates(cells, name, overrides)
    else:
        reading = as_numbers(cells, plain, mark, mark_in_doubt, name, overrides)

    failed = pd.isna(reading.values)
    n_failed, notes = int(failed.sum()), reading.notes
    if not forced and n_failed and reading.unit and len(cells.filter(~failed).unique()) == 1:
        return as_text(source, overrides)  # In "1 Yes" and "2 No", the words are not units.
    if not forced and not _fits(cells, failed):
        text = as_text(source, overrides)
        mixed = f"Read {{}} as text, since too many cells are not {reading.type}s of one kind."
        detail = f" ({quoted(cells[int(failed.argmax())].as_py())}, for example)"
        text.notes.append(
            ColumnNote(mixed, "types", "text", n_failed < n_written / 2, detail, reading.type)
        )
        return text

    values, unreadable = reading.values, reading.unreadable
    if n_written < len(written):
        values = np.full(len(written), None, dtype=values.dtype)
        values[written] = reading.values
    if n_failed:
        unreadable = np.flatnonzero(written)[failed]
        loses_numbers = matches(cells.filter(failed), r"(?s).*\d.*").any()
        doubt = not forced and bool(loses_numbers or 10 * n_failed > n_written)
        example = quoted(source.cells[unreadable[0]].as_py())
        detail = f" ({on_lines(source.lines[unreadable])}, for example {example})"
        sentence = f"Read cells that are not {reading.type}s as missing in {{}}."
        notes.append(ColumnNote(sentence, "types", reading.type, doubt, detail, "text"))
    signs = source.kinds == Kind.MISSING
    if signs.any():
        found = listed([quoted(sign) for sign in sorted(source.where(signs).unique().to_pylist())])
        detail = f" ({counted(int(signs.sum()), 'row')})"
        notes.append(
            ColumnNote(f"Read {found} as missing in {{}}.", "types", reading.type, detail=detail)
        )
    had_value = pd.notna(values)
    if reading.type == "number" and not re.fullmatch(CURRENCY, reading.unit):
        notes += blank_codes(values, overrides.codes_missing.get(name), preamble)
    if reading.type == "number" and not forced and _may_be_day_numbers(name, values):
        sentence = f"Kept {{}} as numbers, though they may be {DAY_NUMBERS}."
        notes.append(ColumnNote(sentence, "types", "number", True, instead="date"))
    coded = np.flatnonzero(had_value & pd.isna(values))
    return Reading(reading.type, values, notes, reading.unit, unreadable, coded)


def _may_be_day_numbers(name: str, values: Vector) -> bool:
    """Named like dates, and between the years 1941 and 2064 if they are."""
    if not DATE_NAME.search(name):
        return False
    return bool(15_000 < np.fmin.reduce(values) <= np.fmax.reduce(values) < 60_000)


def _fits(cells: pa.Array, failed: Mask) -> bool:
    """Few cells fail, or those that do repeat a word or two among many different values."""
    n_failed = int(failed.sum())
    if not n_failed:
        return True
    words = cells.filter(failed).unique()
    # An open-ended class that recurs, as 3+ does beside 0, 1 and 2, is no gap.
    has_class = n_failed > len(words) and matches(words, OPEN_CLASS).any()
    if 10 * n_failed <= len(cells) and not has_class:
        return True
    n_words, n_values = len(words), len(cells.filter(~failed).unique())
    if has_class and n_values <= MOST_LEVELS:
        return False
    return n_values > n_failed if n_failed <= 2 else n_values >= 5 * n_words


def _is_compact(cells: pa.Array) -> bool:
    """Whether every cell is a date such as 20240131 or 202401."""
    first = cells[0].as_py() if len(cells) else ""
    return bool(re.fullmatch(COMPACT_DAY, first) and matches(cells, COMPACT_DAY).all())
