"""Whether the rows that were taken for the header are only a title or a setting.

A title can pass for the header where the real one is made of numbers, or where there is none.
"""

from itertools import compress
from typing import NamedTuple

import numpy as np

from linreg_app.tables.cells import Kind
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.layout import Shape
from linreg_app.tables.names import are_units, join_names
from linreg_app.tables.signs import YEARS, holds_data, signs_of_names
from linreg_app.tables.table import Mask

MOST_SETTINGS = 10  # Between a title and the header.


class Rival(NamedTuple):
    """Another row on which the header could start."""

    row: int | None  # None for no header.
    is_sure: bool = False


def find_rival(
    grid: CellGrid, shape: Shape, found: dict[int, list[str]], first: int, needs_name: Mask
) -> Rival | None:
    """`found` is the header by row, and `needs_name` marks the well-filled columns."""
    kinds = grid.kinds[first : first + MOST_SETTINGS]
    is_wide = ((kinds >= Kind.NUMBER).sum(axis=1) > 1) | (np.count_nonzero(kinds, axis=1) > 2)
    if not is_wide.any():
        return None
    row = first + int(is_wide.argmax())  # The first that is more than a setting.
    signs = signs_of_names(grid, shape, row) if _names_in_order(grid, shape, row) else None
    if not found:  # With nothing above the row, the doubt about a missing header offers it.
        has_title = shape.n_filled[:row].any()
        return Rival(row, signs.are_sure) if signs and (signs.are_sure or has_title) else None

    lowest = max(found)
    is_short = _leaves_values_unnamed(grid, shape, found, needs_name)
    is_setting = any(_is_setting(grid, shape, upper, is_short) for upper in found)
    stands_apart = row > lowest + 1
    other_width = grid.n_fields[lowest] != grid.n_fields[shape.anchor] or any(
        compress(found[lowest], shape.kinds == Kind.EMPTY)
    )
    # Rows of data are often in order, so that alone is no reason to doubt a sound header.
    n_clues = 2 * (is_short or is_setting) + int(stands_apart) + int(other_width)
    if signs and (n_clues + any(signs) > 1 or signs.are_sure):
        return Rival(row, is_short and signs.are_sure)
    if _has_spare_top(found, shape.leftmost):
        return Rival([*found][1])
    return Rival(None) if is_setting or (is_short and stands_apart) else None


def _names_in_order(grid: CellGrid, shape: Shape, row: int) -> bool:
    """Whether the row has a cell over each column of values, and its numbers rise or fall."""
    columns = np.flatnonzero(shape.kinds >= Kind.NUMBER)
    has_gap = (grid.kinds[row, columns[columns > shape.leftmost]] < Kind.TEXT).any()
    if has_gap or row == len(grid.lines) - 1 or holds_data(grid, shape, row):
        return False
    numbers = np.array([grid.plain[at][row] for at in columns])
    numbers = numbers[~np.isnan(numbers)]
    return all(numbers[1:] > numbers[:-1]) or all(numbers[1:] < numbers[:-1])


def _leaves_values_unnamed(
    grid: CellGrid, shape: Shape, found: dict[int, list[str]], needs_name: Mask
) -> bool:
    """Beyond the first column. A line that is one name short may be leaving that one out."""
    names = np.array(join_names([*found.values()], len(grid.columns))[0])
    if grid.n_fields[[*found]].max() == grid.n_fields[shape.anchor] - 1:
        names = np.roll(names, 1)
    is_unnamed = needs_name & (shape.kinds >= Kind.NUMBER) & (names == "")
    return bool(is_unnamed[shape.leftmost + 1 :].any())


def _is_setting(grid: CellGrid, shape: Shape, row: int, is_short: bool) -> bool:
    """Two cells such as "Operator:, Ann" or "Trial, 3", or any two that are too few."""
    filled = np.flatnonzero(grid.kinds[row])
    if len(filled) != 2 or filled[0] > shape.leftmost or grid.kinds[row, filled[0]] != Kind.TEXT:
        return False
    at = filled[1]
    has_value = grid.kinds[row, at] in (Kind.NUMBER, Kind.DATE) and grid.plain[at][row] not in YEARS
    ends_as_key = [cell.endswith((":", "=")) for cell in grid.row(row) if cell]
    return is_short or has_value or ends_as_key == [True, False]


def _has_spare_top(found: dict[int, list[str]], left: int) -> bool:
    """Whether the top row is a few cells from the left, over names that need no help."""
    if len(found) < 2:
        return False
    top, names = (np.trim_zeros(np.array(cells[left:]), "b") for cells in [*found.values()][:2])
    are_enough = all(names[1:]) and len(set(names)) == len(names) and not are_units([*names])
    return all(top) and len(top) < len(names) and are_enough
