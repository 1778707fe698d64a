"""A column of numbers, however they are written."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_app.tables import cells as patterns
from linreg_app.tables.cells import as_mask, digits, joined, matches, number, split_lines, spread
from linreg_app.tables.table import Vector

SAMPLE_CELLS = 60
_WITH_UNIT = re.compile(
    rf"\W??\W??({patterns.CURRENCY})?[-+−–( ]*{patterns.ANY_DIGITS}"
    rf"{patterns.SPACE}?({patterns.CURRENCY}|{patterns.UNIT})?\W*"
)
# A mark that is the only one, and has three digits after it, could be either.
_EITHER_MARK = r"\D*[1-9]\d{0,2}[.,]\d{3}(?:[^\d.,eE]\D*)?"
_NOT_OF_A_NUMBER = bytes(set(range(256)) - set(b"0123456789.,+-(eED\n"))


def decimal_mark(cells: pa.Array) -> str:
    """ "." or "," if the cells tell which, "?" if they allow both, and "" if they have neither."""
    for part in spread(cells, SAMPLE_CELLS), cells:
        marked = part.filter(as_mask(pc.match_substring_regex(part, r"[.,]\d")))
        telling = marked.filter(~matches(marked, _EITHER_MARK)) if len(marked) else marked
        if len(telling):
            last_is_comma = matches(telling, r".*,\d+[^.,]*") & ~matches(telling, r".*,.*,.*")
            is_comma = last_is_comma | matches(telling, r"[^,]*\d\.\d{3}\.\d{3}[^,]*")
            return "," if is_comma.mean() > 0.5 else "."
    return "?" if len(marked) else ""


def likelier_mark(cells: pa.Array, separator: str) -> tuple[str, bool]:
    """For cells such as 1,234, with no other clue: the mark, and whether it is in doubt."""
    has_commas = pc.any(pc.match_substring(cells, ",")).as_py()
    # 950 beside 1.234 suggests thousands, since a decimal 950 would be written 950.000.
    grouped = bool(matches(cells, r"\D*\d{3}\D*").any())
    if separator == ";":  # The separator of countries that write a decimal comma.
        return ("," if has_commas != grouped else "."), True
    return ".", (not grouped if has_commas else grouped and separator != ",")


def common_unit(cells: pa.Array) -> str:
    """The unit of most cells. A currency counts even if few cells show it."""
    found = [_WITH_UNIT.fullmatch(cell[:60]) for cell in spread(cells, SAMPLE_CELLS).to_pylist()]
    units = Counter(match[1] or match[2] or "" for match in found if match)
    n_bare = units.pop("", 0)
    unit, n_cells = units.most_common(1)[0] if units else ("", 0)
    return unit if n_cells >= n_bare or re.fullmatch(patterns.CURRENCY, unit) else ""


def parse_numbers(cells: pa.Array, decimal: str, unit: str) -> Vector:
    """NaN for a cell that is not a number with this decimal mark, in this unit or in none."""
    if decimal == "." and not unit:
        with suppress(pa.ArrowInvalid):
            spread(cells, SAMPLE_CELLS).cast(pa.float64())  # A cast is slow to fail.
            return np.array(cells.cast(pa.float64()))
    mark = re.sub(r"(?<=[a-z]{3})s?$", "s?", re.escape(unit), count=1) or "[$€£]"  # 1 year, 2 years
    readable = matches(cells, number(digits(decimal), mark, mark))
    values = np.full(len(cells), np.nan)
    if readable.any():
        cells = cells.filter(readable)
        if re.search(r"[\d.eED]", unit):  # These would pass for part of the number.
            around = rf"^([^\d.]*?){mark}|{mark}(\)?['\"]?(?: ?{patterns.FLAG})?)$"
            cells = pc.replace_substring_regex(cells, around, r"\1\2")
        if pc.any(pc.ends_with(cells, "]")).as_py():
            cells = pc.replace_substring_regex(cells, patterns.FLAG, "")
        values[readable] = _bare(cells, decimal).cast(pa.float64())
    return values


def _bare(cells: pa.Array, decimal: str) -> pa.Array:
    """Sign, digits, point and exponent alone. One pass over all the text is the quickest way."""
    text = joined(cells).replace("−".encode(), b"-").replace("–".encode(), b"-")
    thousands = b"," if decimal == "." else b"."
    return split_lines(
        text.translate(bytes.maketrans(b",(D", b".-e"), _NOT_OF_A_NUMBER + thousands)
    )
