"""The reader's sentences in Markdown."""

import re

from linreg_app.ui.text import literal


def as_markdown(sentence: str) -> str:
    """The reader and the advice put every piece of a user's text in curly quotes."""
    return re.sub("“([^”]*)”", lambda piece: literal(piece[1]), sentence)
