"""A column read as numbers, dates, times or text, with a note of each guess."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linreg_app.notation import counted, listed
from linreg_app.tables.cells import CURRENCY, FLAG, Kind, Kinds, as_mask, characters, matches
from linreg_app.tables.dates import clock_seconds, first_years, from_day_numbers, parse_dates
from linreg_app.tables.missing import find_codes, missing_labels, spelled
from linreg_app.tables.numbers import (
    are_multiples,
    mixes_marks,
    read_numbers,
    respelled,
    with_exponents,
)
from linreg_app.tables.table import ColumnType, Indices, Mask, Overrides, Setting, Vector
from linreg_app.tables.wording import quoted

DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|fecha|day|month|yyyymm)($|[\W_])")
DAY_NUMBERS = "a spreadsheet's day numbers, in which 45292 is 1 January 2024"
SHORT_TIMES: dict[Setting, str] = {"hour": "12:10 is h:mm", "minute": "12:10 is m:ss"}


@dataclass(frozen=True)
class ColumnNote:
    """A decision about one column. Equal notes of several columns share a sentence."""

    sentence: str  # With {} where the columns are named.
    option: str
    value: Setting
    detail: str = field(default="", compare=False)  # Follows the column's name.
    doubt: bool = False  # Until the user gives the option for this column.
    caveat: str = ""  # Follows the sentence while it is in doubt.
    instead: tuple[Setting, ...] = ()  # The values to offer while in doubt, if not all the others.
    readings: Mapping[Setting, str] | None = field(default=None, compare=False)


@dataclass(frozen=True, eq=False)
class Reading:
    type: ColumnType
    values: Any  # One for each cell that was read.
    notes: list[ColumnNote]
    unit: str = ""
    unreadable: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    coded: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))


@dataclass(frozen=True, eq=False)
class RawColumn:
    """One column of the table, still as text."""

    name: str
    cells: pa.Array
    plain: Vector
    kinds: Kinds
    lines: Indices
    mark: str = ""  # The decimal mark, if any cell has a point or a comma.
    mark_is_guess: bool = False

    def only(self, kept: Mask) -> RawColumn:
        start = int(kept.argmax())
        rows: slice | Mask = slice(start, start + np.count_nonzero(kept))
        if kept[rows].all():  # The usual case, in which nothing need be copied.
            cells = self.cells[rows]
        else:
            rows, cells = kept, self.cells.filter(kept)
        plain, kinds, lines = self.plain[rows], self.kinds[rows], self.lines[rows]
        return replace(self, cells=cells, plain=plain, kinds=kinds, lines=lines)


def as_numbers(source: RawColumn, overrides: Overrides) -> Reading:
    cells, notes = source.cells, list[ColumnNote]()
    if np.isnan(source.plain).any():
        cells, notes = _in_usual_spelling(source, overrides)
    has_multiples = any(note.option == "multiples" for note in notes)
    mark = overrides.decimal.get(source.name, source.mark or ".")
    is_chosen, has_commas = source.name in overrides.decimal, b"," in characters(cells)
    if not is_chosen and mixes_marks(cells, mark):
        cells = pc.replace_substring_regex(cells, r"(\d)[.,](\d)", rf"\1{mark}\2")
        sentence = "Read both the point and the comma as the decimal mark in {}."
        notes.append(ColumnNote(sentence, "decimal", mark))
    elif source.mark and (has_commas or mark == "," or source.mark_is_guess or is_chosen):
        seen, name = (",", "comma") if has_commas else (".", "point")
        role = "the decimal mark" if seen == mark else "a thousands mark"
        sentence, caveat = f"Read the {name} as {role} in {{}}.", "The other meaning would fit too."
        notes.append(ColumnNote(sentence, "decimal", mark, "", source.mark_is_guess, caveat))
    values, unit = read_numbers(cells, source.plain, mark)
    if unit:
        sentence = f"Took {quoted(unit)} as the unit, and kept the numbers as written, in {{}}."
        has_bare = bool(np.any(np.abs(source.plain) > 0))
        doubt = has_bare and not (has_multiples or re.fullmatch(CURRENCY, unit))
        caveat = "Some cells do not show it, and may be in another."
        notes.append(ColumnNote(sentence, "types", "number", "", doubt, caveat, ("text",)))
    # Day numbers between these are dates from 1941 to 2064.
    if DATE_NAME.search(source.name) and _lie_between(values, 15_000, 60_000):
        sentence, caveat = "Kept {} as numbers.", f"They may be {DAY_NUMBERS}."
        notes.append(ColumnNote(sentence, "types", "number", "", True, caveat, ("date",)))
    return Reading("number", values, notes, unit)


def _lie_between(values: Vector, low: float, high: float) -> bool:
    least, most = (end.reduce(values, initial=np.nan) for end in (np.fmin, np.fmax))
    return bool(low < least <= most < high)


def _in_usual_spelling(
    source: RawColumn, overrides: Overrides
) -> tuple[pa.Array, list[ColumnNote]]:
    """For a column in which some numbers are more than bare digits."""
    cells, notes = source.cells, []
    if verdict := are_multiples(cells, source.plain):
        multiply, meaning = overrides.multiples.get(source.name, verdict[0]), "a unit"
        if multiply:
            cells, meaning = with_exponents(cells), "thousand, million, billion or trillion"
        sentence = f"Read a last K, M, B or T as {meaning} in {{}}."
        caveat = "Some cells have no letter, and the other meaning would fit too."
        notes.append(ColumnNote(sentence, "multiples", multiply, "", verdict[1], caveat))
    if (usual := respelled(cells)) != cells:
        row = pc.index(pc.equal(usual, cells), False).as_py()
        detail = f" ({quoted(cells[row].as_py())} as {usual[row].as_py()}, for example)"
        sentence = "Read numbers in a rare spelling, or without what follows them, in {}."
        notes.append(ColumnNote(sentence, "types", "number", detail))
    adorned = cells.filter(np.isnan(source.plain))
    for pattern, sentence in (
        (rf".*\d ?{FLAG}", "Kept the numbers that have a footnote mark, such as *, in {}."),
        (r"\D{0,4}\(\D{0,4}\d.*\)\W*", "Read numbers in brackets as negative in {}."),
    ):
        if matches(adorned, pattern).any():
            notes.append(ColumnNote(sentence, "types", "number"))
    return usual, notes


def as_dates(source: RawColumn, overrides: Overrides) -> Reading:
    name = source.name
    dates = parse_dates(source.cells, overrides.date_order.get(name), overrides.century.get(name))
    if dates.order:
        sentence = f"Read {{}} as dates with the {dates.order} first."
        caveat = "Another order would fit too."
        notes = [ColumnNote(sentence, "date_order", dates.order, "", dates.doubt, caveat)]
    else:
        doubt = not DATE_NAME.search(name) and bool(matches(source.cells[:1], r"\d{6}").any())
        caveat = "Six digits could be a plain number too."
        notes = [ColumnNote("Read {} as dates.", "types", "date", "", doubt, caveat, ("number",))]
    if start := dates.century:
        sentence = f"Read two-digit years as {start} to {start + 99} in {{}}."
        notes.append(ColumnNote(sentence, "century", start, doubt=True))
    return Reading("date", dates.values, notes)


def as_day_numbers(source: RawColumn, overrides: Overrides) -> Reading:
    note = ColumnNote(f"Read {{}} as {DAY_NUMBERS}.", "types", "date")
    return Reading("date", from_day_numbers(source.plain), [note])


def as_seasons(source: RawColumn, overrides: Overrides) -> Reading:
    sentence = "Read spans of years, such as 2011-12, as their first year in {}."
    return Reading("number", first_years(source.cells), [ColumnNote(sentence, "types", "number")])


def as_clock(source: RawColumn, overrides: Overrides) -> Reading:
    seconds, is_long = clock_seconds(source.cells), matches(source.cells, ".*:.*:.*")
    is_short = ~is_long & ~np.isnan(seconds)
    values, unit, notes = seconds / 60, "seconds", []
    if is_long.any():
        values = seconds
        if is_short.any():
            # Short times are likelier in the unit that brings them closer to the long ones.
            short, long = seconds[is_short], np.median(np.nan_to_num(seconds[is_long]))
            can_be_hours = bool(short.max() < 86_400)
            likelier = "hour" if can_be_hours and np.median(short) < 8 * long else "minute"
            first = overrides.date_order.get(source.name, likelier)
            values[is_short] /= 60 if first == "minute" else 1
            sentence = f"Read a time such as 12:10 with the {first}s first in {{}}."
            notes.append(
                ColumnNote(sentence, "date_order", first, "", can_be_hours, readings=SHORT_TIMES)
            )
    elif matches(source.cells, r"\d+:\d\d[.,]\d+").any():  # A stopwatch: 1:02.5, beside 58.9.
        values = np.where(source.plain < 60, source.plain, values)
    else:
        unit = "minutes if h:mm, seconds if m:ss"
    notes.insert(0, ColumnNote(f"Read {{}} as {unit}.", "types", "number"))
    return Reading("number", values, notes, unit)


def as_text(source: RawColumn, overrides: Overrides) -> Reading:
    gaps, notes = source.kinds == Kind.EMPTY, []
    if source.name in overrides.types:
        notes.append(ColumnNote("Read {} as text.", "types", "text"))
    if (source.kinds == Kind.MISSING).any():
        signs = source.cells.filter(source.kinds == Kind.MISSING).unique()
        labels = source.cells.filter(source.kinds >= Kind.TEXT)[:1000].unique()
        found = missing_labels(signs, labels)
        are_missing = overrides.codes_missing.get(source.name, bool(found))
        found = found or signs.to_pylist()
        named = listed([quoted(sign) for sign in sorted(found)])
        rows = as_mask(pc.is_in(source.cells, pa.array(found)))
        gaps |= rows & are_missing
        sentence = f"Read {named} as {'missing' if are_missing else 'a label'} in {{}}."
        detail = f" ({counted(int(rows.sum()), 'row')})"
        notes.append(ColumnNote(sentence, "codes_missing", are_missing, detail))
    return Reading("text", pd.array(pc.if_else(gaps, None, source.cells), dtype="str"), notes)


def blank_codes(values: Vector, chosen: bool | None, preamble: str) -> list[ColumnNote]:
    """Either way it is a doubt, unless the text above the table declares the code."""
    groups = defaultdict(list)
    for code, is_likely in find_codes(values).items():
        named = rf"(?<![-\d.]){re.escape(spelled(code))}(?!\.?\d)"
        is_declared = re.search(rf"(?i)missing.{{0,80}}{named}|{named}.{{0,40}}missing", preamble)
        is_missing = bool(is_likely or is_declared) if chosen is None else chosen
        groups[is_missing, not is_declared].append(code)
    notes = []
    for (is_missing, doubt), codes in groups.items():
        rows, named = np.isin(values, codes), listed([*map(spelled, sorted(codes))])
        if is_missing:
            values[rows] = np.nan
            sentence = f"Read {named} as missing in {{}}."
        else:
            sentence = f"Kept {named} in {{}}, though such a number may mean missing."
        detail = f" ({counted(int(rows.sum()), 'row')})"
        notes.append(ColumnNote(sentence, "codes_missing", is_missing, detail, doubt))
    return notes
