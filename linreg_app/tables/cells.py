"""What a single cell looks like. The patterns serve both Python's `re` and Arrow's RE2."""

from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linreg_app.tables.table import Mask, Vector

type Kinds = NDArray[np.int8]


class Kind(IntEnum):
    EMPTY = 0
    MISSING = 1
    TEXT = 2
    # From here on, a cell holds a value.
    NUMBER = 3
    MEASURE = 4  # A number with a unit in letters, which a name such as "2020 sales" resembles.
    DATE = 5


SPREADSHEET_ERROR = r"#[A-Z/0_]{3,12}[!?]|#N/?[AVD]|#{3,}|Err:\d+"
MISSING = (
    rf"{SPREADSHEET_ERROR}|\+*[-–—−.*?_/:=…][-–—−.*?_/:=+…]*|\\N|"
    r"(?i:[<(]?n[./]?[ad]\.?[>)]?|-?nan|nat|null|none|nil|missing|unknown|no data|[-+]?inf(inity)?)"
)

SPACE = "[ \u00a0\u202f\u2009]"
SIGN = "[-+−–]"
CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|CAD|AUD|INR|JPY|Rs\.?|kr\.?)"
UNIT = (
    r"(?:[%‰°º]|(?:[°º]|sq\.? )?[A-Za-zµμΩÅłč]{1,10}[²³23]?(?:[/·][A-Za-zµμ]{1,5}[²³23]?){0,2}\.?)"
)
NO_MONEY = rf"{CURRENCY} *-|- *{CURRENCY}"  # Zero, in a spreadsheet's accounting format.
FLAG = r"(?:[*#†‡]+|\[\w{1,3}\])"


def digits(decimal: str) -> str:
    """An unsigned number with this decimal mark. Thousands may be grouped, also in lakhs."""
    group, fraction = (",", r"\.\d*") if decimal == "." else (r"\.", r",\d+")
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{group}|['’]|{SPACE})\d{{3}})+"
    if decimal == ".":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"
    return rf"(?:(?:{grouped}|\d+)(?:{fraction})?|[{decimal}]\d+)(?:[eED][-+−]?\d+)?"


def number(body: str, before: str, after: str) -> str:
    """`body` with its sign, or an accountant's brackets, and what may stand on either side."""
    lead, tail = f"(?:{before}{SPACE}*)?", f"(?:{SPACE}?{after})?"
    signed = rf"(?:{SIGN}{SPACE}?{lead}|{lead}{SIGN}?){body}{tail}"
    return rf"""(?:'|=")?(?:{signed}|{lead}\({lead}{body}{tail}\))['"]?(?: ?{FLAG})?"""


ANY_DIGITS = f"(?:{digits('.')}|{digits(',')})"
# Endings that `numbers.respelled` rewrites, as in 1.2×10^3, 9.8 ± 0.1, 980.– and 3.50-.
TIMES_TEN, MARGIN, NO_CENTS = r" ?[x×*] ?10\^", r" ?(?:±|\+/-) ?[\d.,]+", "[.,][-–]"
MINUS_LAST = r"([\d.,]*\d[.,]\d+)-"
RARE_NUMBER = (
    rf"(?:{CURRENCY} ?)?[-+−]?{ANY_DIGITS}(?:{TIMES_TEN}[-+−]?\d+|{MARGIN}|{NO_CENTS})|{MINUS_LAST}"
)

# English, German, French, Spanish, Italian, Portuguese, Dutch and the Scandinavian languages.
# Only whole names and their short forms count, or "Market 12" would be a date.
MONTHS = {
    "Jan": "jan(?:uary|uari?|vier|v|eiro)?|jän(?:ner)?|ene(?:ro)?|gen(?:naio)?",
    "Feb": "feb(?:ruary|ruari?|rero|braio|r)?|f[eé]v(?:rier|r|ereiro)?",
    "Mar": "mar(?:ch|s|zo|ço|ts)?|märz?|mrz|maart|mrt",
    "Apr": "apr(?:ile?)?|a[vb]r(?:il)?",
    "May": "ma[yi]o?|mag(?:gio)?|mei|maj",
    "Jun": "jun(?:e|io?|ho)?|juin|giu(?:gno)?",
    "Jul": "jul(?:y|io?|ho)?|juil(?:let|l)?|lug(?:lio)?",
    "Aug": "aug(?:ust(?:us|i)?)?|ao[uû]t|ago(?:sto)?",
    "Sep": "sep(?:tember|tembre|tiembre|t)?|set(?:tembre|embro)?",
    "Oct": "o[ck]t(?:ober|obre|ubre)?|ott(?:obre)?|out(?:ubro)?",
    "Nov": "nov(?:ember|embr[eo]|iembre)?",
    "Dec": "d[eé]c(?:ember|embre)?|dez(?:ember|embro)?|dic(?:i?embre)?|des(?:ember)?",
}
MONTH = rf"(?i:{'|'.join(MONTHS.values())})\.?"
WEEKDAY = r"(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? "
CLOCK = r"\d{1,5}:\d\d(?::\d\d)?(?:[.,]\d+)?(?:" + SPACE + r"?[AaPp]\.?[Mm]\.?)?"
ZONE = r" ?(?:Z|[A-Z]{3,4})?(?:[-+]\d\d?(?::?\d\d)?)?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
CALENDAR_DAY = (
    r"(?:\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\.?|\d{4}年\d\d?月(?:\d\d?日)?|"
    r"[12]\d{3}(?:[-/Mm]\d\d?|[- ]?[Qq][1-4])|"
    rf"(?:\d\d?/|\d\d-|Q[1-4][- ])[12]\d{{3}}|\d{{4}}[-/ ]{MONTH}(?:[-/ ]\d\d?)?|"
    rf"(?:{_DAY}[-/. ]*(?:de )?)?{MONTH}(?:[-/ ]{_DAY}[-/, ])?[-/, ]*(?:de )?\d\d(?:\d\d)?)"
)
BEFORE_CLOCK = "(?:[T:]|,? +)"

_PATTERNS = [
    (Kind.NUMBER, number(ANY_DIGITS, CURRENCY, f"(?:%|{CURRENCY})") + f"|{NO_MONEY}"),
    (Kind.MISSING, MISSING),
    (Kind.DATE, f"(?:{WEEKDAY})?{CALENDAR_DAY}(?:{BEFORE_CLOCK}{CLOCK}{ZONE})?|{CLOCK}"),
    (Kind.MEASURE, number(ANY_DIGITS, CURRENCY, UNIT)),
    (Kind.NUMBER, RARE_NUMBER),
]


def as_mask(flags: pa.Array) -> Mask:
    return np.array(flags, dtype=bool)


def matches(cells: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def is_filled(cells: pa.Array) -> Mask:
    return np.diff(_raw(cells)[0]) > 0


def _raw(cells: pa.Array) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Arrow keeps a column as one run of bytes, and the offset in it at which each cell starts."""
    _, offsets, text = cells.buffers()
    starts = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1]
    return starts, np.frombuffer(text, np.uint8)


def characters(cells: pa.Array) -> bytes:
    """The cells end to end: a search of these shows at a glance what no cell contains."""
    starts, text = _raw(cells)
    return text[starts[0] : starts[-1]].tobytes()


def plain_numbers(cells: pa.Array) -> Vector:
    """Bare digits, with a point or a comma taken as the decimal mark, and NaN for the rest.

    Nearly every cell of most files is like this, and a cast is quicker than any pattern. It is
    tried on the cells that start and end as a number does.
    """
    starts, text = _raw(cells)
    likely = is_filled(cells)
    if likely.any():
        first, last = text.take(starts[:-1], mode="clip"), text.take(starts[1:] - 1, mode="clip")
        likely &= (
            (first >= ord("+")) & (first <= ord("9")) & (last >= ord("0")) & (last <= ord("9"))
        )
    if b"," in characters(cells):
        points = pa.py_buffer(text.tobytes().translate(bytes.maketrans(b",", b".")))
        buffers = [None, cells.buffers()[1], points]
        cells = pa.Array.from_buffers(pa.string(), len(cells), buffers, offset=cells.offset)
    candidates = _where(cells, likely)
    try:
        spread(candidates, 50).cast(pa.float64())  # A cast is slow to fail.
        return np.array(candidates.cast(pa.float64()))
    except pa.ArrowInvalid:
        return np.array(_where(cells, matches(cells, r"-?\d+(?:\.\d+)?")).cast(pa.float64()))


def _where(cells: pa.Array, wanted: Mask) -> pa.Array:
    """The same cells, not copied, with null for those that are not wanted."""
    validity = pa.py_buffer(np.packbits(np.pad(wanted, (cells.offset, 0)), bitorder="little"))
    buffers = [validity, *cells.buffers()[1:]]
    return pa.Array.from_buffers(pa.string(), len(cells), buffers, offset=cells.offset)


def classify(cells: pa.Array) -> Kinds:
    """Each pattern sees only the cells that the earlier ones did not claim."""
    unclaimed = is_filled(cells)
    kinds = unclaimed * np.int8(Kind.TEXT)
    for kind, pattern in _PATTERNS:
        if not unclaimed.any():
            break
        found = matches(cells if unclaimed.all() else cells.filter(unclaimed), pattern)
        kinds[unclaimed] = np.where(found, np.int8(kind), np.int8(Kind.TEXT))
        unclaimed = kinds == Kind.TEXT
    return kinds


def joined(cells: pa.Array) -> bytes:
    """One cell a line."""
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(cells)], cells), "\n")
    return bytes(whole[0].as_buffer())


def split_lines(text: bytes) -> pa.Array:
    return pc.split_pattern(pa.array([text], pa.string()), "\n").flatten()


def cut_before(cells: pa.Array, pattern: str) -> tuple[pa.Array, pa.Array]:
    """Each cell up to the pattern, and the rest. Moving offsets is quicker than extracting."""
    starts, found = _raw(cells)[0], np.asarray(pc.find_substring_regex(cells, pattern))
    cuts = np.where(found < 0, starts[1:], starts[:-1] + found)
    offsets = np.append(np.column_stack([starts[:-1], cuts]), starts[-1])
    buffers = [None, pa.py_buffer(offsets), cells.buffers()[2]]
    halves = pa.Array.from_buffers(pa.string(), 2 * len(cells), buffers)
    return halves[::2], halves[1::2]


def spread(cells: pa.Array, size: int) -> pa.Array:
    """At most `size` cells, from the first to the last."""
    if len(cells) <= size:
        return cells
    return cells.take(np.linspace(0, len(cells) - 1, size).astype(int))
