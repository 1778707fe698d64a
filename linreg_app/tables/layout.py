"""Where the table is: the longest run of rows of one shape, and all that continues it."""

from dataclasses import dataclass

import numpy as np

from linreg_app.tables.cells import Kind, Kinds, matches
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.limits import SPARE_LINES, TableError
from linreg_app.tables.table import Indices, Mask

NOTE = r"(?is:(data )?(source|note|footnote|quelle|fuente)s?( ?:.*)?|©.*)"
PROSE = r"(?s:[*†‡#(\[¹²³].*[\pL].*|```|.*: .*|.{60,})"  # No name of a row looks like this.
OF_A_FIT = (
    r"(?i:((adj\.?|adjusted|best.fit|fitted|pearson('?s)?) )?"
    r"(slope|gradient|([xy].)?intercept|correl(ation)?( coefficient)?|rsq|r?mse|"
    r"(r|chi) ?(\^|\*\*)?[2²]|(r|chi).?squared?)( ?\(.*\)|,? [abcmr])?)"
)
RESULT = rf".*[:=]|{OF_A_FIT}"


@dataclass(frozen=True, eq=False)
class Shape:
    """What each column of the table holds, and how well each row of the grid agrees."""

    kinds: Kinds  # By column.
    anchor: int  # A row that is surely in the table.
    n_filled: Indices  # From here on, by row.
    n_values: Indices  # Values in the columns of values.
    n_words: Indices  # Text in the columns of values.
    typical: Mask  # Well filled, and with every value of its column's kind.
    setting: Mask  # Such as "Operator:, Ann", above the anchor.

    @property
    def leftmost(self) -> int:
        return int((self.kinds > Kind.EMPTY).argmax())

    @property
    def heading(self) -> Mask:
        return (self.n_words > self.n_values) & (self.n_filled >= min(2, len(self.kinds)))


def find_shape(grid: CellGrid, start: int | None) -> Shape:
    """The shape of the longest run of like rows, or of the run at `start` if that is given."""
    offset = start or 0
    head = grid.kinds[offset : offset + SPARE_LINES]
    valued = np.flatnonzero((head >= Kind.NUMBER).any(axis=1))
    if not len(valued):
        raise TableError(
            "No rows of numbers were found. A table needs a column for each variable, with one "
            "row of values for each observation."
        )
    is_setting = matches(grid.columns[0].take(valued + offset), ".*[:=]")
    run = _best_run(head, valued, is_setting, first=start is not None)
    kinds = _column_kinds(head, valued, run, _fit_below(grid, offset, run))

    in_values, expected = grid.kinds[:, kinds >= Kind.NUMBER], kinds[kinds >= Kind.NUMBER]
    # A unit or a date may be written on some cells only, so a bare number always counts.
    fits = (in_values == expected) | (in_values == Kind.NUMBER)
    n_filled = np.count_nonzero(grid.kinds, axis=1)
    n_values = np.count_nonzero(fits, axis=1)
    n_words = np.count_nonzero(in_values >= Kind.TEXT, axis=1) - n_values
    typical = (n_words == 0) & (n_values > 0) & (2 * n_filled > np.median(n_filled[run + offset]))
    anchor = int(run[typical[run + offset].argmax()]) + offset
    typical[anchor] = True
    setting = np.zeros_like(typical)
    has_key = np.array([matches(cells[: anchor + 1], ".*[:=]") for cells in grid.columns[:2]])
    heads_data = (typical[: anchor + 1] & ~has_key[0])[1:]  # As "Name:, Score" may.
    setting[:anchor] = (has_key[0] & ~has_key[-1])[:-1] & (n_filled[:anchor] == 2) & ~heads_data
    return Shape(kinds, anchor, n_filled, n_values, n_words, typical, setting)


def _best_run(kinds: Kinds, valued: Indices, is_setting: Mask, first: bool) -> Indices:
    """Neighbours are alike if they are about as full, and have values in the same columns."""
    value, text = kinds[valued] >= Kind.NUMBER, kinds[valued] == Kind.TEXT
    n_filled = np.count_nonzero(kinds[valued], axis=1)
    shared = (value[1:] & value[:-1]).sum(axis=1)
    clashes = ((value[1:] & text[:-1]) | (text[1:] & value[:-1])).sum(axis=1)
    adjacent = np.diff(np.cumsum(kinds.any(axis=1))[valued]) == 1
    as_full = (n_filled[1:] <= 2 * n_filled[:-1]) & (n_filled[:-1] <= 2 * n_filled[1:])
    runs = np.cumsum(np.r_[False, ~(adjacent & as_full & (shared > clashes))])
    # Values count squared, so that a long list of settings loses to a short table.
    weights = value.sum(axis=1) ** 2 * np.where(is_setting, 0.01, 1)
    sizes = np.bincount(runs, weights) / np.where(np.bincount(runs) > 1, 1, 8)
    return valued.compress(runs == (0 if first else sizes.argmax()))


def _fit_below(grid: CellGrid, offset: int, run: Indices) -> Mask:
    """From `offset` on: the rows from a label such as "slope" under the first column's values."""
    head = grid.kinds[offset : offset + SPARE_LINES]
    column = int(head[run].any(axis=0).argmax())
    has_value = head[:, column] >= Kind.NUMBER
    is_below = ~np.logical_or.accumulate(has_value[::-1])[::-1] & has_value[run].any()
    labels = grid.columns[column][offset : offset + SPARE_LINES]
    return np.logical_or.accumulate(is_below & matches(labels, OF_A_FIT))


def _column_kinds(head: Kinds, valued: Indices, run: Indices, is_fit: Mask) -> Kinds:
    """Those of the run, except that a column which often holds words is no guide to the shape."""
    kinds = _commonest_kinds(head[run])
    kinds = np.where(kinds == Kind.EMPTY, _commonest_kinds(head[valued[valued >= run[0]]]), kinds)
    if not (kinds >= Kind.NUMBER).any():
        return np.array(head[run[-1]])
    # The run's unbroken surroundings: rows that are as full, and share a column of values with it.
    n_filled = np.count_nonzero(head, axis=1)
    joins = (head[:, kinds >= Kind.NUMBER] >= Kind.NUMBER).any(axis=1)
    joins &= 2 * n_filled > np.median(n_filled[run])
    stretches = np.cumsum(~joins & (n_filled > 0))
    around = head[joins & (stretches == stretches[run[-1]]) & ~is_fit]
    is_mixed = (around == Kind.TEXT).sum(axis=0) > max(3, len(around) / 10)
    if (kinds[~is_mixed] >= Kind.NUMBER).any():
        kinds[is_mixed] = Kind.TEXT
    return kinds


def _commonest_kinds(kinds: Kinds) -> Kinds:
    """By column, leaving gaps aside. A tie goes to the number."""
    order = [Kind.NUMBER, Kind.DATE, Kind.MEASURE, Kind.TEXT]
    counts = np.array([(kinds == kind).sum(axis=0) for kind in order])
    commonest = np.array(order)[counts.argmax(axis=0)]
    return np.where(counts.any(axis=0), commonest, Kind.EMPTY).astype(np.int8)


def footnotes(grid: CellGrid, shape: Shape) -> Mask:
    """By row. Only the last lines of a file are looked at."""
    found = np.zeros(len(grid.lines), dtype=bool)
    foot = np.arange(len(grid.lines))[-SPARE_LINES:]
    starts = (grid.kinds[foot] > Kind.EMPTY).argmax(axis=1)
    for column in np.unique(starts):
        rows = foot[starts == column]
        cells = grid.columns[column].take(rows)
        found[rows] = matches(cells, NOTE) | (matches(cells, PROSE) & (shape.n_values[rows] == 0))
    return found


def last_row(grid: CellGrid, shape: Shape, first: int, repeats: Mask) -> int:
    """The last row of data, before any footnotes and before a table with another header."""
    # A blank line or a title makes a break, which lasts until the next row with more in it.
    rows, is_bare = np.arange(len(grid.lines)), (shape.n_filled <= 1) & (shape.n_values == 0)
    last_break = np.maximum.accumulate(
        np.where(is_bare & (shape.n_filled == shape.n_words), rows, -1)
    )
    after_break = np.r_[False, (last_break > np.maximum.accumulate(rows * ~is_bare))[:-1]]
    end = len(grid.lines)
    for row in np.flatnonzero(shape.heading & after_break & ~repeats)[:200].tolist():
        if row > max(first, shape.anchor) and len(shape.kinds) > 1:
            names = [cell for cell in grid.row(row) if cell]
            if len(set(names)) == len(names) and not names[0].startswith("#"):
                end = row
                break
    is_stub = after_break & (grid.n_fields < grid.n_fields[shape.anchor] - 1)
    is_stub |= footnotes(grid, shape)
    sure = (shape.n_values > 0) & (shape.n_words == 0) & ~is_stub
    last = max(first, end - 1 - int((sure | (rows == shape.anchor))[:end][::-1].argmax()))
    # Whatever follows is a row too, however little it holds.
    rest = last + 1 + np.flatnonzero(shape.n_filled[last + 1 : end])
    return int(rest[np.logical_and.accumulate(~is_stub[rest])].max(initial=last))
