"""Columns set apart by spaces, rewritten with one tab between cells."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_app.tables.cells import as_mask, joined, matches, split_lines, spread
from linreg_app.tables.limits import check_size
from linreg_app.tables.table import Indices

# A quoted phrase is one word. So is a date with its time, and a name with its unit in brackets.
DATE_AND_TIME = r"\d+[-/.]\d+[-/.]\d+ \d+:\d\S*(?: [AP]M)?"
WORD = rf'"[^"]*"|{DATE_AND_TIME}|#?[A-Za-z]\S* [(\[]\S*[)\]]|\S+'
PHRASE = r"\S+(?: \S+)*"
# Words before the numbers. Set off by a wide gap, they may hold numbers too, as Duster 360 does.
LEADING_LABEL = (
    r'^(?:(\pL[^\s"]*(?: [^\s".]+)*)( (?: +[-+.$]*\d\S*)+ *)|'
    r'(\pL[^\s"]*(?: \pL[^\s"]*)*)((?: +[-+.$]*\d\S*)+ *))$'
)
type Span = tuple[int, int]


def spaces_to_tabs(text: bytes) -> tuple[bytes, int]:
    """The new text, and the usual number of cells on a line."""
    lines = split_lines(text)
    if b"#" in text or b"%" in text:
        # The mark of a comment moves up to its first word, so that it is not a cell of its own.
        lines = pc.replace_substring_regex(lines, r"^(\s*)[#%](\s+)", r"\1\2#")
    if as_mask(pc.match_substring_regex(spread(lines, 200), DATE_AND_TIME)).any():
        lines = pc.replace_substring_regex(lines, r"(?i)(^|\s)(date) +(time)(\s)", r'\1"\2 \3"\4')
    # Single spaces may lie inside cells, as in New York, if that brings more rows to one width.
    sample = spread(lines, 200)
    by_words, by_labels = _n_alike(_words(sample)), _n_alike(_words(_quote_labels(sample)))
    if _n_alike(_phrases(sample)) >= max(by_words + 1, by_labels):
        cell, words = PHRASE, _phrases(lines)
    else:
        lines = _quote_labels(lines) if by_labels > by_words else lines
        cell, words = WORD, _words(lines)
    n_words = np.asarray(pc.list_value_length(words))
    has_number = as_mask(pc.match_substring_regex(lines, r"(^|\s)[-+.]*\d"))
    # Prose is no guide to the width: lines count for the share of their characters in digits.
    lengths = np.asarray(pc.binary_length(pc.ascii_trim(lines, " \t0123456789.-+")))
    width = int(np.bincount(n_words, weights=has_number * np.where(lengths, 1, 3) + 1e-9).argmax())
    check_size(1, width)
    tabbed = pc.binary_join(words, "\t")

    regular = lines.filter((n_words == width) & has_number)
    spans = _column_spans(regular[len(regular) // 2 :][:100].to_pylist(), width, cell)
    odd = n_words != width
    if spans and odd.any():
        placed = [_place(line.expandtabs(), spans) for line in lines.filter(odd).to_pylist()]
        tabbed = pc.replace_with_mask(tabbed, odd, pa.array(placed))
    return joined(tabbed), width


def _n_alike(cells: pa.Array) -> int:
    """How many rows with a number have the commonest width, if no numbers run together."""
    rows = pc.binary_join(cells, "\t")
    if matches(rows, r'(.*\t)?[-+]?[.,\d]+ ([-+]?[.,\d]+(\s.*)?|".*)').any():
        return 0
    widths = cells.filter(matches(rows, r".*\t[-+.$]*\d.*|[-+.$]*\d.*\t.*")).value_lengths()
    return int(np.bincount(widths, minlength=1).max())


def _quote_labels(lines: pa.Array) -> pa.Array:
    """The other lines move right by as much as the quotes take, so that columns stay in line."""
    lines = pc.replace_substring_regex(lines, LEADING_LABEL, r'"\1\3"\2\4')
    return pc.replace_substring_regex(lines, r"^ ", "   ")


def _phrases(lines: pa.Array) -> pa.Array:
    return pc.split_pattern_regex(pc.ascii_trim_whitespace(lines), r"\s{2,}|\t")


def _words(lines: pa.Array) -> pa.Array:
    lines = pc.ascii_trim_whitespace(lines)
    phrases = as_mask(
        pc.match_substring_regex(lines, r'(^|\s)"[^"]*\s[^"]*"(\s|$)|\d \d+:\d|\w [(\[]')
    )
    words = pc.ascii_split_whitespace(lines)
    if not phrases.any():
        return words
    tabbed = pc.replace_substring_regex(lines.filter(phrases), rf"({WORD})\s*", "\\1\t")
    tabbed = pc.replace_with_mask(
        pc.binary_join(words, "\t"), phrases, pc.ascii_rtrim(tabbed, "\t")
    )
    return pc.split_pattern(tabbed, "\t")


def _column_spans(lines: list[str], width: int, cell: str) -> list[Span]:
    """Where each column stands on the line, if the columns are padded to line up."""
    found = [[word.span() for word in re.finditer(cell, line.expandtabs())] for line in lines]
    spans: Indices = np.array([row for row in found if len(row) == width])
    if not len(spans) or not any("  " in line for line in lines):
        return []
    starts, ends = spans[:, :, 0].min(axis=0), spans[:, :, 1].max(axis=0)
    return list(zip(starts, ends, strict=True)) if np.all(ends[:-1] <= starts[1:]) else []


def _place(line: str, spans: list[Span]) -> str:
    """A line with more or fewer words than usual: each goes to the column that it stands in."""
    if "  " not in line.rstrip():  # Prose.
        return line.strip().replace('"', "")
    cells = [""] * (len(spans) + 1)
    column, previous_end = 0, -2
    for word in re.finditer(WORD, line):
        start, end = word.span()
        overlaps = [min(end, right) - max(start, left) for left, right in spans]
        if max(overlaps) > 0 or start > previous_end + 1:
            beyond = start > spans[-1][1]
            column = len(spans) if beyond else overlaps.index(max(overlaps))
        cells[column] += " " + word[0].strip('"')
        previous_end = end
    return "\t".join(cells if cells[-1] else cells[:-1])
