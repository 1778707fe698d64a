"""The steps from bytes to a table: format, grid, layout, header, rows, columns."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from linreg_app.tables.binary import read_binary
from linreg_app.tables.cells import Kind
from linreg_app.tables.columns import read_columns, source_of
from linreg_app.tables.encoding import about_encoding, decode
from linreg_app.tables.extent import about_end, about_names, about_start
from linreg_app.tables.formats import unpacked
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.header import find_header
from linreg_app.tables.layout import find_shape, last_row
from linreg_app.tables.limits import TableError, check_bytes, check_size, offering
from linreg_app.tables.names import distinct_names
from linreg_app.tables.odd_rows import odd_by_shape, repeats_of_header
from linreg_app.tables.summaries import find_summaries
from linreg_app.tables.table import ColumnInfo, Decision, Mask, Overrides, Table
from linreg_app.tables.text import packed_lines, read_text
from linreg_app.tables.wording import on_lines, quoted

# Reasons for skipping a row, in words that follow "rows with".
REPEAT, HIDDEN = "the header again", "cells hidden in the sheet"
PROVEN, LIKELY = "a total or mean that adds up", "the label of a total or other summary"
NO_ROWS = "No rows of data were found. Check that rows of values follow the header."


def read_table(content: bytes, file_name: str, **overrides: Any) -> Table:
    """Read the table in a file, or raise `TableError`.

    The format is told from the content, since names mislead. The keywords are those of `Overrides`.
    """
    chosen = Overrides(**overrides)
    check_bytes(len(content), quoted(file_name))
    content, kind, about_archive = unpacked(content, chosen.member)
    if kind == "text":
        text, encoding = decode(content, chosen.encoding)
        (grid, decisions), sheets = read_text(text, chosen.separator), tuple[str, ...]()
    else:
        grid, decisions, sheets = read_binary(content, kind, chosen)
    if kind not in ("text", "workbook"):  # These formats say where their names and rows are.
        first, last = chosen.first_line or 1, chosen.last_line or int(grid.lines[-1])
        chosen = replace(chosen, header_line=None, header_rows=1, first_line=first, last_line=last)
    elif not chosen.separator and (packed := packed_lines(grid)):
        grid, _ = read_text(packed, None)

    with offering(sheets):
        table = _find_table(grid, chosen)
    if kind == "text":
        first = int(table.lines[0])
        decisions.insert(0, about_encoding(content, encoding, bool(chosen.encoding), first))
    decisions = [*about_archive, *decisions, *table.decisions]
    return replace(table, decisions=tuple(_settled(d, chosen) for d in decisions), sheets=sheets)


def _settled(decision: Decision, chosen: Overrides) -> Decision:
    """What the user has chosen is no longer in doubt. Each column sees to its own."""
    is_chosen = not decision.columns and getattr(chosen, decision.option) is not None
    return replace(decision, doubt=False) if is_chosen else decision


def _find_table(grid: CellGrid, chosen: Overrides) -> Table:
    start = None if chosen.first_line is None else int(grid.lines.searchsorted(chosen.first_line))
    shape = find_shape(grid, start)
    header = find_header(grid, shape, start, chosen)
    repeats = repeats_of_header(grid, header)
    if chosen.last_line is None:
        last = last_row(grid, shape, header.first, repeats)
    else:
        last = int(grid.lines.searchsorted(chosen.last_line, side="right")) - 1
    inside = shape.n_filled > 0
    inside[: header.first] = inside[last + 1 :] = False
    if not inside.any():
        raise TableError(NO_ROWS)
    check_size(int(inside.sum()), 1)

    # Each odd row comes under the first reason that applies.
    sound, odd = inside.copy(), {}
    for reason, rows in {REPEAT: repeats, **odd_by_shape(grid, shape, header, inside)}.items():
        odd[reason] = rows & sound
        sound &= ~rows
    summaries = find_summaries(grid, shape, sound)
    odd |= {PROVEN: summaries.proven, LIKELY: summaries.likely}
    is_odd = np.logical_or.reduce([*odd.values()])
    skipped = {} if chosen.keep_odd_rows else dict(odd)
    kept = inside & ~np.any([*skipped.values()], axis=0)
    hidden = kept & np.isin(grid.lines, grid.hidden)
    if chosen.keep_hidden_rows is False:
        skipped[HIDDEN], kept = hidden, kept & ~hidden
    if not kept.any():
        raise TableError(NO_ROWS)

    used = np.asarray(grid.kinds.any(axis=0, where=kept[:, None]))
    names = distinct_names({at: name for at, name in enumerate(header.names) if name or used[at]})
    check_size(int(kept.sum()), len(names))
    sources = [source_of(grid, at, name, kept) for at, name in names.items()]
    preamble = " ".join(
        cell for cells in grid.columns[:5] for cell in cells[: header.first].tolist()
    )
    odd_lines = grid.lines[kept & is_odd].tolist()
    readings, about_columns = read_columns(sources, grid.separator, chosen, preamble, odd_lines)
    values, columns = {}, {}
    for (at, name), reading in zip(names.items(), readings, strict=True):
        values[name] = reading.values
        unit = reading.unit or header.units[at]
        columns[name] = ColumnInfo(reading.type, unit, reading.unreadable, reading.coded)
    frame = pd.DataFrame(values, copy=False)

    unsure = summaries.possible & bool((kept & ~summaries.possible).any())
    of_values = [at for at, name in names.items() if columns[name].type != "text"]
    has_words = bool((grid.kinds[is_odd][:, of_values] == Kind.TEXT).any())
    decisions = [
        about_start(grid, shape, header, kept, unsure),
        about_end(grid, shape, last, kept, unsure, is_odd),
        # Line 0 is no line of the file: its format keeps the names apart from the rows.
        *(about_names(grid, header, names, frame, chosen) if grid.lines[0] else []),
        *_about_odd_rows(grid, odd, bool(chosen.keep_odd_rows), has_words),
        *_about_hidden_rows(grid, hidden, HIDDEN not in skipped),
    ]
    skipped_lines = {reason: grid.lines[rows] for reason, rows in skipped.items() if rows.any()}
    return Table(frame, columns, grid.lines[kept], skipped_lines, (*decisions, *about_columns))


def _about_odd_rows(
    grid: CellGrid, odd: dict[str, Mask], kept: bool, has_words: bool
) -> list[Decision]:
    """To skip a row that holds a number is a doubt, unless the file proves it right.

    `has_words` says that these rows have words in a column of numbers or dates.
    """
    parts = [f"{on_lines(grid.lines[rows])} ({why})" for why, rows in odd.items() if rows.any()]
    text = f"{'Kept' if kept else 'Skipped'} {'; '.join(parts)}."
    doubt = any(
        (grid.kinds[rows] == Kind.NUMBER).any() for why, rows in odd.items() if why != PROVEN
    )
    keep = "Keep these lines, with gaps for the words" if has_words else "Keep these lines"
    if has_words and kept:
        text += " The words are gaps, so a fit that uses their column leaves those rows out."
    readings = {False: "Skip these lines", True: keep}
    return [Decision(text, "keep_odd_rows", kept, (), doubt, readings)] if parts else []


def _about_hidden_rows(grid: CellGrid, hidden: Mask, kept: bool) -> list[Decision]:
    lines = grid.lines[hidden]
    text = (
        f"{'Kept' if kept else 'Skipped'} {on_lines(lines)}, which the sheet hides or filters out."
    )
    readings = {False: "Use only the visible rows", True: "Use the hidden rows too"}
    return [Decision(text, "keep_hidden_rows", kept, (), True, readings)] if len(lines) else []
