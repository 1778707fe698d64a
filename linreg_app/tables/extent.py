"""The sentences on where the table starts and ends, and on its header."""

import numpy as np
import pandas as pd

from linreg_app.notation import counted, listed
from linreg_app.tables.cells import Kind, matches
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.header import Header
from linreg_app.tables.layout import Shape, footnotes
from linreg_app.tables.table import Decision, Mask, Overrides
from linreg_app.tables.wording import on_lines, quoted

ANOTHER_TABLE = "The skipped lines may hold more data, or another table."
RESULT = r"(?i:.*[:=]|slope|gradient|intercept|correlation|r\^?[2²]|r.squared)"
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


def about_end(grid: CellGrid, shape: Shape, last: int, kept: Mask, unsure: Mask) -> Decision:
    line, below = int(grid.lines[last]), slice(last + 1, None)
    text, others = f"The data end on line {line:,}.", {}
    if n_below := int(np.count_nonzero(shape.n_filled[below])):
        text = f"Skipped {counted(n_below, 'line')} below the table. {text}"
        is_full = (shape.n_filled > 1) & (2 * shape.n_filled > shape.n_filled[shape.anchor])
        if (alike := (shape.typical | (is_full & ~footnotes(grid, shape)))[below]).any():
            others[last + 1 + int(np.flatnonzero(alike)[-1])] = ANOTHER_TABLE
    if (row := _before_results(grid, shape, kept)) is not None:
        others[row] = (
            f"What follows line {grid.lines[row]:,} could be notes or results, but was kept."
        )
    if unsure[np.flatnonzero(kept)[-1]]:
        others[int(np.flatnonzero(kept & ~unsure)[-1])] = f"The last row {UNPROVEN}"
    return _about_line(grid, text, "last_line", line, "End", others)


def _before_results(grid: CellGrid, shape: Shape, kept: Mask) -> int | None:
    """The last row of a wider table, if a line such as "slope, 1.5" may not belong to it."""
    is_full = kept & ((shape.n_filled > 2) | (grid.kinds[:, shape.leftmost] != Kind.TEXT))
    if 2 * np.count_nonzero(is_full) <= np.count_nonzero(kept):
        return None
    last = np.flatnonzero(is_full)[-1]
    tail = np.arange(last + 1, np.flatnonzero(kept)[-1] + 1)
    is_apart = np.logical_or.accumulate(shape.n_filled[tail] < 2)
    is_apart |= matches(grid.columns[shape.leftmost].take(tail), RESULT)
    if not (is_apart & kept[tail] & (grid.kinds[tail] >= Kind.NUMBER).any(axis=1)).any():
        return None
    return int(np.flatnonzero(kept[: tail[is_apart.argmax()]])[-1])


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
    if not n_rows:
        text = "Found no header, so the columns are numbered."
        readings = {1: "The first row holds names"}
    else:
        what = "names and units" if any(header.units) else "names"
        text = f"Took the {what} of the columns from {on_lines(grid.lines[header.rows])}."
        if made_up := [quoted(name) for at, name in names.items() if name != header.names[at]]:
            text += f" Where a name was empty or repeated, used {listed(made_up)}."
        readings = {n: f"{counted(n, 'row')} of names" for n in range(1, n_rows + 2)}
        if header.doubt and chosen.header_line is None:
            text += " They could also be a row of data."
            readings = {n_rows: readings[n_rows]}
    if is_sideways := _lies_sideways(frame, header):
        text += " If each row here is a variable, transpose the table: each needs a column."
    is_unsure = header.doubt if n_rows else not header.tops  # Which has a question of its own.
    doubt = (is_unsure and chosen.header_line is None) or is_sideways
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
        text = f"Line {found:,} could be a title or a setting, with {rest}."
    readings = {n: f"Names on line {n:,}" if n else "No header" for n in (line, found, rival, 0)}
    return Decision(text, "header_line", line, (), True, readings)


def _lies_sideways(frame: pd.DataFrame, header: Header) -> bool:
    """A few long rows, each a label and then numbers, with no words to name the columns."""
    has_words = any(name[:1].isalpha() for name in header.names[1:])
    texts = np.flatnonzero(frame.dtypes == "str").tolist()
    return not has_words and texts == [0] and frame.shape[1] > 2 * len(frame) + 1
