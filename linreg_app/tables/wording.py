"""Counts, lists and quoted cells, for the sentences that explain a table."""

import re
from collections.abc import Sequence

from linreg_app.tables.table import Indices

LONGEST_QUOTE = 60


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def quoted(text: str) -> str:
    """A user's text in curly quotes, with none inside, so that a page can tell where it ends."""
    text = " ".join(re.sub("[“”]", '"', text[: 2 * LONGEST_QUOTE]).split())
    return f"“{text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + '…'}”"


def listed(items: Sequence[object] | Indices, most: int = 4) -> str:
    """As in "a, b and c" or "a, b, c, d and 12 more"."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def on_lines(lines: Indices, most: int = 4) -> str:
    return f"{'line' if len(lines) == 1 else 'lines'} {listed(lines, most)}"
