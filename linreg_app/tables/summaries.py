"""Rows that are labelled as a total or a mean, and whether their numbers prove it."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linreg_app.tables.cells import Kind, matches
from linreg_app.tables.columns import read_columns, source_of
from linreg_app.tables.grid import CellGrid
from linreg_app.tables.layout import Shape
from linreg_app.tables.table import Mask, Overrides, Vector

TOTAL = (
    r"(?i:(.*\W)?(sub-?)?totals?\b.*|\W*(sum|summ?a|summe|(ins)?gesamt|tota(al|le|lt)|all|overall|world|"
    r"razem|toplam|итого|всего|合计|合計|합계)\W*)"
)
MEAN = r"(?i:((class|overall|grand) )?(mean|average|avg|mittelwert|moyenne|media)\b.{0,12})"
SPREAD = (
    r"(?i:(median|minimum|maximum|std\.? ?(dev)?|st\.? ?(d|dev\w*|err\w*|a[bf]w)|sd|standard \w+|"
    r"variance|points possible|out of)\b.{0,12})"
)
SUMMARY = rf"{TOTAL}|{MEAN}|{SPREAD}|(?i:(min|max|count)\b.{{0,12}})"
A_NAME = r"(?i:(min|max|count)\b(?!\W*(points|marks?|score|value)).*)"
MOST_LABELS, MOST_COLUMNS = 1_000, 20  # That are checked.


@dataclass(frozen=True, eq=False)
class Summaries:
    """By row of the grid."""

    proven: Mask
    likely: Mask  # Set apart by a blank line, or labelled in a column of numbers.
    possible: Mask  # At either end, with nothing but a label to show for it.


def find_summaries(grid: CellGrid, shape: Shape, rows: Mask) -> Summaries:
    labels = _labels(grid, shape, rows)
    labelled, proven, likely, possible = np.zeros((4, len(rows)), dtype=bool)
    labelled[[*labels]] = True
    data = np.flatnonzero(rows & ~labelled)
    # A last row that stands apart, with no label, may be a spreadsheet's row of means.
    last = data[-1:]
    possible[last] = (shape.n_filled[last - 1] == 0) & (
        grid.kinds[last, shape.leftmost] == Kind.EMPTY
    )
    if not labels or len(data) < 2:
        return Summaries(proven, likely, possible)

    numbers, start, set_apart = _numbers(grid, shape, rows), 0, False
    for row, label in sorted(labels.items())[-MOST_LABELS:]:
        own, at_foot = numbers[row], row > data[-1]
        at_an_end = at_foot or row < data[0]
        if re.fullmatch(TOTAL, label):  # Of the rows since the last one, or of them all.
            parts = [numbers[start:row], *([numbers[data]] if at_an_end else [])]
            proven[row] = any(_agree(own, np.nansum(part, axis=0), True) for part in parts)
            start = row + 1
        elif at_foot and re.fullmatch(MEAN, label):
            counts = np.isfinite(numbers[data]).sum(axis=0).clip(1)
            proven[row] = _agree(own, np.nansum(numbers[data], axis=0) / counts, False)
        is_name, after_blank = re.fullmatch(A_NAME, label), not shape.n_filled[row - 1]
        set_apart |= bool(at_foot and (proven[row] or after_blank))
        among_numbers = shape.kinds[shape.leftmost] >= Kind.NUMBER and shape.n_words[row] > 0
        likely[row] = set_apart or among_numbers or (after_blank and row > data[0] and not is_name)
        possible[row] = at_an_end and not is_name
    return Summaries(proven, likely & ~proven, possible & ~likely & ~proven)


def _labels(grid: CellGrid, shape: Shape, rows: Mask) -> dict[int, str]:
    """By row. Among other labels, a plain "Total" or "Average" that recurs is a category."""
    labels = {}
    for column in {shape.leftmost, *np.flatnonzero(shape.kinds == Kind.TEXT)[:3]}:
        worded = rows & (grid.kinds[:, column] == Kind.TEXT)
        found = np.flatnonzero(worded)[matches(grid.columns[column].filter(worded), SUMMARY)]
        words = grid.columns[column].take(found).to_pylist()
        n_times, holds_values = Counter(words), shape.kinds[column] >= Kind.NUMBER
        for row, word in zip(found.tolist(), words, strict=True):
            if n_times[word] == 1 or holds_values or word.lower().startswith("sub"):
                labels[row] = word
    return labels


def _numbers(grid: CellGrid, shape: Shape, rows: Mask) -> NDArray[np.float64]:
    """The first columns of numbers, with NaN outside the rows."""
    columns = np.flatnonzero(np.isin(shape.kinds, (Kind.NUMBER, Kind.MEASURE)))[:MOST_COLUMNS]
    sources = [source_of(grid, column, "", rows) for column in columns.tolist()]
    as_written = Overrides(types={"": "number"}, codes_missing={"": False})
    numbers = np.full((len(rows), len(columns)), np.nan)
    for column, reading in enumerate(read_columns(sources, grid.separator, as_written)[0]):
        numbers[rows, column] = reading.values
    return numbers


def _agree(stated: Vector, computed: Vector, is_sum: bool) -> bool:
    """A third of the numbers agree, or, since rates do not add up, one sum does so closely."""
    given = np.isfinite(stated) & (stated != 0)
    errors = np.abs(computed[given] / stated[given] - 1)
    return bool(
        (is_sum and np.any(errors <= 0.001)) or 3 * np.sum(errors <= 0.02) >= len(errors) > 0
    )
