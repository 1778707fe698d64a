"""The sentences on where the table starts and ends, and on its header."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from linreg_app.notation import counted, listed
from linreg_app.tables.cells import Kind, as_mask, matches
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.header import Header
from linreg_app.tables.layout import RESULT, Shape, footnotes
from linreg_app.tables.limits import SPARE_LINES
from linreg_app.tables.summaries import SUMMARY
from linreg_app.tables.table import Decision, Mask, Overrides
from linreg_app.tables.wording import on_lines, quoted

ANOTHER_TABLE = "The skipped lines may hold more data, or another table."
BESIDE_RESULTS = rf"{SUMMARY}|(?i:[nrp]|df|se|p.value)|"  # Alone, these could name a row.
UNPROVEN = "looks like a total or other summary, but was kept, since nothing proves it."


def about_start(grid: CellGrid, shape: Shape, header: Header, kept: Mask, unsure: Mask) -> Decision:
    """`unsure` marks the rows that were kept though they may be summaries."""
    top, line = min([*header.rows, header.first]), int(grid.lines[header.first])
    text, others = f"The data start on line {line:,}.", {}
    if (n_above := int(grid.lines[top]) - 1) > 0:
        text = f"Skipped {counted(n_above, 'line')} above the table. {text}"
    alike = (shape.typical | (shape.n_filled >= max(3, shape.n_filled[shape.anchor])))[:top]
    if alike.sum() > 2 or (top and shape.typical[top - 1]):
        others[int(alike.argmax())] = ANOTHER_TABLE
    if (row := header.may_be_data) is not None:
        others[row] = f"Line {grid.lines[row]:,} was read as names, but could be a row of data."
    if unsure[kept.argmax()]:
        others[int((kept & ~unsure).argmax())] = f"The first row {UNPROVEN}"
    return _about_line(grid, text, "first_line", line, "Start", others)


def about_end(
    grid: CellGrid, shape: Shape, last: int, kept: Mask, unsure: Mask, is_odd: Mask
) -> Decision:
    """Whether to keep the rows that `is_odd` marks is a question of its own."""
    line, below = int(grid.lines[last]), slice(last + 1, None)
    text, others = f"The data end on line {line:,}.", {}
    if n_below := int(np.count_nonzero(shape.n_filled[below])):
        text = f"Skipped {counted(n_below, 'line')} below the table. {text}"
        is_full = (shape.n_filled > 1) & (2 * shape.n_filled > shape.n_filled[shape.anchor])
        if (alike := (shape.typical | (is_full & ~footnotes(grid, shape)))[below]).any():
            others[last + 1 + int(np.flatnonzero(alike)[-1])] = ANOTHER_TABLE
    if (kept & ~is_odd).any() and (row := _before_results(grid, shape, kept & ~is_odd)) is not None:
        others[row] = (
            f"What follows line {grid.lines[row]:,} could be notes or results, but was kept."
        )
    if unsure[np.flatnonzero(kept)[-1]]:
        others[int(np.flatnonzero(kept & ~unsure)[-1])] = f"The last row {UNPROVEN}"
    return _about_line(grid, text, "last_line", line, "End", others)


def _before_results(grid: CellGrid, shape: Shape, rows: Mask) -> int | None:
    """The last row of data, if lines such as "slope, 1.5" that follow it may not be data."""
    is_full = rows & ((shape.n_filled > 2) | (grid.kinds[:, shape.leftmost] != Kind.TEXT))
    is_result = _labelled_as_results(grid, shape, rows)
    tail = np.zeros_like(rows)
    if 2 * np.count_nonzero(is_full) > np.count_nonzero(rows):
        # In a wider table, a label with one number stands out by its shape.
        tail[np.flatnonzero(is_full & ~is_result).max(initial=rows.argmax()) + 1 :] = True
    is_apart = np.logical_or.accumulate(tail & (shape.n_filled < 2)) | is_result
    is_apart[tail] |= matches(grid.columns[shape.leftmost].filter(tail), RESULT)
    if not (grid.kinds[is_apart & rows] >= Kind.NUMBER).any():
        return None
    return int(np.flatnonzero(rows[: is_apart.argmax()])[-1])


def _labelled_as_results(grid: CellGrid, shape: Shape, rows: Mask) -> Mask:
    """The rows from a label such as "slope" to the end, if none of them looks like data."""
    found, last = np.zeros_like(rows), np.flatnonzero(rows)[-SPARE_LINES:]
    for column in np.flatnonzero(shape.kinds == Kind.TEXT)[:1]:
        labels = grid.columns[column].take(last)
        is_result = matches(labels, RESULT)
        may_follow = matches(labels, BESIDE_RESULTS) | (shape.n_values[last] == 0)
        may_follow |= shape.n_values[last] < np.median(shape.n_values[last])
        at_foot = np.logical_and.accumulate((is_result | may_follow)[::-1])[::-1]
        # "slope" is a category if the data have it too, and "R2" is a name if they have "R1".
        stems = pc.replace_substring_regex(labels, r"\d+|.*([:=])$", r"\1")
        is_result &= at_foot & ~as_mask(pc.is_in(stems, stems.filter(~at_foot)))
        found[last] = np.logical_or.accumulate(is_result) & ~at_foot[0]
    return found


def _about_line(
    grid: CellGrid, text: str, option: str, line: int, verb: str, others: dict[int, str]
) -> Decision:
    """`others` holds each row that could be chosen instead, and why."""
    lines = [line, *grid.lines[[*others]].tolist()]
    readings = {choice: f"{verb} on line {choice:,}" for choice in lines}
    return Decision(" ".join([text, *others.values()]), option, line, (), bool(others), readings)


def about_names(
    grid: CellGrid, header: Header, names: dict[int, str], frame: pd.DataFrame, chosen: Overrides
) -> list[Decision]:
    n_rows = len(header.rows)
    # A header that may be a title has a question of its own, which offers every reading.
    is_unsure = (header.doubt or not n_rows) and not header.tops and chosen.header_line is None
    if not n_rows:
        text = "Found no header, so the columns are numbered."
        readings = {1: "The first row holds names"}
    else:
        what = "names and units" if any(header.units) else "names"
        text = f"Took the {what} of the columns from {on_lines(grid.lines[header.rows])}."
        readings = {n: f"{counted(n, 'row')} of names" for n in range(1, n_rows + 2)}
        if is_unsure:
            text += " They could also be a row of data."
            readings = {n_rows: readings[n_rows]}
        if made_up := [quoted(name) for at, name in names.items() if name != header.names[at]]:
            text += f" Where a name was empty or repeated, used {listed(made_up)}."
    if is_sideways := _lies_sideways(frame, header):
        text += " If each row here is a variable, transpose the table: each needs a column."
    doubt = is_unsure or is_sideways
    decisions = [Decision(text, "header_rows", n_rows, (), doubt, {0: "No header", **readings})]
    if header.tops and chosen.header_rows is None:
        decisions.append(_about_title(grid, [min(header.rows, default=None), *header.tops]))
    if header.row_names is not None:
        unnamed = "first column holds row names" if header.row_names else "last column has none"
        text = f"The header is one name short, so the {unnamed}."
        sides = {True: "The first has no name", False: "The last has no name"}
        # R's row names differ from each other, and a logger's dates are a column like the rest.
        first = frame.iloc[:, 0]
        doubt = first.dtype.kind == "M" or not first.is_unique
        decisions.append(Decision(text, "row_names", header.row_names, (), doubt, sides))
    return decisions


def _about_title(grid: CellGrid, tops: list[int | None]) -> Decision:
    """`tops` holds the header's first row as it is read, as it was found, and as it could be."""
    line, found, rival = (0 if row is None else int(grid.lines[row]) for row in tops)
    if not found:
        text = f"The file seems to have no header, but line {rival:,} could hold the names."
    else:
        rest = f"the names on line {rival:,}" if rival else "no names for the columns"
        as_read = "was read as names, but " if line == found else ""
        text = f"Line {found:,} {as_read}could be a title or a setting, with {rest}."
    readings = {n: f"Names on line {n:,}" if n else "No header" for n in (line, found, rival, 0)}
    return Decision(text, "header_line", line, (), True, readings)


def _lies_sideways(frame: pd.DataFrame, header: Header) -> bool:
    """A few long rows, each a label and then numbers, with no words to name the columns."""
    has_words = any(name[:1].isalpha() for name in header.names[1:])
    texts = np.flatnonzero(frame.dtypes == "str").tolist()
    return not has_words and texts == [0] and frame.shape[1] > 2 * len(frame) + 1
