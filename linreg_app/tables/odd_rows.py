"""Rows inside the table that are not observations."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from linreg_app.tables.cells import Kind, Kinds, as_mask, matches
from linreg_app.tables.grid import Grid
from linreg_app.tables.header import Header
from linreg_app.tables.layout import Shape
from linreg_app.tables.table import Mask, Vector

TOTAL = r"(?i:(.* )?(sub-?)?totals?\b.*|sum|summe|gesamt|totaal|totale|all|overall)"
STATISTIC = (
    r"(?i:(mean|average|avg|median|min(imum)?|max(imum)?|std|st\.? ?dev|sd|standard deviation|"
    r"variance|count|n|mittelwert|moyenne|media)\b.{0,12})"
)
SUMMARY_REASON = "a total or other summary"
MOST_SUMMARIES = 10  # At the foot of a table.


def repeats_of_header(grid: Grid, header: Header) -> Mask:
    repeats = np.zeros(len(grid.lines), dtype=bool)
    for row in header.rows:
        rows = np.arange(row + 1, len(grid.lines))
        for cells, name in zip(grid.columns, grid.row(row), strict=True):
            if name and len(rows):
                rows = rows[as_mask(pc.equal(cells.take(rows), name))]
        repeats[rows] = True
    return repeats


def odd_by_shape(grid: Grid, shape: Shape, header: Header, inside: Mask) -> dict[str, Mask]:
    """By reason, the rows that can be told from data before any cell is converted."""
    leftmost = int((shape.kinds > Kind.EMPTY).argmax())
    labels, holds_values = grid.columns[leftmost], shape.kinds[leftmost] >= Kind.NUMBER
    worded = grid.kinds[:, leftmost] == Kind.TEXT
    comment = worded & as_mask(pc.starts_with(labels, "#" if holds_values else "# "))
    summary = np.zeros_like(inside)
    if holds_values:
        summary[worded] = matches(labels.filter(worded), f"{TOTAL}|{STATISTIC}")
    is_note = (shape.n_values == 0) & worded & holds_values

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
        "more cells than there are columns": long,
        "fewer cells than there are columns": short,
    }


def _is_sparse(kinds: Kinds) -> bool:
    return bool(2 * np.count_nonzero(kinds) < len(kinds))


def summaries(frame: pd.DataFrame, after_gap: Mask) -> Mask:
    """Rows whose label, or whose gaps, suggest a summary, and whose numbers bear that out."""
    found = np.zeros(len(frame), dtype=bool)
    numbers = [frame[name].to_numpy() for name in frame.select_dtypes("number")]
    texts: pd.DataFrame = frame.select_dtypes("str").iloc[:, :3]
    if len(frame) < 3 or not numbers:
        return found

    def label(row: int) -> str:
        return next((cell for cell in texts.iloc[row] if isinstance(cell, str)), "")

    # Subtotals have labels of their own; a plain "Total" that recurs is a category.
    for name in texts:
        is_subtotal = texts[name].str.fullmatch(r"(?i).+ total|sub-?total.*|total .+", na=False)
        start = 0
        for row in np.flatnonzero(is_subtotal)[:1000]:
            found[row] = row - start > 1 and _n_agree(numbers, row, slice(start, row), "sum") > 0
            start = row + 1

    for row in range(max(2, len(frame) - MOST_SUMMARIES), len(frame)):
        above = np.flatnonzero(~found[:row])
        gaps = frame.iloc[row].isna().to_numpy()
        new_gap = bool(gaps.any() and frame.iloc[:row, gaps].notna().all().any())
        is_last, name = row == len(frame) - 1, label(row)
        is_named = bool(re.fullmatch(f"{TOTAL}|{STATISTIC}", name))
        if is_named and not (texts.iloc[above] == name).any(axis=None):
            set_apart = found[row - 1] or after_gap[row] or new_gap
            agree = _n_agree(numbers, row, above, "sum") + _n_agree(numbers, row, above, "mean")
            found[row] |= set_apart or agree > 0
        elif row > 2 and (new_gap or (name and is_last)):
            n_filled = sum(not np.isnan(values[row]) for values in numbers)
            enough = max(n_filled if new_gap else 2, n_filled / 2, 1)
            found[row] |= _n_agree(numbers, row, above, "sum", tolerance=1e-9) >= enough
            if new_gap and (after_gap[row] or found[row - 1]):
                found[row] |= _n_agree(numbers, row, above, "mean") >= enough
    if re.fullmatch(TOTAL, label(0)):
        found[0] = _n_agree(numbers, 0, slice(1, None), "sum") > 0
    return found


def _n_agree(
    numbers: list[Vector], row: int, others: object, statistic: str, tolerance: float = 0.005
) -> int:
    """In how many columns this row holds the sum, or the mean, of the others."""
    n_agree = 0
    for values in numbers:
        rest = values[others]  # type: ignore[call-overload]
        rest = rest[~np.isnan(rest)]
        if (len(rest) > 1 and values[row] and rest.min() < rest.max()) or (
            len(rest) > 1 and statistic == "sum" and values[row]
        ):
            expected = rest.sum() if statistic == "sum" else rest.mean()
            n_agree += abs(values[row] - expected) <= tolerance * abs(expected)
    return n_agree
