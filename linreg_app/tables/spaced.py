"""Columns set apart by spaces, rewritten with one tab between cells."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_app.tables.cells import as_mask, is_filled, joined, split_lines, spread
from linreg_app.tables.limits import check_size
from linreg_app.tables.table import Indices

# A quoted phrase is one word. So is a date with its time, and a name with its unit in brackets.
DATE_AND_TIME = r"\d+[-/.]\d+[-/.]\d+ \d+:\d\S*(?: [AP]M)?"
WORD = rf'"[^"]*"|{DATE_AND_TIME}|#?[A-Za-z]\S* [(\[]\S*[)\]]|\S+'
PHRASE = r"\S+(?: \S+)*"
LEADING_LABEL = r'^(?P<label>\pL[^\s"]*(?: \pL[^\s"]*)*)(?P<numbers>(?: [-+.$]*\d\S*)+ *)$'
Span = tuple[int, int]


def spaces_to_tabs(text: bytes) -> tuple[bytes, int]:
    """The new text, and the usual number of cells on a line."""
    lines = split_lines(text)
    if b"#" in text or b"%" in text:
        # The mark of a comment moves up to its first word, so that it is not a cell of its own.
        lines = pc.replace_substring_regex(lines, r"^(\s*)[#%](\s+)", r"\1\2#")
    if as_mask(pc.match_substring_regex(spread(lines, 200), DATE_AND_TIME)).any():
        lines = pc.replace_substring_regex(lines, r"(?i)(^|\s)(date) +(time)(\s)", r'\1"\2 \3"\4')
    by_gaps = _is_set_apart_by_gaps(spread(lines, 200))
    if not by_gaps and _has_labels_of_several_words(spread(lines, 200)):
        lines = pc.replace_substring_regex(lines, LEADING_LABEL, r'"\1"\2')
    words = _phrases(lines) if by_gaps else _words(lines)
    n_words = np.asarray(pc.list_value_length(words))
    has_number = as_mask(pc.match_substring_regex(lines, r"(^|\s)[-+.]*\d"))
    # Prose is no guide to the width: lines count for the share of their characters in digits.
    lengths = np.asarray(pc.binary_length(pc.ascii_trim(lines, " \t0123456789.-+")))
    width = int(np.bincount(n_words, weights=has_number * np.where(lengths, 1, 3) + 1e-9).argmax())
    check_size(1, width)
    tabbed = pc.binary_join(words, "\t")

    regular = lines.filter((n_words == width) & has_number)
    spans = _column_spans(
        regular[len(regular) // 2 :][:100].to_pylist(), width, PHRASE if by_gaps else WORD
    )
    odd = n_words != width
    if spans and odd.any():
        placed = [_place(line.expandtabs(), spans) for line in lines.filter(odd).to_pylist()]
        tabbed = pc.replace_with_mask(tabbed, odd, pa.array(placed))
    return joined(tabbed), width


def _is_set_apart_by_gaps(sample: pa.Array) -> bool:
    """Whether single spaces lie inside cells, as in New York, with wider gaps between cells."""
    rows = sample.filter(pc.match_substring_regex(sample, r"\S(  |\t).*\d|\d.*(  |\t)\s*\S"))
    run_together = pc.match_substring_regex(rows, r"(^|  |\t)[-+.,\d]+ [-+.]?\d|\"")
    if 2 * len(rows) < len(sample) or as_mask(run_together).any():
        return False
    by_gaps, by_words = (np.bincount(split(rows).value_lengths()) for split in (_phrases, _words))
    return bool(by_gaps.max() > by_words.max())


def _has_labels_of_several_words(sample: pa.Array) -> bool:
    """Whether rows such as "Ohio 11.8" and "New York 20.2" differ in width only by their labels."""
    labels, numbers = (
        np.asarray(pc.count_substring(pc.ascii_rtrim_whitespace(part), " "))
        for part in pc.extract_regex(sample, LEADING_LABEL).drop_null().flatten()
    )
    if 2 * len(labels) <= is_filled(sample).sum():
        return False
    labels = labels[numbers == np.bincount(numbers).argmax()]
    return bool(labels.min() == 0 < labels.max())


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
