"""Where the table is: the longest run of rows of one shape, and all that continues it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from linreg_app.tables.cells import Kind, Kinds, matches
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.limits import SPARE_LINES, TableError
from linreg_app.tables.table import Indices, Mask

NOTE = r"(?is:(data )?(source|note|footnote|quelle|fuente)s? ?:.*|©.*)"


@dataclass(frozen=True, eq=False)
class Shape:
    """What each column of the table holds, and how well each row of the grid agrees."""

    kinds: Kinds  # By column.
    anchor: int  # A row that is surely in the table.
    n_filled: Indices  # From here on, by row.
    n_values: Indices  # Values in the columns of values.
    n_words: Indices  # Text in the columns of values.
    typical: Mask  # Well filled, and with every value of its column's kind.

    @property
    def plausible(self) -> Mask:
        """Rows that are data if they stand next to data."""
        labels_only = (self.n_words == 0) & (self.n_filled > 1)
        return np.where(self.n_values > 0, self.n_values >= self.n_words, labels_only)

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
    kinds = _column_kinds(head, valued, run)

    in_values, expected = grid.kinds[:, kinds >= Kind.NUMBER], kinds[kinds >= Kind.NUMBER]
    # A unit or a date may be written on some cells only, so a bare number always counts.
    fits = (in_values == expected) | (in_values == Kind.NUMBER)
    n_filled = np.count_nonzero(grid.kinds, axis=1)
    n_values = np.count_nonzero(fits, axis=1)
    n_words = np.count_nonzero(in_values >= Kind.TEXT, axis=1) - n_values
    typical = (n_words == 0) & (n_values > 0) & (2 * n_filled > np.median(n_filled[run + offset]))
    anchor = int(run[typical[run + offset].argmax()]) + offset
    typical[anchor] = True
    return Shape(kinds, anchor, n_filled, n_values, n_words, typical)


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


def _column_kinds(head: Kinds, valued: Indices, run: Indices) -> Kinds:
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
    around = head[joins & (stretches == stretches[run[-1]])]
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


def first_row(grid: CellGrid, shape: Shape) -> int:
    """Go up from the anchor to the header, past its repeats and past rows such as "Ann, absent"."""
    heading = shape.heading
    headings = np.flatnonzero(heading[: shape.anchor])
    texts = list(zip(*(cells.take(headings).to_pylist() for cells in grid.columns), strict=True))
    earliest, n_times = dict(zip(texts[::-1], headings[::-1], strict=True)), Counter(texts)
    top, has_data = -1, shape.plausible
    for row, text in zip(headings[::-1], texts[::-1], strict=True):
        above = row - 1 - int(heading[:row][::-1].argmin()) if row else 0
        is_setting = grid.columns[0][above].as_py().endswith(":")
        among_data = shape.typical[above] and above > headings[0] and not is_setting
        if earliest[text] == row and not among_data:
            if row and heading[row - 1] and n_times[text] == 1 and words_recur(grid, row):
                has_data[row] = True
            else:
                top = row
                break

    first = top + 1 + int(shape.typical[top + 1 :].argmax())
    if top >= 0 and 2 * shape.n_filled[top] > shape.n_filled[shape.anchor]:
        return top + 1 + int((has_data | shape.typical)[top + 1 :].argmax())
    # With no header to mark the start, a row of one cell is a title.
    while first > top + 1 and has_data[first - 1] and shape.n_filled[first - 1] > 1:
        first -= 1
    return first


def words_recur(grid: CellGrid, row: int) -> bool:
    """Whether a word of this row comes again in its column, as a label does and a name does not."""
    recur = [
        grid.columns[at][row].as_py() in grid.columns[at][row + 1 : row + 100].to_pylist()
        for at in np.flatnonzero(grid.kinds[row] == Kind.TEXT)[:10]
    ]
    return any(recur) and not all(recur)  # All of them do when a header is repeated.


def last_row(grid: CellGrid, shape: Shape, first: int, repeats: Mask) -> int:
    """The last row of data, before any footnotes and before a table with another header."""
    after_break = np.r_[False, (shape.n_filled <= 1)[:-1] & (shape.n_values == 0)[:-1]]
    end = len(grid.lines)
    for row in np.flatnonzero(shape.heading & after_break & ~repeats)[:200]:
        if row > max(first, shape.anchor) and len(shape.kinds) > 1:
            names = [cell for cell in grid.row(row) if cell]
            if len(set(names)) == len(names) and not names[0].startswith("#"):
                end = row
                break
    is_stub = after_break & (grid.n_fields < grid.n_fields[shape.anchor] - 1)
    is_note = matches(grid.columns[0][-SPARE_LINES:], NOTE)
    is_stub[-len(is_note) :] |= is_note
    sure = (shape.typical | ((shape.n_values > 0) & (shape.n_words == 0))) & ~is_stub
    last = max(first, end - 1 - int(sure[:end][::-1].argmax()))
    continues = shape.plausible & ~is_stub
    if shape.kinds[0] >= Kind.NUMBER:  # A word where the first value should be labels a result.
        continues[last:end] &= ~matches(grid.columns[0][last:end], r"\pL[^\d]*") | (
            grid.kinds[last:end, 0] == Kind.MISSING
        )
    return last + int(np.r_[continues[last + 1 : end], False].argmin())
