"""Users' text in Markdown."""

import re


def literal(text: str) -> str:
    """As a code span, the one place where Markdown makes no link or image of anything."""
    text = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"
