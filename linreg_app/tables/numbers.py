"""A column of numbers, however they are written."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_app.tables import cells as patterns
from linreg_app.tables.cells import (
    Kind,
    Kinds,
    as_mask,
    characters,
    digits,
    joined,
    matches,
    number,
    plain_numbers,
    split_lines,
    spread,
)
from linreg_app.tables.table import Vector

SAMPLE_CELLS = 60
_WITH_UNIT = re.compile(
    rf"\W??\W??({patterns.CURRENCY})?[-+−–( ]*{patterns.ANY_DIGITS}"
    rf"{patterns.SPACE}?({patterns.CURRENCY}|{patterns.UNIT})?\W*"
)
# A mark that is the only one, and has three digits after it, could be either.
_EITHER_MARK = r"\D*[1-9]\d{0,2}[.,]\d{3}(?:[^\d.,eE]\D*)?"
_EXPONENTS = {"kK": "e3", "M": "e6", "B": "e9", "T": "e12"}
_RESPELLINGS = {
    rf"(\d){patterns.TIMES_TEN}": r"\1e",
    rf"(\d)(?:{patterns.MARGIN}|{patterns.NO_CENTS})$": r"\1",
    rf"^{patterns.MINUS_LAST}$": r"-\1",
}
# Statistical offices mark a figure as a break in the series, estimated, provisional and so on.
_STATUS_LETTERS = "bepru"
_STATUS = rf"(\d) [{_STATUS_LETTERS}]{{1,2}}$"
_NOT_OF_A_NUMBER = bytes(set(range(256)) - set(b"0123456789.,+-(eED\n"))


def decimal_mark(cells: pa.Array, kinds: Kinds) -> str:
    """The mark if the numbers tell it, "?" if they allow both, and "" if they have neither."""
    text, is_number = characters(cells), (kinds == Kind.NUMBER) | (kinds == Kind.MEASURE)
    if b"." not in text and b"," not in text:
        return ""
    rows = np.flatnonzero(is_number)
    for some in rows[:: 1 + len(rows) // SAMPLE_CELLS], rows:
        part = cells.take(some)
        marked = part.filter(as_mask(pc.match_substring_regex(part, r"[.,]\d")))
        telling = marked.filter(~matches(marked, _EITHER_MARK))
        if len(telling):
            last_is_comma = matches(telling, r".*,\d+[^.,]*") & ~matches(telling, r".*,.*,.*")
            is_comma = last_is_comma | matches(telling, r"[^,]*\d\.\d{3}\.\d{3}[^,]*")
            return "," if is_comma.mean() > 0.5 else "."
    return "?" if len(marked) else ""


def likelier_mark(columns: list[pa.Array], separator: str) -> tuple[str, bool]:
    """For columns of cells such as 1,234, with no other clue: the mark, and if it is in doubt."""
    if not columns:
        return ".", False
    cells = max(columns, key=lambda cells: b"," in characters(cells))
    has_commas = b"," in characters(cells)
    # 950 beside 1.234 suggests thousands, since a decimal 950 would be written 950.000.
    grouped = bool(matches(cells, r"\D*\d{3}\D*").any())
    if separator == ";":  # The separator of countries that write a decimal comma.
        return ("," if has_commas != grouped else "."), True
    if has_commas:
        return ".", not grouped
    # Money seldom has three decimals, so 2.050 € may be thousands under any separator.
    is_money = any(_occurs(cells, patterns.CURRENCY) for cells in columns)
    return ".", is_money or (grouped and separator != ",")


def are_multiples(cells: pa.Array, plain: Vector) -> tuple[bool, bool] | None:
    """Whether K, M, B and T multiply, and whether that is in doubt. None if no cell has one."""
    adorned = cells.filter(np.isnan(plain))
    lettered = adorned.filter(matches(adorned, r".*\d ?[A-Zk]"))
    short = lettered.filter(matches(lettered, f".*[{''.join(_EXPONENTS)}]"))
    if len(short) <= 0.9 * len(lettered):  # Beside 7A, 7B is a label.
        return None
    letters = pc.ascii_upper(pc.utf8_slice_codeunits(short, -1)).unique()
    if len(letters) > 1 or _occurs(short, patterns.CURRENCY):
        return True, False
    bare = plain[np.abs(plain) > 0]
    if not len(bare):  # One letter throughout is a unit, and the numbers stay as written.
        return False, False
    # 1.2K beside 950 is likelier a thousand, and 300K beside 320 a unit.
    written = plain_numbers(pc.ascii_rtrim(short, " " + "".join(_EXPONENTS)))
    return bool(np.mean(3 * np.abs(written) < np.median(np.abs(bare))) > 0.5), True


def with_exponents(cells: pa.Array) -> pa.Array:
    """1.2K and 3M as 1.2e3 and 3e6."""
    for letters, exponent in _EXPONENTS.items():
        cells = pc.replace_substring_regex(cells, rf"(\d) ?[{letters}]$", rf"\1{exponent}")
    return cells


def respelled(cells: pa.Array) -> pa.Array:
    """Rare spellings of a number as usual ones."""
    rules = {**_RESPELLINGS, _STATUS: r"\1"}
    if not _occurs(cells, "|".join(rules)):
        return cells
    if _occurs(cells, rf"\d ?[^\PL{_STATUS_LETTERS}E]"):  # Beside the unit m, b is a unit too.
        del rules[_STATUS]
    for pattern, replacement in rules.items():
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def mixes_marks(cells: pa.Array, decimal: str) -> bool:
    """Whether the other mark is a decimal mark too, as in 3.5 beside 2,5: it groups nothing."""
    other = "," if decimal == "." else "."
    if other.encode() not in characters(cells) or _occurs(
        cells[:SAMPLE_CELLS], rf"[{other}]\d{{3}}\b"
    ):
        return False
    marked = cells.filter(pc.match_substring_regex(cells, rf"\d[{other}]\d"))
    return bool(len(marked) and matches(marked, rf"-?\d+[{other}](\d\d?|\d{{4,}})").all())


def _occurs(cells: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def read_numbers(cells: pa.Array, plain: Vector, decimal: str) -> tuple[Vector, str]:
    """The values and their unit. A cell with another decimal mark or another unit gives NaN."""
    values, unit, thousands = plain, "", "," if decimal == "." else "."
    unread = np.isnan(plain)
    if thousands.encode() in characters(cells):
        unread |= as_mask(pc.match_substring(cells, thousands))
    if unread.any():
        values = plain.copy()
        unit = _common_unit(cells.filter(unread))
        # A currency is the column's unit even if few cells show it.
        if unread.mean() < 0.5 and not re.fullmatch(patterns.CURRENCY, unit):
            unit = ""
        values[unread] = _parse(cells.filter(unread), decimal, unit)
    values[np.isinf(values)] = np.nan
    return values, unit


def _common_unit(cells: pa.Array) -> str:
    found = [_WITH_UNIT.fullmatch(cell[:60]) for cell in spread(cells, SAMPLE_CELLS).to_pylist()]
    units = Counter(match[1] or match[2] or "" for match in found if match)
    return max(units, key=lambda unit: (units[unit], bool(unit)), default="")


def _parse(cells: pa.Array, decimal: str, unit: str) -> Vector:
    mark = re.sub(r"(?<=[a-z]{3})s?$", "s?", re.escape(unit), count=1) or "[$€£]"  # 1 year, 2 years
    readable = matches(cells, number(digits(decimal), mark, mark))
    values = np.where(matches(cells, patterns.NO_MONEY), 0, np.nan)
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
