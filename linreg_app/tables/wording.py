"""Quoted cells and lists of lines, for the sentences that explain a table."""

import re

from linreg_app.notation import listed
from linreg_app.tables.table import Indices

LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    """A user's text in curly quotes, with none inside, so that a page can tell where it ends."""
    text = " ".join(re.sub("[“”]", '"', text[: 2 * LONGEST_QUOTE]).split())
    return f"“{text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + '…'}”"


def on_lines(lines: Indices, most: int = 4) -> str:
    return f"{'line' if len(lines) == 1 else 'lines'} {listed(lines, most)}"
