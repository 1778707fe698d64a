"""The steps from bytes to a table: grid, layout, header, rows, columns."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from linreg_app.notation import counted, listed
from linreg_app.tables.columns import Source, read_columns
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.header import Header, distinct_names, find_header
from linreg_app.tables.layout import Shape, find_shape, last_row
from linreg_app.tables.limits import MAX_BYTES, MEGABYTE, TableError, check_size, offering
from linreg_app.tables.odd_rows import (
    LONG_REASON,
    SHORT_REASON,
    SUMMARY_REASON,
    may_be_summary,
    odd_by_shape,
    repeats_of_header,
    summaries,
)
from linreg_app.tables.table import ColumnInfo, Decision, Indices, Mask, Overrides, Setting, Table
from linreg_app.tables.text import packed_lines, read_text
from linreg_app.tables.wording import on_lines, quoted
from linreg_app.tables.workbook import is_workbook, read_workbook

REPEAT_REASON = "the header again"


def read_table(content: bytes, file_name: str, **overrides: Any) -> Table:
    """Read the table in a text file or a workbook, or raise `TableError`.

    The format is told from the content, since names mislead. The keywords are those of `Overrides`.
    """
    chosen = Overrides(**overrides)
    if len(content) > MAX_BYTES:
        raise TableError(
            f"{quoted(file_name)} is larger than {MAX_BYTES // MEGABYTE} MB, which is the limit. "
            "Save the rows and columns that you need as a new file."
        )
    if is_workbook(content):
        grid, decisions, sheets = read_workbook(content, chosen.sheet)
    else:
        (grid, decisions), sheets = read_text(content, chosen), ()
    if not chosen.separator and (packed := packed_lines(grid)):
        grid, _ = read_text(packed, Overrides())

    with offering(sheets):
        table = _find_table(grid, chosen)
    return replace(table, decisions=(*decisions, *table.decisions), sheets=sheets)


def _find_table(grid: CellGrid, chosen: Overrides) -> Table:
    start = None if chosen.first_line is None else int(grid.lines.searchsorted(chosen.first_line))
    shape = find_shape(grid, start)
    header = find_header(grid, shape, start, chosen)
    repeats = repeats_of_header(grid, header)
    if chosen.last_line is None:
        last = last_row(grid, shape, header.first, repeats)
    else:
        last = int(grid.lines.searchsorted(chosen.last_line, side="right")) - 1
    kept, odd = _data_rows(grid, shape, header, last, repeats, chosen.keep_odd_rows)

    used = np.asarray(grid.kinds.any(axis=0, where=kept[:, None]))
    names = distinct_names({at: name for at, name in enumerate(header.names) if name or used[at]})
    check_size(int(kept.sum()), len(names))
    lines = grid.lines[kept]
    sources = [_source(grid, at, name, kept, lines) for at, name in names.items()]
    readings, about_columns = read_columns(sources, grid.separator, chosen)
    frame = pd.DataFrame(
        {name: reading.values for name, reading in zip(names.values(), readings, strict=True)},
        copy=False,
    )
    is_summary = summaries(frame, after_gap=np.r_[False, shape.n_filled[:-1] == 0][kept])
    odd[SUMMARY_REASON][np.flatnonzero(kept)[is_summary]] = True
    stays = ~is_summary | chosen.keep_odd_rows
    columns = {
        name: ColumnInfo(
            reading.type,
            reading.unit or header.units[at],
            (np.cumsum(stays) - 1)[reading.unreadable[stays[reading.unreadable]]]
            if len(reading.unreadable)
            else reading.unreadable,
        )
        for (at, name), reading in zip(names.items(), readings, strict=True)
    }
    if not stays.all():
        frame = frame[stays].reset_index(drop=True)

    odd_lines = {reason: grid.lines[rows] for reason, rows in odd.items() if rows.any()}
    decisions = _about_extent(grid, shape, header, last, stays[-1] and may_be_summary(frame))
    decisions += _about_names(grid, header, names)
    if _lies_sideways(frame, header):
        text = "If each row here is a variable, transpose the table: each needs a column."
        decisions.append(Decision(text, "header_rows", len(header.rows), doubt=True))
    # What the user has chosen is no longer in doubt.
    decisions = [replace(d, doubt=d.doubt and getattr(chosen, d.option) is None) for d in decisions]
    decisions += _about_odd_rows(odd_lines, chosen.keep_odd_rows)
    skipped = {} if chosen.keep_odd_rows else odd_lines
    return Table(frame, columns, lines[stays], skipped, (*decisions, *about_columns))


def _source(grid: CellGrid, column: int, name: str, kept: Mask, lines: Indices) -> Source:
    start = int(kept.argmax())
    rows: slice | Mask = slice(start, start + len(lines))
    if kept[rows].all():  # The usual case, in which nothing need be copied.
        cells = grid.columns[column][rows]
    else:
        rows, cells = kept, grid.columns[column].filter(kept)
    return Source(name, cells, grid.plain[column][rows], grid.kinds[:, column][rows], lines)


def _data_rows(
    grid: CellGrid, shape: Shape, header: Header, last: int, repeats: Mask, keep_odd: bool
) -> tuple[Mask, dict[str, Mask]]:
    """The rows to read, and by reason the odd ones, each under the first reason that applies."""
    inside = np.zeros(len(grid.lines), dtype=bool)
    inside[header.first : last + 1] = True
    inside &= shape.n_filled > 0
    if inside.any():
        check_size(int(inside.sum()), 1)
        sound, odd = inside.copy(), {}
        for reason, rows in {
            REPEAT_REASON: repeats,
            **odd_by_shape(grid, shape, header, inside),
        }.items():
            odd[reason] = rows & sound
            sound &= ~rows
        if keep_odd or sound.any():
            return inside if keep_odd else sound, odd
    raise TableError("No rows of data were found. Check that rows of values follow the header.")


def _about_extent(
    grid: CellGrid, shape: Shape, header: Header, last: int, ends_in_summary: bool
) -> list[Decision]:
    """Skipped lines are a doubt when some of them look like rows of the table."""
    top, first_line = min([*header.rows, header.first]), int(grid.lines[header.first])
    n_above, n_below = int(grid.lines[top]) - 1, int(np.count_nonzero(shape.n_filled[last + 1 :]))
    above = f"The data start on line {first_line:,}."
    if n_above:
        above = f"Skipped {counted(n_above, 'line')} above the table. {above}"
    below = f"The data end on line {grid.lines[last]:,}."
    if n_below:
        below = f"Skipped {counted(n_below, 'line')} below the table. {below}"
    alike = shape.typical | (shape.n_filled >= max(3, shape.n_filled[shape.anchor]))
    alike_above, alike_below = int(alike[:top].sum()), int(shape.typical[last + 1 :].sum())
    alike_below += alike[last + 1 :].sum() > 2
    if alike_above > 2:
        above += " The skipped lines may hold another table."
    if alike_below:
        below += " The skipped lines may hold another table."
    if ends_in_summary:
        below += " The last row is labelled like a summary, but its numbers do not show it is one."
    return [
        Decision(above, "first_line", first_line, doubt=alike_above > 2),
        Decision(
            below, "last_line", int(grid.lines[last]), doubt=bool(alike_below or ends_in_summary)
        ),
    ]


def _about_names(grid: CellGrid, header: Header, names: dict[int, str]) -> list[Decision]:
    if not header.rows:
        text = "Found no header, so the columns are numbered."
        return [Decision(text, "header_rows", 0, doubt=True, others={1: "The first row is names"})]
    what = "names and units" if any(header.units) else "names"
    text = f"Took the {what} of the columns from {on_lines(grid.lines[header.rows])}."
    made_up = [quoted(name) for at, name in names.items() if name != header.names[at]]
    if made_up:
        text += f" Where a name was empty or repeated, used {listed(made_up)}."
    if header.doubt:
        text += " They could also be a row of data."
    decisions = [Decision(text, "header_rows", len(header.rows), doubt=header.doubt)]
    if header.row_names is not None:
        unnamed = "first column holds row names" if header.row_names else "last column has none"
        text = f"The header is one name short, so the {unnamed}."
        decisions.append(Decision(text, "row_names", header.row_names))
    return decisions


def _lies_sideways(frame: pd.DataFrame, header: Header) -> bool:
    """A few long rows, each a label and then numbers, with no words to name the columns."""
    has_words = any(name[:1].isalpha() for name in header.names[1:])
    is_text = (frame.dtypes == "str").tolist()
    return not has_words and is_text[0] and sum(is_text) == 1 and len(is_text) > 2 * len(frame) + 1


def _about_odd_rows(odd_lines: dict[str, Indices], kept: bool) -> list[Decision]:
    parts = [f"{on_lines(lines)} ({reason})" for reason, lines in odd_lines.items()]
    text = f"{'Kept' if kept else 'Skipped'} {'; '.join(parts)}."
    loses_data = LONG_REASON in odd_lines or SHORT_REASON in odd_lines
    others: dict[Setting, str] = {not kept: "Skip these lines" if kept else "Keep these lines"}
    doubt = loses_data and not kept
    return [Decision(text, "keep_odd_rows", kept, (), doubt, others)] if parts else []
