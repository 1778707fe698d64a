"""Numbers and labels that may stand for "no value", and whether they plainly do."""

import re

import numpy as np
import pyarrow as pa

from linreg_app.tables.cells import matches
from linreg_app.tables.table import Vector

NINES = re.compile(r"-?(0\.)?9[9.]*9|-999\.25|-(8888?|7777?|32768)|-?[\d.]+e\+(20|3\d)")
SMALL_CODES = (-1, -9)
REAL_WORDS = r"(?i:none|nil|unknown|missing|inf(inity)?|nat|nan|n\.?d\.?)"


def find_codes(values: Vector) -> dict[float, bool]:
    """Each value at either end of the column that looks like a code, and whether that is plain."""
    codes: dict[float, bool] = {}
    rest = values
    for end in np.fmin, np.fmin, np.fmax, np.fmax:  # There may be two codes, such as -999 and -99.
        code = float(end.reduce(rest, initial=np.nan))
        if code not in codes and (code in SMALL_CODES or NINES.fullmatch(spelled(code))):
            others = rest[(rest != code) & ~np.isnan(rest)]
            verdict = _is_code(code, int(np.sum(rest == code)), others)
            if verdict is not False:
                codes[code] = verdict is True
            if verdict:
                rest = others
    return codes


def spelled(code: float) -> str:
    return f"{code:.12g}"


def _is_code(code: float, n_times: int, others: Vector) -> bool | None:
    """None stands for a doubt."""
    is_long = len(spelled(code).strip("-0.").replace(".", "")) > 2
    if not len(others):
        return code < 0 and is_long
    low, high = float(others.min()), float(others.max())
    gap, extent = max(low - code, code - high), high - low
    if code in SMALL_CODES:
        levels = len(np.unique(others[:1000]))
        heaped = n_times > 2 and levels > 3 and n_times > 3 * len(others) / levels
        return None if low >= 0 and (heaped or (gap > extent > 0 and n_times > 1)) else False
    if code < 0:
        only_negative = low >= 0 and (n_times > 1 or (is_long and len(others) >= 10))
        # One -99 or -9.9 may well be a loss or a cold day, so it takes more evidence.
        is_telling = is_long or n_times > 1 or (low >= 0 and len(others) >= 20)
        is_far = gap > extent * (0.5 if is_telling else 4) and code < 2 * low
        if only_negative or (is_far and (code < -9 or n_times > 1)):
            return True
        return None if low >= 0 or (gap > extent / 4 and len(others) >= 10) else False
    # Prices and scores end in nines too, so a high code has to stand far from everything else.
    is_price = spelled(code).endswith(".99") and code < 999
    if code >= 99 and not is_price and code > 5 * max(high, -low) and (n_times > 1 or code >= 999):
        return True if n_times > 1 or len(others) >= 10 or code > 50 * high else None
    return None if code >= 99 and gap > extent else False


def missing_labels(signs: pa.Array, labels: pa.Array) -> list[str]:
    """Which `signs` are gaps. NA among EU and AS is a label, and so is - beside +."""
    real = matches(signs, REAL_WORDS) & ~matches(signs, "NaN|nan|NaT")
    for family in "[A-Z]{2}", "[A-Z][a-z]?":
        if len(labels) and matches(labels, family).mean() > 0.8:
            real |= matches(signs, family)
    if matches(signs, r"\++").any() or not len(labels):
        real |= matches(signs, r"[-+*]+")
    return list(signs.filter(~real).to_pylist())
