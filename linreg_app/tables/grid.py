"""Separated text to a rectangle of trimmed cells, with titles and notes still in it."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from linreg_app.tables.cells import (
    Kind,
    Kinds,
    as_mask,
    characters,
    classify,
    is_filled,
    matches,
    plain_numbers,
)
from linreg_app.tables.limits import MAX_CELLS, MAX_COLUMNS, TableError
from linreg_app.tables.table import Indices, Vector


@dataclass(frozen=True, eq=False)
class CellGrid:
    columns: list[pa.Array]
    plain: list[Vector]  # By column, the value of each cell that is bare digits.
    kinds: Kinds  # (rows, columns)
    lines: Indices  # The line on which each row starts.
    n_fields: Indices  # How many fields each row had before it was padded.
    separator: str  # "" for a sheet.
    hidden: tuple[int, ...] = ()  # The lines that a sheet does not show.

    def row(self, index: int) -> list[str]:
        return [column[index].as_py() for column in self.columns]


def grid_of_text(text: bytes, separator: str, usual_width: int, n_lines: int) -> CellGrid:
    """Columns that were set apart by spaces arrive with tabs between them."""
    delimiter = "\t" if separator == " " else separator
    table, n_fields = _split(text, delimiter, usual_width)
    breaks = np.zeros(len(table), dtype=np.intp)
    if len(table) != n_lines:  # Some quoted cells hold line breaks.
        for cells in table.columns:
            breaks += _line_breaks(_whole(cells), delimiter, usual_width)
    lines = np.arange(1, len(table) + 1) + np.cumsum(breaks) - breaks
    return _grid(table, lines, n_fields, separator)


def grid_of_sheet(text: bytes, width: int, first_row: int) -> CellGrid:
    table, n_fields = _split(text, ",", width)
    return _grid(table, np.arange(len(table)) + first_row, n_fields, "")


def _grid(table: pa.Table, lines: Indices, n_fields: Indices, separator: str) -> CellGrid:
    columns = [_tidy(_whole(cells)) for cells in table.columns]
    plain = _two_at_a_time(plain_numbers, columns)
    filled, is_plain = np.array([*map(is_filled, columns)]), ~np.array([*map(np.isnan, plain)])
    # The other cells of all the columns go together, so that each pattern is compiled once.
    others = filled & ~is_plain
    by_column = is_plain * np.int8(Kind.NUMBER)
    rest = pa.concat_arrays(map(pa.Array.filter, columns, others, strict=True))
    halves = [rest[: len(rest) // 2], rest[len(rest) // 2 :]]
    by_column[others] = np.concatenate(_two_at_a_time(classify, halves))
    kinds = by_column.T
    # A row of dashes is a rule, whereas a row of NA is an observation with nothing in it.
    rules = np.flatnonzero(kinds.max(axis=1) == Kind.MISSING)
    for cells in columns:
        rules = rules[matches(cells.take(rules), r"[-=_+:]*")] if len(rules) else rules
    kinds[rules] = Kind.EMPTY
    return CellGrid(columns, plain, kinds, lines, n_fields, separator)


def _two_at_a_time[T](job: Callable[[pa.Array], T], parts: list[pa.Array]) -> list[T]:
    """Arrow works without holding Python's lock, so a second thread can use a second core."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(job, parts))


def _whole(cells: pa.ChunkedArray) -> pa.Array:
    cells = cells.fill_null("") if cells.null_count else cells
    return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()


def _tidy(cells: pa.Array) -> pa.Array:
    """Without outer spaces or byte-order marks, and with full-width digits as plain ones."""
    text = characters(cells)
    if not text.isascii():
        cells = pc.utf8_trim(pc.utf8_trim_whitespace(cells), "\ufeff\u200b\u200e\u200f")
        if "０".encode()[:2] in text:
            is_wide = matches(cells, ".*[０-９].*")
            narrow = pc.utf8_normalize(cells.filter(is_wide), "NFKC")
            cells = pc.replace_with_mask(cells, is_wide, narrow)
    return pc.ascii_trim_whitespace(cells) if any(map(text.__contains__, b" \t\n")) else cells


def _split(text: bytes, delimiter: str, usual_width: int) -> tuple[pa.Table, Indices]:
    """The cells, and each row's number of fields. Arrow takes rows of one width at a time."""
    table, ragged = _parse(text, delimiter, usual_width)
    n_fields = np.full(len(table) + len(ragged), usual_width)
    if not ragged:
        return table, n_fields
    n_fields[[row.number - 1 for row in ragged]] = [row.actual_columns for row in ragged]
    # One very long line must not widen every row.
    width = max(usual_width, min(n_fields.max(), MAX_COLUMNS + 1, MAX_CELLS // len(n_fields)))
    padded = "".join(
        f"{row.text}{delimiter * (width - row.actual_columns)}\n"
        if row.actual_columns <= width
        else f"(too long){delimiter * (width - 1)}\n"
        for row in ragged
    )
    others, unclosed = _parse(padded.encode(), delimiter, width)
    if unclosed:
        raise _unclosed_quote(ragged[-1].number)
    order = np.argsort(np.argsort(n_fields != usual_width, kind="stable"), kind="stable")
    return pa.concat_tables([table, others], promote_options="default").take(order), n_fields


def _parse(text: bytes, delimiter: str, width: int) -> tuple[pa.Table, list[csv.InvalidRow]]:
    ragged: list[csv.InvalidRow] = []

    def set_aside(row: csv.InvalidRow) -> str:
        ragged.append(row)
        return "skip"

    names = [str(position) for position in range(width)]
    table = csv.read_csv(
        pa.BufferReader(text),
        # One block lets a row be of any length, and one thread keeps the rows numbered.
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
        csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    return table, ragged


def _line_breaks(cells: pa.Array, delimiter: str, width: int) -> Indices:
    """By row. A cell whose lines look like rows of the table has swallowed them."""
    breaks = np.asarray(pc.count_substring(cells, "\n"), dtype=np.intp)
    if breaks.any():
        mark = re.escape(delimiter)
        has_row = as_mask(pc.match_substring_regex(cells, rf"(^|\n.*){mark}[-.\d]|\n.*\d{mark}\S"))
        n_marks = np.asarray(pc.count_substring(cells, delimiter))
        swallows = has_row & (breaks > 0) & (n_marks >= np.maximum(1, breaks // 2) * (width - 1))
        if swallows.any():
            raise _unclosed_quote(int(swallows.argmax()) + 1)
    return breaks


def _unclosed_quote(row: int) -> TableError:
    return TableError(
        f'Row {row:,} opens a quotation mark (") and does not close it, so the rows after it run '
        "together. Remove the mark or add its partner."
    )
