"""What speaks for a row holding names, and what for its holding data."""

import re
from itertools import compress
from typing import NamedTuple

import numpy as np

from linreg_app.tables.cells import Kind
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.layout import Shape
from linreg_app.tables.names import are_units
from linreg_app.tables.table import Vector

YEARS = np.arange(1800, 2100)
NO_RESULT = r"(?i:absent|excused|exempt|sick|ill|refused|withdr\w+|pending|dn[fsq]|tb[acd]|not \w+)"


class Signs(NamedTuple):
    """Each speaks for a row with numbers in it being the header."""

    words: bool  # Over numbers, or in every filled cell.
    years: int  # In a run, over numbers that are mostly not years.
    numbering: bool  # 0, 1, 2 … as pandas names columns, or 1, 2, 3, 4 … as a plate reader does.
    steps: bool  # Any other four or more numbers in equal steps, such as wavelengths.
    units: bool  # In the row below.
    corner: bool  # An empty first cell over a column of row names.
    far: bool  # A number lies far from those below it.

    @property
    def are_sure(self) -> bool:
        """Any one sign could be chance, and a row of totals may have words, a corner and size."""
        is_telling = self.years > 1 or self.numbering or self.steps or self.units
        return is_telling and sum(map(bool, self)) > 1


def over_values(grid: CellGrid, shape: Shape, row: int) -> list[str]:
    return [*compress(grid.row(row), shape.kinds >= Kind.NUMBER)]


def gives_units(grid: CellGrid, shape: Shape, row: int) -> bool:
    return bool(shape.n_words[row]) and are_units(over_values(grid, shape, row))


def is_over_units(grid: CellGrid, shape: Shape, row: int) -> bool:
    below = row + 1
    return below < len(grid.lines) and not shape.n_values[below] and gives_units(grid, shape, below)


def holds_data(grid: CellGrid, shape: Shape, row: int) -> bool:
    """Whether its words say that there is no result, or a label recurs in its column."""
    columns = [grid.columns[at] for at in np.flatnonzero(grid.kinds[row] == Kind.TEXT)[:10]]
    recur = {cells[row].as_py() in cells[row + 1 : row + 100].to_pylist() for cells in columns}
    words = compress(grid.row(row), (shape.kinds >= Kind.NUMBER) & (grid.kinds[row] == Kind.TEXT))
    no_result = {bool(re.fullmatch(NO_RESULT, word)) for word in words}
    return no_result == {True} or len(recur) == 2  # All recur when a header is repeated.


def signs_of_names(grid: CellGrid, shape: Shape, row: int) -> Signs:
    columns = np.flatnonzero((shape.kinds >= Kind.NUMBER) & (grid.kinds[row] == Kind.NUMBER))
    numbers = np.array([plain[row : row + 200] for plain in grid.plain])[columns]
    own, below = numbers[:, 0], numbers[:, 1:]
    a_quarter = np.isfinite(below).sum() / 4

    is_run = np.isin(own, YEARS).all() and np.isin(np.abs(np.diff(own)), range(1, 26)).all()
    years = len(own) if is_run and np.isin(below, YEARS).sum() <= a_quarter else 0
    corner = bool(not grid.kinds[row, 0] and grid.kinds[row + 1 : row + 4, 0].any())
    starts_a_count = own[:2].tolist() == [0, 1] or own[:4].tolist() == [1, 2, 3, 4]
    is_from_pandas = grid.row(row)[:2] == ["", "0"]
    count = is_from_pandas or (starts_a_count and (corner or np.sum(below % 1 == 0) <= a_quarter))
    low, high = (end.reduce(below, axis=1, initial=np.nan) for end in (np.fmin, np.fmax))
    with np.errstate(over="ignore"):
        far = np.any(np.maximum(low - own, own - high) > 3 * (high - low))
    only_words = grid.kinds[row].max() == Kind.TEXT and not holds_data(grid, shape, row)
    words = bool(shape.n_words[row] or only_words)
    steps = not (years or count) and [*map(_has_equal_steps, numbers.T[:2])] == [True, False]
    units = is_over_units(grid, shape, row)
    return Signs(words, years, bool(count), steps, units, corner, bool(far))


def _has_equal_steps(numbers: Vector) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        steps = np.diff(numbers)
        return bool(len(steps) > 2 and steps[0] and np.allclose(steps, steps[0], atol=0))
