"""Numbers and labels that may stand for "no value"."""

import re

import numpy as np
import pyarrow as pa

from linreg_app.tables.cells import matches
from linreg_app.tables.table import Vector

# Surveys use 77, 88 and 97 to 99; instruments use nines, or the largest number that they can hold.
CODE = re.compile(
    r"-1|-?(9+[5-9]?|66+6|77+|88+)|-?[09]9*\.9+|-999\.25|-32768|-?(1|3\.4\d*|9\.9\d*)e\+(20|3\d)"
)
MOST_CODES = 4  # At either end of a column.
REAL_WORDS = r"(?i:none|nil|unknown|missing|inf(inity)?|nat|nan|n\.?d\.?)"


def find_codes(values: Vector) -> dict[float, bool]:
    """Each value that is spelt like a code and stands apart, and whether it is likelier a code."""
    counts, others = {}, values
    for end in np.fmin, np.fmax:
        for _ in range(MOST_CODES):
            code = float(end.reduce(others, initial=np.nan))
            if not CODE.fullmatch(spelled(code)):
                break
            counts[code], others = int(np.sum(others == code)), others[others != code]
    others = others[~np.isnan(others)] if counts else others
    verdicts = {code: _is_code(code, n_times, others) for code, n_times in counts.items()}
    return {code: verdict for code, verdict in verdicts.items() if verdict is not None}


def spelled(code: float) -> str:
    return f"{code:.12g}"


def _is_code(code: float, n_times: int, others: Vector) -> bool | None:
    """None if the value is nothing out of the way."""
    is_long = code < 0 and len(spelled(code).strip("-0.").replace(".", "")) > 2
    if not len(others):
        return is_long or None
    low, high = float(others.min()), float(others.max())
    if code in (-1, -9):  # Ordinary numbers, unless the column plainly holds amounts.
        levels = len(np.unique(others[:1000]))
        is_heaped = n_times > 3 * len(others) / levels
        are_amounts = high >= 50 or (levels > 3 and (is_heaped or (low > 0 and len(others) >= 10)))
        return False if low >= 0 and are_amounts else None
    times_larger = abs(code) / max(high, -low, 9)
    only_negative = code < 0 <= low
    is_far = max(low - code, code - high) > high - low and (times_larger > 5 or len(others) >= 10)
    if not (is_far or only_negative):
        return None
    is_huge = times_larger > 10 and code != 99.99  # Which is likelier a price.
    return is_huge or is_long or (only_negative and n_times > 1)


def missing_labels(signs: pa.Array, labels: pa.Array) -> list[str]:
    """Which `signs` are gaps. NA among EU and AS is a label, and so is - beside +."""
    real = matches(signs, REAL_WORDS) & ~matches(signs, "NaN|nan|NaT")
    for family in "[A-Z]{2}", "[A-Z][a-z]?":
        if matches(labels, family).sum() > 0.8 * len(labels):
            real |= matches(signs, family)
    if matches(labels, r"\++").any() or not len(labels):
        real |= matches(signs, r"[-+*]+")
    return list(signs.filter(~real).to_pylist())
