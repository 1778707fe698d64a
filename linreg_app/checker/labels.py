"""What the words before a printed number say that it is."""

import re
from dataclasses import dataclass
from typing import Literal

# An "aside" is known to be something else, such as a score. An "unknown" may be anything.
type Role = Literal["weights", "bias", "losses", "epoch", "start", "aside", "reference", "unknown"]

WORD = re.compile(r"r\^2|[^\W\d_][^\W_]*")
# How Python wraps a number says nothing about it.
WRAPPER = re.compile(r"np|numpy|tf|torch|array|tensor|matrix|float\d*|out|print|containing")


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.VERBOSE)


# These overrule the noun that they stand with: a test loss is not the loss. A plain "gradient" is
# not among them, as it is also a word for a line's slope.
QUALIFIERS: dict[Role, re.Pattern[str]] = {
    "start": _any_of(r"init\w* | start\w* | untrained | before | true | actual | expected"),
    "aside": _any_of(
        r"""val | valid\w* | test | r\^?[2²] | r\ ?squared? | score | determination | accuracy
        | mae | absolute | std | standard | norm | change | diff\w*
        | grad(?!ient(?:\ descent|$))\w* | d[wbm] | dj | lr | rate | alpha | eta | seed
        | shape | size | rows | samples | time | elapsed | took | exit\w* | code"""
    ),
    "reference": _any_of(r"sklearn | scikit | closed | equations? | exact | lstsq | polyfit | ols"),
}
NOUNS: dict[Role, re.Pattern[str]] = {
    "epoch": _any_of(r"epoch | iter | iteration | step"),
    "aside": _any_of(r"epochs | iterations | iters | steps | pred\w* | residuals?"),
    "losses": _any_of(r"\w*(?:loss|cost)\w* | r?mse | sse | rss | errors? | j"),
    "bias": _any_of(r"b | c | bias | intercept | const\w* | offset"),
    "weights": _any_of(r"(?:w|m|weights?|slopes?|coef\w*|thetas?|betas?|θ|β|param\w*)\d* | b\d+"),
}
MEASURES = {
    "root": _any_of("rmse | root"),
    "sum": _any_of("sse | rss | sum"),
    "mean": _any_of(r"(?<!half\ )(?:mse | mean\ squared?)"),
}


@dataclass(frozen=True)
class Label:
    """`measure` is the kind of loss, if the words state one."""

    text: str = ""
    role: Role = "unknown"
    measure: str | None = None


def label(text: str) -> Label:
    words = [word for word in WORD.findall(text.lower()) if not WRAPPER.fullmatch(word)]
    phrase = " ".join(words)
    measure = next((name for name, stated in MEASURES.items() if stated.search(phrase)), None)
    return Label(phrase, _role(phrase), measure)


def _role(phrase: str) -> Role:
    for role, qualifier in QUALIFIERS.items():
        if qualifier.search(phrase):
            return role
    places = {role: at.end() for role, noun in NOUNS.items() for at in noun.finditer(phrase)}
    if {"weights", "bias"} <= places.keys():
        return "weights"
    # The nearest noun is the number's own, as in "loss at epoch 10".
    return max(places, key=places.__getitem__, default="unknown")
