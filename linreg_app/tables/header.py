"""Which rows are the header, and where the data start."""

import re
from dataclasses import dataclass
from itertools import compress, dropwhile, takewhile

import numpy as np
import pyarrow as pa

from linreg_app.tables.cells import Kind
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.layout import Shape
from linreg_app.tables.names import are_units, clean_names, join_names, retyped_names
from linreg_app.tables.signs import (
    gives_units,
    holds_data,
    is_over_units,
    over_values,
    signs_of_names,
)
from linreg_app.tables.table import Mask, Overrides
from linreg_app.tables.titles import find_rival

MOST_ROWS = 5


@dataclass(frozen=True)
class Header:
    rows: list[int]
    first: int  # The first row of data.
    names: list[str]  # "" where the file gives none.
    units: list[str]
    row_names: bool | None  # None if the header is as long as the rows.
    doubt: bool  # Whether the names could pass for data.
    may_be_data: int | None  # A row from which on the header could be data under an earlier one.
    tops: tuple[int | None, int | None] | None  # If in doubt: its likelier first row, and another.


def find_header(grid: CellGrid, shape: Shape, start: int | None, chosen: Overrides) -> Header:
    """`start` is the first row of data, if the user has chosen it."""
    limit = len(grid.lines) if start is None else start
    first = min(_first_row(grid, shape), limit)
    body = grid.kinds[first : max(first, shape.anchor) + 200]
    needs_name = 2 * np.count_nonzero(body, axis=0) > np.count_nonzero(body.any(axis=1))
    found, doubt = _header_rows(grid, shape, first, needs_name), False

    wanted = chosen.header_rows
    if wanted != 0 and first not in (start, len(grid.lines) - 1):
        signs = signs_of_names(grid, shape, first)
        if found:  # Only a row of years can stand under the name of their group.
            is_header = signs.years > 1 and not _is_under_names(grid, shape, first)
        else:
            is_header = any([wanted, signs.words, signs.years, signs.numbering])
        if is_header:  # Any one sign could be chance.
            doubt, first = sum(map(bool, signs)) < 2, _row_under_names(grid, shape, first)
            found = _header_rows(grid, shape, first, needs_name)
    rival = None if wanted == 0 else find_rival(grid, shape, found, first, needs_name)
    if rival and rival.is_sure and rival.row is not None and rival.row < limit:
        doubt, first = False, _row_under_names(grid, shape, rival.row)
        found = _header_rows(grid, shape, first, needs_name)
        rival = find_rival(grid, shape, found, first, needs_name)
    tops = (min(found, default=None), rival.row) if rival else None

    if chosen.header_line is not None:
        first, found = _from_line(grid, shape, chosen.header_line, first, found)
    if wanted is not None:
        found = dict(_names_above(grid, shape, first, wanted)[::-1])

    rows, texts = [*found], [*found.values()]
    row_names, width = None, grid.n_fields[shape.anchor]
    is_short = grid.n_fields[rows].max(initial=-1) == width - 1
    if is_short and needs_name[width - 1 : width].any() and not texts[-1][width - 1]:
        labels = grid.columns[0][first : first + 20].to_pylist()
        are_distinct = len(set(labels)) == len(labels)
        row_names = are_distinct if chosen.row_names is None else chosen.row_names
        if row_names:
            texts = [["", *cells[:-1]] for cells in texts]
    names, units = join_names(texts, len(grid.columns))
    is_open = wanted is None and chosen.header_line is None
    earlier = _under_earlier_names(grid, shape, first) if is_open else None
    # Two cells of which one is a date may be a setting, such as "Exported, 2024-01-31".
    is_pair = (shape.n_filled[rows] == 2) & ((grid.kinds[rows] == Kind.DATE).sum(axis=1) == 1)
    doubts = [doubt, is_pair.any(), *(holds_data(grid, shape, row) for row in rows[-1:])]
    return Header(rows, start or first, names, units, row_names, any(doubts), earlier, tops)


def _from_line(
    grid: CellGrid, shape: Shape, line: int, first: int, found: dict[int, list[str]]
) -> tuple[int, dict[int, list[str]]]:
    """The first row of data and the header, if the user says that it starts on this line."""
    if not line:
        return first, {}
    top = int(grid.lines.searchsorted(line))
    if top in found:
        return first, {row: cells for row, cells in found.items() if row >= top}
    first = min(_row_under_names(grid, shape, top), len(grid.lines))
    return first, {row: clean_names(grid.row(row)) for row in range(top, first)}


def _row_under_names(grid: CellGrid, shape: Shape, row: int) -> int:
    return row + 1 + is_over_units(grid, shape, row)


def _first_row(grid: CellGrid, shape: Shape) -> int:
    """The row under the header, however little it holds."""
    top = _lowest_heading(grid, shape)
    fullest = shape.n_filled[max(0, top - 2) : top + 1].max(initial=0)
    if 2 * fullest <= shape.n_filled[shape.anchor]:
        # With no header to mark the start, a row of one cell is a title.
        typical = top + 1 + int((shape.typical & ~shape.setting)[top + 1 :].argmax())
        is_break = (shape.n_filled <= 1) | shape.setting
        return int(np.flatnonzero(is_break[:typical]).max(initial=top)) + 1
    below = top + 1 + np.flatnonzero(shape.n_filled[top + 1 : shape.anchor + 1])
    # pandas names its index on a line of its own, under the header's empty corner.
    fills_corner = not grid.kinds[top, grid.kinds[below[0]] > Kind.EMPTY].any()
    names_index = fills_corner and shape.n_values[below[1:2]].any()
    ends_header = not shape.n_values[below[0]] and (
        names_index or gives_units(grid, shape, int(below[0]))
    )
    return int(below[:2][-1] if ends_header else below[0])


def _lowest_heading(grid: CellGrid, shape: Shape) -> int:
    """Go up from the anchor to the header, past its repeats and past rows such as "Ann, absent"."""
    # One word is a heading too, if it stands beside an empty corner.
    is_cornered = (shape.n_words > shape.n_values) & (grid.kinds[:, shape.leftmost] == Kind.EMPTY)
    heading = (shape.heading | is_cornered) & ~shape.setting
    headings = np.flatnonzero(heading[: shape.anchor]).tolist()
    rows = pa.array(headings, pa.int64())
    texts = list(zip(*(cells.take(rows).to_pylist() for cells in grid.columns), strict=True))
    earliest = dict(zip(texts[::-1], headings[::-1], strict=True))
    for row in sorted(earliest.values(), reverse=True):
        above = int(np.flatnonzero(~heading[:row]).max(initial=0))
        if above > headings[0] and shape.typical[above] and not _is_remark(grid, above):
            continue  # It stands among the data.
        if _is_under_names(grid, shape, row):  # Then only units or other names can follow.
            if gives_units(grid, shape, row) or (
                shape.n_filled[row] > 1 and _could_name(grid, shape, row)
            ):
                return row
        elif not (holds_data(grid, shape, row) and shape.n_filled[:row].max(initial=0) > 1):
            return row
    return -1


def _block_above(shape: Shape, row: int) -> list[int]:
    """The few rows that reach down to this one with no blank line between, from the top."""
    return [*takewhile(shape.n_filled.__getitem__, range(row)[::-1][: 2 * MOST_ROWS])][::-1]


def _is_under_names(grid: CellGrid, shape: Shape, row: int) -> bool:
    """Whether a row just above already has a name for every column."""
    block = _block_above(shape, row)
    is_full = grid.kinds[block][:, shape.kinds > Kind.EMPTY].min(axis=1) > Kind.EMPTY
    return any(_could_name(grid, shape, upper) for upper in compress(block, is_full))


def _is_remark(grid: CellGrid, row: int) -> bool:
    return bool(re.fullmatch("#.*|.*:", grid.columns[0][row].as_py()))


def _could_name(grid: CellGrid, shape: Shape, row: int) -> bool:
    """Whether the row has a different word, or year, over each column of values."""
    cells = over_values(grid, shape, row)
    if shape.n_words[row] < len(set(cells)):
        return signs_of_names(grid, shape, row).years > 0
    return len(set(cells)) == len(cells) and not (
        _is_remark(grid, row) or holds_data(grid, shape, row)
    )


def _under_earlier_names(grid: CellGrid, shape: Shape, first: int) -> int | None:
    """Where the data would start if a row further up were the whole header, if they could."""
    block = dropwhile(lambda row: not _could_name(grid, shape, row), _block_above(shape, first))
    for row in [*block][1:]:
        has_label = grid.kinds[row, shape.kinds == Kind.TEXT].any()
        if not gives_units(grid, shape, row) and (has_label or not _could_name(grid, shape, row)):
            return row
    return None


def _names_above(
    grid: CellGrid, shape: Shape, first: int, n_rows: int
) -> list[tuple[int, list[str]]]:
    """Rows with their cells, upwards from the data."""
    is_written = (grid.kinds[:first] >= Kind.TEXT).any(axis=1) & ~shape.setting[:first]
    rows = np.flatnonzero(is_written)[::-1][:n_rows].tolist()
    texts = [retyped_names(grid, row, grid.n_fields[shape.anchor]) for row in rows[:1]]
    return [*zip(rows, map(clean_names, [*texts, *map(grid.row, rows[1:])]), strict=True)]


def _header_rows(
    grid: CellGrid, shape: Shape, first: int, needs_name: Mask
) -> dict[int, list[str]]:
    """The rows just above the data, from the top, if together they name most columns."""
    found: dict[int, list[str]] = {}
    for row, cells in _names_above(grid, shape, first, MOST_ROWS):
        if found and not _belongs(grid, row, cells, found, needs_name):
            break
        found = {row: cells, **found}
    named = np.array(join_names([*found.values()], len(grid.columns))[0]) != ""
    too_few = grid.n_fields[[*found]].max(initial=0) < grid.n_fields[shape.anchor] - 1
    if grid.separator == " " and (too_few or not grid.kinds[first:, named].any(axis=0).all()):
        return {}  # There is no telling which words name which column.
    named = named[needs_name]
    # Of two columns, the first is often an index with no name.
    return found if 2 * named.sum() > len(named) or named.tolist() == [False, True] else {}


def _belongs(
    grid: CellGrid, row: int, cells: list[str], below: dict[int, list[str]], needs_name: Mask
) -> bool:
    """Whether this row adds what the rows below lack, or is a full row of names itself."""
    rows, lower = [*below], [*below.values()]
    is_title = not any(cells[1:])
    if is_title or not grid.kinds[row + 1 : rows[0]].any(axis=1).all():
        return False
    own, n_needed = [*filter(None, compress(cells, needs_name))], int(needs_name.sum())
    names, joined = (
        [*filter(None, compress(join_names(texts, len(cells))[0], needs_name))]
        for texts in (lower, [cells, *lower])
    )
    if len(own) > len(names) or (are_units(lower[0]) and 2 * len(own) > n_needed):
        return True
    is_in_corner = len(names) > 1 and not any(cells[needs_name.argmax() + 1 :])
    is_wider = grid.n_fields[row] > grid.n_fields[rows].max()
    if _is_remark(grid, row) or is_in_corner or is_wider or (grid.kinds[row] > Kind.TEXT).any():
        return False
    return len(set(joined)) > len(set(names)) or len(set(own)) == n_needed > 2
