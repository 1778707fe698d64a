"""Numbers and lists as a person reads them."""

import math
import re
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
PLAIN_DIGITS = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")


def number(value: float, digits: int = 4) -> str:
    """To `digits` significant digits, but a whole part of ordinary size is never rounded."""
    if math.isnan(value):
        return "undefined"
    if 10**digits <= abs(value) + 0.5 < 1e10:
        text = f"{value:,.0f}"
    else:
        text, _, exponent = f"{value + 0.0:,.{digits}g}".partition("e")
        if exponent:
            text += f"×10{str(int(exponent)).translate(SUPERSCRIPTS)}"
    return text.replace("-", "−")


def score(r2: float) -> str:
    """An R², which can be far below zero."""
    return f"{r2:z.3f}".replace("-", "−") if abs(r2) < 10 else number(r2, 3)


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(items: Sequence[object] | NDArray[Any], most: int = 4) -> str:
    """As in "a, b and c" or "a, b, c, d and 12 more"."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def shortened(name: str, longest: int = 40) -> str:
    return name if len(name) <= longest else name[: longest - 1] + "…"


def tick(value: float) -> str:
    """A round number on a log axis."""
    return number(value, 5).removeprefix("1×")


def rounded_down(value: float, digits: int) -> float:
    """For a limit, so that typing the number that is shown stays within it."""
    unit = 10.0 ** (math.floor(math.log10(value)) + 1 - digits)
    return math.floor(value / unit * (1 + 1e-13)) * unit


def as_python(typed: str, whole: bool = False) -> str:
    """A typed number as float() reads it. Raises ValueError if its comma could mean two things."""
    # The pages write 2.462×10⁻⁷, and what they write must be typeable.
    text = re.sub(r"\s*[×x*]\s*10(\^|(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]))", "e", typed.strip()).translate(
        PLAIN_DIGITS
    )
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        if text.count(",") == 1 and "." not in text and not whole:
            raise ValueError(f"written as {text.replace(',', '')} or {text.replace(',', '.')}")
        return text.replace(",", "")
    return text.replace(",", ".")
