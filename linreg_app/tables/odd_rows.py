"""Rows inside the table that are not observations, as far as their shape shows."""

import numpy as np
import pyarrow.compute as pc

from linreg_app.tables.cells import Kind, Kinds, as_mask, matches
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.header import Header
from linreg_app.tables.layout import RESULT, Shape
from linreg_app.tables.signs import NO_RESULT
from linreg_app.tables.summaries import SUMMARY
from linreg_app.tables.table import Mask


def repeats_of_header(grid: CellGrid, header: Header) -> Mask:
    repeats = np.zeros(len(grid.lines), dtype=bool)
    for row in header.rows:
        column = int(grid.kinds[row].argmax())
        alike = grid.kinds[row + 1 :, column] == grid.kinds[row, column]
        rows = row + 1 + np.flatnonzero(alike)
        for cells, name in zip(grid.columns, grid.row(row), strict=True):
            if len(rows):
                rows = rows[as_mask(pc.equal(cells.take(rows), name))]
        repeats[rows] = True
    return repeats


def odd_by_shape(grid: CellGrid, shape: Shape, header: Header, inside: Mask) -> dict[str, Mask]:
    """By reason, in words that follow "rows with"."""
    labels, holds_values = grid.columns[shape.leftmost], shape.kinds[shape.leftmost] >= Kind.NUMBER
    worded = grid.kinds[:, shape.leftmost] == Kind.TEXT
    comment = worded & as_mask(pc.starts_with(labels, "#" if holds_values else "# "))
    is_note = worded & holds_values
    is_note &= _results_at_foot(grid, shape, is_note, inside) | (shape.n_values == 0)
    numbering = np.zeros_like(inside)
    numbering[header.first] = bool(header.rows) and _numbers_the_columns(grid, shape, header.first)

    width = int(np.bincount(grid.n_fields[inside & (shape.n_values > 0)], minlength=1).argmax())
    short = (grid.n_fields < width) & (grid.separator == " ")  # No telling which cell is absent.
    width = max(width, *grid.n_fields[header.rows], 1)
    width = min(width, len(grid.columns))
    while width > 1 and not header.names[width - 1] and _is_sparse(grid.kinds[inside, width - 1]):
        width -= 1
    # A remark after a sound row does no harm, but an extra separator shifts the cells after it.
    extra, own = grid.kinds[:, width:], grid.kinds[:, :width]
    long = extra.any(axis=1) & (grid.n_fields > np.median(grid.n_fields[inside]))
    shifted = ((own[long] >= Kind.TEXT) & (own[long] != shape.kinds[:width])).any(axis=1)
    long[long] = shifted | (extra[long] >= Kind.NUMBER).any(axis=1)
    return {
        "a comment": comment,
        "words in place of a number": is_note,
        "the numbers of the columns": numbering,
        "more cells than there are columns": long,
        "fewer cells than there are columns": short,
    }


def _results_at_foot(grid: CellGrid, shape: Shape, worded: Mask, inside: Mask) -> Mask:
    """The last rows, if a word such as "slope" stands where their first number should be."""
    foot = np.flatnonzero(np.logical_and.accumulate((worded | ~inside)[::-1])[::-1] & inside)
    labels = grid.columns[shape.leftmost].take(foot)
    could_be = ~matches(labels, f"{SUMMARY}|{NO_RESULT}")
    # A label with a digit may be a mistyped number, unless the results have already begun.
    begins = matches(labels, rf"{RESULT}|\D*") | (shape.n_filled[foot - 1] == 0)
    results = np.zeros_like(inside)
    results[foot] = could_be & np.logical_or.accumulate(could_be & begins)
    return results


def _numbers_the_columns(grid: CellGrid, shape: Shape, row: int) -> bool:
    """Official tables put (1), (2), (3) under their names. Bare, the 1 has to stand over labels."""
    cells = [cell for cell in grid.row(row) if cell]
    counts = [cell.strip("()") for cell in cells] == [str(n + 1) for n in range(len(cells))]
    over_labels = (shape.kinds == Kind.TEXT) & (grid.kinds[row] == Kind.NUMBER)
    return counts and len(cells) > 1 and (cells[0] == "(1)" or bool(over_labels.any()))


def _is_sparse(kinds: Kinds) -> bool:
    return bool(2 * np.count_nonzero(kinds) < len(kinds))
