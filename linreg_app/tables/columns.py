"""Each column takes the reading that fits nearly all its cells."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linreg_app.notation import counted, listed
from linreg_app.tables.cells import CLOCK, CURRENCY, FLAG, Kind, Kinds, as_mask, characters, matches
from linreg_app.tables.dates import (
    CENTURIES,
    COMPACT_DAY,
    clock_seconds,
    first_years,
    from_day_numbers,
    parse_dates,
)
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.missing import find_codes, missing_labels, spelled
from linreg_app.tables.numbers import (
    are_multiples,
    decimal_mark,
    likelier_mark,
    mixes_marks,
    read_numbers,
    respelled,
    with_exponents,
)
from linreg_app.tables.table import ColumnType, Decision, Indices, Mask, Overrides, Setting, Vector
from linreg_app.tables.wording import on_lines, quoted

DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|fecha|day|month|yyyymm)($|[\W_])")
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


@dataclass(frozen=True)
class ColumnNote:
    """A decision about one column. Equal notes of several columns share a sentence."""

    sentence: str  # With {} where the columns are named.
    option: str
    value: Setting
    doubt: bool = False
    detail: str = field(default="", compare=False)
    instead: ColumnType | None = None  # The one other type that is worth offering, if in doubt.


@dataclass(frozen=True, eq=False)
class Reading:
    type: ColumnType
    values: Any  # One for each cell that was read.
    notes: list[ColumnNote]
    unit: str = ""
    unreadable: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))


@dataclass(frozen=True, eq=False)
class Source:
    """One column of the table, still as text."""

    name: str
    cells: pa.Array
    plain: Vector
    kinds: Kinds
    lines: Indices

    def where(self, rows: Mask) -> pa.Array:
        return self.cells if rows.all() else self.cells.filter(rows)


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
        return _as_text(source, overrides)

    if 2 * n_dates > n_written and matches(cells[:20], CLOCK).mean() > 0.5:
        reading = _as_clock(cells, plain, bool(forced))
    elif not forced and n_dates == n_written > 1 and (years := first_years(cells)) is not None:
        sentence = "Read spans of years, such as 2011-12, as their first year in {}."
        reading = Reading("number", years, [ColumnNote(sentence, "types", "number")])
    elif forced == "date" and not n_dates and not _is_compact(cells):
        sentence = f"Read {{}} as {DAY_NUMBERS}."
        reading = Reading("date", from_day_numbers(plain), [ColumnNote(sentence, "types", "date")])
    elif forced == "date" or (not forced and (2 * n_dates > n_written or _is_compact(cells))):
        reading = _as_dates(cells, name, overrides)
    else:
        reading = _as_numbers(cells, plain, mark, mark_in_doubt, name, overrides)

    failed = pd.isna(reading.values)
    n_failed, notes = int(failed.sum()), reading.notes
    if not forced and n_failed and reading.unit and len(cells.filter(~failed).unique()) == 1:
        return _as_text(source, overrides)  # In "1 Yes" and "2 No", the words are not units.
    if not forced and not _fits(cells, failed):
        text = _as_text(source, overrides)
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
    if reading.type == "number" and not re.fullmatch(CURRENCY, reading.unit):
        notes += _blank_codes(values, overrides.codes_missing.get(name), preamble)
    if reading.type == "number" and not forced and _may_be_day_numbers(name, values):
        sentence = f"Kept {{}} as numbers, though they may be {DAY_NUMBERS}."
        notes.append(ColumnNote(sentence, "types", "number", True, instead="date"))
    return Reading(reading.type, values, notes, reading.unit, unreadable)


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


def _as_numbers(
    cells: pa.Array, plain: Vector, found_mark: str, in_doubt: bool, name: str, overrides: Overrides
) -> Reading:
    chosen_mark = overrides.decimal.get(name)
    mark, doubt = chosen_mark or found_mark or ".", in_doubt and not chosen_mark
    text, adorned = characters(cells), cells.filter(np.isnan(plain))
    has_bare = bool(np.any(plain[~np.isnan(plain)])) if len(adorned) else False
    notes = []
    is_settled = name in overrides.types
    if len(adorned) and (verdict := are_multiples(cells, plain)):
        multiply, is_settled = overrides.multiples.get(name, verdict[0]), True
        cells = with_exponents(cells) if multiply else cells
        meaning = "thousand, million, billion or trillion" if multiply else "a unit"
        sentence = f"Read a last K, M, B or T as {meaning} in {{}}."
        if unsure := verdict[1] and name not in overrides.multiples:
            sentence += " Some cells have no letter, and the other meaning would fit too."
        notes.append(ColumnNote(sentence, "multiples", multiply, unsure))
    if len(adorned) and (usual := respelled(cells)) != cells:
        row = pc.index(pc.equal(usual, cells), False).as_py()
        detail = f" ({quoted(cells[row].as_py())} as {usual[row].as_py()}, for example)"
        sentence = "Read numbers in a rare spelling, or without what follows them, in {}."
        notes.append(ColumnNote(sentence, "types", "number", detail=detail))
        cells = usual
    if not chosen_mark and mixes_marks(cells, mark):
        cells = pc.replace_substring_regex(cells, r"(\d)[.,](\d)", rf"\1{mark}\2")
        sentence = "Read both the point and the comma as the decimal mark in {}."
        notes.append(ColumnNote(sentence, "decimal", mark))
        found_mark = ""
    values, unit = read_numbers(cells, plain, mark)
    if found_mark and (mark == "," or doubt or chosen_mark or b"," in text):
        seen = "," if b"," in text else "."
        role = "the decimal mark" if seen == mark else "a thousands mark"
        sentence = f"Read the {'comma' if seen == ',' else 'point'} as {role} in {{}}."
        if doubt:
            sentence += " The other meaning would fit too."
        notes.append(ColumnNote(sentence, "decimal", mark, doubt))
    if unit:
        sentence = f"Took {quoted(unit)} as the unit, and kept the numbers as written, in {{}}."
        if is_partial := has_bare and not is_settled and not re.fullmatch(CURRENCY, unit):
            sentence += " Some cells do not show it, and may be in another."
        notes.append(ColumnNote(sentence, "types", "number", is_partial, instead="text"))
    if len(adorned) and matches(adorned, f".*\\d ?{FLAG}").any():
        sentence = "Kept the numbers that have a footnote mark, such as *, in {}."
        notes.append(ColumnNote(sentence, "types", "number"))
    if b"(" in characters(adorned) and (values < 0).any():
        notes.append(ColumnNote("Read numbers in brackets as negative in {}.", "types", "number"))
    return Reading("number", values, notes, unit)


def _as_dates(cells: pa.Array, name: str, overrides: Overrides) -> Reading:
    dates = parse_dates(cells, overrides.date_order.get(name), overrides.century.get(name))
    if dates.order:
        sentence = f"Read {{}} as dates with the {dates.order} first."
        sentence += " Another order would fit too." * dates.doubt
        notes = [ColumnNote(sentence, "date_order", dates.order, dates.doubt)]
    else:
        is_plain = name in overrides.types or DATE_NAME.search(name)
        doubt = not is_plain and bool(matches(cells[:1], r"\d{6}").any())
        sentence = "Read {} as dates." + " Six digits could be a plain number too." * doubt
        notes = [ColumnNote(sentence, "types", "date", doubt, instead="number")]
    if start := dates.century:
        sentence = f"Read two-digit years as {start} to {start + 99} in {{}}."
        notes.append(ColumnNote(sentence, "century", start, name not in overrides.century))
    return Reading("date", dates.values, notes)


def _as_clock(cells: pa.Array, plain: Vector, is_chosen: bool) -> Reading:
    seconds = clock_seconds(cells)
    has_seconds, caveat = matches(cells, ".*:.*:.*"), ""
    if has_seconds.any():
        # Among times such as 1:02:10, the time 59:30 is in minutes and seconds.
        latest = np.nanmax(seconds[~has_seconds], initial=0)
        values, unit = np.where(~has_seconds & (latest >= 86_400), seconds / 60, seconds), "seconds"
        if 0 < latest < 86_400 and not is_chosen:
            caveat = " A time such as 12:10 was taken for h:mm. If it is m:ss, write it as 0:12:10."
    elif matches(cells, r"\d+:\d\d[.,]\d+").any():  # A stopwatch: 1:02.5, and 58.9 below a minute.
        values, unit = np.where(plain < 60, plain, seconds / 60), "seconds"
    else:
        values, unit = seconds / 60, "minutes if h:mm, seconds if m:ss"
    sentence = f"Read {{}} as {unit}.{caveat}"
    note = ColumnNote(sentence, "types", "number", bool(caveat), instead="text")
    return Reading("number", values, [note], unit)


def _as_text(source: Source, overrides: Overrides) -> Reading:
    gaps, notes = source.kinds == Kind.EMPTY, []
    if source.name in overrides.types:
        notes.append(ColumnNote("Read {} as text.", "types", "text"))
    if (source.kinds == Kind.MISSING).any():
        signs = source.where(source.kinds == Kind.MISSING).unique()
        found = missing_labels(signs, source.where(source.kinds >= Kind.TEXT)[:1000].unique())
        are_missing = overrides.codes_missing.get(source.name, bool(found))
        found = found or signs.to_pylist()
        named = listed([quoted(sign) for sign in sorted(found)])
        rows = as_mask(pc.is_in(source.cells, pa.array(found)))
        gaps |= rows & are_missing
        sentence = f"Read {named} as {'missing' if are_missing else 'a label'} in {{}}."
        detail = f" ({counted(int(rows.sum()), 'row')})"
        notes.append(ColumnNote(sentence, "codes_missing", are_missing, detail=detail))
    return Reading("text", pd.array(pc.if_else(gaps, None, source.cells), dtype="str"), notes)


def _blank_codes(values: Vector, chosen: bool | None, preamble: str) -> list[ColumnNote]:
    """Either way it is a doubt, unless the text above the table declares the code."""
    groups = defaultdict(list)
    for code, is_likely in find_codes(values).items():
        named = rf"(?<![-\d.]){re.escape(spelled(code))}(?!\.?\d)"
        is_declared = re.search(rf"(?i)missing.{{0,80}}{named}|{named}.{{0,40}}missing", preamble)
        is_missing = bool(is_likely or is_declared) if chosen is None else chosen
        groups[is_missing, chosen is None and not is_declared].append(code)
    notes = []
    for (is_missing, doubt), codes in groups.items():
        rows, named = np.isin(values, codes), listed([*map(spelled, sorted(codes))])
        if is_missing:
            values[rows] = np.nan
            sentence = f"Read {named} as missing in {{}}."
        else:
            sentence = f"Kept {named} in {{}}, though such a number may mean missing."
        detail = f" ({counted(int(rows.sum()), 'row')})"
        notes.append(ColumnNote(sentence, "codes_missing", is_missing, doubt, detail))
    return notes
