"""A column read as numbers, dates, times or text, with a note of each guess."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linreg_app.notation import counted, listed
from linreg_app.tables.cells import CURRENCY, FLAG, Kind, Kinds, as_mask, characters, matches
from linreg_app.tables.dates import (
    clock_seconds,
    parse_dates,
)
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
    coded: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))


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


def as_numbers(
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


def as_dates(cells: pa.Array, name: str, overrides: Overrides) -> Reading:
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


def as_clock(cells: pa.Array, plain: Vector, is_chosen: bool) -> Reading:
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


def as_text(source: Source, overrides: Overrides) -> Reading:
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


def blank_codes(values: Vector, chosen: bool | None, preamble: str) -> list[ColumnNote]:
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
