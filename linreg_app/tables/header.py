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
from linreg_app.tables.table import Mask, Overrides

MOST_ROWS = 5
YEAR = r"(1[89]|20)\d\d"
NO_RESULT = r"(?i:absent|excused|exempt|sick|ill|refused|withdr\w+|pending|dn[fsq]|tb[acd]|not \w+)"


@dataclass(frozen=True)
class Header:
    rows: list[int]
    first: int  # The first row of data.
    names: list[str]  # "" where the file gives none.
    units: list[str]
    row_names: bool | None  # None if the header is as long as the rows.
    doubt: bool  # Whether the names could pass for data.
    may_be_data: int | None  # A row from which on the header could be data under an earlier one.


def find_header(grid: CellGrid, shape: Shape, start: int | None, overrides: Overrides) -> Header:
    """`start` is the first row of data, if the user has chosen it."""
    first = min(_first_row(grid, shape), len(grid.lines) if start is None else start)
    body = grid.kinds[first : max(first, shape.anchor) + 200]
    needs_name = 2 * np.count_nonzero(body, axis=0) > np.count_nonzero(body.any(axis=1))
    above = np.flatnonzero((grid.kinds[:first] >= Kind.TEXT).any(axis=1))[::-1].tolist()
    retyped = retyped_names(grid, above[0], grid.n_fields[shape.anchor]) if above else None
    rows = _header_rows(grid, above, needs_name)
    if retyped and not rows:
        rows = above[:1]

    wanted = overrides.header_rows
    can_move = first != start and wanted != 0 and first + 1 < len(grid.lines)
    doubt = False
    is_named = bool(rows and grid.kinds[first, 0] and _could_name(grid, shape, rows[-1]))
    if (
        can_move
        and not is_named
        and ((wanted and not rows) or _reads_as_names(grid, shape, first, bool(rows)))
    ):
        is_from_pandas = grid.row(first)[:2] == ["", "0"]
        doubt = not (rows or is_from_pandas) and _passes_for_data(grid, shape, first, ranges=3)
        above, first, retyped = [first, *above], first + 1, None
        rows = _header_rows(grid, above, needs_name) or above[:1]
    if wanted is not None:
        rows = above[:wanted][::-1]

    texts = [clean_names(grid.row(row)) for row in rows]
    row_names, width = None, grid.n_fields[shape.anchor]
    if retyped and len(rows) == 1:
        texts = [clean_names(retyped + [""] * (len(grid.columns) - width))]
    elif rows and grid.n_fields[rows].max() == width - 1 and needs_name[width - 1 : width].any():
        labels = grid.columns[0][first : first + 20].to_pylist()
        row_names = overrides.row_names
        if row_names is None:
            row_names = len(set(labels)) == len(labels)
        if row_names:
            texts = [["", *cells[:-1]] for cells in texts]
    names, units = join_names(texts, len(grid.columns))
    earlier = _under_earlier_names(grid, shape, first) if wanted is None else None
    return Header(rows, start or first, names, units, row_names, doubt, earlier)


def _first_row(grid: CellGrid, shape: Shape) -> int:
    """The row under the header, however little it holds."""
    top = _lowest_heading(grid, shape)
    if (
        top < 0
        or 2 * shape.n_filled[max(0, top - 2) : top + 1].max() <= shape.n_filled[shape.anchor]
    ):
        # With no header to mark the start, a row of one cell is a title.
        first = top + 1 + int(shape.typical[top + 1 :].argmax())
        while first > top + 1 and shape.n_filled[first - 1] > 1:
            first -= 1
        return first
    first, *following = (top + 1 + np.flatnonzero(shape.n_filled[top + 1 : shape.anchor + 1]))[:2]
    # pandas names its index on a line of its own, under the header's empty corner.
    fills_corner = not grid.kinds[top, grid.kinds[first] > Kind.EMPTY].any()
    names_index = fills_corner and shape.n_values[following].any()
    if (
        following
        and not shape.n_values[first]
        and (names_index or _gives_units(grid, shape, first))
    ):
        return int(following[0])
    return int(first)


def _lowest_heading(grid: CellGrid, shape: Shape) -> int:
    """Go up from the anchor to the header, past its repeats and past rows such as "Ann, absent"."""
    heading, full = shape.heading, 2 * shape.n_filled[: shape.anchor] > shape.n_filled[shape.anchor]
    headings = np.flatnonzero(heading[: shape.anchor]).tolist()
    texts = list(
        zip(
            *(cells.take(pa.array(headings, pa.int64())).to_pylist() for cells in grid.columns),
            strict=True,
        )
    )
    earliest = dict(zip(texts[::-1], headings[::-1], strict=True))
    for row in sorted(earliest.values(), reverse=True):
        above = row - 1 - int(heading[:row][::-1].argmin()) if row else 0
        if shape.typical[above] and above > headings[0] and not _is_remark(grid, above):
            continue  # It stands among the data.
        if _gives_units(grid, shape, row) or not full[:row].any():
            return row
        # Under a name for every column, only units or other names can continue the header.
        is_named = any(
            grid.kinds[upper, shape.kinds > Kind.EMPTY].all() and _could_name(grid, shape, upper)
            for upper in _rows_above(shape, row)
        )
        if not (_holds_data(grid, shape, row) or (is_named and not _could_name(grid, shape, row))):
            return row
    return -1


def _rows_above(shape: Shape, row: int) -> list[int]:
    """The few that reach down to this row with no blank line between, from the top."""
    return [*takewhile(lambda upper: shape.n_filled[upper], range(row)[::-1][: 2 * MOST_ROWS])][
        ::-1
    ]


def _over_values(grid: CellGrid, shape: Shape, row: int) -> list[str]:
    return [*compress(grid.row(row), shape.kinds >= Kind.NUMBER)]


def _gives_units(grid: CellGrid, shape: Shape, row: int) -> bool:
    return bool(shape.n_words[row]) and are_units(_over_values(grid, shape, row))


def _is_remark(grid: CellGrid, row: int) -> bool:
    return bool(re.fullmatch("#.*|.*:", grid.columns[0][row].as_py()))


def _could_name(grid: CellGrid, shape: Shape, row: int) -> bool:
    """Whether the row has a different word over each column of values."""
    if shape.n_words[row] < np.count_nonzero(shape.kinds >= Kind.NUMBER) or _is_remark(grid, row):
        return False
    return len(set(_over_values(grid, shape, row))) == int(shape.n_words[row])


def _holds_data(grid: CellGrid, shape: Shape, row: int) -> bool:
    """Whether its words say that there is no result, or one recurs in its column."""
    columns = [grid.columns[at] for at in np.flatnonzero(grid.kinds[row] == Kind.TEXT)[:10]]
    recur = [cells[row].as_py() in cells[row + 1 : row + 100].to_pylist() for cells in columns]
    words = [
        *compress(grid.row(row), (shape.kinds >= Kind.NUMBER) & (grid.kinds[row] == Kind.TEXT))
    ]
    no_result = bool(words) and all(re.fullmatch(NO_RESULT, word) for word in words)
    return no_result or (any(recur) and not all(recur))  # All recur when a header is repeated.


def _under_earlier_names(grid: CellGrid, shape: Shape, first: int) -> int | None:
    """Where the data would start if a row further up were the whole header, if they could."""
    lower = [*dropwhile(lambda row: not _could_name(grid, shape, row), _rows_above(shape, first))][
        1:
    ]
    for row in lower:
        has_label = grid.kinds[row, shape.kinds == Kind.TEXT].any()
        if not _gives_units(grid, shape, row) and (has_label or not _could_name(grid, shape, row)):
            return row
    return None


def _header_rows(grid: CellGrid, above: list[int], needs_name: Mask) -> list[int]:
    """The rows just above the data, if together they name most columns."""
    rows = above[:1]
    for row in above[1:MOST_ROWS]:
        if not _belongs(grid, row, rows, needs_name):
            break
        rows.insert(0, row)
    named = np.count_nonzero(grid.kinds[rows], axis=0) > 0
    if rows and grid.separator == " " and not grid.kinds[rows[-1] + 1 :, named].any(axis=0).all():
        return []  # More words than columns: there is no telling which of them belong together.
    named = named[needs_name]
    # Of two columns, the first is often an index with no name.
    return rows if 2 * named.sum() > len(named) or named.tolist() == [False, True] else []


def _belongs(grid: CellGrid, row: int, below: list[int], needs_name: Mask) -> bool:
    """Whether this row adds what the rows below lack: absent names, or the names of units."""
    cells, lower = clean_names(grid.row(row)), [clean_names(grid.row(taken)) for taken in below]
    is_title = not any(cells[1:])
    is_set_apart = not grid.kinds[row + 1 : below[0]].any(axis=1).all()
    if is_title or (is_set_apart and any(lower[0][1:])):
        return False
    own = [cell for cell in compress(cells, needs_name) if cell]
    names = [name for name in compress(join_names(lower, len(cells))[0], needs_name) if name]
    n_needed = int(needs_name.sum())
    if len(own) > len(names) or (are_units(lower[0]) and 2 * len(own) > n_needed):
        return True
    is_wider = grid.n_fields[row] > grid.n_fields[below].max()
    if _is_remark(grid, row) or is_wider or (grid.kinds[row] == Kind.DATE).any():
        return False
    has_repeats = len(set(names)) < len(names)
    return has_repeats or (len(set(own)) == n_needed > 2 and grid.kinds[row].max() == Kind.TEXT)


def _reads_as_names(grid: CellGrid, shape: Shape, row: int, has_rival: bool) -> bool:
    """Whether a row with numbers in it is the header: years, wavelengths, or pandas' 0, 1, 2."""
    of_values = np.flatnonzero(shape.kinds >= Kind.NUMBER)
    kinds, below = grid.kinds[row, of_values], grid.kinds[row + 1 : row + 200, of_values]
    if not has_rival and ((kinds >= Kind.TEXT) & (below != kinds).all(axis=0) & below.any(0)).any():
        return True
    # An empty corner over a full first column: the row names have no name of their own.
    has_corner = not grid.kinds[row, 0] and grid.kinds[row + 1 : row + 4, 0].all()
    passes = _passes_for_data(grid, shape, row, ranges=1)
    if (
        has_corner
        and len(grid.columns) > 2
        and not (has_rival or passes or _holds_data(grid, shape, row))
    ):
        return True
    cells = grid.row(row)
    numbered = [column for column in of_values if re.fullmatch(r"\d{1,9}", cells[column])]
    if not numbered or len(numbered) < np.count_nonzero(kinds) - 1:
        return False
    numbers = [int(cells[column]) for column in numbered]
    values = [
        cell
        for column in numbered[:20]
        for cell in grid.columns[column][row + 1 : row + 50].to_pylist()
        if cell
    ]

    def is_rare(pattern: str) -> bool:
        return 4 * sum(bool(re.fullmatch(pattern, cell)) for cell in values) <= len(values)

    if all(re.fullmatch(YEAR, str(n)) for n in numbers) and len(set(numbers)) == len(numbers):
        if passes and np.any(np.abs(np.diff(numbers)) > 25):
            return False
        return is_rare(YEAR) and (len(numbers) > 1 or (not has_rival and not cells[0].isdigit()))
    steps = set(np.diff(numbers))
    if has_rival or len(steps) != 1 or 0 in steps:
        return False
    if numbers == list(range(len(numbers))):
        return not cells[0] or is_rare(r"-?\d+")
    return len(numbers) > 3 and is_rare(r"-?\d+")


def _passes_for_data(grid: CellGrid, shape: Shape, row: int, ranges: int) -> bool:
    """Whether the row has values, each within so many ranges of the numbers below it."""
    columns = np.flatnonzero((shape.kinds >= Kind.NUMBER) & (grid.kinds[row] > Kind.EMPTY))
    for column in columns[:20]:
        below = grid.plain[column][row + 1 : row + 200]
        low, high = (float(end.reduce(below, initial=np.nan)) for end in (np.fmin, np.fmax))
        reach = ranges * (high - low)
        if not low - reach <= grid.plain[column][row] <= high + reach:
            return False
    return len(columns) > 0
