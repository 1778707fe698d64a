"""Each column takes the reading that fits nearly all its cells."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from linreg_app.notation import counted, listed
from linreg_app.tables.cells import CLOCK, CURRENCY, Kind, matches
from linreg_app.tables.dates import CENTURIES, COMPACT_DAY, are_seasons
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.numbers import decimal_mark, likelier_mark
from linreg_app.tables.readings import (
    ColumnNote,
    RawColumn,
    Reading,
    as_clock,
    as_dates,
    as_day_numbers,
    as_numbers,
    as_seasons,
    as_text,
    blank_codes,
)
from linreg_app.tables.table import Decision, Mask, Overrides, Setting
from linreg_app.tables.wording import on_lines, quoted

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


def source_of(grid: CellGrid, column: int, name: str, kept: Mask) -> RawColumn:
    whole = RawColumn(
        name, grid.columns[column], grid.plain[column], grid.kinds[:, column], grid.lines
    )
    return whole.only(kept)


def read_columns(
    sources: list[RawColumn],
    separator: str,
    overrides: Overrides,
    preamble: str = "",
    odd_lines: Sequence[int] = (),
) -> tuple[list[Reading], list[Decision]]:
    """`preamble` is the text above the data, which may say what stands for a missing value.

    `odd_lines` are those that the user chose to keep, such as a total with its label.
    """
    marks = [decimal_mark(source.cells, source.kinds) for source in sources]
    # Columns that cannot settle their own decimal mark follow the others, if those agree.
    settled = set(marks) & {".", ","}
    unsettled = [source.cells for source, mark in zip(sources, marks, strict=True) if mark == "?"]
    shared = (settled.pop(), False) if len(settled) == 1 else likelier_mark(unsettled, separator)
    readings = []
    columns: dict[ColumnNote, dict[str, str]] = defaultdict(dict)
    for source, own_mark in zip(sources, marks, strict=True):
        mark, is_guess = shared if own_mark == "?" else (own_mark, False)
        marked = replace(source, mark=mark, mark_is_guess=is_guess)
        reading = _read_column(marked, overrides, odd_lines)
        readings.append(_without_codes(reading, overrides.codes_missing.get(source.name), preamble))
        for note in readings[-1].notes:
            if source.name in getattr(overrides, note.option):  # The user has settled it.
                note = replace(note, doubt=False)
            columns[note][source.name] = quoted(source.name) + note.detail
    return readings, [_decision(note, named) for note, named in columns.items()]


def _decision(note: ColumnNote, named: dict[str, str]) -> Decision:
    text = listed([*named.values()]).join(note.sentence.rsplit("{}", 1))
    readings = note.readings or READINGS[note.option]
    if note.doubt:
        text = f"{text} {note.caveat}".rstrip()
        readings = {value: readings[value] for value in (note.value, *(note.instead or readings))}
    return Decision(text, note.option, note.value, tuple(named), note.doubt, readings)


def _way_to_read(
    values: RawColumn, chosen: str | None
) -> Callable[[RawColumn, Overrides], Reading]:
    """By the type that the user chose, or else by the kind of most cells."""
    n_dates = np.count_nonzero(values.kinds == Kind.DATE)
    mostly_dates = 2 * n_dates > len(values.kinds)
    if chosen == "text":
        return as_text
    if mostly_dates and matches(values.cells[:20], CLOCK).mean() > 0.5:
        return as_clock
    if chosen == "number":
        return as_numbers
    if _is_compact(values.cells):
        return as_dates
    if chosen == "date":
        return as_dates if n_dates else as_day_numbers
    if mostly_dates:
        return as_seasons if are_seasons(values.cells) else as_dates
    mostly_words = 2 * np.count_nonzero(values.kinds == Kind.TEXT) > len(values.kinds)
    return as_text if mostly_words else as_numbers


def _read_column(source: RawColumn, overrides: Overrides, odd_lines: Sequence[int]) -> Reading:
    written, chosen = source.kinds >= Kind.TEXT, overrides.types.get(source.name)
    values = source.only(written)
    # Words are to be expected on an odd line, so they cast no doubt on the column's type.
    telling = (values.kinds != Kind.TEXT) | ~np.isin(values.lines, odd_lines)
    if (read := _way_to_read(values.only(telling) if telling.any() else values, chosen)) is as_text:
        return as_text(source, overrides)
    reading = read(values, overrides)
    failed = pd.isna(reading.values)
    if not failed.any():
        return _with_gaps(reading, source, written)

    example = quoted(values.cells[int(failed.argmax())].as_py())
    # In "1 Yes" and "2 No", the words are not units.
    are_answers = bool(reading.unit) and len(values.cells.filter(~failed).unique()) == 1
    cells, misfits = values.cells.filter(telling), failed[telling]
    if not chosen and (are_answers or not _fits(cells, misfits)):
        text = as_text(source, overrides)
        sentence = f"Read {{}} as text, since too many cells are not {reading.type}s of one kind."
        doubt = bool(failed.mean() < 0.5) and not are_answers
        detail = f" ({example}, for example)"
        text.notes.append(
            ColumnNote(sentence, "types", "text", detail, doubt, instead=(reading.type,))
        )
        return text
    has_digits = matches(cells.filter(misfits), r"(?s).*\d.*").any()
    doubt = bool(has_digits or 10 * misfits.sum() > len(misfits))
    detail = f" ({on_lines(values.lines[failed])}, for example {example})"
    sentence = f"Read cells that are not {reading.type}s as missing in {{}}."
    reading.notes.append(
        ColumnNote(sentence, "types", reading.type, detail, doubt, instead=("text",))
    )
    return _with_gaps(replace(reading, unreadable=np.flatnonzero(written)[failed]), source, written)


def _with_gaps(reading: Reading, source: RawColumn, written: Mask) -> Reading:
    """The reading of the written cells, spread over the whole column."""
    if written.all():
        return reading
    values = np.full(len(written), None, dtype=reading.values.dtype)
    values[written] = reading.values
    if len(signs := source.cells.filter(source.kinds == Kind.MISSING)):
        found = listed([quoted(sign) for sign in sorted(signs.unique().to_pylist())])
        sentence, detail = f"Read {found} as missing in {{}}.", f" ({counted(len(signs), 'row')})"
        reading.notes.append(ColumnNote(sentence, "types", reading.type, detail))
    return replace(reading, values=values)


def _without_codes(reading: Reading, chosen: bool | None, preamble: str) -> Reading:
    if reading.type != "number" or re.fullmatch(CURRENCY, reading.unit):
        return reading
    had_value = ~np.isnan(reading.values)
    reading.notes.extend(blank_codes(reading.values, chosen, preamble))
    return replace(reading, coded=np.flatnonzero(had_value & np.isnan(reading.values)))


def _fits(cells: pa.Array, failed: Mask) -> bool:
    """Few cells fail, or those that do repeat a word or two among many different values."""
    n_failed, words = int(failed.sum()), cells.filter(failed).unique()
    n_values = len(cells.filter(~failed).unique())
    # An open-ended class that recurs, as 3+ does beside 0, 1 and 2, is no gap.
    if n_failed > len(words) and n_values <= MOST_LEVELS and matches(words, OPEN_CLASS).any():
        return False
    enough_values = n_failed + 1 if n_failed <= 2 else 5 * len(words)
    return 10 * n_failed <= len(cells) or n_values >= enough_values


def _is_compact(cells: pa.Array) -> bool:
    """Whether every cell is a date such as 20240131 or 202401."""
    starts_so = any(re.fullmatch(COMPACT_DAY, cell) for cell in cells[:1].to_pylist())
    return starts_so and bool(matches(cells, COMPACT_DAY).all())
