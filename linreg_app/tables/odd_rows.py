"""Rows inside the table that are not observations."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from linreg_app.tables.cells import Kind, Kinds, as_mask, matches
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.header import Header
from linreg_app.tables.layout import Shape
from linreg_app.tables.table import Indices, Mask, Vector

Statistic = Callable[[Vector], float]

TOTAL = r"(?i:(.* )?(sub-?)?totals?\b.*|sum|summe|gesamt|totaal|totale|all|overall)"
SUBTOTAL = r"(?i:.+ total|sub-?total.*|total .+)"
MEAN = r"(?i:(mean|average|avg|mittelwert|moyenne|media)\b.{0,12})"
SPREAD = (
    r"(?i:(median|min|max|minimum|maximum|std?\.? ?(dev)?|sd|standard|variance|count)\b.{0,12})"
)
SUMMARY = f"{TOTAL}|{MEAN}|{SPREAD}"
SUMMARY_REASON = "a total or other summary"
LONG_REASON, SHORT_REASON = (f"{word} cells than there are columns" for word in ("more", "fewer"))
MOST_AT_FOOT, MOST_SUBTOTALS, MOST_CHECKED = 10, 1_000, 20  # Rows, rows, and columns.


def repeats_of_header(grid: CellGrid, header: Header) -> Mask:
    repeats = np.zeros(len(grid.lines), dtype=bool)
    for row in header.rows:
        column = int(grid.kinds[row].argmax())
        alike = grid.kinds[row + 1 :, column] == grid.kinds[row, column]
        rows = row + 1 + np.flatnonzero(alike)
        for cells, name in zip(grid.columns, grid.row(row), strict=True):
            if name and len(rows):
                rows = rows[as_mask(pc.equal(cells.take(rows), name))]
        repeats[rows] = True
    return repeats


def odd_by_shape(grid: CellGrid, shape: Shape, header: Header, inside: Mask) -> dict[str, Mask]:
    """By reason, the rows that can be told from data before any cell is converted."""
    leftmost = int((shape.kinds > Kind.EMPTY).argmax())
    labels, holds_values = grid.columns[leftmost], shape.kinds[leftmost] >= Kind.NUMBER
    worded = grid.kinds[:, leftmost] == Kind.TEXT
    comment = worded & as_mask(pc.starts_with(labels, "#" if holds_values else "# "))
    summary = np.zeros_like(inside)
    if holds_values:
        summary[worded] = matches(labels.filter(worded), SUMMARY)
    is_note = (shape.n_values == 0) & worded & holds_values
    is_note[header.first] |= bool(header.rows) and _numbers_the_columns(grid, shape, header.first)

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
        "a heading or note": comment | is_note,
        SUMMARY_REASON: summary,
        LONG_REASON: long,
        SHORT_REASON: short,
    }


def _numbers_the_columns(grid: CellGrid, shape: Shape, row: int) -> bool:
    """Official tables put (1), (2), (3) under their names. Bare, the 1 has to stand over labels."""
    cells = [cell for cell in grid.row(row) if cell]
    counts = [cell.strip("()") for cell in cells] == [str(n + 1) for n in range(len(cells))]
    over_labels = (shape.kinds == Kind.TEXT) & (grid.kinds[row] == Kind.NUMBER)
    return counts and len(cells) > 1 and (cells[0] == "(1)" or bool(over_labels.any()))


def _is_sparse(kinds: Kinds) -> bool:
    return bool(2 * np.count_nonzero(kinds) < len(kinds))


def summaries(frame: pd.DataFrame, after_gap: Mask) -> Mask:
    """Rows whose label, or whose gaps, suggest a summary, and whose numbers bear that out."""
    found = np.zeros(len(frame), dtype=bool)
    numbers = [frame[name].to_numpy() for name in frame.columns[frame.dtypes == "float64"]]
    texts = frame[frame.columns[frame.dtypes == "str"][:3]]
    if len(frame) < 3 or not numbers:
        return found

    def label(row: int) -> str:
        return next((cell for cell in texts.iloc[row] if isinstance(cell, str)), "")

    # Subtotals have labels of their own, whereas a plain "Total" that recurs is a category.
    for _, labels in texts.items():
        start = 0
        for row in np.flatnonzero(labels.str.fullmatch(SUBTOTAL))[:MOST_SUBTOTALS]:
            found[row] |= _bears_out(numbers, row, np.arange(start, row), np.sum, 1e-6)
            start = row + 1

    foot = max(2, len(frame) - MOST_AT_FOOT)
    gaps = frame.iloc[foot:].isna()
    with_gaps = gaps.columns[gaps.any()]
    has_new_gap = gaps[with_gaps[frame[with_gaps].iloc[:foot].notna().all()]].any(axis=1)
    proven = found.copy()
    for row, new_gap in enumerate(has_new_gap, foot):
        name, set_apart = label(row), found[row - 1] or after_gap[row]
        above = np.flatnonzero(~found[:row])
        is_last = len(numbers) > 1 and row == len(frame) - 1
        if re.fullmatch(SUMMARY, name) and not (texts.iloc[:row] == name).any(axis=None):
            statistic = np.sum if re.fullmatch(TOTAL, name) else np.mean
            can_check = not re.fullmatch(SPREAD, name)
            proven[row] |= can_check and _bears_out(numbers, row, above, statistic)
            found[row] = proven[row] or set_apart or (new_gap and can_check)
        elif len(above) > 2 and (new_gap or (is_last and (name or set_apart or len(above) > 3))):
            # With no telling label, every number has to agree.
            set_apart |= new_gap and is_last and not name and not texts.empty
            found[row] |= _all_agree(_errors(numbers, row, above, np.sum), 1e-6)
            found[row] |= set_apart and _all_agree(_errors(numbers, row, above, np.mean), 1e-3)
    # What is only likely to be a summary must have no data below it.
    found = proven | np.logical_and.accumulate(found[::-1])[::-1]
    if re.fullmatch(TOTAL, label(0)):
        found[0] = _bears_out(numbers, 0, np.flatnonzero(~found)[1:], np.sum)
    return found


def may_be_summary(frame: pd.DataFrame) -> bool:
    """Whether the last row alone is labelled as a total or mean, though nothing bore that out."""
    labels = [*frame.tail(MOST_SUBTOTALS).select_dtypes("str").iloc[:, :1].to_numpy().ravel()]
    last = labels[-1] if labels else None
    return bool(re.fullmatch(f"{TOTAL}|{MEAN}", str(last))) and last not in labels[:-1]


def _bears_out(
    numbers: list[Vector], row: int, others: Indices, statistic: Statistic, tolerance: float = 0.02
) -> bool:
    """A third of the numbers agree, or, since rates do not add up, one sum does so closely."""
    errors = np.fromiter(_errors(numbers, row, others, statistic), float)
    one_sum = statistic is np.sum and np.any(errors <= tolerance / 20)
    return bool(one_sum or 3 * np.sum(errors <= tolerance) >= len(errors) > 0)


def _all_agree(errors: Iterator[float], tolerance: float) -> bool:
    return next(errors, np.inf) <= tolerance and all(error <= tolerance for error in errors)


def _errors(
    numbers: list[Vector], row: int, others: Indices, statistic: Statistic
) -> Iterator[float]:
    """How far each of the row's numbers, zeros aside, is from this statistic of the other rows."""
    for values in numbers[:MOST_CHECKED]:
        if values[row] and not np.isnan(values[row]):
            rest = values[others]
            rest = rest[~np.isnan(rest)]
            with np.errstate(all="ignore"):
                error = abs(statistic(rest) / values[row] - 1) if len(rest) else np.inf
            yield error
