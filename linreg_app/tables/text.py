"""A text file to a grid: its separator and its line numbers."""

import csv
import io
import re
from collections import Counter
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_app.tables.cells import Kind, classify, is_filled, joined, matches, split_lines, spread
from linreg_app.tables.grid import CellGrid, grid_of_text
from linreg_app.tables.limits import MAX_COLUMNS, SPARE_LINES, TableError, check_size
from linreg_app.tables.spaced import spaces_to_tabs
from linreg_app.tables.table import Decision
from linreg_app.tables.wording import quoted

# The rarer a character is inside cells, the earlier it stands.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
SAMPLE_LINES = 120
SAMPLE_CHARACTERS = 2_000  # Of each line: enough to tell the separator, however wide the table is.


def read_text(text: bytes, chosen: str | None) -> tuple[CellGrid, list[Decision]]:
    """`text` is UTF-8, and `chosen` is the separator if the user gave one."""
    text = _with_line_feeds(text)
    declared = re.match(rb'"?sep=([\t -~])"?[,;\t ]*\n', text)
    if declared:
        text = text[declared.end() - 1 :]
    # A spreadsheet may save a million rows of bare separators below its data.
    end = len(text.rstrip(b",;\t\n "))
    if not end:
        raise TableError("The file is empty. Check that it was saved, and choose it again.")
    text = text[: text.find(b"\n", end) + 1]
    is_break = np.frombuffer(text, np.uint8) == ord("\n")
    n_lines = int(np.count_nonzero(is_break))
    n_filled = n_lines - int(np.count_nonzero(is_break[1:] & is_break[:-1]))
    check_size(max(n_filled, n_lines // 2), 1, SPARE_LINES)

    sample = _sample(text)
    separator = chosen or (declared[1].decode() if declared else _separator(sample))
    if separator == "\t" and not chosen and _is_padded_with_tabs(sample):
        text = re.sub(rb"\t\t+", b"\t", text)
        sample = _sample(text)
    text, width = spaces_to_tabs(text) if separator == " " else _tidy(text, sample, separator)
    check_size(n_filled, width, SPARE_LINES)

    sentence = f"Split the columns at {SEPARATORS.get(separator, quoted(separator))}."
    readings = {mark: name.capitalize() for mark, name in SEPARATORS.items()}
    decision = Decision(sentence, "separator", separator, readings=readings)
    return grid_of_text(text, separator, width, n_lines), [decision]


def packed_lines(grid: CellGrid) -> bytes | None:
    """The rows as text, if each sits whole in one cell, as when a CSV file is opened wrongly."""
    filled = np.flatnonzero(grid.kinds.any(axis=0))
    if len(filled) != 1:
        return None
    cells = grid.columns[filled[0]]
    if not matches(spread(cells.filter(is_filled(cells)), SAMPLE_LINES), ".*[,;\t].*").all():
        return None
    return b"\n" * int(grid.lines[0] - 1) + joined(cells)


def _with_line_feeds(text: bytes) -> bytes:
    if b"\r" in text:  # Python on Windows may write two carriage returns before a line feed.
        text = text.replace(b"\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text if text.endswith(b"\n") else text + b"\n"


def _sample(text: bytes) -> pa.Array:
    """Lines from all through the text, of which a short text gives every one."""
    lines, step = [], len(text) // (10 * SAMPLE_LINES)
    reader = io.BytesIO(text)
    for line in reader:
        if line != b"\n":
            lines.append(line[:-1])
            if step > len(line):
                reader.seek(step - len(line), io.SEEK_CUR)
                reader.readline()
    return spread(pa.array(lines, pa.string()), SAMPLE_LINES)


def _fields(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = line.replace("\t", " ").strip()
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _separator(sample: pa.Array) -> str:
    """The separator that cuts most lines to one width, with whole values in their cells."""
    lines = pc.utf8_slice_codeunits(sample, 0, SAMPLE_CHARACTERS).to_pylist()
    scores = {separator: _score(lines, separator) for separator in SEPARATORS}
    one_column = float(np.sum(classify(pc.utf8_trim_whitespace(sample)) >= Kind.NUMBER))
    good_enough = 0.7 * max(*scores.values(), one_column)
    return next((mark for mark, score in scores.items() if score >= good_enough), "\t")


def _score(lines: list[str], separator: str) -> float:
    marks = " \t" if separator == " " else separator
    rows = [_fields(line, separator) for line in lines if any(mark in line for mark in marks)]
    rows = [row for row in rows if len(row) > 1]
    if not rows or not any(separator in line for line in lines):
        return 0.0
    widths = np.array([len(row) for row in rows])
    cells = pc.utf8_trim_whitespace(pa.array(chain.from_iterable(rows), pa.string()))
    kinds = classify(cells)
    uncut = (
        r'.*\d[,;|]\S.*|.*\S[,;|]["\d].*' if separator == " " else r"[-+.\d]*\d[,;|\s][-+.,;|\s\d]*"
    )
    run_together = (kinds == Kind.TEXT) & matches(cells, uncut)
    starts = np.cumsum(widths) - widths
    clean = np.logical_or.reduceat(kinds >= Kind.NUMBER, starts)
    clean &= ~np.logical_or.reduceat(run_together, starts)
    # Rows may agree in width with their empty last cells, or without them.
    used = np.maximum.reduceat(np.arange(len(kinds)) * (kinds > Kind.EMPTY), starts) - starts + 1
    weights = np.where(clean, 1, 0.25)
    return float(max(np.bincount(widths, weights).max(), np.bincount(used.clip(0), weights).max()))


def _is_padded_with_tabs(sample: pa.Array) -> bool:
    """Whether extra tabs only line the columns up: the lines agree in width just without them."""
    lines = [line for line in sample.to_pylist() if "\t" in line]
    n_tabs = {line.count("\t") for line in lines}
    n_runs = {len(re.findall("\t+", line)) for line in lines}
    return len(n_tabs) > len(n_runs) == 1 and not any(line.endswith("\t") for line in lines)


def _tidy(text: bytes, sample: pa.Array, separator: str) -> tuple[bytes, int]:
    """The text as Arrow needs it, and the usual number of fields on a line."""
    unquoted = pc.replace_substring_regex(sample, '"[^"]*"', "")
    width = _commonest(pc.count_substring(unquoted, separator)) + 1
    if width > MAX_COLUMNS:  # Perhaps only because a spreadsheet saved its empty columns.
        width = _commonest(pc.count_substring(pc.ascii_rtrim(unquoted, separator), separator)) + 1
        check_size(1, width)
        text = joined(pc.ascii_rtrim(split_lines(text), separator))
    if (
        b'"' in text and f"{separator} ".encode() in text
    ):  # Arrow honours a quote only as the first character of a field.
        text = re.sub(b'(%b) +"' % re.escape(separator.encode()), rb'\1"', text)
    return text, width


def _commonest(counts: pa.Array) -> int:
    return int(Counter(counts.to_pylist()).most_common(1)[0][0])
